"""The learner that the league and practice share: play shares of games, then learn from them.

It needs no torch. Its weights follow from its arguments alone, whatever plays the games.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from llgym.agents.champion.agent import network_policy
from llgym.agents.champion.weights import Weights
from llgym.train.common.soap_direction import direction
from llgym.train.config import LeagueConfig
from llgym.train.league.games import Played, RolloutSettings, Share, joined, play
from llgym.train.league.gradient import Figures, Loss
from llgym.utils.threads import one_blas_thread

WARM_UP = 20  # steps, until the optimiser knows how the gradients vary
DECAY = 0.005
OWN_DECAY = 0.05  # of each card's own weights, so that its features carry what they can
Mapper = Callable[[Any, Any, Any], Iterable[Played]]  # as `Threads.map` and `Cluster.map` are


class Learner:
    """It changes `weights` in place. `state` is what the optimiser has gathered for each."""

    def __init__(
        self,
        weights: Weights,
        config: LeagueConfig,
        learning_rate: float,
        max_grad_norm: float = 0.5,
        backend: str | None = None,
    ) -> None:
        self.weights, self._config, self._backend = weights, config, backend
        self._first_rate, self._max_grad_norm = learning_rate, max_grad_norm
        self.state: dict[str, dict[str, np.ndarray]] = {name: {} for name in weights}

    def play(self, shares: Sequence[Share], mapper: Mapper) -> list[Played]:
        with one_blas_thread:
            policy, config = network_policy(self.weights), self._config
        rollout = RolloutSettings(policy, config.gae_lambda, config.keep_fraction, self._backend)
        return list(mapper(play, rollout, shares))

    def learn(self, played: Sequence[Played], rate: float, random: np.random.Generator) -> Figures:
        """Take PPO's steps at this learning rate, and give the means of their figures."""
        config, samples = self._config, joined([share.samples for share in played])
        if not (count := len(samples.weights)):
            return {}
        loss = Loss(samples, np.unique(np.concatenate([share.ids for share in played])), config)
        # The policy sharpens as the learning rate falls.
        bonus = config.entropy_bonus * (1 + 3 * rate / self._first_rate) / 4
        parts = max(1, count // config.minibatch_size)
        with one_blas_thread:
            history = [
                self._step(*loss.gradient(self.weights, np.sort(rows), bonus), rate)
                for _ in range(config.epochs)
                for rows in np.array_split(random.permutation(count), parts)
            ]
        return {name: float(np.mean([row[name] for row in history])) for name in history[0]}

    def _step(self, gradients: Weights, figures: Figures, rate: float) -> Figures:
        norm = sum(float(np.vdot(gradient, gradient)) for gradient in gradients.values()) ** 0.5
        if np.isfinite(norm):  # otherwise the figures stop the run
            scale = self._max_grad_norm / max(norm, self._max_grad_norm)
            for name, weight in self.weights.items():
                step = direction(np, self.state[name], gradients[name] * scale)
                warmed = rate * min(1, int(self.state[name]["step"]) / WARM_UP)
                weight *= 1 - warmed * (OWN_DECAY if name == "card_own" else DECAY)
                weight -= warmed * step
        return figures | {"grad_norm": norm}
