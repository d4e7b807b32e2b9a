"""The instructions that only read the game: selectors, amounts and conditions."""

from llgym.core.card_tables import Instruction, Tables
from llgym.core.codes import (
    ALL_AREAS,
    CAUSE_GROUPS,
    HISTORY,
    Fact,
    FactFamily,
    Flag,
    Relation,
    Stat,
    Zone,
)
from llgym.core.opcodes import EFFECT, FAMILY_BITS, Family, Op, Who
from llgym.core.primitives import count, each, inline, lowest, never_inline, out_of_line, rule
from llgym.core.records import bit_set
from llgym.engine.state.card_sets import has, narrowed, owned, owner_of, slots_of
from llgym.engine.state.limits import fail
from llgym.engine.state.lookups import active_player, entry, in_table
from llgym.engine.state.modifiers import modified_slots
from llgym.engine.state.printed import costing_less, one_of_each, with_later_copies
from llgym.engine.state.record import (
    NO_CARD,
    STEPS_OUTSIDE_LIVES,
    Energy,
    Fault,
    GameState,
    Player,
    Step,
)
from llgym.engine.state.stats import gifted_slots, stat_of, total_score, yell_size
from llgym.engine.state.tags import commonest, distinct, sharing, tag_count

FROM_MEMBERS = bit_set(Relation.BENEATH, Relation.BATON_FROM, Relation.READIERS)


@rule
def player_meant(g: GameState, controller: int, who: int) -> int:
    return g.noted_player if who == Who.NOTED else controller ^ who


@rule
def evaluate(
    g: GameState, db: Tables, pc: int, value: int, controller: int, holder: int, source: int
) -> tuple[int, int]:
    """Run from `pc` to the next instruction with an effect, with `value` in the accumulator.

    Returns where that is, and the accumulator.
    """
    out_of_line()
    while not db.code[pc].op & EFFECT:
        query = db.code[pc]
        pc += 1
        if query.op == Op.JUMP_UNLESS:
            pc = pc if value else query.arg
        elif query.op == Op.JUMP:
            pc = query.arg
        elif query.op == Op.STORE:
            g.registers[query.arg] = value
        else:
            value = outcome(g, db, query, value, controller, holder, source)
    return pc, value


@rule
def outcome(
    g: GameState, db: Tables, query: Instruction, value: int, you: int, holder: int, source: int
) -> int:
    """The accumulator after one query."""
    inline()
    op, arg = query.op, query.arg
    operand = g.registers[query.register] + query.constant
    if op == Op.LOAD:
        return operand
    if op == Op.ZONE:
        player = player_meant(g, you, query.who)
        return owned(player, g.players[player].cards[arg])
    if op == Op.THIS:
        slot = source if arg else holder
        return 0 if slot == NO_CARD else owned(you, 1 << slot)
    if op == Op.COUNT:
        doubled = counted_twice(g, db, value, you, holder, source) if arg else 0
        return count(slots_of(value)) + doubled
    if op == Op.FACT:
        return fact(g, db, player_meant(g, you, query.who), arg)
    if op == Op.FILTER:
        return filtered(g, db, value, arg, operand)
    if op == Op.NOTE_COLOUR:
        g.noted_colour = value
        return value
    if op == Op.NOTE_PLAYER:
        g.noted_player = you ^ value
        return value
    if op == Op.AT_LEAST:
        return int(value >= operand)
    if op == Op.AT_MOST:
        return int(value <= operand)
    if op == Op.EQUAL:
        return int(value == operand)
    if op == Op.ADD:
        return value + operand
    if op == Op.SUBTRACT:
        return value - operand
    if op == Op.MULTIPLY:
        return value * operand
    if op == Op.DIVIDE:
        return value // max(operand, 1)
    if op == Op.MIN:
        return min(value, operand)
    if op == Op.MAX:
        return max(value, operand)
    if op == Op.SHIFT:
        return value << operand
    if op == Op.EITHER:
        return value | operand
    if op == Op.BOTH:
        return narrowed(value, operand * int(owner_of(value) == owner_of(operand)))
    if op == Op.WITHOUT:
        return narrowed(value, ~(operand * int(owner_of(value) == owner_of(operand))))
    if op == Op.FIRST:
        return narrowed(value, -value)
    if op == Op.WHERE_ANY and (arg == Stat.AREA_BIT or arg == Stat.FLAGS):
        return narrowed(value, members_with(g.players[owner_of(value)], arg, operand))
    if op & FAMILY_BITS == Family.MEASURE:
        if arg == Stat.COUNTED_SCORE and owner_of(value) != you:
            arg = Stat.SCORE
        return measure(g, db, op, value, arg, operand)
    return inspect(g, db, op, value, arg, operand, query.constant)


