"""What a game in the middle of a step holds beyond a position's other keys.

Everything goes by name, apart from slots and action ids, which never change. A key that is added
here needs a default, which is what the positions stored before it will get.
"""

from collections.abc import Iterable
from typing import Annotated, Any

import msgspec

from llgym.cards.linker import register_names
from llgym.core.codes import AREAS, COLOUR_COUNT, SLOTS, Change, EnergyJob, Pick, Purpose, Zone
from llgym.core.opcodes import SUBJECT_REGISTER
from llgym.core.primitives import each
from llgym.core.records import code_names
from llgym.engine.abilities.triggers import subject_code, subject_of
from llgym.engine.observation.board import phase_of
from llgym.engine.observation.layout import Phase
from llgym.engine.state.card_sets import owned, owner_of, slots_of
from llgym.engine.state.packed import action_block, action_index, card_ref, ref_owner, ref_slot
from llgym.engine.state.record import (
    ACTION_COUNT,
    BLOCK_SIZE,
    MAX_ORDERED,
    MAX_TRIGGERS,
    NO_CARD,
    NOBODY,
    RESULT_PROMPTS,
    VALUE_LIMIT,
    GameState,
    PlayStep,
    Prompt,
    Status,
    Step,
    Trigger,
    TriggerFlag,
)
from llgym.engine.state.visibility import UNDER_NOBODY, visible_group
from llgym.game.actions import legal_ids
from llgym.game.positions import references
from llgym.game.positions.checking import at_most, between, one_of, refuse
from llgym.game.positions.schema import AbilityName, Area, EnergyCount, Keys, Seat, Whole
from llgym.game.positions.vocabulary import PICKING_STEPS
from llgym.game.records.one_record import tables
from llgym.utils.messages import Message

WHERE = "position.in_progress"
_LARGEST_NUMBER = (1 << 31) - 1


def _name_in(codes: Any) -> msgspec.Meta:
    return one_of(code_names(codes).values())


Slot = Annotated[int, between(0, SLOTS - 1)]
Slots = Annotated[list[Slot], at_most(SLOTS)]


class Cards(Keys):
    player: Seat
    slots: Slots


Value = Annotated[int, between(-_LARGEST_NUMBER, _LARGEST_NUMBER)] | Cards


class Source(Keys):
    player: Seat
    slot: Slot


class Decision(Keys):
    prompt: Annotated[str, _name_in(Prompt)]
    purpose: Annotated[str, _name_in(Purpose)]
    legal: Annotated[list[Annotated[int, between(0, ACTION_COUNT - 1)]], at_most(ACTION_COUNT)]
    first_answer: Annotated[int, between(0, BLOCK_SIZE - 1)] = 0


class Resolving(Keys):
    ability: AbilityName
    step: str
    holder: Slot | None = None
    areas: list[Area] = []
    remembered: dict[str, Value] = {}
    result: Value = 0
    noted_colour: Annotated[int, between(0, COLOUR_COUNT - 1)] = 0
    noted_player: Seat = 0


class Choosing(Keys):
    candidates: Annotated[list[Slots], at_most(2)]  # by owner
    left: Whole
    flags: list[Annotated[str, _name_in(Pick)]] = []


class Playing(Keys):
    step: Annotated[str, _name_in(PlayStep)]
    slot: Slot
    area: Area
    price: Whole
    batons: list[Area] = []


class MovingEnergy(Keys):
    job: Annotated[str, _name_in(EnergyJob)]
    player: Seat
    left: EnergyCount
    area: Area


class Waiting(Keys):
    ability: AbilityName
    source: Source
    subject: Value = 0
    repeats: Annotated[int, between(1, VALUE_LIMIT)] = 1
    flags: list[Annotated[str, _name_in(TriggerFlag)]] = []


class Leftovers(Keys):
    """What a player has only in the middle of a step."""

    under_nobody: Slots = []
    loose_energy: EnergyCount = 0
    yell_score: Whole = 0


class InProgress(Keys):
    step: Annotated[str, _name_in(Step)]
    actor: Seat
    status: Annotated[str, _name_in(Status)] = "playing"
    winner: Seat | None = None
    decision: Decision | None = None
    source: Source | None = None
    resolving: Resolving | None = None
    choosing: Choosing | None = None
    picked: Value = 0
    picked_in_order: Annotated[list[Slot], at_most(MAX_ORDERED)] = []
    playing: Playing | None = None
    moving_energy: MovingEnergy | None = None
    triggers: Annotated[list[Waiting], at_most(MAX_TRIGGERS)] = []
    may_keep: list[Seat] = []
    have_kept: list[Seat] = []
    keeping: Value = 0
    players: Annotated[list[Leftovers], at_most(2)] = []
    check: str = ""


