"""What a step costs the `cuda` backend, counted on emulated warps. It needs no GPU.

The `numba` backend plays the games to all stages, and then the kernels' PTX takes one random step.
Run it from the project's root: `python -m benchmarks.warps`.
"""

import argparse
import re

import gymnasium as gym
import numpy as np
import pytest

import llgym
from llgym.backends.cuda import build
from llgym.backends.cuda.kernels import kernels_for
from llgym.backends.cuda.launch import OBSERVE_WARPS, WARP
from llgym.backends.cuda.launcher import GROUPING, observe_tile
from llgym.engine.observation.layout import LAYOUTS
from tools.emulated_gpu import stand_ins
from tools.emulated_gpu.stand_ins import H100, kernel

# An H100, and what each of its multiprocessors has.
MULTIPROCESSORS = 132
MOST_WARPS, REGISTERS, SHARED_BYTES = 64, 65_536, 228 * 1024
SORTING = ("count_groups", "place_groups", "fill_order")
SAMPLES, STEPS_APART, WARM_UP_STEPS = 16, 25, 200


def make(games: int, backend: str, **options: str) -> gym.vector.VectorEnv:
    decks = list(llgym.Deck.built_in())
    options = {"obs_mode": "compressed", "obs_dtype": "uint8"} | options
    return gym.make_vec(
        "LoveLiveVec-v0", games, backend=backend, deck=decks, opponent_deck=decks, **options
    )


def games_under_way(games: int, opponent: str) -> np.ndarray:
    """No two are alike: copies of one game would keep a warp's lanes together."""
    envs = make(-(-games // SAMPLES), "numba", opponent=opponent)
    envs.reset(seed=0)
    snapshots = []
    for step in range(1, WARM_UP_STEPS + SAMPLES * STEPS_APART + 1):
        envs.step(envs.sample_actions())
        if step > WARM_UP_STEPS and step % STEPS_APART == 0:
            snapshots.append(envs.snapshot())
    return np.concatenate(snapshots)[:games]


def count_a_step(records: np.ndarray, **options: str) -> int:
    """Leave the counts of one step in the kernels, and return its decisions."""
    envs = make(len(records), "cuda", **options)
    envs.reset(seed=0)
    envs.restore(records)
    envs.log()
    for name in ("play", "observe", "sample", *SORTING):
        kernel(name).clear_counts()
    envs.step(envs.sample_actions())
    return envs.log()["decisions"]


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
    parser.add_argument("--opponents", nargs="+", default=["self", "heuristic"])
    parser.add_argument("--grouping", nargs="+", default=["1", "0"], choices=["1", "0"])
    parser.add_argument("--functions", type=int, default=0, help="list the costliest of `play`")
    args = parser.parse_args()
    patch = pytest.MonkeyPatch()
    stand_ins.install(patch, MULTIPROCESSORS)
    print("registers:", ", ".join(f"{name} {registers_of(name)}" for name in kernels_for([])))

    print(f"\nplay, with its sorting: warp instructions a decision, {args.games:,} games")
    print("opponent   grouping      all  sorting  lanes  longest warp")
    for opponent in args.opponents:
        records = games_under_way(args.games, opponent)
        for grouping in args.grouping:
            patch.setenv(GROUPING, grouping)
            decisions = count_a_step(records, opponent=opponent)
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
            count_a_step(records, opponent=opponent, obs_mode=obs_mode, obs_dtype=obs_dtype)
            warps, lanes = cost("observe")
            print(
                f"{obs_mode:<10} {obs_dtype:<9} {warps / len(records):>7,.0f} {lanes:>6.1f} "
                f"{resident_observe_warps(obs_mode):>15}"
            )


if __name__ == "__main__":
    main()
