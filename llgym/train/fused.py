"""The card network on a CPU, with its gradient written out.

It computes what `Forward` does. Autograd would copy or clear most tables several times over, which
takes longer than all the matrix products. Only those products are left to torch, since NumPy starts
a small operation sooner. `d_x` is the gradient of `x`.
"""

from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any

import numpy as np
import torch
from numpy import ndarray as Array
from torch.autograd.function import once_differentiable

from llgym.agents.networks import (
    BOARD_WIDTH,
    CARD_WIDTH,
    GROUPS,
    PLAY_INPUTS,
    CardInputs,
)
from llgym.engine.state.record import ACTION_COUNT
from llgym.train import kernels

__all__: list[str] = []

# The columns of the first layer and of the play layer, by what they read.
_ASKING, _POOLS = (
    np.s_[:, BOARD_WIDTH : BOARD_WIDTH + CARD_WIDTH],
    np.s_[:, BOARD_WIDTH + CARD_WIDTH :],
)
_FIELDS, _KEY, _REPLACED = (
    np.s_[:, :PLAY_INPUTS],
    np.s_[:, PLAY_INPUTS:-CARD_WIDTH],
    np.s_[:, -CARD_WIDTH:],
)


def fused_outputs(
    weights: Mapping[str, Any],
    printed: torch.Tensor,
    seen: CardInputs,
    actions: torch.Tensor | None,
) -> tuple[torch.Tensor, torch.Tensor]:
    """The logits of each game's `actions`, or of all, and the values."""
    arrays = {name: weight.detach().numpy() for name, weight in weights.items()}
    work = _Pass(arrays, printed.numpy(), seen, None if actions is None else actions.numpy())
    if torch.is_grad_enabled():
        return _Fused.apply(work, *weights.values())
    return work.forward()


class _Fused(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, work: "_Pass", *weights: torch.Tensor) -> tuple[torch.Tensor, ...]:
        ctx.save_for_backward(*weights)
        ctx.work = work
        return work.forward()

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, *d_outputs: torch.Tensor) -> tuple[Any, ...]:
        _ = ctx.saved_tensors  # It raises if a weight has changed since.
        gradients = ctx.work.backward(*(each.contiguous().numpy() for each in d_outputs))
        return None, *(torch.from_numpy(gradients[name]) for name in vars(ctx.work.w))


