"""Checks that the open decision is one that the step, the play or the ability could have asked."""

from llgym.cards.linker import option_texts
from llgym.core.card_tables import Instruction, Tables
from llgym.core.codes import MAY_PASS, Answer, EnergyJob, Pick, Purpose, Trait, Zone
from llgym.core.opcodes import SUBJECT_REGISTER, Op
from llgym.core.primitives import count, each
from llgym.engine.abilities.interpreter import prompt_for
from llgym.engine.abilities.trigger_order import trigger_options, waiting_for
from llgym.engine.rules.decisions import ask, offer_cards
from llgym.engine.rules.energy import JOBS_FROM_ZONE, kinds_for
from llgym.engine.rules.main_phase import offer_main_phase, usable_abilities
from llgym.engine.state.card_sets import has, owned, owner_of
from llgym.engine.state.lookups import entry
from llgym.engine.state.packed import ref_slot
from llgym.engine.state.record import (
    ACTIVATE_BLOCK,
    CHECKED_STEPS,
    NO_CARD,
    GameState,
    PlayStep,
    Prompt,
    Step,
)
from llgym.engine.state.visibility import rival_row, rival_slot
from llgym.game.records.soundness.board import are_cards, can_resolve, dealt_to
from llgym.game.records.soundness.ranges import ANY_CARDS, require

_MISMATCH = "its decision does not belong to its step"
_LARGEST_AMOUNT = 1 << 15
# Each block of answers ends where the next begins.
_ANSWER_STARTS = [*sorted({v for k, v in vars(Answer).items() if k.isupper()}), 63]
_PICKED_FROM = {
    Step.REDRAW: Zone.HAND,
    Step.SET_DOWN: Zone.HAND,
    Step.SUBSTITUTE: Zone.LIVE,
    Step.PLACE: Zone.WAITING,
}
_PLAY_PROMPTS = {
    PlayStep.TAKE_OPTION: Prompt.YES_NO,
    PlayStep.SECOND_BATON: Prompt.BATON,
    PlayStep.PAY: Prompt.CARDS,
    PlayStep.ENTER: Prompt.ENERGY,
}
_ON_BITS = {Op.BOTH, Op.EITHER, Op.WITHOUT, Op.SHARING, Op.ASK, Op.MOVE, Op.CHOOSE_EITHER}


def check_decision(g: GameState, db: Tables) -> None:
    require(are_cards(g, g.choice.picked), "it has picked a card that it lacks")
    if g.pc:
        _check_ability(g, db)
    if g.play.step:
        _check_play(g, db)
    if g.status:
        require(not g.prompt and _offers(g, 1 << Answer.PASS), "it is over, and asks on")
    elif g.pc:
        require(has(CHECKED_STEPS, g.step), _MISMATCH)
        require(_ability_asks(g, db), "its decision does not belong to its ability")
    elif g.play.step:
        require(_play_asks(g), "its decision does not belong to the member being played")
    else:
        require(_step_asks(g), _MISMATCH)
    if g.prompt == Prompt.CARDS:
        _check_choice(g)
    elif g.prompt == Prompt.ENERGY:
        _check_energy_job(g)


def offer_again(g: GameState, db: Tables) -> None:
    """Work out the answers that follow from the cards, which a user may have moved."""
    player = g.to_move
    if g.prompt == Prompt.MAIN:
        offer_main_phase(g, db)
    elif g.prompt == Prompt.CARDS:
        offer_cards(g, player, g.purpose)
    elif g.prompt == Prompt.ENERGY:
        energy = g.players[player].energy
        kinds = sum(1 << kind for kind in each(kinds_for(g.energy_job)) if energy[kind])
        ask(g, player, g.prompt, g.purpose, kinds << Answer.ENERGY)
    elif g.prompt == Prompt.WHICH_ACTIVATED:
        options = usable_abilities(g, db, player, g.source)
        ask(g, player, g.prompt, Purpose.OTHER, options << Answer.OPTION)
    elif g.prompt == Prompt.WHICH_TRIGGER:
        ask(g, player, g.prompt, Purpose.OTHER, trigger_options(g, db, -1) << Answer.OPTION)


def _offers(g: GameState, allowed: int, block: int = 0) -> bool:
    """Whether it offers something, and nothing but these answers of one block."""
    legal = g.legal[:]
    offered = legal.pop(block)
    return offered != 0 and not offered & ~allowed and not any(legal)


def _answers(g: GameState, base: int, may_pass: bool) -> bool:
    """Whether it asks for one of the block of answers that begins at `base`."""
    stop = _ANSWER_STARTS[_ANSWER_STARTS.index(base) + 1]
    return g.answer_base == base and _offers(g, (1 << stop) - (1 << base) | may_pass)


def _picks_from(g: GameState, zone: int) -> bool:
    """Whether the actor is picking cards of their own from this zone."""
    choice, cards = g.choice, g.players[g.actor].cards[zone]
    return (
        g.prompt == Prompt.CARDS
        and not choice.candidates[1 - g.actor]
        and not (choice.candidates[g.actor] | choice.picked) & ~owned(g.actor, cards)
        and not choice.flags & Pick.ORDERED
    )


