"""Train a torch module of your own in self-play, then score it on the benchmark."""

import argparse
import time

import torch
from torch import nn

import llgym
from llgym.train.config import GameConfig, PPOConfig, RunConfig
from llgym.train.trainer import train

SITUATION, ROWS, ROW = 256, 8, 64  # the sizes of a menu's parts


class Network(nn.Module):
    """From menus to a logit for each row, and a value. The trainer masks the repeated rows."""

    def __init__(self, trunk: int = 128, width: int = 64) -> None:
        super().__init__()
        self.trunk = nn.Sequential(nn.Linear(SITUATION, trunk), nn.ReLU())
        self.heads, self.row = nn.Linear(trunk, 2 * width), nn.Linear(ROW, width)
        self.value = nn.Sequential(nn.Linear(trunk, 32), nn.ReLU(), nn.Linear(32, 1), nn.Tanh())

    def forward(self, menus: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        menus = 3 * menus  # most features are scaled down, which suits a plain MLP
        trunk = self.trunk(menus[:, :SITUATION])
        rows = menus[:, SITUATION:].view(-1, ROWS, ROW)
        biases, queries = self.heads(trunk)[:, None].chunk(2, dim=2)
        logits = torch.linalg.vecdot((self.row(rows) + biases).relu_(), queries)
        return logits / 8, self.value(trunk)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=15_000_000, help="decisions to train on")
    parser.add_argument("--games", type=int, default=4896, help="against each opponent")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(args.seed)

    run = RunConfig(steps=args.steps, learning_rate=8e-3, evaluate_every=1e9, seed=args.seed)
    games = GameConfig(
        opponents=["self"], decks=llgym.field(split="train"), mirrors=True, num_envs=1024
    )
    config = PPOConfig(gae_lambda=0.8, entropy_bonus=0.03, value_weight=1.0)
    started = time.process_time()
    network, _ = train("native-ppo", run, games, config, network=Network())
    print(f"Training took {time.process_time() - started:.0f} CPU seconds.")
    print(llgym.evaluate(llgym.agent(network, greedy=True), args.games))


if __name__ == "__main__":
    main()
