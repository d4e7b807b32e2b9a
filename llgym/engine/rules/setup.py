"""Dealing a game (6.2)."""

from llgym.core.card_tables import Tables
from llgym.core.codes import ENERGY_CARDS, ICON_KINDS, SLOTS, Change, Kind, Stat, Trait, Zone
from llgym.core.primitives import address_of, count, each, out_of_line, rule, zero_bytes
from llgym.engine.rules.turn import OPENING_HAND
from llgym.engine.rules.zones import empty_area, shuffle_under, take_from_deck
from llgym.engine.state.card_sets import has
from llgym.engine.state.lookups import entry
from llgym.engine.state.printed import copies_of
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
    first_copies = oddly_priced = at_lives = icon_twice = score = needs = 0
    zero_bytes(address_of(p.with_icon), 8 * ICON_KINDS)
    for slot in range(SLOTS):
        first_copies |= int(not slot or p.ids[slot] != p.ids[max(slot - 1, 0)]) << slot
    p.first_copies = first_copies
    for first in each(first_copies):
        card, copies = entry(db, p, first), copies_of(p, first)
        traits = card.traits
        filled |= copies * int(p.ids[first] != 0)
        lives |= copies * int(traits & Trait.LIVE != 0)
        constants |= copies * int(traits & Trait.CONSTANT != 0)
        activated |= copies * int(traits & Trait.ACTIVATED != 0)
        listeners |= copies * int(traits & Trait.LISTENS != 0)
        remote |= copies * int(traits & Trait.REMOTE != 0)
        oddly_priced |= copies * int(traits & (Trait.PLAY_OPTION | Trait.DOUBLE_BATON) != 0)
        at_lives |= copies * int(card.kinds & (Kind.LIVE_START | Kind.LIVE_SUCCESS) != 0)
        icon_twice |= copies * card.icon_twice
        for icon in each(card.yell_icons):
            p.with_icon[icon] |= copies
        score += count(copies & lives) * card.values[Stat.SCORE]
        needs += count(copies & lives) * card.hearts
    for slot in range(SLOTS):
        card = entry(db, p, slot)
        p.listed[slot] = 1 + card.values[Stat.COST] + card.hearts * has(lives, slot)
    p.lives = lives
    p.constants = constants
    p.activated = activated
    p.listeners = listeners
    p.remote = remote
    p.oddly_priced = oddly_priced
    p.at_lives = at_lives
    p.icon_twice = icon_twice
    p.list_score, p.list_needs = score, needs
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
