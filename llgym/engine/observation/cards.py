"""Writes what one player may know, as bytes, into memory that is already zero."""

from llgym.core.card_rows import Row
from llgym.core.card_tables import Tables
from llgym.core.codes import PLACES, SLOTS, Zone
from llgym.core.primitives import (
    address_of,
    bytes_at,
    copy_bytes,
    each,
    fetch,
    inline,
    out_of_line,
    rule,
    spread_bits,
)
from llgym.engine.observation.board import marked_cards, marks, marks_of, write_decision, write_side
from llgym.engine.observation.complete import write_the_rest
from llgym.engine.observation.layout import LAYOUTS, Mode, Slots
from llgym.engine.state.ahead import fetch_ahead
from llgym.engine.state.card_sets import has
from llgym.engine.state.lookups import used_slots, uses_of
from llgym.engine.state.modifiers import modified_slots
from llgym.engine.state.record import GAME_BYTES, NO_CARD, RECENT_CARDS, GameState, Player
from llgym.engine.state.slot_bytes import copy_slots
from llgym.engine.state.stats import price_of
from llgym.engine.state.visibility import (
    VISIBLE_GROUPS,
    group_zone,
    rival_row,
    rival_slot,
    visible_group,
)

CARDS_START = LAYOUTS["imax"].start("cards")
SEEN_START, SEEN_WIDTH = LAYOUTS["imax"].start("opponent_seen"), 16
RECENT_START, RECENT_WIDTH = LAYOUTS["imax"].start("opponent_recent"), 8
STANDARD_WIDTH = LAYOUTS["standard"].width("cards")
NARROW_WIDTH = LAYOUTS["standard"].width("opponent_cards")
TOKEN_WIDTH = LAYOUTS["attention"].width("cards")
FULL_WIDTH = LAYOUTS["imax"].width("cards")

ON_STAGE, UNDER_AREA, IN_DECK_AT = 11, 14, 32
_FLAGS = {
    Zone.HAND: Row.IN_HAND,
    Zone.SET: Row.IN_LIVE_ZONE,
    Zone.STAGE: Row.ON_STAGE,
    Zone.LIVE: Row.IN_LIVE_ZONE,
    Zone.SUCCESS: Row.IN_SUCCESS_ZONE,
    Zone.WAITING: Row.IN_WAITING_ROOM,
}
# Small tables, packed in integers because compiled code holds no arrays.
FLAG_BY_ZONE = sum(flag << 6 * zone for zone, flag in _FLAGS.items())


@rule
def write_plane(target: int, ones: int, twos: int, fours: int, eights: int) -> None:
    """A byte for each slot, as two overlapping runs of 32."""
    spread_bits(target, ones, twos, fours, eights)
    rest = SLOTS - 32
    spread_bits(target + rest, ones >> rest, twos >> rest, fours >> rest, eights >> rest)


@rule
def write_slots(
    g: GameState, db: Tables, viewer: int, low: int, high: int, modified: int, out: list[int]
) -> None:
    p = g.players[viewer]
    planes, hand = address_of(out) + CARDS_START, p.cards[Zone.HAND]
    copy_slots(bytes_at(planes + Slots.HAND_MEMBER), p.listed, hand & ~p.lives)
    copy_slots(bytes_at(planes + Slots.HAND_LIVE), p.listed, hand & p.lives)
    for slot in each(hand & ~p.lives & modified):
        out[CARDS_START + Slots.HAND_MEMBER + slot] = 1 + price_of(g, db, viewer, slot)
    ones, twos, fours, eights = zone_planes(p)
    write_plane(planes + Slots.ZONE, ones, twos, fours, eights)
    write_plane(planes + Slots.MARK, low, high, 0, 0)


@rule
def copy_row(db: Tables, out: list[int], at: int, width: int, card: int) -> None:
    inline()
    copy_bytes(address_of(out) + at, address_of(db.rows[card].features), width)


@rule
def uses_code(p: Player, slot: int) -> int:
    return min(uses_of(p, 0, slot), 2) + 3 * min(uses_of(p, 1, slot), 2)


