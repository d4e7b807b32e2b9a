"""Batches of games with opponents and rewards, for reinforcement learning."""
