"""Rewrites the phrase reference and the coverage per set: python -m tools.card_tables"""

import inspect
from collections import defaultdict
from pathlib import Path

from llgym import Card
from llgym.cards.catalogue import official
from llgym.cards.language.grammar import PHRASES
from tools.observation_tables import table

MARK = "<!-- The rest is written by `python -m tools.card_tables`. -->\n"
FIRST = ("ability", "heading", "timing", "restriction", "happening", "clause", "effect", "test")


def phrase_reference() -> str:
    text = ""
    for category in (*FIRST, *sorted(PHRASES.keys() - FIRST)):
        text += f"\n### {category}\n\n"
        for _, template, meaning in PHRASES[category]:
            note = inspect.isfunction(meaning) and meaning.__doc__
            text += f"- `{template}`{f' — {note}' if note else ''}\n"
    return text


def coverage() -> str:
    sets: dict[str, list[Card]] = defaultdict(list)
    for card in official().by_id.values():
        sets[card.number.rpartition("-")[0]].append(card)
    rows: list[list[object]] = [
        [
            name,
            len(cards),
            sum(bool(card.abilities) or card.unscripted for card in cards),
            sum(len(card.abilities) for card in cards),
            sum(not card.unscripted for card in cards),
            sum(card.draft for card in cards),
        ]
        for name, cards in [*sorted(sets.items()), ("all", [*official().by_id.values()])]
    ]
    headings = ["set", "cards", "with abilities", "abilities", "playable", "from drafts"]
    drafts: list[list[object]] = [
        [name, ", ".join(serials)]
        for name, cards in sorted(sets.items())
        if (serials := sorted(card.number.rpartition("-")[2] for card in cards if card.draft))
    ]
    return table("By set", headings, rows) + table("From drafts", ["set", "cards"], drafts)


def updated_pages() -> dict[Path, str]:
    folder = Path(__file__).parents[1] / "docs"
    endings = {folder / "abilities.md": phrase_reference(), folder / "cards.md": coverage()}
    return {
        page: page.read_text("utf-8").partition(MARK)[0] + MARK + ending
        for page, ending in endings.items()
    }


if __name__ == "__main__":
    for page, text in updated_pages().items():
        page.write_text(text, "utf-8")
