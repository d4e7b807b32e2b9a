"""Train Stable-Baselines3's plain PPO on menus, from nothing to beating the heuristic.

It learns with players' lists, and is scored with lists that it has never played.
"""

import argparse
import sys
import time

import torch
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback
from tqdm import tqdm

import llgym
import llgym.sb3
from llgym.train.soap import SOAP

NUM_ENVS = 256


class Progress(BaseCallback):
    """Shows a bar, and lets the policy settle by lowering the entropy bonus as training goes on."""

    def __init__(self, bar: tqdm) -> None:
        super().__init__()
        self.bar = bar

    def _on_step(self) -> bool:
        return True

    def _on_rollout_end(self) -> None:
        self.bar.update(min(self.num_timesteps, self.bar.total) - self.bar.n)
        self.model.ent_coef = 0.06 - 0.05 * self.bar.n / self.bar.total


def report(name: str, player: object, games: int) -> None:
    rate = llgym.evaluate(player, games, opponents="heuristic").win_rates["heuristic"]
    print(f"  {name:22}{rate.value:6.1%}  ({rate.low:.1%} to {rate.high:.1%})", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=5_000_000, help="decisions to train on")
    parser.add_argument("--games", type=int, default=4896, help="for each score")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--save", metavar="FILE", help="keep the model, for PPO.load")
    args = parser.parse_args()
    torch.set_num_threads(1)

    lists, rewards = llgym.field(split="train"), llgym.Rewards(live=0.2)
    envs = llgym.sb3.make_vec_env(
        NUM_ENVS, menu=True, deck=lists, opponent_deck="mirror", rewards=rewards, num_threads=1
    )
    model = PPO(
        llgym.sb3.MenuPolicy,
        envs,
        n_steps=32,
        batch_size=1024,
        n_epochs=2,
        learning_rate=lambda left: 6e-3 * max(left, 0),
        gamma=1.0,
        gae_lambda=0.85,
        policy_kwargs={
            "long_run": True,
            "optimizer_class": SOAP,
            "optimizer_kwargs": {"weight_decay": 0.1},
        },
        seed=args.seed,
        device="cpu",
    )
    print("Wins against the heuristic, with the held-out lists:")
    report("random play", "random", args.games)
    report("PPO before training", llgym.agent(model, greedy=True), args.games)
    started = time.process_time()
    # A file or a pipe keeps every drawing of the bar, so it gets few.
    seconds = 0.1 if sys.stderr.isatty() else 30
    look = {"desc": "Training", "unit": " decisions", "unit_scale": True, "leave": False}
    with tqdm(total=args.steps, mininterval=seconds, maxinterval=60, **look) as bar:
        model.learn(args.steps, callback=Progress(bar))
    seconds = time.process_time() - started
    if args.save:
        model.save(args.save)
    report("PPO after training", llgym.agent(model, greedy=True), args.games)
    print(f"Training took {seconds:.0f} CPU seconds.")


if __name__ == "__main__":
    main()
