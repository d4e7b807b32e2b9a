"""The tables with which a menu foresees what an action would change."""

from typing import Any

import numpy as np

from llgym.core.card_tables import MOST_YELLED, SURE, YELL_DECK, Tables
from llgym.core.codes import Zone
from llgym.core.opcodes import Op, Who

_HIDDEN_ZONES = (Zone.DECK, Zone.HAND, Zone.SET)


def add_foresight(tables: Tables, abilities: int) -> None:
    for number in range(1, abilities):
        tables.foreseeable[number] = not _reads_hidden_cards(tables, tables.abilities[number])
    np.ctypeslib.as_array(tables.yell_chances)[:] = (_yell_chances() * SURE).round().ravel()


def instructions_from(tables: Tables, start: int) -> list[Any]:
    code: list[Any] = []
    while start and (step := tables.code[start + len(code)]).op != Op.END:
        code.append(step)
    return code


def _reads_hidden_cards(tables: Tables, ability: Any) -> bool:
    """Counting the opponent's hand or deck is fair. Anything else that is done with it is not."""
    code = [*instructions_from(tables, ability.guard), *instructions_from(tables, ability.code)]
    return any(
        step.op == Op.ZONE
        and step.who != Who.YOU
        and step.arg in _HIDDEN_ZONES
        and (following is None or following.op != Op.COUNT)
        for step, following in zip(code, [*code[1:], None], strict=False)
    )


def _yell_chances() -> np.ndarray:
    """By cards yelled, cards that count, and cards needed: the chance of at least so many."""
    counting, found = np.ogrid[: YELL_DECK + 1, : MOST_YELLED + 1]
    exactly = np.broadcast_to(found == 0, (YELL_DECK + 1, MOST_YELLED + 1)).astype(np.float64)
    chances = []
    for yelled in range(MOST_YELLED + 1):
        chances.append(exactly[:, ::-1].cumsum(axis=1)[:, ::-1])
        hits = exactly * (counting - found).clip(0) / (YELL_DECK - yelled)
        exactly = exactly - hits + np.roll(hits, 1, axis=1)
    return np.array(chances)
