"""The user's decks, which may be unfinished, beside those that ship."""

import itertools
import threading
from collections import Counter
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta
from starlette.responses import Response
from starlette.routing import Route

from llgym.cards.catalogue import card, catalogue
from llgym.core.codes import DECK_SIZE, MAX_COPIES
from llgym.decks.choices import FRESH_DECKS, DeckChoice
from llgym.decks.deck import FORMS, Deck, drafts_in, shipped_files
from llgym.decks.field import title_of, tournament
from llgym.decks.legality import MAX_ENTRIES, MAX_POINTS, DeckError, points
from llgym.text.errors import worded
from llgym.utils.printable import printable
from llgym.viewer.values import Json
from llgym.web.calls import Call, Refusal, download, message_of, route
from llgym.web.jobs import Jobs
from llgym.web.shelf import Shelf, Stored, id_of, new_id

LIMITS = {**DECK_SIZE, "copies": MAX_COPIES, "points": MAX_POINTS}
_Copies = Annotated[int, Meta(ge=1, le=99 * MAX_ENTRIES)]  # all that a file can list


class StoredDeck(Stored, kw_only=True):
    """`revision` rises with each change, so that a change to an earlier list can be refused.

    Version 1 held no more than the legal copies of a card.
    """

    version: int = 2
    name: Annotated[str, Meta(max_length=100)]
    cards: Annotated[dict[str, _Copies], Meta(max_length=MAX_ENTRIES)]
    revision: int = 0


class StoredLocks(Stored, kw_only=True):
    """The cards that Improve keeps. They have their own file, since decks that ship have none."""

    locks: Annotated[tuple[str, ...], Meta(max_length=MAX_ENTRIES)] = ()


class Decks:
    """A request names a deck by its id, or by the name of one that ships."""

    def __init__(self, folder: Path, jobs: Jobs) -> None:
        self._shelf, self._jobs = Shelf(folder / "decks", StoredDeck), jobs
        self._locks = Shelf(folder / "decks", StoredLocks, ".locks.json")
        self._lock = threading.Lock()  # from the check of a revision to the write

    def routes(self) -> list[Route]:
        return [
            route("GET", "/decks", self.listed),
            route("POST", "/decks", self.create),
            route("POST", "/deck-files", self.upload, upload=True),
            route("GET", "/decks/{id}", lambda call: self._shown(call.path["id"], call)),
            route("PUT", "/decks/{id}", self.change),
            route("DELETE", "/decks/{id}", self.remove),
            route("PUT", "/decks/{id}/locks", self.lock),
            route("GET", "/decks/{id}/{form}", self.export),
        ]

    def legal(self, name: str) -> Deck:
        listed = self._list(name)
        return Deck(listed.cards, listed.name)

    def dealt(self, name: str) -> DeckChoice:
        return name if name in FRESH_DECKS else self.legal(name)

    def still_has(self, cards: dict[str, int], name: str | None) -> bool:
        """Whether that deck is still this list. With no name, whether any deck is."""
        if name is None:
            own = (each for each, _ in self._shelf.newest_first())
            return any(self.still_has(cards, each) for each in [*own, *shipped_files()])
        try:
            return self._list(name).cards == cards
        except (Refusal, ValueError):
            return False

    def listed(self, call: Call) -> Json:
        kinds = dict.fromkeys(Deck.built_in(), "starters")
        kinds |= {deck.name: "tournament" for deck in tournament()}
        return {
            "own": [self._shown(name, call) for name, _ in self._shelf.newest_first()],
            "shipped": [
                self._shown(name, call) | {"kind": kinds.get(name, "players")}
                for name in shipped_files()
            ],
            "fresh": list(FRESH_DECKS),
        }

    def create(self, call: Call) -> Json:
        sent = call.json(StoredDeck)
        return self._shown(self._add(sent.name, sent.cards), call)

    def upload(self, call: Call) -> list[Json]:
        return [
            self._shown(self._add(draft.name, draft.cards), call)
            | {"doubts": [printable(worded(doubt, call.words.language)) for doubt in draft.doubts]}
            for draft in drafts_in(call.body, call.file_name)
        ]

    def change(self, call: Call) -> Json:
        name, revision = call.path["id"], call.json(StoredDeck).revision
        with self._lock:
            self._check_current(name, revision)
            sent = call.json(StoredDeck)
            self._save(name, sent.name, sent.cards, revision + 1)
            return self._shown(name, call)

    def lock(self, call: Call) -> None:
        self._list(call.path["id"])  # a deck that was deleted is refused
        locks = call.json(StoredLocks).locks
        self._locks.save(id_of(call.path["id"]), StoredLocks(locks=locks))

    def remove(self, call: Call) -> None:
        name = call.path["id"]
        with self._lock:
            if "revision" in call.query:
                self._check_current(name, int(call.query["revision"]))
            self._jobs.stop_work_on(name)
            self._shelf.remove(name)

    def export(self, call: Call) -> Response:
        form, deck = call.path["form"], self._shown(call.path["id"], call)
        if form not in FORMS:
            raise Refusal(404, "missing")
        ending = "txt" if form == "text" else "json"
        return download(
            FORMS[form](deck["title"], deck["cards"]), f"{deck['title'] or 'deck'}.{ending}"
        )

    def _check_current(self, name: str, revision: int) -> None:
        if revision != self._shelf.load(name).revision:
            raise Refusal(409, "stale_deck")

    def _add(self, title: str, cards: dict[str, int]) -> str:
        """A name that is taken gets a number."""
        title = printable(title)[:100]
        with self._lock:
            taken = {deck.name for _, deck in self._shelf.newest_first()} | set(shipped_files())
            numbered = (f"{title[:90]} ({number})" for number in itertools.count(2))
            free = next(each for each in itertools.chain([title], numbered) if each not in taken)
            self._save(name := new_id(), free, cards, 0)
        return name

    def _save(self, name: str, title: str, printings: dict[str, int], revision: int) -> None:
        cards = Counter[str]()
        for printing, copies in printings.items():
            cards[card(printing).number] += copies
        deck = StoredDeck(name=printable(title)[:100], cards=dict(cards), revision=revision)
        self._shelf.save(name, msgspec.convert(msgspec.to_builtins(deck), StoredDeck))  # checked

    def _list(self, name: str) -> StoredDeck:
        if name not in shipped_files():
            return self._shelf.load(name)
        deck = Deck.load(shipped_files()[name])
        return StoredDeck(name=deck.name, cards=deck.cards)

    def _shown(self, name: str, call: Call) -> Json:
        deck, problems, own = self._list(name), None, name not in shipped_files()
        try:
            Deck(deck.cards)
        except DeckError as error:
            problems = message_of(error, call.words.language)
        # A user's card is unknown once the server is started without its file.
        known = {number: count for number, count in deck.cards.items() if catalogue().find(number)}
        return {
            "id": name,
            "name": deck.name,
            "title": deck.name if own else title_of(self.legal(name), call.words.language),
            "edited": self._shelf.path(name).stat().st_mtime if own else None,
            "locks": (self._locks.get(id_of(name)) or StoredLocks()).locks,
            "revision": deck.revision,
            "own": own,
            "cards": deck.cards,
            "points": points(known),
            "problems": problems,
        }
