"""The notation of the tables in this folder. Letters are the cards of own_cards.py, X is the card
under test, and `their.` before a key means the opponent's.

A position: `hand=AB` and the other zones; `left=A:waiting:blades=2` for a member; any other key of
a position, with a JSON value. X is in the center or the live zone unless the position places it.

Moves: `X!` activates, `A` picks, `yes`, `no`, `play:A:left`, `end` ends the main phase, `turn` goes
to the next one, and anything else is an answer. `start:L` sets L and stops before the yell, `set:L`
before the verdict; `theirs:L` is the opponent's `start`, and in `duel:L` both set what they have.

Readings: a zone, `deck` and `bottom` for the deck's ends, `answers` for the options' words, or
anything that a Table has, such as `blades.A` for `t.blades(A)`.
"""

import json
import re
from typing import Any

from llgym import Card
from llgym.cards.card import COLOURS
from llgym.core.codes import AREAS
from tests.support.play import Table

ZONES = {name: name for name in ("hand", "deck", "success", "yell")}
ZONES |= {"waiting": "waiting_room", "lives": "live_zone"}
GAINS = (*COLOURS, "blades", "cost")


class Scene:
    def __init__(self, card: Card, position: str) -> None:
        self.card = card
        if "X" not in position:
            position += " lives=X" if card.kind == "live" else " center=X"
        sides: list[dict[str, Any]] = [{"stage": [None] * 3, "deck": []} for _ in range(2)]
        for entry in position.split():
            key, _, value = entry.removeprefix("their.").partition("=")
            side = sides[entry.startswith("their.")]
            if key in AREAS:
                side["stage"][AREAS.index(key)] = self._member(value) if value else None
            else:
                side[ZONES.get(key, key)] = (
                    self._cards(value) if key in ZONES else json.loads(value)
                )
        for side in sides:
            side |= {"deck": side["deck"] + ["F"] * 20, "filler": 0}
        self.table = Table(them=sides[1], **sides[0])

    def _cards(self, letters: str) -> list[str]:
        return [self.card.number if letter == "X" else letter for letter in letters]

    def _member(self, text: str) -> dict[str, Any]:
        letter, *states = text.split(":")
        member: dict[str, Any] = {"card": self._cards(letter)[0], "gained": {}}
        for state in states:
            key, _, value = state.partition("=")
            parsed = self._cards(value) if value.isalpha() else json.loads(value or "true")
            (member["gained"] if key in GAINS else member)[key] = parsed
        return member

    def move(self, move: str) -> None:
        t = self.table
        verb, letters, area = [*move.split(":"), "", ""][:3]
        cards = self._cards(letters)
        moves = {
            "yes": t.yes,
            "no": t.decline,
            "end": t.end_main,
            "turn": lambda: t.go_to("main"),
            "play": lambda: t.play(cards[0], area),
            "start": lambda: t.perform(*cards, until="yell"),
            "set": lambda: t.perform(*cards, until="verdict"),
            "theirs": lambda: t.perform(theirs=cards, until="yell", player=1),
            "duel": lambda: t.perform(*cards, theirs=t.them.hand),
        }
        if verb in moves:
            moves[verb]()
        elif re.fullmatch("[A-Z]!?", move):
            (t.activate if "!" in move else t.pick)(*self._cards(move[0]))
        else:
            t.choose(int(move) if move.isdigit() else move)

    def read(self, key: str, length: int = 0) -> str:
        """`length` is how many cards to read from an end of the deck."""
        side = self.table.them if key.startswith("their.") else self.table
        name, _, letter = key.removeprefix("their.").partition(".")
        if name in ("deck", "bottom"):
            return _shown(side.deck[:length] if name == "deck" else side.deck[-length:])
        if name == "answers":
            words = (str(action).strip('"') for action in side.legal_actions())
            return ",".join(word.replace(" ", "_") for word in words)
        if name == "options":
            return ",".join(map(str, side.options))
        value = getattr(side, "waiting_room" if name == "waiting" else name)
        return _shown(value(*self._cards(letter)) if callable(value) else value)


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return "".join((number or "-")[0] for number in value)
    if isinstance(value, dict):
        return ",".join(f"{name}:{count}" for name, count in value.items())
    return ("no", "yes")[value] if isinstance(value, bool) else str(value)
