"""The integer network's weights as training sees them, and the checkpoints that hold them."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from llgym.agents.champion import cards
from llgym.agents.checkpoints import Checkpoint, CheckpointError, check_weights
from llgym.core.card_rows import Field
from llgym.core.vectors import BLOCK, LANES
from llgym.engine.menu import features
from llgym.engine.policies.network.layout import HEADS, INPUTS, TRUNK, WIDTH
from llgym.engine.state.record import ACTION_COUNT
from llgym.utils.messages import Message, placed
from llgym.utils.paths import DATA

CHAMPIONS = {name: DATA / f"{name}.npz" for name in ("champion-2",)}
CHAMPION = CHAMPIONS["champion"] = CHAMPIONS["champion-2"]
KIND = "integer"
CARD_WIDTH = 64
LEARNT_IDS = 1536  # cards with lower ids have weights of their own, beside their features'
LARGEST_WEIGHT = 100

Weights = dict[str, np.ndarray]

# Matrices are (inputs, outputs).
SHAPES = {
    "card_in": (len(cards.FEATURES), CARD_WIDTH),
    "card_bias": (CARD_WIDTH,),
    "card_own": (LEARNT_IDS, CARD_WIDTH),
    "card_out": (CARD_WIDTH, LANES + 2 * WIDTH),
    "tags": (features.Tag.SIZE, LANES),
    "kinds": (features.ActionKind.SIZE, WIDTH),
    "trunk": (INPUTS, TRUNK),
    "trunk_bias": (TRUNK,),
    "heads": (TRUNK, HEADS),
    "head_bias": (HEADS,),
    "option": (features.OPTION_NUMBERS, WIDTH),
    "value": (BLOCK,),
    "value_bias": (1,),
}


def card_rows(weights: Mapping[str, Any], described: Any, ids: Any) -> tuple[Any, Any, Any]:
    """Each card's rows as a token, as an action's card and as a displaced member.

    It takes NumPy arrays or torch tensors. The engine gets only the rows.
    """
    own = weights["card_own"][ids.clip(max=LEARNT_IDS - 1)] * (ids < LEARNT_IDS)[:, None]
    hidden = (described @ weights["card_in"] + weights["card_bias"] + own).clip(min=0)
    rows = hidden @ weights["card_out"]
    return rows[:, :LANES], rows[:, LANES : LANES + WIDTH], rows[:, LANES + WIDTH :]


def units(parts: Mapping[str, tuple[Field, ...]]) -> np.ndarray:
    """The whole number that stands for 1.0 in each of these inputs."""
    fields = [field for part in parts.values() for field in part]
    return np.repeat([field.unit for field in fields], [field.size for field in fields])


def description() -> dict[str, Any]:
    """What a checkpoint records under "network": the meaning of every input."""
    parts = {f"situation.{name}": part for name, part in features.SITUATION_FIELDS.items()}
    parts |= {f"option.{name}": part for name, part in features.OPTION_FIELDS.items()}
    parts |= {
        "token": features.TOKEN_GROUPS,
        "tag": features.TAG_FIELDS,
        "kind": features.KIND_FIELDS,
    }
    names = [f"{part}.{f.name}[{f.size}]/{f.unit}" for part in parts for f in parts[part]]
    names += [f"card.{name}" for name in cards.FEATURES]
    return {"kind": KIND, "features_version": features.FEATURES_VERSION, "features": names}


def is_integer(checkpoint: Checkpoint) -> bool:
    network = checkpoint.config.get("network")
    return isinstance(network, dict) and network.get("kind") == KIND


def checkpoint_of(weights: Weights, **parts: Any) -> Checkpoint:
    return Checkpoint(weights, (INPUTS,), ACTION_COUNT, {"network": description()}, **parts)


def read_weights(source: str | os.PathLike[str]) -> Weights:
    """The weights of a checkpoint of this kind, or of a champion by name."""
    if source == "champion-1":
        raise CheckpointError("champion-1 is a card network, and not of the champion's kind")
    path = CHAMPIONS.get(source) if isinstance(source, str) else None
    path = path or Path(source).expanduser()
    return checked_weights(Checkpoint.load(path), path)


def checked_weights(checkpoint: Checkpoint, path: str | os.PathLike[str]) -> Weights:
    if not is_integer(checkpoint):
        raise CheckpointError(f"{path} holds no network of the champion's kind")
    if difference := _difference(checkpoint.config["network"], description()):
        raise CheckpointError(Message("other_features", file=path, difference=difference))
    check_weights(checkpoint.weights, SHAPES)
    for name, weight in checkpoint.weights.items():
        if weight.dtype.kind != "f" or not (abs(weight) <= LARGEST_WEIGHT).all():
            raise CheckpointError(
                placed(path, Message("weight_range", name=name, limit=LARGEST_WEIGHT))
            )
    return {name: weight.astype(np.float32) for name, weight in checkpoint.weights.items()}


def _difference(stored: dict[str, Any], wanted: dict[str, Any]) -> str | None:
    version, names = stored.get("features_version"), stored.get("features")
    if version != wanted["features_version"]:
        return f"it has version {version!s:.20}, and the engine {wanted['features_version']}"
    names = names if isinstance(names, list) else []
    for name in wanted["features"]:
        if name not in names:
            return f"it lacks {name}"
    for name in names:
        if name not in wanted["features"]:
            return f"the engine lacks {name!r:.80}"
    return None if names == wanted["features"] else "they are in another order"
