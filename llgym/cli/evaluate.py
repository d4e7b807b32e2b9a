"""`llgym evaluate`: an agent's score on the benchmark."""

import argparse

from llgym import agent, evaluate
from llgym.analysis.evaluation.protocol import GAMES, OPPONENTS
from llgym.cli.outputs import output_path
from llgym.cli.players import AGENT_HELP, player_named

_EXAMPLES = """\
examples:
  llgym evaluate runs/league/best.npz --greedy --json score.json
  llgym evaluate champion-2 --best-response
  llgym evaluate mine.py:reply --games 8 --opponents random heuristic"""


def add_parser(subparsers: argparse._SubParsersAction) -> argparse.ArgumentParser:
    parser = subparsers.add_parser(
        "evaluate",
        help="score an agent on the benchmark",
        description="Play an agent against five fixed opponents, with lists that no baseline has "
        "learnt from.",
        epilog=_EXAMPLES,
    )
    add = parser.add_argument
    add("agent", metavar="AGENT", help=AGENT_HELP)
    add("--greedy", action="store_true", help="a network takes its likeliest action")
    fewer = "against each opponent; fewer are not the full protocol (default: %(default)s)"
    add("--games", type=int, default=GAMES, metavar="N", help=fewer)
    only = "only these of the protocol's opponents"
    add("--opponents", nargs="+", default=OPPONENTS, metavar="NAME", help=only)
    add("--best-response", action="store_true", help="also train a network to exploit the agent")
    add("--json", type=output_path, metavar="FILE", help="write every figure")
    add("--threads", type=int, metavar="N", help="default: the cores that the process may use")
    return parser


def run(args: argparse.Namespace) -> None:
    result = evaluate(
        agent(player_named(args.agent), greedy=args.greedy),
        args.games,
        opponents=args.opponents,
        best_response=args.best_response,
        num_threads=args.threads,
    )
    try:
        if args.json:
            result.save_json(args.json, args.words)
    finally:
        # Last, so that a closed pipe loses no file; always, so that a full disk loses no result.
        print(result.text(args.words))
