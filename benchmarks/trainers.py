"""Samples a CPU second of the trainers on one thread, and what they learn from those samples.

Each trainer has its default settings and a process of its own. With --against, another release
trains on the same seeds, and the two take turns at every iteration, so that a busy spell slows both
alike. Start-up and the first iteration, which compiles, are not timed. `llgym train`'s evaluations
and checkpoints are. `sb3` is MaskablePPO with the example's network, batch sizes and epochs; it
cannot learn from both seats, so it plays the heuristic.
"""

import argparse
import json
import os
import runpy
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest.mock import patch

import llgym

HERE = Path(__file__).resolve().parents[1]
OPPONENTS = {"example": "random", "sb3": None, "native-ppo": "heuristic", "grpo": "heuristic"}
EndTurn = Callable[[int], None]


def train_example(args: argparse.Namespace, seed: int, end_turn: EndTurn) -> float | None:
    learner, samples = runpy.run_path("examples/self_play_ppo.py")["Learner"](seed), 0
    while samples < args.steps:
        samples += (count := learner.iterate())
        end_turn(count)
    return learner.win_rate(args.games)


def train_sb3(args: argparse.Namespace, seed: int, end_turn: EndTurn) -> float | None:
    from sb3_contrib import MaskablePPO

    import llgym.sb3

    example = runpy.run_path("examples/self_play_ppo.py")

    def body(_: object) -> Any:
        layers = example["hidden_layers"]()
        layers.features_dim = 64
        return layers

    model = MaskablePPO(
        "MlpPolicy",
        llgym.sb3.make_vec_env(example["NUM_ENVS"], seed=seed, **example["OPTIONS"]),
        n_steps=example["ROLLOUT_STEPS"],
        batch_size=example["MINIBATCH"],
        n_epochs=example["EPOCHS"],
        policy_kwargs={"features_extractor_class": body, "net_arch": []},
        device="cpu",
    )
    while model.num_timesteps < args.steps:
        model.learn(count := model.n_steps * model.n_envs, reset_num_timesteps=False)
        end_turn(count)
    return None


def train_command(args: argparse.Namespace, seed: int, end_turn: EndTurn) -> float | None:
    from llgym.train.config import RunConfig
    from llgym.train.run import Run
    from llgym.train.trainer import train

    advance = Run.advance

    def advance_and_wait(run: Run, steps: int, metrics: Any) -> None:
        advance(run, steps, metrics)
        end_turn(steps)

    with tempfile.TemporaryDirectory() as folder, patch.object(Run, "advance", advance_and_wait):
        train(args.trainer, RunConfig(folder=folder, steps=args.steps, seed=seed))
        players = [llgym.agent(Path(folder, "last.npz")), OPPONENTS[args.trainer]]
        result = llgym.arena("muse", players, games=args.games, seed=1, num_threads=1)
    return result.pairing(0, 1).win_rate


def work(args: argparse.Namespace) -> None:
    """Train on each seed, printing a line after each turn and then waiting for one."""
    import torch

    torch.set_num_threads(1)
    started = time.process_time()

    def report(**figures: Any) -> None:
        nonlocal started
        print(json.dumps(figures | {"seconds": time.process_time() - started}), flush=True)
        input()
        started = time.process_time()

    train = {"example": train_example, "sb3": train_sb3}.get(args.trainer, train_command)
    for seed in range(args.seeds):
        wins = train(args, seed, lambda samples, seed=seed: report(seed=seed, samples=samples))
        report(wins=wins)


def take_turns(folders: list[Path]) -> list[list[dict[str, Any]]]:
    """The reports of each folder's worker."""
    workers = [
        subprocess.Popen(
            [sys.executable, Path(__file__).resolve(), *sys.argv[1:], "--worker"],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": str(folder), "OPENBLAS_NUM_THREADS": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        for folder in folders
    ]
    reports = {worker: [] for worker in workers}
    lines = [worker.stdout.readline() for worker in workers]
    while any(lines):
        for at, worker in enumerate(workers):
            if lines[at]:
                reports[worker].append(json.loads(lines[at]))
                os.write(worker.stdin.fileno(), b"\n")
                lines[at] = worker.stdout.readline()
    if any(worker.wait() for worker in workers):
        sys.exit("a trainer failed")
    return list(reports.values())


def rate(reports: list[dict[str, Any]], seeds: range) -> float:
    turns = [turn for seed in seeds for turn in [r for r in reports if r.get("seed") == seed][1:]]
    return sum(turn["samples"] for turn in turns) / sum(turn["seconds"] for turn in turns)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("trainer", nargs="?", choices=OPPONENTS, default="example")
    add("--against", type=Path, metavar="FOLDER", help="a checkout of another release")
    add("--steps", type=int, default=300_000, help="samples a run (default: %(default)s)")
    add("--seeds", type=int, default=1, help="runs of each release (default: %(default)s)")
    add("--games", type=int, default=2000, help="to judge each run by (default: %(default)s)")
    add("--worker", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.worker:
        return work(args)
    if args.against and not (args.against / "llgym").is_dir():
        parser.error(f"{args.against} holds no llgym")
    if args.steps < 50_000:
        parser.error("--steps must be at least 50000, to last past the first iteration")
    from measuring import print_table

    folders = [HERE, args.against.resolve()] if args.against else [HERE]
    results, rows = take_turns(folders), []
    for folder, reports in zip(folders, results, strict=True):
        wins = [report["wins"] for report in reports if report.get("wins") is not None]
        each = ", ".join(f"{share:.1%}" for share in wins)
        mean = f"{statistics.mean(wins):.1%}" if wins else ""
        rows.append([folder.name, f"{rate(reports, range(args.seeds)):,.0f}", each, mean])
    opponent = OPPONENTS[args.trainer]
    header = ["release", "samples a CPU second"]
    header += [f"wins against {opponent}, by seed", "mean"] if opponent else []
    print_table(header, [row[: len(header)] for row in rows])
    if args.against:
        spans = [range(args.seeds), *(range(seed, seed + 1) for seed in range(args.seeds))]
        whole, *parts = (rate(results[0], span) / rate(results[1], span) for span in spans)
        print(f"\n{whole:.2f} times the samples; {min(parts):.2f} to {max(parts):.2f} by seed")


if __name__ == "__main__":
    main()