@rule
def members_with(p: Player, stat: int, bits: int) -> int:
    """The members whose area, or whose flags, have one of these bits."""
    slots = 0
    for area in range(3):
        member = p.members[area]
        held = member.flags if stat == Stat.FLAGS else 1 << area
        slots |= int(held & bits != 0) << (member.slot & 63)
    return slots & p.cards[Zone.STAGE]


@rule
def filtered(g: GameState, db: Tables, cards: int, table: int, gifted_table: int) -> int:
    """The cards in a table. `gifted_table`, unless 0, is for those that gained a blade heart."""
    never_inline()
    p = g.players[owner_of(cards)]
    kept = 0
    for slot in each(one_of_each(p, slots_of(cards))):
        kept |= in_table(db, table, p.ids[slot]) << slot
    kept = with_later_copies(p, kept)
    if gifted_table:
        for slot in each(cards & gifted_slots(db, p)):
            kept = kept & ~(1 << slot) | in_table(db, gifted_table, p.ids[slot]) << slot
    return narrowed(cards, kept)


@rule
def counted_twice(
    g: GameState, db: Tables, cards: int, controller: int, holder: int, source: int
) -> int:
    """How many of these cards in the controller's success zone are two for the holder's effects."""
    never_inline()
    p = g.players[controller]
    asking = p.ids[source if holder == NO_CARD else holder]
    doubled = 0
    for slot in each(cards & p.cards[Zone.SUCCESS] if owner_of(cards) == controller else 0):
        table = entry(db, p, slot).double_filter
        doubled += in_table(db, table, asking) if table else 0
    return doubled


@rule
def measure(g: GameState, db: Tables, op: int, cards: int, stat: int, bound: int) -> int:
    """Filter cards by a stat, or fold it over them."""
    never_inline()
    player, slots = owner_of(cards), slots_of(cards)
    p = g.players[player]
    result = kept = 0
    if stat == Stat.COST and (op == Op.WHERE_AT_LEAST or op == Op.WHERE_AT_MOST):
        printed = slots & ~p.cards[Zone.STAGE] & ~modified_slots(g, player)
        kept = costing_less(p, printed, bound + int(op == Op.WHERE_AT_MOST))
        kept ^= printed * int(op == Op.WHERE_AT_LEAST)
        slots ^= printed
    for slot in each(slots):
        value = stat_of(g, db, player, slot, stat)
        if op == Op.SUM:
            result += value
        elif op == Op.HIGHEST:
            result = max(result, value)
        elif op == Op.LOWEST:
            result = min(result, value) if slot > lowest(cards) else value
        elif op == Op.UNION:
            result |= value
        elif op == Op.WHERE_ANY:
            kept |= int(value & bound != 0) << slot
        elif op == Op.WHERE_AT_LEAST:
            kept |= int(value >= bound) << slot
        elif op == Op.WHERE_AT_MOST:
            kept |= int(value <= bound) << slot
        else:
            fail(g, Fault.UNHANDLED_INSTRUCTION)
    return result | owned(player, kept)


