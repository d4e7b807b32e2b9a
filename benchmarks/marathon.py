"""Plays a very large number of whole games, over all cards, and stops at the first fault.

    python -m benchmarks.marathon --progress marathon.json

The games are shared out among fixed legs. Each game has a seed of its own, so a run can be stopped
and resumed, on any backend, and a fault can be played again.
"""

import argparse
import json
import sys
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

import llgym
from llgym.agents.compiled import compiled_policy
from llgym.backends import Backend
from llgym.backends.base import RANDOM, EngineError
from llgym.engine.batch import Command, Total
from llgym.engine.rules.advance import NO_ACTION
from llgym.engine.state.record import NOBODY, GameState, Status
from llgym.envs.options import parse_options
from llgym.utils.saving import write_whole

SEEDS_FOR_A_LEG = 10**12
LONGEST_GAME = 10_000  # decisions
SAVE_EVERY = 20  # seconds
COUNTS = ("games", "decisions", "draws", "unfinished")


class Leg(NamedTuple):
    per_mille: int
    decks: str
    agents: tuple[str, str]
    audit: bool = False

    def __str__(self) -> str:
        return f"{self.decks} | {' v '.join(self.agents)} | {'on' if self.audit else 'off'}"


LEGS = [
    Leg(10, "random", ("random", "random"), audit=True),
    Leg(8, "constructed", ("heuristic", "random"), audit=True),
    Leg(2, "constructed", ("champion", "heuristic"), audit=True),
    Leg(1, "random", ("champion", "random"), audit=True),
    Leg(15, "random", ("heuristic", "heuristic"), audit=True),
    Leg(14, "constructed", ("heuristic", "heuristic"), audit=True),
    Leg(500, "random", ("heuristic", "heuristic")),
    Leg(400, "players'", ("heuristic", "heuristic")),
    Leg(50, "constructed", ("heuristic", "heuristic")),
]


def batch_for(leg: Leg, games: int, backend: str | None, threads: int | None) -> Backend:
    decks = list(llgym.field()) if leg.decks == "players'" else leg.decks
    options = parse_options(
        {"deck": decks, "opponent_deck": decks, "opponent": "self", "audit": leg.audit}
        | {"obs_mode": "compressed", "obs_dtype": "uint8", "max_steps": LONGEST_GAME}
        | {"backend": backend, "num_threads": threads}
    )
    seats = tuple(compiled_policy(llgym.agent(name)) or RANDOM for name in leg.agents)
    return options.backend(replace(options.settings, seats=seats, forgiving=False), games)


def play(batch: Backend, first_seed: int, games: int) -> Counter[str]:
    batch.seeds[...] = batch.from_host(first_seed + np.arange(batch.num_games))
    batch.actions[...] = NO_ACTION
    batch.totals[...] = 0
    batch.run(Command.DEAL, 0, games)
    batch.run(Command.ROLLOUT, 0, games)
    status, winner = (
        batch.to_host(batch.games[:games, field.offset]).view(np.int8)
        for field in (GameState.status, GameState.winner)
    )
    return Counter(
        games=games,
        decisions=int(batch.totals[:, Total.DECISIONS].sum()),
        draws=int(((status == Status.OVER) & (winner == NOBODY)).sum()),
        unfinished=int((status != Status.OVER).sum()),
    )


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--games", type=int, default=100_000_000, help="default: %(default)s")
    parser.add_argument(
        "--progress", type=Path, help="a file to keep the counts in and resume from"
    )
    parser.add_argument("--legs", type=int, nargs="+", default=range(len(LEGS)), help="from 0")
    parser.add_argument("--backend")
    parser.add_argument("--num-envs", type=int, default=256)
    parser.add_argument("--threads", type=int)
    args = parser.parse_args(argv)
    resumed = args.progress and args.progress.exists()
    stored = json.loads(args.progress.read_bytes()) if resumed else {}
    done = {str(leg): Counter(stored.get(str(leg))) for leg in LEGS}

    print("| decks | agents | audit |", " | ".join(COUNTS), "|\n" + "| --- " * 7 + "|")
    for number in args.legs:
        leg, saved = LEGS[number], time.monotonic()
        counts, wanted = done[str(leg)], args.games * leg.per_mille // 1000
        batch = batch_for(leg, args.num_envs, args.backend, args.threads)
        while (left := wanted - counts["games"]) > 0:
            seed = number * SEEDS_FOR_A_LEG + counts["games"]
            try:
                counts.update(play(batch, seed, min(left, args.num_envs)))
            except EngineError as error:
                print(f"fault in leg {number}, where game 0 has the seed {seed}: {error}")
                return 1
            if args.progress and (left <= args.num_envs or time.monotonic() > saved + SAVE_EVERY):
                write_whole(args.progress, json.dumps(done, indent=1))
                saved = time.monotonic()
        print(f"| {leg} |", " | ".join(f"{counts[name]:,}" for name in COUNTS), "|", flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
