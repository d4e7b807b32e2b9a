"""The menu as an observation: the situation, then a row for each legal action."""

from collections.abc import Mapping

from llgym.core.card_rows import Field, offsets
from llgym.core.vectors import LANES
from llgym.engine.menu.features import (
    CARD_GROUPS,
    LIST_FIELD,
    OPTION_FIELDS,
    SITUATION_FIELDS,
    TAG_FIELDS,
)
from llgym.engine.observation.layout import LAYOUTS, Block, Layout, Mode

# A plain MLP learns each row's weights apart, so it learns sooner with few rows. It also learns
# sooner if the features that matter most stand out, so each has a gain.
ROWS = 8
USUAL_GAIN = 1 / 4
SITUATION_GAINS = dict.fromkeys(
    [
        *("outlook_set_worth", "outlook_best_worth", "outlook_lives", "outlook_growth"),
        *("outlook_next_top", "board_power_lead"),
    ],
    1,
)
ROW_GAINS = dict.fromkeys(
    [
        *("tally_hand", "outlook_set_worth", "outlook_next_worth", "outlook_lives"),
        *("outlook_growth", "outlook_next_top", "about_blades", "about_hearts", "about_cost"),
    ],
    2,
)
FLAG_UNIT = 4
# A code's size means nothing, so it is scaled down until a plain network all but ignores it.
CODE_UNIT = 1 << 16

ID_FIELDS = (*CARD_GROUPS, LIST_FIELD)

# What the situation and a row hold beside the features that are plain numbers.
CONTEXT_FIELDS = (
    *(field._replace(name=f"tag_{field.name}", unit=FLAG_UNIT) for field in TAG_FIELDS),
    *(field._replace(name=f"ids_{field.name}", unit=CODE_UNIT) for field in ID_FIELDS),
    Field("success_lead", 1, 0.5, "the player's successful lives, less the opponent's"),
    Field("cost_lead", 1, 3, "the cost of the player's stage, less the opponent's"),
    Field("page", 1, 4, "how many times the page has been turned"),
    Field("actions", 1, 32, "legal actions on this page and the later ones"),
)
LABEL_FIELDS = (
    Field("distinct", 1, FLAG_UNIT, "1, unless the row repeats an earlier one"),
    Field("is_pass", 1, FLAG_UNIT, "1 for a pass"),
    Field("is_answer", 1, FLAG_UNIT, "1 for another answer that is not a card"),
    Field("is_pick", 1, FLAG_UNIT, "1 for picking a card"),
    Field("is_play", 1, FLAG_UNIT, "1 for playing a member"),
    Field("is_ability", 1, FLAG_UNIT, "1 for using a card's ability"),
    Field("turns_page", 1, FLAG_UNIT, "1 for the row that turns the page"),
    Field("card_is_live", 1, FLAG_UNIT, "1 if the action's card is a live"),
    Field("card_cost", 1, 32, "that card's printed cost"),
    Field("card_score", 1, 16, "its printed score"),
    Field("card_blades", 1, 12, "its printed blades"),
    Field("spare", 2, 1, "0"),
    Field("kind", 1, CODE_UNIT, "the kind of action in detail, as a code"),
    Field("card_id", 1, CODE_UNIT, "the id of the action's card, or 0"),
    Field("displaced_id", 1, CODE_UNIT, "the id of the member whose place it takes, or 0"),
)
Context, Label = offsets(CONTEXT_FIELDS), offsets(LABEL_FIELDS)
assert Context.SIZE % LANES == 0 and Label.SIZE == LANES


def _shown(parts: Mapping[str, tuple[Field, ...]], gains: dict[str, int]) -> tuple[Field, ...]:
    named = {f"{part}_{field.name}": field for part in parts for field in parts[part]}
    return tuple(
        field._replace(name=name, unit=field.unit / gains.get(name, USUAL_GAIN))
        for name, field in named.items()
    )


SITUATION = Block(
    "situation", 1, _shown(SITUATION_FIELDS, SITUATION_GAINS) + CONTEXT_FIELDS, "the position"
)
ROW = Block("rows", ROWS, _shown(OPTION_FIELDS, ROW_GAINS) + LABEL_FIELDS, "one legal action each")
SITUATION_SIZE, ROW_SIZE = SITUATION.width, ROW.width
MENU = Layout(Mode.MENU, SITUATION_SIZE + ROWS * ROW_SIZE, (SITUATION, ROW))
OBSERVATIONS = LAYOUTS | {"menu": MENU}


def gains() -> list[float]:
    """How far each of a menu's values is scaled from a typical size of 1."""
    by_block = (SITUATION, SITUATION_GAINS | {"success_lead": 2, "cost_lead": 2}), (ROW, ROW_GAINS)
    return [
        special.get(field.name, USUAL_GAIN)
        for block, special in by_block
        for field in block.fields * block.rows
        for _ in range(field.size)
    ]
