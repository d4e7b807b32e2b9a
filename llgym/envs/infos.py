"""What a reset or a step returns, for one game and in the form of Gymnasium's vector API."""

from collections.abc import Callable
from typing import Any

import numpy as np

from llgym.engine.batch import Autoreset, Outcome
from llgym.engine.state.record import NOBODY
from llgym.envs.runner import OUTCOME_COLUMNS, Runner

Info = dict[str, Any]
Step = tuple[Any, Any, Any, Any, Info]
# Picks out, or copies, the rows of a buffer.
Take = Callable[[Any], Any]

# What `fixed_info` reports until an episode has ended.
UNDER_WAY = {"episode_return": 0.0, **dict.fromkeys(OUTCOME_COLUMNS, 0), "winner": NOBODY}
# The types of the buffers that the values come from. The rest are int32.
_TYPES: dict[str, Any] = {
    "action_mask": np.asarray,
    "action_ids": np.asarray,
    "player": np.int8,
    "illegal_action": np.asarray,  # Gymnasium takes a `np.bool_` for an object
    "TimeLimit.truncated": bool,
    "played_action": np.int64,
    "episode_return": np.float32,
}


def observed(games: Runner, observation: Any, mask: Any) -> Any:
    if games.mask_in_obs:
        return {"observation": observation, "action_mask": mask}
    return observation


def finished_masks(like: Any) -> Any:
    """A finished game offers only action 0."""
    masks = np.zeros_like(like)
    masks[..., 0] = 1
    return masks


def ending_info(total: float, outcome: list[int]) -> Info:
    """One episode's result, from its row of `returns` and of `outcomes`."""
    return {"episode_return": total} | {name: outcome[at] for name, at in OUTCOME_COLUMNS.items()}


def as_numpy(info: Info) -> Info:
    """One game's info, with the types that a batch's has."""
    return {name: _TYPES.get(name, np.int32)(value) for name, value in info.items()}


def reset_result(games: Runner, take: Take, everyone: Any) -> tuple[Any, Info]:
    observations = take(games.backend.observations)
    if games.fixed_info:
        observations, *_, info = step_result(games, take, everyone, observations, ~everyone)
        return observations, info
    info = _decision_info(games, take, everyone)
    return observed(games, observations, info["action_mask"]), info


def step_result(games: Runner, take: Take, everyone: Any, observations: Any, ended: Any) -> Step:
    """It has the same keys at every step, so that nothing has to be read back from a GPU."""
    backend, info = games.backend, _decision_info(games, take, everyone)
    outcomes = take(backend.outcomes)
    episode = {"episode_return": take(backend.returns), "_episode_return": ended}
    for name, column in OUTCOME_COLUMNS.items():
        episode[name], episode[f"_{name}"] = outcomes[:, column], ended
    if games.fixed_info:
        episode |= {name: np.where(ended, episode[name], none) for name, none in UNDER_WAY.items()}
    info |= episode
    if backend.settings.autoreset == Autoreset.SAME_STEP:
        final: Info = {key: info[key] for key in ("illegal_action", "played_action") if key in info}
        final["player"] = outcomes[:, Outcome.LAST_PLAYER]
        if games.fixed_info:
            final["player"] = final["player"].astype(np.int8)
        for name, draw in games.reset_options.reported.items():
            final[name] = outcomes[:, Outcome.DEALT + draw]
        for name, values in final.items():
            episode[name], episode[f"_{name}"] = values, ended
        info["final_obs"] = _final_observations(games, take, info["action_mask"])
        info["final_info"] = episode
        info["_final_obs"] = info["_final_info"] = ended
    observations = observed(games, observations, info["action_mask"])
    flags = take(backend.terminated), take(backend.truncated)
    return observations, take(backend.rewards), *flags, info


def _decision_info(games: Runner, take: Take, everyone: Any) -> Info:
    """What every reset and step reports. `everyone` is true for each game."""
    backend = games.backend
    info = {
        "action_mask": take(backend.masks),
        "_action_mask": everyone,
        "player": take(backend.players),
        "_player": everyone,
        "illegal_action": take(backend.illegal),
        "_illegal_action": everyone,
    }
    if backend.settings.menu:
        info["action_ids"], info["_action_ids"] = take(backend.action_ids), everyone
    dealt = take(backend.dealt)
    for name, draw in games.reset_options.reported.items():
        info[name], info[f"_{name}"] = dealt[:, draw], everyone
    if games.fixed_info:
        info["played_action"], info["_played_action"] = take(backend.played), everyone
    return info


def _final_observations(games: Runner, take: Take, masks: Any) -> Any:
    finished = finished_masks(masks) if games.mask_in_obs else None
    return observed(games, take(games.backend.final_observations), finished)
