"""`llgym improve`: search for a better list."""

import argparse

from llgym import improve
from llgym.cli.answers import DECK_HELP, add_options, options_of, show
from llgym.cli.outputs import output_path
from llgym.decks.deck import FORMS

_EXAMPLES = """\
examples:
  llgym improve my_deck.txt --save better.txt
  llgym improve my_deck.txt --lock honoka --collection binder.csv --max-swaps 6
  llgym improve my_deck.txt --minutes 30 --ray head:6379"""


def add_parser(subparsers: argparse._SubParsersAction) -> argparse.ArgumentParser:
    parser = subparsers.add_parser(
        "improve",
        help="search for a better list",
        description="Search for swaps that win more, within the deck rules and the point limit.",
        epilog=_EXAMPLES,
    )
    add = parser.add_argument
    add("deck", metavar="DECK", help=DECK_HELP)
    add("--minutes", type=float, default=5.0, help="default: 5")
    add("--games", type=int, metavar="N", help="a budget in place of minutes, so that it repeats")
    locked = "keep every copy of these, by number or name"
    add("--lock", nargs="+", action="extend", default=[], metavar="CARD", help=locked)
    add("--collection", metavar="FILE", help="the cards that you own, in any form of deck file")
    add("--max-swaps", type=int, metavar="N", help="change at most so many of the 60 cards")
    add("--save", type=output_path, metavar="FILE", help="write the new list")
    add("--form", choices=FORMS, default="text", help="what --save writes, as for `llgym deck`")
    add_options(parser)
    return parser


def run(args: argparse.Namespace) -> None:
    names = "minutes", "games", "lock", "collection", "max_swaps"
    result = improve(args.deck, **{name: getattr(args, name) for name in names}, **options_of(args))
    try:
        if args.save:
            result.deck.save(args.save, args.form)
    finally:
        show(result, args)
