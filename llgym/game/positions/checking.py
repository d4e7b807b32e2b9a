"""Turns JSON into the shapes of `schema`, or refuses it with the place and the cause."""

import re
import types
from collections.abc import Collection, Iterable, Iterator, Mapping
from numbers import Integral
from typing import Annotated, Any, NoReturn, Union, get_args, get_origin

import msgspec

from llgym.cards.card import Card, CardError
from llgym.cards.catalogue import card
from llgym.utils.printable import printable, quoted

MAX_ENTRIES = 1000


def between(low: int, high: int) -> msgspec.Meta:
    return msgspec.Meta(ge=low, le=high, description=f"a whole number from {low} to {high}")


def one_of(names: Collection[str]) -> msgspec.Meta:
    pattern = rf"\A({'|'.join(map(re.escape, names))})\Z"
    return msgspec.Meta(pattern=pattern, description=f"one of {', '.join(names)}")


def at_most(entries: int) -> msgspec.Meta:
    return msgspec.Meta(max_length=entries, description=f"a list of at most {entries} entries")


def refuse(where: str, problem: str) -> NoReturn:
    raise ValueError(printable(f"{where}: {problem}"))


def within(value: int, low: int, high: int, where: str) -> int:
    """For limits that depend on other keys."""
    if not low <= value <= high:
        refuse(where, f"expected {between(low, high).description}, got {quoted(value)}")
    return value


def card_at(number: str, where: str, kinds: Iterable[str] = ("member", "live")) -> Card:
    try:
        found = card(number[:100])
    except CardError as error:
        refuse(where, str(error))
    if found.kind not in kinds:
        refuse(where, f"{found} is a {found.kind}, which cannot be here")
    if found.unscripted:
        refuse(where, f"the abilities of {found} have no script")
    return found


def plain(value: Any) -> Any:
    """A copy in built-in types, with true and false as numbers and without keys that are null."""
    if isinstance(value, str):
        return _encodable(value)
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, Mapping):
        return {_encodable(key): plain(item) for key, item in value.items() if item is not None}
    return int(value) if isinstance(value, Integral) else value


def _encodable(value: object) -> str:
    """JSON can spell half of a surrogate pair, which no encoding has."""
    text = str(value)
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def converted(value: Any, shape: Any, where: str) -> Any:
    """A `plain` value as `shape`."""
    try:
        return msgspec.convert(value, shape)
    except msgspec.ValidationError:
        pass
    # msgspec's own message lists no choices, so find the innermost part that is wrong.
    is_union = get_origin(shape) in (Union, types.UnionType)
    options = [each for each in get_args(shape) if each is not type(None)] if is_union else [shape]
    for option in options:
        for part in _parts(value, option, where):
            converted(*part)
    refuse(where, f"expected {' or '.join(map(_described, options))}, got {quoted(value)}")


def _parts(value: Any, shape: Any, where: str) -> Iterator[tuple[Any, Any, str]]:
    shape = get_args(shape)[0] if get_origin(shape) is Annotated else shape
    if isinstance(value, list) and get_origin(shape) is list:
        for index, item in enumerate(value[:MAX_ENTRIES]):
            yield item, get_args(shape)[0], f"{where}[{index}]"
    elif isinstance(value, dict) and get_origin(shape) is dict:
        for key, item in value.items():
            yield key, get_args(shape)[0], f"a key of {where}"
            yield item, get_args(shape)[1], f"{where}.{key[:100]}"
    elif isinstance(value, dict) and isinstance(shape, type) and issubclass(shape, msgspec.Struct):
        fields = {field.name: field for field in msgspec.structs.fields(shape)}
        for key, item in value.items():
            if key not in fields:
                refuse(where, f"unknown key {quoted(key)}; the keys are {', '.join(fields)}")
            yield item, fields[key].type, f"{where}.{key}"
        for key, field in fields.items():
            if field.required and key not in value:
                refuse(where, f'the key "{key}" is missing')


def _described(shape: Any) -> str:
    if get_origin(shape) is Annotated:
        return get_args(shape)[1].description
    return {list: "a list", str: "text"}.get(get_origin(shape) or shape, "an object")
