"""A replay as one HTML page. Its script puts the replay's text on the page only as text."""

import base64
import hashlib
import html
import json
from pathlib import Path
from string import Template

import msgspec

from llgym.render.canvas import HEARTS
from llgym.replays.format import Replay
from llgym.text.board import card_text

_PARTS = Path(__file__).parent / "page_parts"


def replay_page(replay: Replay) -> str:
    page, style, script = (
        (_PARTS / name).read_text("utf-8") for name in ("page.html", "style.css", "viewer.js")
    )
    data = {
        "names": replay.names,
        "decks": replay.decks,
        "result": replay.result,
        "frames": msgspec.to_builtins(replay.frames),
        "hearts": HEARTS,
        "cards": {
            number: {
                "name": card.name,
                "kind": card.kind,
                "yell": card.yell,
                "text": card_text(card),
            }
            for number, card in replay.cards.items()
        },
    }
    return Template(page).substitute(
        title=html.escape(replay.title),
        style=style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )
