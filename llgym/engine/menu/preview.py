"""What an ability would do, found by reading its script without playing it.

Conditions and amounts are worked out on a copy of the game, and effects are only counted. Costs are
taken to be paid, and choices to fall on the first cards offered. No hidden card is looked at.
"""

from llgym.core.card_tables import CardEntry, Instruction, Tables
from llgym.core.codes import (
    HEART_KINDS,
    MAY_PASS,
    Answer,
    EnergyJob,
    Flag,
    Kind,
    Place,
    PlayerStat,
    Stat,
    Zone,
)
from llgym.core.opcodes import EFFECT, QUERY_REGISTERS, SUBJECT_REGISTER, Op
from llgym.core.primitives import (
    address_of,
    count,
    each,
    highest,
    lowest,
    out_of_line,
    rule,
    zero_bytes,
)
from llgym.core.vectors import add_lanes, subtract_lanes
from llgym.engine.abilities.continuous import works_here
from llgym.engine.abilities.queries import active_energy, all_energy, evaluate, player_meant
from llgym.engine.abilities.triggers import guard_value, used_up
from llgym.engine.menu.features import (
    PLAN_BYTES,
    Plan,
    Power,
    Tally,
    Workspace,
)
from llgym.engine.state.card_sets import has, owned, owner_of, slots_of
from llgym.engine.state.lookups import area_of, entry
from llgym.engine.state.stats import member_value

MOST_EFFECTS = 24  # a script that goes on for longer is in a loop that only real effects end
MOST_GUESSED = 3
EIGHTHS = 8


@rule
def add_member(plan: Plan, card: CardEntry, area: int) -> None:
    for kind in range(HEART_KINDS):
        plan.power[kind] += card.values[kind]
    plan.power[Power.BLADES] += card.values[Stat.BLADES]
    plan.power[Power.COST] += card.values[Stat.COST]
    plan.power[Power.HEARTS] += card.hearts
    plan.power[Power.MEMBERS] += 1
    plan.costs[area] = card.values[Stat.COST]
    plan.closed |= 1 << area


@rule
def remove_member(m: Workspace, plan: Plan, area: int) -> None:
    power = address_of(plan.power)
    subtract_lanes(power, power, address_of(m.areas[area].power))
    plan.costs[area] = 0
    plan.closed &= ~(1 << area)


@rule
def preview_card(m: Workspace, db: Tables, plan: Plan, slot: int, kinds: int, events: int) -> None:
    """Count a card's abilities that are of these kinds, or that wait for these events."""
    out_of_line()
    w = m.world
    p = w.players[w.to_move]
    card = entry(db, p, slot)
    places = (1 << card.ability_count) - 1 if card.events & events else 0
    for kind in each(kinds):
        places |= card.of_kind[kind]
    for place in each(places):
        number = card.first_ability + place
        ability = db.abilities[number]
        wanted = ability.events & events or (ability.kinds & kinds and works_here(p, ability, slot))
        if not wanted or not db.foreseeable[number] or used_up(p, ability, slot):
            continue
        subject = guard_value(w, db, w.to_move, slot, ability)
        if not subject:
            continue
        if ability.kinds & kinds & ~Kind.LIVE_START or ability.events & events:
            preview_ability(m, db, plan, number, slot, subject)
        if ability.kinds & kinds & Kind.LIVE_START:
            # What it pays is not paid yet, so only its power joins the plan.
            later = m.later
            zero_bytes(address_of(later), PLAN_BYTES)
            preview_ability(m, db, later, number, slot, subject)
            later.power[Power.LATER_ENERGY] = later.tally[Tally.ENERGY]
            later.power[Power.LATER_CARDS] = later.tally[Tally.HAND]
            add_lanes(address_of(plan.power), address_of(plan.power), address_of(later.power))


@rule
def preview_ability(
    m: Workspace, db: Tables, plan: Plan, number: int, slot: int, subject: int
) -> None:
    w = m.world
    zero_bytes(address_of(w.registers), 8 * QUERY_REGISTERS)
    w.registers[SUBJECT_REGISTER] = subject
    w.noted_player = w.to_move
    preview(m, db, plan, db.abilities[number].code, 0, slot, slot)


@rule
def preview(
    m: Workspace, db: Tables, plan: Plan, pc: int, value: int, holder: int, source: int
) -> None:
    """Count the effects from `pc` on, with `value` in the accumulator."""
    out_of_line()
    w = m.world
    me = w.to_move
    p = w.players[me]
    guessed = looked = free_colour = 0
    for _ in range(MOST_EFFECTS):
        if not db.code[pc].op & EFFECT:
            pc, value = evaluate(w, db, pc, value, me, holder, source)
        instruction = db.code[pc]
        pc += 1
        op, arg = instruction.op, instruction.arg
        if op == Op.END or op == Op.DECLINE:
            return
        if op == Op.REFRESH or op == Op.REVEAL:
            continue
        operand = w.registers[instruction.register] + instruction.constant
        mine = player_meant(w, me, instruction.who) == me
        if op == Op.ASK:
            base = arg & ~MAY_PASS
            free_colour |= int(base == Answer.COLOUR)
            if value:
                value = 1 + (min(highest(value), 2) if base == Answer.NUMBER else lowest(value))
        elif op == Op.CHOOSE or op == Op.CHOOSE_EITHER:
            wanted = min(operand, MOST_GUESSED) if op == Op.CHOOSE else 1
            own = slots_of(value) * int(owner_of(value) == me)
            if looked and own & p.cards[Zone.DECK]:
                count_finds(plan, count(own), count(own & p.lives), wanted, looked, p.deck_size)
            elif own & (p.cards[Zone.WAITING] | p.cards[Zone.YELL] | p.cards[Zone.DECK]):
                guessed |= own
            value = first_cards(value, wanted)
            guessed |= own & value
        elif op == Op.LOOK:
            # The whole deck stands in for the cards seen, as its order is hidden.
            value = owned(me, p.cards[Zone.DECK]) if mine else 0
            looked = operand
            guessed |= slots_of(value)
            plan.tally[Tally.LOOKED] += operand
        elif op == Op.TAKE or op == Op.YELL or op == Op.ENERGY or op == Op.GIVE_PLAYER:
            value = count_player_effect(m, plan, instruction, operand) if mine else 0
            plan.tally[Tally.HINDERED] += int(not mine)
        elif op == Op.ARRANGE or op == Op.REPOSITION:
            plan.tally[Tally.MOVED] += 1
        elif op == Op.MOVE or op == Op.GIVE or op == Op.WAIT or op == Op.READY or op == Op.ENTER:
            if owner_of(value) != me:
                plan.tally[Tally.HINDERED] += count(slots_of(value))
            elif op == Op.MOVE:
                count_move(m, plan, slots_of(value), guessed, looked, arg)
            else:
                if op == Op.GIVE and arg == Stat.NOTED_COLOUR:
                    arg = Stat.WILD if free_colour else w.noted_colour
                count_card_effect(m, db, plan, op, slots_of(value), arg, operand)
        else:
            plan.tally[Tally.OTHER] += 1
            value = 0


@rule
def first_cards(cards: int, wanted: int) -> int:
    rest = slots_of(cards)
    for _ in range(wanted):
        rest &= rest - 1
    return owned(owner_of(cards), slots_of(cards) ^ rest)


@rule
def count_finds(plan: Plan, hits: int, lives: int, wanted: int, looked: int, deck: int) -> None:
    plan.tally[Tally.FOUND] += min(EIGHTHS * hits * looked // deck, EIGHTHS * wanted)
    plan.tally[Tally.FOUND_LIVES] += min(EIGHTHS * lives * looked // deck, EIGHTHS * wanted)


@rule
def count_player_effect(m: Workspace, plan: Plan, instruction: Instruction, amount: int) -> int:
    """Returns what the instruction would leave in the accumulator, where that is no card."""
    op, arg, tally = instruction.op, instruction.arg, plan.tally
    if op == Op.TAKE:
        if arg & Place.MASK == Zone.HAND:
            tally[Tally.HAND] += max(amount, 0)
            tally[Tally.DRAWN] += max(amount, 0)
        else:
            tally[Tally.MILLED] += min(amount, 4) if arg & Place.MASK == Zone.WAITING else 0
            tally[Tally.LOOKED] += int(arg & Place.MASK != Zone.WAITING)
    elif op == Op.YELL or (op == Op.GIVE_PLAYER and arg == PlayerStat.YELL_SIZE):
        plan.power[Power.BLADES] += amount
    elif op == Op.GIVE_PLAYER and arg == PlayerStat.TOTAL_SCORE:
        plan.power[Power.SCORE] += amount
    elif op == Op.GIVE_PLAYER:
        barred = arg == PlayerStat.CANNOT_LIVE or arg == PlayerStat.SET_LIMIT
        tally[Tally.BARRED if barred else Tally.OTHER] += 1
    else:
        p = m.world.players[m.world.to_move]
        if arg == EnergyJob.PAY:
            amount = max(0, min(amount, active_energy(p)))
            tally[Tally.ENERGY] -= amount
        elif arg == EnergyJob.READY:
            amount = min(amount, all_energy(p) - active_energy(p))
            tally[Tally.ENERGY] += amount
        elif arg == EnergyJob.RETURN or arg == EnergyJob.PUT_UNDER:
            amount = min(amount, all_energy(p))
            tally[Tally.ALL_ENERGY] -= amount
        elif arg == EnergyJob.ADD_UNDER or arg == EnergyJob.UNDER_TO_DECK:
            tally[Tally.OTHER] += 1
        else:
            amount = min(amount, p.energy_deck)
            tally[Tally.ALL_ENERGY] += amount
            tally[Tally.ENERGY] += amount * int(arg == EnergyJob.ADD_ACTIVE)
        return max(0, amount)
    return 0


@rule
def count_move(m: Workspace, plan: Plan, slots: int, guessed: int, looked: int, place: int) -> None:
    """The `guessed` cards only stand for those that the player would choose."""
    p, tally = m.world.players[m.world.to_move], plan.tally
    for slot in each(slots & p.cards[Zone.STAGE]):
        remove_member(m, plan, area_of(p, slot))
        tally[Tally.RETIRED] += 1
    from_hand = count(slots & p.cards[Zone.HAND])
    tally[Tally.HAND] -= from_hand
    tally[Tally.DISCARDED] += from_hand
    plan.hand &= ~slots | guessed
    moved = min(count(slots), looked) if looked else count(slots)
    if place == Zone.HAND:
        tally[Tally.HAND] += moved
        tally[Tally.RECOVERED] += count(slots & (p.cards[Zone.WAITING] | p.cards[Zone.YELL]))
        plan.hand |= slots & ~guessed
        if slots & guessed and not looked:
            plan.offered |= guessed & ~p.cards[Zone.HAND] & ~p.cards[Zone.STAGE]
    elif place & Place.IN_DECK:
        tally[Tally.DECKED] += moved
    elif place != Zone.WAITING:
        tally[Tally.OTHER] += min(moved, 1)


@rule
def count_card_effect(
    m: Workspace, db: Tables, plan: Plan, op: int, slots: int, stat: int, amount: int
) -> None:
    p, power = m.world.players[m.world.to_move], plan.power
    for slot in each(slots):
        card = entry(db, p, slot)
        member = p.members[area_of(p, slot)]
        active = has(p.cards[Zone.STAGE], slot) & ~member.flags & Flag.WAITING
        if op == Op.ENTER:
            add_member(plan, card, amount & 3)
            plan.tally[Tally.HAND] -= has(p.cards[Zone.HAND], slot)
            return
        if op == Op.WAIT:
            power[Power.BLADES] -= member_value(member, Stat.BLADES) * active
        elif op == Op.READY:
            power[Power.BLADES] += member_value(member, Stat.BLADES) * (1 - active)
        elif not has(p.cards[Zone.STAGE] | p.cards[Zone.LIVE], slot):
            plan.tally[Tally.OTHER] += 1
            return
        elif stat == Stat.SCORE or stat == Stat.KEPT_SCORE:
            power[Power.SCORE] += amount
        elif stat == Stat.BLADES:
            power[Power.BLADES] += amount * active
        elif stat == Stat.BASE_SCORE:
            power[Power.SCORE] += amount - 1 - card.values[Stat.SCORE]
        elif stat == Stat.BASE_NEEDS:
            for kind in range(HEART_KINDS):
                eased = card.values[kind] - db.needs[amount * HEART_KINDS + kind]
                power[Power.COLOURLESS if kind == Stat.WILD else kind] += eased
        elif has(p.lives, slot) and (stat == Stat.WILD or stat == Stat.UNIQUE_ANY):
            power[Power.COLOURLESS] -= amount
        elif 0 <= stat < HEART_KINDS:
            power[stat] += -amount if has(p.lives, slot) else amount
        else:
            plan.tally[Tally.OTHER] += 1
