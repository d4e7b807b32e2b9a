"""The `python` backend: the engine as it is written, for debuggers and quick tests."""

from llgym.backends.base import Backend
from llgym.engine.driver import run_checked


class PythonBackend(Backend):
    def run(self, command: int, start: int = 0, stop: int | None = None) -> None:
        if run_checked(self.batch, command, start, self.num_games if stop is None else stop):
            self.raise_faults()
