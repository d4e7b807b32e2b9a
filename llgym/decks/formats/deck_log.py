"""Decks from Deck Log, the publisher's deck builder: its JSON and its saved pages."""

import json
import re
from html.parser import HTMLParser

from llgym.decks.legality import DeckError, Entry


def read_json(text: str) -> tuple[str, list[Entry]]:
    try:
        document = json.loads(text)
    except RecursionError:
        raise DeckError("nested too deeply to be a deck") from None
    except ValueError as error:
        raise DeckError(f"not valid JSON: {error}") from None
    if not isinstance(document, dict) or "list" not in document:
        raise DeckError('not Deck Log JSON, which keeps the main deck in "list"')
    entries = []
    for section in ("list", "sub_list"):
        items = document.get(section) or []
        if not isinstance(items, list):
            raise DeckError(f'"{section}" must be a list of cards')
        entries += [_json_entry(f"{section} entry {n}", item) for n, item in enumerate(items, 1)]
    title = document.get("title")
    return title if isinstance(title, str) else "", entries


def _json_entry(place: str, item: object) -> Entry:
    match item:
        case {"card_number": str(number), "num": int() | float() | str() as copies}:
            return Entry(place, number, copies)
    return Entry(place, problem='expected "card_number" and "num"')


def read_page(text: str) -> tuple[str, list[Entry]]:
    page = _Page()
    try:
        page.feed(text)
    except AssertionError as error:  # how html.parser reports a broken declaration
        raise DeckError(f"not valid HTML: {error}") from None
    if not page.entries:
        raise DeckError("no Deck Log cards on this page; save it as a complete page once they show")
    return page.name, page.entries


class _Page(HTMLParser):
    """Each card is a `card-detail` element titled "number : name", then a `num` element."""

    def __init__(self) -> None:
        super().__init__()
        self.name = ""
        self.entries: list[Entry] = []
        self._reading = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        classes = (attributes.get("class") or "").split()
        self._reading = "count" if "num" in classes else tag
        if "card-detail" in classes:
            number = (attributes.get("title") or "").partition(":")[0].strip()
            self.entries.append(Entry(f"card {len(self.entries) + 1} on the page", number, ""))

    def handle_data(self, data: str) -> None:
        if self._reading == "count" and self.entries and not self.entries[-1].copies:
            self.entries[-1] = self.entries[-1]._replace(copies=data.strip())
        elif self._reading == "h2" and (name := re.match(r"[^「]*「(.*)」", data)):
            self.name = self.name or name[1]
