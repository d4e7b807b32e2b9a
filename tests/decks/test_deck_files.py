"""Deck files in the forms that players have."""

import io
import json
import re
from itertools import zip_longest

import pytest

import llgym
from llgym import Deck, DeckError, card
from llgym.cards.catalogue import catalogue, number_key
from llgym.decks.legality import energy_numbers
from tests.support.reference_files import SHARED, needs_shared

# One of its lives, "365 Days", has a name that starts like a count.
CARDS = Deck.load("muse").cards | {"PL!-sd1-022": 0}
CARDS |= {next(c.number for c in catalogue().by_id.values() if c.name == "365 Days"): 2}
DECK = Deck(CARDS)
FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)} | {0x20: 0x3000}


def rows(template):
    return "".join(
        template.format(n=number, c=copies, en=card(number).name, ja=card(number).name_ja) + "\n"
        for number, copies in DECK.cards.items()
    )


def side_by_side(left, right, between=",", first="member"):
    sides = [
        [form.format(n=n, c=c) for n, c in DECK.cards.items() if (card(n).kind == first) == is_left]
        for form, is_left in ((left, True), (right, False))
    ]
    blanks = [re.sub(r"[^,\t]", "", form) for form in (left, right)]
    return "".join(f"{a or blanks[0]}{between}{b or blanks[1]}\n" for a, b in zip_longest(*sides))


LIST = rows("{c} x {n}")
AFTER_LIST = f"line {len(DECK.cards) + 1}"
YAML = "player_name: 無敵\nmain_deck:\n  members:\n" + rows(
    "    - card_code: {n}-R+ # {ja}\n      count: {c}"
)
JSON = json.dumps(
    {
        "title": "無敵",
        "list": [{"card_number": f"{n}-R＋", "num": c} for n, c in DECK.cards.items()],
        "sub_list": [{"card_number": "PL!HS-PR-013-PR", "num": 12}],
    },
    ensure_ascii=False,
    indent=1,
)
PAGE = "<!DOCTYPE html><h2>デッキ名「無敵」のデッキ</h2>" + rows(
    '<img title="{n}-P : {ja}"><span title="{n}-P : {ja}" class="card-ctrl card-detail"></span>'
    '<span class="num">{c}</span><!---->'
)


@pytest.fixture
def load(tmp_path):
    def load(content, encoding="utf-8"):
        path = tmp_path / "my deck.txt"
        path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
        return Deck.load(path)

    return load


@pytest.mark.parametrize(
    "template",
    [
        "{n}-SD x {c}",
        "{n}-R＋x{c}",
        "{n}x{c}",
        "{c}x{n}-NEW",
        "{c}X {n} {en}",
        "{c} {n} {en}",
        "{n} {ja} ×{c}",
        "{n}×{c} {en}",
        "{n} {ja} {c}枚",
        "{n}*{c}",
        "{n} ({c})",
        "{n},{c}",
        "{c}\t{n}\tSD",
        "- **{n}**: {c}",
        "1. {n} x {c}",
        "{n} x {c} // cut 1 for PL!-bp3-001?",
        "{n} x {c} # was x 3",
        "\u200b{n}\u00a0x {c}",
    ],
)
def test_list_spellings(load, template):
    assert load(rows(template)) == DECK


