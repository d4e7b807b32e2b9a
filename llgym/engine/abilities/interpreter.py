"""Runs an ability's instructions, and stops wherever a player has to decide."""

from llgym.core.card_tables import Instruction, Tables
from llgym.core.codes import (
    DETAIL_SHIFT,
    HEART_KINDS,
    MAY_PASS,
    Answer,
    Change,
    Event,
    Place,
    PlayerStat,
    Stat,
    Zone,
)
from llgym.core.opcodes import EFFECT, FAMILY_BITS, QUERY_REGISTERS, SUBJECT_REGISTER, Family, Op
from llgym.core.primitives import (
    Note,
    address_of,
    count,
    each,
    lowest,
    note,
    out_of_line,
    rule,
    zero_bytes,
)
from llgym.core.records import bit_set
from llgym.engine.abilities.continuous import refresh_values
from llgym.engine.abilities.queries import evaluate, player_meant
from llgym.engine.abilities.triggers import announce, borrow, enqueue, fire, holder_of, silenced
from llgym.engine.rules.decisions import ask, choose, choose_either
from llgym.engine.rules.energy import move_energy
from llgym.engine.rules.live import may_succeed, offer_substitute, yell
from llgym.engine.rules.stage import (
    arrange,
    enter_stage,
    give,
    put_under,
    ready_members,
    reposition,
    set_base,
    wait_members,
)
from llgym.engine.rules.zones import look_at_deck, move_cards, move_to_deck, show, take_from_deck
from llgym.engine.state.card_sets import has, nth_bit, owned, owner_of, slots_of
from llgym.engine.state.chance import random_below
from llgym.engine.state.knowledge import Logged, hidden_cards, log_event
from llgym.engine.state.limits import fail, saturated
from llgym.engine.state.lookups import count_use, entry, printed_place
from llgym.engine.state.record import NO_CARD, Fault, GameState, Prompt, TriggerFlag
from llgym.engine.state.stats import stat_of

OVERWRITTEN = bit_set(PlayerStat.YELL_COLOUR, PlayerStat.GIFT_COLOUR, PlayerStat.GIFT_COST)


@rule
def begin_ability(
    g: GameState, db: Tables, player: int, source: int, ability: int, subject: int
) -> None:
    g.controller = player
    g.source = source
    g.holder = holder_of(g.players[player], db.abilities[ability], source)
    g.holder_area = stat_of(g, db, player, g.holder, Stat.AREA_BIT)
    g.ability = ability
    g.pc = db.abilities[ability].code
    g.result = g.choice.picked = g.choice.ordered = 0
    g.noted_player = player
    zero_bytes(address_of(g.registers), 8 * QUERY_REGISTERS)
    g.registers[SUBJECT_REGISTER] = subject
    note(Note.ABILITY, player, 1 << source, ability)


@rule
def finish_ability(g: GameState, db: Tables) -> None:
    p = g.players[g.controller]
    ability = db.abilities[g.ability]
    g.pc = 0
    if db.counting:
        db.uses[g.ability] += 1
    if not has(hidden_cards(p), g.source):
        number = printed_place(db, p, g.source, g.ability)
        log_event(g, Logged.RESOLVED, g.controller, 1 << g.source, number, 0)
    if g.holder == NO_CARD:
        return
    if ability.limit:
        count_use(p, ability.counter, g.source)
    # 11.1.3: an ability with two keywords is of both kinds, whichever made it trigger.
    detail = g.holder_area | ability.kinds << DETAIL_SHIFT  # Q255
    announce(g, db, Event.RESOLVED, g.controller, 1 << g.holder, detail)


@rule
def run_ability(g: GameState, db: Tables) -> None:
    out_of_line()
    while g.pc and not g.prompt and not g.status:
        pc = g.pc
        if not db.code[pc].op & EFFECT:
            pc, g.result = evaluate(g, db, pc, g.result, g.controller, g.holder, g.source)
        g.pc = pc + 1
        instruction = db.code[pc]
        op = instruction.op
        if op == Op.END:
            finish_ability(g, db)
        elif op == Op.DECLINE:
            g.pc = 0
            note(Note.DECLINED, g.controller, 1 << g.source, g.ability)
        elif op == Op.REFRESH:
            refresh_values(g, db)
        elif op & FAMILY_BITS == Family.QUESTION:
            put_question(g, instruction)
        else:
            take_effect(g, db, instruction)
            if op != Op.TAKE and op != Op.ENERGY and op != Op.MOVE:
                g.stale |= Change.VALUES | Change.SURPLUS


@rule
def put_question(g: GameState, instruction: Instruction) -> None:
    player = player_meant(g, g.controller, instruction.who)
    operand = g.registers[instruction.register] + instruction.constant
    arg, purpose = instruction.arg, instruction.purpose
    if instruction.op == Op.CHOOSE:
        choose(g, player, g.result, operand, arg, purpose)
    elif instruction.op == Op.CHOOSE_EITHER:
        choose_either(g, player, g.result, operand, arg, purpose)
    elif instruction.op != Op.ASK:
        fail(g, Fault.UNHANDLED_INSTRUCTION)
    elif g.result:
        base = arg & ~MAY_PASS
        g.answer_base = base
        g.choice.picked = operand
        answers = g.result << base | int(arg & MAY_PASS != 0)
        ask(g, player, prompt_for(base), purpose, answers)


