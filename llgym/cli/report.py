"""`llgym report`: a deck's matchups, and what each card does for it."""

import argparse

from llgym.analysis.answers.report import GAMES, deck_report
from llgym.cli.answers import DECK_HELP, add_options, options_of, show

_EXAMPLES = """\
examples:
  llgym report my_deck.txt
  llgym report heartbeat --games 100000 --csv report.csv --picture report.png"""


def add_parser(subparsers: argparse._SubParsersAction) -> argparse.ArgumentParser:
    parser = subparsers.add_parser(
        "report",
        help="show a deck's matchups and what each card is worth",
        description="Play a deck against a field, and report on its matchups, cards and lives.",
        epilog=_EXAMPLES,
    )
    parser.add_argument("deck", metavar="DECK", help=DECK_HELP)
    parser.add_argument("--games", type=int, default=GAMES, metavar="N", help=f"default: {GAMES}")
    add_options(parser)
    return parser


def run(args: argparse.Namespace) -> None:
    show(deck_report(args.deck, games=args.games, **options_of(args)), args)
