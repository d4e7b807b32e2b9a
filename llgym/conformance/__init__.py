"""Checks that a backend plays exactly as the engine is written. It needs no test framework."""

from llgym.backends import backend_class
from llgym.conformance.cases import cases
from llgym.conformance.lockstep import ConformanceError, check_case
from llgym.conformance.playthroughs import PLAYTHROUGHS, check_playthrough

__all__ = ["ConformanceError", "check_backend"]


def check_backend(name: str) -> None:
    """Run the whole suite on a registered backend. The first difference raises ConformanceError."""
    backend = backend_class(name)
    for case in cases():
        check_case(backend, case)
    for playthrough in PLAYTHROUGHS:
        check_playthrough(backend, playthrough)
