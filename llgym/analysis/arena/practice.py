"""The arena's `practise` option: each entrant's champion is tuned to its deck before it plays."""

import numbers
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from llgym.agents import Agent
from llgym.agents.champion.agent import IntegerAgent
from llgym.agents.champion.weights import Weights, read_weights
from llgym.decks.deck import Deck
from llgym.train.league.practice import practise
from llgym.utils.messages import Message

MOST_MINUTES = 7 * 24 * 60


def checked_minutes(minutes: Any) -> float:
    real = isinstance(minutes, numbers.Real) and not isinstance(minutes, bool)
    if not real or not 0 <= minutes <= MOST_MINUTES:
        raise ValueError(Message("practice_minutes", limit=MOST_MINUTES, given=repr(minutes)))
    return float(minutes)


def practised_pilot(
    decks: Sequence[Deck], agents: Sequence[Agent], minutes: float, seed: int, backend: str | None
) -> Callable[[Deck | str, Agent], Agent]:
    """A pilot that tunes the champion's weights once for each list, against the other lists."""
    champion = read_weights("champion")
    if not decks or not any(_plays_by(champion, player) for player in agents):
        raise ValueError(Message("cannot_practise"))
    lists = {tuple(deck.card_ids()): deck for deck in decks}
    tuned: dict[tuple[int, ...], Weights] = {}

    def pilot(deck: Deck | str, player: Any) -> Agent:
        if isinstance(deck, str) or not _plays_by(champion, player):
            return player
        own = tuple(deck.card_ids())
        if own not in tuned:
            others = [other for ids, other in lists.items() if ids != own]
            tuned[own] = practise(deck, minutes, field=others or None, seed=seed).weights
        return IntegerAgent(tuned[own], seed, backend, player.greedy, player.rollouts)

    return pilot


def _plays_by(weights: Weights, player: Agent) -> bool:
    return type(player) is IntegerAgent and all(
        np.array_equal(array, player.weights[name]) for name, array in weights.items()
    )
