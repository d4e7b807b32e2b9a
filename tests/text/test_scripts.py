"""Abilities in Japanese, composed from the phrases of their scripts."""

import re
import tomllib

import pytest

from llgym.cards.card import Card
from llgym.cards.catalogue import Catalogue, official
from llgym.cards.compiler.cache import compiled_cards
from llgym.cards.language.grammar import PHRASES
from llgym.text.scripts import ABILITIES, Composer, script_text
from llgym.text.words import ENGLISH, Words

JAPANESE = Words("ja")
WORDINGS = tomllib.loads((ABILITIES / "ja.toml").read_text("utf-8"))["phrases"]


def test_every_phrase_has_a_wording_that_says_all_its_parts():
    templates = {name: {each.template for each in some} for name, some in PHRASES.items() if some}
    assert {category: set(entries) for category, entries in WORDINGS.items()} == templates
    for template, entry in (pair for entries in WORDINGS.values() for pair in entries.items()):
        parts = re.findall(r"\{.*?}|<.*?>", template)
        needed = {str(place) for place, part in enumerate(parts) if part[0] == "{"}
        for wording in [entry] if isinstance(entry, str) else entry.values():
            assert set(re.findall(r"\{(\d)", wording)) == needed, template
        for choice in (part for part in parts if "|" in part):
            assert {word.removesuffix("(s)") for word in choice[1:-1].split("|")} == set(entry)


def test_every_ability_and_option_is_all_japanese_and_keeps_its_numbers():
    compiled, cards = compiled_cards(official()), official().by_id.values()
    names = {name for card in cards for name in (card.name_ja, *card.groups, *card.units) if name}
    named = re.compile("|".join(map(re.escape, sorted(names, key=len, reverse=True))))
    for script in {
        *compiled.texts,
        *(text for text, _ in compiled.steps.values()),
        *(text for texts in compiled.options.values() for text in texts),
    }:
        text = script_text(script, JAPANESE)
        assert not re.search(r"[A-Za-z<>{}\[\]]", named.sub("", text)), script
        assert set(re.findall(r"\d+", script)) <= set(re.findall(r"\d+", text)), script


@pytest.mark.parametrize(
    ("script", "text"),
    [
        (
            "on enter: may discard 1: look at top 3, take 1, discard the rest",
            "登場時：手札のカード1枚を控え室に置いてもよい → "
            "デッキの上から3枚見て、その中のカード1枚を手札に加え、残りを控え室に置く。",
        ),
        (
            "activate, once per turn: pay 2 energy: wait 1 opposing member with cost 4 or less",
            "起動（1ターンに1回）：エネルギーを2枚支払う → "
            "相手の、コストが4以下のメンバー1人をウェイトにする。",
        ),
        (
            "on enter: your opponent waits 1 member, ready 1 member",
            "登場時：相手は自身のメンバー1人をウェイトにし、自分のメンバー1人をアクティブにする。",
        ),
        (
            "always: while you have no other members, this gains 2 [red]",
            "常時：自分のほかのメンバーがいないあいだ、このカードは赤ハート2つを得る。",
        ),
        (
            "on live success: if there are 2 or more members in your waiting room, draw 1. draw 2",
            "ライブ成功時：自分の控え室にメンバーが2枚以上ある場合、カードを1枚引く。カードを2枚引く。",
        ),
        (
            "on live start: this needs 1 fewer [any] for every 2 members without abilities",
            "ライブ開始時：自分の、能力を持たないメンバー2人につき、"
            "このカードに必要な任意色ハートを1つ減らす。",
        ),
    ],
)
def test_a_users_script_is_composed_too(script, text):
    cards = Catalogue([Card(3500, "MY-001", "member", "Mine", abilities=(script,))])
    assert Composer("ja", cards).every_script()[script] == text


def test_english_and_a_script_of_no_card_stay_as_they_are():
    assert script_text("on enter: draw 1", ENGLISH) == "on enter: draw 1"
    assert script_text("on enter: sing", JAPANESE) == "on enter: sing"
