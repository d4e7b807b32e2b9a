"""Files of the cards that a player owns. No totals check them, so nothing may be guessed."""

import json

import pytest

from llgym import DeckError
from llgym.cards.catalogue import catalogue
from llgym.decks.collection import read_collection
from llgym.decks.legality import energy_numbers
from llgym.text.errors import error_text

A, B, C = "PL!-sd1-001", "PL!-sd1-002", "PL!-sd1-003"
OWNED = {A: 3, C: 1}


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "binder").write_text(text, "utf-8")
        return read_collection(tmp_path / "binder")

    return read


@pytest.mark.parametrize(
    "heading",
    ["count", "枚数", "所持数", "所持枚数", "owned", "Have", "Qty.", "Copies owned", "枚数（枚）"],
)
def test_a_blank_count_is_zero(read, heading):
    assert read(f"number,{heading}\n{A},3\n{B},\n{C},1\n") == OWNED
    assert read(f"number\t{heading}\tcost\n{A}\t3\t11\n{B}\t\t2\n{C}\t1\t13\n") == OWNED
    assert read(f"number,{heading}\n{A},\n{B},\n") == {}
    assert read(f"number,{heading}\n{A}\n{B}\n") == {}


@pytest.mark.parametrize(
    "text",
    [
        f"{A} 所持3\n{B} 所持0\n{C} 所持1枚\n",
        f"{A} have: 3\n{C} owned=1\n",
        f"{A}-SD Honoka Kosaka\n- {A} 穂乃果\n{A} (SD)\n**{C}**\n",
        f"{A},3\n{B},\n{C},1\n",
        f"number  所持数\n{A}  3\n{B}\n{C}  1\n",
        f"Card count\n{A} x 3\n{C}\n",
        f"number,name\n{A},Honoka\n{A},Honoka\n{A},Honoka\n{C},Kotori\n",
        f"number,所持数,枚数\n{A},3,4\n{B},,4\n{C},1,4\n",
        f"number,cost,count\n{A},11,3\n{B},2\n{C},13,1\n",
        f"sep=;\nBinder 2\n;\nnumber;count\nMembers;4\n{A};2\n{A}-P;x1\n{C};1枚\nTotal;4\n",
        f"number,count\n{A},3\n{C},1\nLL-E-001,120\n,124\n",
        f"name,number,count\n#N/A,{A},3\n#Eli,{B},4\n#REF!,{C},1\n",
        f"number,count,number,count\n{A},3,{C},1\n{B},,,\n",
        json.dumps({A: 3, B: None, C: 1}),
        json.dumps(
            [{"number": A, "owned": 3}, {"number": B, "owned": ""}, {"number": C, "qty": 1}]
        ),
        json.dumps({"decks": [{"cards": {B: 4}}], "inventory": OWNED}),
        json.dumps({"inventory": [{"cardId": f"{n}-SD", "count": c} for n, c in OWNED.items()]}),
    ],
    ids=lambda text: ascii(text[:24]),
)
def test_collections_as_people_keep_them(read, text):
    assert read(text) == OWNED


def test_one_may_own_a_great_many_copies(read):
    assert read(f"{A} x 250") == {A: 250}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *((f"card,count\n{A},{n}\n", "needs a count") for n in ("x", "○", "2+", "1.5", "-1")),
        *((f"{C} 1\n{A} {n}\n", "unclear count") for n in ("none", "なし", "三枚", "cost 11")),
        *((f"{C} 1\n{line}\n", "no card number") for line in ("Eli 7", "絵里 5枚", "sd1-001")),
        *((f"card,count\n{row}\n", "no card number") for row in ("Honoka,7", "Eli,many", ",7")),
        (f"number,Stück\n{A},\n", "unclear count"),
        (f"number,cost\n{A},11\n", "unclear count"),
        (f"{C},1\n{A}\n", "unclear count"),
        (f"number,name,count\n{A},3\n", "2 cells under 3 headings"),
        (f"number,name,cost,count\n{A},Kosaka, Honoka,11,3\n", "5 cells under 4 headings"),
        ("number,count\nPL!-sd1-O01,\n", "unknown card number"),
    ],
    ids=ascii,
)
def test_what_cannot_be_read_is_named_by_its_line(read, text, cause):
    with pytest.raises(DeckError, match=f"binder: line 2: .*{cause}") as caught:
        read(text)
    assert "2行目" in (japanese := error_text(caught.value, "ja")) and cause not in japanese


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f'{{"{A}": 2, "{A}": 1}}', "listed twice"),
        (f"main_deck:\n- {{card_code: {A}, owned: 2}}", "line 2: expected card_code and count"),
        ("a shopping list\n", "no cards found"),
        (f"{A}\n" * 30_001, "over 30,000 lines"),
        (json.dumps({"cards": [A] * 30_001}), "more than 30,000 entries"),
        (("a," * 2000 + "\n") * 300, "500,000 cells"),
    ],
    ids=range(6),
)
def test_files_that_are_refused_whole(read, text, cause):
    with pytest.raises(DeckError, match=cause):
        read(text)


def test_no_name_is_taken_for_a_count(read):
    cards = catalogue().by_id.values()
    text = "".join(f"{c.number} {name}\n" for c in cards for name in (c.name, c.name_ja))
    assert read("Binder of December 31, 2026\n" + text) == {c.number: 2 for c in cards}


def lines(form, top=""):
    return lambda counts: top + "".join(form.format(*pair) for pair in counts.items())


@pytest.mark.parametrize(
    "written",
    [
        json.dumps,
        lambda counts: json.dumps([{"card_number": n, "num": c} for n, c in counts.items()]),
        lines("{},a name,11,{}\n", "number,name,cost,count\n"),
        lines("{} x {}\n"),
        lines("  - card_code: {}\n    count: {}\n", "main_deck:\n"),
    ],
    ids=["map", "objects", "csv", "list", "yaml"],
)
def test_every_printing_of_the_whole_pool_is_read(read, written):
    numbers = [entry.number for entry in catalogue().by_id.values()]
    every = [*numbers, *energy_numbers().values()]
    counts = {f"{number}-{rarity}": 2 for number in every for rarity in ("R", "P+", "SEC", "N")}
    assert read(written(counts)) == dict.fromkeys(numbers, 8)
