"""Checks by its meaning a record that no seal vouches for, before compiled code trusts it.

Each step relies on those before it, and the last runs the engine as plain Python.
"""

from typing import Any

import numpy as np

from llgym.core.card_tables import CARD_IDS, Tables
from llgym.engine.abilities.continuous import apply_constants
from llgym.engine.state.record import GameState
from llgym.game.records.soundness.board import check_board, known_cards
from llgym.game.records.soundness.decision import check_decision, offer_again
from llgym.game.records.soundness.ranges import check_ranges, require


def unknown_card(g: GameState, db: Tables) -> int | None:
    """The id of a card in the game that these tables lack."""
    ids = np.array(g.players[0].ids[:] + g.players[1].ids[:])
    if not 0 <= ids.min() <= ids.max() < CARD_IDS:
        return None  # it is no card's id, but damage
    unknown = ids[(ids != 0) & ~known_cards(db)[ids]]
    return int(unknown[0]) if len(unknown) else None


def _derived(g: GameState) -> list[Any]:
    """The legal actions, and what constant abilities give."""
    auras = [bytes(holder.aura) for p in g.players for holder in (p, *p.members)]
    modifiers = g.modifier_cards, g.modifier_stats, g.modifier_amounts
    return [g.legal[:], auras, [column[: g.modifier_count] for column in modifiers]]


def make_sound(g: GameState, db: Tables) -> None:
    """Raise an `UnsoundError`, or bring what follows from the cards up to date after an edit."""
    check_ranges(g)
    check_board(g, db)
    check_decision(g, db)
    if g.status:
        return
    fresh = GameState.from_buffer_copy(g)
    apply_constants(fresh, db)
    offer_again(fresh, db)
    require(not fresh.fault and any(fresh.legal), "its decision has no answer")
    if _derived(fresh) != _derived(g) or fresh.watched & ~g.watched:
        memoryview(g).cast("B")[:] = bytes(fresh)
