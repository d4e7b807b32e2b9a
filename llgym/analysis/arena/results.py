"""What an arena found, and the files that hold it."""

import itertools
import os
from dataclasses import dataclass, field
from typing import Any

from llgym.analysis.arena.standings import Entrant, Standings
from llgym.analysis.arena.text import arena_text
from llgym.analysis.files import write_csv, write_json, write_picture
from llgym.analysis.recipes import Recipe
from llgym.text.words import ENGLISH, Words
from llgym.utils.version import __version__

__all__ = ["ArenaResult", "Entrant"]

# It rises when a field goes or changes its meaning. New fields come after the old ones.
FORMAT_VERSION = 1


@dataclass(frozen=True, repr=False)
class ArenaResult(Standings):
    """The standings, with the recipe that repeats them."""

    recipe: Recipe = field(default_factory=dict, compare=False)

    def save_csv(self, path: str | os.PathLike[str]) -> None:
        """Write a row for each entrant against each opponent."""
        write_csv(path, [{"version": FORMAT_VERSION} | row for row in self._pairings()])

    def save_json(self, path: str | os.PathLike[str]) -> None:
        ratings = self.ratings
        document = {
            "format": "llgym-arena",
            "version": FORMAT_VERSION,
            "llgym_version": __version__,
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
        from llgym.analysis.arena.picture import heat_map  # only pictures need Pillow

        write_picture(path, heat_map(self, words))

    def __repr__(self) -> str:
        return arena_text(self)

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
