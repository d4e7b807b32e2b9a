"""Puts the site together."""

import contextlib
import mimetypes
import re
from collections.abc import AsyncIterator, Callable, Collection, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from llgym.agents.registry import agent_names
from llgym.viewer.values import PARTS, Json, page_words
from llgym.web.answers import Answers
from llgym.web.calls import LARGEST_UPLOAD, Call, route
from llgym.web.cards import Cards
from llgym.web.decks import LIMITS, Decks
from llgym.web.games import Games
from llgym.web.guard import Guard
from llgym.web.jobs import Jobs
from llgym.web.practice import Practice
from llgym.web.questions import question_routes

_STATIC = Path(__file__).parent / "static"
# Some Windows registries call it plain text, and browsers then refuse the modules.
mimetypes.add_type("text/javascript", ".js")


def site(
    folder: Path,
    players: Mapping[str, Callable[[], Any]] | None = None,
    cards: Cards | None = None,
    hosts: Collection[str] = (),
    practise: bool = True,
) -> Starlette:
    """`folder` keeps the games and decks. `players` make those offered beside the agents."""
    offered = {name: partial(str, name) for name in agent_names()} | dict(players or {})
    # Earlier champions are not listed, but the games that were begun against them go on.
    listed = [name for name in offered if name in (players or {}) or not re.search(r"-\d+$", name)]
    known, jobs = cards or Cards(), Jobs(folder)
    decks = Decks(folder, jobs)
    answers = Answers(folder, decks)
    practice = Practice() if practise else None

    def setting(call: Call) -> Json:
        words, limits = page_words(call.words.language), LIMITS | {"upload": LARGEST_UPLOAD}
        return {"words": words, "agents": listed, "limits": limits} | known.shown(call)

    @contextlib.asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        try:
            yield
        finally:
            await run_in_threadpool(jobs.interrupt_all)
            if practice:
                await run_in_threadpool(practice.stop)

    routes = [
        route("GET", "/setting", setting),
        *Games(folder, offered, decks, jobs, practice).routes(),
        *question_routes(decks, answers, jobs),
        *answers.routes(),
        *decks.routes(),
        *jobs.routes(),
        *known.routes(),
        Mount("/parts", StaticFiles(directory=PARTS)),
        Mount("/", StaticFiles(directory=_STATIC, html=True)),
    ]
    return Starlette(routes=routes, middleware=[Middleware(Guard, hosts)], lifespan=lifespan)
