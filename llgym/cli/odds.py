"""`llgym odds`: which cards to redraw, and the chance to clear some lives."""

import argparse

from llgym import hand_odds, live_odds
from llgym.analysis.answers.hands import GAMES
from llgym.analysis.answers.lives import EMPTY_AREA, TRIALS
from llgym.cli.answers import DECK_HELP, add_options, options_of, show
from llgym.cli.positions import FRAME_HELP, game_in
from llgym.utils.messages import Message

_EXAMPLES = """\
A card is any part of its name or number that fits one card of the deck.

examples:
  llgym odds muse --hand sd1-001 sd1-002 sd1-002 sd1-010 sd1-014 sd1-019 --going first
  llgym odds muse --stage sd1-001 sd1-002 - --lives 'start dash'
  llgym odds --position position.json
  llgym odds --position game.llreplay --frame 40"""


def add_parser(subparsers: argparse._SubParsersAction) -> argparse.ArgumentParser:
    parser = subparsers.add_parser(
        "odds",
        help="which cards to redraw, or the chance of a live",
        description="With an opening hand: the win chance of each way to redraw it.\n"
        "With a stage or a position: the chance to clear some lives.",
        epilog=_EXAMPLES,
    )
    source, add = parser.add_mutually_exclusive_group(required=True), parser.add_argument
    source.add_argument("deck", nargs="?", metavar="DECK", help=DECK_HELP)
    source.add_argument("--position", metavar="FILE", help="a position's JSON, or a replay")
    add("--frame", type=int, metavar="N", help=FRAME_HELP)
    for option, meaning in (
        ("--hand", "the six opening cards; or with --stage, the other cards that you hold"),
        ("--stage", f"your members from the left, with {EMPTY_AREA} for an empty area"),
        ("--lives", "the lives to set together (default: each set of those in the hand)"),
    ):
        add(option, nargs="+", default=[], metavar="CARD", help=meaning)
    add("--energy", type=int, default=0, metavar="N", help="with --stage: your active energy")
    add("--going", choices=("first", "second"), help="with an opening hand (default: both)")
    games = f"default: {GAMES} to choose a redraw, and {TRIALS} for each set of lives"
    add("--games", type=int, metavar="N", help=games)
    add_options(parser, ray=False)
    return parser


def run(args: argparse.Namespace) -> None:
    options = options_of(args)
    if args.position or args.stage or args.lives:
        if options.pop("field") or args.going:
            raise ValueError(Message("hand_options"))
        del options["practise"]  # no skill goes into a heart check
        source = game_in(args.position, args.frame) if args.position else args.deck
        trials = TRIALS if args.games is None else args.games
        options |= {"hand": args.hand, "energy": args.energy, "trials": trials}
        show(live_odds(source, args.stage, args.lives, **options), args)
    elif args.hand:
        first = args.going == "first" if args.going else None
        games = GAMES if args.games is None else args.games
        show(hand_odds(args.deck, args.hand, first=first, games=games, **options), args)
    else:
        raise ValueError(Message("hand_or_stage"))
