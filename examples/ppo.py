"""Train Stable-Baselines3's plain PPO, with no wrapper, no masks and no tuning.

An illegal action is replaced by a legal one, so PPO can ignore the masks. It learns far faster
with them: see maskable_ppo.py.
"""

import argparse

import gymnasium as gym
import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.evaluation import evaluate_policy

import llgym.sb3


def win_rate(model: PPO, games: int) -> float:
    """The share of games that the model wins against random play, sampling its actions."""
    envs = llgym.sb3.make_vec_env(min(games, 100), seed=1_000_000, opponent="random")
    returns, _ = evaluate_policy(
        model, envs, n_eval_episodes=games, deterministic=False, return_episode_rewards=True
    )
    return float(np.mean(np.array(returns) > 0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=60_000, help="decisions to train on")
    parser.add_argument("--games", type=int, default=1000, help="games in each evaluation")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    torch.set_num_threads(1)

    model = PPO("MlpPolicy", gym.make("LoveLive-v0"), seed=args.seed)
    print(f"Win rate against random play before training: {win_rate(model, args.games):.1%}")
    model.learn(args.steps)
    print(f"Win rate against random play after training: {win_rate(model, args.games):.1%}")


if __name__ == "__main__":
    main()
