"""The `opponent` option: who it names, and the replies of one that plays from Python."""

from dataclasses import replace
from typing import Any, NamedTuple

from llgym.agents import Agent, agent, agent_names
from llgym.agents.adapted import is_player, observed_form
from llgym.agents.compiled import compiled_policy
from llgym.agents.registry import OTHER_PLAYERS, names_an_agent
from llgym.backends import Backend, CompiledPolicy
from llgym.backends.base import HEURISTIC
from llgym.engine.batch import Autoreset, Awaiting, Command, Opponent

# "random" is the engine's, which draws from each game's seed where the agent has one of its own.
BUILT_IN = {
    "heuristic": Opponent.HEURISTIC,
    "random": Opponent.RANDOM,
    "solitaire": Opponent.SOLITAIRE,
    "self": Opponent.SELF,
}


class ResolvedOpponent(NamedTuple):
    code: int
    seats: tuple[CompiledPolicy, ...] = ()
    player: Any = None  # for a `Replier`, unless the engine or the caller plays


def resolve_opponent(given: Any) -> ResolvedOpponent:
    if isinstance(given, str) and given in BUILT_IN:
        return ResolvedOpponent(BUILT_IN[given])
    player = agent(given) if names_an_agent(given) else given
    if not is_player(player):
        names = ", ".join(map(repr, dict.fromkeys([*BUILT_IN, *agent_names()])))
        raise ValueError(f"unknown opponent {given!r}; choose from {names}, {OTHER_PLAYERS}")
    if policy := compiled_policy(player):
        # The caller's own seat only ever suggests.
        return ResolvedOpponent(Opponent.SEAT, (HEURISTIC, policy))
    return ResolvedOpponent(Opponent.CALLABLE, player=player)


class Replier:
    """Plays the opponent's seat in the games of a backend that wait for it.

    A callable is given the observations and masks of those games, in the backend's own memory: in
    the env's form, or in that of its own `obs_mode` and `obs_dtype` attributes. Any other player is
    given their records, as an agent.
    """

    def __init__(self, opponent: Any, backend: Backend, game_backend: str | None) -> None:
        self._backend = backend
        self._observer: Backend | None = None
        self._opponent = opponent
        if isinstance(opponent, Agent) or not callable(opponent):
            self._opponent = agent(opponent, backend=game_backend)
            return
        settings = backend.settings
        form: Any = observed_form(opponent, settings.obs_mode, settings.obs_dtype)
        if any(getattr(settings, name) != value for name, value in form.items()):
            own = replace(settings, **form, autoreset=Autoreset.DISABLED)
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
            backend.play(Command.REPLY, start, stop)
            if not backend.on_host:
                backend.raise_faults()

    def _choose(self, rows: Any) -> Any:
        backend, observer = self._backend, self._observer
        if isinstance(self._opponent, Agent):
            return self._opponent.act_batch(backend.to_host(backend.games[rows]))
        if observer is None:
            return self._opponent(backend.observations[rows], backend.masks[rows])
        observer.games[: len(rows)] = backend.games[rows]
        observer.run(Command.OBSERVE, 0, len(rows))
        return self._opponent(observer.observations[: len(rows)].copy(), backend.masks[rows])
