"""The networks of `champion-1`'s kind, which read the fixed observation modes."""
