"""The arena's `practise` option: each entrant's champion is tuned to its deck before it plays."""

from collections.abc import Callable, Sequence
from typing import Any

from llgym.agents import Agent
from llgym.agents.champion.weights import Weights
from llgym.analysis.practice import is_champion, practise, with_weights
from llgym.decks.deck import Deck
from llgym.utils.messages import Message


def practised_pilot(
    decks: Sequence[Deck], agents: Sequence[Agent], minutes: float, seed: int
) -> Callable[[Deck | str, Agent], Agent]:
    """A pilot that tunes the champion's weights once for each list, against the other lists."""
    if not decks or not any(map(is_champion, agents)):
        raise ValueError(Message("cannot_practise"))
    lists = {tuple(deck.card_ids()): deck for deck in decks}
    tuned: dict[tuple[int, ...], Weights] = {}

    def pilot(deck: Deck | str, player: Any) -> Agent:
        if isinstance(deck, str) or not is_champion(player):
            return player
        own = tuple(deck.card_ids())
        if own not in tuned:
            others = [other for ids, other in lists.items() if ids != own]
            tuned[own] = practise(deck, minutes, field=others or None, seed=seed).weights
        return with_weights(player, tuned[own], seed)

    return pilot
