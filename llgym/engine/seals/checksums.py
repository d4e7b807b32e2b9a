"""The seal on a record that is handed to a user: a stamp of its cards, and two checksums.

The stamp takes the place of a register that means nothing between decisions. It lies far from the
checksums, so that no one patch of damage can remove both.
"""

from ctypes import c_int32
from typing import Annotated

from llgym.core.card_tables import CARD_IDS
from llgym.core.codes import MAX_CARD_ID, SLOTS
from llgym.core.opcodes import REGISTERS
from llgym.core.primitives import LOW_63, address_of, rule, weighted_sum
from llgym.core.records import I32, Record, record
from llgym.engine.state.chance import mix
from llgym.engine.state.record import GAME_BYTES, GameState

WORDS = GAME_BYTES // 4
STAMP_REGISTER = REGISTERS - 1
SEALED = 1 << 62  # the top bits of both, which no number or card set has
SUM_BITS = 30
WEIGHT_BITS = 21  # so that a sum stays within 63 bits


@record
class SealKeys(Record):
    weights: Annotated[list[int], c_int32 * WORDS]  # 0 for the seal's own words
    whole: Annotated[list[int], c_int32 * WORDS]  # every bit
    fixed: Annotated[list[int], c_int32 * WORDS]  # the bits that users may not edit
    release: I32  # what the official cards mean in this release
    own_cards: I32
    stamps: Annotated[list[int], c_int32 * CARD_IDS]  # what each of the user's cards means


@rule
def stamp_of(g: GameState, keys: SealKeys) -> int:
    total, stamps = SEALED | keys.release, keys.stamps
    for player in range(2 if keys.own_cards else 0):
        ids = g.players[player].ids
        for slot in range(SLOTS):
            total += stamps[ids[slot] & MAX_CARD_ID]
    return total


@rule
def sum_of(g: GameState, bits: list[int], keys: SealKeys) -> int:
    total = weighted_sum(address_of(g), address_of(bits), address_of(keys.weights), WORDS)
    return mix(total & LOW_63) >> 63 - SUM_BITS


@rule
def is_intact(g: GameState, keys: SealKeys) -> bool:
    whole = SEALED >> SUM_BITS | sum_of(g, keys.whole, keys)
    return g.checksums >> SUM_BITS == whole and g.registers[STAMP_REGISTER] == stamp_of(g, keys)


@rule
def sums_of(g: GameState, keys: SealKeys) -> int:
    """The checksum of a whole record, then that of its fixed bits."""
    return SEALED | sum_of(g, keys.whole, keys) << SUM_BITS | sum_of(g, keys.fixed, keys)
