"""Recorded games: their file, their recorder and their page."""
