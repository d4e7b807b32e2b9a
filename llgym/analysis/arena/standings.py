"""An arena's entrants and tallies, and the figures that follow from them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from llgym.analysis.arena.ratings import Rating, Strengths
from llgym.analysis.arena.tally import Tally


class Entrant(NamedTuple):
    name: str
    deck: str
    agent: str
    cards: dict[str, int] | None  # None for a fresh random deck each game


@dataclass(frozen=True, repr=False)
class Standings:
    """`openings[a, b]` is entrant a's tally in the games that it opened against entrant b."""

    entrants: tuple[Entrant, ...]
    openings: dict[tuple[int, int], Tally]
    settings: dict[str, float]

    @property
    def names(self) -> list[str]:
        return [entrant.name for entrant in self.entrants]

    def pairing(self, entrant: int | str, opponent: int | str) -> Tally:
        """One entrant's games against another, in both seats. Each is a name or an index."""
        one, other = self._index(entrant), self._index(opponent)
        if one == other:
            raise ValueError("an entrant does not play itself; enter it twice for a mirror match")
        return self.openings[one, other] + self.openings[other, one].flipped()

    def overall(self, entrant: int | str) -> Tally:
        """One entrant's games against all the others."""
        own = self._index(entrant)
        return sum((self.pairing(*pair) for pair in self.openings if pair[0] == own), Tally())

    @property
    def first_player(self) -> Tally:
        """Every game, from the view of the player who went first."""
        return sum(self.openings.values(), Tally())

    @property
    def win_rates(self) -> np.ndarray:
        """Each row's win rate against each column; NaN on the diagonal."""
        rates = np.full((len(self.entrants),) * 2, np.nan)
        for pair in self.openings:
            rates[pair] = self.pairing(*pair).win_rate
        return rates

    @property
    def ratings(self) -> dict[str, Rating]:
        """Each entrant's Elo, by name."""
        return self._ratings_by("name")

    @property
    def agent_ratings(self) -> dict[str, Rating]:
        """Each agent's mean Elo over the decks that it played."""
        return self._ratings_by("agent")

    def _index(self, entrant: int | str) -> int:
        if not isinstance(entrant, str):
            return range(len(self.entrants))[entrant]
        if entrant not in self.names:
            raise ValueError(f"unknown entrant {entrant!r}; choose from {', '.join(self.names)}")
        return self.names.index(entrant)

    def _ratings_by(self, part: str) -> dict[str, Rating]:
        strengths = Strengths(len(self.entrants), self.openings)
        names = [getattr(entrant, part) for entrant in self.entrants]
        return {
            name: strengths.rating(index for index, other in enumerate(names) if other == name)
            for name in names
        }
