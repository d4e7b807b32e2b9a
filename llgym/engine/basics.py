"""Card sets, chance and other small things that every part of the engine uses."""

from llgym.cards.bytecode import ALL_SLOTS, SLOTS
from llgym.cards.tables import FILTER_BYTES, CardEntry, Tables
from llgym.engine.primitives import CACHE_LINE, count, inline, multiply_63, prefetch, rule
from llgym.engine.state import NOBODY, VALUE_LIMIT, Game, Player, Status, Step


@rule
def owned(player: int, slots: int) -> int:
    """A card set: these slots of this player."""
    return slots | player << SLOTS if slots else 0


@rule
def owner_of(cards: int) -> int:
    return cards >> SLOTS


@rule
def slots_of(cards: int) -> int:
    return cards & ALL_SLOTS


@rule
def has(bits: int, position: int) -> int:
    return bits >> position & 1


@rule
def entry(db: Tables, p: Player, slot: int) -> CardEntry:
    return db.cards[p.ids[slot]]


@rule
def in_table(db: Tables, table: int, index: int) -> int:
    return db.filters[table * FILTER_BYTES + (index >> 3)] >> (index & 7) & 1


@rule
def area_of(p: Player, slot: int) -> int:
    """The area of a member that is on the stage."""
    if p.members[0].slot == slot:
        return 0
    return 1 if p.members[1].slot == slot else 2


@rule
def saturated(value: int) -> int:
    return max(-VALUE_LIMIT, min(value, VALUE_LIMIT))


@rule
def active_player(g: Game) -> int:
    """7.2.1: the first player in the phases that both players share."""
    shared = Step.SUCCESS <= g.step <= Step.TURN_END or g.step == Step.SET
    return g.first if shared else g.actor


@rule
def mix(bits: int) -> int:
    bits = multiply_63(bits ^ bits >> 31, 0x3F58476D1CE4E5B9)
    bits = multiply_63(bits ^ bits >> 27, 0x14D049BB133111EB)
    return bits ^ bits >> 31


@rule
def roll(key: int, counter: int, sides: int) -> int:
    """The draw at place `counter` of the stream `key`: a number below `sides`."""
    return (mix(key ^ multiply_63(counter, 0x1E3779B97F4A7C15)) >> 31) * sides >> 32


@rule
def random_below(g: Game, sides: int) -> int:
    g.draws += 1
    return roll(g.key, g.draws & 0xFFFFFFFF, sides)


@rule
def nth_bit(bits: int, index: int) -> int:
    """The position of the set bit that has `index` others below it. It halves without branching."""
    position = 0
    for halving in range(6):
        wider = position + (32 >> halving)
        position = wider if count(bits ^ bits >> wider << wider) <= index else position
    return position


@rule
def fetch(address: int, start: int, stop: int) -> None:
    """Prefetch a few lines. More than about 16 at once would stall, so callers spread them out."""
    inline()
    for line in range(stop - start):
        prefetch(address + (start + line) * CACHE_LINE)


@rule
def fail(g: Game, fault: int) -> None:
    """Stop a game that cannot go on correctly. The host raises an error."""
    g.fault = fault
    g.status = Status.TRUNCATED
    g.winner = NOBODY
