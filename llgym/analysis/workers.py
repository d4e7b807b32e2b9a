"""Where an analysis does its jobs, and how it tells its caller how far it has come."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import cached_property
from itertools import chain
from typing import Any, Self, TypeVar

from llgym.backends import Backend
from llgym.backends.cpu.workers import usable_cores
from llgym.cluster import Cluster
from llgym.utils.checks import whole_number
from llgym.utils.threads import Threads

Common = TypeVar("Common")
Job = TypeVar("Job")
Result = TypeVar("Result")
# It is given the share of the work that is done, and returns True to stop there.
Progress = Callable[[float], object]
_BAR = "{percentage:3.0f}%|{bar}| {elapsed}<{remaining}"


class Workers(ExitStack):
    """Threads or a Ray cluster, for use in a `with` block. Jobs give the same results on either.

    With no `progress`, a bar is shown if standard error is a terminal. With no `num_threads`, jobs
    get every core if their players are `shareable`, which may be set until the first `map`.
    """

    def __init__(
        self,
        num_threads: int | None,
        ray: str | None = None,
        progress: Progress | None = None,
        shareable: bool = True,
    ) -> None:
        super().__init__()
        self._threads = None if num_threads is None else whole_number("num_threads", num_threads, 1)
        self._cluster = None if ray is None else Cluster(ray)
        self._progress = progress
        self.shareable = shareable
        self.stopped_after: int | None = None  # jobs
        self.share_done = 0.0  # before the work that shares are now given of
        self._jobs_done = 0

    @property
    def stopped(self) -> bool:
        return self.stopped_after is not None

    @property
    def are_remote(self) -> bool:
        return self._cluster is not None

    def __enter__(self) -> Self:
        if self._cluster:
            self.enter_context(self._cluster)
        return self

    @cached_property
    def _executor(self) -> Threads:
        threads = self._threads or (len(usable_cores()) if self.shareable else 1)
        executor = Threads(threads)
        self.callback(executor.shutdown, cancel_futures=True)
        return executor

    @cached_property
    def _bar(self) -> Any:
        from tqdm import tqdm

        hidden = True if self._progress else None
        return self.enter_context(tqdm(total=1, bar_format=_BAR, disable=hidden, leave=False))

    def map(
        self,
        function: Callable[[Common, Job], Result],
        common: Common,
        jobs: Iterable[Job],
        span: tuple[float, float] = (0, 1),
    ) -> Iterator[Result]:
        """The results in order, while progress goes over `span`. After a stop, only the first."""
        return self.map_batches(_alone, (function, common), [[job] for job in jobs], span)

    def map_batches(
        self,
        function: Callable[[Common, list[Job]], list[Result]],
        common: Common,
        batches: list[list[Job]],
        span: tuple[float, float] = (0, 1),
    ) -> Iterator[Result]:
        """As `map`, for a function that does several jobs at once. Each still counts as one."""
        jobs = sum(map(len, batches))
        results: Any = (self._cluster or self._executor).map(function, common, batches)
        for done, result in enumerate(chain.from_iterable(results), 1):
            yield result
            if self.advance(span[0] + (span[1] - span[0]) * done / jobs):
                results.close()  # which cancels the jobs that have not begun
                return

    def on_threads(
        self, function: Callable[[Common, Job], Result], common: Common, jobs: Iterable[Job]
    ) -> Iterator[Result]:
        """All the results, from this machine and with no progress, for the parts of one job."""
        return self._executor.map(function, common, jobs)

    def advance(self, share: float) -> bool:
        """Count a job, with which this share of the work is done. Returns whether to stop."""
        self._jobs_done += 1
        share = self.share_done + (1 - self.share_done) * min(1, share)
        self._bar.update(share - self._bar.n)
        if self._progress and self._progress(share) is True:
            self.stopped_after = self.stopped_after or self._jobs_done
        return self.stopped


def batched(
    jobs: Iterable[Job], games: Callable[[Job], float], backend: type[Backend]
) -> list[list[Job]]:
    """Runs of jobs whose games fill a GPU. On the host each is alone, for a thread to take."""
    batches: list[list[Job]] = []
    room = 0.0
    for job in jobs:
        if games(job) > room:
            batches.append([])
            room = 0 if backend.on_host else backend.chunk_size()
        batches[-1].append(job)
        room -= games(job)
    return batches


def _alone(call: tuple[Callable[[Common, Job], Result], Common], jobs: list[Job]) -> list[Result]:
    return [call[0](call[1], job) for job in jobs]
