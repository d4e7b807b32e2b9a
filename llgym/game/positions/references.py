"""Names for abilities and needs, whose ids in the compiled cards change between releases."""

from typing import Any

from llgym.cards.catalogue import catalogue
from llgym.core.card_tables import MAX_NEEDS, Instruction
from llgym.core.codes import HEART_KINDS, Stat
from llgym.core.opcodes import Op
from llgym.game.one_record import tables
from llgym.game.positions.nodes import Node
from llgym.game.positions.vocabulary import NEEDS


def instructions_of(ability: int) -> list[Instruction]:
    db = tables()
    start = end = db.abilities[ability].code
    while db.code[end].op != Op.END:
        end += 1
    return db.code[start:end]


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


def read_ability(node: Node) -> int:
    node.entries(("of", "index"))
    abilities = abilities_of(node.at("of").card().id)
    return abilities[node.at("index").whole(0, len(abilities) - 1)]


def write_needs(row: int) -> dict[str, int]:
    needs = tables().needs[row * HEART_KINDS : (row + 1) * HEART_KINDS]
    return {name: needs[kind] for name, kind in NEEDS.items() if needs[kind]}


def read_needs(node: Node) -> int:
    node.entries(NEEDS)
    needs, rows = [node.at(name).whole() for name in NEEDS], tables().needs
    for row in range(1, MAX_NEEDS):
        if rows[row * HEART_KINDS : (row + 1) * HEART_KINDS] == needs:
            return row
    node.refuse("no card's ability sets these needs")
