"""What Numba needs to compile the engine, for the CPU and CUDA alike."""
