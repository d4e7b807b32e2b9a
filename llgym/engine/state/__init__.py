"""The record of a game, and the values that follow from it."""
