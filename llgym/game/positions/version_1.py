"""Reads the `in_progress` of version 1, which packed the whole record of llgym 0.1.

The layout and the codes here are those of that release, and must never change. Neither must
`data/version_1_steps.json`, which says where each official ability of that release could stand.
"""

import base64
import functools
import json
import zlib
from types import SimpleNamespace
from typing import Annotated, Any, NoReturn

import msgspec
import numpy as np

from llgym.cards.catalogue import card
from llgym.core.opcodes import Op
from llgym.core.primitives import each
from llgym.core.records import code_names
from llgym.engine.state.record import GameState
from llgym.game.positions import in_progress as new
from llgym.game.positions import references
from llgym.game.positions.checking import MAX_ENTRIES, at_most, converted, refuse
from llgym.game.positions.in_progress import WHERE, areas_in, value_of
from llgym.game.positions.schema import AbilityName, Keys, Needs
from llgym.game.records.one_record import tables
from llgym.utils.messages import Message
from llgym.utils.paths import DATA


class Packed(Keys):
    record: str
    abilities: Annotated[list[AbilityName], at_most(MAX_ENTRIES)] = []  # the record indexes these
    needs: Annotated[list[Needs], at_most(MAX_ENTRIES)] = []
    step: int = 0  # of the ability that is resolving, as an offset in its instructions
    script: str = ""  # a checksum of those instructions


def _layout(size: int, **fields: tuple[Any, int]) -> np.dtype:
    """The fields that a position's other keys do not cover, or that show an edit of those keys."""
    formats, offsets = zip(*fields.values(), strict=True)
    names = list(fields)
    return np.dtype({"names": names, "formats": formats, "offsets": offsets, "itemsize": size})  # type: ignore[call-overload]


def _bytes_from(offset: int, names: str) -> dict[str, tuple[Any, int]]:
    return {name: ("i1", at) for at, name in enumerate(names.split(), offset)}


_MEMBER = _layout(56, under=("<i8", 32), **_bytes_from(40, "slot flags energy"))
_PLAYER = _layout(
    600,
    cards=(("<i8", 10), 0),
    members=((_MEMBER, 3), 192),
    energy=(("i1", 4), 406),
    **_bytes_from(410, "energy_deck loose_energy yell_score deck_size"),
    ids=(("<i2", 60), 414),
    deck=(("i1", 60), 534),
)
_TRIGGER = _layout(6, ability=("<i2", 0), **_bytes_from(2, "source subject repeats flags"))
_GAME = _layout(
    2048,
    legal=(("<i8", 7), 0),
    **_bytes_from(56, "prompt purpose to_move status step first actor"),
    key=("<i8", 64),
    draws=("<i4", 72),
    turn=("<i4", 76),
    **_bytes_from(84, "winner fault keepers placers needs_check watched trigger_count"),
    **_bytes_from(94, "play_step play_slot play_area play_price play_batons"),
    **_bytes_from(99, "energy_job energy_player energy_left energy_area answer_base"),
    pc=("<i2", 104),
    ability=("<i2", 106),
    **_bytes_from(108, "controller source holder holder_area noted_colour noted_player"),
    result=("<i8", 128),
    candidates=(("<i8", 2), 144),
    picked=("<i8", 160),
    **_bytes_from(168, "picks_left pick_flags ordered"),
    order=(("i1", 12), 171),
    players=((_PLAYER, 2), 224),
    registers=(("<i8", 17), 1424),
    triggers=((_TRIGGER, 32), 1808),
    subjects=(("<i8", 6), 2000),
)
_UNDER, _HELD = 8, 9
_CODES = {
    "op": """
        load store add subtract multiply divide min max shift at_least at_most equal jump
        jump_unless both either without count first zone this filter where_at_least where_at_most
        where_any sum highest lowest union related fact distinct extending sharing commonest
        tag_count abilities note_colour note_player end decline refresh choose choose_either ask
        take move look reveal sample give give_player set_base wait ready energy enter reposition
        arrange fire delay yell substitute lose_surplus""",
    "step": """
        turn_start main set reveal live_start yell heart_check performed success verdict turn_end
        mulligan redraw set_down keep substitute place""",
    "prompt": """
        none main cards trigger which_activated which_trigger use_trigger energy yes_no option
        colour player deck_end area number baton""",
    "purpose": """
        other mulligan set keep take discard to_top to_bottom boost wait ready play move reveal pay
        retire""",
    "status": "playing over truncated",
    "play_step": "none option take_option baton second_baton pay enter",
    "energy_job": "pay ready return put_under",
    "area": "left center right",
    "pick_flag": "up_to declinable ordered continues",
    "trigger_flag": "gone dormant",
}
_NAMES = {kind: names.split() for kind, names in _CODES.items()}


