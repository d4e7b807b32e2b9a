"""The trunk, which reads the situation.

Two thirds of its inputs are as they were at the player's last decision, so only the changes are
multiplied. Sums of whole numbers come out the same in any order, whatever the last decision was.
"""

from llgym.core.card_tables import CARD_IDS
from llgym.core.codes import SLOTS
from llgym.core.primitives import address_of, copy_bytes, each, rule, zero_bytes
from llgym.core.vectors import LANES, Layer, sum_rows, take_changes, unequal_lanes
from llgym.engine.menu.features import (
    CARD_TOKENS,
    LANE_BYTES,
    NUMBERS,
    TOKEN_GROUPS,
    Situation,
    Token,
)
from llgym.engine.policies.network.layout import (
    INPUTS,
    TRUNK,
    TRUNK_PART,
    Activations,
    PackedNetwork,
    TrunkSums,
    memory_at,
)

GROUP_ENDS = sum(1 << getattr(Token, group.name.upper()) + group.size for group in TOKEN_GROUPS)
LIST_INPUTS = 2 * (INPUTS - LANES)  # where they start, in bytes
NO_LIST = -1  # in place of its first id


@Layer(INPUTS, TRUNK_PART, 0, running=True)
def trunk_layer() -> None:
    """Reads the changes in the situation."""


@rule
def run_trunk(layers: Activations, net: PackedNetwork, memory: int, player: int) -> None:
    last, known = layers.fresh, False
    if memory:
        kept = memory_at(memory)
        last, known = kept.trunks[player], kept.networks[player] == address_of(net)
        kept.networks[player] = address_of(net)
    if not known:
        zero_bytes(address_of(last.sums), 4 * TRUNK)
        zero_bytes(address_of(last.inputs), 2 * INPUTS)
        last.listed[0] = NO_LIST
    inputs, trunk = address_of(layers.inputs), address_of(layers.trunk)
    write_inputs(inputs, layers.features.situation, net, last)
    if take_changes(inputs, address_of(last.inputs), INPUTS):
        # A change is too large for 16 bits, so all the inputs are multiplied.
        copy_bytes(inputs, address_of(last.inputs), 2 * INPUTS)
        zero_bytes(address_of(last.sums), 4 * TRUNK)
    zero_bytes(trunk, 2 * TRUNK)
    weights, biases = address_of(net.trunk_weights), address_of(net.trunk_biases)
    for part in range(net.trunk_parts):
        at = 2 * TRUNK_PART * part
        sums = address_of(last.sums) + 2 * at
        trunk_layer(trunk + at, inputs, weights + at * INPUTS, biases + at, net.trunk_shift, sums)


@rule
def write_inputs(inputs: int, situation: Situation, net: PackedNetwork, last: TrunkSums) -> None:
    copy_bytes(inputs, address_of(situation.power), 2 * NUMBERS)
    group, start = inputs + 2 * NUMBERS, 0
    for end in each(GROUP_ENDS):
        rows = address_of(net.token_rows) + CARD_IDS * LANE_BYTES * int(start >= CARD_TOKENS)
        sum_rows(group, rows, address_of(situation.tokens) + 2 * start, end - start)
        group, start = group + LANE_BYTES, end
    listed, last_listed = address_of(situation.listed), address_of(last.listed)
    changed = 0
    for slot in range(0, SLOTS, LANES):
        at = 2 * min(slot, SLOTS - LANES)
        changed |= unequal_lanes(listed + at, last_listed + at)
    if changed:
        sum_rows(group, address_of(net.list_rows), listed, SLOTS)
        copy_bytes(last_listed, listed, 2 * SLOTS)
    else:
        copy_bytes(group, address_of(last.inputs) + LIST_INPUTS, LANE_BYTES)
