"""`LoveLiveVec-v0`: a batch of games behind Gymnasium's `VectorEnv`."""

import functools
import math
from operator import methodcaller
from typing import Any, cast

import gymnasium as gym
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from llgym.core.records import code_names
from llgym.engine.batch import Autoreset, Command, Total
from llgym.engine.state.record import GAME_BYTES, Episode, GameState
from llgym.envs import spaces
from llgym.envs.infos import Info, Step, reset_result, step_result
from llgym.envs.observation_buffers import ObservationBuffers
from llgym.envs.options import DEFAULTS, RENDER_MODES, parse_options
from llgym.envs.runner import Runner, Seeds
from llgym.game.game import Game
from llgym.game.records.seals import check_size, checked_for
from llgym.game.seeds import checked_seed
from llgym.game.views import state_views
from llgym.utils.checks import whole_number
from llgym.utils.guard import Guard, Method, in_use

LOGGED_MEANS = {
    "episode_return": Total.RETURN,
    "episode_length": Total.LENGTH,
    "turns": Total.TURNS,
    "win_rate": Total.WINS,
    "loss_rate": Total.LOSSES,
    "draw_rate": Total.DRAWS,
    "truncation_rate": Total.TRUNCATIONS,
    "score": Total.SCORE,
    "opponent_score": Total.OPPONENT_SCORE,
}
_EPISODE = GameState.episode.offset  # type: ignore[attr-defined]
# The seed and the episode's number, which decide the games that follow this one.
_STREAM = slice(_EPISODE, _EPISODE + Episode.steps.offset)  # type: ignore[attr-defined]
_copy = methodcaller("copy")


def _itself(array: Any) -> Any:
    return array


def _entry(method: Method) -> Method:
    """One thread calls at a time. On a GPU, all of a call's work must go where its kernels go."""

    @functools.wraps(method)
    def call(env: Any, *arguments: Any, **keywords: Any) -> Any:
        backend = env._games.backend
        if not env._guard.acquire(False):
            raise in_use(env)
        try:
            if backend.on_host:
                return method(env, *arguments, **keywords)
            with backend.on_callers_stream():
                return method(env, *arguments, **keywords)
        finally:
            env._guard.release()

    return cast(Method, call)


def batch_attributes(env: Any, games: Runner) -> None:
    """Give `env` the spaces and metadata of a Gymnasium vector env."""
    settings, env.num_envs = games.backend.settings, games.backend.num_games
    env.single_observation_space = spaces.observation_space(settings, games.mask_in_obs)
    env.single_action_space = spaces.action_space(settings)
    env.observation_space = spaces.batched(env.single_observation_space, env.num_envs)
    env.action_space = batch_space(env.single_action_space, env.num_envs)
    env.render_mode = games.render_mode
    env.autoreset_mode = AutoresetMode[code_names(Autoreset)[settings.autoreset].upper()]
    env.metadata = LoveLiveVectorEnv.metadata | {"autoreset_mode": env.autoreset_mode}


