"""Writes what one player may know, as bytes, into memory that is already zero."""

from llgym.cards.bytecode import (
    HEART_KINDS,
    PLACES,
    SLOTS,
    Fact,
    Flag,
    Purpose,
    Rule,
    Stat,
    Zone,
)
from llgym.cards.features import Row
from llgym.cards.tables import Tables
from llgym.engine.basics import area_of, entry, has, owner_of, slots_of
from llgym.engine.layout import LAYOUTS, Area, Decision, Mode, Phase, Side, Slots
from llgym.engine.modifiers import modified_slots
from llgym.engine.primitives import (
    add_8_lanes,
    add_16_lanes,
    address_of,
    copy_bytes,
    count,
    each,
    inline,
    lowest,
    out_of_line,
    rule,
    spread_bits,
)
from llgym.engine.state import NO_CARD, RECENT_CARDS, Game, Player, Prompt, Step
from llgym.engine.values import (
    card_value,
    lane,
    price_of,
    rule_value,
    yell_hearts,
)
from llgym.engine.visibility import VISIBLE_GROUPS, group_zone, rival_row, rival_slot, visible_group

PLAYERS_START = LAYOUTS["imax"].start("players")
STAGE_START = LAYOUTS["imax"].start("stage")
CARDS_START = LAYOUTS["imax"].start("cards")
SEEN_START, SEEN_WIDTH = LAYOUTS["imax"].start("opponent_seen"), 16
RECENT_START, RECENT_WIDTH = LAYOUTS["imax"].start("opponent_recent"), 8
STANDARD_WIDTH = LAYOUTS["standard"].width("cards")
NARROW_WIDTH = LAYOUTS["standard"].width("opponent_cards")
TOKEN_WIDTH = LAYOUTS["attention"].width("cards")
FULL_WIDTH = LAYOUTS["imax"].width("cards")

ON_STAGE, UNDER_AREA, IN_DECK_AT = 11, 14, 32
OFFERED, PICKED, ASKING = 1, 2, 3


_PHASES = {
    Phase.MAIN: (Step.TURN_START, Step.MAIN),
    Phase.LIVE_SET: (Step.SET, Step.SET_DOWN),
    Phase.PERFORMANCE: range(Step.REVEAL, Step.PERFORMED + 1),
    Phase.VERDICT: (
        Step.SUCCESS,
        Step.VERDICT,
        Step.TURN_END,
        Step.KEEP,
        Step.SUBSTITUTE,
        Step.PLACE,
    ),
}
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
PHASE_BY_STEP = sum(phase << 3 * step for phase, steps in _PHASES.items() for step in steps)


@rule
def phase_of(g: Game) -> int:
    return PHASE_BY_STEP >> 3 * g.step & 7


@rule
def asking_card(g: Game) -> int:
    """The card whose ability or play is asking, as owner * 64 + slot, or NO_CARD."""
    if g.pc or g.prompt == Prompt.WHICH_ACTIVATED or g.prompt == Prompt.WHICH_TRIGGER:
        return g.controller * 64 + g.source
    return g.actor * 64 + g.play.slot if g.play.step else NO_CARD


@rule
def marks(g: Game, viewer: int, player: int) -> tuple[int, int]:
    """The low and high bit of the mark of each of a player's cards."""
    if g.to_move != viewer or g.prompt <= Prompt.MAIN:
        return 0, 0
    offered = g.choice.candidates[player] if g.prompt == Prompt.CARDS else 0
    picked = 0
    about_cards = g.prompt == Prompt.CARDS or (g.pc and g.prompt >= Prompt.YES_NO)
    if about_cards and owner_of(g.choice.picked) == player:
        picked = slots_of(g.choice.picked)
    asking = asking_card(g)
    source = 1 << (asking & 63) & ~offered & ~picked if asking >> 6 == player else 0
    return offered | source, picked | source


@rule
def write_id(out: list[int], at: int, card: int) -> None:
    out[at] = card >> 8
    out[at + 1] = card & 0xFF


@rule
def write_decision(g: Game, db: Tables, viewer: int, out: list[int]) -> None:
    out[Decision.TURN] = min(g.turn, 255)
    out[Decision.PHASE + phase_of(g)] = 1
    out[Decision.ACTING] = int(g.actor == viewer)
    out[Decision.FIRST] = int(g.first == viewer)
    if g.to_move != viewer or not g.prompt:
        return
    out[Decision.DECIDING] = 1
    out[Decision.PROMPT + g.prompt - 1] = 1
    out[Decision.PURPOSE + g.purpose] = 1
    if g.prompt == Prompt.CARDS:
        out[Decision.PICKS_LEFT] = g.choice.left
        out[Decision.PICKED] = count(slots_of(g.choice.picked))
    elif g.prompt == Prompt.ENERGY:
        out[Decision.PICKS_LEFT] = g.energy_left
    asking = asking_card(g)
    if asking == NO_CARD:
        return
    owner = g.players[asking >> 6]
    write_id(out, Decision.CARD_ID, owner.ids[asking & 63])
    out[Decision.OWN_CARD] = int(asking >> 6 == viewer)
    if g.play.step:
        out[Decision.PRICE] = g.play.price
    if g.pc:
        out[Decision.ABILITY] = 1 + min(g.ability - entry(db, owner, asking & 63).first_ability, 7)
        out[Decision.PROGRESS] = min(g.pc - db.abilities[g.ability].code, 255)
        out[PLAYERS_START + (g.noted_player ^ viewer) * Side.SIZE + Side.NOTED] = 1


