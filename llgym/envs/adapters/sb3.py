"""The batched game as a Stable-Baselines3 `VecEnv`."""

import functools
import time
from collections.abc import Sequence
from typing import Any

import gymnasium as gym
import numpy as np

from llgym.engine.batch import Draw, Opponent, Outcome
from llgym.engine.rules.advance import NO_ACTION
from llgym.envs.infos import UNDER_WAY, Info, as_numpy, ending_info, finished_masks, observed
from llgym.envs.observation_buffers import ObservationBuffers
from llgym.envs.options import parse_options
from llgym.envs.runner import Runner
from llgym.envs.spaces import action_space, observation_space
from llgym.utils.guard import Guard, one_thread
from llgym.utils.warning import warn_caller

try:
    from stable_baselines3.common.monitor import Monitor
    from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices
except ModuleNotFoundError as error:
    raise ImportError(
        "llgym.sb3 needs Stable-Baselines3: pip install '.[train]' in llgym's checkout"
    ) from error

__all__ = ["LoveLiveVecEnv", "make_vec_env"]

_METHODS = ("action_masks", "game", "render")
_AT_RESET = {"illegal_action": False}
_FIXED_AT_RESET = as_numpy(_AT_RESET | {"played_action": NO_ACTION})


def make_vec_env(num_envs: int = 1, seed: int | None = None, **options: Any) -> "LoveLiveVecEnv":
    """Games for PPO, MaskablePPO and the rest, with masks and episode statistics built in."""
    env = LoveLiveVecEnv(num_envs, **options)
    if seed is not None:
        env.seed(seed)
    return env


