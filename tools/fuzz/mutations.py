"""Damage to bytes, to the words of a text, and to the values of a document."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from random import Random
from typing import Any

NUMBERS = [0, 1, 2, 3, -1, -2, 4, 7, 12, 13, 59, 60, 61, 63, 64, 99, 100, 127, 128, 255, 447, 448]
NUMBERS += [4095, 4096, 2**15, 2**31 - 1, 2**31, -(2**31), 2**60, 2**63, 10**30]
WORDS = ["", " ", "\n", "\0", "\x1b[2J", "\ufeff", "\ud800", "é", "４", "²", "\u202e", "{0}", "%s"]
WORDS += ['"', "'", "\\", "#", ",", ":", "[", "]", "{", "}", "(", "<", "&#x110000;", "x" * 3000]
WORDS += ["9" * 5000, "1e999", "nan", "-0", "4.0", "null", "true", "[" * 300, "(" * 300]
VALUES = [None, True, 0.5, float("inf"), float("nan"), [], {}, [[]], [None], {"": {}}]
_TOKEN = re.compile(r"[\w!+'-]+|\s+|.", re.DOTALL)
Path = tuple[Any, ...]


def times(rng: Random) -> range:
    """Mostly one change, so that it is not hidden behind another's refusal."""
    return range(rng.choice([1, 1, 1, 1, 2, 2, 3, 6]))


def overwritten(data: bytes, rng: Random) -> bytes:
    """Other bytes of the same length."""
    changed = bytearray(data)
    while changed == data:
        for _ in times(rng):
            at, kind = rng.randrange(len(data)), rng.randrange(5)
            size = len(changed[at : at + rng.choice([2, 8, 64, 500])])
            if kind == 0:
                changed[at] ^= 1 << rng.randrange(8)
            elif kind == 1:
                changed[at] = rng.randrange(256)
            elif kind == 2:
                changed[at : at + size] = rng.randbytes(size)
            elif kind == 3:
                changed[at : at + size] = bytes([rng.choice([0, 255])]) * size
            else:  # one bit of several words, which a plain sum would miss
                for place in range(at, at + size, 8):
                    changed[place] ^= 0x80
    return bytes(changed)


def spoilt(data: bytes, rng: Random) -> bytes:
    """Bytes that are overwritten, cut short, left out or repeated."""
    start, stop = sorted(rng.sample(range(len(data) + 1), 2))
    if rng.random() < 0.6:
        return overwritten(data, rng)
    return rng.choice([data[:start], data[:start] + data[stop:], data[:stop] + data[start:]])


def encoded(text: str, rng: Random) -> bytes:
    """A file of this text, in any encoding, whose bytes may be damaged too."""
    encoding = rng.choices(["utf-8", "utf-8-sig", "utf-16", "cp932"], [90, 4, 3, 3])[0]
    data = text.encode(encoding, "replace")
    return spoilt(data, rng) if len(data) > 1 and rng.random() < 0.1 else data


class Texts:
    """Edits sound texts a word at a time, with the words of all of them and some awkward ones."""

    def __init__(self, texts: Iterable[str], weights: list[float] | None = None) -> None:
        self._texts, self._weights = [_TOKEN.findall(text) for text in texts], weights
        self._words = sorted({word for text in self._texts for word in text})

    def damaged(self, rng: Random) -> str:
        (sound,) = rng.choices(self._texts, self._weights)
        words = list(sound)
        while words == sound:
            for _ in times(rng):
                self._edit(words, rng)
        return "".join(words)

    def _edit(self, words: list[str], rng: Random) -> None:
        at, other = rng.randrange(len(words) + 1), rng.choice(self._texts)
        start, kind = rng.randrange(len(other)), rng.randrange(7)
        if kind == 0:
            del words[at : at + rng.choice([1, 2, 8])]
        elif kind == 1:
            words[at:at] = words[at : at + rng.choice([2, 6])] * rng.choice([1, 1, 2, 30])
        elif kind == 2:
            words[at : at + rng.choice([0, 4, 999])] = other[start : start + rng.choice([4, 999])]
        elif kind == 3 and (digits := [i for i, word in enumerate(words) if word.isdigit()]):
            words[rng.choice(digits)] = str(rng.choice(NUMBERS))
        else:
            words[at : at + rng.randrange(2)] = [rng.choice(WORDS if kind == 4 else self._words)]


class Documents:
    """Edits sound JSON documents a value at a time, often with what the same key holds in another.

    Each key is as likely to be picked as any other, however long its lists are.
    """

    def __init__(self, documents: Iterable[Any], weights: list[float] | None = None) -> None:
        self._texts, self._weights = [json.dumps(each) for each in documents], weights
        self._paths: list[list[list[Path]]] = []
        values: dict[Path, set[str]] = defaultdict(set)
        for text in self._texts:
            paths = defaultdict(list)
            for path, value in _parts(json.loads(text), ()):
                paths[_role(path)].append(path)
                values[_role(path)].add(json.dumps(value))
            self._paths.append(list(paths.values()))
        self._values = {role: sorted(texts) for role, texts in values.items()}
        self._all_values = list(self._values.values())

    def damaged(self, rng: Random) -> Any:
        (index,) = rng.choices(range(len(self._texts)), self._weights)
        document, changed = json.loads(self._texts[index]), False
        while not changed:
            for _ in times(rng):
                changed |= self._edit(document, rng.choice(rng.choice(self._paths[index])), rng)
        return document

    def _edit(self, parent: Any, path: Path, rng: Random) -> bool:
        *way, key = path
        try:
            for step in way:
                parent = parent[step]
            old = parent[key]
        except (LookupError, TypeError):  # an earlier edit took it away
            return False
        if isinstance(parent, str):
            return False
        if rng.random() < 0.12:
            del parent[key]
            return True
        parent[key] = self._instead_of(old, _role(path), rng)
        return parent[key] != old

    def _instead_of(self, old: Any, role: Path, rng: Random) -> Any:
        alike, kind = json.loads(rng.choice(self._values[role])), rng.random()
        if kind < 0.3:
            return alike
        if kind < 0.4:
            return json.loads(rng.choice(rng.choice(self._all_values)))
        if kind < 0.5:
            return json.loads(json.dumps(rng.choice([*VALUES, *VALUES, *WORDS])))
        if isinstance(old, int | float):
            return rng.choice([old + 1, old - 1, rng.choice(NUMBERS)])
        if isinstance(old, str):
            at = rng.randrange(len(old) + 1)
            return old[:at] + rng.choice(WORDS) + old[at + rng.randrange(2) :]
        if isinstance(old, list) and isinstance(alike, list):
            return rng.choice([old + alike, old[::-1], old[:-1], old * rng.choice([2, 2, 40])])
        if isinstance(old, dict) and isinstance(alike, dict):
            return rng.choice([alike | old, old | alike, old | {rng.choice(WORDS): 1}])
        return alike


def _role(path: Path) -> Path:
    """The last two keys on the way to a value, and whether it is in a list."""
    keys = [key for key in path if isinstance(key, str) and "-" not in key]  # no card numbers
    return *keys[-2:], path[-1] in keys


def _parts(value: Any, path: Path) -> Iterator[tuple[Path, Any]]:
    items = value.items() if isinstance(value, dict) else enumerate(value)
    for key, item in items:
        yield (*path, key), item
        if isinstance(item, dict | list):
            yield from _parts(item, (*path, key))
