"""What is printed on a set of cards, found without a look at each of them."""

from llgym.core.card_tables import Tables
from llgym.core.codes import ALL_SLOTS, SLOTS, Stat
from llgym.core.primitives import count, each, highest, lowest, rule
from llgym.engine.state.lookups import entry
from llgym.engine.state.record import Player
from llgym.engine.state.slot_bytes import slots_below


@rule
def costing_less(p: Player, slots: int, bound: int) -> int:
    """Those of these cards whose printed cost is below a bound. A live's is 0."""
    members = slots_below(p.listed, slots & ~p.lives, max(0, min(bound + 1, 127)))
    return members | slots & p.lives * int(bound > 0)


@rule
def icon_count(p: Player, slots: int, icon: int) -> int:
    """How many of one yell icon are printed on these cards."""
    cards = slots & p.with_icon[icon]
    return count(cards) + count(cards & p.icon_twice)


@rule
def printed_score(db: Tables, p: Player, slots: int) -> int:
    """The sum over these cards. For two or fewer, a processor has no branch to predict."""
    score = 0
    for _ in range(2):
        score += entry(db, p, lowest(slots | 1 << SLOTS - 1)).values[Stat.SCORE] * int(slots != 0)
        slots &= slots - 1
    for slot in each(slots):
        score += entry(db, p, slot).values[Stat.SCORE]
    return score


@rule
def before_copies(p: Player) -> int:
    """The slots whose next one holds a copy. Adding these carries a bit along to the last copy."""
    return ~p.first_copies >> 1 & ALL_SLOTS >> 1


@rule
def one_of_each(p: Player, slots: int) -> int:
    """The lowest slot of each card number."""
    ends = ALL_SLOTS ^ before_copies(p)
    # Taking 1 from each run of copies clears its lowest bit, and borrows from no other run.
    return slots & ~((slots | ends) - p.first_copies)


@rule
def copies_of(p: Player, slot: int) -> int:
    """The slots of a card and of its copies, which are its neighbours."""
    up_to_it = (2 << slot) - 1
    later = (p.first_copies | 1 << SLOTS) & ~up_to_it
    return (later & -later) - (1 << highest(p.first_copies & up_to_it))


@rule
def with_later_copies(p: Player, slots: int) -> int:
    """These slots, of which no two hold one card number, and their copies in higher slots."""
    return slots | (slots & before_copies(p)) + before_copies(p) ^ before_copies(p)


@rule
def last_copies(p: Player, slots: int) -> int:
    """The highest slot of each card number that has a copy among these."""
    return (slots | (slots & before_copies(p)) + before_copies(p)) & ~before_copies(p)
