"""The release, which stored files name."""

__version__ = "0.2.0"
