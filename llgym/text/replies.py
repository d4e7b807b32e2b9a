"""Finds the choice that a reply names."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

_BRACKETS = str.maketrans("【】", "[]")
_CLOSING = " .!。*`\"']}」番"  # what may follow an answer
_BRACKETED_NUMBER = re.compile(r"\[ ?([0-9]+) ?]")
_OR = re.compile(r" ?(?:,? ?\b(?:or|and)|[,/、]|か|と|または) ?$")
_NUMBERED = re.compile(r"^([0-9]+)[.:)] ?$")
_LAST_NUMBER = re.compile(r"(?<![a-z0-9#+-])(?<![0-9]\.)[0-9]+$")


def choice_in(reply: str, choices: Sequence[Iterable[str]]) -> int | None:
    """The place of the one choice that a reply names. Each choice is the ways to write it.

    Brackets count first, and then the reply's end. None if it names no choice, or several.
    """
    forms: dict[str, set[int]] = {}
    for place, texts in enumerate(choices):
        for text in texts:
            for form in (text, f"{place + 1}. {text}"):
                forms.setdefault(_plain(form), set()).add(place)
    numbers = {str(place + 1): place for place in range(len(choices))}
    reply = _plain(reply)
    named = {numbers.get(number) for number in _BRACKETED_NUMBER.findall(reply)}
    named |= {place for form in forms if f"[{form}]" in reply for place in forms[form]}
    if not named:
        named, before = _at_the_end(reply, forms, numbers)
        if listed := _NUMBERED.match(before):
            named.add(numbers.get(listed[1]))
        elif alternative := _OR.search(before[-10:]):
            named |= _at_the_end(before.removesuffix(alternative[0]), forms, numbers)[0]
    return named.pop() if len(named) == 1 else None


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).translate(_BRACKETS).casefold().split())


def _at_the_end(
    text: str, forms: dict[str, set[int]], numbers: dict[str, int]
) -> tuple[set[int | None], str]:
    """The choices that a text ends with, and what comes before. Words may end in a number."""
    text = text.rstrip(_CLOSING)
    for form in sorted(forms, key=len, reverse=True):
        before = text.removesuffix(form.rstrip(_CLOSING))
        if before != text and not re.match("[a-z0-9]{2}", before[-1:] + form[0]):
            return {*forms[form]}, before
    if number := _LAST_NUMBER.search(text[-20:]):
        return {numbers.get(number[0])}, text.removesuffix(number[0])
    return set(), ""
