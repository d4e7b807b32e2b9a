"""The agent of an integer network: the champion, and with search the master."""

import os
from dataclasses import replace
from itertools import count

import numpy as np

from llgym.agents.base import BackendChoice, by_action
from llgym.agents.champion.packing import packed
from llgym.agents.champion.weights import Weights, checkpoint_of
from llgym.agents.compiled import CompiledAgent
from llgym.agents.records import legal_masks, record_of
from llgym.backends import CompiledPolicy
from llgym.cards.catalogue import catalogue
from llgym.cards.linker import card_tables
from llgym.core.card_tables import Tables
from llgym.engine.policies.link import consult
from llgym.engine.policies.opinion import CERTAIN, ONE, Opinion
from llgym.engine.policies.seats import Policy
from llgym.engine.state.record import GameState
from llgym.game.game import Game

MASTER_ROLLOUTS = 400
TEMPERATURE = ONE // 4  # training explores at 1; an agent varies only between close actions
_OPINION = np.dtype(Opinion)


def network_policy(weights: Weights, temperature: int = ONE, rollouts: int = 0) -> CompiledPolicy:
    return CompiledPolicy(Policy.NETWORK, packed(weights), temperature, rollouts)


class IntegerAgent(CompiledAgent):
    """Samples from its policy, takes the likeliest action, or spends `rollouts` on a search."""

    has_value = True  # GRPO trains none

    def __init__(
        self,
        weights: Weights,
        seed: int = 0,
        backend: BackendChoice = None,
        greedy: bool = False,
        rollouts: int = 0,
    ) -> None:
        self.weights, self.greedy, self.rollouts = weights, greedy, rollouts
        policy = network_policy(weights, 0 if greedy else TEMPERATURE, rollouts)
        super().__init__(policy, seed, backend)

    @property
    def __name__(self) -> str:
        """What the arena calls it, as it does any other network."""
        return "master" if self.rollouts else "network"

    @property
    def _policy(self) -> CompiledPolicy:
        """It has a row for each card, so it is made again when cards have been added."""
        if self._cards != len(catalogue().by_id):
            self._policy = replace(self._packed, data=packed(self.weights))
        return self._packed

    @_policy.setter
    def _policy(self, policy: CompiledPolicy) -> None:
        self._packed, self._cards = policy, len(catalogue().by_id)

    def probabilities(self, game: Game) -> dict[int, float]:
        """The network's own policy, before any search."""
        return by_action(self._evaluate(record_of(game).copy())[0][0], game)

    def win_chance(self, game: Game) -> float | None:
        return self.win_chances(record_of(game).copy()).item() if self.has_value else None

    def win_chances(self, records: np.ndarray) -> np.ndarray:
        """`win_chance` for rows of our own, none of them finished."""
        return self._opinions(records)["win_chance"] / CERTAIN

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the network as a checkpoint, which `llgym.agent` and `opponent=` take."""
        checkpoint_of(self.weights).save(os.path.expanduser(path))

    def _evaluate(self, records: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        opinions, (games, actions) = self._opinions(records), legal_masks(records).nonzero()
        policies = np.zeros(opinions["logits"].shape)
        # No logit of 16 bits overflows here.
        policies[games, actions] = np.exp(opinions["logits"][games, actions] / TEMPERATURE)
        policies /= policies.sum(axis=1, keepdims=True)
        return policies, opinions["win_chance"] / (CERTAIN if self.has_value else np.nan)

    def _opinions(self, records: np.ndarray) -> np.ndarray:
        tables, network = Tables.from_buffer(card_tables().data), self._policy.data
        assert network is not None
        code, weights = self._backend.machine_code("network"), network.ctypes.data
        opinions = np.zeros(len(records), _OPINION)
        states = (GameState * len(records)).from_buffer(records.data)
        for state, address in zip(states, count(opinions.ctypes.data, _OPINION.itemsize)):
            consult(code, state, tables, weights, 0, 0, address, 0)
        return opinions
