"""How a result was made, as plain JSON. `repeating.py` reads it back."""

import base64
import hashlib
from typing import Any

import msgspec
import numpy as np

from llgym.agents.base import Agent, name_of, origin_of
from llgym.agents.card_network.agent import NetworkAgent
from llgym.agents.champion.agent import IntegerAgent
from llgym.agents.search import SearchAgent
from llgym.cards.card import FIRST_USER_ID
from llgym.cards.catalogue import catalogue
from llgym.decks.deck import Deck
from llgym.game.game import Game
from llgym.replays.format import Replay

Recipe = dict[str, Any]


def recipe(stopped_after: int | None, /, **arguments: Any) -> Recipe:
    """`stopped_after` is the number of jobs that were done, if the work was stopped."""
    return {
        "arguments": _written(arguments),
        "stopped_after": stopped_after,
        "own_cards": own_cards(),
    }


def own_cards() -> list[dict[str, Any]]:
    cards = [entry for entry in catalogue().by_id.values() if entry.id >= FIRST_USER_ID]
    return msgspec.json.decode(msgspec.json.encode(cards))


def described(player: Agent) -> dict[str, Any]:
    """`source` is what `llgym.agent` made it from, unless that was an object."""
    source, asked, seed = origin_of(player)
    network = player if isinstance(player, IntegerAgent | NetworkAgent) else None
    searcher = player if isinstance(player, IntegerAgent | SearchAgent) else asked
    return {
        "type": "agent",
        "name": name_of(player),
        "source": source,
        "seed": int(seed),
        "greedy": bool(getattr(network or asked or player, "greedy", False)),
        "rollouts": int(getattr(searcher, "rollouts", None) or 0) or None,
        "weights": _digest(network.weights) if network else None,
    }


def _digest(weights: dict[str, np.ndarray]) -> str:
    digest = hashlib.sha256()
    for name in sorted(weights):
        digest.update(name.encode() + weights[name].astype("<f4").tobytes())
    return digest.hexdigest()


def _written(value: Any) -> Any:
    match value:
        case Deck():
            return {"type": "deck", "name": value.name, "cards": value.cards}
        case Agent():
            return described(value)
        case Replay():
            return {"type": "replay", "base64": base64.b64encode(bytes(value)).decode()}
        case Game():
            return value.position()
        case dict():
            return {key: _written(item) for key, item in value.items()}
        case list() | tuple() | np.ndarray():
            return list(map(_written, value))
        case np.generic():
            return value.item()
    return {"type": "function", "name": name_of(value)} if callable(value) else value
