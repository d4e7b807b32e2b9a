"""Agents as the commands take them."""

import runpy
import sys
from pathlib import Path
from typing import Any

from llgym.utils.messages import Message

AGENT_HELP = "a name from `llgym info`, a checkpoint, or FILE.py:NAME for a player of your own"


def player_named(text: str) -> Any:
    """The player that "FILE.py:NAME" defines. Any other text is left for `llgym.agent`."""
    file, _, name = text.rpartition(":")
    if not file.endswith(".py"):
        return text
    path = Path(file).expanduser()
    # As for a script, so that the file can import its neighbours.
    sys.path.insert(0, str(path.resolve().parent))
    defined = runpy.run_path(str(path))
    if name not in defined:
        raise ValueError(Message("undefined", file=file, name=repr(name)))
    return defined[name]() if isinstance(defined[name], type) else defined[name]
