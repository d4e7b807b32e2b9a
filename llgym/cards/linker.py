"""The compiled cards of this process: the official ones, and any that the user has added."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from llgym.cards.card import FIRST_USER_ID, Card, CardError, read_cards
from llgym.cards.catalogue import Catalogue, catalogue, use_catalogue
from llgym.cards.compiler.cache import compiled_cards
from llgym.core.codes import MAX_CARD_ID
from llgym.utils.messages import Message, placed


def card_tables() -> np.ndarray:
    """The bytes of `llgym.core.card_tables.Tables` for the current catalogue."""
    return compiled_cards(catalogue()).tables


def ability_text(ability_id: int) -> str:
    return compiled_cards(catalogue()).texts[ability_id]


def option_texts(pc: int) -> list[str]:
    """The options of the question that an ability stopped at, or none if they have no words."""
    return compiled_cards(catalogue()).options.get(str(pc), [])


def step_text(pc: int) -> str:
    """The part of a script that stopped to ask here or, at an ability's start, its first part."""
    return compiled_cards(catalogue()).steps.get(str(pc), ["", ""])[0]


def step_referent(pc: int) -> str:
    """The name of the register that holds the card which that part calls "it", if it has one."""
    return compiled_cards(catalogue()).steps.get(str(pc), ["", ""])[1]


def register_names(ability_id: int) -> dict[str, int]:
    """The register of each thing that an ability remembers."""
    return compiled_cards(catalogue()).registers[ability_id]


def add_cards(path: str | os.PathLike[str]) -> list[Card]:
    """Add the cards of a file to this process. Environments made before do not deal them."""
    cards = read_cards(Path(path))
    for card in cards:
        if card.id < FIRST_USER_ID:
            raise CardError(placed(card, Message("user_id", least=FIRST_USER_ID, most=MAX_CARD_ID)))
    adopt_cards(cards)
    return cards


def added_cards() -> list[Card]:
    """The user's own cards. A pickled game carries them to `adopt_cards` in another process."""
    return [card for card in catalogue().by_id.values() if card.id >= FIRST_USER_ID]


def adopt_cards(cards: Sequence[Card]) -> None:
    """Add those of the cards that this process lacks: all of them or, after an error, none."""
    known = catalogue().by_id
    if new := [card for card in cards if known.get(card.id) != card]:
        extended = Catalogue([*known.values(), *new])
        compiled_cards(extended)
        use_catalogue(extended)
