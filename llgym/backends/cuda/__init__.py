"""The `cuda` backend."""
