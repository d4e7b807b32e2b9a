"""Puts a batch's work on the caller's stream, in order, and never makes the host wait."""

import functools
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple, NoReturn


class _Handle(NamedTuple):
    """A stream in the CUDA stream protocol, which only recent versions of torch speak."""

    pointer: int

    def __cuda_stream__(self) -> tuple[int, int]:
        return 0, self.pointer


def refuse_capture(*_: Any) -> NoReturn:
    raise RuntimeError(
        "this call allocates memory or waits for the GPU, so a CUDA graph cannot capture it. "
        "A graph can hold `step`, `sample_actions` and `action_masks` of an env with copy=False, "
        "no fixed_info and an opponent that plays in the engine, given actions that are on the GPU"
    )


class StreamOrder:
    def __init__(self, cupy: Any, device: Any) -> None:
        self._cuda, self.device = cupy.cuda, device
        self._last: Any = None  # the stream of the latest work that really ran
        self._current: Any = None
        self._external = functools.cache(lambda at: cupy.cuda.Stream.from_external(_Handle(at)))
        self.capturing = False

    @contextmanager
    def joined(self, follow_torch: bool = False) -> Iterator[Any]:
        """Make the batch's device and a stream current for CuPy, and put both back afterwards.

        The stream is CuPy's current one, or torch's if torch is capturing a graph. With
        `follow_torch`, it is torch's too where the caller has left CuPy on its default stream.
        """
        if self._current is not None:
            yield self._current
            return
        with self.device, ExitStack() as stack:
            stream, torchs = self._cuda.get_current_stream(), self._torchs_stream()
            if torchs is not None and (_captures(torchs) or (follow_torch and not stream.ptr)):
                stream = stack.enter_context(_made_current(torchs, stream))
            self.capturing = _captures(stream)
            if self.capturing:
                # A graph may not wait for work outside it, and would outlive memory from the pool.
                stack.enter_context(self._cuda.using_allocator(refuse_capture))
            else:
                _order(self._last, stream)
                _order(torchs, stream)
                stack.callback(_order, stream, torchs)
                self._last = stream
            self._current = stream
            try:
                yield stream
            finally:
                self._current = None

    def _torchs_stream(self) -> Any:
        # A batch may be dropped while torch is half imported.
        torch_cuda = getattr(sys.modules.get("torch"), "cuda", None)
        if torch_cuda is None or not torch_cuda.is_initialized():
            return None
        pointer = torch_cuda.current_stream(self.device.id).cuda_stream
        return self._external(pointer) if pointer else self._cuda.Stream.null


@contextmanager
def _made_current(stream: Any, previous: Any) -> Iterator[Any]:
    """Not `with stream`, whose exit forgets a stream that the caller chose with `use()`."""
    try:
        yield stream.use()
    finally:
        previous.use()


def _captures(stream: Any) -> bool:
    """The default stream never does, and asking it is an error while another stream does."""
    return bool(stream.ptr) and stream.is_capturing()


def _order(earlier: Any, later: Any) -> None:
    if earlier is not None and later is not None and earlier.ptr != later.ptr:
        later.wait_event(earlier.record())
