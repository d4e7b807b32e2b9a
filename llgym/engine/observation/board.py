"""Writes what all observation modes share: the decision, the players and the stage."""

from llgym.core.card_tables import Tables
from llgym.core.codes import HEART_KINDS, SLOTS, Fact, Flag, PlayerStat, Purpose, Stat, Zone
from llgym.core.primitives import (
    add_8_lanes,
    add_16_lanes,
    address_of,
    copy_bytes,
    count,
    each,
    inline,
    rule,
)
from llgym.core.records import code_count, code_names
from llgym.engine.observation.layout import LAYOUTS, Area, Decision, Phase, Side
from llgym.engine.state.card_sets import has, owner_of, slots_of
from llgym.engine.state.lookups import area_of, entry
from llgym.engine.state.modifiers import modified_slots
from llgym.engine.state.packed import card_ref, ref_owner, ref_slot
from llgym.engine.state.printed import printed_score
from llgym.engine.state.record import (
    ENERGY_KINDS,
    NO_CARD,
    PERFORMANCE_STEPS,
    RESULT_PROMPTS,
    Energy,
    GameState,
    Player,
    Prompt,
    Step,
)
from llgym.engine.state.stats import card_value, lane, player_value, yell_hearts

PLAYERS_START = LAYOUTS["imax"].start("players")
STAGE_START = LAYOUTS["imax"].start("stage")
PICKED = 2  # the mark with only its high bit set


_PHASES = {
    Phase.MULLIGAN: (Step.MULLIGAN, Step.REDRAW),
    Phase.MAIN: (Step.TURN_START, Step.MAIN),
    Phase.LIVE_SET: (Step.SET, Step.SET_DOWN),
    Phase.PERFORMANCE: (*each(PERFORMANCE_STEPS), Step.SURPLUS),
    Phase.VERDICT: (
        Step.SUCCESS,
        Step.VERDICT,
        Step.TURN_END,
        Step.KEEP,
        Step.SUBSTITUTE,
        Step.PLACE,
    ),
}
PHASE_BY_STEP = sum(phase << 3 * step for phase, steps in _PHASES.items() for step in steps)
assert sorted(sum(_PHASES.values(), ())) == sorted(code_names(Step)) and PHASE_BY_STEP < 1 << 63

# For speed, a member's first values and a player's energy are copied whole into an observation.
_COPIED_STATS = {
    Stat.PINK: Area.HEARTS,
    Stat.WILD: Area.HEARTS + HEART_KINDS - 1,
    Stat.BLADES: Area.BLADES,
    Stat.COST: Area.COST,
    Stat.SCORE: Area.SCORE,
    Stat.KEPT_SCORE: Area.KEPT_SCORE,
    Stat.STAYS_WAITING: Area.STAYS_WAITING,
    Stat.SHIELDED: Area.SHIELDED,
    Stat.NO_LIVE_START: Area.SILENCED,
    Stat.NO_LIVE_SUCCESS: Area.SILENCED + 1,
}
assert all(stat == column for stat, column in _COPIED_STATS.items()) and Area.CARD_ID == 16
assert list(map(code_names(Energy).get, range(Side.ENERGY_DECK - Side.ENERGY))) == [
    "active",
    "waiting",
    "frozen_active",
    "frozen_waiting",
]
# Each prompt and purpose has a column, and observations have no room for another.
assert code_count(Prompt) - 1 == Decision.PURPOSE - Decision.PROMPT
assert code_count(Purpose) == Decision.CARD_ID - Decision.PURPOSE


@rule
def phase_of(g: GameState) -> int:
    return PHASE_BY_STEP >> 3 * g.step & 7


@rule
def asking_card(g: GameState) -> int:
    """The card whose ability or play is asking, as a `card_ref`, or NO_CARD."""
    if g.pc or g.prompt == Prompt.WHICH_ACTIVATED or g.prompt == Prompt.WHICH_TRIGGER:
        return card_ref(g.controller, g.source)
    return card_ref(g.actor, g.play.slot) if g.play.step else NO_CARD


