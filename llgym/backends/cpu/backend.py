"""The `numba` backend: the engine compiled for the CPU, on as many threads as pay."""

import ctypes
import functools
from collections.abc import Iterator
from itertools import chain, pairwise

import numpy as np

from llgym.backends.base import Backend, Settings
from llgym.backends.cpu.streaming import choose_stores
from llgym.backends.cpu.units import entry_point, unit_address
from llgym.backends.cpu.workers import worker
from llgym.core.primitives import CACHE_LINE
from llgym.engine.batch import Command

Piece = tuple[int, int]
# Waking a thread takes about as long as stepping a hundred games, or playing out a few.
GAMES_PER_THREAD: dict[int, int] = {
    **dict.fromkeys([Command.STEP, Command.RESET, Command.OBSERVE, Command.ACT], 256),
    **dict.fromkeys([Command.REPLY, Command.SUGGEST, Command.DEAL, Command.DETERMINIZE], 512),
    Command.REDEAL: 512,
    **dict.fromkeys([Command.ADOPT, Command.SEAL, Command.CHECK], 2048),
    Command.SAMPLE: 8192,
    Command.ROLLOUT: 16,
}


class NumbaBackend(Backend):
    moves_observations = True

    def __init__(self, settings: Settings, num_games: int) -> None:
        super().__init__(settings, num_games)
        self._run = entry_point()
        self._address = ctypes.addressof(self.batch)
        self._threaded = settings.num_threads > 1 and num_games > 1
        buffers = self.observations, self.final_observations
        aligned = all(self.address(rows) % CACHE_LINE == 0 for rows in buffers if len(rows))
        aligned = aligned and not self.batch.menu_rows  # a menu reads back rows that it has written
        self._trial = choose_stores(self.batch, self.observations.nbytes) if aligned else None

    @classmethod
    def machine_code(cls, name: str) -> int:
        return unit_address(name)

    def run(self, command: int, start: int = 0, stop: int | None = None) -> None:
        if stop is None:
            stop = self.num_games
        if self._trial and command == Command.STEP and stop - start == self.num_games:
            return self._step_in_trial(self._trial)
        if self._threaded and command in GAMES_PER_THREAD:
            threads = min(self.settings.num_threads, (stop - start) // GAMES_PER_THREAD[command])
            if threads > 1:
                return self._run_on_threads(command, start, stop, threads)
        if self._run(self._address, command, start, stop):
            self.raise_faults()

    def _step_in_trial(self, trial: Iterator[bool]) -> None:
        self._trial, goes_on = None, next(trial, False)
        try:
            self.run(Command.STEP)
        finally:
            next(trial, False)
            self._trial = trial if goes_on else None

    def run_over(self, command: int, records: np.ndarray) -> None:
        """The engine works on the rows where they lie, since two copies outlast most commands."""
        self._point_at(records)
        try:
            self.run(command, 0, len(records))
        finally:
            self._point_at(self.games)

    def _point_at(self, records: np.ndarray) -> None:
        assert records.flags.c_contiguous and len(records) <= self.num_games
        self.batch.games = ctypes.cast(records.ctypes.data, type(self.batch.games))  # type: ignore[type-var]

    def _run_on_threads(self, command: int, start: int, stop: int, threads: int) -> None:
        if command == Command.STEP:
            # A thread checks only its own pieces, and one refused action must stop them all.
            self.run(Command.VALIDATE, start, stop)
        offset = self.settings.thread_affinity_offset
        shares = list(map(iter, _shares(start, stop, threads, GAMES_PER_THREAD[command] // 4)))
        # The caller's thread is not ours to pin, so with pinning it only waits.
        helps = offset is None
        jobs = [
            worker(index, offset).submit(self._run_pieces, command, shares, index)
            for index in range(threads - helps)
        ]
        try:
            if helps:
                self._run_pieces(command, shares, threads - 1)
        finally:
            errors = [job.wait() for job in jobs]
        for error in filter(None, errors):
            raise error
        if self.alerts[0]:
            self.raise_faults()

    def _run_pieces(self, command: int, shares: list[Iterator[Piece]], own: int) -> None:
        """As a bound method, this keeps the buffers alive for as long as a worker needs them."""
        for start, stop in chain(*shares[own:], *shares[:own]):
            self._run(self._address, command, start, stop)


@functools.lru_cache
def _shares(start: int, stop: int, threads: int, smallest: int) -> list[list[Piece]]:
    """Each thread's games, in ever smaller ranges.

    A thread takes the same games at each step, which its caches still hold. Then it helps the
    others, so that all finish together.
    """
    shares = []
    for first, end in pairwise(start + (stop - start) * n // threads for n in range(threads + 1)):
        bounds = [first]
        while left := end - bounds[-1]:
            bounds.append(bounds[-1] + min(left, max(smallest, left // 2)))
        shares.append(list(pairwise(bounds)))
    return shares
