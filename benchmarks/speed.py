"""Measures the numba backend, and prints a Markdown table.

Play is random legal self-play with float32 `compressed` observations on one thread, unless a row
says otherwise. Needs the `bench` extra. Memory is read from Linux's /proc.
"""

import os
import subprocess
import sys
import tempfile
import time
from argparse import Namespace
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np
from measuring import (
    Workload,
    common_parser,
    interleaved,
    listed_decks,
    print_table,
    self_play,
    weiss_sim,
)

from llgym.analysis.throughput import Timing, time_steps
from llgym.engine.state.record import ACTION_COUNT, GAME_BYTES

# What is measured, the result, and the figures that the result comes from.
Rows = Iterator[tuple[str, str, str]]


def headline(args: Namespace) -> Rows:
    plays = {
        "the defaults, against `heuristic`": self_play(
            args, decks="muse", opponent="heuristic", obs_mode="standard", copy=True
        ),
        "the defaults, in self-play": self_play(args, obs_mode="standard", copy=True),
        "lean": self_play(args),
        "lean, against `heuristic`": self_play(args, opponent="heuristic"),
        "lean, against `champion`": self_play(args, opponent="champion"),
        "menus": self_play(args, obs_mode="menu"),
        "weiss-sim": weiss_sim(args),
    }
    rates = interleaved(plays, args)
    for label, rate in rates.items():
        yield (
            f"decisions/s over weiss-sim's: {label}",
            f"{rate.decisions / rates['weiss-sim'].decisions:.1f}",
            f"{rate.decisions:,.0f} decisions/s and {rate.games:,.0f} games/s",
        )


def observations(args: Namespace) -> Rows:
    compressed = self_play(args)
    for mode in ("standard", "attention", "imax"):
        play = self_play(args, obs_mode=mode)
        workloads = {0: play, 1: compressed, 2: _filling(play.envs.observation_space.shape)}
        step, base, fill = (1e6 * r.step_seconds for r in interleaved(workloads, args).values())
        yield (
            f"`{mode}` step less `compressed` step, over a plain fill",
            f"{(step - base) / fill:.2f}",
            f"{step:,.0f}, {base:,.0f} and {fill:,.0f} µs",
        )


def _filling(shape: tuple[int, ...]) -> Workload:
    buffer = np.ones(shape, np.float32)
    return lambda seconds: time_steps(lambda: buffer.fill(1), lambda: (0, 0), seconds)


def threads(args: Namespace) -> Rows:
    games = 4 * args.games
    plays = {count: self_play(args, games, num_threads=count) for count in (2, 1)}
    two, one = (rate.decisions for rate in interleaved(plays, args).values())
    yield (
        f"two threads over one, {games:,} games",
        f"{two / one:.2f}",
        f"{two:,.0f} and {one:,.0f} decisions/s",
    )


def large_batch(args: Namespace) -> Rows:
    small, large = 4 * args.games, 64 * args.games
    plays = {small: self_play(args, small)}
    before = _resident_mib()
    plays[large] = self_play(args, large)
    cost = {games: 1e9 / rate.decisions for games, rate in interleaved(plays, args).items()}
    yield (
        f"cost of a decision at {large:,} games over {small:,}",
        f"{cost[large] / cost[small]:.2f}",
        f"{cost[large]:,.0f} and {cost[small]:,.0f} ns",
    )
    settled = _resident_mib()
    observation_bytes = 4 * plays[large].envs.single_observation_space.shape[0]
    needed = large * (GAME_BYTES + observation_bytes + ACTION_COUNT) / 2**20
    yield (
        f"memory of {large:,} games over their states, observations and masks",
        f"{(settled - before) / needed:.2f}",
        f"{settled - before:,.0f} and {needed:,.0f} MiB",
    )
    long_run = plays[large](5 * args.repeats * args.seconds)
    growth = f"{_resident_mib() - settled:.1f} MiB"
    yield "growth of that memory", growth, f"over {long_run.decisions:,} decisions"


def _resident_mib() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 2**20


def single_env(args: Namespace) -> Rows:
    decks = listed_decks(args)
    options = {"backend": "numba", "obs_mode": "compressed", "deck": decks, "opponent_deck": decks}
    envs = gym.make("LoveLive-v0", **options), gym.make("CartPole-v1")
    rates = interleaved({env: _replaying(env) for env in envs}, args)
    ours, cartpole = (1e6 * rate.step_seconds for rate in rates.values())
    yield (
        "a `LoveLive-v0` step, with the heuristic's reply, over a `CartPole-v1` step",
        f"{ours / cartpole:.2f}",
        f"{ours:.1f} and {cartpole:.1f} µs",
    )


