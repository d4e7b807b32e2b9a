"""Backends by name: the built-in ones, those registered by a call, and entry points."""

import os
from importlib.metadata import EntryPoint, entry_points

from llgym.backends.base import Backend
from llgym.utils.messages import Message

ENTRY_POINT_GROUP = "llgym.backends"
_registered: dict[str, type[Backend] | str] = {
    "numba": "llgym.backends.cpu.backend:NumbaBackend",
    "python": "llgym.backends.python:PythonBackend",
    "cuda": "llgym.backends.cuda.backend:CudaBackend",
}


def register_backend(name: str, backend: type[Backend] | str) -> None:
    """Offer a `Backend` subclass, or its "module:Class" path, under a new name."""
    if _registered.get(name, backend) != backend:
        raise ValueError(f"a backend is already registered as {name!r}")
    _registered[name] = backend


def backend_names() -> list[str]:
    return list(dict.fromkeys([*_registered, *sorted(entry_points(group=ENTRY_POINT_GROUP).names)]))


def default_backend() -> str:
    return os.environ.get("LLGYM_BACKEND") or "numba"


def backend_class(name: str | None = None) -> type[Backend]:
    """The named backend, or the default. One that cannot run here raises, and says why."""
    if name is None:
        name = default_backend()
    if not isinstance(name, str) or (name not in _registered and name not in backend_names()):
        raise ValueError(
            Message("unknown_backend", name=repr(name), names=", ".join(backend_names()))
        )
    found = _registered.get(name) or entry_points(group=ENTRY_POINT_GROUP)[name].value
    backend = EntryPoint(name, found, ENTRY_POINT_GROUP).load() if isinstance(found, str) else found
    backend.check_available()
    return backend


def host_backend(backend: type[Backend] | str | None) -> type[Backend]:
    """The backend, or its twin on the host: for a few games whose results Python reads at once."""
    chosen = backend if isinstance(backend, type) else backend_class(backend)
    return chosen if chosen.on_host else backend_class(chosen.host_twin)


def why_unavailable(name: str) -> str | None:
    """What keeps a backend from running here, or None."""
    try:
        backend_class(name)
    except (ImportError, OSError, RuntimeError) as error:
        return str(error)
    return None
