"""`llgym compare`: which of two builds does better against a field."""

import argparse

from llgym.analysis.answers.compare import GAMES, compare
from llgym.cli.answers import DECK_HELP, add_options, options_of, show

_EXAMPLES = """\
examples:
  llgym compare old.txt new.txt
  llgym compare old.txt new.txt --field locals.json --picture builds.png"""


def add_parser(subparsers: argparse._SubParsersAction) -> argparse.ArgumentParser:
    parser = subparsers.add_parser(
        "compare",
        help="tell which of two builds is better",
        description="Play two builds against a field on the same deals, until the answer is clear.",
        epilog=_EXAMPLES,
    )
    parser.add_argument("a", metavar="A", help=DECK_HELP)
    parser.add_argument("b", metavar="B", help="likewise")
    most = f"the most games for each build (default: {GAMES})"
    parser.add_argument("--games", type=int, default=GAMES, metavar="N", help=most)
    add_options(parser)
    return parser


def run(args: argparse.Namespace) -> None:
    show(compare(args.a, args.b, games=args.games, **options_of(args)), args)
