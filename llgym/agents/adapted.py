"""Makes an `Agent` of a player that is not one: a batched callable, or an object with `act`."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from llgym.agents.base import Agent, BackendChoice, name_of
from llgym.agents.menus import actions_from_menus
from llgym.agents.torch_models import is_torch_model
from llgym.backends.base import Backend, checked_actions
from llgym.engine.batch import Command
from llgym.engine.menu.layout import OBSERVATIONS
from llgym.engine.state.record import GameState, Step
from llgym.game.game import Game
from llgym.game.records.seals import sealed


def is_player(given: Any) -> bool:
    """A class is callable, but it is its instances that play."""
    plays = callable(given) or hasattr(given, "act") or is_torch_model(given)
    return plays and not isinstance(given, type)


def observed_form(player: Any, obs_mode: str, obs_dtype: str) -> dict[str, str]:
    """How a callable observes: as its own attributes say, or else as given."""
    obs_mode = getattr(player, "obs_mode", obs_mode)
    dtypes = ["float32", "uint8"]
    if obs_mode == "menu":
        obs_dtype, dtypes = "float32", ["float32"]
    form = {
        "obs_mode": obs_mode,
        "obs_dtype": np.dtype(getattr(player, "obs_dtype", obs_dtype)).name,
    }
    for name, valid in (("obs_mode", list(OBSERVATIONS)), ("obs_dtype", dtypes)):
        if form[name] not in valid:
            raise ValueError(
                f"{name_of(player)} has the unknown {name} {form[name]!r}; "
                f"choose from {', '.join(valid)}"
            )
    return form


def asked_for(player: Any) -> list[str]:
    """Which of `env_ids` and `episode_starts` a callable has parameters for, to keep a memory."""
    try:
        parameters = inspect.signature(getattr(player, "forward", player)).parameters
    except (TypeError, ValueError):  # compiled code may have no signature
        return []
    return [name for name in ("env_ids", "episode_starts") if name in parameters]


def answers_of(observer: Backend, count: int, choose: Callable[[Any, Any, Any], Any]) -> Any:
    """The action ids that `choose(obs, masks, games)` gives in a batch's first games."""
    if observer.settings.menu:
        return actions_from_menus(observer, count, choose)
    observer.run(Command.OBSERVE, 0, count)
    return choose(observer.observations[:count].copy(), observer.masks[:count].copy(), slice(None))


class AdaptedAgent(Agent):
    """A callable is given observations and masks, `act_batch` records, and `act` each `Game`."""

    _runs_users_code = True

    def __init__(self, player: Any, backend: BackendChoice = None) -> None:
        super().__init__(backend=backend)
        self.__wrapped__ = player
        self._asked_for = asked_for(player) if callable(player) else []
        self._env_ids: dict[tuple[int, int], int] = {}  # by a game's seed, and the seat
        self._episodes: dict[int, int] = {}  # by env id: the number of the one last seen

    def probabilities(self, game: Game) -> dict[int, float] | None:
        return getattr(self.__wrapped__, "probabilities", super().probabilities)(game)

    def win_chance(self, game: Game) -> float | None:
        return getattr(self.__wrapped__, "win_chance", super().win_chance)(game)

    def _keys(self, records: np.ndarray) -> np.ndarray:
        return np.zeros(len(records), np.int64)

    def _choose(self, records: np.ndarray, keys: np.ndarray) -> np.ndarray:
        player, count = self.__wrapped__, len(records)
        if callable(player):
            batch = self._loaded(records, **observed_form(player, "standard", "float32"))
            chosen = answers_of(
                batch,
                count,
                lambda obs, masks, games: player(obs, masks, **self._keywords(records[games])),
            )
        elif hasattr(player, "act_batch"):
            chosen = player.act_batch(sealed(records, self._backend))
        else:
            return self._ask_for_each(player, records)
        return checked_actions(np.asarray(chosen), count)

    def _keywords(self, records: np.ndarray) -> dict[str, np.ndarray]:
        """Outside an env, games are told apart by their seeds, and numbered as they are met."""
        if not self._asked_for:
            return {}
        ids, starts = np.zeros(len(records), np.int64), np.zeros(len(records), bool)
        for row, g in enumerate(map(GameState.from_buffer_copy, records)):
            id_ = self._env_ids.setdefault((g.episode.seed, g.to_move), len(self._env_ids))
            opens = g.step == Step.REDRAW and not g.choice.picked
            ids[row], starts[row] = id_, opens or self._episodes.get(id_) != g.episode.number
            self._episodes[id_] = g.episode.number
        offered = {"env_ids": ids, "episode_starts": starts}
        return {name: offered[name] for name in self._asked_for}
