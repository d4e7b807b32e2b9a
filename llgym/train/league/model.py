"""The integer network in floating point, for torch to train."""

from typing import Any, NamedTuple

import numpy as np
import torch
from torch.nn import functional

from llgym.agents.integer.cards import card_features
from llgym.agents.integer.weights import SHAPES, Weights, card_rows, units
from llgym.core.card_tables import CARD_IDS
from llgym.engine.policies.network.forward import CARD_TOKENS
from llgym.engine.policies.network.layout import (
    NUMBERS,
    OPTION_FIELDS,
    OPTION_INPUTS,
    SITUATION_FIELDS,
    TOKEN_GROUPS,
    WIDTH,
    ActionKind,
    Option,
    Situation,
)

_GROUP_OF_TOKEN = np.repeat(range(len(TOKEN_GROUPS)), [group.size for group in TOKEN_GROUPS])


def first_weights(seed: int) -> Weights:
    random = np.random.default_rng(seed)
    spreads = {"card_in": 0.2, "card_out": 0.05, "tags": 0.3, "kinds": 0.3, "value": 0.05}
    spreads |= {"trunk": 0.08, "heads": 0.04, "option": 0.2}
    weights = {name: random.normal(0, spreads.get(name, 0), SHAPES[name]) for name in SHAPES}
    weights["heads"][:, WIDTH : 2 * WIDTH] /= 4  # so that the first policy is nearly uniform
    return {name: weight.astype(np.float32) for name, weight in weights.items()}


class Outputs(NamedTuple):
    logits: torch.Tensor  # of each option
    owners: torch.Tensor  # each option's situation
    values: torch.Tensor  # the logit of each situation's win chance


class Model(torch.nn.Module):
    """It follows `llgym.engine.policies.network.forward`, and reads the engine's own records."""

    features: torch.Tensor
    ids: torch.Tensor

    def __init__(self, weights: Weights) -> None:
        super().__init__()
        for name in SHAPES:
            self.register_parameter(name, torch.nn.Parameter(torch.tensor(weights[name])))
        cards = card_features()
        self.register_buffer("features", torch.tensor(cards.features), persistent=False)
        self.register_buffer("ids", torch.tensor(cards.ids), persistent=False)
        self._row_of_card = np.zeros(CARD_IDS, np.int16)
        self._row_of_card[cards.ids] = np.arange(len(cards.ids))

    def forward(self, situations: np.ndarray, options: np.ndarray) -> Outputs:
        weights, count, cards = dict(self.named_parameters()), len(situations), len(self.ids)
        token_rows, *action_rows = card_rows(weights, self.features, self.ids)

        tokens = situations["tokens"]
        is_card = np.arange(tokens.shape[1]) < CARD_TOKENS
        rows = np.where(is_card, self._row_of_card[tokens], cards + tokens)
        groups = np.arange(count)[:, None] * len(TOKEN_GROUPS) + _GROUP_OF_TOKEN
        present = (tokens != 0) | ~is_card
        table = torch.cat([token_rows, weights["tags"]])
        summed = _SumRows.apply(table, rows[present], groups[present], count * len(TOKEN_GROUPS))
        numbers = self._numbers(situations, Situation.power, NUMBERS, SITUATION_FIELDS)
        inputs = torch.cat([numbers, summed.view(count, -1)], dim=1)
        trunk = torch.addmm(weights["trunk_bias"], inputs, weights["trunk"]).relu_()
        heads = torch.addmm(weights["head_bias"], trunk, weights["heads"])
        biases, queries, judged = heads.split([WIDTH, WIDTH, heads.shape[1] - 2 * WIDTH], dim=1)

        owners, places = np.repeat(np.arange(count), situations["options"]), np.arange(len(options))
        card, displaced = options["card"], options["displaced"]
        rows = np.stack(
            [
                self._row_of_card[card],
                cards + self._row_of_card[displaced],
                2 * cards + options["kind"],
                2 * cards + ActionKind.SIZE + owners,
            ],
            axis=1,
        )
        present = np.ones(rows.shape, bool)
        present[:, 0], present[:, 1] = card != 0, displaced != 0
        table = torch.cat([*action_rows, weights["kinds"], biases])
        hidden = _SumRows.apply(table, rows[present], present.nonzero()[0], len(options))
        numbers = self._numbers(options, Option.tally, OPTION_INPUTS, OPTION_FIELDS)
        hidden = hidden.addmm_(numbers, weights["option"]).relu_()
        queries = _SumRows.apply(queries.contiguous(), owners, places, len(options))
        values = judged.relu() @ weights["value"] + weights["value_bias"]
        owned_by = torch.from_numpy(owners).to(values.device)
        return Outputs(torch.linalg.vecdot(hidden, queries), owned_by, values)

    def _numbers(self, records: np.ndarray, first: Any, size: int, fields: Any) -> torch.Tensor:
        halves = records.view(np.int16).reshape(len(records), -1)[:, first.offset // 2 :][:, :size]
        scaled = np.multiply(halves, 1 / units(fields).astype(np.float32))
        return torch.from_numpy(scaled).to(self.ids.device)


class _SumRows(torch.autograd.Function):
    """Adds row `rows[i]` of a table to sum `sums[i]`, where `sums` ascends.

    The gradient is the same operation with the two swapped, which is several times faster on a CPU
    than the one that torch derives.
    """

    @staticmethod
    def forward(ctx: Any, table: torch.Tensor, rows: Any, sums: Any, size: int) -> torch.Tensor:
        ctx.pairs, ctx.size = (rows, sums), len(table)
        return _summed(table, rows, sums, size)

    @staticmethod
    def backward(ctx: Any, *gradients: torch.Tensor) -> tuple[torch.Tensor, None, None, None]:
        rows, sums = ctx.pairs
        order = np.argsort(rows.astype(np.min_scalar_type(ctx.size)), kind="stable")
        return _summed(gradients[0], sums[order], rows, ctx.size), None, None, None


def _summed(table: torch.Tensor, rows: np.ndarray, sums: np.ndarray, size: int) -> torch.Tensor:
    ends = np.append(0, np.bincount(sums, minlength=size).cumsum())
    indices = (torch.from_numpy(part.astype(np.int64)).to(table.device) for part in (rows, ends))
    picked, offsets = indices
    return functional.embedding_bag(
        picked, table.detach().contiguous(), offsets, mode="sum", include_last_offset=True
    )