def _replaying(env: gym.Env) -> Workload:
    """Replays recorded episodes of random legal play, so that only `step` is timed."""
    env.action_space.seed(0)
    episodes: list[list[int]] = []
    for seed in range(50):
        episodes.append([])
        _, info = env.reset(seed=seed)
        ended: list[bool] = []
        while not any(ended):
            episodes[-1].append(int(env.action_space.sample(info.get("action_mask"))))
            _, _, *ended, info = env.step(episodes[-1][-1])

    def workload(seconds: float) -> Timing:
        elapsed, steps = 0.0, 0
        while elapsed < seconds:
            for seed, actions in enumerate(episodes):
                env.reset(seed=seed)
                started = time.perf_counter()
                for action in actions:
                    env.step(action)
                elapsed, steps = elapsed + time.perf_counter() - started, steps + len(actions)
        return Timing(elapsed, steps, steps, 0)

    return workload


def training(args: Namespace) -> Rows:
    import torch
    from sb3_contrib import MaskablePPO

    import llgym.sb3

    torch.set_num_threads(1)
    decks, games = listed_decks(args), args.games // 4
    options = {"backend": "numba", "obs_mode": "compressed", "num_threads": 1}
    venv = llgym.sb3.make_vec_env(games, seed=0, deck=decks, opponent_deck=decks, **options)
    model = MaskablePPO("MlpPolicy", venv, n_steps=32, batch_size=8 * games, n_epochs=4, seed=0)
    model.learn(32 * games)
    in_env: list[float] = []
    for name in ("step", "env_method"):
        setattr(venv, name, _timed(getattr(venv, name), in_env))
    started = time.perf_counter()
    model.learn(args.repeats * 32 * games, reset_num_timesteps=False)
    total = time.perf_counter() - started
    yield (
        f"the env's share of MaskablePPO's time ({games} games, 32 steps, 4 epochs of 4 batches)",
        f"{sum(in_env) / total:.1%}",
        f"{sum(in_env):.2f} of {total:.2f} s",
    )


def _timed(function: Callable[..., Any], times: list[float]) -> Callable[..., Any]:
    def timed(*arguments: Any, **keywords: Any) -> Any:
        started = time.perf_counter()
        result = function(*arguments, **keywords)
        times.append(time.perf_counter() - started)
        return result

    return timed


def start_up(args: Namespace) -> Rows:
    starts = (
        ("first start, with an empty cache", ""),
        ("a later start, with other decks and options", "deck='random', obs_mode='imax'"),
    )
    with tempfile.TemporaryDirectory() as cache:
        for label, options in starts:
            code = (
                "import gymnasium as gym; "
                f"envs = gym.make_vec('llgym:LoveLiveVec-v0', 64, backend='numba', {options}); "
                "envs.reset(seed=0); envs.step(envs.sample_actions())"
            )
            before = os.times()
            environment = os.environ | {"LLGYM_CACHE_DIR": cache}
            subprocess.run([sys.executable, "-c", code], env=environment, check=True)
            _, _, user, system, wall = np.subtract(os.times(), before)
            yield label, f"{user + system:.1f} CPU-s", f"{wall:.1f} s in all"


def batch_sizes(args: Namespace) -> Rows:
    from matplotlib.figure import Figure

    sizes = [4**power for power in range(16) if 4**power <= 64 * args.games]
    brief = Namespace(**vars(args) | {"seconds": args.seconds / 4})
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for label, changes in (
        ("compressed, uint8", {"obs_dtype": "uint8"}),
        ("compressed, float32", {}),
        ("compressed, float32, two threads", {"num_threads": 2}),
        ("standard, float32", {"obs_mode": "standard"}),
    ):
        measured = interleaved({games: self_play(args, games, **changes) for games in sizes}, brief)
        rates = {games: rate.decisions for games, rate in measured.items()}
        axes.plot(sizes, [rate / 1e6 for rate in rates.values()], marker="o", label=label)
        best = max(rates, key=rates.__getitem__)
        yield f"best decisions/s: {label}", f"{rates[best]:,.0f}", f"at {best:,} games"
    axes.set(xscale="log", xlabel="games in the batch", ylabel="million decisions a second")
    axes.set_xticks(sizes, [f"{games:,}" for games in sizes])
    axes.set_ylim(bottom=0)
    axes.minorticks_off()
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(args.plot)


MEASURES = {
    measure.__name__: measure
    for measure in (
        headline,
        observations,
        threads,
        large_batch,
        single_env,
        training,
        start_up,
        batch_sizes,
    )
}

if __name__ == "__main__":
    parser = common_parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=MEASURES, default=MEASURES, help="these rows")
    parser.add_argument("--plot", default="throughput.png", help="default: %(default)s")
    arguments = parser.parse_args()
    rows = (row for name in arguments.only for row in MEASURES[name](arguments))
    print_table(("measure", "result", "from"), rows)
