"""PPO's clipped steps, on decisions that each have their own number of options."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from llgym.agents.champion.weights import units
from llgym.engine.menu.features import (
    CARD_TOKENS,
    OPTION_FIELDS,
    SITUATION_FIELDS,
    Option,
    Situation,
    Tag,
)
from llgym.train.common.descent import Figures
from llgym.train.config import LeagueConfig
from llgym.train.league.games import Samples, rows_of
from llgym.train.menu_network import Inputs, MenuNetwork


def joined(parts: list[Samples]) -> Samples:
    return Samples(
        *(
            np.concatenate([part.view(f"V{part.itemsize}") for part in field]).view(field[0].dtype)
            for field in zip(*parts, strict=True)
        )
    )


def minibatches(samples: Samples, size: int, random: np.random.Generator) -> Iterator[Samples]:
    situations, options, *numbers = samples
    counts = situations["options"]
    ends = counts.cumsum()
    for rows in np.array_split(random.permutation(len(counts)), max(1, len(counts) // size)):
        offsets = np.repeat(ends[rows] - counts[rows].cumsum(), counts[rows])
        yield Samples(
            rows_of(situations, rows),
            rows_of(options, offsets + np.arange(len(offsets))),
            *(column[rows] for column in numbers),
        )


def inputs_of(situations: np.ndarray, options: np.ndarray, device: torch.device) -> Inputs:
    """From the records of the engine's journal."""

    def numbers(records: np.ndarray, first: Any, parts: Any) -> np.ndarray:
        scales = 1 / units(parts).astype(np.float32)
        halves = records.view(np.int16).reshape(len(records), -1)
        return halves[:, first.offset // 2 :][:, : len(scales)] * scales

    tokens = situations["tokens"].astype(np.int64)
    tags = np.zeros((len(situations), Tag.SIZE), np.float32)
    np.put_along_axis(tags, tokens[:, CARD_TOKENS:], 1, axis=1)
    arrays = (
        numbers(situations, Situation.power, SITUATION_FIELDS),
        tags,
        tokens[:, :CARD_TOKENS],
        numbers(options, Option.tally, OPTION_FIELDS),
        np.stack([options[name] for name in ("kind", "card", "displaced")], 1, dtype=np.int64),
        np.repeat(np.arange(len(situations)), situations["options"]),
    )
    return Inputs(*(torch.from_numpy(array).to(device) for array in arrays))


def losses(
    model: MenuNetwork, samples: Samples, config: LeagueConfig, entropy_bonus: float
) -> Figures:
    seen = inputs_of(samples.situations, samples.options, model.card_ids.device)
    (logits, values), owners = model.score(seen), seen.owners
    counts = samples.situations["options"]
    taken = counts.cumsum() - counts + samples.situations["chosen"]
    chosen, played, advantages, targets, weights = (
        torch.from_numpy(column).to(values.device) for column in (taken, *samples[2:])
    )
    weights = weights / weights.sum()

    def summed(by_option: torch.Tensor) -> torch.Tensor:
        return torch.zeros_like(values).index_add_(0, owners, by_option)

    lowest = torch.full_like(values, -torch.inf)
    logits = logits - lowest.scatter_reduce_(0, owners, logits.detach(), "amax")[owners]
    odds = logits.exp()
    totals = summed(odds)
    entropy = (totals.log() - summed(odds * logits) / totals) @ weights
    log_ratios = logits[chosen] - totals.log() - played
    ratios = log_ratios.exp()
    clipped = ratios.clamp(1 - config.clip_range, 1 + config.clip_range)
    gain = torch.minimum(ratios * advantages, clipped * advantages) @ weights
    value_loss = functional.binary_cross_entropy_with_logits(values, targets, reduction="none")
    return {
        "loss": config.value_weight * (value_loss @ weights) - gain - entropy_bonus * entropy,
        "value_error": (values.detach().sigmoid() - targets).square() @ weights,
        "entropy": entropy.detach(),
        "approx_kl": (ratios - 1 - log_ratios).detach() @ weights,
    }
