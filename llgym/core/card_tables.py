"""The layout of the compiled cards. The engine reads cards only through these tables."""

from ctypes import c_int8, c_int16, c_int64, c_uint8, sizeof
from typing import Annotated

from llgym.core.codes import HEART_KINDS, MAX_CARD_ID, STORED_STATS, TAGS, Facet
from llgym.core.records import I8, I16, I32, I64, U8, Record, code_count, record

Ids = tuple[int, ...]

CARD_IDS = MAX_CARD_ID + 1
MAX_ABILITIES = 8192
MAX_INSTRUCTIONS = 32767
MAX_FILTERS = 1024
MAX_NEEDS = 256
ROW_WIDTH = 56
FILTER_BYTES = CARD_IDS // 8
# A yell is estimated as if from a deck of this many cards, in the real deck's proportions.
YELL_DECK = 40
MOST_YELLED = 31
SURE = 128  # a chance of 1


@record
class Instruction(Record):
    op: U8
    who: I8
    register: I8
    purpose: I8
    arg: I16
    constant: I16


assert sizeof(Instruction) == 8


@record
class Ability(Record):
    does: I32
    card: I16
    code: I16
    guard: I16  # 0, or a query that must not give 0
    unpaid: I16  # 0, or where it starts when its cost is waived
    events: I16
    reads: I16  # with `writes`, decides whether the order of two triggers can matter
    writes: I16
    set_registers: I16  # those that hold cards, as bits
    named_registers: I16  # those that hold what its script refers back to
    zones: I16  # where it works, as bits
    kinds: I8
    areas: I8  # 0 for anywhere
    limit: I8  # uses per turn; 0 for any number
    counter: I8
    declinable: I8
    layer: I8
    repeatable: I8  # using it might leave the game as it was (12.1.1.2)
    on_state: I8  # it waits for a state, so is never pending twice (9.7.6.1)


assert sizeof(Ability) == 32


@record
class CardEntry(Record):
    values: Annotated[list[int], c_int8 * STORED_STATS]
    groups: I16
    traits: I16
    first_ability: I16
    baton_filter: I16  # the cards that may baton touch over this one
    substitute_filter: I16  # the cards that may enter the success zone in its place, if any
    yell_icons: I16
    ability_count: I8
    kinds: I8
    layers: I8
    watches: I8  # the Change bits that its constant abilities depend on
    hearts: I8
    icon_twice: I8
    events: I16
    value_events: I16  # those whose guards read values that constant abilities change
    double_filter: I16  # the cards whose effects count it twice in the success zone, if any
    surplus_wanted: I64  # a byte for each colour: the most surplus hearts that it has a use for
    of_kind: Annotated[list[int], c_uint8 * 8]  # its abilities as bits, by a Kind's own bit
    in_layer: Annotated[list[int], c_uint8 * 8]  # the same by Layer


assert sizeof(CardEntry) == 64


@record
class CardTags(Record):
    tags: Annotated[list[int], c_int16 * (code_count(Facet) * TAGS)]


@record
class CardRow(Record):
    features: Annotated[list[int], c_uint8 * ROW_WIDTH]


@record
class Tables(Record):
    cards: Annotated[list[CardEntry], CardEntry * CARD_IDS]
    rows: Annotated[list[CardRow], CardRow * CARD_IDS]
    tags: Annotated[list[CardTags], CardTags * CARD_IDS]
    abilities: Annotated[list[Ability], Ability * MAX_ABILITIES]
    needs: Annotated[list[int], c_int8 * (MAX_NEEDS * HEART_KINDS)]
    filters: Annotated[list[int], c_uint8 * (MAX_FILTERS * FILTER_BYTES)]  # table 0 holds all
    # A private copy of the tables with `counting` set counts how often each ability took effect.
    counting: I64
    uses: Annotated[list[int], c_int64 * MAX_ABILITIES]
    code: Annotated[list[Instruction], Instruction * MAX_INSTRUCTIONS]
    foreseeable: Annotated[list[int], c_uint8 * MAX_ABILITIES]  # it reads nothing that is hidden
    # By cards yelled, by cards in YELL_DECK that count, and by how many of them are needed.
    yell_chances: Annotated[list[int], c_uint8 * ((MOST_YELLED + 1) ** 2 * (YELL_DECK + 1))]
