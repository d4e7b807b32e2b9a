"""Named codes, and what the engine does with one that it has no case for."""

import pytest

import llgym
from llgym.cards.linker import card_tables
from llgym.core.card_tables import Instruction, Tables
from llgym.core.codes import FactFamily, StatFamily, Zone
from llgym.core.opcodes import Family, Op
from llgym.core.records import auto, code_count, code_names, codes
from llgym.engine.abilities.interpreter import run_ability
from llgym.engine.state.record import Fault


def test_codes_are_numbered_within_their_families_around_the_fixed_ones():
    @codes
    class Example:
        LATE = auto(8)
        FIRST = auto()
        FIXED = 1
        SECOND = auto()

    assert code_names(Example) == {8: "late", 0: "first", 1: "fixed", 2: "second"}
    assert (code_count(Example, below=8), code_count(Example)) == (3, 9)


def test_a_family_cannot_run_into_the_next():
    class Example:
        FIRST, SECOND, LATE = auto(), auto(), auto(1)

    with pytest.raises(ValueError, match=r"Example\.SECOND is full"):
        codes(Example)


@pytest.mark.parametrize(
    ("op", "arg", "fault"),
    [
        (Op.SAMPLE, 0, Fault.NONE),
        *((family + 31, 0, Fault.UNHANDLED_INSTRUCTION) for family in code_names(Family)),
        (Op.FACT, FactFamily.SURPLUS - 1, Fault.UNHANDLED_INSTRUCTION),
        (Op.SUM, StatFamily.DERIVED + 63, Fault.UNHANDLED_INSTRUCTION),
    ],
)
def test_an_instruction_that_the_engine_has_no_case_for_is_a_fault(op, arg, fault):
    side = {"stage": ["PL!-sd1-010", None, None], "hand": ["PL!-sd1-010"], "energy": 9}
    g = llgym.Game.from_position({"players": [side, side]}, backend="python").state
    db = Tables.from_buffer_copy(card_tables())
    db.code[1:4] = (
        Instruction(Op.ZONE, arg=Zone.STAGE),
        Instruction(op, arg=arg),
        Instruction(Op.END),
    )
    g.pc, g.prompt = 1, 0
    run_ability(g, db)
    assert g.fault == fault
