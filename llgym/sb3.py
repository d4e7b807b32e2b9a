"""Stable-Baselines3's way in. It is a module of its own because importing it loads torch."""

from llgym.envs.adapters.sb3 import LoveLiveVecEnv, make_vec_env
from llgym.train.menu_policy import MenuPolicy

__all__ = ["LoveLiveVecEnv", "MenuPolicy", "make_vec_env"]
