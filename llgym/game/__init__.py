"""One game, for people, tests and search."""
