"""What happens between decisions, and how much of it each player may see.

Replays store each event under its tag and its fields' names, so neither is ever renamed.
"""

import functools
import operator
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from llgym.scene.table import Amount, Count, Icons, Numbers, Seat


class Event(Struct, tag_field="event", kw_only=True, omit_defaults=True):
    """Something that `player` did, or that happened to their `cards`."""

    player: Seat
    cards: Numbers = []
    by_ability: bool = False  # it is part of the ability that last began
    actor: Seat | None = None  # who did it to those cards, where that is not plain from the kind

    def seen_by(self, viewer: int | None) -> "Event":
        """The event without what this player may not know."""
        return self


class TurnBegan(Event, tag="turn"):
    """`player` goes first."""

    turn: int


class Played(Event, tag="played"):
    area: str
    baton_touch: bool = False


class AbilityBegan(Event, tag="ability"):
    script: str
    chosen: bool = False  # used at will, not triggered
    secret: bool = False  # the other player learns of it only once it does something


class Declined(Event, tag="declined"):
    """The ability that last began was not used after all. The other player is never told."""


class Moved(Event, tag="moved"):
    """`count` cards changed zone. `cards` is empty for a viewer that they are `hidden_from`."""

    count: Count
    origin: str
    destination: str
    hidden_from: Annotated[list[Seat], Meta(max_length=2)] = []

    def seen_by(self, viewer: int | None) -> Event:
        return replace(self, cards=[]) if viewer in self.hidden_from else self


class Revealed(Event, tag="revealed"):
    pass


class Refreshed(Event, tag="refreshed"):
    """The waiting room was shuffled into the deck."""


class Yelled(Event, tag="yelled"):
    icons: Icons


class HeartsChecked(Event, tag="hearts_checked"):
    """The `needs` of the lives together, against the hearts on the `stage` and from the `yell`."""

    succeeded: bool
    needs: Icons
    stage: Icons
    yell: Icons


class Scored(Event, tag="scored"):
    total: Amount
    from_icons: Count = 0  # the part that the yell's score icons gave


class Judged(Event, tag="judged"):
    """A round's result. `player` won it or, if nobody did, kept a live alone or went first.

    `reason` is "no_live", "only_live", "higher_score" or "tie". A score is None for a player with
    no successful live. `bars` say why a tie keeps a player from a live: "two_lives" or "ability".
    """

    reason: str
    scores: tuple[Amount | None, Amount | None]
    keepers: Annotated[list[Seat], Meta(max_length=2)] = []  # who may keep a live
    bars: Annotated[list[str], Meta(max_length=2)] = []


class Ended(Event, tag="ended"):
    """`reason` is "won", by `player`; or "both_won", "endless" or "stopped"."""

    reason: str


class Waited(Event, tag="waited"):
    pass


class Readied(Event, tag="readied"):
    pass


class Repositioned(Event, tag="repositioned"):
    area: str


class Gained(Event, tag="gained"):
    """`stat` is a kind of heart or the name of another `Stat`."""

    stat: str
    amount: int
    need: bool = False  # the hearts are a live's need
    script: str = ""  # the ability that was gained


class EnergyChanged(Event, tag="energy"):
    """`job` is the name of an `EnergyJob`."""

    job: str
    amount: Count


if TYPE_CHECKING:
    AnyEvent = Event
else:  # a file's reader needs the kinds spelled out
    AnyEvent = functools.reduce(operator.or_, Event.__subclasses__())


class Witness:
    """Hears a game's events in order, and keeps what one player may know of them.

    A player never learns that the other was asked something, only what came of it. With no
    viewer, everything is kept.
    """

    def __init__(self, viewer: int | None) -> None:
        self._viewer = viewer
        self._seen: list[Event] = []
        self._secret: AbilityBegan | None = None

    def hear(self, event: Event) -> None:
        theirs = self._viewer not in (event.player, None)
        if isinstance(event, Declined):
            self._seen += [] if theirs else [event]
        elif isinstance(event, AbilityBegan):
            self._secret = event if theirs and event.secret else None
            self._seen += [] if self._secret else [event]
        else:
            self._seen += [self._secret] if self._secret and event.by_ability else []
            self._seen.append(event.seen_by(self._viewer))
            self._secret = None

    def take(self) -> list[Event]:
        """What has been seen since the last call."""
        seen, self._seen = self._seen, []
        return seen
