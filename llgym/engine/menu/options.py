"""Describes one legal action: what it names, and what it would change."""

from llgym.core.card_tables import Tables
from llgym.core.codes import (
    DETAIL_SHIFT,
    STORED_STATS,
    Answer,
    Event,
    Fact,
    Flag,
    Kind,
    Stat,
    Zone,
)
from llgym.core.opcodes import QUERY_REGISTERS
from llgym.core.primitives import address_of, copy_bytes, count, each, lowest, rule, zero_bytes
from llgym.core.vectors import add_lanes, subtract_lanes, sum_lanes, unequal_lanes
from llgym.engine.abilities.trigger_order import waiting_for
from llgym.engine.abilities.triggers import subject_of
from llgym.engine.menu.features import (
    HEART_LANES,
    LANE_BYTES,
    OPTION_BYTES,
    PLAN_BYTES,
    About,
    ActionKind,
    Outlook,
    Power,
    Tally,
    Token,
    Workspace,
)
from llgym.engine.menu.outlook import (
    clear_chance,
    costing,
    live_power,
    spare_hearts,
    write_chances,
    write_growth,
)
from llgym.engine.menu.preview import (
    add_member,
    preview,
    preview_ability,
    preview_card,
    remove_member,
)
from llgym.engine.rules.prices import best_saving, energy_due
from llgym.engine.rules.stage import reset_member
from llgym.engine.state.card_sets import has, owned, owner_of, slots_of
from llgym.engine.state.lookups import area_of, entry
from llgym.engine.state.packed import action_block, action_index, ref_slot
from llgym.engine.state.printed import copies_of
from llgym.engine.state.record import (
    ACTIVATE_BLOCK,
    NO_CARD,
    PICK_BLOCK,
    PLAY_BLOCK,
    RESULT_PROMPTS,
    RIVAL_BLOCK,
    Energy,
    GameState,
    Player,
    Prompt,
    Step,
)
from llgym.engine.state.stats import member_value
from llgym.engine.state.visibility import rival_slot

CHANGING_BYTES = vars(Player)["listed"].offset  # the rest is the list and the deck's order
ON_ENTERING = Kind.ENTER | Kind.CONSTANT | Kind.LIVE_START
LIVE_LANES = HEART_LANES | 1 << Power.BLADES | 1 << Power.SCORE
LAST_PURPOSE = ActionKind.DECLINE - ActionKind.PICK - 1


@rule
def describe_option(m: Workspace, g: GameState, db: Tables, action: int) -> None:
    """Fill in `m.option`."""
    option, plan, me = m.option, m.plan, g.to_move
    zero_bytes(address_of(option), OPTION_BYTES)
    copy_bytes(address_of(plan), address_of(m.now), PLAN_BYTES)
    block, slot, owner = action_block(action), action_index(action), me
    if block == 0:
        about = plan_answer(m, g, db, action)
        owner, slot = owner_of(about), lowest(about) if about else NO_CARD
    elif block == PICK_BLOCK or block == RIVAL_BLOCK:
        if block == RIVAL_BLOCK:
            owner = 1 - me
            slot = rival_slot(g.players[owner], slot)
        option.kind = ActionKind.PICK + min(g.purpose, LAST_PURPOSE)
        plan_pick(m, g, db, owned(owner, 1 << slot))
    elif block == ACTIVATE_BLOCK:
        option.kind = ActionKind.ACTIVATE
        if g.prompt == Prompt.MAIN:
            preview_card(m, db, plan, slot, Kind.ACTIVATED, 0)
        else:
            plan_triggers(m, g, db, slot)
    else:
        option.kind = ActionKind.PLAY + block - PLAY_BLOCK
        plan_play(m, g, db, slot, block - PLAY_BLOCK)
    write_changes(m, db)
    if slot != NO_CARD:
        write_card(m, g, db, owner, slot)