def migrated(in_progress: Any, g: GameState) -> new.InProgress:
    """The same step in today's form. `g` holds the position's other keys."""
    packed = converted(in_progress, Packed, WHERE)
    old = _unpacked(packed.record)
    if _board(old) != _board(g):
        refuse("position", Message("edited"))
    sets = [*old.legal, *old.candidates, old.keepers, old.placers, old.pick_flags, old.play_batons]
    sets += [old.holder_area, *(trigger.flags for trigger in old.triggers)]
    if min(*sets, *(p.cards[_UNDER] for p in old.players)) < 0:
        _damaged()
    try:
        return converted(msgspec.to_builtins(_progress(old, packed)), new.InProgress, WHERE)
    except IndexError:  # a code that stands for nothing
        _damaged()


def _progress(old: SimpleNamespace, packed: Packed) -> new.InProgress:
    def name(field: str) -> str:
        return _NAMES[field][getattr(old, field)]

    prompt = name("prompt")
    stored = new.InProgress(name("step"), old.actor, name("status"))
    stored.winner = None if old.winner < 0 else old.winner
    stored.source = new.Source(old.controller, old.source)
    stored.picked, stored.picked_in_order = value_of(old.picked), old.order[: old.ordered]
    stored.may_keep, stored.have_kept = list(each(old.keepers)), list(each(old.placers))
    stored.keeping = value_of(old.registers[1])
    if not old.status:
        legal = [64 * block + bit for block, bits in enumerate(old.legal) for bit in each(bits)]
        stored.decision = new.Decision(prompt, name("purpose"), legal, old.answer_base)
    if old.pc and not old.status:
        stored.resolving = _resolving(old, packed)
    if prompt == "cards":
        candidates = [list(each(slots)) for slots in old.candidates]
        flags = [_NAMES["pick_flag"][bit] for bit in each(old.pick_flags)]
        stored.choosing = new.Choosing(candidates, old.picks_left, flags)
    if old.play_step:
        area, batons = _NAMES["area"][old.play_area], areas_in(old.play_batons)
        stored.playing = new.Playing(name("play_step"), old.play_slot, area, old.play_price, batons)
    if prompt == "energy":
        job, area = name("energy_job"), _NAMES["area"][old.energy_area]
        stored.moving_energy = new.MovingEnergy(job, old.energy_player, old.energy_left, area)
    stored.triggers = [_waiting(old, packed, entry) for entry in old.triggers[: old.trigger_count]]
    for p in old.players:
        under_nobody = p.cards[_UNDER] ^ sum(member.under for member in p.members)
        stored.players.append(new.Leftovers(list(each(under_nobody)), p.loose_energy, p.yell_score))
    return stored


def _damaged() -> NoReturn:
    refuse(WHERE, Message("damaged"))


