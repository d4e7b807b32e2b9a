"""Shows menus to a player that is not in the engine, a page at a time."""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np

from llgym.backends import Backend
from llgym.engine.batch import Command
from llgym.engine.menu.layout import ROWS
from llgym.engine.menu.pages import TURN_PAGE
from llgym.engine.state.record import ACTION_COUNT

# From the menus and masks of some of the games, and which games those are, to a row for each.
RowChooser = Callable[[Any, Any, Any], Any]


class NoSuchRow(ValueError):
    """For a caller that can go on, `actions` has every answer, with an illegal id for such rows."""

    actions: Any


def actions_from_menus(observer: Backend, count: int, choose: RowChooser) -> Any:
    """The id of the action chosen in each of a menu batch's first games, which it reorders."""
    games = observer.from_host(np.arange(count))
    actions, error = games.copy(), None
    for page in itertools.count():
        count = len(games)
        places, observer.pages[:count] = observer.from_host(np.arange(count)), page
        observer.run(Command.OBSERVE, 0, count)
        shown = observer.observations[:count].copy(), observer.masks[:count].copy()
        observer.put_actions(choose(*shown, games), places)
        rows = observer.actions[:count]
        ids, wrong = observer.action_ids[places, rows % ROWS], (rows < 0) | (rows >= ROWS)
        for row in rows[wrong].tolist()[:1]:
            error = NoSuchRow(f"a player of menus answers with a row, 0 to {ROWS - 1}, not {row}")
            error.actions, ids[wrong] = actions, ACTION_COUNT
        actions[games] = ids
        turning = (ids == TURN_PAGE).nonzero()[0]
        if not len(turning):
            break
        games = games[turning]
        for buffer in (observer.games, observer.players):
            buffer[: len(turning)] = buffer[turning]
    if error:
        raise error
    return actions


def rows_towards(action_ids: Any, actions: Any) -> Any:
    """The row of each action or, if it is on a later page, the row that turns to it."""
    leads_there = (action_ids >= actions[:, None]) | (action_ids == TURN_PAGE)
    return (1 * leads_there).argmax(1)
