"""The rows by which a player sees and picks the other player's cards.

Slot numbers would betray the owner's list. Rows 0 to 2 are the areas. The other visible cards
follow zone by zone, each zone in card id order and the deck from the top down.
"""

from llgym.core.codes import Zone
from llgym.core.primitives import count, out_of_line, rule
from llgym.engine.state.card_sets import has, nth_bit
from llgym.engine.state.record import NO_CARD, Player

RIVAL_ROWS = 63
FIRST_UNDER, UNDER_NOBODY, KNOWN_HAND = 4, 7, 9  # groups; the first is followed by the other areas
# Compiled code holds no arrays, so the zone of each group is packed in an integer.
_ZONES = (Zone.LIVE, Zone.SUCCESS, Zone.YELL, Zone.WAITING, *[Zone.UNDER] * 4, Zone.HELD, Zone.HAND)
_ZONE_BY_GROUP = sum(zone << 4 * group for group, zone in enumerate(_ZONES))
VISIBLE_GROUPS = len(_ZONES)


@rule
def group_zone(group: int) -> int:
    return _ZONE_BY_GROUP >> 4 * group & 15


@rule
def visible_group(p: Player, group: int) -> int:
    members = p.members
    if FIRST_UNDER <= group < UNDER_NOBODY:
        return members[group - FIRST_UNDER].under
    if group == UNDER_NOBODY:
        return p.cards[Zone.UNDER] ^ members[0].under ^ members[1].under ^ members[2].under
    if group == KNOWN_HAND:
        # A known card may since have been set face down, and the rival cannot tell.
        return p.rival_knows & (p.cards[Zone.HAND] | p.cards[Zone.SET])
    return p.cards[group_zone(group)]


@rule
def rival_slot(p: Player, row: int) -> int:
    """The slot that a row stands for, or NO_CARD."""
    out_of_line()
    if row < 3:
        return p.members[row].slot
    row -= 3
    for group in range(VISIBLE_GROUPS):
        slots = visible_group(p, group)
        if row < count(slots):
            return nth_bit(slots, row)
        row -= count(slots)
    for index in range(p.deck_size - 1, -1, -1):
        if has(p.rival_knows, p.deck[index]):
            if not row:
                return p.deck[index]
            row -= 1
    return NO_CARD


@rule
def rival_row(p: Player, slot: int) -> int:
    """The row of a card that the rival can see."""
    row = 0
    while row < RIVAL_ROWS - 1 and rival_slot(p, row) != slot:
        row += 1
    return row
