"""Scenarios: positions that games start from, and the files that hold them."""

import json
import os
import reprlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from llgym.game.game import Game
from llgym.saving import write_whole

FORMAT = "llgym-scenarios"
FORMAT_VERSION = 1

Position = Mapping[str, Any]


def save_scenarios(scenarios: Iterable[Position | Game], path: str | os.PathLike[str]) -> None:
    """Write JSON lines: a header with the format's version, then one position a line."""
    positions = [entry.position() if isinstance(entry, Game) else entry for entry in scenarios]
    lines = [{"format": FORMAT, "version": FORMAT_VERSION}, *positions]
    write_whole(path, "".join(f"{json.dumps(line)}\n" for line in lines))


def load_scenarios(path: str | os.PathLike[str]) -> list[Position]:
    """The positions in a file: JSON lines, a JSON list or one position. The header is optional."""
    entries: list[Any] = []
    try:
        text = Path(path).expanduser().read_text("utf-8-sig")
        offset = 0
        while (offset := json.decoder.WHITESPACE.match(text, offset).end()) < len(text):  # type: ignore[attr-defined]
            value, offset = json.JSONDecoder().raw_decode(text, offset)
            entries += value if isinstance(value, list) else [value]
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} is not a JSON file of scenarios: {error}") from None
    if entries and isinstance(entries[0], dict) and "format" in entries[0]:
        header = entries.pop(0)
        found = header["format"], header.get("version")
        if found != (FORMAT, FORMAT_VERSION):
            raise ValueError(
                f"{path} is {reprlib.repr(found[0])} version {reprlib.repr(found[1])}; "
                f"this llgym reads {FORMAT!r} version {FORMAT_VERSION}"
            )
    return entries


def scenario_records(given: Any, backend: str | None) -> tuple[bytes, ...]:
    """The `scenarios` option as game records."""
    if given is None:
        return ()
    if isinstance(given, str | os.PathLike):
        given = load_scenarios(given)
    entries = [given] if isinstance(given, Mapping | Game) else list(given)
    if not entries:
        raise ValueError("scenarios is empty; pass None to deal every game afresh")
    records = []
    for index, entry in enumerate(entries):
        try:
            records.append(_record(entry, backend))
        except ValueError as error:
            raise ValueError(f"scenario {index}: {error}") from error
    return tuple(records)


def _record(scenario: Any, backend: str | None) -> bytes:
    if isinstance(scenario, Mapping):
        scenario = Game.from_position(scenario, backend=backend)
    if not isinstance(scenario, Game):
        raise ValueError(f"expected a position or a Game, not {reprlib.repr(scenario)}")
    if scenario.done:
        raise ValueError("the game is already over")
    return bytes(scenario.state)
