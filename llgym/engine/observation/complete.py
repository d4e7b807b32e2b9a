"""Writes what the `complete` mode adds to `standard`: all else that the player may know."""

from llgym.core.card_tables import Tables
from llgym.core.codes import (
    COLOUR_COUNT,
    HEART_KINDS,
    RECOLOUR_STEP,
    SLOTS,
    EnergyJob,
    Fact,
    Flag,
    Stat,
    Zone,
)
from llgym.core.primitives import count, each, out_of_line, rule
from llgym.core.records import bit_set
from llgym.engine.abilities.triggers import subject_of
from llgym.engine.observation.board import write_id
from llgym.engine.observation.complete_fields import (
    EFFECT_BY_COLUMN,
    EFFECT_COLUMNS,
    AbilityPart,
    CardState,
    DeckPlaces,
    Happened,
    Json,
    MemberState,
    Moment,
    SideState,
    Waiting,
)
from llgym.engine.observation.layout import LAYOUTS
from llgym.engine.state.card_sets import has, owner_of, slots_of
from llgym.engine.state.knowledge import LogBit, Logged, hidden_cards
from llgym.engine.state.lookups import printed_place, uses_of
from llgym.engine.state.modifiers import modifier_sum, modifies
from llgym.engine.state.packed import card_ref, ref_owner, ref_slot
from llgym.engine.state.printed import copies_of, one_of_each
from llgym.engine.state.record import (
    GROUPS,
    LOGGED_EVENTS,
    NO_CARD,
    NOBODY,
    RECENT_CARDS,
    GameState,
    Player,
    Prompt,
    Step,
    TriggerFlag,
)
from llgym.engine.state.stats import card_value, player_value
from llgym.engine.state.visibility import RIVAL_ROWS, rival_slot

MOMENT, SIDES, MEMBERS, CARDS, DECKS, SHOWN, TRIGGERS, EVENTS = map(
    LAYOUTS["complete"].start,
    "moment player_states stage_states card_states decks shown triggers events".split(),  # noqa: SIM905
)
AFTER_THE_VERDICT = bit_set(Step.KEEP, Step.SUBSTITUTE, Step.PLACE, Step.TURN_END)


@rule
def write_the_rest(g: GameState, db: Tables, viewer: int, out: list[int]) -> None:
    out_of_line()
    write_moment(g, db, viewer, out)
    triggers = TRIGGERS
    for side in range(2):
        player = viewer ^ side
        p = g.players[player]
        write_side_state(p, out, SIDES + side * SideState.SIZE)
        write_knowledge(p, side, out)
        for area in range(3):
            if p.members[area].slot != NO_CARD:
                at = MEMBERS + (3 * side + area) * MemberState.SIZE
                write_member_state(g, player, area, out, at)
        for row in range(RIVAL_ROWS if side else SLOTS):
            slot = rival_slot(p, row) if side else row
            # Anything more of a card in their hand could tell whether it has been set face down.
            if slot != NO_CARD and not has(hidden_cards(p) * side, slot):
                at = CARDS + (side * SLOTS + row) * CardState.SIZE
                write_card_state(g, db, player, slot, out, at)
            if slot != NO_CARD and g.to_move == viewer and g.prompt:
                write_picks(g, db, player, slot, out, CARDS + (side * SLOTS + row) * CardState.SIZE)
        triggers = write_triggers(g, db, player, side, out, triggers)
    for index in range(LOGGED_EVENTS):
        event, at = g.log[index], EVENTS + index * Happened.SIZE
        if event:
            moved = int(event & 7 == Logged.MOVED)
            out[at + Happened.KIND] = event & 7
            out[at + Happened.WHOSE] = 1 + (has(event, LogBit.PLAYER) ^ viewer)
            write_id(out, at + Happened.CARD_ID, event >> LogBit.CARD)
            out[at + Happened.NUMBER] = event >> LogBit.NUMBER & 63
            out[at + Happened.ORIGIN] = moved + (event >> LogBit.ORIGIN & 15)
            out[at + Happened.DESTINATION] = moved + (event >> LogBit.DESTINATION & 31)


