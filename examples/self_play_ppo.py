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


def hidden_layers() -> nn.Module:
    return nn.Sequential(nn.Linear(512, 64), nn.Tanh(), nn.Linear(64, 64), nn.Tanh())


def make_envs(count: int, opponent: str) -> gym.vector.VectorEnv:
    return gym.make_vec("LoveLiveVec-v0", count, opponent=opponent, obs_dtype="uint8", **OPTIONS)


class Learner:
    def __init__(self, seed: int) -> None:
        torch.manual_seed(seed)
        self.body, self.actor, self.critic = hidden_layers(), nn.Linear(64, 448), nn.Linear(64, 1)
        self.weights = list(nn.ModuleList([self.body, self.actor, self.critic]).parameters())
        self.optimizer = torch.optim.Adam(self.weights, LEARNING_RATE, eps=1e-5, fused=True)
        self.envs = make_envs(NUM_ENVS, "self")
        floats = gym.make_vec("LoveLiveVec-v0", 1, **OPTIONS).single_observation_space
        self.scales = torch.from_numpy(floats.high / 255)  # from bytes to the float32 observation
        self.observations, self.info = self.envs.reset(seed=2**30 + seed * NUM_ENVS)
        self.ended = np.zeros(NUM_ENVS, bool)

    def hidden(self, observations: np.ndarray) -> torch.Tensor:
        """What the actor and the critic both read."""
        return self.body(torch.from_numpy(observations).float().mul_(self.scales))

    def policy(self, hidden: torch.Tensor, masks: np.ndarray) -> tuple[torch.Tensor, torch.Tensor]:
        """A row of log-probabilities and one of action ids for each game: the legal ones, padded.

        About 5 of the 448 actions are legal at a time, so only those get a logit.
        """
        games, ids = np.divmod(np.flatnonzero(masks.view(bool)), masks.shape[1])
        counts = np.bincount(games)
        filled = torch.from_numpy(np.arange(counts.max()) < counts[:, None])
        games, ids = torch.from_numpy(games), torch.from_numpy(ids)
        products = hidden.index_select(0, games) * self.actor.weight.index_select(0, ids)
        logits = products.sum(dim=1) + self.actor.bias.index_select(0, ids)
        log_probs = torch.full(filled.shape, -1e9).masked_scatter(filled, logits).log_softmax(dim=1)
        return log_probs, ids.new_zeros(filled.shape).masked_scatter(filled, ids)

    @torch.no_grad()
    def act(self, hidden: torch.Tensor, masks: np.ndarray) -> list[np.ndarray]:
        """Each game's action, its column in the policy's rows, and its log-probability."""
        log_probs, ids = self.policy(hidden, masks)
        cumulative = log_probs.softmax(dim=1).cumsum(dim=1)
        draws = (1 - torch.rand(len(masks), 1)) * cumulative[:, -1:]
        columns = torch.searchsorted(cumulative, draws)
        chosen = ids.gather(1, columns), columns, log_probs.gather(1, columns)
        return [column[:, 0].numpy() for column in chosen]

    @torch.no_grad()
    def collect(self) -> list[np.ndarray]:
        judged, steps = [], []
        while True:
            hidden, masks = self.hidden(self.observations), self.info["action_mask"]
            judged.append((self.critic(hidden)[:, 0].numpy(), self.info["player"]))
            if len(steps) == ROLLOUT_STEPS:
                break
            actions, *chosen = self.act(hidden, masks)
            taken = self.observations, masks, *chosen
            self.observations, rewards, terminated, truncated, self.info = self.envs.step(actions)
            # The step after an ending only deals the next game, so it is not a decision.
            steps.append((*taken, rewards, terminated, truncated, ~self.ended))
            self.ended = terminated | truncated
        values, players = map(np.stack, zip(*judged, strict=True))
        *taken, rewards, terminated, truncated, real = map(np.stack, zip(*steps, strict=True))
        gains = advantages(
            rewards,
            values,
            terminated,
            players=players,
            truncated=truncated,
            final_values=values[1:],
            final_players=players[1:],
        )
        return [column[real] for column in (*taken, gains, gains + values[:-1])]

    def iterate(self) -> int:
        """Collect and learn once, and return the number of decisions."""
        batch = self.collect()
        count = len(batch[0])
        for _ in range(EPOCHS):
            for rows in torch.randperm(count).tensor_split(-(-count // MINIBATCH)):
                observations, masks, *numbers = (column[rows.numpy()] for column in batch)
                columns, old, gains, targets = map(torch.from_numpy, numbers)
                hidden = self.hidden(observations)
                log_probs, _ = self.policy(hidden, masks)
                ratios = (log_probs.gather(1, columns[:, None])[:, 0] - old).exp()
                gains = (gains - gains.mean()) / (gains.std() + 1e-8)
                clipped = ratios.clamp(1 - CLIP_RANGE, 1 + CLIP_RANGE)
                gain = torch.minimum(ratios * gains, clipped * gains).mean()
                entropy = -(log_probs.softmax(dim=1) * log_probs).sum(dim=1).mean()
                value_loss = (self.critic(hidden)[:, 0] - targets).square().mean()
                self.optimizer.zero_grad()
                (0.5 * value_loss - gain - ENTROPY_BONUS * entropy).backward()
                nn.utils.clip_grad_norm_(self.weights, 0.5)
                self.optimizer.step()
        return count

    def win_rate(self, games: int) -> float:
        """Against random play, over the first game of each env."""
        envs = make_envs(games, "random")
        observations, info = envs.reset(seed=0)
        playing, wins = np.ones(games, bool), 0
        while playing.any():
            actions, *_ = self.act(self.hidden(observations), info["action_mask"])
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
