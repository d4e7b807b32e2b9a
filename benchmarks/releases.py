"""Compares this checkout's speed with other copies of llgym, and prints a Markdown table.

    mkdir ../earlier && git archive 69e91c9 | tar -x -C ../earlier
    python benchmarks/releases.py ../earlier

Each copy runs in a process of its own, on one thread, and they take turns. A ratio is the median
over those turns, in CPU time, so that a busy spell slows both sides alike.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

# The built-in decks of the first release, which every later one has too.
DECKS = ["muse", "aqours", "nijigasaki", "liella", "hasunosora", "nijigasaki_cheer", "liella_cheer"]
DECKS += [f"{name}_cup" for name in ("muse", "aqours", "nijigaku", "liella", "hasunosora")]
GAMES, STEPS, WARM_UP_STEPS = 1024, 20, 400
ARENA_GAMES = 1000  # its default
LEAN = {"obs_mode": "compressed", "copy": False}
START = (
    "import gymnasium as gym; envs = gym.make_vec('llgym:LoveLiveVec-v0', 64); "
    "envs.reset(seed=0); envs.step(envs.sample_actions())"
)


def stepping(**options: Any) -> Callable[[], int]:
    import gymnasium as gym

    decks = {"deck": DECKS, "opponent_deck": DECKS}
    envs = gym.make_vec("llgym:LoveLiveVec-v0", GAMES, num_threads=1, **decks, **options)
    held = [envs.reset(seed=0)]

    def turn(steps: int = STEPS) -> int:
        for _ in range(steps):
            held[0] = envs.step(envs.sample_actions())  # a real loop holds its last observations
        return envs.log()["decisions"]

    turn(WARM_UP_STEPS)
    return turn


def arena_games() -> Callable[[], int]:
    import llgym

    seeds = iter(range(1 << 30))

    def turn() -> int:
        seed = next(seeds)
        pair = [DECKS[(seed + apart) % len(DECKS)] for apart in (0, 5)]
        llgym.arena(pair, "heuristic", games=ARENA_GAMES, seed=seed, num_threads=1)
        return ARENA_GAMES

    turn()
    return turn


def starting() -> Callable[[], int]:
    def turn() -> int:
        subprocess.run([sys.executable, "-c", START], check=True)
        return 1

    turn()
    return turn


WORKLOADS: dict[str, tuple[str, Callable[[], Callable[[], int]]]] = {
    "defaults": ("decisions, the defaults, against `heuristic`", stepping),
    "self": ("decisions, the defaults, self-play", lambda: stepping(opponent="self")),
    "lean": ("decisions, lean options, self-play", lambda: stepping(opponent="self", **LEAN)),
    "arena": ("arena games, `heuristic` on both sides", arena_games),
    "start": ("later starts, to the first step", starting),
}


def cpu_seconds() -> float:
    return time.process_time() + sum(os.times()[2:4])


def serve(name: str) -> None:
    """Take a turn for each line that comes in, and answer with its rate."""
    turn = WORKLOADS[name][1]()
    for _ in sys.stdin:
        started = cpu_seconds()
        print(turn() / (cpu_seconds() - started), flush=True)


def rates(name: str, folders: list[Path], turns: int) -> list[list[float]]:
    copies = [
        subprocess.Popen(
            [sys.executable, Path(__file__).resolve(), "--serve", name],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": str(folder.resolve())},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        for folder in folders
    ]

    def take_turn(copy: Any) -> float:
        print(file=copy.stdin, flush=True)
        return json.loads(copy.stdout.readline())

    rounds = [[take_turn(copy) for copy in copies] for _ in range(1 + turns)]
    for copy in copies:
        copy.communicate()
    return [list(column) for column in zip(*rounds[1:], strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folders", type=Path, nargs="*", help="each holds another `llgym`")
    parser.add_argument("--only", nargs="+", choices=WORKLOADS, default=WORKLOADS)
    parser.add_argument("--turns", type=int, default=60, help="default: %(default)s")
    parser.add_argument("--serve", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.serve:
        return serve(args.serve)
    others = [f"times {folder.resolve().name} (quartiles)" for folder in args.folders]
    print("|", " | ".join(["a CPU second", "here", *others]), "|")
    print("| --- " * (2 + len(others)) + "|")
    for name in args.only:
        turns = max(2, args.turns // 6) if name == "start" else args.turns
        here, *theirs = rates(name, [Path(__file__).parent.parent, *args.folders], turns)
        ratios = [
            statistics.quantiles([ours / its for ours, its in zip(here, other, strict=True)])
            for other in theirs
        ]
        cells = [f"{median:.2f} ({low:.2f} to {high:.2f})" for low, median, high in ratios]
        rate = statistics.median(here)
        figure = f"{rate:,.0f}" if rate > 100 else f"{rate:.2f}"
        print("|", " | ".join([WORKLOADS[name][0], figure, *cells]), "|", flush=True)


if __name__ == "__main__":
    main()
