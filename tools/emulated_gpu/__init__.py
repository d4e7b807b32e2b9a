"""Runs the `cuda` backend with no GPU: real PTX on emulated warps, under a stand-in for CuPy."""
