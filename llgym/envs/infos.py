"""A batch's step results, in the form of Gymnasium's vector API."""

from collections.abc import Callable
from typing import Any

from llgym.backends import Backend
from llgym.engine.batch import Autoreset, Outcome
from llgym.envs.runner import OUTCOME_COLUMNS

Info = dict[str, Any]
Step = tuple[Any, Any, Any, Any, Info]
# Picks out, or copies, the rows of a buffer.
Take = Callable[[Any], Any]


def decision_info(backend: Backend, take: Take, everyone: Any) -> Info:
    """What every reset and step reports. `everyone` is true for each game."""
    return {
        "action_mask": take(backend.masks),
        "_action_mask": everyone,
        "player": take(backend.players),
        "_player": everyone,
        "illegal_action": take(backend.illegal),
        "_illegal_action": everyone,
    }


def step_result(backend: Backend, take: Take, everyone: Any, ended: Any) -> Step:
    """It has the same keys at every step, so that nothing has to be read back from a GPU."""
    info = decision_info(backend, take, everyone)
    outcomes = take(backend.outcomes)
    episode = {"episode_return": take(backend.returns), "_episode_return": ended}
    for name, column in OUTCOME_COLUMNS.items():
        episode[name], episode[f"_{name}"] = outcomes[:, column], ended
    info |= episode
    if backend.settings.autoreset == Autoreset.SAME_STEP:
        episode["player"], episode["illegal_action"] = (
            outcomes[:, Outcome.LAST_PLAYER],
            info["illegal_action"],
        )
        episode["_player"] = episode["_illegal_action"] = ended
        info["final_obs"], info["final_info"] = take(backend.final_observations), episode
        info["_final_obs"] = info["_final_info"] = ended
    flags = take(backend.terminated), take(backend.truncated)
    return take(backend.observations), take(backend.rewards), *flags, info
