"""The CPU time and memory that it takes to refuse the worst files that we know of.

Each is past its limit or is nonsense just below it, and is read by a fresh process. POSIX only.
"""

import argparse
import gzip
import io
import json
import multiprocessing
import os
import resource
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import llgym
from llgym.agents.checkpoints import Checkpoint
from llgym.cards.card import LARGEST_FILE
from llgym.cli.positions import game_in
from llgym.decks.card_texts import LARGEST_TEXTS, read_texts
from llgym.decks.collection import read_collection
from llgym.decks.files import MAX_BYTES
from llgym.replays.unpacking import LARGEST_JSON, MOST_CONTAINERS, MOST_VALUES
from llgym.web.match import StoredGame
from llgym.web.shelf import LARGEST_STORED, Shelf

SECONDS, MEGABYTES = 2, 200
FIXTURES = Path(__file__).parents[1] / "tests" / "fixtures"
CARD = '[[card]]\nid={0}\nnumber="MY-{0}"\nkind="live"\nname="A"\nscore=1\nabilities=[{1}]\n'


def filled(size: int, start: str, piece: str, end: str = "") -> bytes:
    return (start + piece * ((size - len(start + end)) // len(piece.encode())) + end).encode()


def replay(version: int, spoil: Callable[[Any], Any], frames: Any = None) -> bytes:
    """As long a game as the limits allow, whose last frame is spoilt."""
    document = json.loads(gzip.decompress((FIXTURES / f"version_{version}.llreplay").read_bytes()))
    last = json.loads(json.dumps(next(f for f in document["frames"] if f.get("decision"))))
    some = json.dumps(frames(last) if frames else document["frames"], separators=(",", ":"))[1:-1]
    spoil(last)
    head = json.dumps(document | {"frames": None}).replace('"frames": null', '"frames": [@]')
    return packed(*head.split("@"), f"{some},", json.dumps(last))


def packed(start: str, end: str, piece: str, last: str = "") -> bytes:
    sizes = len(piece.encode()), piece.count(","), piece.count("[") + piece.count("{")
    limits = LARGEST_JSON, MOST_VALUES, MOST_CONTAINERS
    count = min(int(0.98 * most) // n for most, n in zip(limits, sizes, strict=True) if n)
    return gzip.compress(f"{start}{piece * count}{last}{end}".encode(), 1)


def unknown_card(frame: Any) -> None:
    frame["board"]["sides"][0]["yell"] = ["none"]


def unknown_words(frame: Any) -> None:
    frame["decision"]["question"]["kind"] = "none of them"


def many_events(frame: Any) -> list[Any]:
    return [frame | {"events": [{"event": "waited", "player": 0}] * 900}]


def cards(script: str, last: str) -> bytes:
    """As many cards as a file holds, each with scripts of its own."""
    text = "format = 1\n"
    for at in range(595):
        scripts = [script.format(at % 25 + 1, at // 25 + 1, place + 1) for place in range(4)]
        if len(text) < LARGEST_FILE - 5000:
            text += CARD.format(3500 + at, json.dumps(scripts)[1:-1])
    return (text + CARD.format(4095, json.dumps(last))).encode()


def archive(members: int) -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w") as zipped:
        for member in range(members):
            zipped.writestr(str(member), "")
    return file.getvalue()


LONG_SCRIPT = "on live start: draw {}, mill {}, draw {}" + ", draw 1" * 20
HEAD = '{"format":"llgym replay","version":2,'
READERS: dict[str, Callable[[Path], Any]] = {
    "replay": llgym.Replay.load,
    "cards": llgym.add_cards,
    "deck": llgym.Deck.load,
    "collection": read_collection,
    "scenarios": llgym.load_scenarios,
    "position": lambda path: game_in(str(path), None),
    "checkpoint": Checkpoint.load,
    "texts": read_texts,
    "site": lambda path: Shelf(path.parent, StoredGame).load(path.stem),
}
FILES: dict[str, Callable[[], bytes]] = {
    "replay, version 1, last card unknown": lambda: replay(1, unknown_card),
    "replay, version 2, last words unknown": lambda: replay(2, unknown_words),
    "replay, all events": lambda: replay(2, unknown_words, many_events),
    "replay, empty frames": lambda: packed(HEAD + '"frames":[', "]}", "{},", "{}"),
    "replay, numbers for frames": lambda: packed(HEAD + '"frames":[', "]}", "0,", "0"),
    "replay, long version": lambda: packed('{"version":[', "]}", '"ab",', "0"),
    "replay, long position": lambda: packed(
        HEAD + '"start":{"position":{"a":[', "]}}}", "[],", "0"
    ),
    "replay, long name": lambda: packed(HEAD + '"release":"\U0001f600', '"}', "x"),
    "cards, empty lists": lambda: filled(LARGEST_FILE, "a = [", "[[1]],", "]"),
    "cards, inline tables": lambda: filled(LARGEST_FILE, "a = [", "{a=1},", "]"),
    "cards, tables": lambda: filled(LARGEST_FILE, "", "[[a]]\n"),
    "cards, dotted keys": lambda: "".join(f"k{at}.{'a.' * 48}a=1\n" for at in range(400)).encode(),
    "cards, one wrong script": lambda: ("format = 1\n" + CARD.format(3500, '"draw"')).encode(),
    "cards, long scripts, last word unknown": lambda: cards(LONG_SCRIPT, "on live start: drow 1"),
    "deck, words": lambda: filled(1_990_000, "", "a " * 499 + "\n"),
    "deck, short lines": lambda: filled(MAX_BYTES, "", "a\n"),
    "deck, empty lines": lambda: filled(MAX_BYTES, "", "\n"),
    "deck, Shift JIS": lambda: ("あ" * (MAX_BYTES // 2)).encode("cp932"),
    "deck, noise": lambda: os.urandom(MAX_BYTES),
    "deck, tags": lambda: filled(MAX_BYTES, "<html>", "<a>"),
    "deck, JSON objects": lambda: filled(MAX_BYTES, "[", "{},", "{}]"),
    "deck, JSON texts": lambda: filled(MAX_BYTES, "[[", '"ab",', "0]]"),
    "deck, many decks": lambda: json.dumps([{f"X-{n}": 1 for n in range(200)}] * 200).encode(),
    "deck, YAML text": lambda: filled(MAX_BYTES, "main_deck: ", "a "),
    "deck, YAML text within its limit": lambda: filled(100_000, "main_deck: ", "a "),
    "collection, words": lambda: filled(MAX_BYTES, "", "a " * 499 + "\n"),
    "collection, cells": lambda: filled(MAX_BYTES, "card,count\n", "ab," * 333 + "\n"),
    "collection, headers": lambda: filled(MAX_BYTES, "", "n," * 499 + "\n"),
    "collection, empty lines": lambda: filled(MAX_BYTES, "", "\n"),
    "collection, short lines": lambda: filled(MAX_BYTES, "", "PL!-sd1-001\n"),
    "collection, last line wrong": lambda: b"PL!-sd1-001 x 2\n" * 29_999 + b"PL!-sd1-001 x two",
    "collection, JSON texts": lambda: filled(MAX_BYTES, '{"list":[', '"ab",', "0]}"),
    "collection, YAML": lambda: filled(1_000_000, "main_deck:\n", "- {card_code: a, count: 1}\n"),
    "scenarios, spaces": lambda: filled(200 << 20, "", " ", "x"),
    "scenarios, empty objects": lambda: filled(1 << 20, "", "{}"),
    "position, lists": lambda: filled(1 << 20, '{"players":[', "[],", "0]}"),
    "position, cards": lambda: filled(1 << 20, '{"players":[{"stage":[', '"a",', "0]}]}"),
    "checkpoint, many members": lambda: archive(300_000),
    "texts, JSON lists": lambda: filled(LARGEST_TEXTS, "[", "[],", "0]"),
    "texts, rows": lambda: filled(LARGEST_TEXTS, "number,text\n", "a,b\n"),
    "texts, cells": lambda: filled(LARGEST_TEXTS, "number,text\n", "ab,"),
    "texts, empty lines": lambda: filled(LARGEST_TEXTS, "number,text\n", "\n"),
    "texts, JSON texts": lambda: filled(LARGEST_TEXTS, "[[", '"ab",', "0]]"),
    "site, lists": lambda: filled(
        LARGEST_STORED - 9, '{"version":1,"moves":{"start":{"a":[', "[],", "0]}}}"
    ),
}


def make(name: str, path: Path) -> None:
    path.write_bytes(FILES[name]())


def refuse(name: str, path: Path) -> None:
    def used() -> tuple[float, float]:
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        return time.process_time(), peak / (2**20 if sys.platform == "darwin" else 2**10)

    llgym.playable_cards()
    before, message = used(), "ACCEPTED"
    try:
        READERS[name.partition(",")[0]](path)
    except ValueError as error:
        message = str(error).replace(str(path), "FILE")
    seconds, megabytes = (now - then for now, then in zip(used(), before, strict=True))
    print(f"{seconds:5.2f} s {megabytes:4.0f} MB {len(message):6} letters  {name}: {message:.70}")
    sys.exit(seconds > SECONDS or megabytes > MEGABYTES or message == "ACCEPTED")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help="the beginnings of the names of the files to try")
    only, failures = tuple(parser.parse_args().only) or "", 0
    llgym.playable_cards()
    with tempfile.TemporaryDirectory() as folder:
        for name in (name for name in FILES if name.startswith(only)):
            for job in (make, refuse):
                arguments = name, Path(folder, "000000000000.json")
                process = multiprocessing.get_context("fork").Process(target=job, args=arguments)
                process.start()
                process.join()
                failures += bool(process.exitcode)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