@rule
def prompt_for(base: int) -> int:
    if base == Answer.YES:
        return Prompt.YES_NO
    if base == Answer.OPTION:
        return Prompt.OPTION
    if base == Answer.COLOUR:
        return Prompt.COLOUR
    if base == Answer.PLAYER:
        return Prompt.PLAYER
    if base == Answer.DECK_END:
        return Prompt.DECK_END
    return Prompt.NUMBER if base == Answer.NUMBER else Prompt.AREA


@rule
def take_effect(g: GameState, db: Tables, instruction: Instruction) -> None:
    """Carry out one instruction, leaving the cards that it affected in `g.result`."""
    out_of_line()
    op, arg = instruction.op, instruction.arg
    operand = g.registers[instruction.register] + instruction.constant
    player = player_meant(g, g.controller, instruction.who)
    if op == Op.TAKE:
        g.result = owned(player, take_from_deck(g, db, player, operand, arg))
    elif op == Op.LOOK:
        slots = look_at_deck(g, db, g.controller, player, operand, arg & Place.FROM_BOTTOM)
        g.result = owned(player, slots)
    elif op == Op.ENERGY:
        move_energy(g, db, player, arg, operand, g.result)
    elif op == Op.GIVE_PLAYER:
        rules = g.players[player].rules
        rules[arg] = operand if has(OVERWRITTEN, arg) else saturated(rules[arg] + operand)
    elif op == Op.ARRANGE:
        g.result = owned(player, arrange(g, db, player, operand))
    elif op == Op.YELL:
        g.result = owned(player, yell(g, db, player, operand))
    elif op == Op.DELAY:
        enqueue(g, g.controller, g.source, arg, 0, TriggerFlag.DORMANT | TriggerFlag.GONE)
    elif op == Op.LOSE_SURPLUS:
        g.result = g.players[player].surplus[Stat.WILD]
        zero_bytes(address_of(g.players[player].surplus), HEART_KINDS)
    elif op == Op.SUBSTITUTE:
        offer_substitute(g, db, player, slots_of(g.result))
    elif op & FAMILY_BITS != Family.ON_CARDS:
        fail(g, Fault.UNHANDLED_INSTRUCTION)
    elif g.result:
        owner = owner_of(g.result)
        slots = affect_cards(g, db, instruction, player, owner, slots_of(g.result), operand)
        g.result = owned(owner, slots)


@rule
def affect_cards(
    g: GameState,
    db: Tables,
    instruction: Instruction,
    actor: int,
    owner: int,
    slots: int,
    operand: int,
) -> int:
    op, arg = instruction.op, instruction.arg
    p = g.players[owner]
    if op == Op.GIVE:
        return give(g, owner, slots, g.noted_colour if arg == Stat.NOTED_COLOUR else arg, operand)
    if op == Op.MOVE:
        if arg == Zone.UNDER:
            return put_under(g, db, owner, slots, operand)
        if arg & Place.IN_DECK:
            move_to_deck(g, db, actor, owner, slots, arg, operand)
            return slots
        if arg == Zone.SUCCESS:
            slots = may_succeed(db, p, slots)
        move_cards(g, db, owner, slots, arg)
    elif op == Op.REVEAL:
        show(p, slots)
        note(Note.REVEALED, owner, slots, 0)
        log_event(g, Logged.REVEALED, owner, slots, count(slots), 0)
    elif op == Op.WAIT:
        return wait_members(g, db, owner, slots)
    elif op == Op.READY:
        return ready_members(g, db, owner, slots)
    elif op == Op.SET_BASE:
        set_base(db, p, slots, arg, operand)
    elif (op == Op.ENTER or op == Op.REPOSITION) and not 0 <= operand < 3:
        fail(g, Fault.BROKEN_INVARIANT)  # an edited game may remember anything
    elif op == Op.ENTER:
        enter_stage(g, db, owner, lowest(slots), operand, arg, 0)
    elif op == Op.REPOSITION:
        on_stage = has(p.cards[Zone.STAGE], lowest(slots))
        return reposition(g, db, owner, lowest(slots), operand) if on_stage else 0
    elif op == Op.FIRE:
        for slot in each(slots):
            if not silenced(g, db, owner, slot, arg):
                fire(g, db, owner, slot, operand)
    elif op == Op.BORROW:
        borrow(g, db, entry(db, p, lowest(slots)).first_ability + operand)
    elif op == Op.SAMPLE:
        return sample(g, slots, operand)
    else:
        fail(g, Fault.UNHANDLED_INSTRUCTION)
    return slots


@rule
def sample(g: GameState, slots: int, wanted: int) -> int:
    """Cards picked without looking (4.11.2)."""
    picked = 0
    for _ in range(min(wanted, count(slots))):
        rest = slots ^ picked
        picked |= 1 << nth_bit(rest, random_below(g, count(rest)))
    return picked