@pytest.mark.parametrize(
    "text",
    [
        LIST.upper(),
        LIST.translate(FULL_WIDTH),
        LIST.replace("-", "‑"),
        LIST.replace("\n", "\r"),
        f"[Finals 2026-08-12]\nMembers x 48\n\n{LIST}\nTotal: 60\n# 4 x PL!-bp3-001\n",
        LIST + "LL-E-001-SD x 10\nLL-PR-007-PRLoveLive!Days\nPL!-bp5-E01-PE＋",
        "".join(f"{n} {card(n).name}\n" * copies for n, copies in DECK.cards.items()),
        "count\tcard_no\trarity\n" + rows("{c}\t{n}\tP+"),
        "Finals,,\n,,\nCard,Cost,Qty\n" + rows("{n},11,{c}.0") + ",,\nTotal,,60\n",
        "カード番号;コスト;枚数\n" + rows('"{n}";2;"{c}"'),
        "number,note,count\n" + rows('{n},"good, with\nPL!-bp3-001 x 2",{c}'),
        "番号,コスト,投入枚数\n" + rows("{n},11,{c}"),
        "番号,枚数（枚）,コスト\n" + rows("{n},{c},11"),
        "番号,枚数,所持数\n" + rows("{n},{c},9"),
        "num,name,count\n" + rows('{n},"{en}",{c}'),
        LIST.replace("-", "ー"),
        LIST.replace("-", "ｰ"),
        "Deck 2\n" + "".join(f"{n} コスト11\n" * copies for n, copies in DECK.cards.items()),
        "メンバー,,,ライブ,\n番号,枚数,,番号,枚数\n" + side_by_side("{n},{c},", "{n},{c}"),
        "Qty\tMember\tQty\tLive\n" + side_by_side("{c}\t{n}\t", "{c}\t{n}", ""),
        "live,count,note,name,member,cost,count\n"
        + side_by_side("{n},{c},for PL!-bp3-001", "a,{n},11,{c}", first="live"),
        "Members,,Lives,\n" + side_by_side("{n},{c}", "{n},{c}"),
        side_by_side("{c},{n}", "{c},{n}"),
        "| card | cost | count |\n|---|---|---|\n" + rows("| {n} | 9 | {c} |"),
    ],
    ids=lambda text: ascii(text[:16]),
)
def test_lists_and_tables(load, text):
    deck = load(text)
    assert (deck, deck.name) == (DECK, "my deck")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
@pytest.mark.parametrize(
    "text",
    [YAML, JSON, f"```json\n{JSON}\n```", PAGE, "# name: 無敵\n番号,枚数\n" + rows("{n}-R＋,{c}")],
    ids=["yaml", "json", "fenced", "page", "csv"],
)
def test_named_forms_as_windows_saves_them(load, text, encoding):
    deck = load(text.replace("\n", "\r\n"), encoding)
    assert (deck, deck.name) == (DECK, "無敵")


def test_accented_utf8_is_not_taken_for_shift_jis(load):
    assert load(JSON.replace("無敵", "Zoë Bägî-çü").replace("＋", "")).name == "Zoë Bägî-çü"


def items(number, count):
    return [{number: n, count: c} for n, c in DECK.cards.items()]


ONE_BY_ONE = [f"{n}-P" for n, c in DECK.cards.items() for _ in range(c)]
JSON_SHAPES = {
    "plain map": DECK.cards,
    "recipes": [{"name": "", "deck": DECK.cards}, {"name": "not begun", "deck": {}}],
    "decklist": {"name": None, "main_deck": items("card_code", "quantity"), "energy_deck": []},
    "card list": {"version": 3, "decks": [{"cards": items("baseCardId", "count")}]},
    "card list 1": {"version": 1, "deck": items("baseCardId", "count")},
    "one by one": [{"main": ONE_BY_ONE, "energy": ["LL-E-001-SD"] * 12}],
}


@pytest.mark.parametrize("shape", JSON_SHAPES)
def test_json_shapes(load, shape):
    deck = load(json.dumps(JSON_SHAPES[shape]))
    assert (deck, deck.name) == (DECK, "my deck")


@pytest.mark.parametrize("text", [JSON, PAGE], ids=["json", "page"])
def test_a_title_loses_its_entities(load, text):
    assert load(text.replace("無敵", "μ&#039;s &amp; co")).name == "μ's & co"


