"""What a run's folder says about how the run was set up. Reading it loads no torch."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from llgym.agents.checkpoints import Checkpoint, as_stored

LAST = "last.npz"
BEST = "best.npz"
# The options that decide what an evaluation plays, by their section of a checkpoint's config.
_SCORING = {
    "game": ("evaluate_against", "evaluation_games", "decks", "deck_weights", "mirrors"),
    "run": ("seed",),
}


def stored_options(folder: str | os.PathLike[str], algorithm: str | None) -> dict[str, Any]:
    """The run's options by name, with its algorithm as "algo".

    The settings that are the algorithm's own are left out if another `algorithm` takes over.
    """
    last = Path(folder, LAST)
    config = Checkpoint.load(last).config if last.exists() else {}  # `Run` reports its absence
    stored = config.get("algorithm")
    sections = (
        config.keys() - {"network", "module"} if algorithm in (None, stored) else ("game", "run")
    )
    options = {"algo": stored} if isinstance(stored, str) else {}
    for section in sections:
        if isinstance(config.get(section), dict):
            options |= config[section]
    return options | {"folder": folder}


def scored_alike(first: Mapping[str, Any], second: Mapping[str, Any]) -> bool:
    """Whether the scores of runs with these two configs can be compared."""
    return "algorithm" not in second or _scoring(first) == _scoring(second)


def _scoring(config: Mapping[str, Any]) -> str:
    chosen = [config.get(key, {}).get(name) for key, names in _SCORING.items() for name in names]
    return as_stored([value or None for value in chosen])  # an older run lacks the newer options
