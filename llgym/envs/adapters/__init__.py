"""Thin adapters for Gymnasium, PettingZoo, Stable-Baselines3 and the pool."""
