"""The policy networks, as functions of their weights that NumPy and torch both run."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from llgym.agents.arrays import Arrays
from llgym.agents.card_inputs import (
    BOARD_WIDTH,
    GROUPS,
    PLAY_INPUTS,
    PRINTED_WIDTH,
    ROW_INPUTS,
    CardInputs,
    Constants,
    card_inputs,
)
from llgym.checks import whole_number
from llgym.core.card_tables import CARD_IDS
from llgym.engine.observation.layout import LAYOUTS
from llgym.engine.state.record import (
    ACTION_COUNT,
    ACTIVATE_BLOCK,
    BLOCK_SIZE,
    PICK_BLOCK,
    RIVAL_BLOCK,
)

__all__ = ["Architecture"]

KINDS = ("cards", "mlp")
ANSWERS = 64  # the actions that are not cards
CARD_WIDTH = 64
# It rises when the same weights would come to mean something else.
VERSION = 1


@dataclass(frozen=True)
class Architecture:
    """What it takes to rebuild a network. `width` is that of its two hidden layers."""

    kind: str = "cards"
    width: int = 192
    obs_mode: str = "standard"
    version: int = VERSION

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise ValueError(f"unknown network {self.kind!r}; choose from {', '.join(KINDS)}")
        if self.obs_mode not in LAYOUTS:
            raise ValueError(
                f"unknown obs_mode {self.obs_mode!r}; choose from {', '.join(LAYOUTS)}"
            )
        if self.kind == "cards" and self.obs_mode != "standard":
            raise ValueError(f'the card network reads obs_mode "standard", not {self.obs_mode!r}')
        if self.version != VERSION:
            raise ValueError(f"this llgym has network version {VERSION}, not {self.version!r}")
        whole_number("width", self.width, 1)

    def layers(self) -> dict[str, tuple[int, int]]:
        """The outputs and inputs of each linear layer."""
        width = self.width
        if self.kind == "mlp":
            inputs = LAYOUTS[self.obs_mode].size
            return {
                "first": (width, inputs),
                "second": (width, width),
                "head": (ACTION_COUNT + 1, width),
            }
        return {
            "printed": (CARD_WIDTH, PRINTED_WIDTH),
            "row": (CARD_WIDTH, ROW_INPUTS),
            "first": (width, BOARD_WIDTH + (GROUPS + 1) * CARD_WIDTH),
            "second": (width, width),
            "head": (ANSWERS + 1, width),
            "query": (3 * CARD_WIDTH, width),
            "key": (CARD_WIDTH, CARD_WIDTH),
            "play": (CARD_WIDTH, PLAY_INPUTS + 2 * CARD_WIDTH),
        }

    def shapes(self) -> dict[str, tuple[int, ...]]:
        """The shape of each weight."""
        shapes: dict[str, tuple[int, ...]] = {}
        for name, shape in self.layers().items():
            shapes |= {f"{name}_weight": shape, f"{name}_bias": shape[:1]}
        return shapes | ({"embedding": (CARD_IDS, CARD_WIDTH)} if self.kind == "cards" else {})


class Forward:
    """A network with its weights."""

    def __init__(
        self, kind: str, ops: Arrays, weights: Mapping[str, Any], fixed: Constants, scales: Any
    ) -> None:
        self._kind, self._ops, self._weights = kind, ops, weights
        self._fixed, self._scales = fixed, scales

    def inputs(self, observations: Any) -> Any:
        """What the layers read, from observations' uint8 values in any dtype. No weight is used."""
        if self._kind == "cards":
            return card_inputs(self._ops, self._fixed, observations)
        return observations * self._scales

    def outputs(self, inputs: Any) -> tuple[Any, Any]:
        """The logits of all actions, and the value to the player observed."""
        if self._kind == "cards":
            return self._cards(inputs)
        outputs = self._layer("head", self._trunk(inputs))
        return outputs[:, :-1], outputs[:, -1]

    def _layer(self, name: str, inputs: Any) -> Any:
        weights = self._weights
        return self._ops.linear(inputs, weights[f"{name}_weight"], weights[f"{name}_bias"])

    def _trunk(self, inputs: Any) -> Any:
        hidden = self._ops.relu(self._layer("first", inputs))
        return hidden + self._ops.relu(self._layer("second", hidden))

    def _encoded(self, *id_lists: Any) -> list[Any]:
        """A vector for each card id. Each card is encoded once, however often it occurs."""
        ops, device = self._ops, id_lists[0].device
        occurs = ops.xp.zeros(CARD_IDS, dtype=ops.xp.int64, device=device)
        for ids in id_lists:
            occurs[ids] = 1
        distinct, places = ops.xp.where(occurs > 0)[0], occurs.cumsum(0) - 1
        cards = self._layer("printed", ops.take(self._fixed.printed, distinct))
        cards += ops.take(self._weights["embedding"], distinct)
        return [ops.take(cards, ops.take(places, ids)) for ids in id_lists]

    def _cards(self, seen: CardInputs) -> tuple[Any, Any]:
        ops, xp, count = self._ops, self._ops.xp, len(seen.board)
        cards, asking, replaced = self._encoded(seen.row_ids, seen.asking, seen.play_replaces)
        rows = ops.relu(cards + self._layer("row", seen.rows))
        pooled = ops.sum_into(count * GROUPS, seen.row_games * GROUPS + seen.row_groups, rows)
        state = self._trunk(ops.join(seen.board, asking, pooled.reshape(count, -1) / 2))
        head, query = self._layer("head", state), self._layer("query", state)
        shift, pick_query, play_query = ops.split(query, 3)

        keys = ops.relu(self._layer("key", rows) + ops.take(shift, seen.row_games))
        picks = (keys * ops.take(pick_query, seen.row_games)).sum(1)
        plays = ops.join(seen.plays, ops.take(keys, seen.play_rows), replaced)
        plays = ops.relu(self._layer("play", plays)) * ops.take(play_query, seen.play_games)

        # No decision offers both to pick and to activate a card, so the two share a score.
        own = xp.where(seen.row_actions < BLOCK_SIZE * RIVAL_BLOCK)[0]
        pick_places = seen.row_games * ACTION_COUNT + seen.row_actions
        places = [
            pick_places,
            ops.take(pick_places, own) + BLOCK_SIZE * (ACTIVATE_BLOCK - PICK_BLOCK),
            seen.play_games * ACTION_COUNT + seen.play_actions,
        ]
        scores = xp.concatenate([picks, ops.take(picks, own), plays.sum(1)])
        logits = xp.zeros((count, ACTION_COUNT), dtype=scores.dtype, device=scores.device)
        logits[:, :ANSWERS] = head[:, :ANSWERS]
        return ops.put(logits, xp.concatenate(places), scores), head[:, ANSWERS]