@rule
def zone_flag(zone: int) -> int:
    """The field of a wide row that is 1 in this zone, or 0 if there is none."""
    return FLAG_BY_ZONE >> 6 * zone & 63


@rule
def zone_planes(p: Player) -> tuple[int, int, int, int]:
    """The four bits of 1 more than each card's zone; all 0 in the deck."""
    ones = twos = fours = eights = 0
    for zone in range(Zone.HAND, PLACES):
        ones |= p.cards[zone] * has(1 + zone, 0)
        twos |= p.cards[zone] * has(1 + zone, 1)
        fours |= p.cards[zone] * has(1 + zone, 2)
        eights |= p.cards[zone] * has(1 + zone, 3)
    return ones, twos, fours, eights


@rule
def write_own_cards(g: GameState, db: Tables, viewer: int, out: list[int], width: int) -> None:
    """Add what changes in play to rows that already hold what is printed."""
    inline()
    p = g.players[viewer]
    wide = width >= STANDARD_WIDTH
    for slot in each(p.cards[Zone.WAITING]):
        out[CARDS_START + slot * width + Row.IN_WAITING_ROOM * wide] = 1
        out[CARDS_START + slot * width + Row.ZONE] = 1 + Zone.WAITING
    fetch_ahead(g)
    ones, twos, fours, eights = zone_planes(p)
    for slot in each((ones | twos | fours | eights) ^ p.cards[Zone.WAITING]):
        code = has(ones, slot) + 2 * has(twos, slot) + 4 * has(fours, slot) + 8 * has(eights, slot)
        at = CARDS_START + slot * width
        out[at + zone_flag(code - 1) * wide] = 1
        out[at + Row.ZONE] = code
        if wide:
            out[at + Row.PRICE] = out[at + Row.COST_OR_SCORE] * has(
                p.cards[Zone.HAND] & ~p.lives, slot
            )
    fetch_ahead(g)
    for slot in each(p.cards[Zone.UNDER]):
        out[CARDS_START + slot * width + Row.ZONE] = UNDER_AREA + 3
    for area in range(3):
        member = p.members[area]
        if member.slot != NO_CARD:
            out[CARDS_START + member.slot * width + Row.ZONE] = ON_STAGE + area
        for slot in each(member.under):
            out[CARDS_START + slot * width + Row.ZONE] = UNDER_AREA + area
    if p.owner_knows & p.cards[Zone.DECK]:
        for depth in range(p.deck_size):
            slot = p.deck[p.deck_size - 1 - depth]
            if has(p.owner_knows, slot):
                out[CARDS_START + slot * width + Row.ZONE] = IN_DECK_AT + depth
    low, high = marks(g, viewer, viewer)
    for slot in each(low | high):
        out[CARDS_START + slot * width + Row.MARK] = has(low, slot) + 2 * has(high, slot)
    if not wide:
        return
    for slot in each(p.cards[Zone.HAND] & ~p.lives & modified_slots(g, viewer)):
        out[CARDS_START + slot * width + Row.PRICE] = price_of(g, db, viewer, slot)
    for slot in each(p.rival_knows & (p.cards[Zone.HAND] | p.cards[Zone.SET])):
        out[CARDS_START + slot * width + Row.EXPOSED] = 1
    for slot in each(used_slots(p)):
        out[CARDS_START + slot * width + Row.USES] = uses_code(p, slot)


