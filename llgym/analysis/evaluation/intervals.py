"""Win rates whose 95% intervals cover the choice of decks as well as the luck of the games."""

from statistics import NormalDist

import numpy as np

from llgym.analysis.answers.estimates import Estimate
from llgym.analysis.arena.tally import wilson

# Student's t at 97.5%, from 1 degree of freedom to as many as the protocol's archetypes give.
_T_95 = 12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365


def over_decks(points: np.ndarray, own: np.ndarray, other: np.ndarray) -> Estimate:
    """The mean of the games' points. `own` and `other` are the archetypes of their two lists.

    A jackknife leaves out each archetype in turn, from both sides of the table. Its variance says
    how many independent games these are worth, and Wilson's interval is for that many.
    """
    mean, archetypes = float(points.mean()), np.union1d(own, other)
    kept = (own != archetypes[:, None]) & (other != archetypes[:, None])
    shifts = kept @ (points - mean) / kept.sum(axis=1).clip(min=1)
    variance = (len(archetypes) - 1) * (shifts**2).mean()
    worth = min(len(points), mean * (1 - mean) / variance) if variance else len(points)
    t = _T_95[np.clip(len(archetypes) - 2, 0, len(_T_95) - 1)]
    return Estimate(mean, *map(float, wilson(mean, worth, t)))


def worst_list(points: np.ndarray, lists: np.ndarray) -> tuple[int, Estimate]:
    """The list with the lowest win rate, and an interval for the lowest true rate among them."""
    played, places, games = np.unique(lists, return_inverse=True, return_counts=True)
    rates = np.bincount(places, points) / games
    # The lowest of many rates is partly unlucky, so the upper end must hold for all at once.
    z = NormalDist().inv_cdf(1 - 0.025 / len(played))
    low = min(wilson(rate, count)[0] for rate, count in zip(rates, games, strict=True))
    high = min(wilson(rate, count, z)[1] for rate, count in zip(rates, games, strict=True))
    return int(played[rates.argmin()]), Estimate(float(rates.min()), float(low), float(high))
