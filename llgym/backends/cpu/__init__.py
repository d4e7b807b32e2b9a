"""The `numba` backend."""

from llgym.released_paths import forward_classes

__getattr__ = forward_classes("backends.cpu.backend")
