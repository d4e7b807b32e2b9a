"""A Gymnasium vector env as torch tensors, whichever array library and autoreset mode it uses."""

import sys
import warnings
from typing import Any, NamedTuple

import gymnasium as gym
import numpy as np
import torch
from gymnasium.vector import AutoresetMode, VectorEnv

__all__: list[str] = []


class View(NamedTuple):
    """What each game's mover sees. It may alias buffers that the env's next step overwrites."""

    observations: torch.Tensor
    masks: torch.Tensor | None
    players: torch.Tensor | None


class TensorEnv:
    def __init__(self, envs: VectorEnv, device: torch.device) -> None:
        if not isinstance(envs, VectorEnv):
            raise TypeError(f"expected a Gymnasium vector env, as make_vec gives, not {envs!r}")
        actions, observations = envs.single_action_space, envs.single_observation_space
        if not isinstance(actions, gym.spaces.Discrete):
            raise ValueError(f"GRPO needs a Discrete action space, not {actions}")
        if observations.shape is None:
            raise ValueError(
                f"GRPO needs observations that are arrays, not {observations}; "
                "wrap the env in gymnasium.wrappers.vector.FlattenObservation"
            )
        self.num_envs = envs.num_envs
        self.num_actions = int(actions.n)
        self.observation_shape = observations.shape
        self.device = device
        self._envs = envs
        self._first_action = int(actions.start)
        mode = AutoresetMode(envs.metadata.get("autoreset_mode", AutoresetMode.NEXT_STEP))
        self._resets_itself = mode != AutoresetMode.DISABLED

    def reset(self, seeds: list[int]) -> View:
        try:
            observations, info = self._envs.reset(seed=seeds)  # type: ignore[arg-type]
        except gym.error.Error as refusal:
            # Gymnasium's base class, and so its native CartPole, takes only one seed.
            observations, info = self._envs.reset(seed=seeds[0])
            warnings.warn(
                f"the env refused a list of seeds ({refusal}), so the games of a group start "
                "from different positions and learning is noisier",
                stacklevel=2,
            )
        self._library = library_of(observations)
        self._env_device = as_tensor(observations).device
        return self._view(observations, info)

    def step(self, actions: torch.Tensor) -> tuple[View, torch.Tensor, torch.Tensor]:
        """The next view, the rewards, and which games the step ended."""
        chosen = self._library.from_dlpack((actions + self._first_action).to(self._env_device))
        observations, rewards, terminated, truncated, info = self._envs.step(chosen)
        paid = self._tensor(rewards).to(torch.float32, copy=True)
        ended = self._tensor(terminated).bool() | self._tensor(truncated).bool()
        view = self._view(observations, info)
        if not self._resets_itself and ended.any():
            view = self._restart(ended, view)
        return view, paid, ended

    def _restart(self, ended: torch.Tensor, view: View) -> View:
        """Without autoreset, an env may refuse to step until its finished games are reset."""
        observations, info = self._envs.reset(options={"reset_mask": ended.numpy(force=True)})
        fresh = self._view(observations, info)
        # A partial reset may report on the reset games alone.
        masks = view.masks
        if fresh.masks is not None and masks is not None:
            masks = torch.where(ended[:, None], fresh.masks, masks)
        return View(fresh.observations, masks, view.players)

    def _view(self, observations: Any, info: dict[str, Any]) -> View:
        masks = players = None
        if "action_mask" in info:
            masks = self._tensor(info["action_mask"]).to(torch.bool, copy=True)
            if masks.shape != (self.num_envs, self.num_actions):
                raise ValueError(
                    f'info["action_mask"] must have the shape {(self.num_envs, self.num_actions)}, '
                    f"not {tuple(masks.shape)}"
                )
        if "player" in info:
            players = self._tensor(info["player"]).clone()
        return View(self._tensor(observations), masks, players)

    def _tensor(self, array: Any) -> torch.Tensor:
        return as_tensor(array).to(self.device)


def as_tensor(array: Any) -> torch.Tensor:
    if isinstance(array, np.ndarray) or not hasattr(array, "__dlpack__"):
        return torch.from_numpy(np.require(array, requirements=["C", "W"]))
    return torch.from_dlpack(array)


def library_of(array: Any) -> Any:
    """The module whose `from_dlpack` makes arrays like this one."""
    if hasattr(array, "__array_namespace__"):
        return array.__array_namespace__()
    return sys.modules[type(array).__module__.partition(".")[0]]
