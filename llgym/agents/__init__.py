"""Agents that play the game, and the checkpoints that they load."""
