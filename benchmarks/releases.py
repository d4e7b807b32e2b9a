"""Compares this checkout's speed with other copies of llgym, and prints a Markdown table.

    mkdir ../earlier && git archive 2df6bfa | tar -x -C ../earlier
    python benchmarks/releases.py ../earlier

Each copy runs in a process of its own, on one thread, with the tournament's lists, and they take
turns. A ratio is the median over those turns, in CPU time, so that a busy spell slows both alike.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

GAMES, STEPS, WARM_UP_STEPS = 1024, 20, 400
ARENA_GAMES = 1000  # its default
LEAN = {"obs_mode": "compressed", "copy": False}
START = (
    "import gymnasium as gym; envs = gym.make_vec('llgym:LoveLiveVec-v0', 64); "
    "envs.reset(seed=0); envs.step(envs.sample_actions())"
)


def stepping(lists: list[str], **options: Any) -> Callable[[], int]:
    import gymnasium as gym

    decks = {"deck": lists, "opponent_deck": lists}
    envs = gym.make_vec("llgym:LoveLiveVec-v0", GAMES, num_threads=1, **decks, **options)
    held = [envs.reset(seed=0)]

    def turn(steps: int = STEPS) -> int:
        for _ in range(steps):
            held[0] = envs.step(envs.sample_actions())  # a real loop holds its last observations
        return envs.log()["decisions"]

    turn(WARM_UP_STEPS)
    return turn


def arena_games(lists: list[str], name: str) -> Callable[[], int]:
    import llgym

    seeds, decks = iter(range(1 << 30)), [llgym.Deck.load(path) for path in lists]
    # A release in which it was the newest knows it as the champion.
    agent = llgym.agent(name if name in llgym.agents.agent_names() else "champion")

    def turn() -> int:
        seed = next(seeds)
        pair = [decks[(seed + apart) % len(decks)] for apart in (0, 5)]
        llgym.arena(pair, agent, games=ARENA_GAMES, seed=seed, num_threads=1)
        return ARENA_GAMES

    turn()
    return turn


def starting(lists: list[str], compiles: bool) -> Callable[[], int]:
    def turn() -> int:
        with tempfile.TemporaryDirectory() as empty:
            cache = {"LLGYM_CACHE_DIR": empty} if compiles else {}
            subprocess.run([sys.executable, "-c", START], env=os.environ | cache, check=True)
        return 1

    return turn


WORKLOADS: dict[str, tuple[str, Callable[[list[str]], Callable[[], int]]]] = {
    "defaults": ("decisions, the defaults, against `heuristic`", stepping),
    "self": ("decisions, the defaults, self-play", partial(stepping, opponent="self")),
    "lean": ("decisions, lean options, self-play", partial(stepping, opponent="self", **LEAN)),
    "arena": ("arena games of `heuristic`", partial(arena_games, name="heuristic")),
    "champion": ("arena games of `champion-2`", partial(arena_games, name="champion-2")),
    "start": ("later starts, to the first step", partial(starting, compiles=False)),
    "compile": ("first starts, which compile", partial(starting, compiles=True)),
}
FEWER_TURNS = {"champion": 2, "start": 6, "compile": 30}


def cpu_seconds() -> float:
    return time.process_time() + sum(os.times()[2:4])


def serve(name: str, lists: list[str]) -> None:
    """Take a turn for each line that comes in, and answer with its rate."""
    turn = WORKLOADS[name][1](lists)
    for _ in sys.stdin:
        started = cpu_seconds()
        print(turn() / (cpu_seconds() - started), flush=True)


def tournament_files() -> list[str]:
    """Every copy plays this checkout's lists."""
    from llgym.decks.deck import shipped_files
    from llgym.decks.field import tournament

    return [str(shipped_files()[deck.name]) for deck in tournament()]


def rates(name: str, folders: list[Path], turns: int) -> list[list[float]]:
    copies = [
        subprocess.Popen(
            [sys.executable, Path(__file__).resolve(), "--serve", name, *tournament_files()],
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
    parser.add_argument("--serve", nargs="+", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.serve:
        return serve(args.serve[0], args.serve[1:])
    others = [f"times {folder.resolve().name} (quartiles)" for folder in args.folders]
    print("|", " | ".join(["a CPU second", "here", *others]), "|")
    print("| --- " * (2 + len(others)) + "|")
    for name in args.only:
        turns = max(2, args.turns // FEWER_TURNS.get(name, 1))
        here, *theirs = rates(name, [Path(__file__).parent.parent, *args.folders], turns)
        ratios = [
            statistics.quantiles([ours / its for ours, its in zip(here, other, strict=True)])
            for other in theirs
        ]
        cells = [f"{median:.2f} ({low:.2f} to {high:.2f})" for low, median, high in ratios]
        rate = statistics.median(here)
        figure = f"{rate:,.0f}" if rate > 100 else f"{rate:.2g}"
        print("|", " | ".join([WORKLOADS[name][0], figure, *cells]), "|", flush=True)


if __name__ == "__main__":
    main()
