"""The `opponent` option: who it names, and the replies of those that play from Python."""

from dataclasses import replace
from typing import Any, NamedTuple

from llgym.agents import Agent, agent, agent_names
from llgym.agents.adapted import AdaptedAgent, answers_of, asked_for, is_player, observed_form
from llgym.agents.base import actions_of
from llgym.agents.compiled import compiled_policy
from llgym.agents.registry import OTHER_PLAYERS, names_an_agent
from llgym.agents.text import TextAgent, reads_text
from llgym.agents.torch_models import is_torch_model
from llgym.backends import Backend, CompiledPolicy
from llgym.backends.base import CALLED, FIRST_LEGAL, HEURISTIC, RANDOM
from llgym.engine.batch import Autoreset, Awaiting, Command, Opponent, Total
from llgym.game.following import Past
from llgym.utils.warning import warn_caller

# "random" is the engine's, which draws from each game's seed where the agent has one of its own.
BUILT_IN = {"heuristic": HEURISTIC, "random": RANDOM, "solitaire": FIRST_LEGAL}


class ResolvedOpponent(NamedTuple):
    code: int
    seats: tuple[CompiledPolicy, ...]
    players: dict[int, Any]  # by seat: those that play from Python
    listed: int = 0  # how many there are to draw from, if a list was given


def resolve_opponent(given: Any) -> ResolvedOpponent:
    if isinstance(given, str) and given == "self":
        return ResolvedOpponent(Opponent.SELF, (), {})
    listed = len(given) if isinstance(given, list | tuple) else 0
    seats, players = [HEURISTIC], {}  # the caller's own seat only ever suggests
    for entry in given if listed else [given]:
        if isinstance(entry, str) and entry in BUILT_IN:
            seats.append(BUILT_IN[entry])
            continue
        adapted = names_an_agent(entry) or is_torch_model(entry) or reads_text(entry)
        player = agent(entry) if adapted else entry
        if not is_player(player):
            names = dict.fromkeys([*BUILT_IN, *([] if listed else ["self"]), *agent_names()])
            choices = ", ".join(map(repr, names))
            raise ValueError(f"unknown opponent {entry!r}; choose from {choices}, {OTHER_PLAYERS}")
        seats.append(compiled_policy(player) or CALLED)
        if seats[-1] == CALLED:
            players[len(seats) - 1] = player
    return ResolvedOpponent(Opponent.SEAT, tuple(seats), players, listed)


class Replier:
    """Plays the opponent's seat in the games of a backend that wait for it."""

    def __init__(self, players: dict[int, Any], backend: Backend) -> None:
        self._backend, self._warned = backend, False
        self._players = {seat: _Seated(player, backend) for seat, player in players.items()}

    def reply(self, start: int = 0, stop: int | None = None) -> None:
        """Play until none of the games from `start` to `stop` waits for the opponent."""
        backend = self._backend
        while True:
            rows = (backend.awaiting[start:stop] == Awaiting.OPPONENT).nonzero()[0] + start
            if not len(rows):
                return
            for seat, player in self._players.items():
                own = rows[backend.seating[rows, 1] == seat] if len(self._players) > 1 else rows
                if len(own):
                    backend.put_actions(player.choose(own), own)
            backend.play(Command.REPLY, start, stop)
            backend.wait()
            if not self._warned and backend.totals[rows, Total.OPPONENT_ILLEGAL].any():
                self._warned = True
                warn_caller(
                    "the opponent chose an illegal action, so these games understate its play. "
                    "It must choose among those in the mask that it is given. "
                    'illegal_action="raise" stops at the first, and log() has their rate.'
                )


class _Seated:
    """One opponent that plays from Python.

    A callable is given the observations and masks of its games, in the backend's own memory: in
    the env's form, or in that of its own `obs_mode` and `obs_dtype` attributes. Any other player is
    given their records, as an agent. Either way, the engine is given action ids.
    """

    def __init__(self, player: Any, backend: Backend) -> None:
        self._backend = backend
        self._observer: Backend | None = None
        self._player = player
        if isinstance(player, TextAgent):
            self._pasts = [Past(backend, index) for index in range(backend.num_games)]
        if isinstance(player, Agent) or not callable(player):
            self._player = (
                player if isinstance(player, Agent) else AdaptedAgent(player, type(backend))
            )
            return
        self._asked_for = asked_for(player)
        settings = backend.settings
        form: Any = observed_form(player, settings.obs_mode, settings.obs_dtype)
        if settings.menu or any(getattr(settings, name) != value for name, value in form.items()):
            own = replace(settings, **form, autoreset=Autoreset.DISABLED, seats=())
            self._observer = type(backend)(own, backend.num_games)
            self._observer.players[...] = 1

    def choose(self, rows: Any) -> Any:
        backend = self._backend
        if isinstance(self._player, TextAgent):
            return self._player.answers(self._pasts[row].game() for row in rows.tolist())
        if isinstance(self._player, Agent):
            return actions_of(self._player, backend.to_host(backend.games[rows]))
        if self._observer is None:
            return self._call(backend.observations[rows], backend.masks[rows], rows)
        self._observer.games[: len(rows)] = backend.games[rows]
        return answers_of(
            self._observer, len(rows), lambda obs, masks, games: self._call(obs, masks, rows[games])
        )

    def _call(self, observations: Any, masks: Any, rows: Any) -> Any:
        return self._player(observations, masks, **self._keywords(rows))

    def _keywords(self, rows: Any) -> dict[str, Any]:
        if not self._asked_for:
            return {}
        offered = {"env_ids": rows.copy(), "episode_starts": self._backend.new_episodes[rows]}
        self._backend.new_episodes[rows] = False
        return {name: offered[name] for name in self._asked_for}
