"""Plays games out by asking agents, for those that cannot be seated in the engine."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from llgym.agents.base import Agent, actions_of, legal_actions
from llgym.agents.records import column, episode_column
from llgym.engine.rules.advance import NO_ACTION
from llgym.engine.state.record import Status


def next_actions(agents: Sequence[Agent], records: np.ndarray, asked: Any = True) -> np.ndarray:
    """An action for each game that is `asked` and not over, and NO_ACTION for the others.

    `agents` has one for each seat, or one that answers for both in the same call.
    """
    asked = asked & (column(records, "status") == Status.PLAYING)
    actions = np.full(len(records), NO_ACTION)
    for seat, agent in enumerate(agents):
        own = asked & (column(records, "to_move") == seat) if len(agents) > 1 else asked
        if len(rows := records[own]):
            actions[own] = legal_actions(agent, rows, actions_of(agent, rows))
    return actions


def play_out(
    agents: Sequence[Agent],
    records: np.ndarray,
    take: Callable[[np.ndarray], object],
    max_decisions: int,
) -> None:
    """Play the games in place. `take(actions)` carries out an action in each of `records`."""
    for _ in range(max_decisions):
        actions = next_actions(agents, records)
        if (actions == NO_ACTION).all():
            break
        take(actions)
        episode_column(records, "steps")[:] += actions != NO_ACTION  # so no draw is repeated
