"""The `llgym` command.

A subcommand is a module listed in `COMMANDS`. Its `add_parser(subparsers)` returns its parser, and
its `run(args)` returns an exit status or None. It speaks in `args.words`, fails by raising, and
keeps heavy imports inside `run` so that `--help` stays quick.
"""

import argparse
import functools
import io
import os
import sys
from collections.abc import Sequence
from typing import Any

from llgym import __version__, add_cards
from llgym.cli import (
    arena,
    bench,
    card,
    check,
    compare,
    deck,
    evaluate,
    improve,
    info,
    kernels,
    odds,
    play,
    replay,
    report,
    review,
    serve,
    train,
)
from llgym.cli.outputs import check_outputs
from llgym.cli.parser import Parser, language_in
from llgym.text.errors import error_text
from llgym.text.words import Words

COMMANDS = (
    play,
    serve,
    replay,
    review,
    deck,
    report,
    compare,
    improve,
    odds,
    card,
    train,
    evaluate,
    arena,
    bench,
    check,
    kernels,
    info,
)
_INTERRUPTED = 130
_BROKEN_PIPE = 141

_EXAMPLES = """\
examples:
  llgym play --deck aqours    play a game against an agent
  llgym deck my_deck.txt      check and summarise a deck
  llgym card honoka           find cards by name or number

`llgym COMMAND --help` describes a command. Set LLGYM_TRACEBACK=1 to see where an error arose."""


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Card names hold letters that many Windows code pages lack.
        sys.stdout.reconfigure(errors="replace")
    args = _parser(language_in(argv)).parse_args(argv)
    words = args.words = Words(args.lang)
    try:
        check_outputs(args.parser, args)
        for path in args.cards:
            add_cards(path)
        status = args.run(args)
        sys.stdout.flush()
    except KeyboardInterrupt:
        print("\n" + words.say("command", "interrupted"), file=sys.stderr)
        return _INTERRUPTED
    except BrokenPipeError:
        # Python flushes standard output again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _BROKEN_PIPE
    except Exception as error:
        if os.environ.get("LLGYM_TRACEBACK"):
            raise
        print(words.say("command", "error", message=error_text(error, args.lang)), file=sys.stderr)
        return 1
    return status or 0


def _parser(language: str = "en") -> argparse.ArgumentParser:
    parser = Parser(
        language,
        prog="llgym",
        description="Reinforcement learning for the Love Live! Official Card Game.",
        epilog=_EXAMPLES,
    )
    parser.add_argument("--version", action="version", version=f"llgym {__version__}")
    parser.add_language_option()
    of_a_command: Any = functools.partial(Parser, language)
    subparsers = parser.add_subparsers(
        title="commands", metavar="COMMAND", required=True, parser_class=of_a_command
    )
    for command in COMMANDS:
        subparser: Any = command.add_parser(subparsers)
        subparser.add_argument(
            "--cards",
            metavar="FILE",
            action="append",
            default=[],
            help="add a file of your own cards",
        )
        subparser.add_language_option()
        subparser.set_defaults(run=command.run, parser=subparser)
    return parser
