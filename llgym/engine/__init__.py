"""The rules, written once, in the subset of Python that Numba compiles for the CPU and CUDA."""
