"""Self-play against a mixture of past selves, for a network of the champion's kind."""

from typing import Any

import numpy as np
import torch

from llgym.agents.champion.agent import TEMPERATURE, network_policy
from llgym.agents.champion.weights import description, first_weights, read_weights
from llgym.backends import backend_class
from llgym.engine.policies.network.layout import INPUTS
from llgym.engine.state.record import ACTION_COUNT
from llgym.train.algorithms import Job
from llgym.train.config import LeagueConfig
from llgym.train.league.fixtures import LeagueFixtures
from llgym.train.league.games import wins_in
from llgym.train.league.learner import Learner
from llgym.train.menu_network import MenuNetwork
from llgym.train.run import Progress, Run, require_finite
from llgym.train.torch_state import weight_arrays
from llgym.utils.threads import Threads


class _LearnerState(torch.optim.Optimizer):
    """Stands for the learner before a `Run`, which schedules, saves and restores an optimiser."""

    def __init__(self, model: MenuNetwork, learner: Learner) -> None:
        super().__init__(model.parameters(), {"lr": 0.0})
        self._states = dict(enumerate(learner.state.values()))

    def state_dict(self) -> dict[str, Any]:
        return {"state": self._states}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        for index, state in state_dict["state"].items():
            self._states[index] |= {name: value.numpy() for name, value in state.items()}


def train(job: Job[LeagueConfig]) -> tuple[MenuNetwork, Progress]:
    games, settings, start = job.games, job.run, job.start_from
    if not backend_class(games.backend).on_host:
        raise ValueError("league plays and learns on the CPU")
    model = MenuNetwork(first_weights(settings.seed) if start is None else read_weights(start))
    weights = weight_arrays(model)  # they share the model's memory
    rate, max_norm = settings.learning_rate, settings.max_grad_norm
    learner = Learner(weights, job.config, rate, max_norm, games.backend)
    fixtures = LeagueFixtures(weights, settings, games)

    def win_rate(model: MenuNetwork) -> float:
        policy = network_policy(weights, TEMPERATURE)
        return float(wins_in(fixtures.evaluation, policy, games.backend)[:, 0].mean())

    run = Run(
        settings,
        model,
        _LearnerState(model, learner),
        observation_shape=(INPUTS,),
        num_actions=ACTION_COUNT,
        evaluate=win_rate,
        metadata=job.stored_settings("league") | {"network": description()},
    )
    with run, Threads(torch.get_num_threads()) as threads:
        while run.stop_reason is None:
            random = np.random.default_rng(run.seeds(4))
            played = learner.play(fixtures.draw(run.progress, random), (job.cluster or threads).map)
            fixtures.record(played, random)
            figures = learner.learn(played, run.learning_rate, random)
            require_finite("the gradient's norm", figures.get("grad_norm", 0))
            logged = {f"train/{name}": figure for name, figure in figures.items()}
            run.advance(sum(share.decisions for share in played), logged)
    return model.to(games.device), run.progress
