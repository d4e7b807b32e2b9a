"""The layouts of observations. The encoder, the named views and the docs all derive from these."""

from typing import NamedTuple

import numpy as np

from llgym.core.card_rows import CARD_FIELDS, CARD_ID, HEART_ORDER, Field, offsets, one_each
from llgym.core.codes import SLOTS, Purpose
from llgym.core.records import codes
from llgym.engine.observation import complete_fields as more
from llgym.engine.state.record import LOGGED_EVENTS, MAX_TRIGGERS, RECENT_CARDS, Prompt
from llgym.engine.state.visibility import RIVAL_ROWS


@codes
class Phase:
    MULLIGAN, MAIN, LIVE_SET, PERFORMANCE, VERDICT = range(5)


@codes
class Mode:
    STANDARD, COMPRESSED, ATTENTION, IMAX, COMPLETE, MENU = range(6)


DECISION_FIELDS = (
    Field("turn", 1, 16, "the turn number, up to 255"),
    Field("phase", 5, 1, f"1 at the phase: {one_each(Phase)}"),
    Field("acting", 1, 1, "1 in your part of the phase"),
    Field("first", 1, 1, "1 if you are this turn's first player"),
    Field("deciding", 1, 1, "1 if you are being asked; otherwise all that follows is 0"),
    Field("prompt", 15, 1, f"1 at the kind of decision: {one_each(Prompt, skip=1)}"),
    Field("purpose", 16, 1, f"1 at what it is for: {one_each(Purpose)}"),
    CARD_ID._replace(meaning="the id of the card that asks, or that is being played"),
    Field("own_card", 1, 1, "1 if that card is yours"),
    Field("ability", 1, 2, "which of its abilities asks, from 1"),
    Field("progress", 1, 32, "how far that ability's script has run"),
    Field("picks_left", 1, 4, "the most cards or energy still to pick"),
    Field("picked", 1, 4, "the cards picked so far"),
    Field("price", 1, 8, "the energy due for the member being played"),
)
SIDE_FIELDS = (
    Field("hearts", 8, 8, f"hearts on the stage and in the yell: {HEART_ORDER}, wild"),
    Field("needs", 8, 8, f"needs of the lives that you know are set: {HEART_ORDER}, any"),
    Field("score", 1, 4, "the scores of those lives, with every bonus"),
    Field("yell_size", 1, 8, "the cards that a yell would reveal now"),
    Field("energy", 4, 8, "active, waiting, and the same two that sit out the next active phase"),
    Field("energy_deck", 1, 8, "cards in the energy deck"),
    Field("hand", 1, 8, "cards in the hand"),
    Field("hand_lives", 1, 2, "lives in your hand; 0 for the opponent"),
    Field("deck", 1, 32, "cards in the deck"),
    Field("waiting_room", 1, 32, "cards in the waiting room"),
    Field("waiting_lives", 1, 4, "lives among them"),
    Field("face_down", 1, 2, "cards set face down"),
    Field("lives", 1, 2, "face-up lives"),
    Field("yell", 1, 8, "yell cards out"),
    Field("success", 1, 1, "cards in the success zone"),
    Field("success_score", 1, 8, "their scores"),
    Field("surplus", 1, 4, "surplus hearts"),
    Field("result", 1, 2, "this turn's live: 0 none, 1 failed, 2 succeeded, 3 with no surplus"),
    Field("last_result", 1, 2, "the same for the last turn"),
    Field("set_limit_cut", 1, 2, "how many fewer cards may be set this turn"),
    Field("cannot_live", 1, 1, "1 if the player cannot perform"),
    Field("entries", 1, 2, "members that entered this turn"),
    Field("noted", 1, 1, "1 if the ability asking you has chosen this player"),
)
MEMBER_FIELDS = (
    Field("hearts", 8, 4, f"current hearts: {HEART_ORDER}, wild"),
    Field("blades", 1, 4, "current blades"),
    Field("cost", 1, 8, "current cost"),
    Field("score", 1, 1, "what it adds to the total score until the live ends"),
    Field("kept_score", 1, 1, "what it adds for as long as it stays"),
    Field("stays_waiting", 1, 1, "above 0 if it sits out the next active phase"),
    Field("shielded", 1, 1, "above 0 if the other player's effects cannot make it wait"),
    Field("silenced", 2, 1, "above 0 if its live start, or live success, abilities are off"),
    CARD_ID,
    Field("waiting", 1, 1, "1 in the wait state"),
    Field("entered", 1, 1, "1 if it entered this turn, which closes its area"),
    Field("history", 1, 2, "this turn: 1 if it moved, plus 2 if it entered by baton touch"),
    Field("energy_under", 1, 2, "energy under it"),
    Field("cards_under", 1, 2, "member cards under it"),
    Field("mark", 1, 2, "as in a card's row; 2 also for the area being played into"),
)
SLOT_FIELDS = (
    Field("hand_member", SLOTS, 8, "for a member in your hand, 1 more than its price"),
    Field("hand_live", SLOTS, 8, "for a live in your hand, 1 more than all its needs"),
    Field("zone", SLOTS, 8, "as in a card's row, but 0 in the deck and 4 on the stage"),
    Field("mark", SLOTS, 2, "as in a card's row"),
)
Decision, Side = offsets(DECISION_FIELDS), offsets(SIDE_FIELDS)
Area, Slots = offsets(MEMBER_FIELDS), offsets(SLOT_FIELDS)


