"""Decks in the saved pages of Deck Log, the publisher's deck builder."""

import html
import re
from html.parser import HTMLParser
from itertools import islice

from llgym.decks.legality import DeckError, Entry, Listed
from llgym.utils.messages import Message

MAX_TAGS = 200_000
MAX_ELEMENTS = 1000
# A comment or a script, to skip; or a start tag and the text after it. Lengths are bounded, since
# html.parser takes hundreds of bytes of memory for each byte of an endless tag.
_MARKUP = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1|\Z)|(<[a-z][^<>]{0,1000}+>[^<]{0,1000})",
    re.DOTALL | re.IGNORECASE,
)
_OF_INTEREST = re.compile(r"^<h2|card-detail|\bnum\b", re.IGNORECASE)


def read_page(text: str) -> Listed:
    page = _Page()
    tags = (match[2] or "" for match in islice(_MARKUP.finditer(text), MAX_TAGS))
    elements = filter(_OF_INTEREST.search, tags)
    for element in islice(elements, MAX_ELEMENTS):
        page.reset()
        page.feed(element)
        page.close()
    if not page.entries:
        raise DeckError(Message("empty_page"))
    # Deck Log stores titles with their entities, and a page may escape them again.
    return Listed(html.unescape(page.name), page.entries)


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
            self.entries.append(
                Entry(Message("card_on_page", nth=len(self.entries) + 1), number, "")
            )

    def handle_data(self, data: str) -> None:
        if self._reading == "count" and self.entries and not self.entries[-1].copies:
            self.entries[-1] = self.entries[-1]._replace(copies=data.strip())
        elif self._reading == "h2" and (name := re.match(r"[^「]*「(.*)」", data)):
            self.name = self.name or name[1]
