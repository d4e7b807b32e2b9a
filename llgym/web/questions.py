"""Compare, the report and improve, as jobs on a deck."""

from collections.abc import Callable
from typing import Annotated, Any

from msgspec import Meta, Struct
from starlette.routing import Route

from llgym.analysis.answers.compare import compare
from llgym.analysis.answers.improve import Improvement, improve
from llgym.analysis.answers.report import deck_report
from llgym.analysis.answers.result import Result
from llgym.replays.shown import Shown
from llgym.text.words import Words
from llgym.web.calls import Call, route
from llgym.web.decks import Decks
from llgym.web.jobs import Jobs, Progress


class _Comparing(Struct):
    other: str


class _Improving(Struct):
    minutes: Annotated[float, Meta(gt=0, le=60)] = 2
    max_swaps: int | None = None
    lock: tuple[str, ...] = ()


def question_routes(decks: Decks, jobs: Jobs) -> list[Route]:
    def start(call: Call, kind: str, ask: Callable[..., Result], **options: Any) -> Shown:
        deck = decks.legal(call.path["id"])

        def work(progress: Progress) -> Callable[[Words], Shown]:
            result = ask(deck, **options, progress=progress)
            better = isinstance(result, Improvement) and result.deck != deck and result.deck.cards
            return lambda words: result.to_dict(words) | {"better_cards": better or None}

        return jobs.start(call.path["id"], kind, work, call.words)

    def comparing(call: Call) -> Shown:
        return start(call, "compare", compare, b=decks.legal(call.json(_Comparing).other))

    def improving(call: Call) -> Shown:
        asked = call.json(_Improving)
        options = {name: getattr(asked, name) for name in asked.__struct_fields__}
        return start(call, "improve", improve, **options)

    return [
        route("POST", "/decks/{id}/report", lambda call: start(call, "report", deck_report)),
        route("POST", "/decks/{id}/compare", comparing),
        route("POST", "/decks/{id}/improve", improving),
    ]
