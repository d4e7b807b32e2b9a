"""The batched game as a Stable-Baselines3 `VecEnv`."""

import time
import warnings
from collections.abc import Sequence
from typing import Any

import gymnasium as gym
import numpy as np

from llgym.engine.batch import Opponent
from llgym.envs.options import parse_options
from llgym.envs.runner import OUTCOME_COLUMNS, Runner
from llgym.envs.spaces import action_space, observation_space

try:
    from stable_baselines3.common.monitor import Monitor
    from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices
except ModuleNotFoundError as error:
    raise ImportError(
        "llgym.sb3 needs Stable-Baselines3: pip install '.[train]' in llgym's checkout"
    ) from error

__all__ = ["LoveLiveVecEnv", "make_vec_env"]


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
            warnings.warn(
                'SB3 credits every reward to one player, so opponent="self" teaches it to win and '
                "to lose at once. For self-play, pass a policy as the opponent.",
                stacklevel=3,
            )
        self._games = Runner(parsed, num_envs)
        self.render_mode = parsed.render_mode
        self._started = time.time()
        super().__init__(num_envs, observation_space(parsed.settings), action_space())

    def reset(self) -> np.ndarray:
        self._games.reset(self._seeds)
        self._reset_seeds()
        self._reset_options()
        self.reset_infos = self._infos()
        return self._read("observations")

    def step_async(self, actions: np.ndarray) -> None:
        self._games.check_ready()
        self._games.backend.put_actions(actions)

    def step_wait(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[dict[str, Any]]]:
        self._games.step()
        infos, backend = self._infos(), self._games.backend
        dones = backend.to_host(backend.terminated | backend.truncated)
        if dones.any():
            self._report_endings(infos, np.flatnonzero(dones))
        return self._read("observations"), self._read("rewards"), dones, infos

    def action_masks(self) -> np.ndarray:
        """1 for each legal action, as int8, with a row for each game."""
        self._games.check_ready()
        return self._read("masks")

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
        if method_name not in ("game", "render"):
            raise AttributeError(f"the games have action_masks, game and render, not {method_name}")
        method = getattr(self._games, method_name)
        return [method(i, *method_args, **method_kwargs) for i in self._get_indices(indices)]

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name)] * len(list(self._get_indices(indices)))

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

    def _read(self, buffer: str) -> np.ndarray:
        backend = self._games.backend
        return backend.to_host(backend.buffers[buffer]).copy()

    def _infos(self) -> list[dict[str, Any]]:
        if not self._games.backend.on_host:
            self._games.backend.raise_faults()
        columns = self._read("masks"), self._read("players").tolist()
        return [
            {
                "action_mask": mask,
                "player": player,
                "illegal_action": illegal,
                "TimeLimit.truncated": False,
            }
            for mask, player, illegal in zip(*columns, self._read("illegal").tolist(), strict=True)
        ]

    def _report_endings(self, infos: list[dict[str, Any]], ended: np.ndarray) -> None:
        backend = self._games.backend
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
            info.update({name: outcome[column] for name, column in OUTCOME_COLUMNS.items()})
            info["episode_return"] = total
            info["episode"] = {"r": total, "l": info["episode_length"], "t": elapsed}
            info["is_success"] = info["winner"] == 0
            info["terminal_observation"] = final
            info["TimeLimit.truncated"] = cut_short