def test_a_file_of_several_decks_is_a_field_or_one_is_chosen(tmp_path):
    muse, path = Deck.load("muse"), tmp_path / "my #decks.json"
    path.write_text(json.dumps([{"name": "No. #1", "deck": DECK.cards}, {"deck": muse.cards}]))
    assert llgym.field(path) == [DECK, muse]
    assert [Deck.load(f"{path}#{which}") for which in ("No. #1", 1, 2)] == [DECK, DECK, muse]
    assert llgym.arena(path, games=2, backend="python").names == ["No. #1", "my #decks#2"]
    with pytest.raises(DeckError, match=r'#1 "No. #1", #2 .* as in .*json#1'):
        Deck.load(path)
    with pytest.raises(DeckError, match='no decks are called "3": #1'):
        Deck.load(f"{path}#3")
    path.write_text(json.dumps([{"deck": muse.cards}, {"deck": {"PL!-sd1-001": 4}}]))
    assert Deck.load(f"{path}#1") == muse
    with pytest.raises(DeckError, match="json#2: 2 problems"):
        llgym.field(path)


def test_standard_input_can_be_loaded_again(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(LIST.encode("utf-16"))))
    assert Deck.load("-") == Deck.load("-") == DECK


@pytest.mark.parametrize(("form", "key"), [("decklist", "main_deck"), ("card-list", "decks")])
def test_other_tools_forms_are_read_back(tmp_path, form, key):
    Deck(CARDS, "無敵").save(tmp_path / "out", form)
    assert key in json.loads((tmp_path / "out").read_bytes())
    assert (deck := Deck.load(tmp_path / "out"), deck.name) == (DECK, "無敵")


REFUSALS = [
    (LIST + "PL!-sd1-O01 x 1", AFTER_LIST + r': unknown.*"PL!-sd1-O01".*\(PL!-sd1-001\)'),
    (LIST + "PL-sd1-001", AFTER_LIST + ": unknown"),
    (LIST + "4 x Honoka", AFTER_LIST + ": no card number"),
    (LIST + "PL!-bp3-001 PL!-bp3-002", AFTER_LIST + ": expected one card"),
    (LIST + "PL!-bp3-001,2,4", AFTER_LIST + ": unclear count"),
    (LIST + "PL!-bp3-001 x four", AFTER_LIST + ": unclear count"),
    (LIST + "PL!-bp3-001 x -1", AFTER_LIST + ": .* needs a count"),
    (LIST + "PL!-bp3-001 x 1.5", AFTER_LIST + ": .* needs a count"),
    ("card,count\nPL!-bp3-001,\n", "line 2: .* needs a count"),
    ("card,count\nHonoka,4\n", "line 2: no card number"),
    ("card,card,count\nPL!-bp3-001,PL!-bp3-002,4\n", "line 2: expected one card"),
    ("PL!-bp3-001,PL!-bp3-002,4\n", "line 1: expected one card"),
    ("card,枚数,枚数\nPL!-bp3-001,4,2\n", "line 1: the columns .* two values"),
    ("card,count\nPL!-bp3-001,4\nHonoka,four\n", "line 3: no card number"),
    ("PL!-bp3-001 4枚\n穂乃果 4枚\n", "line 2: no card number"),
    ("PL!-bp3-001 三枚\n", "line 1: unclear count"),
    ('card,count\nPL!-bp3-001,"4\n' + LIST, "line 2: unbalanced quotes"),
    (YAML + "energy_deck:\n  - {card_code: LL-E-001, count: 3}", "3 energy cards"),
    ("main_deck:\n  - {card_code: PL!-x, count: 4}", "line 2: unknown"),
    ("main_deck:\n  - {code: PL!-sd1-001, count: 4}", "line 2: expected card_code"),
    ("main_deck:\n\t- a", "line 2: not valid YAML"),
    (JSON.replace('"num": 12', '"num": 13'), "13 energy cards"),
    (JSON.replace('"num": 12', '"n": 12'), "sub_list entry 1: expected"),
    (JSON[:-9], "not valid JSON"),
    ("// mine\n" + JSON, "not valid JSON"),
    ("/* mine */\n" + json.dumps(DECK.cards), "not valid JSON: .* line 1"),
    ('{"list": 4}', "must be a list"),
    ('{"cards": []}', "no cards found"),
    ('{"colours": ["pink"]}', "no deck in this JSON"),
    ("[[1]]", "a JSON object for each deck"),
    (PAGE + '<span class="card-detail" title="PL!-bp3-001 : a">', "on the page: .* needs a count"),
    ("<html><body>Loading</body></html>", "no Deck Log cards"),
    ("", "no cards found"),
    (b"PK\x03\x04\x00\x00\xff\x81", "not text"),
]


