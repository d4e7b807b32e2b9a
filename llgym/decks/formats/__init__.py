"""A reader for each form of deck file."""