@rule
def marked_cards(g: GameState, viewer: int) -> tuple[int, int]:
    """The cards picked so far and the card that asks, as card sets. They show to the mover."""
    if g.to_move != viewer or g.prompt == Prompt.MAIN or not g.prompt:
        return 0, 0
    about_cards = int(g.prompt == Prompt.CARDS) | int(g.pc != 0) & has(RESULT_PROMPTS, g.prompt)
    asking = asking_card(g)
    source = (ref_owner(asking) << SLOTS | 1 << ref_slot(asking)) * int(asking != NO_CARD)
    return g.choice.picked * about_cards, source


@rule
def marks_of(g: GameState, viewer: int, player: int, picked: int, source: int) -> tuple[int, int]:
    """The low and high bit of the mark of each of a player's cards. It has no branches."""
    picking = int(g.prompt == Prompt.CARDS) & int(g.to_move == viewer)
    offered = g.choice.candidates[player] * picking
    picked = slots_of(picked) * int(owner_of(picked) == player)
    source = slots_of(source) * int(owner_of(source) == player) & ~offered & ~picked
    return offered | source, picked | source


@rule
def write_id(out: list[int], at: int, card: int) -> None:
    out[at] = card >> 8
    out[at + 1] = card & 0xFF


@rule
def write_decision(g: GameState, db: Tables, viewer: int, out: list[int]) -> None:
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
    owner = g.players[ref_owner(asking)]
    write_id(out, Decision.CARD_ID, owner.ids[ref_slot(asking)])
    out[Decision.OWN_CARD] = int(ref_owner(asking) == viewer)
    if g.play.step:
        out[Decision.PRICE] = g.play.price
    if g.pc:
        place = g.ability - entry(db, owner, ref_slot(asking)).first_ability
        out[Decision.ABILITY] = 1 + (place if 0 <= place < 7 else 7)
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
    out[row + Area.WAITING] = int(flags & Flag.WAITING != 0)
    out[row + Area.ENTERED] = int(flags & Flag.ENTERED != 0)
    out[row + Area.HISTORY] = int(flags & Flag.MOVED != 0) | int(flags & Flag.BATON != 0) << 1
    out[row + Area.ENERGY_UNDER] = energy
    out[row + Area.CARDS_UNDER] = under


@rule
def write_side(
    g: GameState, db: Tables, player: int, own: int, low: int, high: int, out: list[int]
) -> int:
    """`own` is 1 for the viewer's side, and `low` and `high` are its cards' marks.

    Returns its `modified_slots`, which the rows of its cards need too.
    """
    inline()
    p = g.players[player]
    cards = p.cards
    at = PLAYERS_START + (1 - own) * Side.SIZE
    stage = STAGE_START + (1 - own) * 3 * Area.SIZE
    hearts, needs = address_of(out) + at + Side.HEARTS, address_of(out) + at + Side.NEEDS
    score = player_value(p, PlayerStat.TOTAL_SCORE) + p.yell_score
    blades = player_value(p, PlayerStat.YELL_SIZE)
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
    copy_bytes(address_of(out) + at + Side.ENERGY, address_of(p.energy), ENERGY_KINDS)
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
    out[at + Side.SET_LIMIT_CUT] = max(0, -player_value(p, PlayerStat.SET_LIMIT))
    out[at + Side.CANNOT_LIVE] = int(player_value(p, PlayerStat.CANNOT_LIVE) > 0)
    out[at + Side.ENTRIES] = p.history[Fact.ENTRIES]
    return modified


@rule
def success_score(g: GameState, db: Tables, player: int, modified: int) -> int:
    p = g.players[player]
    slots = p.cards[Zone.SUCCESS]
    score = printed_score(db, p, slots & ~modified)
    for slot in each(slots & modified):
        score += card_value(g, db, player, slot, Stat.SCORE)
    return score
