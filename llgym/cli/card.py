"""`llgym card`: find cards by number or name."""

import argparse
import difflib
import unicodedata
from collections.abc import Iterable

from llgym import Card, CardError, card
from llgym.cards.catalogue import catalogue, number_key
from llgym.decks.legality import energy_numbers
from llgym.printable import quoted
from llgym.text.board import card_text

_EXAMPLES = """\
examples:
  llgym card 'PL!-sd1-001-SD'    one card; quote it, as shells expand "!"
  llgym card 'PL!N-bp1'          a whole set
  llgym card kosaka honoka       an English name, in any order
  llgym card 穂乃果              a Japanese name"""


def add_parser(subparsers: argparse._SubParsersAction) -> argparse.ArgumentParser:
    parser = subparsers.add_parser(
        "card",
        help="find cards by number or name",
        description="Show the stats and abilities of the cards that match every word.",
        epilog=_EXAMPLES,
    )
    parser.add_argument(
        "query", metavar="QUERY", nargs="+", help="all or part of a number or of a name"
    )
    return parser


def run(args: argparse.Namespace) -> None:
    query = " ".join(args.query)
    if energy := energy_numbers().get(number_key(query)):
        print(f"{energy}  an energy card; they are all alike in play")
    else:
        print("\n\n".join(card_text(entry) for entry in search(query)))


def _folded(text: str) -> str:
    """Text without case, width or spaces: Japanese names are written with and without a space."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().replace("’", "'").split())


def matching(cards: Iterable[Card], query: str) -> list[Card]:
    """The cards whose number or names hold every word."""
    words = _words(query)
    return [
        entry
        for entry in cards
        if all(any(word in _folded(label) for label in _labels(entry)) for word in words)
    ]


def _words(query: str) -> list[str]:
    return [_folded(number_key(word)) for word in query.split()]


def search(query: str) -> list[Card]:
    if exact := catalogue().find(query):
        return [exact]
    words = _words(query)
    if not words:
        raise CardError("give a card number or a name")
    cards = catalogue().by_id.values()
    if found := matching(cards, query):
        return found
    if words[0].startswith(("pl!", "ll-")):
        return [card(query)]  # raises, naming the nearest number
    names = {_folded(name): name for entry in cards for name in (entry.name, entry.name_ja)}
    close = difflib.get_close_matches("".join(words), names, n=1, cutoff=0.5)
    hint = f"; the nearest name is {names[close[0]]}" if close else ""
    raise CardError(f"no card matches {quoted(query)}{hint}")


def _labels(entry: Card) -> tuple[str, ...]:
    return entry.number, entry.name, entry.name_ja
