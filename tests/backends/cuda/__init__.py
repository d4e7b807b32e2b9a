"""Ways to run the `cuda` backend without a GPU."""
