"""Feeds damaged inputs to everything that reads a user's bytes: `python -m tools.fuzz --help`."""
