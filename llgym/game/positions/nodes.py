"""A part of a position that knows its place, so that a refusal can name it."""

from collections.abc import Collection, Iterable, Mapping
from numbers import Integral
from typing import Any, NamedTuple, NoReturn, TypeVar

from llgym.cards.card import Card, CardError
from llgym.cards.catalogue import card
from llgym.engine.state.record import VALUE_LIMIT
from llgym.printable import printable, quoted

T = TypeVar("T")


class Node(NamedTuple):
    """A JSON value. A missing key and a null both read as the default."""

    value: Any
    path: str

    def refuse(self, problem: str) -> NoReturn:
        raise ValueError(printable(f"{self.path}: {problem}"))

    def expected(self, what: str) -> NoReturn:
        self.refuse(f"expected {what}, got {quoted(self.value)}")

    def at(self, key: str) -> "Node":
        return Node((self.value or {}).get(key), f"{self.path}.{key}")

    def entries(self, valid: Collection[str] | None = None) -> dict[str, "Node"]:
        if self.value is not None and not isinstance(self.value, Mapping):
            self.expected("an object")
        for key in self.value or ():
            if valid is not None and key not in valid:
                self.refuse(f"unknown key {quoted(key)}; the keys are {', '.join(valid)}")
        return {key: self.at(key) for key in self.value or ()}

    def items(self, most: int = 1000) -> list["Node"]:
        if self.value is not None and not isinstance(self.value, list | tuple):
            self.expected("a list")
        items = self.value or ()
        if len(items) > most:
            self.refuse(f"expected at most {most} entries, got {len(items)}")
        return [Node(item, f"{self.path}[{index}]") for index, item in enumerate(items)]

    def whole(self, low: int = 0, high: int = VALUE_LIMIT, default: int = 0) -> int:
        value = default if self.value is None else self.value
        if not isinstance(value, Integral) or not low <= int(value) <= high:
            self.expected(f"a whole number from {low} to {high}")
        return int(value)

    def signed(self) -> int:
        return self.whole(-VALUE_LIMIT)

    def flag(self) -> bool:
        if self.value is not None and not isinstance(self.value, bool):
            self.expected("true or false")
        return bool(self.value)

    def one_of(self, meanings: Mapping[str, T], default: str | None = None) -> T:
        word = default if self.value is None else self.value
        if not isinstance(word, str) or word not in meanings:
            self.expected(f"one of {', '.join(meanings)}")
        return meanings[word]

    def card(self, kinds: Iterable[str] = ("member", "live")) -> Card:
        if not isinstance(self.value, str):
            self.expected("a card number")
        try:
            found = card(self.value)
        except CardError as error:
            self.refuse(str(error))
        if found.kind not in kinds:
            self.refuse(f"{found} is a {found.kind}, which cannot be here")
        if found.unscripted:
            self.refuse(f"the abilities of {found} have no script")
        return found
