"""The options and the output that the commands of an analysis share."""

import argparse
import sys
from typing import Any

from llgym.analysis.answers.result import Result
from llgym.cli.outputs import output_path, picture_path
from llgym.cli.players import AGENT_HELP, player_named
from llgym.text.words import Words

DECK_HELP = "a name, a file, FILE#2 for one deck of several, or - for standard input"


def add_options(
    parser: argparse.ArgumentParser, agent: str = "champion", field: bool = True, ray: bool = True
) -> None:
    add = parser.add_argument
    if field:
        decks = (
            "the decks to play against; a file gives all of its own (default: a tournament's lists)"
        )
        add("--field", nargs="+", metavar="DECK", help=decks)
    add("--agent", default=agent, help=f"the pilot: {AGENT_HELP} (default: {agent})")
    unpractised = "do not let the champion practise the decks first"
    add("--no-practise", dest="practise", action="store_false", help=unpractised)
    add("--seed", type=int, default=0, metavar="N", help="decides every game (default: 0)")
    add("--json", type=output_path, metavar="FILE", help="write every figure")
    add("--csv", type=output_path, metavar="FILE", help="write the rows of the tables")
    add("--picture", type=picture_path, metavar="FILE", help="draw it, such as to a .png")
    add("--threads", type=int, metavar="N", help="default: the cores that the process may use")
    if ray:
        add("--ray", metavar="ADDRESS", help="play on the Ray cluster at HOST:PORT, or `auto`")


def options_of(args: argparse.Namespace) -> dict[str, Any]:
    shared = {
        name: getattr(args, name) for name in ("field", "seed", "ray", "practise") if name in args
    }
    return shared | {"agent": player_named(args.agent), "num_threads": args.threads}


def show(result: Result, args: argparse.Namespace) -> None:
    try:
        if args.csv:
            result.save_csv(args.csv, args.words)
        if args.json:
            result.save_json(args.json, args.words)
        if args.picture:
            result.save_picture(args.picture, picture_words(args))
    finally:
        # Last, so that a closed pipe loses no file; always, so that a full disk loses no result.
        print(result.text(args.words))


def picture_words(args: argparse.Namespace) -> Words:
    from llgym.render.lettering import drawable

    if (words := drawable(args.words)) is not args.words:
        print(args.words.say("command", "no_font"), file=sys.stderr)
    return words
