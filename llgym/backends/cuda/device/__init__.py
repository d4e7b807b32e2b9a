"""The code that runs on the GPU. Every argument of a kernel is an int64."""
