"""Where an analysis does its jobs, and how it tells its caller how far it has come."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from typing import Any, Self, TypeVar

from llgym.backends.cpu.workers import usable_cores
from llgym.checks import whole_number
from llgym.cluster import Cluster

Common = TypeVar("Common")
Job = TypeVar("Job")
Result = TypeVar("Result")
# It is given the share of the work that is done, and returns True to stop there.
Progress = Callable[[float], object]
_BAR = "{percentage:3.0f}%|{bar}| {elapsed}<{remaining}"


class Workers(ExitStack):
    """Threads or a Ray cluster, for use in a `with` block. Jobs give the same results on either.

    With no `progress`, a bar is shown if standard error is a terminal.
    """

    def __init__(
        self,
        num_threads: int | None,
        ray: str | None = None,
        progress: Progress | None = None,
        shareable: bool = True,
    ) -> None:
        super().__init__()
        if num_threads is None:
            num_threads = len(usable_cores()) if shareable else 1
        self._threads = whole_number("num_threads", num_threads, 1)
        self._cluster = None if ray is None else Cluster(ray)
        self._progress = progress
        self.stopped = False

    def __enter__(self) -> Self:
        from tqdm import tqdm

        if self._cluster:
            self.enter_context(self._cluster)
        self._executor = ThreadPoolExecutor(self._threads)
        self.callback(self._executor.shutdown, cancel_futures=True)
        hidden = True if self._progress else None
        self._bar = self.enter_context(tqdm(total=1, bar_format=_BAR, disable=hidden, leave=False))
        return self

    def map(
        self,
        function: Callable[[Common, Job], Result],
        common: Common,
        jobs: Iterable[Job],
        span: tuple[float, float] = (0, 1),
    ) -> Iterator[Result]:
        """The results in order, while progress goes over `span`. After a stop, only the first."""
        listed = list(jobs)
        results: Any
        if self._cluster:
            results = self._cluster.map(function, common, listed)
        else:
            results = self._executor.map(partial(function, common), listed)
        for done, result in enumerate(results, 1):
            yield result
            self._report(min(1, span[0] + (span[1] - span[0]) * done / len(listed)))
            if self.stopped:
                results.close()  # which cancels the jobs that have not begun
                return

    def _report(self, share: float) -> None:
        self._bar.update(share - self._bar.n)
        if self._progress and self._progress(share) is True:
            self.stopped = True
