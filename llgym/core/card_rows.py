"""How a card appears in an observation. Each mode uses the first 8, 16, 24 or 56 values."""

import types
from typing import Any, NamedTuple

from llgym.core.codes import Does, Kind
from llgym.core.records import code_names


class Field(NamedTuple):
    """Part of an observation. A float32 observation holds the uint8 value divided by `unit`."""

    name: str
    size: int
    unit: float
    meaning: str


def offsets(fields: tuple[Field, ...]) -> Any:
    """Where each field starts, by its name in capitals, and their whole SIZE."""
    namespace = types.ModuleType("offsets")
    start = 0
    for field in fields:
        setattr(namespace, field.name.upper(), start)
        start += field.size
    vars(namespace)["SIZE"] = start
    return namespace


def one_each(namespace: Any, skip: int = 0) -> str:
    return ", ".join(list(code_names(namespace).values())[skip:]).replace("_", " ")


CARD_ID = Field("card_id", 2, 256, "the card's id: 256 times the first value, plus the second")
HEART_ORDER = "pink, red, yellow, green, blue, purple, orange"

CARD_FIELDS = (
    Field(
        "zone",
        1,
        8,
        "0 no card, 1 deck, 2 hand, 3 face down, 5 live zone, 6 success zone, 7 yell, "
        "8 waiting room, 10 held, 11 to 13 an area, 14 to 16 under an area's member, "
        "17 under none, 32 and up a known place in the deck, from the top",
    ),
    Field("mark", 1, 2, "1 can be picked, 2 already picked, 3 its ability is asking"),
    CARD_ID,
    Field("is_live", 1, 1, "1 for a live"),
    Field("cost_or_score", 1, 8, "a member's printed cost, or a live's printed score"),
    Field("blades", 1, 4, "printed blades"),
    Field("yell", 1, 8, "0 none, 1 to 7 a colour, 8 wild, 9 colourless, 11 score; 16 more: draw"),
    Field("hearts", 8, 4, f"printed hearts or needs: {HEART_ORDER}, any"),
    Field("in_hand", 1, 1, "1 in the hand"),
    Field("on_stage", 1, 1, "1 on the stage"),
    Field("in_live_zone", 1, 1, "1 in the live zone, face up or down"),
    Field("in_waiting_room", 1, 1, "1 in the waiting room"),
    Field("in_success_zone", 1, 1, "1 in the success zone"),
    Field("price", 1, 8, "what your member in the hand costs to play now, before a baton touch"),
    Field("exposed", 1, 1, "1 if the opponent knows that you hold it"),
    Field("uses", 1, 2, "uses of its limited abilities this turn: 1 each, 3 each for a second one"),
    Field("keywords", 7, 1, f"1 for each kind of ability that it has: {one_each(Kind)}"),
    Field("effects", 16, 1, f"1 for each thing in its abilities: {one_each(Does)}"),
    Field("group", 1, 8, "its first group, numbered from 1 in order of card id"),
    Field("unit", 1, 16, "its first unit, numbered likewise"),
    Field("group_count", 1, 2, "how many groups it has"),
    Field("ability_count", 1, 2, "how many abilities it has"),
    Field("heart_total", 1, 8, "all its printed hearts or needs"),
    Field("yell_hearts", 1, 1, "the hearts that it gives in a yell"),
    Field("yell_draws", 1, 1, "its draw icons"),
    Field("yell_score", 1, 1, "its score icons"),
    Field("spare", 1, 1, "0"),
)
Row = offsets(CARD_FIELDS)
