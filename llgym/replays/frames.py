"""The frames of a replay. A file holds their values, and words are added when it is opened.

A file keeps only the words that its values would not give: in version 1, that is all of them.
"""

from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace

from llgym.scene.events import AnyEvent
from llgym.scene.prompts import Meaning, Question
from llgym.scene.table import Board, Seat
from llgym.text.narration import Line, line_of
from llgym.text.prompts import answer_text, question_text
from llgym.text.words import Words


class Start(Struct):
    """Where re-simulation begins: the first frame that a position describes in full."""

    frame: Annotated[int, Meta(ge=0)]
    position: dict[str, Any]
    turn_limit: Annotated[int, Meta(ge=0, lt=1 << 31)]


class Option(Meaning, frozen=False):  # type: ignore[misc]
    """An answer that was on offer. Version 1 has only its id, its card and its words."""

    kind: str = ""
    text: str = ""
    probability: Annotated[float, Meta(ge=0, le=1)] | None = None


class Decision(Struct, kw_only=True, omit_defaults=True):
    player: Seat
    prompt: str = ""
    options: list[Option]
    chosen: int
    question: Question | None = None

    def __post_init__(self) -> None:
        if all(option.id != self.chosen for option in self.options):
            raise ValueError("the chosen action is not among the options")

    @property
    def taken(self) -> Option:
        return next(option for option in self.options if option.id == self.chosen)


class Frame(Struct, omit_defaults=True):
    """The table at a decision, a heart check or the end, with what led there.

    `account` has a line for each of `events`.
    """

    board: Board
    account: list[Line] = []
    decision: Decision | None = None
    events: list[AnyEvent] = []

    def numbers(self) -> set[str]:
        """Every card that is shown or mentioned."""
        return self.board.numbers().union(self.mentions())

    def mentions(self) -> list[str]:
        """The cards that `add_words` names, as often as it names them."""
        numbers = [number for event in self.events for number in event.cards]
        if self.decision and self.decision.question:
            numbers += self.decision.question.numbers()
            numbers += [number for option in self.decision.options for number in option.numbers()]
        return numbers

    def add_words(self, words: Words) -> None:
        """Words that it has stay. All is worded anyway, so that values with none raise now."""
        account = [line_of(event, words) for event in self.events]
        self.account = self.account or account
        if (decision := self.decision) and decision.question:
            prompt = question_text(decision.question, words)
            decision.prompt = decision.prompt or prompt
            for option in decision.options:
                text = answer_text(option, words)
                option.text = option.text or text

    def without_words(self, words: Words) -> "Frame":
        """A copy that `add_words` makes whole again."""
        frame = replace(self)
        if self.account == [line_of(event, words) for event in self.events]:
            frame.account = []
        if (decision := self.decision) and decision.question:
            options = [
                replace(option, text="") if option.text == answer_text(option, words) else option
                for option in decision.options
            ]
            frame.decision = replace(decision, options=options)
            if decision.prompt == question_text(decision.question, words):
                frame.decision.prompt = ""
        return frame