@rule
def plan_answer(m: Workspace, g: GameState, db: Tables, action: int) -> int:
    """For an answer that is not a card. Returns the card that the question is about, if known."""
    option, p = m.option, g.players[g.to_move]
    option.kind = min(action, ActionKind.PLAY - 1)
    if action == Answer.PASS:
        option.kind = ActionKind.DECLINE + min(g.purpose, LAST_PURPOSE)
    option.card = m.situation.tokens[Token.ASKING]
    if g.prompt == Prompt.CARDS:
        go_on(m, g, db, g.choice.picked)
    elif g.prompt == Prompt.WHICH_ACTIVATED or g.prompt == Prompt.WHICH_TRIGGER:
        card = entry(db, p, g.source)
        number = card.first_ability + action - Answer.OPTION
        if number < card.first_ability + card.ability_count and db.foreseeable[number]:
            preview_ability(m, db, m.plan, number, g.source, 0)
    elif g.prompt == Prompt.USE_TRIGGER and action != Answer.PASS:
        go_on(m, g, db, 0)
    elif g.prompt == Prompt.BATON:
        saved = best_saving(g, db, g.to_move, g.play.slot, g.play.area) * int(action != Answer.PASS)
        m.plan.tally[Tally.ENERGY] -= max(0, g.play.price - saved)
    elif has(RESULT_PROMPTS, g.prompt) and g.pc:
        go_on(m, g, db, action - g.answer_base + 1 if action else 0)
        if g.prompt == Prompt.AREA and 0 <= action - Answer.AREA < 3:
            option.displaced = p.members[action - Answer.AREA].card
        about = g.choice.picked
        other = g.players[owner_of(about)]
        if owner_of(about) == g.to_move or about & (other.cards[Zone.STAGE] | other.rival_knows):
            return about
    return 0


@rule
def go_on(m: Workspace, g: GameState, db: Tables, answer: int) -> int:
    """Preview the rest of the player's own ability after this answer, if one is asking."""
    if not g.pc or g.controller != g.to_move or not db.foreseeable[g.ability]:
        return 0
    w = m.world
    copy_bytes(address_of(w.registers), address_of(g.registers), 8 * QUERY_REGISTERS)
    w.noted_player, w.noted_colour = g.noted_player, g.noted_colour
    preview(m, db, m.plan, g.pc, answer, g.holder, g.source)
    return 1


@rule
def plan_pick(m: Workspace, g: GameState, db: Tables, card: int) -> None:
    plan, picked = m.plan, g.choice.picked
    if not go_on(m, g, db, card | picked * int(owner_of(picked) == owner_of(card))):
        held = slots_of(card) & plan.hand * int(owner_of(card) == g.to_move)
        plan.hand ^= held
        if g.step == Step.SET_DOWN:
            plan.lives |= held & g.players[g.to_move].lives
        if g.step == Step.SET_DOWN or g.step == Step.REDRAW:
            plan.tally[Tally.DRAWN] += 1
        else:
            plan.tally[Tally.HAND] -= int(held != 0)


@rule
def plan_triggers(m: Workspace, g: GameState, db: Tables, slot: int) -> None:
    for place in each(waiting_for(g, g.to_move)):
        trigger = g.triggers[place]
        if ref_slot(trigger.source) == slot and db.foreseeable[trigger.ability]:
            preview_ability(m, db, m.plan, trigger.ability, slot, subject_of(g, trigger))


@rule
def plan_play(m: Workspace, g: GameState, db: Tables, slot: int, area: int) -> None:
    """The member enters by baton touch where it can. Each ability that this sets off counts."""
    plan, w, me = m.plan, m.world, g.to_move
    p = w.players[me]
    card, member = entry(db, p, slot), p.members[area]
    old = member.slot
    left = int(old != NO_CARD) << max(old, 0)
    due = energy_due(g, db, slot, area, m.priced_apart)
    m.option.displaced = member.card
    remove_member(m, plan, area)
    add_member(plan, card, area)
    plan.hand ^= 1 << slot
    plan.tally[Tally.HAND] -= 1
    plan.tally[Tally.ENERGY] -= due
    if not card.kinds & ON_ENTERING and not p.listeners & p.cards[Zone.STAGE]:
        return
    p.cards[Zone.HAND] ^= 1 << slot
    p.cards[Zone.STAGE] ^= 1 << slot | left
    p.cards[Zone.WAITING] |= left
    p.cards[Zone.ENTERED] |= 1 << slot
    p.history[Fact.ENTRIES] += 1
    p.energy[Energy.ACTIVE] -= due
    p.energy[Energy.WAITING] += due
    baton_cost = member_value(member, Stat.COST)
    member.slot = slot
    member.flags = Flag.ENTERED | Flag.FROM_HAND | Flag.BATON * int(left != 0)
    member.under = member.energy = 0
    reset_member(db, p, member)
    zero_bytes(address_of(member.aura), STORED_STATS)
    member.baton_from[0], member.baton_cost = old, baton_cost
    preview_card(m, db, plan, slot, ON_ENTERING, 0)
    w.event_player = me
    if p.listeners & left:
        w.event, w.event_cards, w.event_detail = Event.DISCARD, owned(me, left), 1 << Zone.STAGE
        preview_card(m, db, plan, old, 0, Event.DISCARD)
    w.event, w.event_cards = Event.ENTER, owned(me, 1 << slot)
    w.event_detail = 1 << area | int(left != 0) << DETAIL_SHIFT
    for listener in each(p.listeners & p.cards[Zone.STAGE]):
        preview_card(m, db, plan, listener, 0, Event.ENTER)
    copy_bytes(address_of(p), address_of(g.players[me]), CHANGING_BYTES)


