"""One game for people and search, and thin adapters for Gymnasium, PettingZoo and SB3."""
