"""The loop that the league and practice share: play shares of games, then learn from them."""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
import torch

from llgym.agents.champion.agent import network_policy
from llgym.agents.champion.weights import description
from llgym.cluster import Cluster
from llgym.engine.policies.network.layout import INPUTS
from llgym.engine.state.record import ACTION_COUNT
from llgym.train.common.descent import descend, mean_figures
from llgym.train.config import LeagueConfig, RunConfig
from llgym.train.league.games import Played, RolloutSettings, Share, play
from llgym.train.league.update import joined, losses, minibatches
from llgym.train.menu_network import MenuNetwork
from llgym.train.run import Progress, Run
from llgym.train.soap import SOAP
from llgym.train.torch_state import weight_arrays
from llgym.utils.threads import Threads

DECAY = 0.005
OWN_DECAY = 0.05  # of each card's own weights, so that its features carry what they can


class Fixtures(Protocol):
    """Who plays with what."""

    def draw(self, progress: Progress, random: np.random.Generator) -> list[Share]: ...

    def record(self, played: list[Played], random: np.random.Generator) -> None: ...


def learn(
    model: MenuNetwork,
    fixtures: Fixtures,
    run_config: RunConfig,
    config: LeagueConfig,
    *,
    backend: str | None = None,
    cluster: Cluster | None = None,
    evaluate: Callable[[MenuNetwork], float] | None = None,
    metadata: dict[str, Any] | None = None,
) -> Progress:
    shared = [weight for weight in model.parameters() if weight is not model.card_own]
    groups = [
        {"params": shared, "weight_decay": DECAY},
        {"params": [model.card_own], "weight_decay": OWN_DECAY},
    ]
    optimizer = SOAP(groups, run_config.learning_rate)
    run = Run(
        run_config,
        model,
        optimizer,
        observation_shape=(INPUTS,),
        num_actions=ACTION_COUNT,
        evaluate=evaluate,
        metadata={**(metadata or {}), "network": description()},
    )
    with run, Threads(torch.get_num_threads()) as threads:
        while run.stop_reason is None:
            random = np.random.default_rng(run.seeds(4))
            learner = network_policy(weight_arrays(model))
            rollout = RolloutSettings(learner, config.gae_lambda, config.keep_fraction, backend)
            shares = fixtures.draw(run.progress, random)
            played = list((cluster or threads).map(play, rollout, shares))
            fixtures.record(played, random)
            samples = joined([share.samples for share in played])
            # The policy sharpens as the learning rate falls.
            bonus = (
                config.entropy_bonus * (1 + 3 * run.learning_rate / run_config.learning_rate) / 4
            )
            history = [
                descend(optimizer, losses(model, part, config, bonus), run_config.max_grad_norm)
                for _ in range(config.epochs)
                for part in minibatches(samples, config.minibatch_size, random)
            ]
            run.advance(sum(share.decisions for share in played), mean_figures(history))
    return run.progress
