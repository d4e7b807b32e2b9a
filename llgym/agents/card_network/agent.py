"""Agents that play a checkpoint's network, without torch."""

import os
from typing import Any

import numpy as np

from llgym.agents.base import Agent, by_action, draw
from llgym.agents.card_network.arrays import Arrays
from llgym.agents.card_network.forward import Forward, printed_values
from llgym.agents.checkpoints import Checkpoint, CheckpointError, check_weights
from llgym.agents.networks import Architecture
from llgym.agents.records import legal_masks, record_of
from llgym.engine.batch import Command
from llgym.engine.observation.layout import LAYOUTS
from llgym.engine.state.record import ACTION_COUNT
from llgym.game.game import Game
from llgym.utils.messages import Message, reason
from llgym.utils.paths import DATA

CHAMPION_1 = DATA / "champion-1.npz"
LARGEST_WEIGHT = 1e9  # no sum of products of these overflows
Weights = dict[str, np.ndarray]


def checked_network(
    checkpoint: Checkpoint, path: str | os.PathLike[str]
) -> tuple[Architecture, Weights]:
    if "module" in checkpoint.config:
        raise CheckpointError(
            f"{path} holds the weights of your own {checkpoint.config['module']!s:.80}: make that "
            "module, and fill it with llgym.train.torch_state.load_weights"
        )
    if "network" not in checkpoint.config:
        raise CheckpointError(Message("no_network", file=path))
    try:
        architecture = Architecture(**checkpoint.config["network"])
    except (TypeError, ValueError) as error:
        raise CheckpointError(Message("cannot_rebuild", file=path, why=reason(error))) from error
    checkpoint.check_fits((LAYOUTS[architecture.obs_mode].size,), ACTION_COUNT)
    check_weights(checkpoint.weights, architecture.shapes())
    if not all(_in_range(weight) for weight in checkpoint.weights.values()):
        raise CheckpointError(Message("not_finite", file=path, limit=LARGEST_WEIGHT))
    return architecture, checkpoint.weights


def _in_range(weight: np.ndarray) -> bool:
    return weight.dtype.kind != "c" and float(abs(weight).max()) <= LARGEST_WEIGHT


class NetworkAgent(Agent):
    """Samples from its policy, or with `greedy` takes the likeliest action."""

    def __init__(
        self,
        architecture: Architecture,
        weights: Weights,
        seed: int = 0,
        backend: str | None = None,
        greedy: bool = False,
    ) -> None:
        super().__init__(seed, backend)
        self.architecture, self.greedy = architecture, greedy
        # Matrix products round differently in batches of different sizes. In 64 bits that is too
        # little to change a game.
        self.weights = {name: weight.astype(np.float64) for name, weight in weights.items()}
        self._forward = Forward(architecture.kind, Arrays(), self.weights, printed_values())
        self._scales = LAYOUTS[architecture.obs_mode].scales()

    def probabilities(self, game: Game) -> dict[int, float]:
        return by_action(self._policy(record_of(game))[0], game)

    def _evaluate(self, records: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Its value counts rewards for lives too, and so is no win chance."""
        return self._policy(records), np.full(len(records), np.nan)

    def _choose(self, records: np.ndarray, keys: np.ndarray) -> np.ndarray:
        policy = self._policy(records)
        return policy.argmax(axis=1) if self.greedy else draw(policy, keys)

    def _inputs(self, observations: np.ndarray, legal: np.ndarray) -> Any:
        if self.architecture.kind == "mlp":
            return observations * self._scales
        from llgym.agents.card_network.inputs import card_inputs  # It loads Numba.

        return card_inputs(observations, legal)

    def _policy(self, records: np.ndarray) -> np.ndarray:
        batch = self._loaded(records, obs_mode=self.architecture.obs_mode)
        batch.run(Command.OBSERVE, 0, len(records))
        legal = legal_masks(records).astype(bool)
        logits, _ = self._forward.outputs(self._inputs(batch.observations[: len(records)], legal))
        logits = np.where(legal, logits, -np.inf)
        weights = np.exp(logits - logits.max(axis=1, keepdims=True))
        return weights / weights.sum(axis=1, keepdims=True)
