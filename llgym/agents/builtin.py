"""The engine's own two players, as agents."""

import numpy as np

from llgym.agents.base import Agent, draw, legal_masks, record_of
from llgym.engine.batch import Command
from llgym.game.game import Game


class RandomAgent(Agent):
    """Takes each legal action equally often."""

    def probabilities(self, game: Game) -> dict[int, float]:
        legal = np.flatnonzero(legal_masks(record_of(game))).tolist()
        return dict.fromkeys(legal, 1 / len(legal))

    def _choose(self, records: np.ndarray, keys: np.ndarray) -> np.ndarray:
        return draw(legal_masks(records), keys)


class HeuristicAgent(Agent):
    """Plays as the environments' `opponent="heuristic"` does."""

    def _choose(self, records: np.ndarray, keys: np.ndarray) -> np.ndarray:
        return self.suggest(records)

    def suggest(self, records: np.ndarray) -> np.ndarray:
        batch = self._loaded(records)
        batch.run(Command.SUGGEST, 0, len(records))
        return batch.choices[: len(records)].copy()
