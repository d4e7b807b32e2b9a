"""The `cuda` backend, on the emulated GPU of `tools/emulated_gpu`."""