@pytest.mark.parametrize(("content", "message"), REFUSALS, ids=[m for _, m in REFUSALS])
def test_a_fault_is_named_with_its_place(load, content, message):
    with pytest.raises(DeckError, match=message):
        load(content)


ALIAS_BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
ABSURD = {
    "over 5 MB": " " * 5_000_001,
    "nested too deeply": '{"list": ' + "[" * 400_000,
    "500,000 lists": "[" + "[]," * 500_000 + "[]]",
    "too deeply": "main_deck: " + "[" * 90_000,
    "100,000 characters": "main_deck: " + "a " * 50_000,
    "aliases": ALIAS_BOMB + "main_deck: *a40",
    "too many values": "main_deck:\n" + "- a\n" * 20_000,
    "too many for one deck": "PL!-zz9-999\n" * 1000,
    "200 decks": "[" + "{}," * 1000 + "{}]",
    "no Deck Log cards": "<html>" + "<a " * 1_000_000,
    "201 problems": "".join(f"PL!-zz{n}-999\n" for n in range(199)),
    "2000 lines": "a\n" * 1_000_000,
    "1000 columns": "1" * 4_000_000,
}


@pytest.mark.parametrize("message", ABSURD)
def test_absurd_files_are_refused_in_a_few_lines(load, message):
    with pytest.raises(DeckError, match=message) as caught:
        load(ABSURD[message])
    assert len(str(caught.value)) < 3000


def test_control_characters_stay_text(load):
    assert load(JSON.replace("無敵", r"\u001b[2J\u202e\ud800")).name == r"\x1b[2J\u202e\ud800"
    with pytest.raises(DeckError) as caught:
        load(LIST + "4 x \x1b]0;title\x07\x9b")
    assert r"\x1b]0;title\x07\x9b" in str(caught.value)
    assert str(caught.value).isprintable()


@needs_shared
def test_real_players_files():
    folder = SHARED / "decks"
    decks = {path.name: Deck.load(path) for path in (folder / "players").iterdir()}
    assert decks["decklog_bandeck.html"] == decks["bandeck.txt"]
    saved = {deck for path in (folder / "json").iterdir() for deck in llgym.field(path)}
    assert saved == {Deck.load("mira_cra_10"), Deck.load("aqours_bp5")}
    with pytest.raises(DeckError, match="50 member cards"):
        Deck.load(folder / "illegal" / "fifty_members.txt")


@needs_shared
def test_built_in_decks_match_their_sources():
    sources = [*SHARED.glob("decks/starters/*.txt"), *SHARED.glob("decks/players/*_cup.txt")]
    built_in = {name: Deck.load(name) for name in Deck.built_in()}
    assert built_in == {path.stem: Deck.load(path) for path in sources}


@needs_shared
def test_energy_numbers_match_the_official_list():
    printings = (SHARED / "official" / "energy_printings.txt").read_text("utf-8").split()
    unlisted = ("-bp8-", "pl!-pb2-")  # sets that are newer than the list
    listed = {key for key in energy_numbers() if not any(name in key for name in unlisted)}
    newer = listed - set(map(number_key, printings))
    assert listed >= set(map(number_key, printings))
    assert len(newer) == 21 and all("-pr-" in key or "s-cl1-" in key for key in newer)


def test_no_number_is_both_energy_and_a_card():
    assert not energy_numbers().keys() & catalogue().by_key.keys()
