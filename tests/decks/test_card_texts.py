"""Files of card texts, which are read as the tables of decks are."""

import json

import pytest

from llgym import card
from llgym.cards.catalogue import catalogue
from llgym.decks.card_texts import read_texts
from llgym.text.errors import error_text

A, B = "PL!-sd1-001", "PL!-sd1-002"
# Neither its widths, its blank line nor the card that it names may be touched.
TEXT = f"［登場］１枚、引く; ×2, ー\n\n# {B}"
CELL = f'"{TEXT}"'


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "texts").write_text(text, "utf-8")
        return read_texts(tmp_path / "texts")

    return read


@pytest.mark.parametrize(
    "text",
    [
        f"Number,Text\n{A},{CELL}\n{B},\n",
        f"number, text\n{A}, {CELL}\n{B}\n",
        f"```csv\nnumber,text\n{A},{CELL}\n```\n",
        f"text;name;number\n{CELL};穂乃果;{A}-SD\n",
        f"[My texts],\n,\nnumber,text\nMembers,\n{A},{CELL}\n# the end\n",
        f"sep=;\nnumber;text\n{A};{CELL}\n",
        f"カード番号,テキスト\nＰＬ！ーｓｄ１ー００１,{CELL}\n",
        f"card_no\tability\n{A}\t{CELL}\nLL-E-001\tenergy\n",
        f"number,effect,text\n{A},draw,{CELL}\n",
        f"number,text,number,text\n{B},,{A},{CELL}\n",
        json.dumps({A: TEXT, B: None}),
    ],
    ids=lambda text: ascii(text[:24]),
)
def test_texts_as_people_save_them(read, text):
    assert read(text) == {card(A).id: TEXT}


GOOD = json.dumps({"number": A, "text": "a"})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"number,text\n{A},a\nPL!-sd1-O02,b\n", "line 3: unknown card number"),
        (f'number,text\n{A},"a\n\nb"\nEli,c\n', "line 5: no card number"),
        (f"number,text\n{A},draw 1, then discard 1\n", "line 2: 3 cells under 2 headings"),
        (f"number,text\n{A},draw 1\nthen discard 1\n", "line 3: .* is no row"),
        (f'number,text\n{A},"a\n{B},b\n', "line 2: unbalanced quotes"),
        (f"{B},b\nnumber,text\n{A},a\n", "line 1: .* is above the header"),
        (f"number,text_en,text_ja\n{A},a,b\n", "line 1: the columns"),
        (GOOD + '\n\n{"number": "PL!-sd1-O02", "text": "b"}', "line 3: unknown card number"),
        (GOOD + '\n{"number": ', "line 2: not valid JSON"),
        (f'[{GOOD}, {{"text": "b"}}]', "entry 2: expected a"),
        (f'[{GOOD}, {{"number": "{B}", "text": ["b"]}}]', "entry 2: expected a"),
        ("number,text\n" + "a,b\n" * 50_000, "more than 50,000 rows"),
        (" " * (11 << 20), "over 10 MB"),
    ],
    ids=lambda text: ascii(text[:30]),
)
def test_no_row_is_dropped_in_silence(read, text, cause):
    with pytest.raises(ValueError, match=cause) as caught:
        read(text)
    assert not error_text(caught.value, "ja").isascii()


def test_every_printing_of_the_whole_pool_is_read(read):
    cards, text = catalogue().by_id, "あ、" * 150
    texts = {f"{entry.number}-{rarity}": text for entry in cards.values() for rarity in "NRP"}
    table = "number,text\n" + "".join(f"{number},{text}\n" for number in texts)
    assert read(table) == read(json.dumps(texts)) == dict.fromkeys(cards, text)
