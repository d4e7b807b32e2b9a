"""The layout of the tables that constructed decks are drawn from.

A card's place is its position in the pool: lives by the hearts they need, then members by cost.
A logit is in whole parts of LOGIT_UNIT.
"""

from ctypes import c_int8, c_int16, c_int64
from typing import Annotated

from llgym.core.card_tables import CARD_IDS, Ids
from llgym.core.codes import SLOTS
from llgym.core.records import I16, I64, Record, record

CONSTRUCTED_ID = -1  # a deck that begins with this id is constructed afresh for each game
CONSTRUCTED: Ids = (CONSTRUCTED_ID,) * SLOTS
MIRROR_ID = -2  # and one that begins with this is a copy of player 0's
MIRROR: Ids = (MIRROR_ID,) * SLOTS
LOGIT_UNIT = 16
RUNG_SIZE = 4
RUNGS = SLOTS // RUNG_SIZE
MAX_PLANS = 2048
WHIMS = 1024
ODDS = 16  # the length of a table of equally likely values


@record
class Rung(Record):
    """Four cards of a deck, to be drawn from a range of places."""

    start: I16
    stop: I16
    last_size: I16  # copies may spill into later rungs of the same kind, up to this size of deck


@record
class DeckTables(Record):
    """A square of bytes follows: what a rung of the row's card adds to the logit of the column's.

    Every byte has the same offset, which changes no comparison.
    """

    card_count: I64
    plan_count: I64
    groups: Annotated[list[int], c_int64 * CARD_IDS]  # by place, as bits
    ids: Annotated[list[int], c_int16 * CARD_IDS]  # by place
    logits: Annotated[list[int], c_int16 * CARD_IDS]  # by place
    places: Annotated[list[int], c_int16 * CARD_IDS]  # by id
    whims: Annotated[list[int], c_int16 * WHIMS]  # quantiles of the Gumbel distribution
    loyalties: Annotated[list[int], c_int16 * ODDS]  # the logit of being in the deck's group
    copies: Annotated[list[int], c_int8 * ODDS]
    plans: Annotated[list[Rung], Rung * (MAX_PLANS * RUNGS)]  # in the order of drawing