@rule
def write_cards(
    g: GameState, db: Tables, viewer: int, out: list[int], own_width: int, width: int
) -> None:
    """Both players' rows. Callers pass constant widths, so that each copy is a few stores."""
    inline()
    own = g.players[viewer]
    fetch_ahead(g)
    for part in range(4):
        for slot in range(part * SLOTS // 4, (part + 1) * SLOTS // 4):
            copy_row(db, out, CARDS_START + slot * own_width, own_width, own.ids[slot])
        fetch_ahead(g)
    write_own_cards(g, db, viewer, out, own_width)
    fetch_ahead(g)
    p = g.players[1 - viewer]
    at = CARDS_START + SLOTS * own_width
    for area in range(3):
        slot = p.members[area].slot
        slots = int(slot != NO_CARD) << max(slot, 0)
        write_rival_rows(db, p, slots, Zone.STAGE, ON_STAGE + area, out, at, width)
        at += width
    for group in range(4):
        zone = group_zone(group)
        at = write_rival_rows(db, p, visible_group(p, group), zone, 1 + zone, out, at, width)
    fetch_ahead(g)
    hidden = p.cards[Zone.DECK] | p.cards[Zone.HAND] | p.cards[Zone.SET]
    if p.cards[Zone.UNDER] | p.cards[Zone.HELD] | p.rival_knows & hidden:
        for group in range(4, VISIBLE_GROUPS):
            zone = group_zone(group)
            code = UNDER_AREA + group - 4 if zone == Zone.UNDER else 1 + zone
            at = write_rival_rows(db, p, visible_group(p, group), zone, code, out, at, width)
        for depth in range(p.deck_size if p.rival_knows & p.cards[Zone.DECK] else 0):
            slots = p.rival_knows & 1 << p.deck[p.deck_size - 1 - depth]
            at = write_rival_rows(db, p, slots, Zone.DECK, IN_DECK_AT + depth, out, at, width)
    low, high = marks(g, viewer, 1 - viewer)
    for slot in each(low | high):
        row = rival_row(p, slot)
        if rival_slot(p, row) == slot:
            at = CARDS_START + SLOTS * own_width + row * width
            out[at + Row.MARK] = has(low, slot) + 2 * has(high, slot)


@rule
def write_rival_rows(
    db: Tables, p: Player, slots: int, zone: int, code: int, out: list[int], at: int, width: int
) -> int:
    """A row for each of these cards from `at` on. Returns where they end."""
    inline()
    for slot in each(slots):
        copy_row(db, out, at, width, p.ids[slot])
        if width >= STANDARD_WIDTH:
            out[at + zone_flag(zone)] = 1
            out[at + Row.USES] = uses_code(p, slot)
        out[at + Row.ZONE] = code
        at += width
    return at


@rule
def write_history(db: Tables, p: Player, out: list[int]) -> None:
    """Card numbers only: which copy was shown, and so how many there are, stays unknown."""
    at = SEEN_START
    previous = 0
    for slot in each(p.seen):
        if p.ids[slot] != previous:
            previous = p.ids[slot]
            copy_row(db, out, at, SEEN_WIDTH, previous)
            at += SEEN_WIDTH
    for index in range(RECENT_CARDS):
        if p.recent[index] != NO_CARD:
            at = RECENT_START + index * RECENT_WIDTH
            copy_row(db, out, at, RECENT_WIDTH, p.ids[p.recent[index]])


@rule
def encode(g: GameState, db: Tables, viewer: int, mode: int, out: list[int]) -> None:
    out_of_line()
    write_decision(g, db, viewer, out)
    picked, source = marked_cards(g, viewer)
    low, high = marks_of(g, viewer, 1 - viewer, picked, source)
    write_side(g, db, 1 - viewer, 0, low, high, out)
    fetch(address_of(g) + GAME_BYTES, 20, 28)
    low, high = marks_of(g, viewer, viewer, picked, source)
    modified = write_side(g, db, viewer, 1, low, high, out)
    if mode == Mode.COMPRESSED:
        write_slots(g, db, viewer, low, high, modified, out)
    elif mode == Mode.STANDARD or mode == Mode.COMPLETE:
        write_cards(g, db, viewer, out, STANDARD_WIDTH, NARROW_WIDTH)
        if mode == Mode.COMPLETE:
            write_the_rest(g, db, viewer, out)
    elif mode == Mode.ATTENTION:
        write_cards(g, db, viewer, out, TOKEN_WIDTH, TOKEN_WIDTH)
    else:
        write_cards(g, db, viewer, out, FULL_WIDTH, FULL_WIDTH)
        write_history(db, g.players[1 - viewer], out)
