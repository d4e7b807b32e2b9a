"""The user's decks, which may be unfinished, beside those that ship."""

import threading
from collections import Counter
from pathlib import Path
from typing import Annotated

from msgspec import Meta
from starlette.responses import Response
from starlette.routing import Route

from llgym.cards.catalogue import card, catalogue
from llgym.core.codes import DECK_SIZE, MAX_COPIES
from llgym.decks.choices import FRESH_DECKS, DeckChoice
from llgym.decks.deck import FORMS, Deck, load_data, shipped_files
from llgym.decks.legality import MAX_ENTRIES, MAX_POINTS, DeckError, points
from llgym.utils.printable import printable
from llgym.viewer.values import Json
from llgym.web.calls import Call, Refusal, download, message_of, route
from llgym.web.jobs import Jobs
from llgym.web.shelf import Shelf, Stored, new_id

LIMITS = {**DECK_SIZE, "copies": MAX_COPIES, "points": MAX_POINTS}
_Copies = Annotated[int, Meta(ge=1, le=MAX_COPIES)]


class StoredDeck(Stored, kw_only=True):
    """`revision` rises with each change, so that a change to an earlier list can be refused."""

    name: Annotated[str, Meta(max_length=100)]
    cards: Annotated[dict[str, _Copies], Meta(max_length=MAX_ENTRIES)]
    revision: int = 0


class Decks:
    """A request names a deck by its id, or by the name of one that ships."""

    def __init__(self, folder: Path, jobs: Jobs) -> None:
        self._shelf, self._jobs = Shelf(folder / "decks", StoredDeck), jobs
        self._lock = threading.Lock()  # from the check of a revision to the write

    def routes(self) -> list[Route]:
        return [
            route("GET", "/decks", self.listed),
            route("POST", "/decks", lambda call: self._save(new_id(), call, 0)),
            route("POST", "/deck-files", self.upload, upload=True),
            route("GET", "/decks/{id}", lambda call: self._shown(call.path["id"], call)),
            route("PUT", "/decks/{id}", self.change),
            route("DELETE", "/decks/{id}", self.remove),
            route("GET", "/decks/{id}/{form}", self.export),
        ]

    def legal(self, name: str) -> Deck:
        listed = self._list(name)
        return Deck(listed.cards, listed.name)

    def dealt(self, name: str) -> DeckChoice:
        return name if name in FRESH_DECKS else self.legal(name)

    def listed(self, call: Call) -> Json:
        return {
            "own": [self._shown(name, call) for name, _ in self._shelf.newest_first()],
            "shipped": [self._shown(name, call) for name in shipped_files()],
            "fresh": list(FRESH_DECKS),
        }

    def upload(self, call: Call) -> list[Json]:
        decks = load_data(call.body, call.file_name)
        stored = {new_id(): StoredDeck(name=deck.name, cards=deck.cards) for deck in decks}
        for name, deck in stored.items():
            self._shelf.save(name, deck)
        return [self._shown(name, call) for name in stored]

    def change(self, call: Call) -> Json:
        name, revision = call.path["id"], call.json(StoredDeck).revision
        with self._lock:
            self._check_current(name, revision)
            return self._save(name, call, revision + 1)

    def remove(self, call: Call) -> None:
        name = call.path["id"]
        with self._lock:
            if "revision" in call.query:
                self._check_current(name, int(call.query["revision"]))
            self._jobs.stop_work_on(name)
            self._shelf.remove(name)

    def export(self, call: Call) -> Response:
        form, deck = call.path["form"], self._list(call.path["id"])
        if form not in FORMS:
            raise Refusal(404, "missing")
        ending = "txt" if form == "text" else "json"
        return download(FORMS[form](deck.name, deck.cards), f"{deck.name or 'deck'}.{ending}")

    def _check_current(self, name: str, revision: int) -> None:
        if revision != self._shelf.load(name).revision:
            raise Refusal(409, "stale_deck")

    def _save(self, name: str, call: Call, revision: int) -> Json:
        sent, cards = call.json(StoredDeck), Counter[str]()
        for printing, copies in sent.cards.items():
            cards[number := card(printing).number] += copies
            if cards[number] > MAX_COPIES:
                raise Refusal(400, "copies", card=call.words.card(number), most=MAX_COPIES)
        title = printable(sent.name)[:100]
        self._shelf.save(name, StoredDeck(name=title, cards=dict(cards), revision=revision))
        return self._shown(name, call)

    def _list(self, name: str) -> StoredDeck:
        if name not in shipped_files():
            return self._shelf.load(name)
        deck = Deck.load(shipped_files()[name])
        return StoredDeck(name=deck.name, cards=deck.cards)

    def _shown(self, name: str, call: Call) -> Json:
        deck, problems = self._list(name), None
        try:
            Deck(deck.cards)
        except DeckError as error:
            problems = message_of(error, call.words.language)
        # A user's card is unknown once the server is started without its file.
        known = {number: count for number, count in deck.cards.items() if catalogue().find(number)}
        return {
            "id": name,
            "name": deck.name,
            "revision": deck.revision,
            "own": name not in shipped_files(),
            "cards": deck.cards,
            "points": points(known),
            "problems": problems,
        }
