"""The answers that each deck has been given, which stay until the user drops them."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path

from starlette.routing import Route

from llgym.viewer.values import Json
from llgym.web.calls import Call, Refusal, route
from llgym.web.decks import Decks
from llgym.web.shelf import Shelf, Stored, id_of, new_id

_NAME = re.compile(r"answer(-[0-9a-f]{12})?")  # version 1 kept one answer, with no id


class StoredAnswer(Stored, kw_only=True):
    """`other` is deck B of a comparison. Version 1 has only the `kind` and the `results`."""

    version: int = 2
    kind: str
    results: dict[str, Json]  # by language
    asked: float | None = None
    other: str | None = None
    stopped: bool = False


def new_answer_name() -> str:
    return f"answer-{new_id()}"


class Answers:
    """Each is a file beside its deck's, and so is deleted with it."""

    def __init__(self, folder: Path, decks: Decks) -> None:
        self._folder, self._decks = folder / "decks", decks

    def routes(self) -> list[Route]:
        return [
            route("GET", "/answers/{id}", self.listed),
            route("DELETE", "/answers/{id}/{name}", self.drop),
        ]

    def save(self, deck: str, name: str, answer: StoredAnswer) -> None:
        self._shelf(name).save(id_of(deck), answer)

    def listed(self, call: Call) -> Json | None:
        """The latest answer, with the `earlier` ones."""
        shown = sorted(self._shown(call), key=lambda answer: -answer["asked"])
        return shown[0] | {"earlier": shown[1:]} if shown else None

    def drop(self, call: Call) -> None:
        self._shelf(call.path["name"]).path(id_of(call.path["id"])).unlink(missing_ok=True)

    def _shelf(self, name: str) -> Shelf[StoredAnswer]:
        if not _NAME.fullmatch(name):
            raise Refusal(404, "missing")
        return Shelf(self._folder, StoredAnswer, f".{name}.json")

    def _shown(self, call: Call) -> Iterator[Json]:
        deck = id_of(call.path["id"])
        for path in self._folder.glob(self._shelf("answer").path(deck, ".answer*.json").name):
            name = path.stem.partition(".")[2]
            try:
                answer = self._shelf(name).load(deck)
            except (Refusal, ValueError) as error:
                logging.getLogger(__name__).warning("%s", error)
                continue
            result = answer.results[call.words.language]
            yield {
                "name": name,
                "kind": answer.kind,
                "result": result,
                "asked": answer.asked or path.stat().st_mtime,
                "stopped": answer.stopped,
                "other_changed": answer.kind == "compare"
                and not self._decks.still_has(result["decks"][1]["cards"], answer.other),
            }
