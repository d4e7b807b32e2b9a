"""Stable-Baselines3's way in. It is a module of its own because importing it loads torch."""

from llgym.envs.adapters.sb3 import LoveLiveVecEnv, make_vec_env

__all__ = ["LoveLiveVecEnv", "make_vec_env"]
