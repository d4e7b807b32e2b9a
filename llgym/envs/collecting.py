"""Collects scenarios from play."""

from collections.abc import Callable
from typing import Any

import numpy as np

from llgym.engine.batch import Command
from llgym.engine.state.record import Prompt
from llgym.envs.options import parse_options
from llgym.envs.runner import Runner
from llgym.envs.scenarios import Position
from llgym.game.positions import position_from_record
from llgym.game.views import state_views
from llgym.utils.checks import whole_number


def collect_scenarios(
    count: int,
    keep: Callable[[Position], bool] | None = None,
    *,
    seed: int = 0,
    policy: Callable[[Any, Any], Any] | None = None,
    max_games: int | None = None,
    **options: Any,
) -> list[Position]:
    """`count` positions at main-phase decisions, each drawn from a different game.

    `policy`, a batched callable, plays the agent's seat; the default is the heuristic. `keep`
    filters the positions. `max_games`, by default 100 times `count`, bounds the search for them.
    """
    count = whole_number("count", count, 1)
    limit = 100 * count if max_games is None else whole_number("max_games", max_games, 1)
    if policy is None or hasattr(policy, "obs_mode"):
        options |= {"menu": False, "obs_mode": getattr(policy, "obs_mode", "compressed")}
    games = Runner(parse_options(options, autoreset_mode="disabled"), 1)
    random = np.random.default_rng(seed)
    kept: list[Position] = []
    for number in range(limit):
        games.reset(None if number else seed)
        records = _main_phase_records(games, policy)
        positions = (position_from_record(records[i]) for i in random.permutation(len(records)))
        if chosen := next(filter(keep, positions), None):
            kept.append(chosen)
            if len(kept) == count:
                return kept
    raise ValueError(f"kept only {len(kept)} of {count} scenarios in {limit} games")


def _main_phase_records(games: Runner, policy: Callable[[Any, Any], Any] | None) -> list[bytes]:
    backend, records = games.backend, []
    while not (view := state_views(record := games.record(0)))["status"]:
        if view["prompt"] == Prompt.MAIN and not backend.pages[0]:
            records.append(record.tobytes())
        if policy is None:
            backend.run(Command.SUGGEST)
        backend.put_actions(
            backend.choices if policy is None else policy(backend.observations, backend.masks)
        )
        games.step()
    return records