def value_of(bits: int, is_cards: bool = True) -> int | Cards:
    """A register's content. Numbers past 32 bits are card sets too, and would not survive JSON."""
    if bits > (0 if is_cards else _LARGEST_NUMBER):
        return Cards(owner_of(bits), list(each(slots_of(bits))))
    return bits


def areas_in(bits: int) -> list[str]:
    return [AREAS[area] for area in each(bits)]


def _flag_names(codes: Any, bits: int) -> list[str]:
    return [name for bit, name in code_names(codes).items() if bits & bit]


def _ability_name(ability: int) -> AbilityName:
    return AbilityName(**references.write_ability(ability))


def write_progress(g: GameState) -> InProgress:
    """It leaves out what remains in the record from earlier steps."""
    stored = InProgress(code_names(Step)[g.step], g.actor, code_names(Status)[g.status])
    stored.winner = None if g.winner == NOBODY else g.winner
    choice, play = g.choice, g.play
    resolving = g.pc and not g.status
    if g.prompt and not g.status:
        prompt, purpose = code_names(Prompt)[g.prompt], code_names(Purpose)[g.purpose]
        first_answer = g.answer_base * (RESULT_PROMPTS >> g.prompt & 1)
        stored.decision = Decision(prompt, purpose, legal_ids(g), first_answer)
    if resolving or g.prompt in (Prompt.WHICH_ACTIVATED, Prompt.WHICH_TRIGGER):
        stored.source = Source(g.controller, g.source)
    if resolving:
        stored.resolving = _write_resolving(g)
    if resolving or g.prompt == Prompt.CARDS or g.step in PICKING_STEPS:
        stored.picked = value_of(choice.picked)
        stored.picked_in_order = choice.order[: choice.ordered]
    if g.prompt == Prompt.CARDS:
        candidates = [list(each(slots)) for slots in choice.candidates]
        stored.choosing = Choosing(candidates, choice.left, _flag_names(Pick, choice.flags))
    if play.step:
        step, area = code_names(PlayStep)[play.step], AREAS[play.area]
        stored.playing = Playing(step, play.slot, area, play.price, areas_in(play.batons))
    if g.prompt == Prompt.ENERGY:
        job, area = code_names(EnergyJob)[g.energy_job], AREAS[g.energy_area]
        stored.moving_energy = MovingEnergy(job, g.energy_player, g.energy_left, area)
    stored.triggers = [_write_trigger(g, trigger) for trigger in g.triggers[: g.trigger_count]]
    if phase_of(g) == Phase.VERDICT and g.step not in (Step.SUCCESS, Step.VERDICT):
        stored.may_keep, stored.have_kept = list(each(g.keepers)), list(each(g.placers))
    if g.step == Step.PLACE:
        stored.keeping = value_of(g.registers[SUBJECT_REGISTER])
    stored.players = [
        Leftovers(list(each(visible_group(p, UNDER_NOBODY))), p.loose_energy, p.yell_score)
        for p in g.players
    ]
    return stored


def _write_resolving(g: GameState) -> Resolving:
    ability = tables().abilities[g.ability]
    offset = g.pc - ability.code
    return Resolving(
        _ability_name(g.ability),
        references.step_names(g.ability)[offset],
        holder=None if g.holder == NO_CARD else g.holder,
        areas=areas_in(g.holder_area),
        remembered={
            name: value_of(g.registers[register], bool(ability.set_registers >> register & 1))
            for name, register in _remembered(g.ability, offset).items()
        },
        result=value_of(g.result, is_cards=False),
        noted_colour=g.noted_colour,
        noted_player=g.noted_player,
    )


def _remembered(ability: int, offset: int) -> dict[str, int]:
    """The registers that are still needed, and the others that a `complete` observation shows."""
    return register_names(ability) | references.needed_registers(ability, offset)


def _write_trigger(g: GameState, trigger: Trigger) -> Waiting:
    return Waiting(
        _ability_name(trigger.ability),
        Source(ref_owner(trigger.source), ref_slot(trigger.source)),
        value_of(subject_of(g, trigger)),
        trigger.repeats,
        _flag_names(TriggerFlag, trigger.flags),
    )


