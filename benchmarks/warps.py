"""What a step costs the `cuda` backend, counted on emulated warps. It needs no GPU.

The `numba` backend plays the games to all stages, and then the kernels' PTX takes one random step.
Run it from the project's root: `python -m benchmarks.warps`.
"""

import argparse
import re
from dataclasses import replace

import numpy as np
import pytest

from llgym import Deck
from llgym.backends import Backend, Settings, backend_class
from llgym.backends.cuda import build
from llgym.backends.cuda.kernels import kernels_for
from llgym.backends.cuda.launch import OBSERVE_WARPS, WARP
from llgym.backends.cuda.launcher import GROUPING, observe_tile
from llgym.conformance.cases import deck_ids
from llgym.engine.batch import Command, Opponent, Total
from llgym.engine.observation.layout import LAYOUTS
from tools.emulated_gpu import stand_ins
from tools.emulated_gpu.stand_ins import H100, kernel

# An H100, and what each of its multiprocessors has.
MULTIPROCESSORS = 132
MOST_WARPS, REGISTERS, SHARED_BYTES = 64, 65_536, 228 * 1024
OPPONENTS = ("self", "heuristic")
SORTING = ("count_groups", "place_groups", "fill_order")
SAMPLES, STEPS_APART, WARM_UP_STEPS = 16, 25, 200


def games_under_way(games: int, opponent: str) -> tuple[Settings, np.ndarray]:
    """No two are alike: copies of one game would keep a warp's lanes together."""
    decks = tuple(map(deck_ids, Deck.built_in()))
    code = getattr(Opponent, opponent.upper())
    settings = Settings((decks, decks), obs_mode="compressed", obs_dtype="uint8", opponent=code)
    batch, records = backend_class("numba")(settings, -(-games // SAMPLES)), []
    batch.seeds[:], batch.selected[:] = range(batch.num_games), True
    batch.run(Command.RESET)
    for step in range(1, WARM_UP_STEPS + SAMPLES * STEPS_APART + 1):
        random_step(batch)
        if step > WARM_UP_STEPS and step % STEPS_APART == 0:
            records.append(batch.games.copy())
    return settings, np.concatenate(records)[:games]


def random_step(batch: Backend) -> None:
    batch.run(Command.SAMPLE)
    batch.put_actions(batch.choices)
    batch.run(Command.STEP)


def count_a_step(settings: Settings, records: np.ndarray) -> int:
    """Leave the counts of one step in the kernels, and return its decisions."""
    batch = backend_class("cuda")(settings, len(records))
    batch.games[...] = batch.from_host(records)
    batch.samplers[...] = batch.from_host(np.arange(len(records)))
    for name in ("play", "observe", "sample", *SORTING):
        kernel(name).clear_counts()
    random_step(batch)
    return int(batch.to_host(batch.totals)[:, Total.DECISIONS].sum())


def cost(*names: str) -> tuple[int, float]:
    """Warp instructions, and their mean number of active lanes."""
    warps = sum(int(kernel(name).warp_counts.sum()) for name in names)
    return warps, sum(int(kernel(name).lane_counts.sum()) for name in names) / warps


def registers_of(name: str) -> int:
    account = build.compiled_file(name, H100).with_suffix(".txt").read_text()
    return int(re.search(r"Used (\d+) registers", account)[1])


def resident_observe_warps(obs_mode: str) -> int:
    """Registers are given out 8 to a thread at a time, and CUDA keeps 1 KB for each block."""
    block_registers = -(-registers_of("observe") // 8) * 8 * WARP * OBSERVE_WARPS
    block_shared = -(-observe_tile(LAYOUTS[obs_mode].size)[1] // 128) * 128 + 1024
    blocks = min(REGISTERS // block_registers, SHARED_BYTES // block_shared)
    return min(blocks * OBSERVE_WARPS, MOST_WARPS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=65_536)
    parser.add_argument("--opponents", nargs="+", default=OPPONENTS, choices=OPPONENTS)
    parser.add_argument("--grouping", nargs="+", default=["1", "0"], choices=["1", "0"])
    parser.add_argument("--functions", type=int, default=0, help="list the costliest of `play`")
    args = parser.parse_args()
    patch = pytest.MonkeyPatch()
    stand_ins.install(patch, MULTIPROCESSORS)
    print("registers:", ", ".join(f"{name} {registers_of(name)}" for name in kernels_for([])))

    print(f"\nplay, with its sorting: warp instructions a decision, {args.games:,} games")
    print("opponent   grouping      all  sorting  lanes  longest warp")
    for opponent in args.opponents:
        settings, records = games_under_way(args.games, opponent)
        for grouping in args.grouping:
            patch.setenv(GROUPING, grouping)
            decisions = count_a_step(settings, records)
            warps, lanes = cost("play", *SORTING)
            print(
                f"{opponent:<10} {grouping:>8} {warps / decisions:>8,.0f} "
                f"{(warps - cost('play')[0]) / decisions:>8.1f} {lanes:>6.1f} "
                f"{kernel('play').longest_warp:>13,}"
            )
            functions = kernel("play").counts_by_function().items()
            for name, (warps, lanes) in list(functions)[: args.functions]:
                print(f"  {name:<24} {warps / decisions:>6.1f} {lanes / warps:>6.1f}")
    print(f"sample: {cost('sample')[0] / args.games:.1f} a game")

    records = records[:: max(1, args.games // 1024)]
    print(f"\nobserve: warp instructions a game, {len(records):,} games")
    print("obs_mode   obs_dtype     all  lanes  resident warps")
    for obs_mode in LAYOUTS:
        for obs_dtype in ("uint8", "float32"):
            count_a_step(replace(settings, obs_mode=obs_mode, obs_dtype=obs_dtype), records)
            warps, lanes = cost("observe")
            print(
                f"{obs_mode:<10} {obs_dtype:<9} {warps / len(records):>7,.0f} {lanes:>6.1f} "
                f"{resident_observe_warps(obs_mode):>15}"
            )


if __name__ == "__main__":
    main()
