"""Train MaskablePPO on a batch of games, and show its win rate before and after."""

import argparse
import sys

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.callbacks import MaskableEvalCallback
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from stable_baselines3.common.callbacks import BaseCallback
from tqdm import tqdm

import llgym.sb3

NUM_ENVS = 128
ROLLOUT_STEPS = 32
# Strict mode: a part of the pipeline that forgot the masks would raise, not quietly play badly.
OPTIONS = {"opponent": "random", "obs_mode": "compressed", "illegal_action": "raise"}


class ProgressBar(BaseCallback):
    def __init__(self, bar: tqdm) -> None:
        super().__init__()
        self.bar = bar

    def _on_step(self) -> bool:
        self.bar.update(min(NUM_ENVS, self.bar.total - self.bar.n))
        return True

    def _on_rollout_end(self) -> None:
        if wins := self.model.ep_success_buffer:
            self.bar.set_postfix(recent_wins=f"{np.mean(wins):.0%}", refresh=False)


def evaluation_games(games: int) -> llgym.sb3.LoveLiveVecEnv:
    return llgym.sb3.make_vec_env(min(games, 100), seed=1_000_000, **OPTIONS)


def win_rate(model: MaskablePPO, games: int) -> float:
    """The share of games that the model wins against random play, sampling its actions."""
    returns, _ = evaluate_policy(
        model, evaluation_games(games), games, deterministic=False, return_episode_rewards=True
    )
    return float(np.mean(np.array(returns) > 0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=400_000, help="decisions to train on")
    parser.add_argument("--games", type=int, default=1000, help="games in each evaluation")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--save", metavar="FOLDER", help="keep the best model in this folder")
    args = parser.parse_args()
    torch.set_num_threads(1)

    rewards = llgym.Rewards(win=1, loss=-1, live=0.5)
    model = MaskablePPO(
        "MlpPolicy",
        llgym.sb3.make_vec_env(NUM_ENVS, rewards=rewards, **OPTIONS),
        n_steps=ROLLOUT_STEPS,
        batch_size=512,
        n_epochs=3,
        learning_rate=1e-3,
        stats_window_size=500,
        seed=args.seed,
        device="cpu",
    )
    # SB3's ordinary EvalCallback ignores the masks.
    keep_best = MaskableEvalCallback(
        evaluation_games(args.games),
        n_eval_episodes=min(args.games, 200),
        eval_freq=max(args.steps // NUM_ENVS // 4, ROLLOUT_STEPS),
        best_model_save_path=args.save,
        deterministic=False,
        verbose=0,
    )
    print(f"Win rate against random play before training: {win_rate(model, args.games):.1%}")
    # A file or a pipe keeps every drawing of the bar, so it gets few.
    seconds = 0.1 if sys.stderr.isatty() else 30
    look = {"desc": "Training", "unit": " decisions", "unit_scale": True}
    with tqdm(total=args.steps, mininterval=seconds, maxinterval=60, **look) as bar:
        model.learn(args.steps, callback=[ProgressBar(bar), keep_best])
    print(f"Win rate against random play after training: {win_rate(model, args.games):.1%}")


if __name__ == "__main__":
    main()
