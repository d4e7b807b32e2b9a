"""Counts of games, and the rates that follow from them."""

import math
import operator
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Any

__all__ = ["Tally"]

Z_95 = NormalDist().inv_cdf(0.975)


def wilson(rate: float, games: float, z: float = Z_95) -> tuple[float, float]:
    centre = games * rate + z**2 / 2
    spread = z * math.sqrt(games * rate * (1 - rate) + z**2 / 4)
    low, high = ((centre + side * spread) / (games + z**2) for side in (-1, 1))
    # Rounding must not leave a rate of 0 or 1 outside its own interval.
    return max(0.0, min(low, rate)), min(1.0, max(high, rate))


@dataclass(frozen=True)
class Tally:
    """Games from one side's view. `turns` and `decisions` are totals, of both players."""

    wins: int = 0
    losses: int = 0
    draws: int = 0
    truncations: int = 0
    turns: int = 0
    decisions: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*map(operator.add, vars(self).values(), vars(other).values()))

    def flipped(self) -> "Tally":
        """The same games from the other side's view."""
        return replace(self, wins=self.losses, losses=self.wins)

    @property
    def games(self) -> int:
        return self.wins + self.losses + self.draws + self.truncations

    @property
    def points(self) -> float:
        """A draw or a truncation counts half, so that the two sides' rates add up to 1."""
        return self.wins + (self.draws + self.truncations) / 2

    @property
    def win_rate(self) -> float:
        return self.points / self.games

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for `win_rate`."""
        return wilson(self.win_rate, self.games)

    @property
    def mean_turns(self) -> float:
        return self.turns / self.games

    @property
    def mean_decisions(self) -> float:
        return self.decisions / self.games

    def figures(self) -> dict[str, Any]:
        """The counts and rates, by the names that the CSV and JSON files use."""
        counts = ("games", "wins", "losses", "draws", "truncations", "win_rate")
        low, high = self.interval
        return {name: getattr(self, name) for name in counts} | {
            "low": low,
            "high": high,
            "mean_turns": self.mean_turns,
            "mean_decisions": self.mean_decisions,
        }
