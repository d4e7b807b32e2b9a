"""Opponents that play from Python: batched callables, and agents that are handed a `Game`."""

import os
from dataclasses import replace
from pkgutil import resolve_name
from typing import Any

import numpy as np

from llgym.backends import Backend
from llgym.engine.batch import Autoreset, Awaiting, Command, Opponent
from llgym.game.game import Game

BUILT_IN = {
    "heuristic": Opponent.HEURISTIC,
    "random": Opponent.RANDOM,
    "solitaire": Opponent.SOLITAIRE,
    "self": Opponent.SELF,
}
# These names, and paths, go to the loader.
AGENT_NAMES = ("search", "champion")
AGENT_LOADER = "llgym.agents:agent"


def resolve_opponent(given: Any) -> tuple[int, Any]:
    """The engine's code for the `opponent` option, and the object that plays, if one does."""
    if isinstance(given, str) and given in BUILT_IN:
        return BUILT_IN[given], None
    if isinstance(given, str | os.PathLike) and (
        given in AGENT_NAMES or os.path.exists(os.path.expanduser(given))
    ):
        given = resolve_name(AGENT_LOADER)(given)
    if not callable(given) and not hasattr(given, "act"):
        names = ", ".join(map(repr, [*BUILT_IN, *AGENT_NAMES]))
        raise ValueError(
            f"unknown opponent {given!r}; choose from {names}, the path of a checkpoint, "
            "an agent or a callable (obs, mask) -> actions"
        )
    return Opponent.CALLABLE, given


class Replier:
    """Plays the opponent's seat in the games of a backend that wait for it.

    A callable is given the observations and masks of those games: in the env's form, or in that
    of its own `obs_mode` and `obs_dtype` attributes. An agent's `act_batch` is given their records.
    Any other object's `act` is given each `Game`.
    """

    def __init__(self, opponent: Any, backend: Backend, game_backend: str | None) -> None:
        self._game_backend = game_backend
        self._opponent = opponent
        self._backend = backend
        settings = backend.settings
        mode = getattr(opponent, "obs_mode", settings.obs_mode)
        dtype = getattr(opponent, "obs_dtype", settings.obs_dtype)
        self._observer: Backend | None = None
        if callable(opponent) and (mode, dtype) != (settings.obs_mode, settings.obs_dtype):
            own = replace(settings, obs_mode=mode, obs_dtype=dtype, autoreset=Autoreset.DISABLED)
            self._observer = type(backend)(own, backend.num_games)
            self._observer.players[...] = 1

    def reply(self, start: int = 0, stop: int | None = None) -> None:
        """Play until none of the games from `start` to `stop` waits for the opponent."""
        backend = self._backend
        while True:
            rows = (backend.awaiting[start:stop] == Awaiting.OPPONENT).nonzero()[0] + start
            if not len(rows):
                return
            backend.put_actions(self._choose(rows), rows)
            backend.run(Command.REPLY, start, stop)
            if not backend.on_host:
                backend.raise_faults()

    def _choose(self, rows: Any) -> Any:
        backend, observer = self._backend, self._observer
        if not callable(self._opponent):
            records = backend.to_host(backend.games[rows])
            if hasattr(self._opponent, "act_batch"):
                return self._opponent.act_batch(records)
            chosen = [
                self._opponent.act(Game.from_bytes(record.tobytes(), self._game_backend))
                for record in records
            ]
            return np.array([getattr(action, "id", action) for action in chosen])
        if observer is None:
            return self._opponent(backend.observations[rows], backend.masks[rows])
        observer.games[: len(rows)] = backend.games[rows]
        observer.run(Command.OBSERVE, 0, len(rows))
        return self._opponent(observer.observations[: len(rows)].copy(), backend.masks[rows])
