"""What SB3's plain PPO learns from menus, with `muse` on both sides, against the heuristic."""

import argparse
import time

import gymnasium as gym
import numpy as np
import torch
from stable_baselines3 import PPO

import llgym
import llgym.sb3


def untouched(policy, seed: int) -> PPO:
    return PPO(policy, gym.make("LoveLiveMenu-v0"), seed=seed).learn(100_000)


def tuned_mlp(seed: int) -> PPO:
    envs = llgym.sb3.make_vec_env(256, menu=True, num_threads=1)
    settings = {"n_steps": 32, "batch_size": 1024, "n_epochs": 3, "gamma": 1.0, "gae_lambda": 0.8}
    model = PPO("MlpPolicy", envs, lambda left: 2e-3 * max(left, 0), seed=seed, **settings)
    return model.learn(1_000_000)


LEARNERS = {
    "mlp": lambda seed: untouched("MlpPolicy", seed),
    "mlp-tuned": tuned_mlp,
    "menu-policy": lambda seed: untouched(llgym.sb3.MenuPolicy, seed),
}


class Constant:
    obs_mode = "menu"

    def __init__(self, row: int) -> None:
        self.row = row

    def __call__(self, menus: np.ndarray, masks: np.ndarray) -> np.ndarray:
        return np.full(len(menus), self.row)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("learner", choices=[*LEARNERS, "constant"])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--games", type=int, default=2000)
    args = parser.parse_args()
    torch.set_num_threads(1)

    def win_rate(player, opponent: str = "heuristic") -> float:
        result = llgym.arena("muse", [player, opponent], games=args.games, seed=10**7)
        return result.pairing(0, 1).win_rate

    if args.learner == "constant":
        rows = range(gym.make("LoveLiveMenu-v0").action_space.n)
        for opponent in ("heuristic", "random"):
            best = max(win_rate(Constant(row), opponent) for row in rows)
            print(f"The best constant row wins {best:.1%} against {opponent}")
        return
    started = time.process_time()
    model = LEARNERS[args.learner](args.seed)
    seconds = time.process_time() - started
    greedy, sampled = (win_rate(llgym.agent(model, greedy=way)) for way in (True, False))
    print(f"{args.learner}: {seconds:.0f} CPU s, wins {greedy:.1%}, or {sampled:.1%} if it samples")


if __name__ == "__main__":
    main()
