"""A stored position with its moves, and the notation that docs/contributing.md explains."""

import functools
import itertools
import re
from typing import Any, NamedTuple

from llgym import Card
from llgym.cards.catalogue import official
from llgym.core.codes import AREAS
from llgym.engine.state.record import Step

THIS, FILLER = "this", "filler"
LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
# Slots follow ids, so these keep a trial the same whatever other cards exist.
IDS = {label: number for number, label in enumerate((THIS, *LETTERS, FILLER), 1)}
DEFAULTS = {"energy": 8, "active_energy": 4, "filler": 15}
LIVE_PLACES = ("live_zone", "success")
PRINTED = ("cost", "blades", "score", "hearts", "needs", "yell", "name")
# The moves that let the game run: the phase that each begins in, and whose step it stops before.
RUNS = {
    "live start": ("performance", 0, Step.YELL),
    "yell": ("performance", 0, Step.HEART_CHECK),
    "their live start": ("performance", 1, Step.YELL),
    "their yell": ("performance", 1, Step.HEART_CHECK),
    "live success": ("verdict", 0, Step.VERDICT),
    "verdict": ("verdict", 0, Step.TURN_END),
}
_PIECE = re.compile(r'(?:(\d+)×)?(this|[A-Z])(?:\(((?:"[^"]*"|[^)])*)\))?')
_TRAIT = re.compile(r'"[^"]*"|[^, ][^,]*')


class Piece(NamedTuple):
    """The card under test, or a made-up card that has only the traits listed."""

    place: str
    label: str
    traits: tuple[str, ...] = ()
    copies: int = 1

    @property
    def owner(self) -> int:
        return int(self.place.startswith("their "))

    @property
    def zone(self) -> str:
        return self.place.removeprefix("their ")

    def __str__(self) -> str:
        copies = f"{self.copies}×" if self.copies > 1 else ""
        return copies + self.label + (f"({', '.join(self.traits)})" if self.traits else "")


class Trial(NamedTuple):
    pieces: tuple[Piece, ...]
    facts: tuple[str, ...] = ()
    moves: tuple[str, ...] = ()
    answers: tuple[str, ...] = ()

    @classmethod
    def parse(cls, position: str, play: str) -> "Trial":
        pieces, facts = [], []
        for part in position.split("; "):
            place, colon, listed = part.partition(": ")
            facts += [] if colon else [part]
            for copies, label, traits in _PIECE.findall(listed):
                pieces.append(Piece(place, label, tuple(_TRAIT.findall(traits)), int(copies or 1)))
        steps = play.split(", ") if play != "-" else []
        answers = [step.removeprefix("answer ") for step in steps if step.startswith("answer ")]
        moves = steps[: len(steps) - len(answers)]
        return cls(tuple(pieces), tuple(facts), tuple(moves), tuple(answers))

    def __str__(self) -> str:
        places = itertools.groupby(self.pieces, lambda piece: piece.place)
        parts = [f"{place}: {' '.join(map(str, pieces))}" for place, pieces in places]
        steps = [*self.moves, *(f"answer {answer}" for answer in self.answers)]
        return f"{'; '.join([*parts, *self.facts])} | {', '.join(steps) or '-'}"

    def owner_of(self, label: str) -> int:
        return next((piece.owner for piece in self.pieces if piece.label == label), 0)

    def props(self) -> list[Card]:
        made_up = [piece for piece in self.pieces if piece.label != THIS]
        return [_prop(piece) for piece in (*made_up, Piece("deck", FILLER))]

    def position(self, cards: dict[str, Card]) -> dict[str, Any]:
        """As `Game.from_position` reads it, with labels for card numbers."""
        phase, mover = "main", 0
        if self.moves and self.moves[0] in RUNS:
            phase, mover, _ = RUNS[self.moves[0]]
        elif self.moves:
            mover = self.owner_of(self.moves[0].split()[1])
        sides = [self._side(player, phase, cards) for player in range(2)]
        turn = sides[0].pop("turn", 3)
        return {"turn": turn, "phase": phase, "to_move": mover, "players": sides}

    def _side(self, player: int, phase: str, cards: dict[str, Card]) -> dict[str, Any]:
        facts = [fact for fact in self.facts if fact.startswith("their ") == player]
        given = _keys(tuple(fact.removeprefix("their ") for fact in facts))
        side: dict[str, Any] = DEFAULTS | given
        side["active_energy"] = min(side["active_energy"], side["energy"])
        stage: dict[str, dict[str, Any]] = {}
        effects = side["card_effects"] = []
        for piece in self.pieces:
            if piece.owner != player:
                continue
            state = {key: value for key, value in _keys(piece.traits).items() if key not in PRINTED}
            labels = [piece.label] * piece.copies
            if piece.zone in AREAS:
                stage.setdefault(piece.zone, {}).update(state, card=piece.label)
            elif piece.zone.startswith("under "):
                stage.setdefault(piece.zone.split()[1], {}).setdefault("under", []).extend(labels)
            else:
                side.setdefault(piece.zone, []).extend(labels)
                effects += [{"cards": labels, **state["gained"]}] if "gained" in state else []
            if any(move.startswith(f"enter {piece.label} ") for move in self.moves):
                discount = max((cards[piece.label].cost or 0) - 1, 0)
                effects.append({"cards": [piece.label], "discount": discount})
        if phase == "verdict" and "live_zone" in side:
            side.setdefault("result", "succeeded")
        deck = side.get("deck", []) + [FILLER] * side.pop("filler") + side.pop("deck_bottom", [])
        return side | {"deck": deck, "stage": [stage.get(area) for area in AREAS]}


@functools.cache
def kinds_of_names() -> dict[str, str]:
    """Each official group, unit and character, with which of the three it is."""
    cards = official().by_id.values()
    kinds = {name: "character" for card in cards for name in card.characters}
    kinds |= {name: "unit" for card in cards for name in card.units}
    return kinds | {name: "group" for card in cards for name in card.groups}


@functools.cache
def _keys(traits: tuple[str, ...]) -> dict[str, Any]:
    """The traits that are keys of a card or of a position: `waiting`, `gained.blades=2`."""
    keys: dict[str, Any] = {}
    for trait in traits:
        if trait == "live" or trait[0] == '"' or trait in kinds_of_names():
            continue
        path, _, text = trait.partition("=")
        value = _value(text)
        outer, _, inner = path.partition(".")
        keys[outer] = keys.get(outer, {}) | {inner: value} if inner else value
    return keys


def _value(text: str) -> Any:
    if text.startswith("["):
        return [_value(item) for item in text[1:-1].split(" & ")]
    return int(text) if text.lstrip("-").isdigit() else text or True


@functools.cache
def _prop(piece: Piece) -> Card:
    def names(kind: str) -> tuple[str, ...]:
        return tuple(trait for trait in piece.traits if kinds_of_names().get(trait) == kind)

    live = "live" in piece.traits or piece.zone in LIVE_PLACES
    facts: dict[str, Any] = {"score": 1} if live else {"cost": 1, "blades": 0}
    facts["name"] = " & ".join(names("character")) or f"<{piece.label}>"
    return Card(
        id=IDS[piece.label],
        number=piece.label,
        kind="live" if live else "member",
        groups=names("group"),
        units=names("unit"),
        abilities=tuple(trait[1:-1] for trait in piece.traits if trait[0] == '"'),
        **facts | {key: value for key, value in _keys(piece.traits).items() if key in PRINTED},
    )
