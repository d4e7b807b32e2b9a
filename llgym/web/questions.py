"""Compare, the report and improve, as jobs on a deck."""

import dataclasses
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import asdict
from starlette.routing import Route

from llgym.analysis.answers.compare import compare
from llgym.analysis.answers.improve import Improvement, improve
from llgym.analysis.answers.report import deck_report
from llgym.analysis.answers.result import Result
from llgym.decks.deck import Deck
from llgym.decks.field import title_of
from llgym.text.words import Words
from llgym.viewer.values import LANGUAGES, Json, agent_title, page_words
from llgym.web.answers import Answers, StoredAnswer, new_answer_name
from llgym.web.calls import Call, route
from llgym.web.decks import Decks
from llgym.web.jobs import Jobs, Progress


class _Comparing(Struct):
    other: str


class _Improving(Struct):
    minutes: Annotated[float, Meta(gt=0, le=60)] = 2
    max_swaps: int | None = None
    lock: tuple[str, ...] = ()


class _Question:
    """It has one stored answer, which the final result replaces."""

    def __init__(self, call: Call, kind: str, decks: Decks, answers: Answers) -> None:
        self.deck = decks.legal(call.path["id"])
        self._save = partial(answers.save, call.path["id"], new_answer_name())
        self._answer = partial(StoredAnswer, kind=kind, asked=time.time())

    def keep(
        self, worded: Callable[[Words], Json], better: Deck | None, **facts: Any
    ) -> Callable[[Words], Json]:
        cards = better.cards if better and better != self.deck else None
        lists = {"asked_cards": self.deck.cards, "better_cards": cards}
        results = {each: worded(Words(each)) | lists for each in LANGUAGES}
        self._save(self._answer(results=results, **facts))
        return lambda words: results[words.language]

    def keep_found(self, found: Deck) -> None:
        """So that a server which is killed leaves the best list so far."""
        self.keep(partial(_unmeasured, self.deck, found), found)


def question_routes(decks: Decks, answers: Answers, jobs: Jobs) -> list[Route]:
    def start(call: Call, kind: str, ask: Callable[..., Result], other: str | None = None) -> Json:
        question = _Question(call, kind, decks, answers)
        options = {"on_found": question.keep_found} if kind == "improve" else {}

        def work(progress: Progress) -> Callable[[Words], Json]:
            result = ask(question.deck, **options, progress=progress)
            better = result.deck if isinstance(result, Improvement) else None
            worded = partial(_with_titles, result)
            return question.keep(worded, better, other=other, stopped=progress.stopping)

        return jobs.start(call, kind, work, partial(title_of, question.deck))

    def comparing(call: Call) -> Json:
        other = call.json(_Comparing).other
        return start(call, "compare", partial(compare, b=decks.legal(other)), other)

    def improving(call: Call) -> Json:
        return start(call, "improve", partial(improve, **asdict(call.json(_Improving))))

    return [
        route("POST", "/decks/{id}/report", lambda call: start(call, "report", deck_report)),
        route("POST", "/decks/{id}/compare", comparing),
        route("POST", "/decks/{id}/improve", improving),
    ]


def _with_titles(result: Result, words: Words) -> Json:
    """Its sentences call the agent and the decks that ship what the rest of the site does."""

    def titled(deck: Deck) -> Deck:
        return Deck(deck.cards, title_of(deck, words.language))

    names: dict[str, Any] = {"agent": agent_title(result.agent, words.language)}
    if deck := getattr(result, "deck", None):
        names["deck"] = titled(deck)
    if pair := getattr(result, "decks", None):
        names["decks"] = tuple(map(titled, pair))
    return dataclasses.replace(result, **names).to_dict(words)


def _unmeasured(old: Deck, new: Deck, words: Words) -> Json:
    own, before, after = page_words(words.language), Counter(old.cards), Counter(new.cards)
    rows = [
        {"card": words.card(number), "before": before[number], "after": after[number]}
        for number in [*(before - after), *(after - before)]
    ]
    columns = {key: own[f"so_far.{key}"] for key in ("card", "before", "after")}
    table = {"title": own["so_far.title"], "columns": columns, "rows": rows}
    return {"summary": [own["so_far.finding"]], "tables": {"changes": table} if rows else {}}
