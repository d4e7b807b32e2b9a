"""The `llgym` command.

A subcommand is a module listed in `COMMANDS`. Its `add_parser(subparsers)` returns its parser, and
its `run(args)` returns an exit status or None. It fails by raising, and keeps heavy imports inside
`run` so that `--help` stays quick.
"""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from typing import Any, NoReturn

from llgym import __version__, add_cards
from llgym.cli import (
    arena,
    bench,
    card,
    check,
    compare,
    deck,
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
from llgym.printable import printable
from llgym.text.errors import error_text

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


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        options.setdefault("formatter_class", argparse.RawDescriptionHelpFormatter)
        super().__init__(**options)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {printable(message)} (see `{self.prog} --help`)\n")


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Card names hold letters that many Windows code pages lack.
        sys.stdout.reconfigure(errors="replace")
    args = _parser().parse_args(argv)
    try:
        for path in args.cards:
            add_cards(path)
        status = args.run(args)
        sys.stdout.flush()
    except KeyboardInterrupt:
        print("\nllgym: interrupted", file=sys.stderr)
        return _INTERRUPTED
    except BrokenPipeError:
        # Python flushes standard output again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _BROKEN_PIPE
    except Exception as error:
        if os.environ.get("LLGYM_TRACEBACK"):
            raise
        print(f"llgym: error: {error_text(error)}", file=sys.stderr)
        return 1
    return status or 0


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="llgym",
        description="Reinforcement learning for the Love Live! Official Card Game.",
        epilog=_EXAMPLES,
    )
    parser.add_argument("--version", action="version", version=f"llgym {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command in COMMANDS:
        subparser = command.add_parser(subparsers)
        subparser.add_argument(
            "--cards",
            metavar="FILE",
            action="append",
            default=[],
            help="add a file of your own cards",
        )
        subparser.set_defaults(run=command.run)
    return parser
