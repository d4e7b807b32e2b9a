"""The `numba` backend: the engine compiled for the CPU."""

import ctypes

from llgym.backends.base import Backend, Settings
from llgym.backends.compiled import entry_point


class NumbaBackend(Backend):
    def __init__(self, settings: Settings, num_games: int) -> None:
        super().__init__(settings, num_games)
        self._run = entry_point()
        self._address = ctypes.addressof(self.batch)

    def run(self, command: int, start: int = 0, stop: int | None = None) -> None:
        if self._run(self._address, command, start, self.num_games if stop is None else stop):
            self.raise_faults()
