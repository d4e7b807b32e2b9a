"""Boards as text and as pictures, accounts of play, and replays."""
