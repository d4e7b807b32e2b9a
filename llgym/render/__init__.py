"""Boards as text and as pictures. Each shows only what its viewer may know."""
