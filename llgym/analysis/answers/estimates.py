"""Figures with their intervals."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from llgym.analysis.arena.tally import Z_95, Tally


@dataclass(frozen=True)
class Estimate:
    """A rate from 0 to 1, with its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def around(cls, value: float, margin: float) -> Self:
        return cls(float(value), float(value - margin), float(value + margin))

    @property
    def margin(self) -> float:
        """The longer side of the interval."""
        return max(self.high - self.value, self.value - self.low)

    def figures(self) -> dict[str, float]:
        return {"value": self.value, "low": self.low, "high": self.high}

    def __str__(self) -> str:
        return f"{100 * self.value:.1f}% ±{100 * self.margin:.1f}"


@dataclass(frozen=True)
class Difference(Estimate):
    """One rate less another."""

    @property
    def clear(self) -> bool:
        """Whether it is beyond the noise."""
        return self.low > 0 or self.high < 0

    def figures(self) -> dict[str, float]:
        return super().figures() | {"clear": self.clear}

    def __str__(self) -> str:
        return f"{100 * self.value:+z.1f} ±{100 * self.margin:.1f}"


def rate(points: np.ndarray) -> Estimate:
    """From each game's 1 for a win, 0 for a loss or a half."""
    if not points.size:
        return Estimate(0.5, 0, 1)
    tally = Tally(*(int((points == worth).sum()) for worth in (1, 0, 0.5)))
    return Estimate(tally.win_rate, *tally.interval)


def clustered(differences: np.ndarray, clusters: np.ndarray) -> Difference:
    """As `paired`, where the pairs of one cluster share some of their luck."""
    alone, mean = paired(differences), differences.mean()
    sums = np.bincount(clusters, differences - mean)
    free = max(1, len(sums) - 1)
    # Student's t, by its series around the normal's quantile.
    z = Z_95
    t = z + (z**3 + z) / (4 * free) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * free**2)
    margin = t * math.sqrt(sums @ sums * len(sums) / free) / differences.size
    return Difference.around(mean, max(margin, alone.margin))


def paired(differences: np.ndarray, z: float = Z_95) -> Difference:
    """The mean difference between games of the same deal."""
    mean, count = differences.mean(), differences.size
    # One imagined pair that differs keeps a few equal games from looking certain.
    squares = ((differences - mean) ** 2).sum() + 1
    return Difference.around(mean, z * math.sqrt(squares) / count)


def cell_text(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.1%}"
    if isinstance(value, int):
        return f"{value:,}"
    return f"~ {value}" if is_noise(value) else str(value)


def is_noise(value: Any) -> bool:
    return isinstance(value, Difference) and not value.clear
