"""Counts which way the engine's branches go, and writes the file that the CPU's compiler reads.

    python -m tools.branch_counts

It compiles the engine with counters, which takes a minute or two. Run it after a large change to
the engine. With `--list`, it only prints the branches that are hardest to predict.
"""

import argparse
import json
import linecache
import os
import tempfile
import zlib
from collections import defaultdict

import gymnasium as gym
import numpy as np
from llvmlite import ir

import llgym
from llgym.backends.cpu import branch_weights
from llgym.backends.jit.lowering import INT64
from llgym.cards.linker import card_tables

GAMES, STEPS = 256, 1000
# Every lowered branch has a row: how often it went each way.
counters = np.zeros((1 << 15, 2), np.int64)
rows: list[tuple[str, int, str]] = []  # its line's key, its place on that line, and the line


def add_counters(module: ir.Module, source) -> None:
    lines = linecache.getlines(source.loc.filename)
    texts = {f"{zlib.crc32(line.strip().encode()):08x}": line.strip() for line in lines}
    for line, branches in branch_weights.branches_by_line(module, source).items():
        for place, branch in enumerate(branches):
            builder = ir.IRBuilder(branch.parent)
            builder.position_before(branch)
            taken = counters[len(rows)].ctypes.data
            address = builder.select(branch.operands[0], INT64(taken), INT64(taken + 8))
            counter = builder.inttoptr(address, INT64.as_pointer())
            builder.store(builder.add(builder.load(counter), INT64(1)), counter)
            rows.append((line, place, texts.get(line.split()[1], "")))


def step(**options) -> int:
    decks = list(llgym.field())
    envs = gym.make_vec(
        "LoveLiveVec-v0", GAMES, deck=decks, opponent_deck=decks, num_threads=1, **options
    )
    envs.reset(seed=0)
    for _ in range(STEPS):
        envs.step(envs.sample_actions())
    return envs.log()["decisions"]


def play_arena(agent: str, games: int) -> int:
    result = llgym.arena(list(llgym.field())[::2], agent, games=games, num_threads=1)
    return result.first_player.decisions


WORKLOADS = {
    "lean": lambda: step(opponent="self", obs_mode="compressed", copy=False),
    "defaults": step,
    "heuristic": lambda: play_arena("heuristic", 20),
    "champion": lambda: play_arena("champion", 4),
}


def summed() -> dict[tuple[str, int, str], np.ndarray]:
    """A function is compiled once for each set of argument types."""
    totals = defaultdict(lambda: np.zeros(2, np.int64))
    for row, counts in zip(rows, counters, strict=False):
        totals[row] += counts
    return totals


def write_counts() -> None:
    lines = defaultdict(list)
    for (line, _, _), counts in sorted(summed().items(), key=lambda item: item[0]):
        # Two digits say all that the compiler uses, and keep the file's changes small.
        lines[line].append([int(float(f"{count:.2g}")) for count in counts])
    entries = [
        f"{json.dumps(line)}: {json.dumps(counts)}"
        for line, counts in lines.items()
        if np.any(counts)
    ]
    branch_weights.COUNTS_FILE.write_text("{\n" + ",\n".join(entries) + "\n}\n", "utf-8")


def list_branches(name: str, decisions: int) -> None:
    print(f"\n{name}: times a decision that a branch goes its rarer way, and either way")
    for (line, place, text), counts in sorted(summed().items(), key=lambda row: -row[1].min())[:90]:
        rarer, either = counts.min() / decisions, counts.sum() / decisions
        print(f"{rarer:5.2f} {either:6.2f}  {line.split()[0]}: {text[:70]} [{place}]")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--list", nargs="+", choices=WORKLOADS, metavar="WORKLOAD")
    listed = parser.parse_args().list
    card_tables()
    branch_weights.weigh = add_counters
    # The counters' addresses hold in this process alone, so their code must not reach the cache.
    with tempfile.TemporaryDirectory() as cache:
        os.environ.update(LLGYM_CACHE_DIR=cache, LLGYM_BACKEND="numba")
        for name in listed or WORKLOADS:
            decisions = WORKLOADS[name]()
            if listed:
                list_branches(name, decisions)
                counters[:] = 0
    if not listed:
        write_counts()


if __name__ == "__main__":
    main()
