"""What an arena found, and the files that hold it."""

import itertools
import os
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import Any, NamedTuple

import numpy as np

from llgym.analysis.arena.ratings import Rating, Strengths
from llgym.analysis.arena.tally import Tally
from llgym.analysis.files import write_csv, write_json, write_picture
from llgym.analysis.recipes import Recipe
from llgym.text.words import ENGLISH, Words

__all__ = ["ArenaResult", "Entrant"]

# It rises when a field goes or changes its meaning. New fields come after the old ones.
FORMAT_VERSION = 1


class Entrant(NamedTuple):
    name: str
    deck: str
    agent: str
    cards: dict[str, int] | None  # None for a fresh random deck each game


@dataclass(frozen=True, repr=False)
class ArenaResult:
    """`openings[a, b]` is entrant a's tally in the games that it opened against entrant b."""

    entrants: tuple[Entrant, ...]
    openings: dict[tuple[int, int], Tally]
    settings: dict[str, float]
    recipe: Recipe = field(default_factory=dict, compare=False)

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

    def save_csv(self, path: str | os.PathLike[str]) -> None:
        """Write a row for each entrant against each opponent."""
        write_csv(path, [{"version": FORMAT_VERSION} | row for row in self._pairings()])

    def save_json(self, path: str | os.PathLike[str]) -> None:
        ratings = self.ratings
        document = {
            "format": "llgym-arena",
            "version": FORMAT_VERSION,
            "llgym_version": resolve_name("llgym:__version__"),
            "settings": self.settings,
            "entrants": [
                entrant._asdict() | self.overall(index).figures() | ratings[entrant.name].figures()
                for index, entrant in enumerate(self.entrants)
            ],
            "pairings": self._pairings(),
            "first_player": self.first_player.figures(),
            "agents": [
                {"agent": name} | rating.figures() for name, rating in self.agent_ratings.items()
            ],
            "recipe": self.recipe,
        }
        write_json(path, document)

    def save_heatmap(self, path: str | os.PathLike[str], words: Words = ENGLISH) -> None:
        """Draw the matrix, in the image format that the path's ending names."""
        write_picture(path, resolve_name("llgym.analysis.arena.picture:heat_map")(self, words))

    def __repr__(self) -> str:
        return resolve_name("llgym.analysis.arena.text:arena_text")(self)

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

    def _pairings(self) -> list[dict[str, Any]]:
        names, ratings, rows = self.names, self.ratings, []
        for one, other in itertools.permutations(range(len(names)), 2):
            opened, followed = self.openings[one, other], self.openings[other, one]
            first_player = opened + followed
            rows.append(
                {
                    "entrant": names[one],
                    "opponent": names[other],
                    **self.pairing(one, other).figures(),
                    "games_going_first": opened.games,
                    "win_rate_going_first": opened.win_rate,
                    "win_rate_going_second": followed.flipped().win_rate,
                    "first_player_win_rate": first_player.win_rate,
                    "first_player_low": first_player.interval[0],
                    "first_player_high": first_player.interval[1],
                    **ratings[names[one]].figures(),
                }
            )
        return rows
