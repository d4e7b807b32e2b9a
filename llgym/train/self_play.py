"""A pool of a run's past networks, as an environment's opponent."""

import copy
from collections import deque
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch

from llgym.agents.checkpoints import Checkpoint
from llgym.engine.observation.layout import LAYOUTS
from llgym.engine.state.record import ACTION_COUNT
from llgym.train.config import GameConfig, RunConfig
from llgym.train.distribution import legal_lists, masked_log_probs, pick, sample
from llgym.train.network import Network
from llgym.train.run import Progress
from llgym.train.tensor_env import as_tensor, library_of
from llgym.train.torch_state import load_weights, weight_arrays

__all__: list[str] = []


def sampled_actions(
    network: Network, observations: Any, masks: Any, generator: torch.Generator
) -> Any:
    """An action for each game, drawn from the network's policy, in the env's kind of array."""
    given, allowed = as_tensor(observations), as_tensor(masks).bool().cpu()
    legal, filled = (torch.from_numpy(x).to(generator.device) for x in legal_lists(allowed.numpy()))
    with torch.no_grad():
        logits, _ = network.outputs(network.inputs(given, allowed), legal)
    actions = pick(legal, sample(masked_log_probs(logits, filled), generator))
    return library_of(observations).from_dlpack(actions.to(given.device))


class CheckpointPool:
    """Plays as one past network, drawn anew for each iteration. It samples, as the learner does.

    The members are kept in the run's `pool` folder, from which a resumed run reads them.
    """

    def __init__(self, learner: Network, run_config: RunConfig, config: GameConfig) -> None:
        self._learner, self._player = learner, copy.deepcopy(learner)
        self._every, self._seed = config.pool_every, run_config.seed
        self._folder = None if run_config.folder is None else Path(run_config.folder) / "pool"
        self._members: deque[Checkpoint] = deque(maxlen=config.pool_size)
        self._generator = torch.Generator(config.device)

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
        load_weights(self._player, members[random.integers(len(members))].weights)
        self._generator.manual_seed(int(random.integers(2**63)))

    def _add(self, progress: Progress) -> None:
        architecture = self._learner.architecture
        member = Checkpoint(
            weights=copy.deepcopy(weight_arrays(self._learner)),
            observation_shape=(LAYOUTS[architecture.obs_mode].size,),
            num_actions=ACTION_COUNT,
            config={"network": asdict(architecture)},
            progress=asdict(progress),
        )
        self._members.append(member)
        if self._folder is not None:
            self._folder.mkdir(exist_ok=True)
            member.save(self._folder / f"{progress.steps:015}.npz")
            for retired in sorted(self._folder.glob("*.npz"))[: -len(self._members)]:
                retired.unlink()
