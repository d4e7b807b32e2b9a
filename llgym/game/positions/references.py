"""Names for what compiled cards number: abilities, their steps and registers, and needs."""

from collections import Counter
from typing import Any

from llgym.cards.catalogue import catalogue
from llgym.cards.linker import register_names
from llgym.core.card_tables import MAX_NEEDS, Instruction
from llgym.core.codes import HEART_KINDS, Purpose, Stat
from llgym.core.opcodes import EFFECT, QUERY_REGISTERS, Op
from llgym.core.records import code_names
from llgym.game.positions.checking import card_at, refuse, within
from llgym.game.positions.schema import AbilityName
from llgym.game.positions.vocabulary import NEEDS
from llgym.game.records.one_record import tables
from llgym.game.records.soundness.decision import code_of
from llgym.utils.messages import Message

_OPS, _PURPOSES = code_names(Op), code_names(Purpose)


def instructions_of(ability: int) -> list[Instruction]:
    return code_of(tables(), ability)


def abilities_of(card_id: int) -> list[int]:
    """The ids of a card's printed abilities, then of those that its scripts grant or delay."""
    card = tables().cards[card_id]
    abilities = list(range(card.first_ability, card.first_ability + card.ability_count))
    for ability in abilities:  # it grows as created abilities are found
        for instruction in instructions_of(ability):
            if instruction.op == Op.DELAY:
                abilities.append(instruction.arg)
            elif instruction.op == Op.GIVE and instruction.arg == Stat.GRANTED:
                abilities.append(instruction.constant)
    return abilities


def write_ability(ability: int) -> dict[str, Any]:
    """An ability is named by its card, or by the first card that creates it."""
    cards = catalogue().by_id
    card = tables().abilities[ability].card or next(c for c in cards if ability in abilities_of(c))
    return {"of": cards[card].number, "index": abilities_of(card).index(ability)}


def read_ability(name: AbilityName, where: str) -> int:
    abilities = abilities_of(card_at(name.of, f"{where}.of").id)
    return abilities[within(name.index, 0, len(abilities) - 1, f"{where}.index")]


def step_names(ability: int) -> dict[int, str]:
    """The places where an ability can stand, as in "choose discard, 2 of 3", by their offsets.

    Each is named after the effect before it, so other instructions can come and go.
    """
    effects = {
        offset: _OPS[each.op] + (f" {_PURPOSES[each.purpose]}" if each.purpose else "")
        for offset, each in enumerate(instructions_of(ability), 1)
        if each.op & EFFECT
    }
    names, totals, so_far = {0: "start"}, Counter(effects.values()), Counter[str]()
    for offset, effect in effects.items():
        so_far[effect] += 1
        names[offset] = f"{effect}, {so_far[effect]} of {totals[effect]}"
    return names


def needed_registers(ability: int, offset: int) -> dict[str, int]:
    """The registers that the rest of an ability may read, by the names of what they hold."""
    code, start = instructions_of(ability), tables().abilities[ability].code

    def is_read(register: int) -> bool:
        ahead, seen = [offset], {len(code)}
        while ahead:
            if (at := ahead.pop()) in seen:
                continue
            seen.add(at)
            op, arg = code[at].op, code[at].arg
            if code[at].register == register:
                return True
            if op in (Op.JUMP, Op.JUMP_UNLESS):
                ahead.append(arg - start)
            if op not in (Op.JUMP, Op.DECLINE) and (op, arg) != (Op.STORE, register):
                ahead.append(at + 1)
        return False

    names = {register: name for name, register in register_names(ability).items()}
    return {
        names.get(register, f"operand {QUERY_REGISTERS - register}"): register
        for register in sorted({each.register for each in code} - {0})
        if is_read(register)
    }


def write_needs(row: int) -> dict[str, int]:
    needs = tables().needs[row * HEART_KINDS : (row + 1) * HEART_KINDS]
    return {name: needs[kind] for name, kind in NEEDS.items() if needs[kind]}


def read_needs(named: dict[str, int], where: str) -> int:
    needs, rows = [named.get(name, 0) for name in NEEDS], tables().needs
    for row in range(1, MAX_NEEDS):
        if rows[row * HEART_KINDS : (row + 1) * HEART_KINDS] == needs:
            return row
    refuse(where, Message("unknown_needs"))
