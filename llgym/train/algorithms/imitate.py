"""Imitation: the network plays, and learns what the heuristic would have done."""

from functools import cached_property

import numpy as np
import torch

from llgym.agents.builtin import HeuristicAgent
from llgym.train.algorithms import Job, native_ppo
from llgym.train.algorithms.native_ppo import Learner, Step
from llgym.train.config import PPOConfig
from llgym.train.descent import Figures
from llgym.train.distribution import mean_entropy, pick
from llgym.train.network import Network
from llgym.train.run import Progress

# The share of an imitated policy that is spread over all legal actions, so that PPO can explore.
_SMOOTHING = 0.05


class _Imitator(Learner):
    @cached_property
    def _teacher(self) -> HeuristicAgent:
        return HeuristicAgent()

    def _lesson(self, legal: torch.Tensor, played: torch.Tensor) -> torch.Tensor:
        labels = self._teacher.suggest(np.concatenate([env.snapshot() for env in self._envs]))
        return (legal == self._tensor(labels)[:, None]).byte().argmax(dim=1)

    def _policy_loss(self, step: Step, log_probs: torch.Tensor, gains: torch.Tensor) -> Figures:
        spread = (log_probs * step.filled).sum(dim=1) / step.filled.sum(dim=1)
        return {
            "loss": -torch.lerp(pick(log_probs, step.actions), spread, _SMOOTHING).mean(),
            "entropy": mean_entropy(log_probs),
            "agreement": (log_probs.argmax(dim=1) == step.actions).float().mean(),
        }


def train(job: Job[PPOConfig]) -> tuple[Network, Progress]:
    return native_ppo.train(job, _Imitator)
