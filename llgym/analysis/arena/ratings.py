"""Elo ratings: the Bradley-Terry strengths that explain an arena's games best."""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from llgym.analysis.arena.tally import Z_95, Tally

__all__ = ["Rating"]

_ELO_PER_LOGIT = 400 / math.log(10)
_MOST_STEPS = 100


class Rating(NamedTuple):
    """Elo points above the mean of all entrants, with a 95% interval."""

    elo: float
    low: float
    high: float

    def figures(self) -> dict[str, float]:
        """By the names that the CSV and JSON files use."""
        return {"elo": self.elo, "elo_low": self.low, "elo_high": self.high}


class Strengths:
    """The maximum-likelihood fit to a round robin, whose tallies go by (first, second) player."""

    def __init__(self, count: int, openings: Mapping[tuple[int, int], Tally]) -> None:
        # One imagined draw a pairing keeps the rating of an unbeaten entrant finite.
        points = (1 - np.eye(count)) / 2
        for (first, second), tally in openings.items():
            points[first, second] += tally.points
            points[second, first] += tally.flipped().points
        games = points + points.T
        self._logits = np.zeros(count)
        for _ in range(_MOST_STEPS):  # Newton's method
            expected = (1 + np.tanh((self._logits[:, None] - self._logits) / 2)) / 2
            variances = games * expected * expected.T
            information = np.diag(variances.sum(axis=1)) - variances
            # Only differences show in games. This inverse holds the mean at 0.
            self._covariance = np.linalg.inv(information + 1 / count) - 1 / count
            step = self._covariance @ (points - games * expected).sum(axis=1)
            self._logits += step / max(1, np.abs(step).max())
            if np.abs(step).max() < 1e-9:
                break

    def rating(self, entrants: Iterable[int]) -> Rating:
        """The mean rating of these entrants."""
        chosen = list(entrants)
        elo = _ELO_PER_LOGIT * float(self._logits[chosen].mean())
        variance = max(0.0, float(self._covariance[np.ix_(chosen, chosen)].mean()))
        margin = _ELO_PER_LOGIT * Z_95 * math.sqrt(variance)
        # Rounded, so that the files are the same whichever library solved the equations.
        return Rating(*(round(value, 2) + 0.0 for value in (elo, elo - margin, elo + margin)))
