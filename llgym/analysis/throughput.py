"""Times random legal play through the public vector env, for `llgym bench` and `benchmarks/`."""

import time
from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple, cast

import gymnasium as gym
import numpy as np

from llgym.backends import backend_class

WARM_UP_GAMES = 1024
WARM_UP_EPISODES = 2


class Timing(NamedTuple):
    seconds: float
    steps: int
    decisions: int  # of both players
    games: int


def time_steps(step: Callable[[], Any], counts: Callable[[], Any], seconds: float) -> Timing:
    """Step for about `seconds`. `counts` gives the decisions and games since its last call.

    It is called between ever longer runs of steps, and so a GPU's queued work is timed too.
    """
    counts()
    steps = decisions = games = 0
    run, started = 1, time.perf_counter()
    while run > 0:
        for _ in range(run):
            step()
        new_decisions, new_games = counts()
        steps, decisions, games = steps + run, decisions + new_decisions, games + new_games
        elapsed = time.perf_counter() - started
        run = min(8 * steps, int(steps * (seconds / elapsed - 1)))
    return Timing(elapsed, steps, decisions, games)


def warm_up(play: Callable[[float], Timing], games: int, limit: float) -> None:
    """Play until the games are at all stages, as in a long run, or for `limit` seconds."""
    deadline, ended = time.perf_counter() + limit, 0
    while ended < WARM_UP_EPISODES * games and time.perf_counter() < deadline:
        ended += play(limit / 100).games


class RandomPlay:
    """A warmed-up batch. Calling it plays on for some seconds."""

    def __init__(self, num_envs: int, warm_up_limit: float, **options: Any) -> None:
        options = {"copy": False} | options
        self.envs = cast(Any, gym.make_vec("LoveLiveVec-v0", num_envs, **options))
        self.envs.reset(seed=0)
        # On a GPU copies would flatter the speed, since they keep a warp's lanes together.
        if num_envs <= WARM_UP_GAMES or not backend_class(options.get("backend")).on_host:
            warm_up(self, num_envs, warm_up_limit)
        else:
            # Copies of one game part at once, because each samples its own actions.
            games = RandomPlay(WARM_UP_GAMES, warm_up_limit, **options).envs.snapshot()
            self.envs.restore(games[np.arange(num_envs) % WARM_UP_GAMES])

    def __call__(self, seconds: float) -> Timing:
        step, sample_actions = self.envs.step, self.envs.sample_actions
        return time_steps(lambda: step(sample_actions()), self._counts, seconds)

    def in_a_graph(self, seconds: float) -> Timing:
        """The same on the `cuda` backend, with the step captured once and then replayed."""
        with import_module("cupy").cuda.Stream(non_blocking=True) as stream:
            self._counts()
            stream.begin_capture()
            self.envs.step(self.envs.sample_actions())
            return time_steps(stream.end_capture().launch, self._counts, seconds)

    def _counts(self) -> tuple[int, int]:
        log = self.envs.log()
        return log["decisions"], log["episodes"]