@rule
def write_flags(out: list[int], at: int, bits: int) -> None:
    for position in each(bits):
        out[at + position] = 1


@rule
def write_ability(db: Tables, p: Player, slot: int, ability: int, out: list[int], at: int) -> None:
    out[at + AbilityPart.ABILITY] = printed_place(db, p, slot, ability)
    out[at + AbilityPart.KEYWORDS] = db.abilities[ability].kinds
    write_id(out, at + AbilityPart.DOES, db.abilities[ability].does & 0xFFFF)


@rule
def write_moment(g: GameState, db: Tables, viewer: int, out: list[int]) -> None:
    out_of_line()
    out[MOMENT + Moment.STEP] = g.step
    out[MOMENT + Moment.LATER_TURNS] = max(0, min(g.turn - 255, 255))
    out[MOMENT + Moment.ENDED] = g.status
    if g.winner != NOBODY:
        out[MOMENT + Moment.WINNER + (g.winner ^ viewer)] = 1
    for side in range(2 * has(AFTER_THE_VERDICT, g.step)):
        out[MOMENT + Moment.MAY_KEEP + side] = has(g.keepers, viewer ^ side)
        out[MOMENT + Moment.HAS_KEPT + side] = has(g.placers, viewer ^ side)
    out[MOMENT + Moment.ACTIVATIONS] = g.activations * int(g.actor == viewer)
    if g.to_move != viewer or not g.prompt:
        return
    if g.prompt == Prompt.CARDS:
        write_flags(out, MOMENT + Moment.PICK, g.choice.flags & 15)
    if g.prompt == Prompt.ENERGY:
        job = g.energy_job
        out[MOMENT + Moment.ENERGY_JOB] = int(job == EnergyJob.PAY)
        out[MOMENT + Moment.ENERGY_JOB + 1] = int(job == EnergyJob.READY)
        out[MOMENT + Moment.ENERGY_JOB + 2] = int(job == EnergyJob.RETURN)
        out[MOMENT + Moment.ENERGY_JOB + 3] = int(job == EnergyJob.PUT_UNDER)
        out[MOMENT + Moment.ENERGY_AREA] = (1 + g.energy_area) * int(job == EnergyJob.PUT_UNDER)
    if g.play.step:
        out[MOMENT + Moment.PLAY_STEP] = g.play.step
        write_flags(out, MOMENT + Moment.BATONS, g.play.batons & 7)
    if g.pc:
        ability = db.abilities[g.ability]
        write_ability(
            db, g.players[g.controller], g.source, g.ability, out, MOMENT + Moment.ABILITY
        )
        out[MOMENT + Moment.GONE] = int(g.holder == NO_CARD)
        write_flags(out, MOMENT + Moment.BEGAN_IN, g.holder_area & 7)
        out[MOMENT + Moment.NOTED_COLOUR] = g.noted_colour
        for register in each(ability.named_registers & ~ability.set_registers):
            out[MOMENT + Moment.NUMBERS + register - 1] = max(0, min(g.registers[register], 255))


@rule
def write_side_state(p: Player, out: list[int], at: int) -> None:
    for column in range(EFFECT_COLUMNS):
        amount = player_value(p, EFFECT_BY_COLUMN >> 5 * column & 31)
        out[at + SideState.EFFECTS + column] = max(0, amount)
        out[at + SideState.CUTS + column] = max(0, -amount)
    for colour in range(COLOUR_COUNT):
        out[at + SideState.SURPLUS + colour] = p.surplus[colour]
    out[at + SideState.YELL_SCORE] = p.yell_score
    out[at + SideState.LOOSE_ENERGY] = p.loose_energy
    out[at + SideState.REFRESHED] = p.history[Fact.REFRESHED]
    out[at + SideState.ENERGY_RETURNED] = p.history[Fact.ENERGY_RETURNED]
    out[at + SideState.LIVE_ZONE_ENTRIES] = min(p.history[Fact.LIVE_ZONE_ENTRIES], 255)
    write_id(out, at + SideState.ENERGY_READIED_BY, p.history[Fact.ENERGY_READIED_BY] & 0xFFFF)
    write_id(out, at + SideState.MEMBERS_READIED_BY, p.history[Fact.MEMBERS_READIED_BY] & 0xFFFF)


