"""`llgym review`: the win chance through a game, and each side's worst decisions."""

import argparse

from llgym import review
from llgym.cli.answers import add_options, options_of, show

_EXAMPLES = """\
examples:
  llgym review game.llreplay
  llgym review game.llreplay --picture graph.png --csv moves.csv
  llgym play --from game.llreplay --frame 40      try a decision again"""


def add_parser(subparsers: argparse._SubParsersAction) -> argparse.ArgumentParser:
    parser = subparsers.add_parser(
        "review",
        help="find the mistakes in a recorded game",
        description="Judge each decision of a replay by what its player could know.",
        epilog=_EXAMPLES,
    )
    parser.add_argument("file", metavar="REPLAY", help="from `llgym play` or `llgym.Recorder`")
    parser.add_argument("--rollouts", type=int, metavar="N", help="imagined games for a decision")
    add_options(parser, "master", field=False, ray=False)
    return parser


def run(args: argparse.Namespace) -> None:
    show(review(args.file, rollouts=args.rollouts, **options_of(args)), args)