class Block(NamedTuple):
    """`rows` rows of the same fields."""

    name: str
    rows: int
    fields: tuple[Field, ...]
    meaning: str

    @property
    def width(self) -> int:
        return sum(field.size for field in self.fields)


def _card_rows(name: str, rows: int, width: int, meaning: str) -> Block:
    ends = np.cumsum([field.size for field in CARD_FIELDS]).tolist()
    return Block(name, rows, CARD_FIELDS[: ends.index(width) + 1], meaning)


def _cards(own_width: int, rival_width: int) -> tuple[Block, ...]:
    return (
        _card_rows("cards", SLOTS, own_width, "your cards, by slot"),
        _card_rows("opponent_cards", RIVAL_ROWS, rival_width, "their cards that you can see"),
    )


_BOARD = (
    Block("decision", 1, DECISION_FIELDS, "the turn, and what is being asked"),
    Block("players", 2, SIDE_FIELDS, "you, then the opponent"),
    Block("stage", 6, MEMBER_FIELDS, "your left, center and right, then theirs"),
)
_HISTORY = (
    _card_rows("opponent_seen", SLOTS, 16, "each card number that they have shown, as zone 1"),
    _card_rows("opponent_recent", RECENT_CARDS, 8, "what they last played or performed, likewise"),
)
_THE_REST = (
    Block("moment", 1, more.MOMENT_FIELDS, "more about the turn, and about what you are asked"),
    Block("player_states", 2, more.SIDE_STATE_FIELDS, "more for each row of `players`"),
    Block("stage_states", 6, more.MEMBER_STATE_FIELDS, "more for each row of `stage`"),
    Block(
        "card_states",
        SLOTS + RIVAL_ROWS,
        more.CARD_STATE_FIELDS,
        "more for each row of `cards`, then of `opponent_cards`",
    ),
    Block("decks", 2, more.DECK_FIELDS, "what is known of your deck's places, then of theirs"),
    Block(
        "shown",
        2 * SLOTS,
        more.SHOWN_FIELDS,
        "each card number that you have shown, in id order; from row 60, those that they have",
    ),
    Block("triggers", MAX_TRIGGERS, more.TRIGGER_FIELDS, "the waiting abilities, yours first"),
    Block("events", LOGGED_EVENTS, more.EVENT_FIELDS, "the latest public events, newest first"),
)


class Layout(NamedTuple):
    """Blocks in order, then zeros up to `size`."""

    mode: int
    size: int
    blocks: tuple[Block, ...]

    def start(self, name: str) -> int:
        names = [block.name for block in self.blocks]
        return sum(block.rows * block.width for block in self.blocks[: names.index(name)])

    def width(self, name: str) -> int:
        return next(block.width for block in self.blocks if block.name == name)

    def scales(self) -> np.ndarray:
        """What each uint8 value is multiplied by to give the float32 one."""
        units = [
            field.unit
            for block in self.blocks
            for field in block.fields * block.rows
            for _ in range(field.size)
        ]
        return 1 / np.array(units + [1] * (self.size - len(units)), np.float32)


LAYOUTS = {
    "standard": Layout(Mode.STANDARD, 2304, _BOARD + _cards(24, 8)),
    "compressed": Layout(
        Mode.COMPRESSED, 512, (*_BOARD, Block("slots", 1, SLOT_FIELDS, "your cards, by slot"))
    ),
    "attention": Layout(Mode.ATTENTION, 2240, _BOARD + _cards(16, 16)),
    "imax": Layout(Mode.IMAX, 8192, _BOARD + _cards(56, 56) + _HISTORY),
    "complete": Layout(Mode.COMPLETE, 7552, _BOARD + _cards(24, 8) + _THE_REST),
}
assert all(layout.size % 64 == 0 for layout in LAYOUTS.values())  # for `scale_bytes`
