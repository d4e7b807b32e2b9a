"""What the benchmark scripts share: their flags, interleaved repeats, and the native peer."""

import argparse
import json
import platform
import statistics
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

import llgym
from llgym.analysis.throughput import RandomPlay, Timing, time_steps, warm_up
from llgym.backends.cpu.workers import usable_cores

Key = TypeVar("Key")
Workload = Callable[[float], Timing]
WARM_UP_REPEATS = 30  # a warm-up may take as long as this many repeats


class Rate(NamedTuple):
    decisions: float  # a second
    games: float  # a second
    step_seconds: float


def common_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    add = parser.add_argument
    add("--decks", type=Path, help="a folder of deck files to mix (default: `llgym.field()`)")
    add("--games", type=int, default=1024, help="the batch size (default: %(default)s)")
    add("--seconds", type=float, default=0.4, help="of one repeat (default: %(default)s)")
    add("--repeats", type=int, default=7, help="of each measurement (default: %(default)s)")
    return parser


def listed_decks(args: argparse.Namespace) -> list[llgym.Deck]:
    if args.decks:
        return [llgym.Deck.load(path) for path in sorted(args.decks.iterdir())]
    return list(llgym.field())


def self_play(args: argparse.Namespace, games: int = 0, decks: Any = None, **changes: Any) -> Any:
    decks = decks or listed_decks(args)
    options = {"backend": "numba", "opponent": "self", "obs_mode": "compressed", "num_threads": 1}
    options |= {"deck": decks, "opponent_deck": decks} | changes
    return RandomPlay(games or args.games, WARM_UP_REPEATS * args.seconds, **options)


def interleaved(workloads: Mapping[Key, Workload], args: argparse.Namespace) -> dict[Key, Rate]:
    """Medians of repeats that take turns, so that a busy spell slows every workload alike."""
    tallies: dict[Key, list[Timing]] = {key: [] for key in workloads}
    for _ in range(args.repeats):
        for key, workload in workloads.items():
            tallies[key].append(workload(args.seconds))
    return {key: _median_rate(repeats) for key, repeats in tallies.items()}


def _median_rate(tallies: list[Timing]) -> Rate:
    decisions = statistics.median(tally.decisions / tally.seconds for tally in tallies)
    # One repeat ends too few games to count, so their length is taken over all repeats.
    games_per_decision = sum(t.games for t in tallies) / max(1, sum(t.decisions for t in tallies))
    step_seconds = statistics.median(tally.seconds / tally.steps for tally in tallies)
    return Rate(decisions, decisions * games_per_decision, step_seconds)


def counted(step: Callable[[], tuple[int, int]], games: int, args: argparse.Namespace) -> Workload:
    """A warmed-up workload from a step that returns its counts of decisions and ended games."""
    done: list[tuple[int, int]] = []

    def counts() -> tuple[int, int]:
        totals = sum(decisions for decisions, _ in done), sum(ended for _, ended in done)
        done.clear()
        return totals

    def workload(seconds: float) -> Timing:
        return time_steps(lambda: done.append(step()), counts, seconds)

    warm_up(workload, games, WARM_UP_REPEATS * args.seconds)
    return workload


def weiss_sim(args: argparse.Namespace) -> Workload:
    import weiss_sim as weiss

    deck = weiss.cards.resolve_deck("starter_deck_ws02_v1", rules_profile="approx", card_pool="all")
    _, buffers = weiss.make_pool(
        mode="train",
        layout="mask",
        num_envs=args.games,
        num_threads=1,
        deck_lists=[deck, deck],
        curriculum_json=json.dumps({"enable_approx_effects": True}),
    )
    buffers.reset()
    rng = np.random.default_rng(0)

    def step() -> tuple[int, int]:
        out, _ = buffers.step_random_legal(rng.integers(1 << 63, size=args.games, dtype=np.uint64))
        ended = out.terminated | out.truncated
        if ended.any():
            buffers.reset_done(ended)
        return args.games, int(ended.sum())

    return counted(step, args.games, args)


def print_table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> None:
    header = list(header)
    print(
        f"{_processor()}, Python {platform.python_version()}, cores used: {len(usable_cores())}\n"
    )
    for lines in ([header, ["---"] * len(header)], rows):
        for row in lines:
            print("|", " | ".join(row), "|", flush=True)


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = (line.partition(": ")[2] for line in lines if line.startswith("model name"))
    return next(names, platform.processor() or platform.machine())
