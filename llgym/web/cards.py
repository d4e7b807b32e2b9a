"""The site's cards, with the texts and pictures that the user has of their own."""

from pathlib import Path
from typing import Any

from starlette.responses import FileResponse, Response
from starlette.routing import Route

from llgym.analysis.card_search import EFFECTS, TIMINGS, find_cards
from llgym.cards.card import Card
from llgym.cards.catalogue import catalogue
from llgym.decks.card_texts import read_texts
from llgym.text.scripts import script_text
from llgym.utils.messages import Message, placed
from llgym.viewer.values import Json, card_json, page_words
from llgym.web.calls import Call, Refusal, route

_PICTURE_ENDINGS = (".png", ".jpg", ".jpeg", ".webp", ".avif", ".gif")
_FILTERS = ("group", "unit", "kind", "cost", "hearts", "score", "timing", "effect")


class Cards:
    def __init__(self, texts: Path | None = None, pictures: Path | None = None) -> None:
        self._texts = read_texts(texts) if texts else {}
        self._pictures = find_pictures(pictures) if pictures else {}

    def routes(self) -> list[Route]:
        return [
            route("GET", "/cards/search", self.search),
            route("GET", "/cards/{id:int}/picture", self.picture),
        ]

    def shown(self, call: Call) -> Json:
        """Every card, so that none gives away what a deck holds, and the ways to filter them."""
        cards: list[dict[str, Any]] = [
            card_json(entry, call.words)
            | {
                "text": self._texts.get(entry.id),
                "picture": f"/api/cards/{entry.id}/picture" if entry.id in self._pictures else None,
            }
            for entry in catalogue().by_id.values()
        ]
        term, own = call.words.term, page_words(call.words.language)
        filters = {
            "group": {name: term("group", name) for card in cards for name in card["groups"]},
            "unit": {name: term("unit", name) for card in cards for name in card["units"]},
            "timing": {name: own[f"timing.{name}"] for name in TIMINGS},
            "effect": {name: term("does", name) for name in EFFECTS},
        }
        return {"cards": cards, "filters": filters}

    def search(self, call: Call) -> list[str]:
        """The cards that the text names, and then those whose abilities have its words."""
        filters = {name: call.query[name] for name in _FILTERS if call.query.get(name)}
        text = call.query.get("text", "")[:100]

        def says_it(entry: Card) -> bool:
            scripts = (script_text(script, call.words) for script in entry.abilities)
            said = " ".join([self._texts.get(entry.id, ""), *scripts]).casefold()
            return all(word in said for word in text.casefold().split())

        found = [*find_cards(text, **filters), *filter(says_it, find_cards("", **filters))]
        return list(dict.fromkeys(entry.number for entry in found))

    def picture(self, call: Call) -> Response:
        if call.path["id"] not in self._pictures:
            raise Refusal(404, "missing")
        return FileResponse(self._pictures[call.path["id"]])


def find_pictures(folder: Path) -> dict[int, Path]:
    """Pictures by card id: the files, at any depth, that are named after a card's number."""
    files = sorted(path for path in folder.rglob("*") if path.suffix.lower() in _PICTURE_ENDINGS)
    named = ((catalogue().find(path.stem), path) for path in reversed(files))
    pictures = {entry.id: path for entry, path in named if entry}
    if not pictures:
        raise ValueError(placed(folder, Message("no_pictures")))
    return pictures