def _bit_set(members: Iterable[int]) -> int:
    return sum({1 << member for member in members})


def _bits(value: int | Cards) -> int:
    return owned(value.player, _bit_set(value.slots)) if isinstance(value, Cards) else value


def _area_bits(areas: list[str]) -> int:
    return _bit_set(map(AREAS.index, areas))


def _code(codes: Any, name: str) -> int:
    return getattr(codes, name.upper())


def _flags(codes: Any, names: Iterable[str]) -> int:
    return sum({_code(codes, name) for name in names})


def read_progress(g: GameState, stored: InProgress) -> None:
    """Complete a record that holds the position's other keys."""
    g.step, g.actor, g.status = _code(Step, stored.step), stored.actor, _code(Status, stored.status)
    g.winner = NOBODY if stored.winner is None else stored.winner
    g.stale = Change.ALL
    choice, play = g.choice, g.play
    if decision := stored.decision:
        g.prompt, g.purpose = _code(Prompt, decision.prompt), _code(Purpose, decision.purpose)
        g.answer_base = decision.first_answer
        for action in decision.legal:
            g.legal[action_block(action)] |= 1 << action_index(action)
    if stored.source:
        g.controller, g.source = stored.source.player, stored.source.slot
    choice.picked, choice.ordered = _bits(stored.picked), len(stored.picked_in_order)
    choice.order[: choice.ordered] = stored.picked_in_order
    if choosing := stored.choosing:
        choice.left, choice.flags = choosing.left, _flags(Pick, choosing.flags)
        for owner, slots in enumerate(choosing.candidates):
            choice.candidates[owner] = _bit_set(slots)
    if playing := stored.playing:
        play.step, play.slot, play.price = (
            _code(PlayStep, playing.step),
            playing.slot,
            playing.price,
        )
        play.area, play.batons = AREAS.index(playing.area), _area_bits(playing.batons)
    if moving := stored.moving_energy:
        g.energy_job, g.energy_player = _code(EnergyJob, moving.job), moving.player
        g.energy_left, g.energy_area = moving.left, AREAS.index(moving.area)
    g.trigger_count = g.dormant_count = 0  # the delayed abilities are listed again, in their order
    for waiting in stored.triggers:
        _read_trigger(g, waiting)
    g.keepers, g.placers = _bit_set(stored.may_keep), _bit_set(stored.have_kept)
    g.registers[SUBJECT_REGISTER] = _bits(stored.keeping)
    for p, leftovers in zip(g.players, stored.players, strict=False):
        under = _bit_set(leftovers.under_nobody) & p.cards[Zone.HELD]
        p.cards[Zone.HELD] ^= under
        p.cards[Zone.UNDER] |= under
        p.loose_energy, p.yell_score = leftovers.loose_energy, leftovers.yell_score
        p.energy_deck -= p.loose_energy
    if stored.resolving:
        _read_resolving(g, stored.resolving)


def _read_resolving(g: GameState, stored: Resolving) -> None:
    g.ability = references.read_ability(stored.ability, f"{WHERE}.resolving.ability")
    offsets = {name: offset for offset, name in references.step_names(g.ability).items()}
    offset = offsets.get(stored.step, 0)
    registers = references.needed_registers(g.ability, offset)
    if stored.step not in offsets or registers.keys() - stored.remembered.keys():
        refuse(WHERE, Message("rewritten", card=stored.ability.of))
    g.pc = tables().abilities[g.ability].code + offset
    for name, register in _remembered(g.ability, offset).items():
        g.registers[register] = _bits(stored.remembered.get(name, 0))
    g.result = _bits(stored.result)
    g.holder = NO_CARD if stored.holder is None else stored.holder
    g.holder_area = _area_bits(stored.areas)
    g.noted_colour, g.noted_player = stored.noted_colour, stored.noted_player


def _read_trigger(g: GameState, stored: Waiting) -> None:
    trigger = g.triggers[g.trigger_count]
    where = f"{WHERE}.triggers[{g.trigger_count}].ability"
    trigger.ability = references.read_ability(stored.ability, where)
    trigger.source = card_ref(stored.source.player, stored.source.slot)
    trigger.subject = subject_code(g, _bits(stored.subject))
    trigger.repeats, trigger.flags = stored.repeats, _flags(TriggerFlag, stored.flags)
    g.trigger_count += 1
    g.dormant_count += bool(trigger.flags & TriggerFlag.DORMANT)
