"""Names, groups and units. A card can have several of each, yet counts as one card (Q207)."""

from llgym.core.card_tables import Tables
from llgym.core.codes import TAGS, Facet
from llgym.core.primitives import count, each, out_of_line, rule
from llgym.engine.state.card_sets import owner_of, slots_of
from llgym.engine.state.lookups import in_table
from llgym.engine.state.record import GameState, Player


@rule
def tag_of(db: Tables, p: Player, slot: int, facet: int, index: int) -> int:
    return db.tags[p.ids[slot]].tags[facet * TAGS + index]


@rule
def with_tag(db: Tables, p: Player, slots: int, facet: int, tag: int) -> int:
    out_of_line()
    found = 0
    for slot in each(slots if tag else 0):
        for index in range(TAGS):
            if tag_of(db, p, slot, facet, index) == tag:
                found |= 1 << slot
    return found


@rule
def sharing(g: GameState, db: Tables, cards: int, others: int, facet: int) -> int:
    """The slots of the cards that have a tag of a different card among `others`."""
    p = g.players[owner_of(cards)]
    found = 0
    theirs = Facet.NAME if facet == Facet.NAME_PARTS else facet
    for other in each(slots_of(others)):
        itself = int(owner_of(cards) == owner_of(others)) << other
        for index in range(TAGS):
            tag = tag_of(db, g.players[owner_of(others)], other, theirs, index)
            found |= with_tag(db, p, slots_of(cards) & ~itself, facet, tag)
    return found


@rule
def commonest(db: Tables, p: Player, slots: int, facet: int) -> int:
    """The most cards that have one tag in common."""
    most = 0
    for slot in each(slots):
        for index in range(TAGS):
            tag = tag_of(db, p, slot, facet, index)
            most = max(most, count(with_tag(db, p, slots, facet, tag)))
    return most


@rule
def tag_count(db: Tables, p: Player, slots: int, facet: int) -> int:
    """How many different tags the cards have between them."""
    total = 0
    for slot in each(slots):
        for index in range(TAGS):
            tag = tag_of(db, p, slot, facet, index)
            total += int(tag != 0 and not with_tag(db, p, slots & (1 << slot) - 1, facet, tag))
    return total


@rule
def distinct(db: Tables, p: Player, slots: int, facet: int, allowed: int) -> int:
    """The most cards that can each be given a tag of their own, from table `allowed` (Q208).

    This is a bipartite matching. Two bit planes say which of its tags each matched card uses. To
    add a card, search outwards for one that can switch to a free tag, and repeat: each switch
    frees a tag one step nearer, so no path needs to be stored.
    """
    out_of_line()
    matched = low = high = 0
    for newcomer in each(slots):
        switched = 0
        while switched != 1 << newcomer:
            switched = 0
            reached = frontier = 1 << newcomer
            while frontier and not switched:
                holders = 0
                for slot in each(frontier):
                    for index in range(TAGS):
                        tag = tag_of(db, p, slot, facet, index)
                        if switched or not tag or not in_table(db, allowed, tag):
                            continue
                        holder = 0
                        for other in each(matched):
                            used = (low >> other & 1) + 2 * (high >> other & 1)
                            if tag_of(db, p, other, facet, used) == tag:
                                holder = 1 << other
                        holders |= holder
                        if not holder:
                            switched = 1 << slot
                            matched |= switched
                            low = low & ~switched | (index & 1) << slot
                            high = high & ~switched | (index >> 1) << slot
                frontier = holders & ~reached
                reached |= holders
            if not switched:
                break
    return count(matched)
