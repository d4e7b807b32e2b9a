"""`llgym card`: find cards by number or name."""

import argparse
import difflib
import unicodedata

from llgym import Card, CardError, card
from llgym.cards.catalogue import catalogue, number_key
from llgym.cards.deck_rules import energy_numbers
from llgym.printable import printable, quoted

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
        print("\n\n".join(_describe(entry) for entry in _search(query)))


def _folded(text: str) -> str:
    """Text without case, width or spaces: Japanese names are written with and without a space."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().replace("’", "'").split())


def _search(query: str) -> list[Card]:
    if exact := catalogue().find(query):
        return [exact]
    words = [_folded(number_key(word)) for word in query.split()]
    if not words:
        raise CardError("give a card number or a name")
    cards = catalogue().by_id.values()
    found = [
        entry
        for entry in cards
        if all(any(word in _folded(label) for label in _labels(entry)) for word in words)
    ]
    if found:
        return found
    if words[0].startswith(("pl!", "ll-")):
        return [card(query)]  # raises, naming the nearest number
    names = {_folded(name): name for entry in cards for name in (entry.name, entry.name_ja)}
    close = difflib.get_close_matches("".join(words), names, n=1, cutoff=0.5)
    hint = f"; the nearest name is {names[close[0]]}" if close else ""
    raise CardError(f"no card matches {quoted(query)}{hint}")


def _labels(entry: Card) -> tuple[str, ...]:
    return entry.number, entry.name, entry.name_ja


def _describe(entry: Card) -> str:
    stats = {"cost": entry.cost, "blades": entry.blades, "score": entry.score}
    stats["points"] = entry.points or None
    icons = {"hearts": entry.hearts, "needs": entry.needs, "yell": entry.yell}
    lines = [
        ", ".join([entry.kind, *entry.groups, *entry.units]),
        ", ".join(f"{name} {value}" for name, value in stats.items() if value is not None),
        *(
            f"{name}: {', '.join(f'{count} {icon}' for icon, count in counts.items())}"
            for name, counts in icons.items()
            if counts
        ),
        *(f"> {line}" for line in entry.text.splitlines()),
    ]
    if entry.unscripted:
        lines.append("its abilities have no script, so it cannot be played")
    heading = "  ".join(dict.fromkeys(filter(None, _labels(entry))))
    return "\n  ".join([heading, *map(printable, lines)])
