"""`llgym deck`: check and summarise a deck."""

import argparse
from collections import Counter

from llgym import Card, Deck, card
from llgym.cli.outputs import written_path
from llgym.core.codes import DECK_SIZE
from llgym.decks.deck import FORMS, fills_its_file
from llgym.decks.legality import MAX_POINTS
from llgym.text.words import Words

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
        "one deck of several; - for standard input; or the name of a deck that ships",
    )
    parser.add_argument(
        "--enforce-points", action="store_true", help=f"refuse a deck over {MAX_POINTS} points"
    )
    parser.add_argument(
        "--save", type=written_path, metavar="PATH", help="write the deck to a file"
    )
    parser.add_argument(
        "--form",
        choices=FORMS,
        default="text",
        help="what --save writes: an llgym text list (default), or the JSON of loveca-simulator "
        "or of loveca-card-list",
    )
    parser.set_defaults(may_rewrite=_tidies)
    return parser


def _tidies(args: argparse.Namespace, name: str) -> bool:
    return name == "file" and fills_its_file(args.file)


def run(args: argparse.Namespace) -> None:
    deck = Deck.load(args.file, args.enforce_points)
    if args.save is not None:
        deck.save(args.save, args.form)
    cards = {card(number): copies for number, copies in deck.cards.items()}
    words, verdict = args.words, "legal" if deck.points <= MAX_POINTS else "over_the_limit"
    print(words.say("deck", verdict, name=deck.name, points=deck.points, limit=MAX_POINTS))
    _print_kind(cards, "member", "cost", words)
    _print_kind(cards, "live", "score", words)
    icons = _yell_icons(cards)
    print("\n" + words.say("deck", "yell" if icons else "no_yell", icons=words.icons(icons)))


def _print_kind(cards: dict[Card, int], kind: str, stat: str, words: Words) -> None:
    values = {entry: getattr(entry, stat) for entry in cards if entry.kind == kind}
    mean = sum(value * cards[entry] for entry, value in values.items()) / DECK_SIZE[kind]
    print("\n" + words.say("deck", kind, count=DECK_SIZE[kind], mean=mean))
    for entry in sorted(values, key=values.__getitem__):
        notes = words.say_if(entry.points, "deck", "points", count=entry.points)
        notes += words.say_if(entry.unscripted, "deck", "unscripted")
        value = f"{words.term('stat', stat)} {values[entry]:>2}"
        print(f"  {cards[entry]} x {entry.number:<14} {value}  {words.name(entry.number)}{notes}")


def _yell_icons(cards: dict[Card, int]) -> dict[str, int]:
    icons: Counter[str] = Counter()
    for entry, copies in cards.items():
        icons.update({icon: count * copies for icon, count in entry.yell.items()})
    return dict(icons.most_common())
