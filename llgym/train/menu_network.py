"""The champion's kind of network in floating point, for torch to train."""

import os
from typing import Any, NamedTuple, Self

import numpy as np
import torch

from llgym.agents.champion.cards import card_features
from llgym.agents.champion.weights import (
    SHAPES,
    Weights,
    card_rows,
    checkpoint_of,
    first_weights,
    read_weights,
    units,
)
from llgym.cards.catalogue import catalogue
from llgym.core.card_tables import CARD_IDS
from llgym.engine.menu.features import (
    CARD_GROUPS,
    CARD_TOKENS,
    LIST_FIELD,
    NUMBERS,
    OPTION_FIELDS,
    OPTION_NUMBERS,
    SITUATION_FIELDS,
    Tag,
)
from llgym.engine.menu.layout import (
    CODE_UNIT,
    FLAG_UNIT,
    MENU,
    ROW_SIZE,
    ROWS,
    SITUATION_SIZE,
    Context,
    Label,
)
from llgym.engine.policies.network.layout import WIDTH
from llgym.train.common.row_sums import may_skip, sum_rows
from llgym.train.torch_state import weight_arrays

__all__ = ["MenuNetwork"]

# Finite, because minus infinity would make the entropy 0 * inf.
NEVER = -1e8


class Inputs(NamedTuple):
    """What the network reads of some decisions, which each have their own number of options."""

    numbers: torch.Tensor
    tags: torch.Tensor  # 1 at each
    cards: torch.Tensor  # ids, or 0
    listed: torch.Tensor  # the ids of the list
    option_numbers: torch.Tensor
    option_codes: torch.Tensor  # the kind, the card's id and the displaced member's
    owners: torch.Tensor  # the decision of each option, ascending