@rule
def write_member(p: Player, area: int, out: list[int], row: int) -> None:
    """Without branches: an empty area holds zeros, and gives them."""
    member = p.members[area]
    flags, energy, under = member.flags, member.energy, count(member.under)
    card = member.card
    add_16_lanes(address_of(out) + row, address_of(member.values), address_of(member.aura))
    write_id(out, row + Area.CARD_ID, card)
    out[row + Area.WAITING] = flags & Flag.WAITING
    out[row + Area.ENTERED] = has(flags, lowest(Flag.ENTERED))
    out[row + Area.HISTORY] = flags >> lowest(Flag.MOVED) & 3
    out[row + Area.ENERGY_UNDER] = energy
    out[row + Area.CARDS_UNDER] = under


@rule
def write_side(
    g: Game, db: Tables, player: int, own: int, low: int, high: int, out: list[int]
) -> None:
    """`own` is 1 for the viewer's side. `low` and `high` are its cards' marks."""
    inline()
    p = g.players[player]
    cards = p.cards
    at = PLAYERS_START + (1 - own) * Side.SIZE
    stage = STAGE_START + (1 - own) * 3 * Area.SIZE
    hearts, needs = address_of(out) + at + Side.HEARTS, address_of(out) + at + Side.NEEDS
    score = rule_value(p, Rule.TOTAL_SCORE) + p.yell_score
    blades = rule_value(p, Rule.YELL_SIZE)
    for area in range(3):
        row = stage + area * Area.SIZE
        write_member(p, area, out, row)
        score += out[row + Area.SCORE] + out[row + Area.KEPT_SCORE]
        blades += out[row + Area.BLADES] & out[row + Area.WAITING] - 1
    left = address_of(out) + stage
    add_8_lanes(hearts, left, left + Area.SIZE)
    add_8_lanes(hearts, hearts, left + 2 * Area.SIZE)
    for slot in each((low | high) & cards[Zone.STAGE]):
        out[stage + area_of(p, slot) * Area.SIZE + Area.MARK] = has(low, slot) + 2 * has(high, slot)
    if own and g.play.step and g.actor == player == g.to_move:
        out[stage + g.play.area * Area.SIZE + Area.MARK] = PICKED
    if cards[Zone.YELL]:
        yelled = yell_hearts(db, p)
        for kind in range(HEART_KINDS):
            out[at + Side.HEARTS + kind] = min(
                out[at + Side.HEARTS + kind] + lane(yelled, kind), 127
            )
    lives = cards[Zone.LIVE]
    if own:
        lives |= (cards[Zone.SET] | high * int(g.purpose == Purpose.SET)) & p.lives
        out[at + Side.HAND_LIVES] = count(cards[Zone.HAND] & p.lives)
    modified = modified_slots(g, player)
    for slot in each(lives & ~modified):
        score += entry(db, p, slot).values[Stat.SCORE]
        add_8_lanes(needs, needs, address_of(entry(db, p, slot).values))
    for slot in each(lives & modified):
        score += card_value(g, db, player, slot, Stat.SCORE)
        for kind in range(HEART_KINDS):
            need = out[at + Side.NEEDS + kind] + card_value(g, db, player, slot, kind)
            out[at + Side.NEEDS + kind] = min(need, 127)
    out[at + Side.SCORE] = max(0, min(score, 255))
    out[at + Side.YELL_SIZE] = max(0, min(blades, 255))
    for kind in range(4):
        out[at + Side.ENERGY + kind] = p.energy[kind]
    out[at + Side.ENERGY_DECK] = p.energy_deck
    out[at + Side.HAND] = count(cards[Zone.HAND])
    out[at + Side.DECK] = p.deck_size
    out[at + Side.WAITING_ROOM] = count(cards[Zone.WAITING])
    out[at + Side.WAITING_LIVES] = count(cards[Zone.WAITING] & p.lives)
    out[at + Side.FACE_DOWN] = count(cards[Zone.SET])
    out[at + Side.LIVES] = count(cards[Zone.LIVE])
    out[at + Side.YELL] = count(cards[Zone.YELL])
    out[at + Side.SUCCESS] = count(cards[Zone.SUCCESS])
    out[at + Side.SUCCESS_SCORE] = success_score(g, db, player, modified)
    out[at + Side.SURPLUS] = p.surplus[Stat.WILD]
    out[at + Side.RESULT] = p.history[Fact.RESULT]
    out[at + Side.LAST_RESULT] = p.history[Fact.LAST_RESULT]
    out[at + Side.SET_LIMIT_CUT] = max(0, -rule_value(p, Rule.SET_LIMIT))
    out[at + Side.CANNOT_LIVE] = int(rule_value(p, Rule.CANNOT_LIVE) > 0)
    out[at + Side.ENTRIES] = p.history[Fact.ENTRIES]


