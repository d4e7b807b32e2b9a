"""Compiled advantage estimation: GAE with V-trace's clips, for one player or two."""

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from llgym.backends.jit.stored import compiled

__all__ = ["advantages"]


def advantages(
    rewards: ArrayLike,
    values: ArrayLike,
    terminated: ArrayLike,
    *,
    truncated: ArrayLike | None = None,
    final_values: ArrayLike | None = None,
    players: ArrayLike | None = None,
    final_players: ArrayLike | None = None,
    ratios: ArrayLike | None = None,
    gamma: float = 0.99,
    gae_lambda: float = 0.95,
    rho_clip: float = 1.0,
    c_clip: float = 1.0,
) -> NDArray[np.float32]:
    """The advantage of every step, for the player who acted. Add `values[:-1]` for value targets.

    Arrays are `(steps, envs)`. `values` and `players` have one more row, for the observation
    that follows the last step.

    Args:
        rewards: what each step paid the player who acted.
        values: each observation's value to the player who is to move in it.
        terminated: the step ended the game, so nothing follows. It overrides `truncated`.
        truncated: the step cut the game short, so `final_values` stands for the rest.
        final_values: the value of a truncated game's last observation, to its mover.
            With next-step autoreset, that is `values[1:]`.
        players: who is to move, in a zero-sum game of two. Leave it out for one player.
        final_players: who is to move in a truncated game's last observation.
            With next-step autoreset, that is `players[1:]`.
        ratios: each action's probability under the target policy over that under the policy
            that played it. Left out, they are 1, which gives plain GAE.
        rho_clip: the cap on the ratio that weighs a step's own error.
        c_clip: the cap on the ratio that passes later errors back through a step.
    """
    shape = np.shape(rewards)
    if len(shape) != 2:
        raise ValueError(f"rewards must have the shape (steps, envs), not {shape}")
    if not (0 <= gamma <= 1 and 0 <= gae_lambda <= 1):
        raise ValueError(f"gamma and gae_lambda must lie in [0, 1], not {gamma} and {gae_lambda}")
    if not (rho_clip >= 0 and c_clip >= 0):
        raise ValueError(f"rho_clip and c_clip must be 0 or more, not {rho_clip} and {c_clip}")
    longer = (shape[0] + 1, shape[1])
    ended = _checked("terminated", terminated, shape, np.bool_)
    cut_short = _checked("truncated", truncated, shape, np.bool_) & ~ended
    if cut_short.any():
        if final_values is None:
            raise ValueError("a game was truncated, so final_values is needed")
        if players is not None and final_players is None:
            raise ValueError("a game of two players was truncated, so final_players is needed")
    if players is None and final_players is not None:
        raise ValueError("final_players needs players")
    return _sweep_backwards(
        _checked("rewards", rewards, shape, np.float32),
        _checked("values", values, longer, np.float32),
        ended,
        cut_short,
        _checked("final_values", final_values, shape, np.float32),
        _checked("players", players, longer, np.int32),
        _checked("final_players", final_players, shape, np.int32),
        _checked("ratios", ratios, shape, np.float32, default=1),
        float(gamma),
        float(gae_lambda),
        float(rho_clip),
        float(c_clip),
    )


def _checked(
    name: str, given: ArrayLike | None, shape: tuple[int, ...], dtype: DTypeLike, default: int = 0
) -> np.ndarray:
    """One layout per argument, so that the kernel compiles once and never reads out of bounds."""
    if given is None:
        return np.full(shape, default, dtype)
    array = np.ascontiguousarray(given, dtype)
    if array.shape != shape:
        raise ValueError(f"{name} must have the shape {shape}, not {array.shape}")
    return array


@compiled
def _sweep_backwards(
    rewards: np.ndarray,
    values: np.ndarray,
    terminated: np.ndarray,
    truncated: np.ndarray,
    final_values: np.ndarray,
    players: np.ndarray,
    final_players: np.ndarray,
    ratios: np.ndarray,
    gamma: float,
    gae_lambda: float,
    rho_clip: float,
    c_clip: float,
) -> np.ndarray:
    steps, envs = rewards.shape
    result = np.zeros((steps + 1, envs), np.float32)
    for step in range(steps - 1, -1, -1):
        for env in range(envs):
            next_value = next_advantage = 0.0
            if truncated[step, env]:
                side = 1.0 if final_players[step, env] == players[step, env] else -1.0
                next_value = side * final_values[step, env]
            elif not terminated[step, env]:
                side = 1.0 if players[step + 1, env] == players[step, env] else -1.0
                next_value = side * values[step + 1, env]
                next_advantage = side * result[step + 1, env]
            ratio = ratios[step, env]
            error = rewards[step, env] + gamma * next_value - values[step, env]
            trace = gamma * gae_lambda * min(ratio, c_clip)
            result[step, env] = min(ratio, rho_clip) * error + trace * next_advantage
    return result[:steps]
