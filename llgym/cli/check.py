"""`llgym check`: test and time a backend on this machine, and print a report."""

import argparse
import functools
import itertools
import os
import time
from collections.abc import Callable
from importlib import import_module

from llgym.cli.bench import check_timing
from llgym.cli.info import print_versions
from llgym.utils.printable import printable

_EXAMPLES = """\
examples:
  llgym check
  llgym check --backend cuda > report.txt"""
_GPU_GAMES, _HOST_GAMES = [4096, 65536, 262144], [1024]


def add_parser(subparsers: argparse._SubParsersAction) -> argparse.ArgumentParser:
    parser = subparsers.add_parser(
        "check",
        help="test and time a backend, for a bug report",
        description="Run the conformance suite and a benchmark on a backend; on `cuda`, the checks "
        "of streams and graphs too. It fails if any check does, or if the backend cannot run.",
        epilog=_EXAMPLES,
    )
    add = parser.add_argument
    add("--backend", help="a name from `llgym info` (default: LLGYM_BACKEND, or numba)")
    add(
        "--games",
        type=int,
        nargs="+",
        metavar="N",
        help="batch sizes to time; the GPU's checks use the middle one "
        f"(default: {_GPU_GAMES} on cuda, otherwise {_HOST_GAMES})",
    )
    add("--seconds", type=float, default=1.0, help="for each timing (default: %(default)s)")
    return parser


def run(args: argparse.Namespace) -> int:
    from llgym.backends.registry import backend_class, default_backend
    from llgym.conformance import check_backend
    from llgym.conformance.gpu import GPU_CHECKS

    name = args.backend or default_backend()
    on_gpu = name == "cuda"
    sizes = args.games or (_GPU_GAMES if on_gpu else _HOST_GAMES)
    check_timing(sizes, args.seconds)
    print_versions()
    print(printable(f"\nbackend: {name}"), flush=True)
    backend_class(name)

    checks = {"the conformance suite": functools.partial(check_backend, name)}
    if on_gpu:
        print(_describe_gpu())
        games = sizes[len(sizes) // 2]
        checks |= {label: functools.partial(check, games) for label, check in GPU_CHECKS.items()}
    checks["the benchmark"] = functools.partial(_benchmark, name, sizes, args.seconds)
    failures = sum(not _passes(label, check) for label, check in checks.items())
    print(f"\n{failures} of {len(checks)} checks failed" if failures else "\nno check failed")
    return int(failures > 0)


def _passes(label: str, check: Callable[[], None]) -> bool:
    """Whatever goes wrong goes into the report, and the other checks still run."""
    from llgym.conformance.gpu import NotRun

    started = time.perf_counter()
    try:
        check()
    except NotRun as reason:
        print(f"not run  {label}: {reason}", flush=True)
    except Exception as error:
        if os.environ.get("LLGYM_TRACEBACK"):
            raise
        print(printable(f"FAILED   {label}: {type(error).__name__}: {error}"), flush=True)
        return False
    else:
        print(f"ok       {label} ({time.perf_counter() - started:.0f} s)", flush=True)
    return True


def _describe_gpu() -> str:
    from llgym.backends.cuda.build import PREBUILT

    cupy = import_module("cupy")
    device, runtime = cupy.cuda.Device(), cupy.cuda.runtime
    return (
        f"GPU: {runtime.getDeviceProperties(device.id)['name'].decode()}, "
        f"sm_{device.compute_capability}, "
        f"{device.attributes['MultiProcessorCount']} multiprocessors\n"
        f"CuPy {cupy.__version__}, CUDA runtime {runtime.runtimeGetVersion()}, "
        f"driver {runtime.driverGetVersion()}, "
        f"kernels {'prebuilt' if os.environ.get(PREBUILT) else 'compiled here'}\n"
    )


def _benchmark(backend: str, sizes: list[int], seconds: float) -> None:
    from unittest.mock import patch

    from llgym import Deck
    from llgym.analysis.throughput import RandomPlay
    from llgym.backends.cuda.launcher import GROUPING

    decks, on_gpu = list(Deck.built_in()), backend == "cuda"
    options = {
        "obs_mode": "compressed",
        "obs_dtype": "uint8",
        "deck": decks,
        "opponent_deck": decks,
    }
    columns = ["grouped", "in a graph", "not grouped", "in a graph"] if on_gpu else ["decisions/s"]
    print("\ndecisions a second in random play, with compressed uint8 observations")
    print(f"{'opponent':<10}{'games':>9}" + "".join(f"{column:>15}" for column in columns))
    for opponent, games in itertools.product(("self", "heuristic"), sizes):
        tallies = []
        for grouping in "10" if on_gpu else "1":
            with patch.dict(os.environ, {GROUPING: grouping}):
                play = RandomPlay(games, 2 * seconds, backend=backend, opponent=opponent, **options)
            tallies += [play(seconds), play.in_a_graph(seconds)] if on_gpu else [play(seconds)]
        rates = "".join(f"{tally.decisions / tally.seconds:>15,.0f}" for tally in tallies)
        print(f"{opponent:<10}{games:>9,}{rates}", flush=True)
    print()
