"""Packs a game in the middle of a step, so that it opens under other compiled cards.

The packed record holds no id from the card tables, only places in the lists beside it.
"""

import base64
import zlib
from collections.abc import Callable
from typing import Any

from llgym.cards.catalogue import catalogue
from llgym.core.codes import Change, Stat
from llgym.core.opcodes import QUERY_REGISTERS, REGISTERS, Op
from llgym.core.records import code_names
from llgym.engine.state.record import GAME_BYTES, MAX_MODIFIERS, GameState
from llgym.game.one_record import tables
from llgym.game.positions import references
from llgym.game.positions.nodes import Node

Renumbering = Callable[[int], int]
# The codes as positions number them.
_FIRST_OPS = """
load store add subtract multiply divide min max shift at_least at_most equal jump jump_unless both
either without count first zone this filter where_at_least where_at_most where_any sum highest
lowest union related fact distinct extending sharing commonest tag_count abilities note_colour
note_player end decline refresh choose choose_either ask take move look reveal sample give
give_player set_base wait ready energy enter reposition arrange fire delay yell substitute
lose_surplus
""".split()  # noqa: SIM905
_FIRST_STATS = [
    *range(16),
    Stat.DISCOUNT,
    Stat.UNIQUE_DISCOUNT,
    Stat.UNIQUE_ANY,
    Stat.GRANTED,
    Stat.LENT,
    Stat.BASE_NEEDS,
    Stat.BASE_SCORE,
]


def pack(record: bytes | bytearray) -> dict[str, Any]:
    g = GameState.from_buffer_copy(record)
    _forget_constants(g)
    keys: dict[str, Any] = {}
    if g.pc:
        keys |= {"step": g.pc - tables().abilities[g.ability].code, "script": _shape(g.ability)}
    abilities: dict[int, int] = {}
    needs: dict[int, int] = {}
    _renumber(
        g,
        lambda ability: abilities.setdefault(ability, len(abilities)),
        lambda row: needs.setdefault(row, len(needs)),
    )
    g.modifier_stats[:] = [_FIRST_STATS.index(stat) for stat in g.modifier_stats]
    return keys | {
        "abilities": [references.write_ability(ability) for ability in abilities],
        "needs": [references.write_needs(row) for row in needs],
        "record": base64.b64encode(zlib.compress(bytes(g))).decode(),
    }


def unpack(node: Node) -> bytearray:
    """A record whose constant effects have yet to be worked out."""
    node.entries(("step", "script", "abilities", "needs", "record"))
    abilities = [references.read_ability(item) for item in node.at("abilities").items()]
    needs = [references.read_needs(item) for item in node.at("needs").items()]
    try:
        packed = base64.b64decode(str(node.at("record").value))
        record = bytearray(zlib.decompressobj().decompress(packed, GAME_BYTES))
        g = GameState.from_buffer(record)
        g.modifier_stats[:] = [_FIRST_STATS[stat] for stat in g.modifier_stats]
        _renumber(g, abilities.__getitem__, needs.__getitem__)
    except (ValueError, IndexError, zlib.error):
        node.refuse("it is damaged")
    if {card for p in g.players for card in p.ids if card} - catalogue().by_id.keys():
        node.refuse("it holds cards that have not been added with llgym.add_cards")
    if g.pc:
        if node.at("script").value != _shape(g.ability):
            card = references.write_ability(g.ability)["of"]
            node.refuse(f"the ability of {card} that is resolving has been rewritten")
        steps = len(references.instructions_of(g.ability))
        g.pc = tables().abilities[g.ability].code + node.at("step").whole(0, steps)
    return record


def _forget_constants(g: GameState) -> None:
    """They are worked out again on opening, from the cards as they are then."""
    g.stale = g.watched = Change.ALL
    g.modifier_count = g.lasting_count
    for index in range(g.lasting_count, MAX_MODIFIERS):
        g.modifier_cards[index] = g.modifier_stats[index] = g.modifier_amounts[index] = 0
    g.query_result = 0
    g.registers[QUERY_REGISTERS:] = [0] * (REGISTERS - QUERY_REGISTERS)


def _renumber(g: GameState, ability: Renumbering, needs: Renumbering) -> None:
    g.ability = ability(g.ability) if g.pc else 0
    for trigger in g.triggers[: g.trigger_count]:
        trigger.ability = ability(trigger.ability)
    by_stat = {Stat.GRANTED: ability, Stat.BASE_NEEDS: needs}
    for index in range(g.lasting_count):
        if renumbered := by_stat.get(g.modifier_stats[index]):
            g.modifier_amounts[index] = renumbered(g.modifier_amounts[index])


def _shape(ability: int) -> str:
    """What gives a suspended ability's step and registers their meaning. Amounts may change."""
    shape = [
        (_FIRST_OPS.index(code_names(Op)[each.op]), each.register)
        for each in references.instructions_of(ability)
    ]
    return f"{zlib.crc32(repr(shape).encode()):08x}"
