"""Rounds trained weights to the whole numbers that the engine plays with."""

import ctypes
import math

import numpy as np

from llgym.agents.champion.cards import card_features
from llgym.agents.champion.weights import Weights, card_rows, units
from llgym.core.card_tables import CARD_IDS
from llgym.core.vectors import INT16_MAX, LANES, interleaved
from llgym.engine.menu.features import LIST_FIELD, NUMBERS, OPTION_FIELDS, SITUATION_FIELDS
from llgym.engine.policies.network.layout import (
    INPUTS,
    NOISES,
    SIGMOID_SHIFT,
    SIGMOID_STEPS,
    TRUNK,
    TRUNK_PART,
    WIDTH,
    PackedNetwork,
)
from llgym.engine.policies.opinion import CERTAIN, ONE

TOKEN_ONE = 64  # 1.0 in a token's row
MOST_SHIFT = 12  # leaves sums of 32 bits room for hidden values of up to 2,048


def packed(trained: Weights) -> np.ndarray:
    """The bytes of a `PackedNetwork`, for the cards of this process."""
    # In 64 bits, no machine's rounding differs by enough to change a whole number.
    weights = {name: weight.astype(np.float64) for name, weight in trained.items()}
    ids, features = card_features()
    memory = np.zeros(ctypes.sizeof(PackedNetwork), np.uint8)
    net = PackedNetwork.from_buffer(memory.data)

    def put(field: str, values: np.ndarray, rows: np.ndarray | None = None) -> None:
        target = np.ctypeslib.as_array(getattr(net, field))
        whole = values.round().clip(-INT16_MAX, INT16_MAX)
        if rows is None:
            target[:] = whole.ravel()
        else:
            target.reshape(-1, values.shape[1])[rows] = whole

    def put_layer(field: str, matrix: np.ndarray, input_ones: np.ndarray, parts: int = 1) -> int:
        matrix = matrix * ONE / input_ones[:, None]
        shift = max(0, min(int(math.log2(INT16_MAX / max(abs(matrix).max(), 1))), MOST_SHIFT))
        put(field, np.array([interleaved(part) for part in np.hsplit(matrix * 2**shift, parts)]))
        return shift

    ones = np.append(units(SITUATION_FIELDS), [TOKEN_ONE] * (INPUTS - NUMBERS))
    ones[-LANES:] *= LIST_FIELD.unit
    net.trunk_shift = put_layer("trunk_weights", weights["trunk"], ones, TRUNK // TRUNK_PART)
    net.trunk_parts = 1 + int(np.nonzero(weights["heads"])[0].max(initial=0)) // TRUNK_PART
    for layer, part in {"head": slice(2 * WIDTH), "judge": slice(2 * WIDTH, None)}.items():
        shift = put_layer(f"{layer}_weights", weights["heads"][:, part], np.array([ONE]))
        setattr(net, f"{layer}_shift", shift)
        put(f"{layer}_biases", weights["head_bias"][part] * ONE)
    net.option_shift = put_layer("option_weights", weights["option"], units(OPTION_FIELDS))
    net.value_bias = round(weights["value_bias"][0] * ONE)
    put("trunk_biases", weights["trunk_bias"] * ONE)
    put("value_weights", weights["value"] * ONE)
    put("kind_rows", weights["kinds"] * ONE)
    tokens, cards, displaced, listed = card_rows(weights, features, ids)
    put("list_rows", listed * TOKEN_ONE, ids)
    put("token_rows", tokens * TOKEN_ONE, ids)
    put("token_rows", weights["tags"] * TOKEN_ONE, CARD_IDS + np.arange(len(weights["tags"])))
    put("card_rows", cards * ONE, ids)
    put("displaced_rows", displaced * ONE, ids)
    put("noises", -np.log(-np.log((np.arange(NOISES) + 0.5) / NOISES)) * ONE)
    logits = (np.arange(SIGMOID_STEPS) + 0.5 - SIGMOID_STEPS // 2) * 2**SIGMOID_SHIFT / ONE
    put("sigmoid", CERTAIN / (1 + np.exp(-logits)))
    return memory
