"""The two simplest players, as agents."""

import numpy as np

from llgym.agents.base import Agent, BackendChoice, draw
from llgym.agents.compiled import CompiledAgent
from llgym.agents.records import legal_masks, record_of
from llgym.backends.base import HEURISTIC
from llgym.game.game import Game


class RandomAgent(Agent):
    """Takes each legal action equally often.

    It draws from its own seed, and so is not the engine's random policy, which has none.
    """

    def probabilities(self, game: Game) -> dict[int, float]:
        legal = np.flatnonzero(legal_masks(record_of(game))).tolist()
        return dict.fromkeys(legal, 1 / len(legal))

    def _choose(self, records: np.ndarray, keys: np.ndarray) -> np.ndarray:
        return draw(legal_masks(records), keys)


class HeuristicAgent(CompiledAgent):
    """Plays as the environments' `opponent="heuristic"` does."""

    def __init__(self, seed: int = 0, backend: BackendChoice = None) -> None:
        super().__init__(HEURISTIC, seed, backend)
        self._policy = HEURISTIC  # it draws nothing, so every seed can share a scratch batch
