"""Imitation: the network plays, and learns what its teacher would have done."""

from functools import cached_property

import numpy as np
import torch

from llgym.agents import Agent, agent
from llgym.agents.menus import rows_towards
from llgym.agents.playing import next_actions
from llgym.train.algorithms import Job, native_ppo
from llgym.train.algorithms.native_ppo import Learner, Step
from llgym.train.common.descent import Figures
from llgym.train.common.distribution import Decisions, mean_entropy, pick
from llgym.train.config import PPOConfig
from llgym.train.run import Progress

# The share of an imitated policy that is spread over all legal actions, so that PPO can explore.
_SMOOTHING = 0.05
_NO_LESSON = -1  # the network has turned past the teacher's action


class _Imitator(Learner):
    @cached_property
    def _teacher(self) -> Agent:
        return agent(self._config.teacher, greedy=True)

    def _step(self, seen: Decisions, played: torch.Tensor, log_probs: torch.Tensor) -> Step:
        backends = [env._games.backend for env in self._envs]
        records = np.concatenate([backend.to_host(backend.games) for backend in backends])
        wanted = torch.tensor(next_actions([self._teacher], records), device=self._device)
        offered = seen.legal
        if offered is None:
            offered = self._joined([info["action_ids"] for info in self._infos])
        choices = torch.where(wanted < offered[:, 0], _NO_LESSON, rows_towards(offered, wanted))
        return Step(seen, choices, log_probs)

    def _policy_loss(self, step: Step, log_probs: torch.Tensor, gains: torch.Tensor) -> Figures:
        filled, taught = step.seen.filled, step.choices != _NO_LESSON
        spread = (log_probs * filled).sum(dim=1) / filled.sum(dim=1)
        fit = torch.lerp(pick(log_probs, step.choices * taught), spread, _SMOOTHING)
        return {
            "loss": -(fit * taught).mean(),
            "entropy": mean_entropy(log_probs),
            "agreement": (log_probs.argmax(dim=1) == step.choices).sum()
            / taught.sum().clamp(min=1),
        }


def train(job: Job[PPOConfig]) -> tuple[torch.nn.Module, Progress]:
    return native_ppo.train(job, _Imitator)
