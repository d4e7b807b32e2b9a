"""Ways to make, play and compare environments, shared by their tests."""

import subprocess
import sys
from pathlib import Path

import gymnasium as gym
import numpy as np

import llgym

ROOT = Path(llgym.__file__).parents[1]
SMALL = {"obs_mode": "compressed", "obs_dtype": "uint8"}


def single(**options):
    return gym.make("LoveLive-v0", **SMALL | options)


def vector(num_envs, **options):
    return gym.make_vec("LoveLiveVec-v0", num_envs=num_envs, **SMALL | options)


def pick(masks, salt=0):
    """A legal action for each mask, which depends on nothing but the mask and `salt`."""
    weights = np.random.default_rng(salt).random(masks.shape[-1]) + 1
    return (masks * weights).argmax(axis=-1)


def last_legal(observations, masks):
    """A batched opponent that can be pickled."""
    return (masks * np.arange(1, masks.shape[1] + 1)).argmax(axis=1)


def play(envs, steps):
    """The results of so many steps of a vector env that has been reset."""
    return [envs.step(pick(envs.action_masks(), step)) for step in range(steps)]


def episode(env, info):
    """The results of a single env's steps, from this info to the end of the game."""
    results = []
    while not results or not any(results[-1][2:4]):
        results.append(env.step(pick(info["action_mask"], len(results))))
        info = results[-1][-1]
    return results


def run_python(*arguments, cwd=ROOT, env=None):
    """Run a fresh interpreter. The timeout turns a deadlock into a failure."""
    result = subprocess.run(
        [sys.executable, *arguments], cwd=cwd, env=env, capture_output=True, text=True, timeout=600
    )
    assert result.returncode == 0, result.stderr
    return result
