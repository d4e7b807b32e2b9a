"""Cards, lines and prompts as the board in a browser takes them: plain values, in one language."""

import functools
import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from msgspec.structs import asdict, replace

from llgym.cards.card import COLOURS, YELL_ICONS, Card
from llgym.core.codes import AREAS
from llgym.decks.field import shipped_titles
from llgym.game.positions.writer import PHASES
from llgym.scene.events import Event, HeartsChecked, Yelled
from llgym.scene.prompts import Question
from llgym.text.coaching import changes_text
from llgym.text.narration import Line
from llgym.text.prompts import question_text
from llgym.text.scripts import script_text
from llgym.text.words import Words
from llgym.utils.paths import DATA, PACKAGE

PARTS = Path(__file__).parent / "page_parts"
LANGUAGES = ("en", "ja")
Json = dict[str, Any]
_GAME_TERMS: dict[str, Iterable[str]] = {
    "icon": (*YELL_ICONS, "any"),
    "area": AREAS,
    "phase": PHASES.values(),
}


@functools.cache
def page_words(language: str) -> dict[str, str]:
    """The page's own words and the game's terms that it needs, by "section.key"."""
    own = tomllib.loads((PACKAGE / "text" / "pages" / f"{language}.toml").read_text("utf-8"))
    words = Words(language)
    terms = {part: {n: words.term(part, n) for n in names} for part, names in _GAME_TERMS.items()}
    terms["deck_title"] = {name: titles[language] for name, titles in shipped_titles().items()}
    sections = (own | terms).items()
    return {f"{part}.{key}": text for part, texts in sections for key, text in texts.items()}


def agent_title(name: str, language: str) -> str:
    """What a page calls an agent that ships, such as champion-2. Other names stay as they are."""
    own = page_words(language)
    return re.sub(r"^[a-z]+(?=(-\d+)?$)", lambda kind: own.get(f"agent.{kind[0]}", kind[0]), name)


def agent_titles(names: tuple[str, str], language: str) -> tuple[str, str]:
    return agent_title(names[0], language), agent_title(names[1], language)


@functools.cache
def _printings() -> dict[str, str]:
    """Each official number with a rarity, spelt as the official card list spells it."""
    sets = tomllib.loads((DATA / "rarities.toml").read_text("utf-8"))
    return {
        f"{name}-{serial}": f"{name}-{serial}-{rarity.replace('+', '＋')}"
        for name, rarities in sets.items()
        for rarity, serials in rarities.items()
        for serial in serials.split()
    }


def card_json(card: Card, words: Words) -> Json:
    return vars(card) | {
        "name": words.name(card.number),
        "names": list(dict.fromkeys(filter(None, [words.name(card.number), card.name_ja]))),
        "teams": [words.term("group", name) for name in card.groups]
        + [words.term("unit", name) for name in card.units],
        "abilities": [script_text(script, words) for script in card.abilities],
        "printing": _printings().get(card.number),
    }


def lines_json(lines: Iterable[Line], names: tuple[str, str], words: Words) -> list[Json]:
    return [
        asdict(line) | ({} if line.kind == "turn" else {"text": line.told(names, words).strip()})
        for line in lines
    ]


def prompt_parts(question: Question, words: Words) -> Json:
    """A prompt as the page sets it out: what is asked, apart from the ability that asks."""
    asks = question_text(replace(question, card=None), words)
    return {"asks": asks, "ability": script_text(question.script, words)}


def spotlight_of(event: Event) -> Json | None:
    """What the board shows at large while this event is the latest."""
    if isinstance(event, Yelled):
        return asdict(event) | {"kind": "yell"}
    if isinstance(event, HeartsChecked):
        had = Counter(event.stage) + Counter(event.yell)
        return asdict(event) | {"kind": "check"} | shortfall(event.needs, had)
    return None


def shortfall(needs: Mapping[str, int], had: Counter[str]) -> Json:
    """How many more hearts would have done, and the colours that lack before wild ones count."""
    lacking = Counter({colour: needs.get(colour, 0) for colour in COLOURS}) - had
    missing = max(0, lacking.total() - had["wild"], sum(needs.values()) - had.total())
    return {"missing": missing, "lacking": dict(lacking) if lacking.total() > had["wild"] else {}}


def review_json(review: Any) -> Json:
    """What the graph and the marks need of an `llgym.review`."""
    fields = ("frame", "player", "best", "win_chance", "loss", "mark")
    moves = [{name: getattr(move, name) for name in fields} for move in review.moves]
    for shown, move in zip(moves, review.moves, strict=True):
        if move.mark:
            shown["why"] = {each: changes_text(move.changes, Words(each)) for each in LANGUAGES}
    totals = ({"given_up": review.given_up[side], "luck": review.luck(side)} for side in range(2))
    players = [
        {key: {"value": total.value, "margin": total.margin} for key, total in side.items()}
        for side in totals
    ]
    return {"agent": review.agent, "moves": moves, "players": players}
