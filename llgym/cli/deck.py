"""`llgym deck`: check and summarise a deck."""

import argparse
from collections import Counter

from llgym import Card, Deck, card
from llgym.core.codes import DECK_SIZE
from llgym.decks.deck import FORMS, shipped_files
from llgym.decks.legality import MAX_POINTS

_EXAMPLES = """\
examples:
  llgym deck muse
  llgym deck my_deck.csv --enforce-points
  llgym deck decklog_page.html --save my_deck.txt"""


def add_parser(subparsers: argparse._SubParsersAction) -> argparse.ArgumentParser:
    parser = subparsers.add_parser(
        "deck",
        help="check and summarise a deck",
        description="Check and summarise a deck. Exits with 1 if it is illegal.",
        epilog=_EXAMPLES,
    )
    parser.add_argument(
        "file",
        metavar="FILE",
        help="a text list, CSV, TSV, YAML, JSON or saved Deck Log page; FILE#2 or FILE#NAME for "
        "one deck of several; - for standard input; or a deck that ships: "
        + ", ".join(shipped_files()),
    )
    parser.add_argument(
        "--enforce-points", action="store_true", help=f"refuse a deck over {MAX_POINTS} points"
    )
    parser.add_argument("--save", metavar="PATH", help="write the deck to a file")
    parser.add_argument(
        "--form",
        choices=FORMS,
        default="text",
        help="what --save writes: an llgym text list (default), or the JSON of loveca-simulator "
        "or of loveca-card-list",
    )
    return parser


def run(args: argparse.Namespace) -> None:
    deck = Deck.load(args.file, args.enforce_points)
    if args.save is not None:
        deck.save(args.save, args.form)
    cards = {card(number): copies for number, copies in deck.cards.items()}
    verdict = "legal" if deck.points <= MAX_POINTS else "legal but for the point limit"
    print(f"{deck.name}: {verdict}, {deck.points} of {MAX_POINTS} points")
    _print_kind(cards, "member", "cost")
    _print_kind(cards, "live", "score")
    print(f"\nYell icons: {_yell_icons(cards)}")


def _print_kind(cards: dict[Card, int], kind: str, stat: str) -> None:
    values = {entry: getattr(entry, stat) for entry in cards if entry.kind == kind}
    mean = sum(value * cards[entry] for entry, value in values.items()) / DECK_SIZE[kind]
    print(f"\n{DECK_SIZE[kind]} {kind}s, mean {stat} {mean:.1f}")
    for entry in sorted(values, key=values.__getitem__):
        notes = f"  [points: {entry.points} each]" if entry.points else ""
        notes += "  [no script: cannot be played]" if entry.unscripted else ""
        print(
            f"  {cards[entry]} x {entry.number:<14} {stat} {values[entry]:>2}  {entry.name}{notes}"
        )


def _yell_icons(cards: dict[Card, int]) -> str:
    icons: Counter[str] = Counter()
    for entry, copies in cards.items():
        icons.update({icon: count * copies for icon, count in entry.yell.items()})
    return ", ".join(f"{count} {icon}" for icon, count in icons.most_common()) or "none"