class _Pass:
    """Each stage keeps what its `_back` needs. Those write the weights' gradients into `d`."""

    def __init__(
        self, weights: dict[str, Array], printed: Array, seen: CardInputs, actions: Array | None
    ) -> None:
        self.w, self.seen = SimpleNamespace(**weights), seen
        self.printed = printed.take(seen.card_ids, 0)
        self.count, self.picks = len(seen.board), len(seen.pick_queries)
        self.sparse = seen.row_starts, seen.row_places, seen.row_values
        self.one_row = np.zeros(self.count, np.int64)  # reads a bias as a table
        self.wanted = None
        if actions is not None:
            games = np.arange(self.count)[:, None]
            self.wanted = np.ravel_multi_index((games, actions), (self.count, ACTION_COUNT))

    @np.errstate(all="ignore")  # As in torch, a run finds what is not finite in its loss.
    def forward(self) -> tuple[torch.Tensor, torch.Tensor]:
        w, seen = self.w, self.seen
        self._encode()
        self._think()
        self.head_weight = w.head_weight[seen.answers]
        head = _product(self.state, self.head_weight.T) + w.head_bias[seen.answers]
        card_scores = self._score()
        scores = np.concatenate([head[:, :-1].ravel(), card_scores, card_scores[seen.activated]])
        if self.wanted is None:
            logits = _zeros(self.count, ACTION_COUNT)
            logits.put(seen.places, scores)
        else:
            logits = kernels.regrouped(scores, seen.places, self.wanted.ravel())
            logits = logits.reshape(self.wanted.shape)
        return torch.from_numpy(logits), torch.from_numpy(head[:, -1].copy())

    @np.errstate(all="ignore")
    def backward(self, d_logits: Array, d_values: Array) -> dict[str, Array]:
        w, seen, d = self.w, self.seen, SimpleNamespace()
        if self.wanted is None:
            d_scores = d_logits.take(seen.places)
        else:
            d_scores = kernels.regrouped(d_logits.ravel(), self.wanted.ravel(), seen.places)
        first_card = self.count * (len(seen.answers) - 1)
        d_card_scores = d_scores[first_card:][: len(seen.scored_rows)]
        d_card_scores[seen.activated] += d_scores[first_card + len(d_card_scores) :]
        d_state, d_scored, d_cards = self._score_back(d, d_card_scores)
        d_head = np.column_stack([d_scores[:first_card].reshape(self.count, -1), d_values])
        d.head_weight, d.head_bias = _zeros(*w.head_weight.shape), _zeros(len(w.head_bias))
        d.head_weight[seen.answers] = _product(d_head.T, self.state)
        d.head_bias[seen.answers] = d_head.sum(0)
        _add_product(d_state, d_head, self.head_weight)
        self._encode_back(d, self._think_back(d, d_state, d_cards), d_scored, d_cards)
        return vars(d)

    def _encode(self) -> None:
        """A vector for each card and each row, and half the sum of each pool of rows."""
        w, seen = self.w, self.seen
        self.cards = w.embedding.take(seen.card_ids, 0) + w.printed_bias
        _add_product(self.cards, self.printed, w.printed_weight.T)
        pools, shifts = _zeros(self.count * GROUPS, CARD_WIDTH), self.cards + w.row_bias
        self.rows = kernels.pooled_layer(
            shifts, seen.row_cards, pools, seen.row_pools, w.row_weight.T.copy(), self.sparse
        )
        self.pools = pools.reshape(self.count, GROUPS * CARD_WIDTH)

    def _encode_back(self, d: Any, d_pools: Array, d_scored: Array, d_cards: Array) -> None:
        w, seen = self.w, self.seen
        d_shifts, d_weight = _zeros(*d_cards.shape), _zeros(*w.row_weight.T.shape)
        uses = d_pools.reshape(-1, CARD_WIDTH), seen.row_pools, d_scored, seen.scored_rows
        kernels.pooled_layer_back(self.rows, d_shifts, seen.row_cards, uses, d_weight, self.sparse)
        d.row_weight, d.row_bias = d_weight.T.copy(), d_shifts.sum(0)
        d_cards += d_shifts
        d.printed_weight, d.printed_bias = _product(d_cards.T, self.printed), d_cards.sum(0)
        d.embedding = _zeros(*w.embedding.shape)
        d.embedding[seen.card_ids] = d_cards

    def _think(self) -> None:
        """The two hidden layers."""
        w, seen = self.w, self.seen
        self.first = _product(seen.board, w.first_weight.take(seen.board_fields, 1).T)
        _add_product(self.first, self.pools, w.first_weight[_POOLS].T)
        shifts = _product(self.cards[seen.askers], w.first_weight[_ASKING].T) + w.first_bias
        kernels.shifted_relu(self.first, shifts, seen.asking)
        self.second = _product(self.first, w.second_weight.T)
        kernels.shifted_relu(self.second, w.second_bias[None], self.one_row)
        self.state = self.first + self.second

    def _think_back(self, d: Any, d_state: Array, d_cards: Array) -> Array:
        """Returns the gradient of the pools."""
        w, seen, d_second = self.w, self.seen, d_state.copy()
        d.second_bias = _zeros(len(w.second_bias))
        kernels.shifted_relu_back(d_second, d.second_bias[None], self.one_row, self.second)
        d.second_weight = _product(d_second.T, self.first)
        d_first, d_shifts = d_state, _zeros(len(seen.askers), len(w.first_bias))
        _add_product(d_first, d_second, w.second_weight)
        kernels.shifted_relu_back(d_first, d_shifts, seen.asking, self.first)
        d.first_weight, d.first_bias = _zeros(*w.first_weight.shape), d_shifts.sum(0)
        kernels.put_columns(d.first_weight, seen.board_fields, _product(d_first.T, seen.board))
        _add_product(d.first_weight[_ASKING], d_shifts.T, self.cards[seen.askers])
        _add_product(d.first_weight[_POOLS], d_first.T, self.pools)
        d_cards[seen.askers] += _product(d_shifts, w.first_weight[_ASKING])
        return _product(d_first, w.first_weight[_POOLS])

    def _score(self) -> Array:
        """The picks, then the plays."""
        w, seen, picks = self.w, self.seen, self.picks
        queries, bias = _product(self.state, w.query_weight.T), w.query_bias.copy()
        bias[:CARD_WIDTH] += w.key_bias
        queries += bias
        self.queries = queries = queries.reshape(-1, CARD_WIDTH)
        self.scored = self.rows.take(seen.scored_rows, 0)
        self.keys = _product(self.scored, w.key_weight.T)
        kernels.shifted_relu(self.keys, queries, seen.shifts)
        self.plays = _product(seen.plays, w.play_weight[_FIELDS].T)
        _add_product(self.plays, self.keys[picks:], w.play_weight[_KEY].T)
        shifts = _product(self.cards, w.play_weight[_REPLACED].T) + w.play_bias
        kernels.shifted_relu(self.plays, shifts, seen.play_replaces)
        pick_scores = kernels.dots(self.keys, queries, seen.pick_queries)
        return np.concatenate([pick_scores, kernels.dots(self.plays, queries, seen.play_queries)])

    def _score_back(self, d: Any, d_scores: Array) -> tuple[Array, Array, Array]:
        """Returns the gradients of the state, the scored rows and the cards."""
        w, seen, picks, queries = self.w, self.seen, self.picks, self.queries
        d_keys, d_plays = np.empty_like(self.keys), np.empty_like(self.plays)
        d_queries, d_shifts = _zeros(*queries.shape), _zeros(*self.cards.shape)
        kernels.dots_back(d_keys, d_queries, seen.pick_queries, d_scores, self.keys, queries)
        d_scores = d_scores[picks:]
        kernels.dots_back(d_plays, d_queries, seen.play_queries, d_scores, self.plays, queries)
        kernels.shifted_relu_back(d_plays, d_shifts, seen.play_replaces, self.plays)
        parts = (d_plays, seen.plays), (d_plays, self.keys[picks:]), (d_shifts, self.cards)
        d.play_weight = np.hstack([_product(d_part.T, read) for d_part, read in parts])
        d.play_bias, d_keys[picks:] = d_shifts.sum(0), _product(d_plays, w.play_weight[_KEY])
        kernels.shifted_relu_back(d_keys, d_queries, seen.shifts, self.keys)
        d_queries = d_queries.reshape(self.count, 3 * CARD_WIDTH)
        d.query_weight, d.query_bias = _product(d_queries.T, self.state), d_queries.sum(0)
        d.key_weight, d.key_bias = _product(d_keys.T, self.scored), d.query_bias[:CARD_WIDTH].copy()
        d_cards = _product(d_shifts, w.play_weight[_REPLACED])
        return _product(d_queries, w.query_weight), _product(d_keys, w.key_weight), d_cards


def _zeros(*shape: int) -> Array:
    return np.zeros(shape, np.float32)


def _product(left: Array, right: Array) -> Array:
    """By torch, so that it keeps to torch's number of threads."""
    return torch.mm(torch.from_numpy(left), torch.from_numpy(right)).numpy()


def _add_product(total: Array, left: Array, right: Array) -> None:
    torch.from_numpy(total).addmm_(torch.from_numpy(left), torch.from_numpy(right))