# `gym.make` refuses a vector env unless it is also an `Env`.
class LoveLiveVectorEnv(VectorEnv, gym.Env):  # type: ignore[misc]
    """Many games, stepped by one compiled call. docs/environments.md is the manual."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": 2}  # noqa: RUF012

    def __init__(
        self, num_envs: int = 1, *, max_episode_steps: int | None = None, **options: Any
    ) -> None:
        # `gym.make` meets this argument with a wrapper, and `make_vec` leaves it to the env.
        if max_episode_steps not in (None, -1):
            limit = whole_number("max_episode_steps", max_episode_steps, 1)
            options["max_steps"] = min(
                limit, options.get("max_steps", DEFAULTS["max_steps"]) or limit
            )
        parsed = parse_options(options)
        self._games = Runner(parsed, num_envs)
        self._copy, self._guard = parsed.copy, Guard()
        batch_attributes(self, self._games)
        self._bind()

    def _bind(self) -> None:
        """Make the arrays that alias the backend's buffers. A copy of the env needs its own."""
        backend = self._games.backend
        self._everyone = ~backend.zeros((self.num_envs,), np.bool_)
        self._buffers = ObservationBuffers(backend)
        self._own_result = step_result(
            self._games, _itself, self._everyone, backend.observations, backend.ended
        )

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | dict.fromkeys(["_everyone", "_buffers", "_own_result"])

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        vars(self).update(attributes)
        self._bind()

    @_entry
    def reset(  # type: ignore[override]
        self, *, seed: Seeds = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, Info]:
        selected, options = None, dict(options or {})
        if "reset_mask" in options:
            selected = self._checked_reset_mask(options.pop("reset_mask"))
        self._games.reset(seed, selected, options, batch=True)
        if selected is not None and self._copy and self._buffers.avoids_copy:
            self._games.backend.run(Command.OBSERVE)  # for the games that go on
        if np.isscalar(seed):
            super().reset(seed=checked_seed(seed))
        return self._observe()

    @_entry
    def step(self, actions: Any) -> Step:  # type: ignore[override]
        games = self._games
        backend = games.backend
        games.check_ready()
        backend.put_actions(actions)
        if self._copy:
            observations = self._buffers.observations_after(games.step)
        else:
            games.step()
            observations = backend.observations
        if self.render_mode == "human":
            self.render()
        if self._copy or games.fixed_info:
            take = _copy if self._copy else _itself
            return step_result(
                games, take, self._everyone.copy(), observations, backend.ended.copy()
            )
        observations, rewards, terminated, truncated, info = self._own_result
        # Wrappers add to the dict that they are given.
        return observations, rewards, terminated, truncated, info.copy()

    @_entry
    def action_masks(self) -> Any:
        """1 for each legal action, as int8, with a row for each game."""
        self._games.check_ready()
        return self._take(self._games.backend.masks)

    @_entry
    def sample_actions(self) -> Any:
        """A uniformly drawn legal action for each game. The draws follow from the reset's seed."""
        self._games.check_ready()
        backend = self._games.backend
        backend.run(Command.SAMPLE)
        return self._take(backend.choices)

    @_entry
    def log(self) -> dict[str, float]:
        """Means over the episodes that ended since the last call, from player 0's side.

        `episodes` counts them, and `decisions` counts both players' decisions in that time.
        """
        backend = self._games.backend
        backend.raise_faults()
        totals = backend.to_host(backend.totals.sum(axis=0)).tolist()
        backend.totals[...] = 0
        episodes = int(totals[Total.EPISODES])
        counts = {"episodes": episodes, "decisions": int(totals[Total.DECISIONS])}
        means = {
            name: totals[column] / episodes if episodes else math.nan
            for name, column in LOGGED_MEANS.items()
        }
        rates = {
            name: totals[Total.ILLEGAL + side] / max(totals[Total.GIVEN + side], 1)
            for side, name in enumerate(["illegal_rate", "opponent_illegal_rate"])
        }
        return counts | means | rates

    @_entry
    def game(self, index: int) -> Game:
        """A copy of one game as it stands, hidden cards included."""
        return self._games.game(index)

    @_entry
    def state(self, index: int | None = None) -> np.ndarray:
        """A read-only structured view of one game or of all, as `llgym.state_views` gives it.

        It follows the games as they are played. From a GPU it is a copy.
        """
        backend = self._games.backend
        views = state_views(
            backend.to_host(backend.games) if index is None else self._games.record(index)
        )
        views.flags.writeable = False
        return views

    @_entry
    def render(self, index: int | None = None) -> Any:  # type: ignore[override]
        """The frame of game `index`. With no index: a tuple of all frames, or game 0 printed."""
        if index is not None or self.render_mode in (None, "human"):
            return self._games.render(index or 0)
        return tuple(self._games.render(index) for index in range(self.num_envs))

    @_entry
    def snapshot(self, env_ids: Any = None) -> Any:
        """A copy of the games' records, one row of bytes each, random state included."""
        self._games.check_ready()
        backend = self._games.backend
        records = backend.games.copy() if env_ids is None else backend.games[self._rows(env_ids)]
        backend.run_on_rows(Command.SEAL, records)
        return records

    @_entry
    def restore(self, snapshot: Any, env_ids: Any = None) -> tuple[Any, Info]:
        """Put a snapshot's games in place of these, and return what `reset` would."""
        self._games.check_ready()
        backend, rows = self._games.backend, self._rows(env_ids)
        count = self.num_envs if env_ids is None else len(rows)
        backend.games[rows] = self._checked_records(snapshot, (count, GAME_BYTES))
        return self._resume(rows)

    @_entry
    def broadcast(self, source: Any, env_ids: Any = None) -> tuple[Any, Info]:
        """Copy one game, an index or a row of a snapshot, over these. Returns what `reset` would.

        The copies play alike until they end. Then each goes on to its own next deal.
        """
        self._games.check_ready()
        backend, rows = self._games.backend, self._rows(env_ids)
        if getattr(source, "ndim", 0):
            record = self._checked_records(source, (GAME_BYTES,))
        else:
            record = backend.games[whole_number("source", source, 0, self.num_envs - 1)].copy()
        streams = backend.games[rows, _STREAM].copy()
        backend.games[rows] = record
        backend.games[rows, _STREAM] = streams
        return self._resume(rows)

    def _take(self, array: Any) -> Any:
        return array.copy() if self._copy else array

    def _observe(self) -> tuple[Any, Info]:
        if self.render_mode == "human":
            self.render()
        return reset_result(self._games, self._take, self._take(self._everyone))

    def _resume(self, rows: Any) -> tuple[Any, Info]:
        backend = self._games.backend
        if not isinstance(rows, slice):
            backend.selected[...] = False
        backend.selected[rows] = True
        backend.run(Command.ADOPT)
        backend.run(Command.OBSERVE)
        return self._observe()

    def _rows(self, env_ids: Any) -> Any:
        if env_ids is None:
            return slice(None)
        return self._games.backend.from_host(self._games.checked_ids(env_ids))

    def _checked_records(self, records: Any, shape: tuple[int, ...]) -> Any:
        backend = self._games.backend
        if getattr(records, "shape", None) != shape or records.dtype != np.uint8:
            if getattr(records, "dtype", None) == np.uint8 and records.ndim == len(shape):
                check_size(records.shape[-1])
            raise ValueError(f"expected uint8 records of shape {shape}, as snapshot() gives")
        if isinstance(records, np.ndarray):
            records = backend.from_host(np.ascontiguousarray(records))
        else:
            records = records.copy()  # so that it is contiguous too
        return checked_for(backend, records if len(shape) == 2 else records[None])

    def _checked_reset_mask(self, mask: Any) -> Any:
        if not self._games.ready:
            raise gym.error.ResetNeeded("reset every game once before using reset_mask")
        if getattr(mask, "dtype", None) != np.bool_:
            raise TypeError(f"reset_mask must be an array of bools, not {mask!r}")
        if mask.shape != (self.num_envs,):
            raise ValueError(f"reset_mask must have shape ({self.num_envs},), not {mask.shape}")
        if not isinstance(mask, np.ndarray):
            return mask
        if not mask.any():
            raise ValueError("reset_mask selects no game")
        return self._games.backend.from_host(mask)
