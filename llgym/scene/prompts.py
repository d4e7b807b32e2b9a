"""What a player is asked, what each answer means, and how a game ended.

Replays store these fields and the names in them, so none is ever renamed.
"""

from typing import Annotated

from msgspec import Meta, Struct

from llgym.core.codes import SLOTS
from llgym.scene.table import Amount, Count, Numbers, Seat


class Question(Struct, omit_defaults=True):
    """`kind` is the name of a `Prompt`, or "lower_price"; `purpose` is that of a `Purpose`."""

    kind: str
    card: str | None = None  # whose ability or play asks
    opponents: bool = False  # that card is the other player's
    script: str = ""  # the ability that asks
    purpose: str = "other"
    count: Count = 0  # the cards or energy still to pick
    up_to: bool = False
    ordered: bool = False
    declinable: bool = False
    picked: Numbers = []
    over: str | None = None  # the member that a baton touch would replace
    step: str = ""  # the part of the script that asks
    about: str | None = None  # the card that is being moved, placed or used
    about_area: str | None = None  # where it is, if it is on the stage
    zone: str | None = None  # where the cards to pick from are, if that is one pile
    whose: str | None = None  # "yours", "theirs" or "either": that pile, or the card it is about
    price: Amount | None = None  # of the play, in energy
    lowered: Amount | None = None  # the same, if the answer is yes

    def numbers(self) -> list[str]:
        return list(filter(None, [self.card, self.over, self.about, *self.picked]))


class Meaning(Struct, omit_defaults=True, frozen=True):
    """What an action id stands for at one decision. The fields of `Action` mean the same here.

    `kind` is finer than an action's: it tells the ways to pass apart, for one.
    """

    id: int
    kind: str
    card: str | None = None
    area: str | None = None
    opponents: bool = False
    value: str | int | None = None
    zone: str | None = None  # where the card is
    purpose: str = "other"  # of a pick, a pass or a number
    over: str | None = None  # the member that a play replaces, or that is in an area
    script: str = ""  # the ability, or the part of one, that an option or a yes stands for
    # The cards that triggered it, where the same ability waits more than once.
    about: Annotated[tuple[str, ...], Meta(max_length=SLOTS)] = ()
    about_area: str | None = None  # where that is one member of the stage
    twins: Count = 0  # the lower ids on offer that would read the same
    price: Amount | None = None  # of the play under way, after this answer

    def numbers(self) -> list[str]:
        return list(filter(None, [self.card, self.over, *self.about]))


class End(Struct):
    winner: Seat | None
    stopped: bool  # at a limit


# Where a game stands for a viewer. None: the other player is deciding.
Standing = Question | End | None