class MenuNetwork(torch.nn.Module):
    """Maps a batch of menus to the logits of their rows, and to values from -1 to 1.

    A value is twice the win chance, less 1. A row that repeats another is never chosen.
    """

    card_features: torch.Tensor
    card_ids: torch.Tensor
    row_of_card: torch.Tensor
    group_of_card: torch.Tensor
    number_scales: torch.Tensor
    option_scales: torch.Tensor

    def __init__(self, weights: Weights | None = None) -> None:
        super().__init__()
        weights = weights or first_weights(int(torch.randint(2**62, ())))
        for name in SHAPES:
            self.register_parameter(name, torch.nn.Parameter(torch.tensor(weights[name])))
        sizes, shown = [group.size for group in CARD_GROUPS], MENU.scales()
        self._keep(
            group_of_card=np.repeat(range(len(sizes)), sizes),
            number_scales=1 / (shown[:NUMBERS] * units(SITUATION_FIELDS)),
            option_scales=1 / (shown[SITUATION_SIZE:][:OPTION_NUMBERS] * units(OPTION_FIELDS)),
        )
        self._learn_cards()

    @classmethod
    def load(cls, source: str | os.PathLike[str]) -> Self:
        """The network of "champion", or of a checkpoint of its kind."""
        return cls(read_weights(source))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a checkpoint, which plays inside the engine wherever an agent is named."""
        checkpoint_of(self.engine_weights()).save(os.path.expanduser(path))

    def engine_weights(self) -> Weights:
        return {name: array.copy() for name, array in weight_arrays(self).items()}

    def forward(self, menus: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        logits, win_logits = self.logits(menus)
        return logits, torch.tanh(win_logits / 2)

    def logits(self, menus: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Those of the rows, and that of the win chance."""
        if menus.shape[1:] != (MENU.size,):
            raise ValueError(
                f"the network takes batches of menus, of shape (n, {MENU.size}), not "
                f"{tuple(menus.shape)}: make the env with menu=True"
            )
        count, context = len(menus), menus[:, NUMBERS:SITUATION_SIZE]
        rows = menus[:, SITUATION_SIZE:].view(count, ROWS, ROW_SIZE)
        distinct = rows[..., OPTION_NUMBERS + Label.DISTINCT] != 0
        owners, places = _where(distinct)
        rows = rows[owners, places]
        scores, win_logits = self.score(
            Inputs(
                menus[:, :NUMBERS] * self.number_scales,
                context[:, : Tag.SIZE] * FLAG_UNIT,
                _codes(context[:, Context.IDS_HAND :][:, :CARD_TOKENS]),
                _codes(context[:, Context.IDS_LIST :][:, : LIST_FIELD.size]),
                rows[:, :OPTION_NUMBERS] * self.option_scales,
                _codes(rows[:, OPTION_NUMBERS + Label.KIND :]),
                owners,
            )
        )
        logits = menus.new_zeros(count * ROWS).scatter(0, owners * ROWS + places, scores.float())
        return torch.where(distinct, logits.view(count, ROWS), NEVER), win_logits.float()

    def score(self, seen: Inputs) -> tuple[torch.Tensor, torch.Tensor]:
        """The logit of each option, and that of each decision's win chance.

        It follows `llgym.engine.policies.network.forward`.
        """
        weights: Any = self._parameters
        count, options = len(seen.numbers), len(seen.owners)
        row_of_card, (tokens, cards, displaced, listed) = self._card_rows(seen)

        owners, places = _where(seen.cards != 0)
        groups = owners * len(CARD_GROUPS) + self.group_of_card[places]
        held = row_of_card[seen.cards[owners, places]]
        lists = torch.arange(seen.listed.numel(), device=held.device) // LIST_FIELD.size
        inputs = [
            seen.numbers,
            sum_rows(tokens, held, groups, count * len(CARD_GROUPS)).view(count, -1),
            seen.tags[:, : Tag.TURN] @ weights["tags"][: Tag.TURN],
            seen.tags[:, Tag.TURN :] @ weights["tags"][Tag.TURN :],
            sum_rows(listed, row_of_card[seen.listed.flatten()], lists, count) / LIST_FIELD.unit,
        ]
        trunk = torch.addmm(weights["trunk_bias"], torch.cat(inputs, 1), weights["trunk"]).relu_()
        heads = torch.addmm(weights["head_bias"], trunk, weights["heads"])
        biases, queries, judged = heads.split([WIDTH, WIDTH, heads.shape[1] - 2 * WIDTH], dim=1)

        kind, card, replaced = seen.option_codes.unbind(dim=1)
        parts = cards, displaced, weights["kinds"], biases
        rows = torch.stack(
            [
                row_of_card[card],
                len(cards) + row_of_card[replaced],
                2 * len(cards) + kind,
                2 * len(cards) + len(weights["kinds"]) + seen.owners,
            ],
            dim=1,
        )
        each = torch.arange(options, device=rows.device)
        sums = each[:, None].expand(rows.shape).flatten()
        hidden = sum_rows(torch.cat(parts), rows.flatten(), sums, options)
        hidden = torch.addmm(hidden, seen.option_numbers, weights["option"]).relu_()
        scores = torch.linalg.vecdot(hidden, sum_rows(queries, seen.owners, each, options))
        return scores, judged.relu() @ weights["value"] + weights["value_bias"]

    def _card_rows(self, seen: Inputs) -> tuple[torch.Tensor, list[torch.Tensor]]:
        """Where each id is in the tables of `card_rows`, and those tables. Id 0 has zeros."""
        if len(self.card_ids) != 1 + len(catalogue().by_id):
            self._learn_cards()
        ids, features, row_of_card = self.card_ids, self.card_features, self.row_of_card
        if may_skip(ids):
            in_view = np.zeros(CARD_IDS, bool)
            in_view[0] = in_view[seen.cards.numpy()] = in_view[seen.option_codes[:, 1:].numpy()] = 1
            in_view[seen.listed.numpy()] = 1
            ids = torch.from_numpy(np.flatnonzero(in_view))
            features, row_of_card = (
                features[row_of_card[ids]],
                torch.from_numpy(in_view.cumsum() - 1),
            )
        tables = card_rows(self._parameters, features, ids)
        return row_of_card, [table * (ids != 0)[:, None] for table in tables]

    def _learn_cards(self) -> None:
        ids, features = card_features()
        row_of_card = np.zeros(CARD_IDS, np.int64)
        row_of_card[ids] = 1 + np.arange(len(ids))
        described = np.pad(features, [(1, 0), (0, 0)])
        self._keep(card_ids=np.append(0, ids), card_features=described, row_of_card=row_of_card)

    def _keep(self, **arrays: np.ndarray) -> None:
        like = next(self.parameters())
        for name, array in arrays.items():
            dtype = like.dtype if array.dtype.kind == "f" else torch.int64
            self.register_buffer(name, torch.tensor(array).to(like.device, dtype), persistent=False)


def _codes(values: torch.Tensor) -> torch.Tensor:
    codes = (values * CODE_UNIT).long()
    if may_skip(values) and not (codes.numpy().astype(np.uint64) < CARD_IDS).all():
        raise ValueError("the network reads card ids from a menu, so it must not be normalised")
    return codes


def _where(wanted: torch.Tensor) -> tuple[torch.Tensor, ...]:
    """The rows and columns of at least the true values."""
    if may_skip(wanted):
        return tuple(
            map(torch.from_numpy, np.divmod(np.flatnonzero(wanted.numpy()), wanted.shape[1]))
        )
    places = torch.arange(wanted.numel(), device=wanted.device)
    return places // wanted.shape[1], places % wanted.shape[1]
