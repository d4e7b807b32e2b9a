"""The `numba` backend."""
