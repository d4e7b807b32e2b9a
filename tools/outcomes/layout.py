"""Lays out made-up cards where a script may look for them."""

import re
from typing import NamedTuple

from llgym.cards.language.grammar import parse
from llgym.core.codes import AREAS
from tools.outcomes.guesses import OPPONENT, Guesser, merged
from tools.outcomes.mutations import VOCABULARY, subtrees
from tools.outcomes.trial import LETTERS, LIVE_PLACES, THIS, Piece

STAGE = "stage"  # any free area
_ROOM = {"success": 2, "live_zone": 3, STAGE: 3} | dict.fromkeys(AREAS, 1)
_MOST_COPIES = 25
# Words, and the place whose cards they may be about.
_PLACES = {
    r"(your|their|opponent's) hand|discards? |reveal [^ta]|down to|until you have": "hand",
    r"waiting room|refresh": "waiting_room",
    r"success zone": "success",
    r"live zone|your lives|total score(?! of| until)|on a tie": "live_zone",
    r"yell": "yell",
    r"\btop\b|mill|reveal cards|yell (again|\w+ more|that many)": "deck",
    r"bottom \d|from the bottom": "deck_bottom",
    r"member|formation|position|stage|area": STAGE,
    r"under (this|it|them|a member|\d)": "under",
}


class Wanted(NamedTuple):
    """A description of cards in a script."""

    description: str
    selection: str  # the same with its place
    before: str


class Layout:
    def __init__(self, guess: Guesser) -> None:
        self.guess, self.rng = guess, guess.rng
        trees = list(subtrees(parse(guess.script, VOCABULARY)))
        selections = [tree for tree in trees if tree.phrase.category in ("selection", "subject")]
        self.wanted = []
        for tree in trees:
            if tree.phrase.category == "description":
                around = [s for s in selections if s.start <= tree.start < s.start + len(s.text)]
                whole = around[-1] if around else tree
                self.wanted.append(Wanted(tree.text, whole.text, guess.script[: whole.start]))
        self.places = [place for words, place in _PLACES.items() if guess.says(words)]
        self.pieces: list[Piece] = []
        self.yet_to_yell = False

    def any_description(self) -> str:
        return self.rng.choice(self.wanted).description if self.wanted else ""

    def add(
        self, place: str, traits: tuple[str, ...] = (), label: str = "", copies: int = 1
    ) -> str:
        used = {piece.label for piece in self.pieces}
        label = label or next((letter for letter in LETTERS if letter not in used), "")
        if label:
            self.pieces.append(Piece(place, label, traits, copies))
        return label

    def add_wanted(self, wanted: Wanted) -> None:
        guess = self.guess
        either = guess.says(OPPONENT, wanted.selection + wanted.before[-40:]) and guess.chance(0.5)
        owner = "their " * (either or guess.says("oppos|opponent|facing", wanted.selection))
        several = " or " in wanted.selection.replace(wanted.description, "")
        text = wanted.description if several else wanted.selection
        self.add_some(owner + self._place_of(wanted), text, guess.count(wanted.before[-14:]))

    def _place_of(self, wanted: Wanted) -> str:
        says, selection = self.guess.says, wanted.selection.replace("member", "")
        named = [place for words, place in _PLACES.items() if says(words, selection)]
        verb = re.search(
            r"\b(discard|reveal|put|play|take|include|is|are)s? [^,.:]*$", wanted.before
        )
        if named:
            place = self.rng.choice(named)
        elif not verb or says(r"there (is|are)|members are| under ", wanted.before[-30:]):
            place = "live_zone" if says(r"\blives?\b", wanted.description) else STAGE
        elif verb[1] in ("discard", "reveal", "put", "play") and "take" not in verb[0]:
            place = "hand"
        else:
            hidden = [at for at in self.places if at.startswith(("deck", "hand", "yell"))]
            place = self.rng.choice([*hidden, *hidden, *self.places, STAGE])
        area = re.search("left|center|right", wanted.description)
        return area[0] if area and place == STAGE else place

    def add_some(self, place: str, description: str, count: int, *given: str) -> None:
        """So many cards that mostly fit the description, as far as the place has room."""
        guess = self.guess
        owner, zone = "their " * place.startswith("their "), place.removeprefix("their ")
        zone = "deck" if zone == "yell" and self.yet_to_yell else zone
        count = min(count, _ROOM.get(zone, _MOST_COPIES))
        while count > 0 and (at := self._free_place(bool(owner), zone)):
            text = description or (self.any_description() if guess.chance(0.4) else "")
            live = guess.says(r"\blives?\b(?! (zone|start|succ))", text)
            if not guess.says("member|live", text) or guess.chance(0.08):
                live = guess.chance(0.3)
            live = at in LIVE_PLACES or (live and at not in AREAS)
            kind = ["live"] if live and at not in LIVE_PLACES else []
            alike = count > 3 and not guess.says("different|colours")
            copies = count - self.rng.choice([0, 0, 1]) if alike else 1
            self.add(owner + at, merged([*kind, *given, *guess.traits(at, text, live)]), "", copies)
            count -= copies

    def _free_place(self, owner: int, zone: str) -> str | None:
        own = [piece for piece in self.pieces if piece.owner == owner]
        taken = [piece.zone for piece in own]
        if zone == STAGE:
            places = [area for area in AREAS if area not in taken]
        elif zone == "under":
            members = [piece for piece in own if piece.zone in AREAS]
            members += [piece for piece in members if piece.label == THIS] * 3
            places = [f"under {piece.zone}" for piece in members]
        else:
            places = [zone] if taken.count(zone) < _ROOM.get(zone, _MOST_COPIES) else []
        return self.rng.choice(places) if places else None