@rule
def inspect(
    g: GameState, db: Tables, op: int, cards: int, arg: int, operand: int, table: int
) -> int:
    """The rarer queries, on cards' tags, abilities and relations."""
    never_inline()
    player = owner_of(cards)
    p = g.players[player]
    slots = slots_of(cards)
    others = slots_of(operand - table)
    if op == Op.DISTINCT:
        return distinct(db, p, slots, arg, table)
    if op == Op.COMMONEST:
        return commonest(db, p, slots, arg)
    if op == Op.TAG_COUNT:
        return tag_count(db, p, slots, arg)
    if op == Op.SHARING:
        return owned(player, sharing(g, db, cards, operand, arg))
    if op == Op.RELATED:
        return owned(player, related(p, slots, arg))
    found = 0
    if op == Op.EXTENDING:
        for slot in each(slots & ~others):
            if distinct(db, p, others | 1 << slot, arg, table) > count(others):
                found |= 1 << slot
        return owned(player, found)
    if op == Op.ABILITIES:
        for slot in each(slots):
            card = entry(db, p, slot)
            for index in range(card.ability_count):
                if db.abilities[card.first_ability + index].kinds & arg:
                    found |= 1 << index
        return found
    fail(g, Fault.UNHANDLED_INSTRUCTION)
    return 0


@rule
def related(p: Player, slots: int, relation: int) -> int:
    found = 0
    for area in range(3):
        member = p.members[area]
        if member.slot == NO_CARD:
            continue
        linked = member.under
        if relation == Relation.BATON_FROM or relation == Relation.BATON_TO:
            linked = 0
            for index in range(2):
                if member.baton_from[index] != NO_CARD:
                    linked |= 1 << member.baton_from[index]
        elif relation == Relation.READIERS or relation == Relation.READIED:
            linked = member.readied_by
        if has(FROM_MEMBERS, relation):
            found |= linked if has(slots, member.slot) else 0
        elif linked & slots:
            found |= 1 << member.slot
    return found


@rule
def active_energy(p: Player) -> int:
    return p.energy[Energy.ACTIVE] + p.energy[Energy.FROZEN_ACTIVE]


@rule
def all_energy(p: Player) -> int:
    return active_energy(p) + p.energy[Energy.WAITING] + p.energy[Energy.FROZEN_WAITING]


@rule
def causing_slots(g: GameState, player: int) -> int:
    """The player's card whose ability is resolving, if any."""
    if not g.pc or g.controller != player:
        return 0
    return 1 << (g.source if g.holder == NO_CARD else g.holder)


@rule
def cause(g: GameState, db: Tables, player: int) -> int:
    """The kind and groups of the player's ability that is resolving, or 0 if none is."""
    if not causing_slots(g, player):
        return 0
    groups = entry(db, g.players[player], lowest(causing_slots(g, player))).groups
    return db.abilities[g.ability].kinds | groups << CAUSE_GROUPS


@rule
def fact(g: GameState, db: Tables, player: int, which: int) -> int:
    never_inline()
    p = g.players[player]
    if which < HISTORY:
        return p.history[which]
    if which == Fact.ENERGY:
        return all_energy(p)
    if which == Fact.ACTIVE_ENERGY:
        return active_energy(p)
    if which == Fact.ENERGY_DECK:
        return p.energy_deck
    if which == Fact.TOTAL_SCORE:
        return total_score(g, db, player)
    if which == Fact.YELL_SIZE:
        return yell_size(p)
    if which == Fact.TURN:
        return g.turn
    if which == Fact.IS_ACTIVE:
        return int(active_player(g) == player)
    if which == Fact.IN_MAIN_PHASE:
        return int(g.step == Step.MAIN and g.actor == player)
    if which == Fact.IN_LIVE_PHASE:
        return 1 - has(STEPS_OUTSIDE_LIVES, g.step)
    if which == Fact.EVENT:
        return g.event
    if which == Fact.EVENT_CARDS:
        return g.event_cards
    if which == Fact.EVENT_DETAIL:
        return g.event_detail
    if which == Fact.EVENT_IS_THEIRS:
        return int(g.event_player == player)
    if which == Fact.CAUSE:
        return cause(g, db, player)
    if which == Fact.CAUSING_CARD:
        return owned(player, causing_slots(g, player))
    if which & FactFamily.SURPLUS:
        return p.surplus[which - Fact.SURPLUS]
    if which != Fact.OPEN_AREAS and which != Fact.EMPTY_AREAS:
        fail(g, Fault.UNHANDLED_INSTRUCTION)
    closed = 0
    for area in range(3):
        member = p.members[area]
        if member.flags & Flag.ENTERED or (which == Fact.EMPTY_AREAS and member.slot != NO_CARD):
            closed |= 1 << area
    return ALL_AREAS ^ closed
