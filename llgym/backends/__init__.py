"""Backends run the engine over a batch of games."""

from llgym.backends.base import Backend, CompiledPolicy, Settings
from llgym.backends.faults import EngineError, EngineWarning
from llgym.backends.registry import backend_class, backend_names, register_backend

__all__ = [
    "Backend",
    "CompiledPolicy",
    "EngineError",
    "EngineWarning",
    "Settings",
    "backend_class",
    "backend_names",
    "register_backend",
]
