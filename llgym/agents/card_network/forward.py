"""The card network and the MLP, as functions of their weights that NumPy and torch both run."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from llgym.agents.card_network.arrays import Arrays
from llgym.agents.networks import BOARD_WIDTH, CARD_WIDTH, GROUPS, ROW_INPUTS
from llgym.core.card_rows import Row
from llgym.core.codes import HEART_KINDS
from llgym.engine.state.record import ACTION_COUNT
from llgym.game.records.one_record import tables

YELL_DRAW = 16  # added to a row's yell code


class CardInputs(NamedTuple):
    """All that can be worked out before a weight is read. A card is an index into `card_ids`."""

    card_ids: Any  # each once
    askers: Any  # the cards that ask, each once
    board_fields: Any  # those that are not 0 in every observation
    board: Any  # by observation
    asking: Any  # an index into `askers`
    # Of the rows' inputs, 4 in 5 are 0. The others have these places in the flattened table.
    row_places: Any
    row_values: Any
    row_cards: Any  # by row
    row_pools: Any  # GROUPS * observation + group
    plays: Any  # by play
    play_replaces: Any
    scored_rows: Any  # the row of each pick, then of each play
    # Rows of the queries, which are 3 an observation: one for each scored row, pick and play.
    shifts: Any
    pick_queries: Any
    play_queries: Any
    activated: Any  # the picks whose score also serves to activate the card
    answers: Any  # those to score, and last ANSWERS, for the value
    places: Any  # in the flattened logits: of the answers, picks, plays and activations


def printed_values() -> np.ndarray:
    """What the card network reads from each card id."""
    rows = np.ctypeslib.as_array(tables().rows)["features"].astype(np.float32)
    live = rows[:, [Row.IS_LIVE]]
    numbers = np.hstack(
        [
            rows[:, [Row.COST_OR_SCORE, Row.HEART_TOTAL]] / 6,
            rows[:, Row.HEARTS : Row.HEARTS + HEART_KINDS] / 3,
        ]
    )
    printed = np.hstack(
        [
            live,
            numbers * live,
            numbers * (1 - live),
            rows[:, [Row.BLADES, Row.ABILITY_COUNT]] / 2,
            rows[:, [Row.YELL]] % YELL_DRAW == np.arange(1, 12),
            rows[:, Row.KEYWORDS : Row.GROUP],
            rows[:, Row.YELL_HEARTS : Row.SPARE],
            rows[:, [Row.COST_OR_SCORE]] * (1 - live) > np.array([0, 2, 4, 9]),
        ]
    )
    return printed.astype(np.float32)


class Forward:
    """A network with its weights. An MLP reads float32 observations, and the other `CardInputs`."""

    def __init__(self, kind: str, ops: Arrays, weights: Mapping[str, Any], printed: Any) -> None:
        self._kind, self._ops, self._weights, self._printed = kind, ops, weights, printed

    def outputs(self, inputs: Any) -> tuple[Any, Any]:
        """The logits of all actions, and the value to the player observed."""
        if self._kind == "cards":
            return self._cards(inputs)
        outputs = self._layer("head", self._state(self._layer("first", inputs)))
        return outputs[:, :-1], outputs[:, -1]

    def _layer(self, name: str, inputs: Any) -> Any:
        weights = self._weights
        return self._ops.linear(inputs, weights[f"{name}_weight"], weights[f"{name}_bias"])

    def _spread(self, values: Any, places: Any, rows: int, width: int) -> Any:
        """A table of zeros, but for these places."""
        zeros = self._ops.xp.zeros(rows * width, dtype=values.dtype, device=values.device)
        return self._ops.put(zeros, places, values).reshape(rows, width)

    def _state(self, first: Any) -> Any:
        hidden = self._ops.relu(first)
        return hidden + self._ops.relu(self._layer("second", hidden))

    def _cards(self, seen: CardInputs) -> tuple[Any, Any]:
        ops, xp, weights, count = self._ops, self._ops.xp, self._weights, len(seen.board)
        cards = self._layer("printed", ops.take(self._printed, seen.card_ids))
        cards = cards + ops.take(weights["embedding"], seen.card_ids)
        rows = self._spread(seen.row_values, seen.row_places, len(seen.row_cards), ROW_INPUTS)
        rows = ops.relu(ops.take(cards, seen.row_cards) + self._layer("row", rows))
        pooled = ops.sum_into(count * GROUPS, seen.row_pools, rows).reshape(count, -1) / 2
        asking = ops.take(cards, ops.take(seen.askers, seen.asking))
        first = weights["first_weight"]
        first = ops.join(ops.take(first, seen.board_fields, 1), first[:, BOARD_WIDTH:])
        joined = ops.join(seen.board, asking, pooled)
        state = self._state(ops.linear(joined, first, weights["first_bias"]))

        head = [ops.take(weights[name], seen.answers) for name in ("head_weight", "head_bias")]
        head = ops.linear(state, *head)
        card_scores = self._card_scores(seen, cards, rows, state)
        scores = [head[:, :-1].reshape(-1), card_scores, ops.take(card_scores, seen.activated)]
        return self._spread(xp.concatenate(scores), seen.places, count, ACTION_COUNT), head[:, -1]

    def _card_scores(self, seen: CardInputs, cards: Any, rows: Any, state: Any) -> Any:
        """Those of the picks, then of the plays."""
        ops, queries = self._ops, self._layer("query", state).reshape(-1, CARD_WIDTH)
        keys = self._layer("key", ops.take(rows, seen.scored_rows))
        keys = ops.relu(keys + ops.take(queries, seen.shifts))
        picks, plays = keys[: len(seen.pick_queries)], keys[len(seen.pick_queries) :]
        plays = ops.join(seen.plays, plays, ops.take(cards, seen.play_replaces))
        plays = ops.relu(self._layer("play", plays)) * ops.take(queries, seen.play_queries)
        picks = picks * ops.take(queries, seen.pick_queries)
        return ops.xp.concatenate([picks.sum(1), plays.sum(1)])
