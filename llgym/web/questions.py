"""Compare, the report and improve, as jobs on a deck, which keeps its latest answer."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct
from starlette.routing import Route

from llgym.analysis.answers.compare import compare
from llgym.analysis.answers.improve import Improvement, improve
from llgym.analysis.answers.report import deck_report
from llgym.analysis.answers.result import Result
from llgym.decks.deck import shipped_files
from llgym.text.words import Words
from llgym.viewer.values import LANGUAGES, Json
from llgym.web.calls import Call, route
from llgym.web.decks import Decks
from llgym.web.jobs import Jobs, Progress
from llgym.web.shelf import Shelf, Stored


class StoredAnswer(Stored, kw_only=True):
    kind: str
    results: dict[str, Json]  # by language


class _Comparing(Struct):
    other: str


class _Improving(Struct):
    minutes: Annotated[float, Meta(gt=0, le=60)] = 2
    max_swaps: int | None = None
    lock: tuple[str, ...] = ()


def _file_of(deck: str) -> str:
    """A deck that ships has a name in place of an id."""
    return hashlib.sha256(deck.encode()).hexdigest()[:12] if deck in shipped_files() else deck


def question_routes(folder: Path, decks: Decks, jobs: Jobs) -> list[Route]:
    answers = Shelf(folder / "decks", StoredAnswer, ".answer.json")

    def start(call: Call, kind: str, ask: Callable[..., Result], **options: Any) -> Json:
        deck = decks.legal(call.path["id"])

        def work(progress: Progress) -> Callable[[Words], Json]:
            result = ask(deck, **options, progress=progress)
            better = isinstance(result, Improvement) and result.deck != deck and result.deck.cards
            lists = {"asked_cards": deck.cards, "better_cards": better or None}
            results = {each: result.to_dict(Words(each)) | lists for each in LANGUAGES}
            answers.save(_file_of(call.path["id"]), StoredAnswer(kind=kind, results=results))
            return lambda words: results[words.language]

        return jobs.start(call.path["id"], kind, work, call.words)

    def latest(call: Call) -> Json | None:
        if (answer := answers.get(_file_of(call.path["id"]))) is None:
            return None
        return {"kind": answer.kind, "result": answer.results[call.words.language]}

    def comparing(call: Call) -> Json:
        return start(call, "compare", compare, b=decks.legal(call.json(_Comparing).other))

    def improving(call: Call) -> Json:
        asked = call.json(_Improving)
        options = {name: getattr(asked, name) for name in asked.__struct_fields__}
        return start(call, "improve", improve, **options)

    return [
        route("GET", "/answers/{id}", latest),
        route("POST", "/decks/{id}/report", lambda call: start(call, "report", deck_report)),
        route("POST", "/decks/{id}/compare", comparing),
        route("POST", "/decks/{id}/improve", improving),
    ]
