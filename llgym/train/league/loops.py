"""The parts of the gradient that go decision by decision. NumPy does the matrix products.

They follow `llgym.engine.policies.network.forward`, and read the journal's records as rows of
int16. `table` has the `card_rows` of the cards in play, and `row_of` says where each id is in it.
"""

import math
from functools import partial
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from llgym.agents.champion.weights import CARD_ROW_ENDS, units
from llgym.backends.jit.stored import compiled
from llgym.core.codes import SLOTS
from llgym.core.vectors import LANES
from llgym.engine.menu.features import (
    CARD_TOKENS,
    LIST_FIELD,
    NUMBERS,
    OPTION_FIELDS,
    OPTION_NUMBERS,
    SITUATION_FIELDS,
    TOKEN_GROUPS,
    Option,
    Situation,
    Token,
)
from llgym.engine.policies.network.layout import HEADS, INPUTS, WIDTH

Array = np.ndarray
vectorised = partial(compiled, fastmath=True)

FIRST_NUMBER, TOKENS, LISTED = (
    getattr(Situation, name).offset // 2 for name in ("power", "tokens", "listed")
)
KIND, CARD, DISPLACED = (getattr(Option, n).offset // 2 for n in ("kind", "card", "displaced"))
AS_CARD, AS_DISPLACED, AS_LISTED, _ = CARD_ROW_ENDS
NUMBER_SCALES, OPTION_SCALES = (
    (1 / units(fields)).astype(np.float32) for fields in (SITUATION_FIELDS, OPTION_FIELDS)
)
LIST_SCALE = np.float32(1 / LIST_FIELD.unit)
GROUP_STARTS = LANES * np.repeat(range(len(TOKEN_GROUPS)), [group.size for group in TOKEN_GROUPS])
TOKEN_COUNT, LIST_START = Token.SIZE, INPUTS - NUMBERS - LANES
ZERO = np.float32(0)


@cast(Any, intrinsic)
def add_scaled(typing: Any, target: Any, at: Any, source: Any, start: Any, scale: Any) -> Any:
    """`target[at:][:LANES] += scale * source[start:][:LANES]`, which LLVM would do one by one."""

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        run = ir.VectorType(ir.FloatType(), LANES)

        def place(index: int) -> Any:
            array = context.make_array(signature.args[index])(context, builder, arguments[index])
            first = builder.gep(array.data, [arguments[index + 1]])
            return builder.bitcast(first, run.as_pointer())

        scales = ir.Constant(run, None)
        for lane in range(LANES):
            scales = builder.insert_element(scales, arguments[4], ir.IntType(32)(lane))
        added = builder.fmul(builder.load(place(2), align=4), scales)
        builder.store(builder.fadd(builder.load(place(0), align=4), added), place(0), align=4)

    return types.none(target, types.int64, source, types.int64, types.float32), lower


@vectorised
def read_situations(situations: Array, table: Array, row_of: Array, tags: Array) -> Array:
    inputs = np.zeros((len(situations), INPUTS), np.float32)
    for index in range(len(situations)):
        situation, groups = situations[index], inputs[index, NUMBERS:]
        for place in range(NUMBERS):
            inputs[index, place] = situation[FIRST_NUMBER + place] * NUMBER_SCALES[place]
        for place in range(TOKEN_COUNT):
            token = situation[TOKENS + place]
            if place >= CARD_TOKENS:
                add_scaled(groups, GROUP_STARTS[place], tags[token], 0, 1)
            elif token:
                add_scaled(groups, GROUP_STARTS[place], table[row_of[token]], 0, 1)
        for slot in range(SLOTS):
            row = table[row_of[situation[LISTED + slot]]]
            add_scaled(groups, LIST_START, row, AS_LISTED, LIST_SCALE)
    return inputs


@vectorised
def spread_situations(
    situations: Array, slopes: Array, table: Array, row_of: Array, tags: Array
) -> None:
    """The reverse: add the slopes of the groups' sums to those of the rows that made them."""
    for index in range(len(situations)):
        situation, groups = situations[index], slopes[index]
        for place in range(TOKEN_COUNT):
            token = situation[TOKENS + place]
            if place >= CARD_TOKENS:
                add_scaled(tags[token], 0, groups, GROUP_STARTS[place], 1)
            elif token:
                add_scaled(table[row_of[token]], 0, groups, GROUP_STARTS[place], 1)
        for slot in range(SLOTS):
            row = table[row_of[situation[LISTED + slot]]]
            add_scaled(row, AS_LISTED, groups, LIST_START, LIST_SCALE)


@vectorised
def read_options(options: Array, firsts: Array, counts: Array) -> tuple[Array, Array]:
    """The numbers of these decisions' options, and each one's kind, card and displaced member."""
    numbers = np.empty((counts.sum(), OPTION_NUMBERS), np.float32)
    codes, at = np.empty((len(numbers), 3), np.int16), 0
    for index in range(len(firsts)):
        for option in options[firsts[index] : firsts[index] + counts[index]]:
            for place in range(OPTION_NUMBERS):
                numbers[at, place] = option[place] * OPTION_SCALES[place]
            codes[at, 0], codes[at, 1], codes[at, 2] = option[KIND], option[CARD], option[DISPLACED]
            at += 1
    return numbers, codes


@vectorised
def score_options(
    hidden: Array, heads: Array, codes: Array, counts: Array, table: Array, kinds: Array
) -> Array:
    """Each option's log probability. `hidden` comes as the products, and is left as the layer."""
    logits, first = np.empty(len(hidden), np.float32), 0
    for index in range(len(counts)):
        head, stop = heads[index], first + counts[index]
        for at in range(first, stop):
            units, logit = hidden[at], ZERO
            for lane in range(0, WIDTH, LANES):
                add_scaled(units, lane, head, lane, 1)
                add_scaled(units, lane, kinds[codes[at, 0]], lane, 1)
                add_scaled(units, lane, table[codes[at, 1]], AS_CARD + lane, 1)
                add_scaled(units, lane, table[codes[at, 2]], AS_DISPLACED + lane, 1)
            for unit in range(WIDTH):
                units[unit] = max(units[unit], ZERO)
                logit += units[unit] * head[WIDTH + unit]
            logits[at] = logit
        top, total = logits[first:stop].max(), ZERO
        for at in range(first, stop):
            total += math.exp(logits[at] - top)
        logits[first:stop] -= top + math.log(total)
        first = stop
    return logits


@vectorised
def spread_options(
    hidden: Array,
    heads: Array,
    codes: Array,
    counts: Array,
    slopes: Array,
    table: Array,
    kinds: Array,
) -> Array:
    """The reverse, from the logits' slopes. Returns the heads', and leaves its own in `hidden`."""
    head_slopes, first = np.zeros((len(counts), HEADS), np.float32), 0
    for index in range(len(counts)):
        head, out = heads[index], head_slopes[index]
        for at in range(first, first + counts[index]):
            units, slope = hidden[at], slopes[at]
            for lane in range(0, WIDTH, LANES):
                add_scaled(out, WIDTH + lane, units, lane, slope)
            for unit in range(WIDTH):
                units[unit] = slope * head[WIDTH + unit] * np.float32(units[unit] > 0)
            for lane in range(0, WIDTH, LANES):
                add_scaled(out, lane, units, lane, 1)
                add_scaled(kinds[codes[at, 0]], lane, units, lane, 1)
                add_scaled(table[codes[at, 1]], AS_CARD + lane, units, lane, 1)
                add_scaled(table[codes[at, 2]], AS_DISPLACED + lane, units, lane, 1)
        first += counts[index]
    return head_slopes
