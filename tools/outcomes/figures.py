"""Holds a card's scripts against its official text: numbers, bounds, colours, names, keywords."""

import functools
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from llgym import Card
from llgym.cards.card import COLOURS
from llgym.cards.catalogue import official
from tools.outcomes.mutations import VOCABULARY

OFFICIAL = Path(__file__).resolve().parents[3] / "shared" / "official"
_KEYWORDS = {
    "登場": "enter",
    "ライブ開始時": "live start",
    "ライブ成功時": "live success",
    "起動": "activate",
    "ターン1回": "once per turn",
    "ターン2回": "twice per turn",
}
# Where a script says the same thing with other figures: those only it has, and those it lacks.
_REWORDED = {
    # Every area, both sides, or one of each of three.
    "LL-bp7-001": ({"3"}, set()),
    "PL!HS-bp1-003": ({"3"}, set()),
    "PL!HS-bp2-005": ({"3"}, set()),
    "PL!S-bp2-008": ({"3"}, set()),
    "PL!S-bp5-002": ({"2"}, set()),
    "PL!SP-bp7-012": ({"3"}, set()),
    # All six colours, or any but two.
    "PL!N-bp4-025": ({"6 or more"}, set()),
    "PL!N-bp5-015": ({"6 or more"}, set()),
    "PL!N-bp5-026": ({"6 or more"}, set()),
    "PL!N-pb1-007": ({"6 or more"}, set()),
    "PL!-bp5-023": ({"red", "yellow", "green", "blue", "orange"}, {"pink", "purple"}),
    # Fourth from the top, and four more times.
    "PL!N-bp5-021": ({"3"}, {"4"}),
    "PL!S-bp7-010": ({"3"}, {"4"}),
    "PL!SP-bp5-009": ({"5"}, {"4"}),
    # A margin of two.
    "PL!S-pb1-001": ({"2"}, {"2 or more"}),
    "PL!SP-bp7-024": ({"2"}, {"2 or more"}),
    "PL!SP-pb2-009": ({"2"}, {"2 or more"}),
    # A gain of 2 instead of 1, as two gains of 1.
    "PL!-pb1-004": (set(), {"2 or more"}),
    "PL!N-bp3-026": (set(), {"2"}),
    # A bound that the text words otherwise, or leaves implied.
    "PL!HS-bp8-003": ({"6 or less"}, set()),
    "PL!HS-cl1-009": ({"4", "9"}, {"4 or more", "9 or less"}),
    "PL!N-bp7-005": ({"2 or more"}, set()),
    "PL!SP-bp2-011": ({"2 or more"}, set()),
    "PL!-pb2-016": (set(), {"2 or more"}),
    # The verb, not the keyword.
    "PL!-pb2-002": ({"enter"}, set()),
}
_COLOURS = dict(zip("桃赤黄緑青紫橙", COLOURS, strict=True))


@functools.cache
def official_cards() -> dict[str, dict]:
    paths = [OFFICIAL / "cards.jsonl", OFFICIAL / "new_cards.jsonl"]
    lines = [line for path in paths for line in path.read_text("utf-8").splitlines()]
    return {record["number"]: record for record in map(json.loads, lines)}


@functools.cache
def _english_names() -> dict[str, str]:
    names = {}
    for number, record in official_cards().items():
        card = official().find(number)
        for key in ("groups", "units", "characters") if card else ():
            names |= dict(zip(map(_plain, record.get(key, ())), getattr(card, key), strict=True))
    return names


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace(" ", "").replace("’", "'")


def _of_text(text: str) -> Iterator[str]:
    text = re.sub(r"\([^()]*\)", "", _plain(text))
    names = _english_names()
    yield from (
        names[name] for name in re.findall(r"[「『]([^「『」』]*)[」』]", text) if name in names
    )
    yield from (words for icon, words in _KEYWORDS.items() if f"[{icon}]" in text)
    text = re.sub(r"『[^』]*』|「[^「」[]*」|\[ターン\d回\]", "", text)
    text = re.sub(r"\[(.)(ハート|ブレード)\]", lambda found: f"[{_COLOURS[found[1]]}]", text)
    text = re.sub(r"(\[\w+\]、){4,}\[\w+\]", "", text)  # a list of the colours
    for run in re.findall(r"(?:\[\w+\])+", text):
        for icon, count in Counter(re.findall(r"\w+", run)).items():
            yield from [icon] * (icon in COLOURS) + [str(count)] * (count > 1)
    for number, bound in re.findall(r"(\d+)(?:[枚人つ個回色]|種類|コスト)?(以上|以下)?", text):
        if int(number) > 1:
            yield number + {"以上": " or more", "以下": " or less", "": ""}[bound]


def _of_script(script: str) -> Iterator[str]:
    yield from (words for words in _KEYWORDS.values() if re.search(rf"\b{words}d?\b", script))
    for token in VOCABULARY.tokens(script):
        if token.kind in ("group", "unit", "character"):
            yield token.text
        elif token.kind == "icon" and token.text[1:-1] in COLOURS:
            yield token.text[1:-1]
        elif token.kind in ("number", "signed") and abs(int(token.text)) > 1:
            bound = re.match(r" or (more|less|fewer)", script[token.start + len(token.text) :])
            yield token.text.lstrip("+-") + (bound[0].replace("fewer", "less") if bound else "")


def disagreement(card: Card, scripts: Sequence[str]) -> str:
    """Empty if they agree, or if the list is older than the card."""
    if card.number not in official_cards():
        return ""
    ours = {figure for script in scripts for figure in _of_script(script)}
    theirs = set(_of_text(official_cards()[card.number]["text"]))
    if (ours - theirs, theirs - ours) == _REWORDED.get(card.number, (set(), set())):
        return ""
    return f"{card}: only the scripts have {ours - theirs}, and only the text {theirs - ours}"
