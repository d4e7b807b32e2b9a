"""`llgym arena`: win rates and ratings of decks or agents."""

import argparse

from llgym.cli.answers import picture_words
from llgym.cli.outputs import output_path, picture_path
from llgym.cli.players import AGENT_HELP, player_named

_EXAMPLES = """\
examples:
  llgym arena muse aqours liella
  llgym arena my_deck.txt muse_cup --games 10000 --csv rates.csv --heatmap rates.png
  llgym arena my_deck.txt heartbeat muse --practise 1
  llgym arena muse --agents random heuristic runs/first/best.npz
  llgym arena muse aqours --agents search --games 200 --ray head:6379"""


def add_parser(subparsers: argparse._SubParsersAction) -> argparse.ArgumentParser:
    parser = subparsers.add_parser(
        "arena",
        help="compare decks or agents",
        description="Enter each deck with each agent, and play every entrant against every other,\n"
        "taking turns to go first. A lone entrant plays a copy of itself.",
        epilog=_EXAMPLES,
    )
    add = parser.add_argument
    add("decks", nargs="+", metavar="DECK", help="a name, a file, `random` or `constructed`")
    add(
        "--agents",
        nargs="+",
        metavar="AGENT",
        help=f"{AGENT_HELP} (default: heuristic, or champion with --practise)",
    )
    for option, default, meaning in (
        ("--games", 1000, "games per pairing"),
        ("--seed", 0, "decides every game"),
        ("--max-turns", 100, "truncate a game after this many turns"),
        ("--max-decisions", 2000, "or this many decisions, of both players"),
    ):
        add(option, type=int, default=default, metavar="N", help=f"{meaning} (default: {default})")
    add(
        "--practise",
        type=float,
        default=0,
        metavar="MINUTES",
        help="first tune the champion to each deck for this long",
    )
    add("--csv", type=output_path, metavar="FILE", help="write a row per entrant and opponent")
    add("--json", type=output_path, metavar="FILE", help="write every figure and deck list")
    add("--heatmap", type=picture_path, metavar="FILE", help="draw the matrix, such as to a .png")
    add("--backend", help="a name from `llgym info` (default: LLGYM_BACKEND, or numba)")
    add("--threads", type=int, metavar="N", help="default: the cores that the process may use")
    add("--ray", metavar="ADDRESS", help="play on the Ray cluster at HOST:PORT, or `auto`")
    return parser


def run(args: argparse.Namespace) -> None:
    from llgym import arena
    from llgym.analysis.arena.text import arena_text

    result = arena(
        args.decks,
        [player_named(text) for text in args.agents] if args.agents else "heuristic",
        games=args.games,
        seed=args.seed,
        max_turns=args.max_turns,
        max_decisions=args.max_decisions,
        backend=args.backend,
        num_threads=args.threads,
        ray=args.ray,
        practise=args.practise,
    )
    try:
        if args.csv:
            result.save_csv(args.csv)
        if args.json:
            result.save_json(args.json)
        if args.heatmap:
            result.save_heatmap(args.heatmap, picture_words(args))
    finally:
        # Last, so that a closed pipe loses no file; always, so that a full disk loses no result.
        print(arena_text(result, args.words))
