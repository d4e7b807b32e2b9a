"""Registers the environments with Gymnasium and PettingZoo."""

import gymnasium as gym
import pettingzoo

_VECTOR = "llgym.envs.adapters.gym_vector:LoveLiveVectorEnv"


def register_envs() -> None:
    # The envs check the order of calls themselves. Gymnasium's wrappers would cost as much as a
    # step does, and would hide `action_masks` and `num_envs`.
    for name, entry_point in (
        ("LoveLive-v0", "llgym.envs.adapters.gym:LoveLiveEnv"),
        ("LoveLiveVec-v0", _VECTOR),
    ):
        gym.register(
            name,
            entry_point,
            vector_entry_point=_VECTOR,
            order_enforce=False,
            disable_env_checker=True,
        )
    pettingzoo.register("aec", "LoveLive-v0", "llgym.envs.adapters.pettingzoo:aec_env")