@rule
def write_changes(m: Workspace, db: Tables) -> None:
    """Most actions leave one half of the outlook as it is, and that half is not worked out."""
    option, plan, now, about, gained = m.option, m.plan, m.now, m.option.about, m.margins
    subtract_lanes(address_of(option.tally), address_of(plan.tally), address_of(now.tally))
    subtract_lanes(address_of(gained), address_of(plan.power), address_of(now.power))
    about[About.HEARTS] = sum_lanes(address_of(gained), HEART_LANES)
    about[About.BLADES] = gained[Power.BLADES]
    about[About.SCORE] = gained[Power.SCORE]
    about[About.COST] = gained[Power.COST]
    about[About.LATER] = gained[Power.LATER_ENERGY] + gained[Power.LATER_CARDS]
    about[About.ENERGY_LEFT] = plan.tally[Tally.ENERGY]

    outlook, before = address_of(option.outlook), address_of(m.situation.outlook)
    copy_bytes(outlook, before, LANE_BYTES)
    lives, cards = m.world.players[m.world.to_move].lives, plan.hand ^ now.hand | plan.offered
    changed = unequal_lanes(address_of(plan.power), address_of(now.power))
    energy = plan.tally[Tally.ENERGY] ^ now.tally[Tally.ENERGY]
    energy |= plan.tally[Tally.ALL_ENERGY] ^ now.tally[Tally.ALL_ENERGY]
    stage = has(changed, Power.COST) | plan.closed ^ now.closed
    if changed & LIVE_LANES | cards & lives:
        write_chances(m, db, plan, option.outlook)
    if energy | stage | cards & ~lives:
        write_growth(m, plan, option.outlook)
    about[About.SET_CHANCE] = option.outlook[Outlook.SET_CHANCE]
    about[About.SET_SCORE] = option.outlook[Outlook.SET_SCORE]
    subtract_lanes(outlook, outlook, before)


@rule
def write_card(m: Workspace, g: GameState, db: Tables, owner: int, slot: int) -> None:
    p, about, now = g.players[owner], m.option.about, m.now
    m.option.card = p.ids[slot]
    about[About.THEIRS] = int(owner != g.to_move)
    if has(p.cards[Zone.STAGE], slot):
        member = p.members[area_of(p, slot)]
        sign = 1 - 2 * (member.flags & Flag.WAITING)
        about[About.STAGE_BLADES] = sign * member_value(member, Stat.BLADES)
        return
    if owner != g.to_move:
        return
    is_live, cost = has(p.lives, slot), entry(db, p, slot).values[Stat.COST]
    others = now.hand & ~(1 << slot) & (p.lives if is_live else ~p.lives)
    about[About.COPIES] = count(others & copies_of(p, slot))
    about[About.PEERS] = count(costing(p, others, cost - 2, cost + 2))
    if is_live:
        add_lanes(address_of(m.margins), address_of(now.power), live_power(m, db, slot))
        about[About.LIVE_CHANCE] = clear_chance(m, db, 0)
        about[About.LIVE_MARGIN] = spare_hearts(m)
    else:
        costs, energy = now.costs, now.tally[Tally.ALL_ENERGY] + 1
        about[About.BEYOND] = max(0, cost - max(costs[0], costs[1], costs[2]) - energy)
        about[About.STEP] = max(-2, min(cost - min(costs[0], costs[1], costs[2]), energy))
