"""A replay as one HTML page. Its script puts the replay's text on the page only as text."""

import base64
import hashlib
import html
import re
from collections.abc import Callable
from string import Template

import msgspec

from llgym.viewer.values import LANGUAGES, PARTS, Json, page_words

_STYLES = ("base.css", "cards.css", "table.css", "viewer.css")
_IMPORT = re.compile(r'^import [^;]* from "\./(\w+\.js)";\n', re.MULTILINE)


def replay_page(title: str, replay_in: Callable[[str], Json], review: Json | None) -> str:
    """`replay_in(language)` gives the replay's values."""
    data = {
        "words": {language: page_words(language) for language in LANGUAGES},
        "replay": {language: replay_in(language) for language in LANGUAGES},
        "review": review,
    }
    script = "\n".join(_modules("standalone.js", {}).values())
    return Template(_part("page.html")).substitute(
        title=html.escape(title),
        style="\n".join(map(_part, _STYLES)),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=msgspec.json.encode(data).decode().replace("<", "\\u003c"),
    )


def _part(name: str) -> str:
    return (PARTS / name).read_text("utf-8")


def _modules(name: str, found: dict[str, str]) -> dict[str, str]:
    """A module after those that it imports, without its imports: one file has one scope."""
    if name not in found:
        source = _part(name)
        for imported in _IMPORT.findall(source):
            _modules(imported, found)
        found[name] = _IMPORT.sub("", source)
    return found
