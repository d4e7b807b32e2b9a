"""The network's sizes, and the records that hold its weights and its work."""

import ctypes
from ctypes import c_int16, c_int32, c_int64
from typing import Annotated

from llgym.core.card_tables import CARD_IDS
from llgym.core.codes import SLOTS
from llgym.core.primitives import LOCAL_BYTES
from llgym.core.records import I64, Record, record
from llgym.core.vectors import BLOCK, LANES
from llgym.engine.menu.features import (
    NUMBERS,
    OPTION_NUMBERS,
    TOKEN_GROUPS,
    ActionKind,
    Option,
    Situation,
    Tag,
    Workspace,
)
from llgym.engine.policies.memory import MEMORY_HEAD

INPUTS = NUMBERS + LANES * (len(TOKEN_GROUPS) + 1)  # the list's are last
TRUNK, TRUNK_PART = 192, 96  # a part's sums fit in a processor's registers
WIDTH = 64  # of the layer that scores an action
HEADS = 2 * WIDTH + BLOCK  # that layer's biases, the weights of its outputs, and the value's layer
NOISES = 1024
SIGMOID_STEPS, SIGMOID_SHIFT = 1024, 2


@record
class Journal(Record):
    """Where one thread's decisions are written for a trainer, for as long as there is room."""

    situations: Annotated[list[Situation], ctypes.POINTER(Situation)]
    options: Annotated[list[Option], ctypes.POINTER(Option)]
    situation_count: I64
    option_count: I64
    situation_room: I64
    option_room: I64


@record
class PackedNetwork(Record):
    """A network made ready for the current cards. Hidden values count in parts of `ONE`."""

    trunk_weights: Annotated[list[int], c_int16 * (INPUTS * TRUNK)]
    trunk_biases: Annotated[list[int], c_int16 * TRUNK]
    head_weights: Annotated[list[int], c_int16 * (TRUNK * 2 * WIDTH)]
    head_biases: Annotated[list[int], c_int16 * (2 * WIDTH)]
    judge_weights: Annotated[list[int], c_int16 * (TRUNK * BLOCK)]
    judge_biases: Annotated[list[int], c_int16 * BLOCK]
    option_weights: Annotated[list[int], c_int16 * (OPTION_NUMBERS * WIDTH)]
    value_weights: Annotated[list[int], c_int16 * BLOCK]
    kind_rows: Annotated[list[int], c_int16 * (ActionKind.SIZE * WIDTH)]
    card_rows: Annotated[list[int], c_int16 * (CARD_IDS * WIDTH)]
    displaced_rows: Annotated[list[int], c_int16 * (CARD_IDS * WIDTH)]
    token_rows: Annotated[list[int], c_int16 * ((CARD_IDS + Tag.SIZE) * LANES)]  # cards, then tags
    list_rows: Annotated[list[int], c_int16 * (CARD_IDS * LANES)]
    noises: Annotated[list[int], c_int16 * NOISES]  # Gumbel's distribution, by quantile
    sigmoid: Annotated[list[int], c_int16 * SIGMOID_STEPS]
    trunk_parts: I64  # in use; a smaller network has fewer
    trunk_shift: I64
    head_shift: I64
    judge_shift: I64
    option_shift: I64
    value_bias: I64
    journal: I64  # an address, or 0


@record
class TrunkSums(Record):
    """The trunk's products for some inputs, which are the start for any others."""

    sums: Annotated[list[int], c_int32 * TRUNK]
    inputs: Annotated[list[int], c_int16 * INPUTS]
    listed: Annotated[list[int], c_int16 * SLOTS]  # the list that the last inputs stand for
    padding: I64  # runs of lanes are quickest at multiples of their size


@record
class Memory(Record):
    """What is kept from each player's last decision."""

    networks: Annotated[list[int], c_int64 * 2]  # the address of the weights used, or 0
    padding: Annotated[list[int], c_int64 * 2]
    trunks: Annotated[list[TrunkSums], TrunkSums * 2]


@record
class Activations(Record):
    """The values of the network's layers in one decision."""

    inputs: Annotated[list[int], c_int16 * INPUTS]
    trunk: Annotated[list[int], c_int16 * TRUNK]
    heads: Annotated[list[int], c_int16 * (2 * WIDTH)]
    hidden: Annotated[list[int], c_int16 * WIDTH]
    fresh: TrunkSums  # for a decision that has no memory
    features: Workspace


assert max(map(ctypes.sizeof, (Activations, Memory))) <= LOCAL_BYTES
assert vars(Memory)["networks"].size == MEMORY_HEAD


def network_at(address: int) -> PackedNetwork:
    return PackedNetwork.from_address(address)


def activations_at(address: int) -> Activations:
    return Activations.from_address(address)


def memory_at(address: int) -> Memory:
    return Memory.from_address(address)


def journal_at(address: int) -> Journal:
    return Journal.from_address(address)
