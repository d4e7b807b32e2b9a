"""What the `cuda` backend promises beyond the suite: large batches, streams, graphs, late errors.

Each check steps a vector env on the GPU, and holds its first games against the `python` backend's.
"""

import os
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any
from unittest.mock import patch

import gymnasium as gym
import numpy as np

from llgym.agents import agent
from llgym.agents.compiled import compiled_policy
from llgym.backends import Settings, backend_class
from llgym.backends.cuda.launcher import GROUPING
from llgym.conformance.cases import cases
from llgym.conformance.lockstep import ConformanceError
from llgym.decks.field import field
from llgym.engine.batch import Command

COMPARED_GAMES = 12
STEPS = 12
# Every game ends on the last step of a graph's check, so that a flag left stale would show.
_SHORT_GAMES: dict[str, Any] = {
    "obs_mode": "compressed",
    "rewards": "shaped",
    "copy": False,
    "max_steps": 1 + STEPS,
}


class NotRun(Exception):
    """A check needs something optional that is not here."""


def check_whole_games(games: int) -> None:
    """Players' decks, until each compared game has ended."""
    for opponent, autoreset in (("heuristic", "same_step"), ("self", "next_step")):
        options = {"opponent": opponent, "autoreset_mode": autoreset, "max_steps": 1000}
        envs, reference = _started(games, copy=True, **options)
        ended = np.zeros(reference.num_envs, bool)
        while not ended.all():
            wanted = reference.step(reference.sample_actions())
            _compare(envs.step(envs.sample_actions()), wanted, f"a step against {opponent}")
            ended |= wanted[2] | wanted[3]
        _compare(envs.snapshot(), reference.snapshot(), f"the games against {opponent}")
        _compare(envs.restore(envs.snapshot()), reference.restore(reference.snapshot()), "restore")


def check_grouping(games: int) -> None:
    """Every game of the batch is the same with grouping on and off."""
    results = []
    for grouping in "10":
        with patch.dict(os.environ, {GROUPING: grouping}):
            envs, _ = _started(games, autoreset_mode="same_step", max_steps=STEPS - 2)
        for _ in range(STEPS):
            step = envs.step(envs.sample_actions())
        results.append((step, envs.snapshot()))
    grouped, plain = results
    for (name, one), (_, other) in zip(_arrays(grouped), _arrays(plain), strict=True):
        if (one != other).any():
            raise ConformanceError(f"grouping changes {name}")


def check_search(games: int) -> None:
    """Only one small search, since the `python` backend takes seconds over it."""
    record = next(case.settings.scenarios[0] for case in cases() if case.settings.scenarios)
    master = compiled_policy(agent("master", rollouts=1, backend="python"))
    assert master
    choices = []
    for name in ("cuda", "python"):
        batch = backend_class(name)(Settings(seats=(master,)), 1)
        batch.games[...] = batch.from_host(np.frombuffer(record, np.uint8))
        batch.run(Command.SUGGEST)
        choices.append(batch.choices)
    _compare(choices[0], choices[1], "a search")


def check_late_errors(games: int) -> None:
    envs, _ = _started(games)
    envs.step(np.where(np.arange(games) == games - 1, 999, 0))
    try:
        envs.log()
    except ValueError as error:
        if f"game {games - 1}: action 999" in str(error):
            return
    raise ConformanceError("log() did not name the game and the action that were refused")


def check_cupy_streams(games: int) -> None:
    cupy = import_module("cupy")
    envs, reference = _started(games)
    for _ in range(STEPS):
        with cupy.cuda.Stream(non_blocking=True) as stream:
            masks = envs.action_masks()
            for _ in range(10):  # a step on any other stream would run ahead of this
                masks = masks.copy()
            result = envs.step(masks.argmax(1))
            if cupy.cuda.get_current_stream().ptr != stream.ptr:
                raise ConformanceError("a step changed CuPy's current stream")
    _compare_first_legal(envs, result, reference, STEPS)


def check_cupy_graph(games: int) -> None:
    cupy = import_module("cupy")
    envs, reference = _started(games)
    with cupy.cuda.Stream(non_blocking=True) as stream:
        envs.step(envs.sample_actions())
        stream.begin_capture()
        result = envs.step(envs.sample_actions())
        graph = stream.end_capture()
        for _ in range(STEPS):
            graph.launch(stream)
        for _ in range(1 + STEPS):
            wanted = reference.step(reference.sample_actions())
        _compare((result, envs.snapshot()), (wanted, reference.snapshot()), "a replayed step")


def check_torch_stream(games: int) -> None:
    torch, cupy = _torch(), import_module("cupy")
    envs, reference = _started(games)
    before = cupy.cuda.get_current_stream().ptr
    with torch.cuda.stream(torch.cuda.Stream()):
        masks = torch.from_dlpack(envs.action_masks())
        for _ in range(STEPS):
            torch.cuda._sleep(10_000_000)  # a step on any other stream would run ahead of this
            result = envs.step(masks.argmax(1))
    if cupy.cuda.get_current_stream().ptr != before:
        raise ConformanceError("a step changed CuPy's current stream")
    _compare_first_legal(envs, result, reference, STEPS)


def check_torch_graph(games: int) -> None:
    torch = _torch()
    envs, reference = _started(games)
    masks, graph = torch.from_dlpack(envs.action_masks()), torch.cuda.CUDAGraph()
    envs.step(masks.argmax(1))
    with torch.cuda.graph(graph):
        result = envs.step(masks.argmax(1))
    for _ in range(STEPS):
        graph.replay()
    _compare_first_legal(envs, result, reference, 1 + STEPS)


GPU_CHECKS: dict[str, Callable[[int], None]] = {
    "players' decks, played to the end": check_whole_games,
    "the same games with and without grouping": check_grouping,
    "the master's search": check_search,
    "errors found on the GPU": check_late_errors,
    "CuPy streams": check_cupy_streams,
    "a graph captured by CuPy": check_cupy_graph,
    "a torch stream": check_torch_stream,
    "a graph captured by torch": check_torch_graph,
}


def _torch() -> Any:
    try:
        torch = import_module("torch")
    except ImportError:
        raise NotRun("torch is not installed") from None
    if not torch.cuda.is_available():
        raise NotRun("this torch cannot use the GPU")
    return torch


def _started(games: int, **options: Any) -> list[Any]:
    """The env on the GPU, and the reference. A game depends on its seed, and not on its batch."""
    decks = list(field())
    options = _SHORT_GAMES | options
    pair = [
        gym.make_vec(
            "LoveLiveVec-v0", count, backend=backend, deck=decks, opponent_deck=decks, **options
        )
        for backend, count in (("cuda", games), ("python", min(games, COMPARED_GAMES)))
    ]
    _compare(pair[0].reset(seed=0), pair[1].reset(seed=0), "a reset")
    return pair


def _compare_first_legal(envs: Any, result: Any, reference: Any, steps: int) -> None:
    for _ in range(steps):
        wanted = reference.step(reference.action_masks().argmax(1))
    _compare((envs.snapshot(), result), (reference.snapshot(), wanted), "the last step")


def _compare(on_device: Any, on_host: Any, label: str) -> None:
    for (name, got), (_, wanted) in zip(_arrays(on_device), _arrays(on_host), strict=True):
        if got[: len(wanted)].get().tobytes() != wanted.tobytes():
            raise ConformanceError(f"in {label}, {name} differs from the python backend's")


def _arrays(value: Any, name: str = "result") -> Iterator[tuple[str, Any]]:
    if isinstance(value, tuple | dict):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _arrays(item, f"{name}[{key!r}]")
    else:
        yield name, value
