"""GRPO's collection: from weights and seeds to groups of finished games."""

import itertools
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from gymnasium.vector import VectorEnv

from llgym.train.common.distribution import Forward, logits_of, masked_log_probs, pick, sample
from llgym.train.common.tensor_env import TensorEnv, View
from llgym.train.config import GRPOConfig

__all__ = ["Collector", "Rollouts"]

# Steps between looks at which games still play. On an accelerator each look stalls the queue.
_CPU_SYNC_PERIOD = 1
_ACCELERATOR_SYNC_PERIOD = 16


class Rollouts(NamedTuple):
    """A row per kept decision, but a row per game in `returns` and `lengths`.

    Batches join by concatenating each field. `returns` are those of each game's first mover.
    """

    observations: torch.Tensor
    masks: torch.Tensor
    actions: torch.Tensor
    log_probs: torch.Tensor
    advantages: torch.Tensor
    returns: torch.Tensor
    lengths: torch.Tensor


class _Decisions(NamedTuple):
    observations: torch.Tensor
    masks: torch.Tensor
    actions: torch.Tensor
    log_probs: torch.Tensor
    games: torch.Tensor
    sides: torch.Tensor
    live: torch.Tensor

    def select(self, rows: torch.Tensor) -> "_Decisions":
        return _Decisions(*(column.index_select(0, rows) for column in self))


class Collector:
    """Plays a group of games from each seed, on the device that holds `policy`.

    The result depends on the weights and the seeds alone, so any process can compute it.
    """

    def __init__(
        self, envs: VectorEnv, policy: torch.nn.Module, config: GRPOConfig, *, compile: bool = False
    ) -> None:
        self._env = TensorEnv(envs, next(policy.parameters()).device)
        if envs.num_envs % config.group_size:
            raise ValueError(
                f"num_envs ({envs.num_envs}) must be a multiple of group_size ({config.group_size})"
            )
        self.num_groups = envs.num_envs // config.group_size
        self.observation_shape = self._env.observation_shape
        self.num_actions = self._env.num_actions
        self._policy = policy
        self._forward: Forward = torch.compile(policy, dynamic=True) if compile else policy
        self._config = config

    def __call__(self, weights: Mapping[str, torch.Tensor], seeds: Sequence[int]) -> Rollouts:
        """Load `weights`, a state dict, and play one group for each of `num_groups` seeds."""
        if len(seeds) != self.num_groups:
            raise ValueError(f"expected {self.num_groups} seeds, one a group, not {len(seeds)}")
        self._policy.load_state_dict(weights)
        self._policy.eval()
        with torch.no_grad():
            decisions, returns, lengths = self._play([int(seed) for seed in seeds])
        if not decisions.masks.any(dim=1).all():
            raise ValueError('info["action_mask"] offered no legal action in a game still playing')
        advantages = _normalised_within_groups(returns, self._config.group_size)
        return Rollouts(
            observations=decisions.observations,
            masks=decisions.masks,
            actions=decisions.actions,
            log_probs=decisions.log_probs,
            advantages=advantages[decisions.games] * decisions.sides,
            returns=returns,
            lengths=lengths,
        )

    def _play(self, seeds: list[int]) -> tuple[_Decisions, torch.Tensor, torch.Tensor]:
        env, config = self._env, self._config
        sync_period = _CPU_SYNC_PERIOD if env.device.type == "cpu" else _ACCELERATOR_SYNC_PERIOD
        host_random = np.random.default_rng(seeds)
        # Two streams, so that subsampling leaves the games as they are.
        acting, keeping = (
            torch.Generator(env.device).manual_seed(int(seed))
            for seed in host_random.integers(2**63, size=2)
        )
        view = env.reset([seed for seed in seeds for _ in range(config.group_size)])
        first_movers = view.players
        playing = torch.ones(env.num_envs, dtype=torch.bool, device=env.device)
        sides = torch.ones(env.num_envs, device=env.device)
        returns = torch.zeros(env.num_envs, device=env.device)
        lengths = torch.zeros(env.num_envs, dtype=torch.int64, device=env.device)
        kept = []
        for step in itertools.islice(itertools.count(), config.horizon):
            if step % sync_period == 0:
                games = playing.nonzero()[:, 0]
                if len(games) == 0:
                    break
            if first_movers is not None and view.players is not None:
                sides = torch.where(view.players == first_movers, 1.0, -1.0)
            actions, observations, masks, log_probs = self._act(view, games, acting)
            decisions = _Decisions(
                observations, masks, actions[games], log_probs, games, sides[games], playing[games]
            )
            if config.keep_fraction < 1:
                # Counted on the host, since a count made on the device would need a sync.
                count = host_random.binomial(len(games), config.keep_fraction)
                order = torch.randperm(len(games), generator=keeping, device=env.device)
                decisions = decisions.select(order[:count])
            kept.append(decisions)
            view, rewards, ended = env.step(actions)
            returns += torch.where(playing, rewards * sides, 0.0)
            lengths += playing
            playing &= ~ended
        return _live_rows(kept), returns, lengths

    def _act(
        self, view: View, games: torch.Tensor, generator: torch.Generator
    ) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor, torch.Tensor]:
        """An action for every env; then the observations, masks and log-probs of `games`."""
        env = self._env
        observations = view.observations.index_select(0, games)
        masks = None if view.masks is None else view.masks.index_select(0, games)
        logits = logits_of(self._forward, observations, masks)
        if logits.shape != (len(games), env.num_actions):
            raise ValueError(
                f"the policy must give logits of shape {(len(games), env.num_actions)}, "
                f"one for each game and action, not {tuple(logits.shape)}"
            )
        if view.masks is None or masks is None:
            masks = torch.ones_like(logits, dtype=torch.bool)
            actions = torch.zeros(env.num_envs, dtype=torch.int64, device=env.device)
        else:
            # Finished games play on after their reset, and a strict env wants legal moves there.
            actions = view.masks.view(torch.uint8).argmax(dim=1)
        log_probs = masked_log_probs(logits, masks)
        sampled = sample(log_probs, generator)
        # NaN logits sample anything; stay legal, so that the loss gets to report them.
        chosen = torch.where(pick(masks, sampled), sampled, actions[games])
        actions[games] = chosen
        return actions, observations, masks, pick(log_probs, chosen)


def _live_rows(steps: list[_Decisions]) -> _Decisions:
    """Join the steps, less the rows that followed a game's end between two syncs."""
    joined = _Decisions(*(torch.cat(column) for column in zip(*steps, strict=True)))
    steps.clear()  # Frees one copy of the observations before `select` makes another.
    return joined if joined.live.all() else joined.select(joined.live.nonzero()[:, 0])


def _normalised_within_groups(returns: torch.Tensor, group_size: int) -> torch.Tensor:
    groups = returns.view(-1, group_size)
    # The shift makes a tied group exactly zero, where rounding in the mean would be blown up.
    groups = groups - groups[:, :1]
    spread = groups.std(dim=1, correction=0, keepdim=True)
    return ((groups - groups.mean(dim=1, keepdim=True)) / (spread + 1e-6)).flatten()
