"""Plays games out by asking agents, for those that cannot be seated in the engine."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from llgym.agents.base import Agent, actions_of, backend_of, legal_actions
from llgym.agents.menus import NoSuchRow
from llgym.agents.records import column, episode_column
from llgym.agents.text import TextAgent
from llgym.engine.rules.advance import NO_ACTION
from llgym.engine.state.record import Status
from llgym.game.game import Game
from llgym.game.recall import Recall

FORFEIT = NO_ACTION - 1  # in place of an illegal action


def next_actions(
    agents: Sequence[Agent],
    records: np.ndarray,
    asked: Any = True,
    pasts: Sequence[Recall] = (),
    forfeit: bool = False,
) -> np.ndarray:
    """An action for each game that is `asked` and not over, and NO_ACTION for the others.

    `agents` has one for each seat, or one that answers for both in the same call. A reader of text
    is told what has happened, if the games' `pasts` are given. An illegal action raises, or with
    `forfeit` becomes FORFEIT.
    """
    asked = asked & (column(records, "status") == Status.PLAYING)
    actions = np.full(len(records), NO_ACTION)
    for seat, agent in enumerate(agents):
        own = asked & (column(records, "to_move") == seat) if len(agents) > 1 else asked
        if len(rows := records[own]):
            if pasts and isinstance(agent, TextAgent):
                places, backend = np.flatnonzero(own).tolist(), backend_of(agent)
                chosen = agent.answers(Game._of(records[at], backend, pasts[at]) for at in places)
            else:
                try:
                    chosen = actions_of(agent, rows)
                except NoSuchRow as error:
                    if not forfeit:
                        raise
                    chosen = error.actions
            actions[own] = legal_actions(agent, rows, chosen, FORFEIT if forfeit else None)
    return actions


def play_out(
    agents: Sequence[Agent],
    records: np.ndarray,
    take: Callable[[np.ndarray], object],
    max_decisions: int,
    forfeit: bool = False,
) -> np.ndarray:
    """Play the games in place. `take(actions)` carries out an action in each of `records`.

    An illegal action raises, or with `forfeit` loses its game. Returns which games were lost so.
    """
    told = any(isinstance(agent, TextAgent) for agent in agents)
    pasts = [Recall.beginning_at(record.tobytes()) for record in records] if told else []
    forfeited = np.zeros(len(records), bool)
    for _ in range(max_decisions):
        actions = next_actions(agents, records, pasts=pasts, forfeit=forfeit)
        if (lost := actions == FORFEIT).any():
            column(records, "status")[lost] = Status.OVER
            column(records, "winner")[lost] = 1 - column(records, "to_move")[lost]
            forfeited[lost], actions[lost] = True, NO_ACTION
        if (actions == NO_ACTION).all():
            break
        take(actions)
        for at in np.flatnonzero(actions != NO_ACTION) if told else ():
            pasts[at] = pasts[at].after(int(actions[at]))
        episode_column(records, "steps")[:] += actions != NO_ACTION  # so no draw is repeated
    return forfeited