@rule
def write_member_state(g: GameState, player: int, area: int, out: list[int], at: int) -> None:
    p = g.players[player]
    member = p.members[area]
    for stat in range(Stat.SCORE + 1):
        out[at + MemberState.DEFICIT + stat] = max(0, -member.values[stat] - member.aura[stat])
    out[at + MemberState.CAME_FROM] = int(member.flags & Flag.FROM_HAND != 0)
    out[at + MemberState.CAME_FROM + 1] = int(member.flags & Flag.FROM_WAITING_ROOM != 0)
    change = modifier_sum(g, player, member.slot, Stat.BASE_BLADE_CHANGE)
    out[at + MemberState.BASE_BLADES] = member.base_blades + change
    out[at + MemberState.BASE_COST] = member.base_cost
    write_id(out, at + MemberState.BASE_HEARTS, member.base_hearts)
    out[at + MemberState.BASE_COLOUR] = member.base_colour
    out[at + MemberState.BATON_COST] = member.baton_cost
    write_id(out, at + MemberState.MOVED_BY, member.moved_by & 0xFFFF)
    for index in range(2):
        if member.baton_from[index] != NO_CARD:
            write_id(out, at + MemberState.BATON_FROM, p.ids[member.baton_from[index]])
            at += 2


@rule
def write_card_state(
    g: GameState, db: Tables, player: int, slot: int, out: list[int], at: int
) -> None:
    out_of_line()
    p = g.players[player]
    if has(p.lives, slot):
        for column in range(CardState.DISCOUNT):
            stat = column if column < HEART_KINDS else Stat.SCORE
            if column >= CardState.SILENCED:
                stat = Stat.NO_LIVE_START + column - CardState.SILENCED
            out[at + column] = min(card_value(g, db, player, slot, stat), 255)
    for index in range(g.modifier_count):
        stat, amount = g.modifier_stats[index], g.modifier_amounts[index]
        if not modifies(g, index, player, slot):
            continue
        if stat == Stat.DISCOUNT or stat == Stat.UNIQUE_DISCOUNT:
            out[at + CardState.DISCOUNT] = max(0, min(out[at + CardState.DISCOUNT] + amount, 255))
        elif stat == Stat.GRANTED:
            out[at + CardState.GAINED_ABILITY] += 1
            out[at + CardState.GAINED_KEYWORDS] |= db.abilities[amount].kinds
            out[at + CardState.GAINED_DOES] |= db.abilities[amount].does >> 8 & 0xFF
            out[at + CardState.GAINED_DOES + 1] |= db.abilities[amount].does & 0xFF
        elif stat == Stat.RECOLOURED:
            out[at + CardState.RECOLOURED] |= amount & RECOLOUR_STEP - 1
            out[at + CardState.RECOLOURED + 1] |= 1 << (amount >> COLOUR_COUNT)
    for counter in range(2):
        out[at + CardState.USES + counter] = uses_of(p, counter, slot)
    history = has(p.cards[Zone.ENTERED], slot) + 2 * has(p.cards[Zone.LEFT_LIVE], slot)
    out[at + CardState.HISTORY] = history
    for area in range(3):
        out[at + CardState.READIED] |= has(p.members[area].readied_by, slot) << area
    for group in range(GROUPS):
        out[at + CardState.GROUP] += (1 + group) * has(p.group_places[group], slot)
    for index in range(g.trigger_count):
        trigger = g.triggers[index]
        if is_public(g, index):
            cards = subject_of(g, trigger)
            out[at + CardState.WAITING] += int(trigger.source == card_ref(player, slot))
            out[at + CardState.AWAITED] += has(cards, slot) & int(owner_of(cards) == player)