def _unpacked(text: str) -> SimpleNamespace:
    inflater = zlib.decompressobj()
    try:
        record = inflater.decompress(base64.b64decode(text, validate=True), _GAME.itemsize + 1)
    except (ValueError, zlib.error):
        _damaged()
    # zlib compares its checksum only when it reaches the end.
    if not inflater.eof or inflater.unused_data or len(record) != _GAME.itemsize:
        _damaged()
    return _as_python(np.frombuffer(record, _GAME)[0])


def _as_python(value: Any) -> Any:
    if not value.dtype.names:
        return value.tolist()
    if value.ndim:
        return [_as_python(item) for item in value]
    return SimpleNamespace(**{name: _as_python(value[name]) for name in value.dtype.names})


def _board(g: Any) -> list[Any]:
    """What a step relies on, from a record of either release."""
    board = [g.turn, g.first, g.to_move, g.key, g.draws]
    for p in g.players:
        board += [p.ids[:], p.deck[: p.deck_size], p.energy[:4]]
        board += [p.cards[:_UNDER], p.cards[_UNDER] | p.cards[_HELD]]
        board += [(member.slot, member.flags, member.energy, member.under) for member in p.members]
    return board


def _ability(
    old: SimpleNamespace, packed: Packed, place: int, owner: int, slot: int
) -> AbilityName:
    """No checksum covers the list of abilities, so a printed one is held against its card."""
    if place >= len(packed.abilities):
        _damaged()
    ability = references.read_ability(packed.abilities[place], f"{WHERE}.abilities[{place}]")
    if tables().abilities[ability].card not in (0, old.players[owner].ids[slot]):
        _damaged()
    return packed.abilities[place]


def _waiting(old: SimpleNamespace, packed: Packed, trigger: SimpleNamespace) -> new.Waiting:
    source = divmod(trigger.source, 64)
    subject = value_of(old.subjects[-1 - trigger.subject]) if trigger.subject < 0 else 0
    if trigger.subject > 0:
        subject = new.Cards((trigger.subject - 1) // 64, [(trigger.subject - 1) % 64])
    flags = [_NAMES["trigger_flag"][bit] for bit in each(trigger.flags)]
    ability = _ability(old, packed, trigger.ability, *source)
    return new.Waiting(ability, new.Source(*source), subject, trigger.repeats, flags)


def _resolving(old: SimpleNamespace, packed: Packed) -> new.Resolving:
    ability = _ability(old, packed, old.ability, old.controller, old.source)
    if official := _official_steps().get(f"{card(ability.of).number} {ability.index}"):
        address, script, steps = official
        if (address + packed.step, script) != (old.pc, packed.script):
            _damaged()
    else:
        steps = _own_steps(ability, packed)
    step, registers = steps.get(str(packed.step)) or _damaged()
    return new.Resolving(
        ability,
        step,
        holder=None if old.holder < 0 else old.holder,
        areas=areas_in(old.holder_area),
        remembered={name: value_of(old.registers[at], False) for name, at in registers.items()},
        result=value_of(old.result, False),
        noted_colour=old.noted_colour,
        noted_player=old.noted_player,
    )


@functools.cache
def _official_steps() -> dict[str, list[Any]]:
    """By ability: its address, its checksum, and by offset the step's name and its registers."""
    rows = json.loads((DATA / "version_1_steps.json").read_bytes())
    return {ability: row for abilities, *row in rows for ability in abilities}


def _own_steps(name: AbilityName, packed: Packed) -> dict[str, Any]:
    """The same steps for a user's card, provided that its script compiles as it did."""
    ability, ops = references.read_ability(name, WHERE), code_names(Op)
    numbers = {op: number for number, op in enumerate(_NAMES["op"])}
    shape = [(numbers.get(ops[i.op]), i.register) for i in references.instructions_of(ability)]
    if packed.script != f"{zlib.crc32(repr(shape).encode()):08x}":
        refuse(WHERE, Message("rewritten", card=name.of))
    return {
        str(offset): (step, references.needed_registers(ability, offset))
        for offset, step in references.step_names(ability).items()
    }
