"""A pool of a run's past networks, as an environment's opponent."""

import copy
from collections import deque
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch

from llgym.agents.champion.agent import network_policy
from llgym.agents.champion.packing import packed
from llgym.agents.checkpoints import Checkpoint
from llgym.agents.compiled import CompiledAgent
from llgym.backends import Backend, CompiledPolicy
from llgym.train.common.distribution import decisions_for, judge, sample
from llgym.train.common.tensor_env import as_tensor, library_of
from llgym.train.config import GameConfig, RunConfig
from llgym.train.network import MenuNetwork
from llgym.train.run import Progress
from llgym.train.torch_state import load_weights, weight_arrays

__all__: list[str] = []

Env = TypeVar("Env")


def sampled_actions(
    network: torch.nn.Module, observations: Any, masks: Any, generator: torch.Generator
) -> Any:
    """An action for each game, drawn from the network's policy, in the env's kind of array."""
    given = as_tensor(observations)
    with torch.no_grad():
        seen = decisions_for(network, given, as_tensor(masks))
        actions = seen.actions(sample(judge(network, seen)[0], generator))
    return library_of(observations).from_dlpack(actions.to(given.device))


class CheckpointPool:
    """Plays as one past network, drawn anew for each iteration. It samples, as the learner does.

    The members are `blank` with weights. They are kept in the run's `pool` folder, from which a
    resumed run reads them.
    """

    def __init__(
        self, learner: torch.nn.Module, blank: Checkpoint, run_config: RunConfig, config: GameConfig
    ) -> None:
        self._learner, self._blank = learner, blank
        self._every, self._seed = config.pool_every, run_config.seed
        self._folder = None if run_config.folder is None else Path(run_config.folder) / "pool"
        self._members: deque[Checkpoint] = deque(maxlen=config.pool_size)
        self._generator = torch.Generator(config.device)
        # A `MenuNetwork` plays inside the engine, so that a GPU's step need not wait for it.
        self._in_engine = type(learner) is MenuNetwork
        self._backends: list[Backend] = []

    @cached_property
    def _player(self) -> torch.nn.Module:
        return copy.deepcopy(self._learner).eval()

    @cached_property
    def _seat(self) -> CompiledPolicy:
        return network_policy(weight_arrays(self._learner))

    def opponent(self) -> Any:
        return CompiledAgent(self._seat) if self._in_engine else self

    def joins(self, envs: Env) -> Env:
        """Keep these envs' weights up to date, if the pool has a seat in their engine."""
        backend = envs._games.backend  # type: ignore[attr-defined]
        if self._in_engine and self._seat in backend.settings.seats:
            self._backends.append(backend)
        return envs

    def __call__(self, observations: Any, masks: Any) -> Any:
        return sampled_actions(self._player, observations, masks, self._generator)

    def before_iteration(self, progress: Progress) -> None:
        members = self._members
        if not members and self._folder is not None:
            members.extend(map(Checkpoint.load, sorted(self._folder.glob("*.npz"))))
        if (
            not members
            or progress.steps // self._every > members[-1].progress["steps"] // self._every
        ):
            self._add(progress)
        random = np.random.default_rng([self._seed, progress.iterations, len(members)])
        weights = members[random.integers(len(members))].weights
        for backend in self._backends:
            backend.seat_data[-1][...] = backend.from_host(packed(weights))
        if not self._in_engine:
            load_weights(self._player, weights)
        self._generator.manual_seed(int(random.integers(2**63)))

    def _add(self, progress: Progress) -> None:
        weights = copy.deepcopy(weight_arrays(self._learner))
        member = replace(self._blank, weights=weights, progress=asdict(progress))
        self._members.append(member)
        if self._folder is not None:
            self._folder.mkdir(exist_ok=True)
            member.save(self._folder / f"{progress.steps:015}.npz")
            for retired in sorted(self._folder.glob("*.npz"))[: -len(self._members)]:
                retired.unlink()