@rule
def write_picks(g: GameState, db: Tables, player: int, slot: int, out: list[int], at: int) -> None:
    """What the player who is deciding knows of a card's part in the decision."""
    p, choice = g.players[player], g.choice
    unseen = p.cards[Zone.DECK] & ~p.owner_knows
    if player != g.to_move:
        unseen = p.cards[Zone.HAND] | p.cards[Zone.SET]  # they may have been picked in secret
    for index in range(choice.ordered * int(g.prompt == Prompt.CARDS)):
        if choice.order[index] == slot and owner_of(choice.picked) == player:
            out[at + CardState.PICK_ORDER] = 1 + index
    ability, sets = db.abilities[g.ability], 0
    for register in each(ability.named_registers & ability.set_registers if g.pc else 0):
        cards = g.registers[register] & ~unseen
        sets |= (has(cards, slot) & int(owner_of(cards) == player)) << register - 1
    write_id(out, at + CardState.REMEMBERED, sets)


@rule
def is_public(g: GameState, index: int) -> int:
    """Whether both players know of a waiting ability. One of a card in the hand is a secret."""
    trigger = g.triggers[index]
    hidden = hidden_cards(g.players[ref_owner(trigger.source)])
    return int(trigger.flags & TriggerFlag.DORMANT != 0) | 1 ^ has(hidden, ref_slot(trigger.source))


@rule
def write_triggers(
    g: GameState, db: Tables, player: int, side: int, out: list[int], at: int
) -> int:
    """A row for each of a player's waiting abilities, from `at` on. Returns where they end."""
    p = g.players[player]
    for index in range(g.trigger_count):
        trigger = g.triggers[index]
        if ref_owner(trigger.source) == player and (not side or is_public(g, index)):
            slot = ref_slot(trigger.source)
            out[at + Waiting.WHOSE] = 1 + side
            write_id(out, at + Waiting.CARD_ID, p.ids[slot])
            write_ability(db, p, slot, trigger.ability, out, at + Waiting.ABILITY)
            out[at + Waiting.REPEATS] = trigger.repeats
            write_flags(out, at + Waiting.STATE, trigger.flags & 7)
            out[at + Waiting.SUBJECTS] = count(slots_of(subject_of(g, trigger)))
            at += Waiting.SIZE
    return at


@rule
def write_knowledge(p: Player, side: int, out: list[int]) -> None:
    """Card numbers and counts only, since which copy is which would betray hidden cards."""
    out_of_line()
    at = DECKS + side * DeckPlaces.SIZE
    for depth in range(p.deck_size):
        slot = p.deck[p.deck_size - 1 - depth]
        out[at + DeckPlaces.KNOWN + depth] = has(p.owner_knows, slot) + 2 * has(p.rival_knows, slot)
        for group in range(GROUPS):
            out[at + DeckPlaces.GROUP + depth] += (1 + group) * has(p.group_places[group], slot)
    at = SHOWN + side * SLOTS * Json.SIZE
    for slot in each(one_of_each(p, p.seen)):
        copies = copies_of(p, slot)
        write_id(out, at + Json.CARD_ID, p.ids[slot])
        out[at + Json.COPIES] = count(copies & p.seen)
        out[at + Json.HIDDEN] = count(copies & p.seen & hidden_cards(p))
        for group in range(GROUPS):
            out[at + Json.GROUPS + group] = count(copies & p.group_cards[group])
        for index in range(RECENT_CARDS):
            if p.recent[index] != NO_CARD:
                out[at + Json.RECENT] |= has(copies, p.recent[index]) << index
        at += Json.SIZE
