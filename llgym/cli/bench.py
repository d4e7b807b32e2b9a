"""`llgym bench`: measure a backend on this machine."""

import argparse
import math

from llgym.text.columns import padded

_COLUMNS = {"games": 9, "decision_rate": 14, "game_rate": 12, "step_time": 12}
_EXAMPLES = """\
examples:
  llgym bench
  llgym bench --games 4096 --threads 4 --obs-mode standard
  llgym bench --backend cuda --obs-dtype uint8 --games 16384 65536 262144"""


def add_parser(subparsers: argparse._SubParsersAction) -> argparse.ArgumentParser:
    parser = subparsers.add_parser(
        "bench",
        help="measure a backend's speed",
        description="Time random legal play through LoveLiveVec-v0, with an observation and a "
        "mask at every step. Decisions count both players'.",
        epilog=_EXAMPLES,
    )
    add = parser.add_argument
    add("--backend", help="a name from `llgym info` (default: LLGYM_BACKEND, or numba)")
    add(
        "--games",
        type=int,
        nargs="+",
        default=[1, 64, 1024, 16384],
        metavar="N",
        help="batch sizes (default: %(default)s)",
    )
    add("--seconds", type=float, default=1.0, help="for each batch size (default: %(default)s)")
    add("--obs-mode", default="compressed", help="default: %(default)s")
    add("--obs-dtype", default="float32", help="default: %(default)s")
    add("--opponent", default="self", help="default: %(default)s")
    add("--threads", type=int, default=1, help="default: %(default)s")
    add(
        "--decks",
        nargs="+",
        metavar="DECK",
        help="names, files, `random` or `constructed`, in one batch (default: all built-in decks)",
    )
    return parser


def check_timing(games: list[int], seconds: float) -> None:
    if not 0 < seconds < math.inf:
        raise ValueError(f"--seconds must be a number above 0, not {seconds}")
    if min(games) < 1:
        raise ValueError(f"--games must be at least 1, not {min(games)}")


def run(args: argparse.Namespace) -> None:
    from llgym import Deck
    from llgym.analysis.throughput import RandomPlay
    from llgym.backends.registry import default_backend
    from llgym.utils.printable import printable

    check_timing(args.games, args.seconds)
    decks = args.decks or list(Deck.built_in())
    options = {
        "backend": args.backend or default_backend(),
        "obs_mode": args.obs_mode,
        "obs_dtype": args.obs_dtype,
        "opponent": args.opponent,
        "num_threads": args.threads,
    }
    for index, games in enumerate(args.games):
        play = RandomPlay(games, 2 * args.seconds, deck=decks, opponent_deck=decks, **options)
        if not index:
            print(printable(", ".join(f"{name} {value}" for name, value in options.items())))
            labels = {args.words.say("bench", key): width for key, width in _COLUMNS.items()}
            print(*(padded(label, width, to_left=False) for label, width in labels.items()))
        tally = play(args.seconds)
        print(
            f"{games:>9,} {tally.decisions / tally.seconds:>14,.0f} "
            f"{tally.games / tally.seconds:>12,.1f} {1e6 * tally.seconds / tally.steps:>12,.1f}",
            flush=True,
        )
