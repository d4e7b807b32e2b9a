"""Scenarios: positions that games start from, and the files that hold them."""

import contextlib
import json
import os
import re
import reprlib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TextIO

from llgym.game.game import Game
from llgym.game.positions import checked_keys
from llgym.utils.messages import placed, reason
from llgym.utils.printable import quoted
from llgym.utils.saving import write_whole

FORMAT = "llgym-scenarios"
FORMAT_VERSION = 1
LARGEST_FILE = 512 << 20
MOST_SCENARIOS = 200_000
LONGEST_POSITION = 64 << 10
_BETWEEN = re.compile(r"[\s,\[\]]+")

Position = Mapping[str, Any]


def save_scenarios(scenarios: Iterable[Position | Game], path: str | os.PathLike[str]) -> None:
    """Write JSON lines: a header with the format's version, then one position a line."""
    positions = [entry.position() if isinstance(entry, Game) else entry for entry in scenarios]
    lines = [{"format": FORMAT, "version": FORMAT_VERSION}, *positions]
    write_whole(path, "".join(f"{json.dumps(line)}\n" for line in lines))


def load_scenarios(path: str | os.PathLike[str]) -> list[Position]:
    """The positions in a file: JSON lines, a JSON list or one position. The header is optional."""
    positions: list[Position] = []
    with Path(path).expanduser().open(encoding="utf-8-sig") as file:
        if os.fstat(file.fileno()).st_size > LARGEST_FILE:
            raise ValueError(f"{path} is over {LARGEST_FILE >> 20} MB; split it")
        for index, entry in enumerate(_entries(file)):
            if index == 0 and isinstance(entry, dict) and "format" in entry:
                _check_header(entry, path)
                continue
            if len(positions) == MOST_SCENARIOS:
                raise ValueError(f"{path} holds more than {MOST_SCENARIOS:,} scenarios; split it")
            # Checked as they come, so that some other large JSON file is refused at its start.
            with _numbered(len(positions)):
                checked_keys(entry)
            positions.append(entry)
    return positions


def _entries(file: TextIO) -> Iterator[Any]:
    """The JSON values of a file or of its list, each decoded from a piece of bounded length."""
    text, open_lists, gap = "", 0, 0
    try:
        while text := text + file.read(LONGEST_POSITION - len(text)):
            if between := _BETWEEN.match(text):
                open_lists += between[0].count("[") - between[0].count("]")
                end = between.end()
                if (gap := gap + end) > LONGEST_POSITION:
                    raise ValueError("nothing but spaces and brackets")
            else:
                value, end = json.JSONDecoder().raw_decode(text)
                gap = 0
                yield value
            text = text[end:]
            if open_lists not in (0, 1):
                break
        if open_lists:
            raise ValueError("its brackets do not enclose one list")
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", error)
        where = f", in the {LONGEST_POSITION >> 10} KB from {quoted(text, 40)}" if text else ""
        raise ValueError(f"{file.name} is not a JSON file of scenarios: {cause}{where}") from None


def _check_header(header: dict[str, Any], path: str | os.PathLike[str]) -> None:
    found = header["format"], header.get("version")
    if found != (FORMAT, FORMAT_VERSION):
        raise ValueError(
            f"{path} is {reprlib.repr(found[0])} version {reprlib.repr(found[1])}; "
            f"this llgym reads {FORMAT!r} version {FORMAT_VERSION}"
        )


@contextlib.contextmanager
def _numbered(index: int) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(placed(f"scenario {index}", reason(error))) from error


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
        with _numbered(index):
            records.append(_record(entry, backend))
    return tuple(records)


def _record(scenario: Any, backend: str | None) -> bytes:
    if isinstance(scenario, Mapping):
        scenario = Game.from_position(scenario, backend=backend)
    if not isinstance(scenario, Game):
        raise ValueError(f"expected a position or a Game, not {reprlib.repr(scenario)}")
    if scenario.done:
        raise ValueError("the game is already over")
    return bytes(scenario.state)
