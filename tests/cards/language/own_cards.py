"""The cards that the language's tests play with. A card's number is one letter."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace

from llgym import Card
from llgym.cards.catalogue import Catalogue, catalogue, use_catalogue


def _card(letter: str, name: str, group: str = "", unit: str = "", **facts) -> Card:
    kind = "live" if "score" in facts else "member"
    groups, units = ((tag,) if tag else () for tag in (group, unit))
    return Card(ord(letter), letter, kind, name, groups=groups, units=units, **facts)


def _with_ability(letter: str, name: str, script: str) -> Card:
    return _card(letter, name, cost=1, blades=0, abilities=(script,))


MEMBER = _card("X", "Xia", "Suns", "Dawn", cost=5, blades=1, hearts={"pink": 1})
LIVE = _card("X", "Extra", "Suns", score=2, needs={"pink": 1, "any": 1})
CAST = [
    _card("A", "Ann", "Suns", "Dawn", cost=2, blades=1, hearts={"pink": 1}, yell={"pink": 1}),
    _card("B", "Bea", "Suns", "Dusk", cost=4, blades=2, hearts={"red": 2}),
    _card("C", "Cat", "Moons", cost=9, blades=3, hearts={"pink": 1, "blue": 2}, yell={"blue": 1}),
    _card("F", "Filler", cost=1, blades=0),
    _card("L", "Hello", "Suns", score=1, needs={"any": 1}, yell={"wild": 1}),
    _card("M", "Hello Again", "Moons", score=3, needs={"pink": 2, "any": 3}, yell={"score": 1}),
    _card("G", "Goodbye", score=1),
    _with_ability("E", "Eve", "on enter: draw 1"),
    _with_ability("S", "Sue", "on live start: draw 1"),
    _with_ability("U", "Una", "on live success: draw 1"),
    _with_ability("V", "Val", "activate: draw 1"),
    _with_ability("K", "Kim", "always: this gains [blade]"),
    _with_ability("W", "Wen", "activate: wait 1 opposing member"),
    _with_ability("Z", "Zoe", "activate: wait another member"),
    _with_ability("R", "Rae", "activate: ready this"),
    _with_ability("P", "Pat", "activate: position change this"),
    _with_ability("D", "Dee", "activate: mill 1"),
    _with_ability("T", "Tia", "activate: take 1 card from your waiting room"),
    _with_ability("N", "Nia", "activate: put 1 energy under this, add 1 active energy"),
    _with_ability("Q", "Que", "activate: return 1 energy to the energy deck"),
    _with_ability("O", "Oda", "activate: put 1 live face up in your live zone"),
    _with_ability("Y", "Yui", "always: this gains [blade] for each Dusk member"),
    _with_ability(
        "H", "Hal", "on enter: may pay 2 energy: this gains 2 [blade] until the live ends"
    ),
    _with_ability(
        "J",
        "Joy",
        "activate: draw the total score of the cards in your success zone, "
        "mill the number of cards in your success zone",
    ),
    _with_ability("I", "Ivy", "activate: put 1 card from your waiting room on top of the deck"),
]


def scripted(script: str, index: int = 0) -> Card:
    """The card under test: a member, or a live if the script begins with `live `."""
    model = LIVE if script.startswith("live ") else MEMBER
    abilities = (script.removeprefix("live "),)
    return replace(model, id=100 + index, number=f"X{index}", abilities=abilities)


@contextlib.contextmanager
def playing_with(cards: list[Card]) -> Iterator[None]:
    """Only the cast and these cards exist, so that they compile quickly."""
    before = catalogue()
    use_catalogue(Catalogue([*CAST, *cards]))
    try:
        yield
    finally:
        use_catalogue(before)
