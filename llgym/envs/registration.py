"""Registers the environments with Gymnasium and PettingZoo."""

import sys
from typing import Any

import gymnasium as gym
import pettingzoo

from llgym.envs.adapters.gym import LoveLiveEnv
from llgym.envs.adapters.gym_vector import LoveLiveVectorEnv

_VECTOR = "llgym.envs.adapters.gym_vector:LoveLiveVectorEnv"


def make_batch(**options: Any) -> gym.Env:
    """`gym.make("LoveLiveVec-v0")`, which "sync" and "async" vector envs call for each game."""
    # Nothing but `gym.make`'s caller tells the two uses apart.
    for_one_game = sys._getframe(2).f_code.co_qualname == "make_vec.<locals>.create_single_env"
    return LoveLiveEnv(**options) if for_one_game else LoveLiveVectorEnv(**options)


def register_envs() -> None:
    # The modules that the specs stored by 0.1.0 name.
    sys.modules["llgym.envs.single"] = sys.modules[LoveLiveEnv.__module__]
    sys.modules["llgym.envs.vector"] = sys.modules[LoveLiveVectorEnv.__module__]
    # The envs check the order of calls themselves. Gymnasium's wrappers would cost as much as a
    # step does, and would hide `action_masks` and `num_envs`.
    for name, entry_point, options in (
        ("LoveLive-v0", "llgym.envs.adapters.gym:LoveLiveEnv", {}),
        ("LoveLiveMenu-v0", "llgym.envs.adapters.gym:LoveLiveEnv", {"menu": True}),
        ("LoveLiveVec-v0", "llgym.envs.registration:make_batch", {}),
    ):
        gym.register(
            name,
            entry_point,
            vector_entry_point=_VECTOR,
            order_enforce=False,
            disable_env_checker=True,
            kwargs=options,
        )
    gym.register(
        "LoveLiveText-v0",
        "llgym.envs.adapters.text:LoveLiveTextEnv",
        order_enforce=False,
        disable_env_checker=True,
    )
    pettingzoo.register("aec", "LoveLive-v0", "llgym.envs.adapters.pettingzoo:aec_env")
