"""Threads that run compiled code beside the caller. All batches in a process share them."""

import atexit
import os
import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any

from llgym.utils.warning import warn_caller


def usable_cores() -> list[int]:
    if hasattr(os, "sched_getaffinity"):
        return sorted(os.sched_getaffinity(0))
    return list(range(os.cpu_count() or 1))


class Job:
    """One call on a worker. Waiting on a bare lock wakes sooner than a `Future` does."""

    def __init__(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        self._function, self._arguments = function, arguments
        self._error: BaseException | None = None
        self._running = threading.Lock()
        self._running.acquire()

    def run(self) -> None:
        try:
            self._function(*self._arguments)
        except BaseException as error:
            self._error = error
        self._running.release()

    def wait(self) -> BaseException | None:
        """Block until the call has ended, and return what it raised."""
        with self._running:
            return self._error


class Worker:
    """A thread that runs jobs in order. It is a daemon, so it never holds up the exit."""

    def __init__(self, core: int | None) -> None:
        self._jobs: SimpleQueue[Job] = SimpleQueue()
        threading.Thread(target=self._serve, name="llgym-worker", daemon=True).start()
        if core is None:
            return
        if not hasattr(os, "sched_setaffinity"):
            warn_caller("thread_affinity_offset has no effect here: only Linux can pin threads")
        elif error := self.submit(os.sched_setaffinity, 0, {core}).wait():
            raise error

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Job:
        job = Job(function, arguments)
        self._jobs.put(job)
        return job

    def _serve(self) -> None:
        while True:
            self._jobs.get().run()


# A forked child has none of its parent's threads, so the process id is part of the key.
_workers: dict[tuple[int, int, int | None], Worker] = {}


def worker(index: int, affinity_offset: int | None) -> Worker:
    """This process's worker `index`, pinned to the usable core at `affinity_offset + index`."""
    key = os.getpid(), index, affinity_offset
    if key not in _workers:
        core = None
        if affinity_offset is not None:
            cores = usable_cores()
            core = cores[(affinity_offset + index) % len(cores)]
        _workers[key] = Worker(core)
    return _workers[key]


@atexit.register
def _finish_jobs() -> None:
    """Compiled code must not still be running while the interpreter frees its memory."""
    for (process, _, _), thread in list(_workers.items()):
        if process == os.getpid():
            thread.submit(int).wait()
