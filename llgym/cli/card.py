"""`llgym card`: find cards by their names, their values and their abilities."""

import argparse
from dataclasses import asdict

from llgym import Card, CardError, find_cards
from llgym.analysis.card_search import EFFECTS, TIMINGS, search
from llgym.analysis.files import write_csv, write_json
from llgym.cards.card import CARD_FORMAT
from llgym.cards.catalogue import number_key
from llgym.cli.outputs import output_path
from llgym.decks.legality import energy_numbers
from llgym.text.board import card_text
from llgym.text.words import ENGLISH
from llgym.utils.messages import Message

_FILTERS = {
    "kind": "member or live",
    "group": "any part of a group's name",
    "unit": "any part of a unit's name",
    "cost": "a number or a range: 4, 2-4 or 9+",
    "score": "likewise",
    "hearts": "a total, or colours as in pink:2+,blue; a live's are its needs",
    "timing": ", ".join(TIMINGS),
    "effect": f"{', '.join(EFFECTS)}; or any words of a script",
}
_EXAMPLES = """\
examples:
  llgym card 'PL!-sd1-001-SD'    one card; quote it, as shells expand "!"
  llgym card 'PL!N-bp1'          a whole set
  llgym card kosaka honoka       an English name, in any order
  llgym card 穂乃果              a Japanese name
  llgym card --group aqours --cost 2-4 --timing enter --effect draws
  llgym card --kind live --score 5+ --hearts blue:4+ --csv lives.csv"""


def add_parser(subparsers: argparse._SubParsersAction) -> argparse.ArgumentParser:
    parser = subparsers.add_parser(
        "card",
        help="find cards by name, number, values or abilities",
        description="Show the stats and abilities of the cards that match every word and option.",
        epilog=_EXAMPLES,
    )
    add = parser.add_argument
    add("query", metavar="QUERY", nargs="*", help="all or part of a number or of a name")
    for name, meaning in _FILTERS.items():
        add(f"--{name}", help=meaning)
    add("--json", type=output_path, metavar="FILE", help="write the cards that are found")
    add("--csv", type=output_path, metavar="FILE", help="likewise, a row each")
    parser.set_defaults(refuse=parser.error)
    return parser


def run(args: argparse.Namespace) -> None:
    query = " ".join(args.query)
    filters = {name: given for name in _FILTERS if (given := getattr(args, name)) is not None}
    if not args.query and not filters:
        args.refuse(Message("no_query"))
    if energy := energy_numbers().get(number_key(query)):
        print(args.words.say("command", "energy_card", number=energy))
        return
    found = find_cards(query, **filters) if filters else search(query)
    if not found:
        raise CardError(Message("no_match_of_all"))
    if args.json:
        cards = list(map(asdict, found))
        write_json(args.json, {"format": "llgym-cards", "version": CARD_FORMAT, "cards": cards})
    if args.csv:
        write_csv(args.csv, list(map(_row, found)))
    print("\n\n".join(card_text(entry, args.words) for entry in found))


def _row(entry: Card) -> dict[str, object]:
    row: dict[str, object] = {"version": CARD_FORMAT}
    for name, value in asdict(entry).items():
        if isinstance(value, dict):
            value = ENGLISH.icons(value) if value else ""
        row[name] = "\n".join(value) if isinstance(value, tuple) else value
    return row
