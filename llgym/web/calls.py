"""A request as the site's handlers see it, and the ways in which they refuse one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar
from urllib.parse import quote

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from llgym.decks.files import MAX_BYTES
from llgym.text.errors import error_text
from llgym.text.words import Words
from llgym.utils.printable import printable
from llgym.viewer.values import LANGUAGES, agent_title, page_words

LARGEST_JSON = 64_000
LARGEST_UPLOAD = MAX_BYTES
T = TypeVar("T")


class Refusal(Exception):
    """`key` names its words under `[refusal]`."""

    def __init__(self, status: int, key: str, **blanks: object) -> None:
        self.status, self.key, self.blanks = status, key, blanks


@dataclass(frozen=True)
class Call:
    path: Mapping[str, Any]
    query: Mapping[str, str]
    body: bytes
    words: Words

    def json(self, kind: type[T]) -> T:
        return msgspec.json.decode(self.body, type=kind)

    @property
    def file_name(self) -> str:
        """What the user calls an upload. It is only ever shown."""
        return printable(self.query.get("name", ""))[:100]


def route(method: str, path: str, handle: Callable[[Call], Any], upload: bool = False) -> Route:
    """Handlers run on threads, and return a `Response` or what is sent as JSON."""

    async def endpoint(request: Request) -> Response:
        words = Words(language_of(request))
        try:
            body = await _body(request, LARGEST_UPLOAD if upload else LARGEST_JSON)
            call = Call(request.path_params, request.query_params, body, words)
            answer = await run_in_threadpool(handle, call)
        except (Refusal, ValueError, OSError, RuntimeError) as error:
            return refused(error, words.language)
        return answer if isinstance(answer, Response) else as_json(answer)

    return Route(f"/api{path}", endpoint, methods=[method])


def language_of(request: Request) -> str:
    wanted = request.headers.get("accept-language", "")[:2]
    return wanted if wanted in LANGUAGES else LANGUAGES[0]


def message_of(error: Exception, language: str) -> str:
    if isinstance(error, Refusal):
        blanks = dict(error.blanks)
        if "agent" in blanks:
            blanks["agent"] = agent_title(str(blanks["agent"]), language)
        return page_words(language)[f"refusal.{error.key}"].format_map(blanks)
    return error_text(error, language)


def refused(error: Exception, language: str) -> Response:
    status = 400 if isinstance(error, ValueError) else getattr(error, "status", 500)
    return as_json({"error": message_of(error, language)}, status)


def as_json(value: Any, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, media_type="application/json")


def download(content: str | bytes, name: str) -> Response:
    headers = {"Content-Disposition": f"attachment; filename*=utf-8''{quote(name, safe='')}"}
    return Response(content, headers=headers, media_type="application/octet-stream")


async def _body(request: Request, limit: int) -> bytes:
    body = bytearray()
    async for piece in request.stream():
        body += piece
        if len(body) > limit:
            raise Refusal(413, "too_large", megabytes=f"{limit / 1e6:g}")
    return bytes(body)
