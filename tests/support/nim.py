"""A small two-player game with masks, for testing trainers."""

import gymnasium as gym
import numpy as np
import torch

LARGEST_PILE = 10


class Nim(gym.Env):
    """Take 1 to 3 stones; who takes the last wins. Both seats are played, and strictly."""

    def __init__(self, num_actions=3, extra_turns=False):
        self.observation_space = gym.spaces.Box(0, 1, (LARGEST_PILE + 1,), np.uint8)
        self.action_space = gym.spaces.Discrete(num_actions)
        self.extra_turns = extra_turns
        self.games = []

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.pile = int(self.np_random.integers(1, LARGEST_PILE + 1))
        self.player = int(self.np_random.integers(2))
        self.games.append([])
        return self._observe(), self._info()

    def step(self, action):
        assert self.action_masks()[action], "illegal action"
        self.games[-1].append((self.pile, self.player, int(action)))
        self.pile -= int(action) + 1
        if not (self.extra_turns and action == 1):
            self.player = 1 - self.player
        return self._observe(), float(self.pile == 0), self.pile == 0, False, self._info()

    def action_masks(self):
        legal = np.arange(self.action_space.n) < min(self.pile, 3)
        # An odd pile forbids action 0 where it can, so that no one action is always safe.
        legal[0] &= not (self.extra_turns and self.pile % 2 and self.pile > 1)
        return legal.astype(np.int8)

    def _observe(self):
        return np.eye(LARGEST_PILE + 1, dtype=np.uint8)[self.pile]

    def _info(self):
        return {"action_mask": self.action_masks(), "player": self.player}


def nim_envs(num_envs=32, mode="NextStep", **options):
    makers = [lambda: Nim(**options)] * num_envs
    return gym.vector.SyncVectorEnv(makers, copy=False, autoreset_mode=mode)


def nim_policy(num_actions=3, seed=0):
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    return torch.nn.Linear(LARGEST_PILE + 1, num_actions)
