"""Importing this module registers the game with OpenSpiel, as "love_live"."""

from llgym.envs.adapters.openspiel import LoveLiveGame, LoveLiveState

__all__ = ["LoveLiveGame", "LoveLiveState"]
