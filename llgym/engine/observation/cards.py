"""Writes what one player may know, as bytes, into memory that `clear` has prepared."""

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
    zero_bytes,
)
from llgym.engine.observation.board import marked_cards, marks_of, write_decision, write_side
from llgym.engine.observation.complete import write_the_rest
from llgym.engine.observation.layout import LAYOUTS, Mode, Slots
from llgym.engine.state.ahead import fetch_ahead
from llgym.engine.state.card_sets import has
from llgym.engine.state.lookups import area_of, used_slots, uses_of
from llgym.engine.state.modifiers import modified_slots
from llgym.engine.state.record import GAME_BYTES, NO_CARD, RECENT_CARDS, GameState, Player
from llgym.engine.state.slot_bytes import copy_slots
from llgym.engine.state.stats import price_of
from llgym.engine.state.visibility import (
    FIRST_UNDER,
    KNOWN_HAND,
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

# A byte for each mode: the width of the viewer's own rows, which are written whole.
OWN_WIDTHS = sum(
    layout.width("cards") << 8 * layout.mode
    for layout in LAYOUTS.values()
    if layout.mode != Mode.COMPRESSED
)
Marks = tuple[int, int, int, int]  # low and high bits: of the viewer's cards, then of the rival's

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
def place_rows(out: list[int], width: int, slots: int, zone: int, code: int) -> None:
    inline()
    for slot in each(slots):
        if width >= STANDARD_WIDTH:
            out[CARDS_START + slot * width + zone_flag(zone)] = 1
        out[CARDS_START + slot * width + Row.ZONE] = code


@rule
def write_own_cards(g: GameState, db: Tables, viewer: int, out: list[int], width: int) -> None:
    """Add what changes in play to rows that already hold what is printed."""
    inline()
    p = g.players[viewer]
    cards, wide = p.cards, width >= STANDARD_WIDTH
    place_rows(out, width, cards[Zone.WAITING], Zone.WAITING, 1 + Zone.WAITING)
    fetch_ahead(g)
    for slot in each(cards[Zone.HAND]):
        at = CARDS_START + slot * width
        out[at + Row.ZONE] = 1 + Zone.HAND
        if wide:
            out[at + Row.IN_HAND] = 1
            out[at + Row.PRICE] = out[at + Row.COST_OR_SCORE] * has(~p.lives, slot)
    fetch_ahead(g)
    for slot in each(cards[Zone.STAGE] | cards[Zone.SUCCESS]):
        at, staged = CARDS_START + slot * width, has(cards[Zone.STAGE], slot)
        out[at + Row.ZONE] = ON_STAGE + area_of(p, slot) if staged else 1 + Zone.SUCCESS
        if wide:
            out[at + Row.ON_STAGE], out[at + Row.IN_SUCCESS_ZONE] = staged, 1 - staged
    if cards[Zone.SET] | cards[Zone.LIVE] | cards[Zone.YELL] | cards[Zone.HELD]:
        place_rows(out, width, cards[Zone.SET], Zone.SET, 1 + Zone.SET)
        place_rows(out, width, cards[Zone.LIVE], Zone.LIVE, 1 + Zone.LIVE)
        place_rows(out, width, cards[Zone.YELL], Zone.YELL, 1 + Zone.YELL)
        place_rows(out, width, cards[Zone.HELD], Zone.HELD, 1 + Zone.HELD)
    for area in range(4 if cards[Zone.UNDER] else 0):
        place_rows(out, width, visible_group(p, FIRST_UNDER + area), Zone.UNDER, UNDER_AREA + area)
    if p.owner_knows & cards[Zone.DECK]:
        for depth in range(p.deck_size):
            slot = p.deck[p.deck_size - 1 - depth]
            if has(p.owner_knows, slot):
                out[CARDS_START + slot * width + Row.ZONE] = IN_DECK_AT + depth
    if not wide:
        return
    for slot in each(cards[Zone.HAND] & ~p.lives & modified_slots(g, viewer)):
        out[CARDS_START + slot * width + Row.PRICE] = price_of(g, db, viewer, slot)
    exposed = p.rival_knows & (cards[Zone.HAND] | cards[Zone.SET])
    for slot in each(exposed | used_slots(p)):
        out[CARDS_START + slot * width + Row.EXPOSED] = has(exposed, slot)
        out[CARDS_START + slot * width + Row.USES] = uses_code(p, slot)


@rule
def write_cards(
    g: GameState, db: Tables, viewer: int, marks: Marks, out: list[int], own_width: int, width: int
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
    low, high, rival_low, rival_high = marks
    for slot in each(low | high):
        out[CARDS_START + slot * own_width + Row.MARK] = has(low, slot) + 2 * has(high, slot)
    fetch_ahead(g)
    p = g.players[1 - viewer]
    at = CARDS_START + SLOTS * own_width
    for area in range(3):
        member = p.members[area]
        copy_row(db, out, at, width, member.card)
        out[at + Row.ZONE] = (ON_STAGE + area) * int(member.slot != NO_CARD)
        if width >= STANDARD_WIDTH and member.slot != NO_CARD:
            out[at + Row.ON_STAGE], out[at + Row.USES] = 1, uses_code(p, member.slot)
        at += width
    for group in range(FIRST_UNDER):
        zone = group_zone(group)
        at = write_rival_rows(db, p, visible_group(p, group), zone, 1 + zone, out, at, width)
    fetch_ahead(g)
    if p.cards[Zone.UNDER] | p.cards[Zone.HELD]:
        for group in range(FIRST_UNDER, KNOWN_HAND):
            zone = group_zone(group)
            code = UNDER_AREA + group - FIRST_UNDER if zone == Zone.UNDER else 1 + zone
            at = write_rival_rows(db, p, visible_group(p, group), zone, code, out, at, width)
    known = visible_group(p, KNOWN_HAND)
    at = write_rival_rows(db, p, known, Zone.HAND, 1 + Zone.HAND, out, at, width)
    for depth in range(p.deck_size if p.rival_knows & p.cards[Zone.DECK] else 0):
        slots = p.rival_knows & 1 << p.deck[p.deck_size - 1 - depth]
        at = write_rival_rows(db, p, slots, Zone.DECK, IN_DECK_AT + depth, out, at, width)
    for slot in each(rival_low | rival_high):
        row = rival_row(p, slot)
        if rival_slot(p, row) == slot:
            at = CARDS_START + SLOTS * own_width + row * width
            out[at + Row.MARK] = has(rival_low, slot) + 2 * has(rival_high, slot)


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
def clear(target: int, size: int, mode: int) -> None:
    """Zero as much as `encode` needs."""
    zero_bytes(target, CARDS_START)
    start = CARDS_START + SLOTS * (OWN_WIDTHS >> 8 * mode & 0xFF)
    zero_bytes(target + start, size - start)


@rule
def encode(g: GameState, db: Tables, viewer: int, mode: int, out: list[int]) -> None:
    out_of_line()
    write_decision(g, db, viewer, out)
    picked, source = marked_cards(g, viewer)
    rival_low, rival_high = marks_of(g, viewer, 1 - viewer, picked, source)
    write_side(g, db, 1 - viewer, 0, rival_low, rival_high, out)
    fetch(address_of(g) + GAME_BYTES, 20, 28)
    low, high = marks_of(g, viewer, viewer, picked, source)
    modified = write_side(g, db, viewer, 1, low, high, out)
    marks = low, high, rival_low, rival_high
    if mode == Mode.COMPRESSED:
        write_slots(g, db, viewer, low, high, modified, out)
    elif mode == Mode.STANDARD or mode == Mode.COMPLETE:
        write_cards(g, db, viewer, marks, out, STANDARD_WIDTH, NARROW_WIDTH)
        if mode == Mode.COMPLETE:
            write_the_rest(g, db, viewer, out)
    elif mode == Mode.ATTENTION:
        write_cards(g, db, viewer, marks, out, TOKEN_WIDTH, TOKEN_WIDTH)
    else:
        write_cards(g, db, viewer, marks, out, FULL_WIDTH, FULL_WIDTH)
        write_history(db, g.players[1 - viewer], out)
