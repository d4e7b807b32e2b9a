"""Tunes the champion to one deck. Importing this loads no torch."""

import os
from collections.abc import Sequence

from llgym.agents.champion.agent import IntegerAgent
from llgym.agents.champion.weights import read_weights
from llgym.decks.choices import DeckChoice, list_ids
from llgym.decks.deck import Deck
from llgym.decks.field import field as players_lists
from llgym.train import require_torch
from llgym.train.config import LeagueConfig, RunConfig

LEARNING_RATE = 5e-4


def practise(
    deck: DeckChoice,
    minutes: float = 1.0,
    field: Sequence[DeckChoice] | None = None,
    seed: int = 0,
) -> IntegerAgent:
    """The champion after `minutes` of play with this deck, against itself and against `field`.

    `field` is `llgym.field()` unless one is given. The agent takes its best move, and has
    `.save(path)`. It needs torch.
    """
    run = RunConfig(minutes=minutes, seed=seed, learning_rate=LEARNING_RATE)
    rivals = players_lists() if field is None else field
    if isinstance(rivals, Deck | str | os.PathLike) or not len(rivals):
        raise ValueError(f"field must be a list of one or more decks, not {field!r}")
    own, others = list_ids("deck", deck), [list_ids("each deck of field", each) for each in rivals]
    require_torch()
    from llgym.train.league.fixtures import PracticeFixtures
    from llgym.train.league.learning import learn
    from llgym.train.menu_network import MenuNetwork
    from llgym.train.torch_state import weight_arrays

    champion = read_weights("champion")
    model = MenuNetwork(champion)
    learn(model, PracticeFixtures(own, others, champion), run, LeagueConfig())
    return IntegerAgent(weight_arrays(model), seed, greedy=True)
