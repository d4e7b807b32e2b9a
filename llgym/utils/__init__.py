"""Small helpers that every layer shares. They know nothing of the game."""
