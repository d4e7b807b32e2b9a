"""The printed facts of the cards, and the files that hold them."""

import hashlib
import json

import pytest

import llgym
from llgym import CardError
from llgym.cards.card import read_cards
from llgym.cards.catalogue import Catalogue, official
from tests.support.reference_files import SHARED, needs_shared

# Trained agents depend on these ids. New cards take new ids and a new row; no row ever changes.
PINNED_IDS = {
    range(1, 1142): "11ab732e53f722ac09e9114633f3706ba6b409d17e41ed48b1f560e19d028024",
    range(1142, 1265): "ce9019b80306d0791990873ed6a8a4d8d512a683e2b83bc593295e45ad6c81fe",
    range(1265, 1324): "27ce913bea627385ac717ba6afe927163dc66b76e897143d9d6c7af7a9f8f41e",
}
ENGLISH = {
    "虹ヶ咲": "Nijigasaki",
    "蓮ノ空": "Hasunosora",
    "スリーズブーケ": "Cerise Bouquet",
    "みらくらぱーく!": "Mira-Cra Park!",
    "A・ZU・NA": "A.ZU.NA",
    "SaintSnow": "Saint Snow",
    "SunnyPassion": "Sunny Passion",
    "lilywhite": "lily white",
    "GuiltyKiss": "Guilty Kiss",
    "EdelNote": "Edel Note",
}
CARD_FILE = """format = 1
[[card]]
id = 4000
number = "FAN-001"
kind = "member"
name = "Alpaca"
cost = 2
blades = 1
hearts = { orange = 1 }
groups = ["μ's"]
"""


@needs_shared
def test_facts_equal_the_official_list():
    files = [SHARED / "official" / name for name in ("cards.jsonl", "new_cards.jsonl")]
    records = [json.loads(line) for file in files for line in file.read_text("utf-8").splitlines()]
    listed = {c.number for c in official().by_id.values() if c.id <= 1264}  # the rest are newer
    assert {r["number"] for r in records} == listed
    for record in records:
        card = llgym.card(record["number"])
        expected = {key: record.get(key) for key in ("kind", "cost", "blades", "score", "points")}
        expected |= {key: record.get(key, {}) for key in ("hearts", "needs", "yell")}
        for key in ("groups", "units"):
            expected[key] = tuple(ENGLISH.get(name, name) for name in record[key])
        expected["name_ja"] = record["name"]
        assert {key: getattr(card, key) for key in expected} == expected, card
        assert len(card.characters) == len(record.get("characters", ())), card
        for rarity in record["rarities"]:
            assert llgym.card(f"{card.number}-{rarity}") is card


def test_card_ids_never_change():
    assert set(official().by_id) == {card_id for ids in PINNED_IDS for card_id in ids}
    for ids, digest in PINNED_IDS.items():
        numbers = " ".join(official().by_id[card_id].number for card_id in ids)
        assert hashlib.sha256(numbers.encode()).hexdigest() == digest


def test_the_cached_cards_equal_those_of_the_files(tmp_path, monkeypatch):
    monkeypatch.setenv("LLGYM_CACHE_DIR", str(tmp_path))
    from_files = official.__wrapped__()
    monkeypatch.setattr("llgym.cards.catalogue.read_cards", None)
    assert repr(official.__wrapped__().by_id) == repr(from_files.by_id)


def test_an_unknown_number_names_the_nearest():
    with pytest.raises(CardError, match=r"PL!-sd1-O01.*Honoka Kosaka \(PL!-sd1-001\)"):
        llgym.card("PL!-sd1-O01")


def test_a_card_file_saved_by_notepad(tmp_path):
    (tmp_path / "own.toml").write_text(CARD_FILE, "utf-8-sig", newline="\r\n")
    [card] = read_cards(tmp_path / "own.toml")
    assert (card.id, card.cost, card.hearts, card.groups) == (4000, 2, {"orange": 1}, ("μ's",))


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("format = 1", "format = 2", "format = 1"),
        ("[[card]]", "[card]", r"\[\[card\]\] tables"),
        ("cost = 2", "cost = ", "line 7"),
        ("cost = 2", "", "FAN-001: missing cost"),
        ("cost = 2", "cost = -1", "cost must be a whole number"),
        ("cost = 2", "cost = true", "cost must be a whole number"),
        ("cost = 2", "cost = 2\nscore = 1", "a member has no score"),
        ("cost = 2", "cost = 2\ndraft = 1", "draft must be true or false"),
        ("member", "energy", "kind must be"),
        ("4000", "4096", "id must be 1 to 4095"),
        ("orange", "teal", "hearts must be .* pink"),
        ("Alpaca", r"\u001b[2J", "name must be one line"),
        ('["μ\'s"]', '"Aqours"', "groups must be a list"),
    ],
)
def test_a_bad_card_file_is_explained(tmp_path, right, wrong, message):
    (tmp_path / "own.toml").write_text(CARD_FILE.replace(right, wrong), "utf-8")
    with pytest.raises(CardError, match=r"own\.toml: .*" + message):
        read_cards(tmp_path / "own.toml")


def test_a_missing_card_file_is_explained(tmp_path):
    with pytest.raises(CardError, match=r"absent\.toml"):
        read_cards(tmp_path / "absent.toml")


@pytest.mark.parametrize(("right", "wrong"), [("4000", "163"), ("FAN-001", "pl!-SD1-001-R")])
def test_an_id_or_number_is_used_once(tmp_path, right, wrong):
    (tmp_path / "own.toml").write_text(CARD_FILE.replace(right, wrong), "utf-8")
    with pytest.raises(CardError, match="same id or number"):
        Catalogue([*official().by_id.values(), *read_cards(tmp_path / "own.toml")])
