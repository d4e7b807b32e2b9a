"""Agents that play the game, and the checkpoints that they load."""

import os

from llgym.agents.base import Agent
from llgym.agents.builtin import HeuristicAgent, RandomAgent
from llgym.agents.learned import NetworkAgent, load_network
from llgym.agents.search import ROLLOUTS, SearchAgent

__all__ = ["Agent", "agent"]

NAMES = ("random", "heuristic", "search", "champion")


def agent(
    name_or_path: str | os.PathLike[str],
    seed: int = 0,
    *,
    greedy: bool = False,
    rollouts: int = ROLLOUTS,
    backend: str | None = None,
) -> Agent:
    """One of "random", "heuristic", "search" and "champion", or a checkpoint's network.

    A network samples its actions, or with `greedy` takes the likeliest. `rollouts` is what search
    spends on a move.
    """
    if name_or_path == "random":
        return RandomAgent(seed, backend)
    if name_or_path == "heuristic":
        return HeuristicAgent(seed, backend)
    if name_or_path == "search":
        return SearchAgent(seed, backend, rollouts)
    if name_or_path != "champion" and not os.path.exists(os.path.expanduser(name_or_path)):
        raise ValueError(
            f"unknown agent {os.fspath(name_or_path)!r}; "
            f"choose from {', '.join(NAMES)}, or give the path of a checkpoint"
        )
    return NetworkAgent(*load_network(name_or_path), seed, backend, greedy)
