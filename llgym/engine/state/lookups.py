"""Finding a card's printed values, a member's area and the active player."""

from llgym.core.card_tables import FILTER_BYTES, CardEntry, Tables
from llgym.core.codes import PLACES
from llgym.core.primitives import rule
from llgym.engine.state.card_sets import has
from llgym.engine.state.record import SHARED_STEPS, GameState, Player


@rule
def entry(db: Tables, p: Player, slot: int) -> CardEntry:
    return db.cards[p.ids[slot]]


@rule
def in_table(db: Tables, table: int, index: int) -> int:
    return db.filters[table * FILTER_BYTES + (index >> 3)] >> (index & 7) & 1


@rule
def area_of(p: Player, slot: int) -> int:
    """The area of a member that is on the stage."""
    return int(p.members[0].slot != slot) << int(p.members[1].slot != slot)


@rule
def zones_holding(p: Player, slots: int) -> int:
    """The places that these cards are in, as bits."""
    zones = 0
    for zone in range(PLACES):
        zones |= int(p.cards[zone] & slots != 0) << zone
    return zones


@rule
def printed_place(db: Tables, p: Player, slot: int, ability: int) -> int:
    """Which of a card's abilities this is, from 1; 0 for one that is not printed on it."""
    place = ability - entry(db, p, slot).first_ability
    return place + 1 if 0 <= place < entry(db, p, slot).ability_count else 0


@rule
def uses_of(p: Player, counter: int, slot: int) -> int:
    """How often, up to 3 times, a card's limited ability has been used this turn."""
    high = has(p.used[2 * counter + 1], slot)
    return 2 * high + (high ^ has(p.used[2 * counter], slot))


@rule
def count_use(p: Player, counter: int, slot: int) -> None:
    low, high = p.used[2 * counter], p.used[2 * counter + 1]
    p.used[2 * counter] = low & ~(1 << slot) | ~high & 1 << slot
    p.used[2 * counter + 1] = high | low & 1 << slot


@rule
def used_slots(p: Player) -> int:
    return p.used[0] | p.used[1] | p.used[2] | p.used[3]


@rule
def active_player(g: GameState) -> int:
    """7.2.1: the first player in the phases that both players share."""
    return g.first if has(SHARED_STEPS, g.step) else g.actor
