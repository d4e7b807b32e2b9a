"""Self-play PPO in one file: one network plays both seats of the native vector env."""

import argparse
import time

import gymnasium as gym
import numpy as np
import torch
from torch import nn
from tqdm import trange

import llgym
from llgym.train.advantages import advantages

NUM_ENVS, ROLLOUT_STEPS, MINIBATCH, EPOCHS = 512, 32, 1024, 2
CLIP_RANGE, ENTROPY_BONUS, LEARNING_RATE = 0.2, 0.01, 2e-3
OPTIONS = {"obs_mode": "compressed", "rewards": llgym.Rewards(live=0.5), "num_threads": 1}


def mlp(outputs: int) -> nn.Module:
    """The layers of SB3's default MlpPolicy."""
    layers = nn.Linear(512, 64), nn.Tanh(), nn.Linear(64, 64), nn.Tanh(), nn.Linear(64, outputs)
    return nn.Sequential(*layers)


class Learner:
    def __init__(self, seed: int) -> None:
        torch.manual_seed(seed)
        self.actor, self.critic = mlp(448), mlp(1)
        self.weights = [*self.actor.parameters(), *self.critic.parameters()]
        self.optimizer = torch.optim.Adam(self.weights, LEARNING_RATE, eps=1e-5)
        self.envs = gym.make_vec("LoveLiveVec-v0", NUM_ENVS, opponent="self", **OPTIONS)
        self.observations, self.info = self.envs.reset(seed=2**30 + seed * NUM_ENVS)
        self.ended = np.zeros(NUM_ENVS, bool)

    def policy(self, observations: torch.Tensor, masks: torch.Tensor) -> torch.Tensor:
        return self.actor(observations).masked_fill(masks == 0, -1e9).log_softmax(dim=1)

    @torch.no_grad()
    def act(self, observations: np.ndarray, masks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        log_probs = self.policy(torch.from_numpy(observations), torch.from_numpy(masks))
        cumulative = log_probs.softmax(dim=1).cumsum(dim=1)
        draws = (1 - torch.rand(len(masks), 1)) * cumulative[:, -1:]
        actions = torch.searchsorted(cumulative, draws)
        return actions[:, 0].numpy(), log_probs.gather(1, actions)[:, 0].numpy()

    @torch.no_grad()
    def collect(self) -> list[torch.Tensor]:
        seen, steps = [(self.observations, self.info["player"])], []
        for _ in range(ROLLOUT_STEPS):
            masks = self.info["action_mask"]
            actions, log_probs = self.act(self.observations, masks)
            self.observations, rewards, terminated, truncated, self.info = self.envs.step(actions)
            # The step after an ending only deals the next game, so it is not a decision.
            steps.append((masks, actions, log_probs, rewards, terminated, truncated, ~self.ended))
            seen.append((self.observations, self.info["player"]))
            self.ended = terminated | truncated
        observations, players = map(np.stack, zip(*seen, strict=True))
        *taken, rewards, terminated, truncated, real = map(np.stack, zip(*steps, strict=True))
        values = self.critic(torch.from_numpy(observations))[..., 0].numpy()
        gains = advantages(
            rewards,
            values,
            terminated,
            players=players,
            truncated=truncated,
            final_values=values[1:],
            final_players=players[1:],
        )
        columns = observations[:-1], *taken, gains, gains + values[:-1]
        return [torch.from_numpy(column[real]) for column in columns]

    def iterate(self) -> int:
        """Collect and learn once, and return the number of decisions."""
        batch = self.collect()
        count = len(batch[0])
        for _ in range(EPOCHS):
            for rows in torch.randperm(count).tensor_split(-(-count // MINIBATCH)):
                observations, masks, actions, old, gains, targets = (
                    column.index_select(0, rows) for column in batch
                )
                log_probs = self.policy(observations, masks)
                ratios = (log_probs.gather(1, actions[:, None])[:, 0] - old).exp()
                gains = (gains - gains.mean()) / (gains.std() + 1e-8)
                clipped = ratios.clamp(1 - CLIP_RANGE, 1 + CLIP_RANGE)
                gain = torch.minimum(ratios * gains, clipped * gains).mean()
                entropy = -(log_probs.softmax(dim=1) * log_probs).sum(dim=1).mean()
                value_loss = (self.critic(observations)[:, 0] - targets).square().mean()
                self.optimizer.zero_grad()
                (0.5 * value_loss - gain - ENTROPY_BONUS * entropy).backward()
                nn.utils.clip_grad_norm_(self.weights, 0.5)
                self.optimizer.step()
        return count

    def win_rate(self, games: int) -> float:
        """Against random play, over the first game of each env."""
        envs = gym.make_vec("LoveLiveVec-v0", games, opponent="random", **OPTIONS)
        observations, info = envs.reset(seed=0)
        playing, wins = np.ones(games, bool), 0
        while playing.any():
            actions, _ = self.act(observations, info["action_mask"])
            observations, _, terminated, truncated, info = envs.step(actions)
            wins += (playing & terminated & (info["winner"] == 0)).sum()
            playing &= ~(terminated | truncated)
        return wins / games


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=1_000_000, help="decisions to train on")
    parser.add_argument("--games", type=int, default=1000, help="games in each evaluation")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    torch.set_num_threads(1)

    learner = Learner(args.seed)
    print(f"Win rate against random play before training: {learner.win_rate(args.games):.1%}")
    iterations, started = -(-args.steps // (NUM_ENVS * ROLLOUT_STEPS)), time.perf_counter()
    samples = sum(learner.iterate() for _ in trange(iterations, desc="Training", disable=None))
    print(f"{samples / (time.perf_counter() - started):,.0f} samples/s")
    print(f"Win rate against random play after training: {learner.win_rate(args.games):.1%}")


if __name__ == "__main__":
    main()
