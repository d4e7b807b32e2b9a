"""Decks, what makes them legal, and the files that hold them."""
