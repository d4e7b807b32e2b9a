"""Turns JSON into the shapes of `schema`, or refuses it with the place and the cause."""

import re
import types
from collections.abc import Collection, Iterable, Iterator, Mapping
from numbers import Integral
from typing import Annotated, Any, NoReturn, Union, get_args, get_origin

import msgspec

from llgym.cards.card import Card, CardError
from llgym.cards.catalogue import card
from llgym.utils.messages import Message, one_line, placed, reason
from llgym.utils.printable import quoted

MAX_ENTRIES = 1000


def between(low: int, high: int) -> msgspec.Meta:
    expected = Message("between", least=low, most=high)
    return msgspec.Meta(ge=low, le=high, extra={"expected": expected})


def one_of(names: Collection[str]) -> msgspec.Meta:
    pattern = rf"\A({'|'.join(map(re.escape, names))})\Z"
    expected = Message("one_of", names=", ".join(names))
    return msgspec.Meta(pattern=pattern, extra={"expected": expected})


def at_most(entries: int) -> msgspec.Meta:
    return msgspec.Meta(
        max_length=entries, extra={"expected": Message("short_list", limit=entries)}
    )


def refuse(where: str, problem: str) -> NoReturn:
    raise ValueError(one_line(placed(where, problem)))


def within(value: int, low: int, high: int, where: str) -> int:
    """For limits that depend on other keys."""
    if not low <= value <= high:
        expected = Message("between", least=low, most=high)
        refuse(where, Message("expected", why=expected, given=quoted(value)))
    return value


def card_at(number: str, where: str, kinds: Iterable[str] = ("member", "live")) -> Card:
    try:
        found = card(number[:100])
    except CardError as error:
        refuse(where, reason(error))
    if found.kind not in kinds:
        refuse(where, Message("wrong_kind", card=found, kind=found.kind))
    if found.unscripted:
        refuse(where, Message("unscripted", card=found))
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
    expected = _described(options[0])
    for option in options[1:]:
        expected = Message("either", first=expected, second=_described(option))
    refuse(where, Message("expected", why=expected, given=quoted(value)))


def _parts(value: Any, shape: Any, where: str) -> Iterator[tuple[Any, Any, str]]:
    shape = get_args(shape)[0] if get_origin(shape) is Annotated else shape
    if isinstance(value, list) and get_origin(shape) is list:
        for index, item in enumerate(value[:MAX_ENTRIES]):
            yield item, get_args(shape)[0], f"{where}[{index}]"
    elif isinstance(value, dict) and get_origin(shape) is dict:
        for key, item in value.items():
            yield key, get_args(shape)[0], Message("key_of", place=where)
            yield item, get_args(shape)[1], f"{where}.{key[:100]}"
    elif isinstance(value, dict) and isinstance(shape, type) and issubclass(shape, msgspec.Struct):
        fields = {field.name: field for field in msgspec.structs.fields(shape)}
        for key, item in value.items():
            if key not in fields:
                refuse(where, Message("unknown_key", key=quoted(key), keys=", ".join(fields)))
            yield item, fields[key].type, f"{where}.{key}"
        for key, field in fields.items():
            if field.required and key not in value:
                refuse(where, Message("missing_key", key=key))


def _described(shape: Any) -> str:
    if get_origin(shape) is Annotated:
        return get_args(shape)[1].extra["expected"]
    plain_types = {list: Message("list"), str: Message("text")}
    return plain_types.get(get_origin(shape) or shape, Message("object"))
