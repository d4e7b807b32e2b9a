"""GRPO on an env that is not Love Live: a batch of fruit-catching games.

python examples/fruit_grpo.py --folder runs/fruit
"""

import argparse
from collections.abc import Sequence
from typing import Any

import gymnasium as gym
import numpy as np
import torch
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from llgym.train import grpo
from llgym.train.config import GRPOConfig, RunConfig
from llgym.train.run import Progress

WIDTH, HEIGHT = 20, 15
PADDLE_REACH = 1  # Cells on each side of the paddle's middle.
MAX_FRUITS = 3
DROP_CHANCE = 0.15
FINAL_SCORE = 30
OBSERVATION_SIZE = 1 + 3 * MAX_FRUITS


class FruitCatch(VectorEnv):
    """Move left (0), stay (1) or move right (2): +1 a catch, -1 a miss, until 30 or -30.

    An observation is the paddle's place, then for each fruit, lowest first: whether it is
    there, how far it is to the right of the paddle, and its height.
    """

    def __init__(self, num_envs: int) -> None:
        self.num_envs = num_envs
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.single_observation_space = gym.spaces.Box(-4, 4, (OBSERVATION_SIZE,), np.float32)
        self.single_action_space = gym.spaces.Discrete(3)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.paddle = np.zeros(num_envs, np.int64)
        self.score = np.zeros(num_envs, np.int64)
        self.columns = np.zeros((num_envs, MAX_FRUITS), np.int64)
        self.heights = np.zeros((num_envs, MAX_FRUITS), np.int64)  # 0 where there is no fruit.
        # A random stream for each game, so that games with one seed see the same fruit.
        self.streams = np.random.default_rng().integers(2**63, size=num_envs, dtype=np.uint64)

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        if seed is not None:
            seeds = range(seed, seed + self.num_envs) if isinstance(seed, int) else seed
            self.streams[:] = [np.random.SeedSequence(s).generate_state(1)[0] for s in seeds]
        self._restart(np.ones(self.num_envs, bool))
        self._drop_fruit()
        return self._observe(), {}

    def step(
        self, actions: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, dict[str, Any]]:
        was_over = np.abs(self.score) >= FINAL_SCORE
        self.paddle = np.clip(self.paddle + actions - 1, PADDLE_REACH, WIDTH - 1 - PADDLE_REACH)
        self._restart(was_over)
        # One fruit drops at a time, so only the lowest can land.
        landed = self.heights[:, 0] == 1
        caught = np.abs(self.columns[:, 0] - self.paddle) <= PADDLE_REACH
        rewards = landed * np.where(caught, 1, -1)
        self.score += rewards
        self.heights = np.maximum(self.heights - 1, 0)
        self.heights[landed] = np.roll(self.heights[landed], -1, axis=1)
        self.columns[landed] = np.roll(self.columns[landed], -1, axis=1)
        self._drop_fruit()
        terminated = np.abs(self.score) >= FINAL_SCORE
        truncated = np.zeros(self.num_envs, bool)
        return self._observe(), rewards.astype(np.float32), terminated, truncated, {}

    def _restart(self, games: np.ndarray) -> None:
        self.paddle[games] = WIDTH // 2
        self.score[games] = 0
        self.heights[games] = 0

    def _drop_fruit(self) -> None:
        falling = (self.heights > 0).sum(axis=1)
        drops = (self._uniform() < DROP_CHANCE) | (falling == 0)
        games = np.flatnonzero(drops & (falling < MAX_FRUITS))
        self.columns[games, falling[games]] = self._uniform()[games] * WIDTH
        self.heights[games, falling[games]] = HEIGHT - 1

    def _uniform(self) -> np.ndarray:
        """The next number in [0, 1) of each game's linear congruential stream."""
        self.streams = self.streams * np.uint64(6364136223846793005) + np.uint64(1)
        return (self.streams >> np.uint64(32)) / 2**32

    def _observe(self) -> np.ndarray:
        present = self.heights > 0
        offsets = present * (self.columns - self.paddle[:, None])
        parts = [self.paddle[:, None] / WIDTH, present, offsets / 5, self.heights / HEIGHT]
        return np.concatenate(parts, axis=1, dtype=np.float32)


def make_policy(seed: int) -> torch.nn.Module:
    torch.manual_seed(seed)
    return torch.nn.Sequential(
        torch.nn.Linear(OBSERVATION_SIZE, 64),
        torch.nn.ReLU(),
        torch.nn.Linear(64, 64),
        torch.nn.ReLU(),
        torch.nn.Linear(64, 3),
    )


def win_rate(policy: torch.nn.Module, games: int = 128, seed: int = 0) -> float:
    """The share of games that the policy's likeliest moves take to +30 within 2,000 steps."""
    envs = FruitCatch(games)
    observations, _ = envs.reset(seed=seed)
    playing, won = np.ones(games, bool), np.zeros(games, bool)
    for _ in range(2000):
        with torch.no_grad():
            actions = policy(torch.from_numpy(observations)).argmax(dim=1).numpy()
        observations, rewards, terminated, _, _ = envs.step(actions)
        won |= playing & terminated & (rewards > 0)
        playing &= ~terminated
        if not playing.any():
            break
    return float(won.mean())


def learn(policy: torch.nn.Module, **run_options: Any) -> Progress:
    # A beginner loses every whole game by the same 30 points, and a tied group teaches nothing.
    # Scores after a few fruits do differ.
    config = GRPOConfig(group_size=8, horizon=40, keep_fraction=0.5)
    run_config = RunConfig(learning_rate=3e-3, evaluate_every=100_000, **run_options)
    return grpo.train(FruitCatch(512), policy, run_config, config, evaluate=win_rate)


def main() -> None:
    parser = argparse.ArgumentParser(description="Train GRPO to catch fruit.")
    parser.add_argument("--steps", type=int, default=500_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--folder", help="where to keep checkpoints and TensorBoard logs")
    parser.add_argument("--resume", action="store_true")
    parser.add_argument("--compile", action="store_true")
    options = parser.parse_args()
    torch.set_num_threads(1)  # The network is too small to gain from more.
    policy = make_policy(options.seed)
    games, unseen_seed = 2000, 1_000_000
    print(f"untrained: wins {win_rate(policy, games, unseen_seed):.1%} of {games} games")
    progress = learn(policy, **vars(options))
    print(f"trained for {progress.steps:,} steps in {progress.seconds:.1f} s")
    print(f"trained: wins {win_rate(policy, games, unseen_seed):.1%} of {games} games")


if __name__ == "__main__":
    main()