def _step_asks(g: GameState) -> bool:
    if g.prompt in (Prompt.TRIGGER, Prompt.WHICH_TRIGGER):
        checked, places = bool(has(CHECKED_STEPS, g.step)), each(waiting_for(g, g.to_move))
        sources = sum({1 << ref_slot(g.triggers[place].source) for place in places})
        if g.prompt == Prompt.TRIGGER:
            return checked and _offers(g, sources, ACTIVATE_BLOCK)
        return checked and bool(has(sources, g.source)) and g.controller == g.to_move
    if g.to_move != g.actor:
        return False
    if g.step == Step.MAIN:
        activating = g.prompt == Prompt.WHICH_ACTIVATED and g.controller == g.actor
        return g.prompt == Prompt.MAIN or activating
    if g.step == Step.SURPLUS:
        return g.prompt == Prompt.COLOUR and _answers(g, Answer.COLOUR, False)
    if g.step == Step.PLACE:
        kept = g.registers[SUBJECT_REGISTER]
        if kept <= 0 or kept & ~owned(g.actor, g.players[g.actor].cards[Zone.LIVE]):
            return False
    return g.step in _PICKED_FROM and _picks_from(g, _PICKED_FROM[g.step])


def _check_play(g: GameState, db: Tables) -> None:
    p, play = g.players[g.actor], g.play
    members = (p.cards[Zone.HAND] | p.cards[Zone.HELD]) & ~p.lives
    has_option = entry(db, p, play.slot).traits & Trait.PLAY_OPTION
    require(
        g.step == Step.MAIN
        and has(members, play.slot)
        and (has_option or play.step != PlayStep.TAKE_OPTION)
        and (not g.pc or play.step == PlayStep.BATON),
        "it is playing a card that cannot be played",
    )


def _play_asks(g: GameState) -> bool:
    if g.prompt != _PLAY_PROMPTS.get(g.play.step) or g.to_move != g.actor:
        return False
    if g.prompt == Prompt.CARDS:
        return _picks_from(g, Zone.STAGE)
    return g.prompt == Prompt.ENERGY or _answers(g, Answer.YES, True)


def code_of(db: Tables, ability: int) -> list[Instruction]:
    """An ability's instructions, up to its END."""
    start = end = db.abilities[ability].code
    while db.code[end].op != Op.END:
        end += 1
    return db.code[start:end]


def _check_ability(g: GameState, db: Tables) -> None:
    ability, dealt = db.abilities[g.ability], dealt_to(g.players[g.controller])
    require(can_resolve(db, g.ability), "it is resolving an ability that no card has")
    code = code_of(db, g.ability)
    require(0 <= g.pc - ability.code <= len(code), "it is not within its ability")
    holder = g.source if g.holder == NO_CARD else g.holder
    require(has(dealt, g.source) and has(dealt, holder), "its ability belongs to no card")
    cards = ability.set_registers | 1 << SUBJECT_REGISTER
    amounts = ability.named_registers & ~cards
    for register in {step.register for step in code} | {*each(cards | amounts)}:
        value = g.registers[register]
        if has(cards, register):
            fits = are_cards(g, value)
        elif any(step.register == register and step.op in _ON_BITS for step in code):
            fits = 0 <= value <= ANY_CARDS
        else:
            fits = (
                -_LARGEST_AMOUNT
                < value
                <= (_LARGEST_AMOUNT if has(amounts, register) else ANY_CARDS)
            )
        require(fits, "its ability remembers something that it cannot have seen")


def _ability_asks(g: GameState, db: Tables) -> bool:
    ability = db.abilities[g.ability]
    if g.prompt == Prompt.USE_TRIGGER:
        at_start = g.pc in (ability.code, ability.unpaid) and not g.result
        return at_start and _offers(g, 1 << Answer.PASS | 1 << Answer.YES)
    if g.pc == ability.code:
        return False
    op, arg = db.code[g.pc - 1].op, db.code[g.pc - 1].arg
    if op == Op.ASK:
        base = arg & ~MAY_PASS
        options = len(option_texts(g.pc)) if base == Answer.OPTION else 0
        if options and g.legal[0] >> base + options:
            return False
        return g.prompt == prompt_for(base) and _answers(g, base, arg != base)
    if op == Op.ENERGY:
        return g.prompt == Prompt.ENERGY and 0 <= g.result <= _LARGEST_AMOUNT
    return op in (Op.CHOOSE, Op.CHOOSE_EITHER, Op.SUBSTITUTE) and g.prompt == Prompt.CARDS


def _check_choice(g: GameState) -> None:
    choice, owner = g.choice, owner_of(g.choice.picked)
    owners = {player for player in range(2) if choice.candidates[player]}
    require(
        all(are_cards(g, owned(player, choice.candidates[player])) for player in owners)
        and 0 < choice.left <= sum(map(count, choice.candidates))
        and (not choice.picked or owners == {owner})
        and (len(owners) == 1 or choice.left == 1)
        and not choice.picked & choice.candidates[owner],
        "its choice of cards cannot be made",
    )
    rival = g.players[1 - g.to_move]
    for slot in each(choice.candidates[1 - g.to_move]):
        require(rival_slot(rival, rival_row(rival, slot)) == slot, "it offers a hidden card")


def _check_energy_job(g: GameState) -> None:
    p = g.players[g.to_move]
    available = sum(p.energy[kind] for kind in each(kinds_for(g.energy_job)))
    require(
        g.energy_player == g.to_move
        and has(JOBS_FROM_ZONE, g.energy_job)
        and 0 < g.energy_left <= available
        and (g.energy_job != EnergyJob.PUT_UNDER or p.members[g.energy_area].slot != NO_CARD),
        "it is moving energy that it lacks",
    )
