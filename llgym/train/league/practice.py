"""One network learns some lists, in mirrors and against a field whose seats learn too."""

from collections.abc import Iterator

import numpy as np

from llgym.agents.base import Agent
from llgym.agents.champion.weights import Weights
from llgym.backends import CompiledPolicy
from llgym.train.config import LeagueConfig
from llgym.train.league.games import Share, training_seed
from llgym.train.league.learner import Learner, Mapper

LEARNING_RATE = 3e-3
MIRRORS = 0.5
GAMES_A_ROUND, GAMES_A_SHARE = 256, 64
LONG_PRACTICE = 8000  # games, beyond which larger steps pay


class Practice:
    """Lists are rows of card ids. `games` is about how many will be played in all.

    With an `opponent`, the network learns to beat that player, and holds only the other seat.
    """

    def __init__(
        self,
        weights: Weights,
        field: np.ndarray,
        games: int,
        seed: int,
        opponent: CompiledPolicy | Agent | None = None,
    ) -> None:
        scale = min(max(1, round((games / LONG_PRACTICE) ** 0.5)), 4)
        config = LeagueConfig(minibatch_size=scale * LeagueConfig.minibatch_size)
        self.weights = {name: weight.copy() for name, weight in weights.items()}
        self._learner = Learner(self.weights, config, LEARNING_RATE)
        self._field, self._random = field, np.random.default_rng(seed)
        self._round, self._opponent = scale * GAMES_A_ROUND, opponent
        # Each call to an agent costs much the same for few games as for many.
        self._share = self._round if isinstance(opponent, Agent) else GAMES_A_SHARE

    def rounds(self, games: int) -> Iterator[range]:
        return (range(at, min(at + self._round, games)) for at in range(0, games, self._round))

    def play(self, lists: np.ndarray, games: int, spent: float, mapper: Mapper) -> None:
        """Play a round and learn from it, the more gently the more of the budget is `spent`."""
        random = self._random
        own = np.sort(lists)[(random.integers(len(lists)) + np.arange(games)) % len(lists)]
        mirrored = random.random((games, 1)) < MIRRORS
        pairs = np.stack([own, np.where(mirrored, own, random.choice(self._field, games))], axis=1)
        parts = np.array_split(pairs.astype(np.int16), -(-games // self._share))
        shares = [Share(part, self._opponent, training_seed(random)) for part in parts]
        self._learner.learn(self._learner.play(shares, mapper), LEARNING_RATE * (1 - spent), random)
