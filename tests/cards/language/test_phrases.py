"""Every phrase of the language, played from the tables in this folder."""

from collections.abc import Iterator
from pathlib import Path

import pytest

from llgym.cards.catalogue import catalogue
from llgym.cards.compiler.printed import PrintedTables
from llgym.cards.language.grammar import PHRASES, Tree, parse
from tests.cards.language.own_cards import playing_with, scripted
from tests.cards.language.scenes import Scene


def _lines(name: str) -> list[str]:
    lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.split("|")]


def _effects() -> Iterator[list[str]]:
    script = ""
    for line in _lines("effects.txt"):
        if line.startswith(" "):
            yield [script, *_cells(line)]
        else:
            script = line


CONDITIONS = [
    (f"activate: if {condition}, pay 1 energy", holds, fails)
    for condition, holds, fails in map(_cells, _lines("conditions.txt"))
]
AMOUNTS = [(f"activate: draw {row[0]}", *row[1:]) for row in map(_cells, _lines("amounts.txt"))]
EFFECTS = list(_effects())
SCRIPTS = dict.fromkeys(row[0] for row in CONDITIONS + AMOUNTS + EFFECTS)
CARDS = {script: scripted(script, index) for index, script in enumerate(SCRIPTS)}


@pytest.fixture(autouse=True, scope="module")
def _own_cards():
    with playing_with(list(CARDS.values())):
        yield


def _change(script: str, position: str, reading) -> int:
    table = Scene(CARDS[script], position).table
    before = reading(table)
    table.activate(CARDS[script].number)
    return reading(table) - before


@pytest.mark.parametrize(("script", "holds", "fails"), CONDITIONS)
def test_condition(script, holds, fails):
    paid = [-_change(script, position, lambda t: t.active_energy) for position in (holds, fails)]
    assert paid == [1, 0]


@pytest.mark.parametrize(("script", "position", "there", "alone"), AMOUNTS)
def test_amount(script, position, there, alone):
    drawn = [_change(script, each, lambda t: len(t.hand)) for each in (position, "")]
    assert drawn == [int(there), int(alone)]


@pytest.mark.parametrize(("script", "position", "moves", "readings"), EFFECTS)
def test_effect(script, position, moves, readings):
    scene = Scene(CARDS[script], position)
    for move in moves.split():
        scene.move(move)
    expected = dict(reading.split("=") for reading in readings.split())
    assert {key: scene.read(key, len(value)) for key, value in expected.items()} == expected
    assert scene.table.asking is None or expected.keys() & {"offered", "options", "answers"}


def _phrases_in(part) -> Iterator[tuple[str, str]]:
    if isinstance(part, Tree):
        yield part.phrase.category, part.phrase.template
        part = part.parts
    for inner in part if isinstance(part, list) else ():
        yield from _phrases_in(inner)


def test_every_phrase_is_in_a_table():
    vocabulary = PrintedTables(catalogue()).vocabulary
    used = {*_phrases_in([parse(card.text, vocabulary) for card in CARDS.values()])}
    phrases = {(each.category, each.template) for some in PHRASES.values() for each in some}
    assert sorted(phrases - used) == []
