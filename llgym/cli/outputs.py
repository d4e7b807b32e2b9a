"""The files that a command writes, none of which may be another file that it names.

An option is an output if its type is one of this module's. Any other argument that names a file
counts as an input, so a new option is safe without being listed anywhere.
"""

import argparse
import os
import stat
import sys
from collections.abc import Hashable, Iterator
from contextlib import suppress
from pathlib import Path

from llgym.decks.deck import shipped_file
from llgym.utils.messages import Message
from llgym.utils.saving import is_stream


def written_path(text: str) -> Path:
    """For a file that is written at once, so that the system names what is wrong with it."""
    return Path(text).expanduser()


def output_path(text: str) -> Path:
    """Refuses a mistyped path before the games are played."""
    path = written_path(text)
    if path.is_dir() or not path.parent.is_dir():
        raise argparse.ArgumentTypeError(Message("no_folder", file=text))
    return path


def picture_path(text: str) -> Path:
    from PIL import Image

    if Image.registered_extensions().get(Path(text).suffix.lower()) not in Image.SAVE:
        raise argparse.ArgumentTypeError(Message("not_an_image", file=text))
    return output_path(text)


_OUTPUT_TYPES = written_path, output_path, picture_path


def check_outputs(parser: argparse.ArgumentParser, args: argparse.Namespace) -> None:
    """Refuse an output that would write over an input or over another output.

    A command can set a default `may_rewrite(args, name)`, to let the input `name` be written over.
    """
    inputs: list[tuple[str, str]] = []
    outputs: list[tuple[str, Path]] = []
    for action in parser._actions:
        given = getattr(args, action.dest, None)
        for value in given if isinstance(given, list) else [given]:
            if isinstance(value, Path) and action.type in _OUTPUT_TYPES:
                outputs.append((action.option_strings[-1], value))
            elif isinstance(value, str | Path) and not action.choices:
                inputs.append((action.dest, os.fspath(value)))

    may_rewrite = getattr(args, "may_rewrite", lambda args, name: False)
    written: dict[Hashable, tuple[str, Path]] = {}
    for option, path in outputs:
        file = _identity(path) or _place(path)
        for name, text in inputs:
            if file in map(_identity, _meanings(text)) and not may_rewrite(args, name):
                raise ValueError(Message("overwrites", option=option, file=text))
        other, other_path = written.setdefault(file, (option, path))
        if other != option and not (is_stream(path) and is_stream(other_path)):
            raise ValueError(Message("same_output", other=other, option=option, file=path))


def _meanings(text: str) -> Iterator[str | Path | int]:
    """What an argument may name: a file, FILE#2, FILE.py:NAME, standard input or a shipped deck."""
    for end in (len(text), *(at for at, letter in enumerate(text) if letter in "#:")):
        yield 0 if text[:end] == "-" else os.path.expanduser(text[:end])
    if shipped := shipped_file(text):
        yield shipped


def _identity(file: str | Path | int) -> Hashable:
    """The same for every path and link to a regular file, and None for anything else."""
    with suppress(OSError, ValueError):
        if stat.S_ISREG((status := os.stat(file)).st_mode):
            return status.st_dev, status.st_ino
    return None


def _place(path: Path) -> str:
    """Where a new file would be. Windows and macOS usually ignore case."""
    real = os.path.realpath(path)
    return real if sys.platform == "linux" else real.casefold()
