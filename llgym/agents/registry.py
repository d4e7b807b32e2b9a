"""Agents by name: the built-in ones, those registered by a call, and entry points."""

import os
from collections.abc import Callable
from functools import partial
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, NamedTuple

from llgym.agents.adapted import AdaptedAgent, is_player
from llgym.agents.base import Agent
from llgym.agents.builtin import HeuristicAgent, RandomAgent
from llgym.agents.card_network.agent import CHAMPION_1, NetworkAgent, checked_network
from llgym.agents.champion.agent import MASTER_ROLLOUTS, IntegerAgent
from llgym.agents.champion.weights import CHAMPIONS, checked_weights, is_integer, read_weights
from llgym.agents.checkpoints import Checkpoint
from llgym.agents.search import ROLLOUTS, SearchAgent
from llgym.agents.text import TextAgent, reads_text
from llgym.agents.torch_models import is_torch_model, torch_agent
from llgym.utils.checks import whole_number
from llgym.utils.messages import Message

ENTRY_POINT_GROUP = "llgym.agents"
SHIPPED: dict[Any, Path] = {"champion-1": CHAMPION_1, **CHAMPIONS}
OTHER_PLAYERS = "the path of a checkpoint, an agent or a callable (obs, mask) -> actions"


class AgentOptions(NamedTuple):
    """What `llgym.agent` was asked for. An agent uses those that mean something to it."""

    seed: int
    backend: str | None
    greedy: bool
    rollouts: int | None  # None leaves the budget to the agent


AgentFactory = Callable[[AgentOptions], Any]


class _Unasked(int):
    """A default that can be told from the same number given by the caller."""


_DEFAULT_ROLLOUTS = _Unasked(ROLLOUTS)


def _search(options: AgentOptions) -> Agent:
    rollouts = ROLLOUTS if options.rollouts is None else options.rollouts
    return SearchAgent(options.seed, options.backend, rollouts)


def _from_checkpoint(path: str | os.PathLike[str], options: AgentOptions) -> Agent:
    return agent_of(Checkpoint.load(os.path.expanduser(path)), path, options)


def agent_of(checkpoint: Checkpoint, path: str | os.PathLike[str], options: AgentOptions) -> Agent:
    how = options.seed, options.backend, options.greedy
    if is_integer(checkpoint):
        player = IntegerAgent(checked_weights(checkpoint, path), *how)
        player.has_value = checkpoint.config.get("algorithm") != "grpo"
        return player
    architecture, weights = checked_network(checkpoint, path)
    return NetworkAgent(architecture, weights, *how)


def _master(options: AgentOptions) -> Agent:
    asked = MASTER_ROLLOUTS if options.rollouts is None else options.rollouts
    rollouts = whole_number("rollouts", asked, 1)
    return IntegerAgent(read_weights("champion"), options.seed, options.backend, rollouts=rollouts)


_registered: dict[str, AgentFactory] = {
    "random": lambda options: RandomAgent(options.seed, options.backend),
    "heuristic": lambda options: HeuristicAgent(options.seed, options.backend),
    "search": _search,
    "master": _master,
    **{str(name): partial(_from_checkpoint, path) for name, path in SHIPPED.items()},
}


def register_agent(name: str, factory: AgentFactory) -> None:
    """Offer a new name. `factory(options)` returns a player of any kind that `agent` takes."""
    if _registered.setdefault(name, factory) != factory:
        raise ValueError(f"an agent is already registered as {name!r}")


def agent_names() -> list[str]:
    return list(dict.fromkeys([*_registered, *sorted(entry_points(group=ENTRY_POINT_GROUP).names)]))


def names_an_agent(given: Any) -> bool:
    """Whether this is an agent's name, or the path of a file that may be a checkpoint."""
    if not isinstance(given, str | os.PathLike):
        return False
    return _factory(given) is not None or os.path.exists(os.path.expanduser(given))


def agent(
    name_or_path: Any,
    seed: int = 0,
    *,
    greedy: bool = False,
    rollouts: int = _DEFAULT_ROLLOUTS,
    backend: str | None = None,
) -> Agent:
    """The agent of a name from `agent_names()`, of a checkpoint, or of a player of your own.

    A network samples its actions, or with `greedy` takes the likeliest. `rollouts` is what a search
    spends on a move. A player is an `Agent`, an object with `act(game)`, a callable
    `(obs, mask) -> actions`, a function from a prompt to a reply, an SB3 model that was trained on
    menus, or a torch module from menus to logits and values.
    """
    player, origin = name_or_path, None
    if names_an_agent(name_or_path):
        asked = None if rollouts is _DEFAULT_ROLLOUTS else rollouts
        options, factory = AgentOptions(seed, backend, greedy, asked), _factory(name_or_path)
        player = factory(options) if factory else _from_checkpoint(name_or_path, options)
        origin = os.fspath(name_or_path), options
    if not is_player(player):
        shown = os.fspath(player) if isinstance(player, os.PathLike) else player
        raise ValueError(Message("unknown_agent", name=repr(shown), names=", ".join(agent_names())))
    if reads_text(player):
        player = TextAgent(player, backend)
    elif is_torch_model(player):
        player = torch_agent(player, seed, backend, greedy)
    made = player if isinstance(player, Agent) else AdaptedAgent(player, backend)
    made._origin = origin or made._origin
    return made


def _factory(name: str | os.PathLike[str]) -> AgentFactory | None:
    if not isinstance(name, str):
        return None
    if name in _registered:
        return _registered[name]
    return next((found.load() for found in entry_points(group=ENTRY_POINT_GROUP, name=name)), None)
