"""The integer network's weights as training sees them, and the checkpoints that hold them."""

import os
from collections.abc import Mapping
from dataclasses import replace
from itertools import accumulate, pairwise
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

CHAMPIONS = {name: DATA / f"{name}.npz" for name in ("champion-2", "champion-3")}
CHAMPION = CHAMPIONS["champion"] = CHAMPIONS["champion-3"]
KIND = "integer"
CARD_WIDTH = 64
LEARNT_IDS = 1536  # cards with lower ids have weights of their own, beside their features'
LARGEST_WEIGHT = 100

CARD_ROW_ENDS = tuple(accumulate([LANES, WIDTH, WIDTH, LANES]))  # as `card_rows` lists them

Weights = dict[str, np.ndarray]

# Matrices are (inputs, outputs).
SHAPES = {
    "card_in": (len(cards.FEATURES), CARD_WIDTH),
    "card_bias": (CARD_WIDTH,),
    "card_own": (LEARNT_IDS, CARD_WIDTH),
    "card_out": (CARD_WIDTH, CARD_ROW_ENDS[-1]),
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
# The checkpoints of release 0.1.0, champion-2 among them, have fewer inputs and a smaller trunk.
_LATER_FEATURES = {"token.waiting_lives[4]/1", "token.rival_lives[4]/1", "token.list[60]/8"}
_SMALL_SHAPES = {"card_out": (64, 144), "trunk": (192, 96), "trunk_bias": (96,), "heads": (96, 160)}


def first_weights(seed: int) -> Weights:
    random = np.random.default_rng(seed)
    spreads = {"card_in": 0.2, "card_out": 0.05, "tags": 0.3, "kinds": 0.3, "value": 0.05}
    spreads |= {"trunk": 0.07, "heads": 0.03, "option": 0.2}
    weights = {name: random.normal(0, spreads.get(name, 0), SHAPES[name]) for name in SHAPES}
    weights["heads"][:, WIDTH : 2 * WIDTH] /= 4  # so that the first policy is nearly uniform
    weights["trunk"][-LANES:] = 0  # a list's 60 rows would drown the other inputs
    return {name: weight.astype(np.float32) for name, weight in weights.items()}


def card_codes(weights: Mapping[str, Any], described: Any, ids: Any) -> Any:
    """The hidden layer that reads each card. It takes NumPy arrays or torch tensors."""
    own = weights["card_own"][ids.clip(max=LEARNT_IDS - 1)] * (ids < LEARNT_IDS)[:, None]
    return (described @ weights["card_in"] + weights["card_bias"] + own).clip(min=0)


def card_rows(weights: Mapping[str, Any], described: Any, ids: Any) -> list[Any]:
    """Each card's rows as a token, an action's card, a displaced member and a card of the list.

    The engine gets only these.
    """
    rows = card_codes(weights, described, ids) @ weights["card_out"]
    return [rows[:, start:end] for start, end in pairwise((0, *CARD_ROW_ENDS))]


def units(parts: Mapping[str, tuple[Field, ...]]) -> np.ndarray:
    """The whole number that stands for 1.0 in each of these inputs."""
    fields = [field for part in parts.values() for field in part]
    return np.repeat([field.unit for field in fields], [field.size for field in fields])


def description() -> dict[str, Any]:
    """What a checkpoint records under "network": the meaning of every input."""
    parts = {f"situation.{name}": part for name, part in features.SITUATION_FIELDS.items()}
    parts |= {f"option.{name}": part for name, part in features.OPTION_FIELDS.items()}
    parts |= {
        "token": (*features.TOKEN_GROUPS, features.LIST_FIELD),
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
    stored, wanted = checkpoint.config["network"], description()
    small = stored.get("features") == [n for n in wanted["features"] if n not in _LATER_FEATURES]
    if small:
        stored = stored | {"features": wanted["features"]}
    if difference := _difference(stored, wanted):
        raise CheckpointError(Message("other_features", file=path, difference=difference))
    check_weights(checkpoint.weights, SHAPES | _SMALL_SHAPES if small else SHAPES)
    for name, weight in checkpoint.weights.items():
        if weight.dtype.kind != "f" or not (abs(weight) <= LARGEST_WEIGHT).all():
            raise CheckpointError(
                placed(path, Message("weight_range", name=name, limit=LARGEST_WEIGHT))
            )
    weights = {name: weight.astype(np.float32) for name, weight in checkpoint.weights.items()}
    return _grown(weights) if small else weights


def up_to_date(checkpoint: Checkpoint, path: str | os.PathLike[str]) -> Checkpoint:
    """For a run to go on from. What an optimiser gathered does not carry over to other sizes."""
    if not is_integer(checkpoint) or checkpoint.config["network"] == description():
        return checkpoint
    weights = checked_weights(checkpoint, path)
    return replace(checkpoint, weights=weights, observation_shape=(INPUTS,), optimizer={})


def _grown(small: Weights) -> Weights:
    """The same function. What is new has weights that lead in but none out, so it can learn."""
    random, first = np.random.default_rng(0), features.NUMBERS + 5 * LANES
    trunk = np.insert(small["trunk"], [first] * 2 * LANES + [len(small["trunk"])] * LANES, 0, 0)
    # Only signs change, as the largest weight sets the scale to which all are rounded.
    signs = random.choice(np.array([-1, 1], np.float32), trunk.shape)
    return small | {
        "card_out": np.hstack([small["card_out"], small["card_out"][:, :LANES] / 2]),
        "trunk": np.hstack([trunk, trunk * signs]),
        "trunk_bias": np.pad(small["trunk_bias"], (0, TRUNK // 2)),
        "heads": np.pad(small["heads"], [(0, TRUNK // 2), (0, 0)]),
    }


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