@rule
def success_score(g: Game, db: Tables, player: int, modified: int) -> int:
    p = g.players[player]
    slots = p.cards[Zone.SUCCESS]
    score = 0
    if count(slots) > 2 or slots & modified:
        for slot in each(slots):
            score += card_value(g, db, player, slot, Stat.SCORE)
        return score
    # The usual case, in a fixed number of rounds, which a processor predicts.
    for _ in range(2):
        score += entry(db, p, lowest(slots | 1 << SLOTS - 1)).values[Stat.SCORE] * int(slots != 0)
        slots &= slots - 1
    return score


@rule
def write_plane(target: int, ones: int, twos: int, fours: int, eights: int) -> None:
    """A byte for each slot, as two overlapping runs of 32."""
    spread_bits(target, ones, twos, fours, eights)
    rest = SLOTS - 32
    spread_bits(target + rest, ones >> rest, twos >> rest, fours >> rest, eights >> rest)


@rule
def write_slots(g: Game, db: Tables, viewer: int, low: int, high: int, out: list[int]) -> None:
    p = g.players[viewer]
    for slot in each(p.cards[Zone.HAND]):
        card, is_live = entry(db, p, slot), has(p.lives, slot)
        field = Slots.HAND_MEMBER + is_live * (Slots.HAND_LIVE - Slots.HAND_MEMBER)
        out[CARDS_START + field + slot] = 1 + card.values[Stat.COST] + card.hearts * is_live
    for slot in each(p.cards[Zone.HAND] & ~p.lives & modified_slots(g, viewer)):
        out[CARDS_START + Slots.HAND_MEMBER + slot] = 1 + price_of(g, db, viewer, slot)
    ones, twos, fours, eights = zone_planes(p)
    write_plane(address_of(out) + CARDS_START + Slots.ZONE, ones, twos, fours, eights)
    write_plane(address_of(out) + CARDS_START + Slots.MARK, low, high, 0, 0)


@rule
def copy_row(db: Tables, out: list[int], at: int, width: int, card: int) -> None:
    inline()
    copy_bytes(address_of(out) + at, address_of(db.rows[card].features), width)


@rule
def uses_code(p: Player, slot: int) -> int:
    first = has(p.used[0], slot) + has(p.used[1], slot)
    return first + 3 * (has(p.used[2], slot) + has(p.used[3], slot))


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
def write_own_cards(g: Game, db: Tables, viewer: int, out: list[int], width: int) -> None:
    """Add what changes in play to rows that already hold what is printed."""
    inline()
    p = g.players[viewer]
    wide = width >= STANDARD_WIDTH
    for slot in each(p.cards[Zone.WAITING]):
        out[CARDS_START + slot * width + Row.IN_WAITING_ROOM * wide] = 1
        out[CARDS_START + slot * width + Row.ZONE] = 1 + Zone.WAITING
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
    for slot in each(p.used[0] | p.used[2]):
        out[CARDS_START + slot * width + Row.USES] = uses_code(p, slot)


@rule
def write_cards(
    g: Game, db: Tables, viewer: int, out: list[int], own_width: int, width: int
) -> None:
    """Both players' rows. Callers pass constant widths, so that each copy is a few stores."""
    inline()
    own = g.players[viewer]
    for slot in range(SLOTS):
        copy_row(db, out, CARDS_START + slot * own_width, own_width, own.ids[slot])
    write_own_cards(g, db, viewer, out, own_width)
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
def encode(g: Game, db: Tables, viewer: int, mode: int, out: list[int]) -> None:
    out_of_line()
    write_decision(g, db, viewer, out)
    low, high = marks(g, viewer, 1 - viewer)
    write_side(g, db, 1 - viewer, 0, low, high, out)
    low, high = marks(g, viewer, viewer)
    write_side(g, db, viewer, 1, low, high, out)
    if mode == Mode.COMPRESSED:
        write_slots(g, db, viewer, low, high, out)
    elif mode == Mode.STANDARD:
        write_cards(g, db, viewer, out, STANDARD_WIDTH, NARROW_WIDTH)
    elif mode == Mode.ATTENTION:
        write_cards(g, db, viewer, out, TOKEN_WIDTH, TOKEN_WIDTH)
    else:
        write_cards(g, db, viewer, out, FULL_WIDTH, FULL_WIDTH)
        write_history(db, g.players[1 - viewer], out)
