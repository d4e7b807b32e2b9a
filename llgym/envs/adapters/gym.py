"""`LoveLive-v0`: one game behind Gymnasium's `Env`."""

import operator
from typing import Any

import gymnasium as gym
import numpy as np

from llgym.envs import spaces
from llgym.envs.infos import UNDER_WAY, Info, as_numpy, ending_info, observed
from llgym.envs.options import RENDER_MODES, parse_options
from llgym.envs.runner import Runner
from llgym.game.game import Game
from llgym.game.seeds import checked_seed
from llgym.utils.guard import Guard, in_use, one_thread


def checked_action(action: Any, count: int) -> int:
    try:
        action = operator.index(action)
    except TypeError:
        raise TypeError(f"an action is one whole number, not {action!r}") from None
    if not 0 <= action < count:
        raise ValueError(f"action {action} is outside 0 to {count - 1}")
    return action


class LoveLiveEnv(gym.Env):
    """One game of the Love Live! Official Card Game. docs/environments.md is the manual."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": 2}  # noqa: RUF012

    def __init__(self, **options: Any) -> None:
        parsed = parse_options(options, lone=True, autoreset_mode="disabled")
        self._games = Runner(parsed, 1)
        self._copy, self._guard = parsed.copy, Guard()
        self.render_mode = parsed.render_mode
        self.observation_space = spaces.observation_space(parsed.settings, parsed.mask_in_obs)
        self.action_space = spaces.action_space(parsed.settings)

    @one_thread
    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, Info]:
        super().reset(seed=None if seed is None else checked_seed(seed))
        self._games.reset(seed, None, options)
        return self._observe(False)

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        games = self._games
        backend = games.backend
        if not self._guard.acquire(False):
            raise in_use(self)
        try:
            games.check_ready()
            backend.actions[0] = checked_action(action, backend.masks.shape[1])
            games.step()
            terminated, truncated = backend.terminated.item(), backend.truncated.item()
            observation, info = self._observe(terminated or truncated)
            return observation, backend.rewards.item(), terminated, truncated, info
        finally:
            self._guard.release()

    def action_masks(self) -> np.ndarray:
        """1 for each action that is legal now, as int8."""
        self._games.check_ready()
        backend = self._games.backend
        return backend.to_host(backend.masks[0]).copy()

    @one_thread
    def game(self) -> Game:
        """A copy of the game as it stands, hidden cards included."""
        return self._games.game(0)

    @one_thread
    def render(self) -> Any:
        return self._games.render(0)

    def _observe(self, ended: bool) -> tuple[Any, Info]:
        games = self._games
        backend = games.backend
        observation, mask = backend.observations[0], backend.masks[0]
        if not backend.on_host:  # which spares a step on the host three calls
            backend.wait()
            observation, mask = backend.to_host(observation), backend.to_host(mask)
        if self._copy:
            observation, mask = observation.copy(), mask.copy()
        if self.render_mode == "human":
            self.render()
        [(deck, opponent_deck, opponent)] = backend.dealt.tolist()
        info = {
            "action_mask": mask,
            "player": backend.players.item(),
            "illegal_action": backend.illegal.item(),
            "deck": deck,
            "opponent_deck": opponent_deck,
        }
        if backend.settings.menu:
            info["action_ids"] = backend.to_host(backend.action_ids[0]).copy()
        if "opponent" in games.reset_options.reported:
            info["opponent"] = opponent
        if ended:
            info |= ending_info(backend.returns.item(), backend.outcomes[0].tolist())
        if games.fixed_info:
            info = as_numpy(UNDER_WAY | info | {"played_action": backend.played.item()})
        return observed(games, observation, mask), info
