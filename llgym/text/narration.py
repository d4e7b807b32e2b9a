"""Events in words: the account of a game."""

from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import asdict

from llgym.cards.card import COLOURS
from llgym.scene.events import (
    AbilityBegan,
    Declined,
    Ended,
    EnergyChanged,
    Event,
    Gained,
    HeartsChecked,
    Judged,
    Moved,
    Played,
    Readied,
    Repositioned,
    Scored,
    TurnBegan,
    Waited,
    Yelled,
)
from llgym.scene.table import Seat
from llgym.text.scripts import script_text
from llgym.text.words import ENGLISH, Words

LineKind = Literal[
    "turn", "action", "ability", "effect", "yell", "success", "failure", "round", "end"
]
_KINDS: dict[type[Event], LineKind] = {
    TurnBegan: "turn",
    AbilityBegan: "ability",
    Declined: "effect",
    Yelled: "yell",
}
_HEARTS = (*COLOURS, "wild", "any")
_COUNTED_STATS = ("blades", "cost", "score", "kept_score")


class Line(Struct):
    """A sentence without its subject, who is `player`.

    A "plain" `form` has no subject, and in "to_theirs" the cards are the other player's.
    """

    kind: LineKind
    player: Seat
    text: str
    form: Literal["", "plain", "to_theirs"] = ""

    def told(self, names: tuple[str, str], words: Words = ENGLISH) -> str:
        form = self.form or (self.kind if self.kind in ("turn", "effect") else "sentence")
        who, other = names[self.player], names[1 - self.player]
        return words.say("line", form, who=who, other=other, text=self.text)


def seat_names(viewer: int, words: Words = ENGLISH) -> tuple[str, str]:
    you, opponent = words.say("seat", "you"), words.say("seat", "opponent")
    return (opponent, you) if viewer else (you, opponent)


def line_of(event: Event, words: Words = ENGLISH) -> Line:
    """The entry under the event's tag, filled in with its fields."""
    if isinstance(event, Judged):
        return _round_line(event, words)
    if isinstance(event, Ended):
        text = words.say("game_end", event.reason)
        return Line("end", event.player, text, "" if event.reason == "won" else "plain")
    blanks = {name: _in_words(name, value, words) for name, value in asdict(event).items()}
    blanks["card_count"] = words.card_count(getattr(event, "count", len(event.cards)))
    blanks["cards"] = words.names(event.cards) or blanks["card_count"]
    section, key = _entry(event)
    if isinstance(event, Moved):
        blanks["origin"] = words.say("origin", event.origin)
    text = words.say(section, key, **blanks)
    if event.actor is not None and event.actor != event.player:
        return Line(_kind(event), event.actor, text, "to_theirs")
    return Line(_kind(event), event.player, text)


def _round_line(event: Judged, words: Words) -> Line:
    key, alone = event.reason, len(event.keepers) == 1
    if key == "tie" and event.bars:
        key = "tie_for_one" if alone else "tie_for_neither"
    text = words.say(
        "round",
        key,
        score=event.scores[event.player],
        other=event.scores[1 - event.player],
        why=words.listed((words.say("tie_bar", bar) for bar in sorted({*event.bars})), "semicolon"),
    )
    return Line("round", event.player, text, "" if alone else "plain")


def _in_words(field: str, value: Any, words: Words) -> Any:
    if isinstance(value, dict):
        return words.icons(value)
    if field == "script":
        return script_text(value, words)
    if field == "stat":
        return words.term("icon" if value in _HEARTS else "stat", value)
    return words.term("area", value) if field == "area" else value


def _entry(event: Event) -> tuple[str, str]:
    """The section and the key of an event's words. Some events have several wordings."""
    match event:
        case Moved(origin="deck", destination="hand"):
            return "event", "drew"
        case Moved():
            return "destination", event.destination
        case EnergyChanged():
            return "energy_job", event.job
        case Played(baton_touch=True):
            return "event", "played_by_baton_touch"
        case AbilityBegan(chosen=True):
            return "event", "chosen_ability"
        case HeartsChecked(succeeded=False):
            return "event", "hearts_fell_short"
        case Gained(need=True):
            return "event", "gained_need"
        case Gained() if event.stat in _HEARTS:
            return "event", "gained_hearts"
        case Gained() if event.stat not in _COUNTED_STATS:
            known = ENGLISH.term("effect", event.stat) != event.stat
            if known and (event.script or event.stat != "granted"):
                return "effect", event.stat
            return "event", "gained_effect"
        case Scored() if event.from_icons:
            return "event", "scored_with_icons"
        case Waited() | Readied() | Repositioned() if event.actor is not None:
            return "deed", str(event.__struct_config__.tag)
    return "event", str(event.__struct_config__.tag)


def _kind(event: Event) -> LineKind:
    if isinstance(event, HeartsChecked):
        return "success" if event.succeeded else "failure"
    return _KINDS.get(type(event), "effect" if event.by_ability else "action")
