"""A GPU's memory, streams and graphs, with the rules that CUDA holds a program to.

Work is done at once, but each stream knows what it is ordered after. Memory that two streams use
with no order between them is an error, where a real GPU would go wrong only now and then.
"""

import bisect
import itertools
import weakref
from collections.abc import Callable, Iterable
from typing import Any, ClassVar

import numpy as np

ALIGNMENT = 256
GAP = 4096  # around each allocation, so that an overrun lands in no other
RECORD_BYTES = 1024  # an allocation up to this size may hold pointers

log: list[str] = []  # every transfer, wait and launch
_live: weakref.WeakValueDictionary[int, "Allocation"] = weakref.WeakValueDictionary()
_finished: dict[int, int] = {}  # the work that the host has waited for
_clock = itertools.count(1)


class StreamError(AssertionError):
    """A race between streams, or something that CUDA refuses during a capture."""


class Allocation:
    def __init__(self, size: int) -> None:
        memory = np.zeros(size + 2 * GAP, np.uint8)
        start = GAP - memory.ctypes.data % ALIGNMENT
        self.bytes, self.ptr = memory[start : start + size], memory.ctypes.data + start
        self.last_use = 0, 0  # the stream, and the time
        _live[self.ptr] = self


def reachable(addresses: Iterable[int]) -> list[Allocation]:
    """The allocations that these addresses lie in, and those that their records point to."""
    live = dict(_live.items())
    starts, found, unread = sorted(live), {}, list(addresses)
    while unread:
        address = unread.pop()
        allocation = live[starts[bisect.bisect(starts, address) - 1]]
        size = len(allocation.bytes)
        if 0 <= address - allocation.ptr < size and allocation.ptr not in found:
            found[allocation.ptr] = allocation
            if size <= RECORD_BYTES and size % 8 == 0:
                unread += live.keys() & allocation.bytes.view(np.int64).tolist()
    return list(found.values())


class Graph:
    def __init__(self) -> None:
        self.work: list[Callable[[Stream], None]] = []

    def launch(self, stream: "Stream | None" = None) -> None:
        for work in self.work:
            (stream or Stream.current).queue(work)


class Stream:
    """As `cupy.cuda.Stream`. None of them is ordered with the default stream unless told to be."""

    null: ClassVar["Stream"]
    current: ClassVar["Stream"]
    entered: ClassVar[list["Stream"]] = []
    by_pointer: ClassVar[dict[int, "Stream"]] = {}

    def __init__(self, non_blocking: bool = False) -> None:
        self.ptr = len(Stream.by_pointer)
        Stream.by_pointer[self.ptr] = self
        self._after: dict[int, int] = {}  # by stream, the latest work that this one follows
        self._graph: Graph | None = None

    @classmethod
    def from_external(cls, stream: Any) -> "Stream":
        version, pointer = stream.__cuda_stream__()
        assert version == 0
        return cls.by_pointer[pointer]

    def use(self) -> "Stream":
        Stream.current = self
        return self

    def __enter__(self) -> "Stream":
        Stream.entered.append(self)
        return self.use()

    def __exit__(self, *_: object) -> None:
        Stream.entered.pop()
        [Stream.null, *Stream.entered][-1].use()

    def queue(self, work: Callable[["Stream"], None]) -> None:
        if self._graph:
            self._graph.work.append(work)
        else:
            work(self)

    def touch(self, allocations: Iterable[Allocation]) -> None:
        self._after[self.ptr] = now = next(_clock)
        for allocation in allocations:
            stream, time = allocation.last_use
            if max(self._after.get(stream, 0), _finished.get(stream, 0)) < time:
                raise StreamError(
                    f"stream {self.ptr} uses memory that stream {stream} may be using"
                )
            allocation.last_use = self.ptr, now

    def record(self) -> tuple[Graph | None, dict[int, int]]:
        return self._graph, dict(self._after)

    def wait_event(self, event: tuple[Graph | None, dict[int, int]]) -> None:
        if event[0] is not self._graph:
            raise StreamError("a wait crosses the edge of a capture")
        log.append(f"stream {self.ptr} follows another")
        _merge(self._after, event[1])

    def synchronize(self) -> None:
        if self._graph:
            raise StreamError("the host waits for a stream that is being captured")
        log.append("wait")
        _merge(_finished, self._after)

    def begin_capture(self) -> None:
        assert self.ptr, "the default stream cannot be captured"
        self._graph = Graph()

    def end_capture(self) -> Graph:
        graph, self._graph = self._graph, None
        return graph

    def is_capturing(self) -> bool:
        if not self.ptr and any(stream._graph for stream in Stream.by_pointer.values()):
            raise StreamError("the default stream is asked about during a capture")
        return self._graph is not None


Stream.null = Stream.current = Stream()


def synchronize() -> None:
    for stream in list(Stream.by_pointer.values()):
        stream.synchronize()


def _merge(known: dict[int, int], news: dict[int, int]) -> None:
    known.update({stream: max(time, known.get(stream, 0)) for stream, time in news.items()})
