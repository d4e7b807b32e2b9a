"""Dealing a game (6.2)."""

from llgym.core.card_tables import Tables
from llgym.core.codes import ENERGY_CARDS, SLOTS, Change, Trait, Zone
from llgym.core.primitives import address_of, out_of_line, rule, zero_bytes
from llgym.engine.rules.turn import OPENING_HAND
from llgym.engine.rules.zones import empty_area, shuffle_under, take_from_deck
from llgym.engine.state.lookups import entry
from llgym.engine.state.record import (
    GAME_BYTES,
    NO_CARD,
    NOBODY,
    RECENT_CARDS,
    Energy,
    GameState,
    Player,
    Step,
)

OPENING_ENERGY = 3


@rule
def clear_game(g: GameState, key: int) -> None:
    """An empty table. `key` decides every shuffle."""
    zero_bytes(address_of(g), GAME_BYTES)
    g.key = key
    g.turn = 1
    g.stale |= Change.BOARD
    g.winner = NOBODY
    for player in range(2):
        p = g.players[player]
        p.energy_deck = ENERGY_CARDS
        for area in range(3):
            empty_area(p.members[area])
        for index in range(RECENT_CARDS):
            p.recent[index] = NO_CARD


@rule
def index_cards(db: Tables, p: Player) -> int:
    """Work out the sets that follow from `p.ids`, and return the slots that hold a card."""
    out_of_line()
    filled = lives = constants = activated = listeners = remote = 0
    for slot in range(SLOTS):
        traits = entry(db, p, slot).traits
        filled |= int(p.ids[slot] != 0) << slot
        lives |= int(traits & Trait.LIVE != 0) << slot
        constants |= int(traits & Trait.CONSTANT != 0) << slot
        activated |= int(traits & Trait.ACTIVATED != 0) << slot
        listeners |= int(traits & Trait.LISTENS != 0) << slot
        remote |= int(traits & Trait.REMOTE != 0) << slot
    p.lives = lives
    p.constants = constants
    p.activated = activated
    p.listeners = listeners
    p.remote = remote
    return filled


@rule
def deal(g: GameState, db: Tables, first: int) -> None:
    """Shuffle and draw for a cleared game whose `ids` are filled in."""
    g.first = g.actor = first
    g.step = Step.MULLIGAN
    for player in range(2):
        p = g.players[player]
        shuffle_under(g, p, index_cards(db, p))
        take_from_deck(g, db, player, OPENING_HAND, Zone.HAND)
        p.energy[Energy.ACTIVE] = OPENING_ENERGY
        p.energy_deck -= OPENING_ENERGY
