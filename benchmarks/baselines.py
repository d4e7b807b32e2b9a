"""Trains baselines on the training lists, and scores them and the champions with `llgym.evaluate`.

python benchmarks/baselines.py train menu-policy
python benchmarks/baselines.py score menu-policy champion-2
"""

import argparse
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np
import torch
from sb3_contrib import RecurrentPPO
from stable_baselines3 import PPO

import llgym
import llgym.sb3
from llgym.agents.compiled import compiled_policy
from llgym.analysis.evaluation.protocol import GAMES, OPPONENTS
from llgym.train.config import GameConfig, RunConfig
from llgym.train.soap import SOAP
from llgym.train.trainer import ALGORITHMS, train

TUNED = {"n_steps": 32, "batch_size": 1024, "n_epochs": 2, "gamma": 1.0, "gae_lambda": 0.8}
# The budget for agents that play from Python: each pair of lists, once in each seat.
FEWER_GAMES = 1224


def mirrors() -> dict[str, Any]:
    return {"deck": llgym.field(split="train"), "opponent_deck": "mirror"}


def untouched(steps: int, seed: int) -> PPO:
    return PPO("MlpPolicy", gym.make("LoveLiveMenu-v0", **mirrors()), seed=seed).learn(steps)


def tuned(algorithm: Any, policy: Any, rate: float, steps: int, seed: int, **more: Any) -> Any:
    envs = llgym.sb3.make_vec_env(256, menu=True, num_threads=1, **mirrors())
    model = algorithm(policy, envs, lambda left: rate * max(left, 0), seed=seed, **TUNED | more)
    return model.learn(steps)


def ours(algorithm: str, rate: float, steps: int, seed: int, **more: Any) -> Any:
    run = RunConfig(steps=steps, learning_rate=rate, evaluate_every=1e9, seed=seed)
    options = {**ALGORITHMS[algorithm].defaults, "decks": llgym.field(split="train"), **more}
    return train(algorithm, run, GameConfig.of(options))[0]


# Each learner, with the steps that take it about a minute of CPU time.
LEARNERS = {
    "mlp": (untouched, 50_000),
    "mlp-tuned": (partial(tuned, PPO, "MlpPolicy", 2e-3, n_epochs=3), 1_100_000),
    "menu-policy": (
        partial(
            tuned,
            PPO,
            llgym.sb3.MenuPolicy,
            6e-3,
            ent_coef=0.02,
            policy_kwargs={"long_run": True, "optimizer_class": SOAP},
        ),
        1_400_000,
    ),
    "recurrent": (
        partial(tuned, RecurrentPPO, "MlpLstmPolicy", 2e-3, policy_kwargs={"lstm_hidden_size": 64}),
        160_000,
    ),
    "grpo": (partial(ours, "grpo", 4e-3, mirrors=True), 1_000_000),
    "league": (partial(ours, "league", 6e-3), 6_000_000),
}


class Remembering:
    """A `RecurrentPPO` model as a player, with the LSTM's state kept for each game."""

    obs_mode = "menu"

    def __init__(self, model: RecurrentPPO) -> None:
        self.model, self.memories = model, {}
        self.blank = np.zeros((2, *model.policy.lstm_hidden_state_shape), np.float32)

    def __call__(self, menus, masks, env_ids, episode_starts) -> np.ndarray:
        states = np.concatenate([self.memories.get(id_, self.blank) for id_ in env_ids], axis=2)
        rows, states = self.model.predict(menus, tuple(states), episode_starts, deterministic=True)
        self.memories |= zip(env_ids, np.split(np.array(states), len(rows), axis=2), strict=True)
        return rows


def file_of(name: str, folder: Path) -> Path:
    return folder / f"{name}.{'npz' if name in ALGORITHMS else 'zip'}"


def train_one(name: str, args: argparse.Namespace) -> None:
    learn, steps = LEARNERS[name]
    steps, started = args.steps or steps, time.process_time()
    model = learn(steps, args.seed)
    print(f"{name}: {steps:,} steps, {time.process_time() - started:.0f} CPU s", flush=True)
    model.save(file_of(name, args.folder))


def score_one(name: str, args: argparse.Namespace) -> None:
    player = file_of(name, args.folder) if name in LEARNERS else name
    if name in LEARNERS and player.suffix == ".zip":
        player = Remembering(RecurrentPPO.load(player)) if name == "recurrent" else PPO.load(player)
    player = llgym.agent(player, greedy=True)
    games, started = GAMES if compiled_policy(player) else FEWER_GAMES, time.process_time()
    result = llgym.evaluate(player, args.games or games, num_threads=1)
    seconds = time.process_time() - started
    result.save_json(args.folder / f"{name}.json")
    rates = [
        f"{r.value:.1%} ({100 * r.low:.0f}-{100 * r.high:.0f})" for r in result.win_rates.values()
    ]
    counts = result.games, result.illegal_actions, result.truncations, round(seconds)
    print("|", " | ".join([f"`{name}`", *rates, *map("{:,}".format, counts)]), "|", flush=True)


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("job", choices=["train", "score"])
    add("names", nargs="*", help=f"of {', '.join(LEARNERS)}, or agents to score (default: all)")
    add("--folder", type=Path, default=Path("runs/baselines"), help="for the models and the JSON")
    add("--seed", type=int, default=0, help="of training")
    add("--steps", type=int, help="to train for (default: about a minute's)")
    add("--games", type=int, help="against each opponent")
    args = parser.parse_args(argv)
    torch.set_num_threads(1)
    args.folder.mkdir(parents=True, exist_ok=True)
    if args.job == "train":
        for name in args.names or LEARNERS:
            train_one(name, args)
        return
    titles = ["agent", *OPPONENTS, "games", "illegal", "truncated", "CPU s"]
    print("|", " | ".join(titles), "|\n" + "| --- " * len(titles) + "|")
    for name in args.names or [*LEARNERS, *OPPONENTS]:
        score_one(name, args)


if __name__ == "__main__":
    main()
