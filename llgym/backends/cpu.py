"""The `numba` backend: the engine compiled for the CPU, on as many threads as pay."""

import ctypes
from itertools import pairwise

from llgym.backends.base import Backend, Settings
from llgym.backends.compiled import entry_point
from llgym.backends.workers import worker
from llgym.engine.batch import Command

# Waking a thread takes about as long as stepping a hundred games, or playing out a few.
GAMES_PER_THREAD: dict[int, int] = {
    **dict.fromkeys([Command.STEP, Command.RESET, Command.OBSERVE, Command.ACT], 256),
    **dict.fromkeys([Command.REPLY, Command.SUGGEST, Command.DEAL, Command.DETERMINIZE], 512),
    Command.SAMPLE: 8192,
    Command.ROLLOUT: 16,
}


class NumbaBackend(Backend):
    def __init__(self, settings: Settings, num_games: int) -> None:
        super().__init__(settings, num_games)
        self._run = entry_point()
        self._address = ctypes.addressof(self.batch)
        self._threaded = settings.num_threads > 1 and num_games > 1

    def run(self, command: int, start: int = 0, stop: int | None = None) -> None:
        if stop is None:
            stop = self.num_games
        if self._threaded and command in GAMES_PER_THREAD:
            threads = min(self.settings.num_threads, (stop - start) // GAMES_PER_THREAD[command])
            if threads > 1:
                return self._run_on_threads(command, start, stop, threads)
        if self._run(self._address, command, start, stop):
            self.raise_faults()

    def _run_on_threads(self, command: int, start: int, stop: int, threads: int) -> None:
        if command == Command.STEP:
            # A thread checks only its own share, and one refused action must stop them all.
            self.run(Command.VALIDATE, start, stop)
        offset = self.settings.thread_affinity_offset
        shares = list(pairwise(start + (stop - start) * i // threads for i in range(threads + 1)))
        # The caller's thread is not ours to pin, so with pinning it only waits.
        own_share = shares.pop() if offset is None else (stop, stop)
        jobs = [
            worker(index, offset).submit(self._run_share, command, *share)
            for index, share in enumerate(shares)
        ]
        try:
            self._run_share(command, *own_share)
        finally:
            errors = [job.wait() for job in jobs]
        for error in filter(None, errors):
            raise error
        if self.alerts[0]:
            self.raise_faults()

    def _run_share(self, command: int, start: int, stop: int) -> None:
        """As a bound method, this keeps the buffers alive for as long as a worker needs them."""
        self._run(self._address, command, start, stop)