class LoveLiveVecEnv(VecEnv):
    def __init__(self, num_envs: int = 1, **options: Any) -> None:
        # SB3 stores an observation after the next step, so it has to be a copy.
        parsed = parse_options(options, autoreset_mode="same_step", copy=True)
        if parsed.settings.opponent == Opponent.SELF:
            warn_caller(
                'SB3 credits every reward to one player, so opponent="self" teaches it to win and '
                "to lose at once. For self-play, pass a policy as the opponent.",
            )
        self._games, self._guard = Runner(parsed, num_envs), Guard()
        self._buffers = ObservationBuffers(self._games.backend)
        self.render_mode = parsed.render_mode
        self._started = time.time()
        observations = observation_space(parsed.settings, parsed.mask_in_obs)
        super().__init__(num_envs, observations, action_space(parsed.settings))

    @one_thread
    def reset(self) -> Any:
        for options, games in _games_by_options(self._options):
            self._games.reset_options.change(options, self._games.backend.from_host(games))
        self._games.reset(self._seeds)
        self._reset_seeds()
        self._reset_options()
        self.reset_infos = self._infos()
        return self._observed(self._games.backend.observations.copy())

    @one_thread
    def step(self, actions: np.ndarray) -> Any:
        """Both halves at once, so that no other thread's actions come between them."""
        return super().step(actions)

    @one_thread
    def step_async(self, actions: np.ndarray) -> None:
        self._games.check_ready()
        self._games.backend.put_actions(actions)

    @one_thread
    def step_wait(self) -> tuple[Any, np.ndarray, np.ndarray, list[Info]]:
        observations = self._buffers.observations_after(self._games.step)
        infos = self._infos()
        dones = self._read("ended")
        if dones.any():
            self._report_endings(infos, np.flatnonzero(dones))
        return self._observed(observations), self._read("rewards"), dones, infos

    def action_masks(self) -> np.ndarray:
        """1 for each legal action, as int8, with a row for each game."""
        self._games.check_ready()
        return self._read("masks")

    @one_thread
    def env_method(
        self,
        method_name: str,
        *method_args: Any,
        indices: VecEnvIndices = None,
        **method_kwargs: Any,
    ) -> list[Any]:
        """Call `action_masks`, `game` or `render` for each game."""
        if method_name == "action_masks":
            masks = self.action_masks()
            return list(masks if indices is None else masks[list(self._get_indices(indices))])
        if method_name not in _METHODS:
            raise AttributeError(f"the games have action_masks, game and render, not {method_name}")
        method = getattr(self._games, method_name)
        return [method(i, *method_args, **method_kwargs) for i in self._get_indices(indices)]

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        games = list(self._get_indices(indices))
        if attr_name in _METHODS:
            return [functools.partial(self._call, attr_name, index) for index in games]
        return [getattr(self, attr_name)] * len(games)

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        raise AttributeError(f"cannot set {attr_name}: options are fixed when the env is made")

    def env_is_wrapped(
        self, wrapper_class: type[gym.Wrapper], indices: VecEnvIndices = None
    ) -> list[bool]:
        """The infos hold what a `Monitor` would add, so SB3 is told that there is one."""
        return [wrapper_class is Monitor for _ in self._get_indices(indices)]

    def get_images(self) -> Sequence[np.ndarray | None]:
        return self.env_method("render")

    def close(self) -> None:
        """There is nothing to release."""

    def _call(self, method_name: str, index: int, *arguments: Any) -> Any:
        return self.env_method(method_name, *arguments, indices=index)[0]

    def _observed(self, observations: Any) -> Any:
        masks = self._read("masks") if self._games.mask_in_obs else None
        return observed(self._games, self._games.backend.to_host(observations), masks)

    def _read(self, buffer: str) -> np.ndarray:
        backend = self._games.backend
        return backend.to_host(backend.buffers[buffer]).copy()

    def _infos(self) -> list[Info]:
        games = self._games
        games.backend.wait()
        columns = (self._read(name).tolist() for name in ("players", "illegal", "dealt"))
        infos = [
            {
                "action_mask": mask,
                "player": player,
                "illegal_action": illegal,
                "deck": dealt[Draw.DECK],
                "opponent_deck": dealt[Draw.OPPONENT_DECK],
                "TimeLimit.truncated": False,
            }
            for mask, player, illegal, dealt in zip(self._read("masks"), *columns, strict=True)
        ]
        if games.backend.settings.menu:
            for info, ids in zip(infos, self._read("action_ids"), strict=True):
                info["action_ids"] = ids
        if "opponent" in games.reset_options.reported:
            for info, dealt in zip(infos, self._read("dealt").tolist(), strict=True):
                info["opponent"] = dealt[Draw.OPPONENT]
        if games.fixed_info:
            for info, played in zip(infos, self._read("played"), strict=True):
                info |= as_numpy(UNDER_WAY | info | {"played_action": played})
        return infos

    def _report_endings(self, infos: list[Info], ended: np.ndarray) -> None:
        games, backend = self._games, self._games.backend
        rows = backend.from_host(ended)
        finals, truncated, returns, outcomes = (
            backend.to_host(backend.buffers[name][rows])
            for name in ("final_observations", "truncated", "returns", "outcomes")
        )
        elapsed = round(time.time() - self._started, 6)
        for index, final, cut_short, total, outcome in zip(
            ended, finals, truncated.tolist(), returns.tolist(), outcomes.tolist(), strict=True
        ):
            info = infos[index]
            self.reset_infos[index] = info | (_FIXED_AT_RESET if games.fixed_info else _AT_RESET)
            ending = ending_info(total, outcome)
            for name, draw in games.reset_options.reported.items():
                ending[name] = outcome[Outcome.DEALT + draw]
            info |= as_numpy(ending) if games.fixed_info else ending
            info["episode"] = {"r": total, "l": ending["episode_length"], "t": elapsed}
            info["is_success"] = ending["winner"] == 0
            mask = finished_masks(info["action_mask"]) if games.mask_in_obs else None
            info["terminal_observation"] = observed(games, final, mask)
            info["TimeLimit.truncated"] = cut_short


def _games_by_options(options: list[dict[str, Any]]) -> list[tuple[dict[str, Any], np.ndarray]]:
    """`set_options` holds a dict for each game, and often the same one for all."""
    if all(entry is options[0] for entry in options):
        return [(options[0], np.arange(len(options)))]
    return [(entry, np.array([index])) for index, entry in enumerate(options)]
