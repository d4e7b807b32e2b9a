"""All that a player at the table knows, as one text for a language model to answer."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from llgym.cards.card import Card
from llgym.scene.events import Event
from llgym.scene.prompts import Question, Standing
from llgym.scene.table import Board
from llgym.text.board import headline, printed_values, side_lines, standing_lines, teams_of
from llgym.text.narration import line_of, seat_names
from llgym.text.scripts import script_text
from llgym.text.words import Words

_PADDING = re.compile(r"(?<=\S)  +")


class ShortNames(Words):
    """Namesakes among these cards get their ids, since a card's number takes a dozen tokens."""

    def __init__(self, language: str, numbers: Iterable[str]) -> None:
        super().__init__(language)
        self._plain = Words(language)
        self._bearers = Counter(map(self._plain.name, set(numbers)))

    def name(self, number: str) -> str:
        name = self._plain.name(number)
        return name if self._bearers[name] == 1 else f"{name} #{self.lookup(number).id}"

    def card(self, number: str) -> str:
        return self.name(number)


def description_text(
    board: Board,
    viewer: int,
    news: Sequence[Event],
    standing: Standing,
    offered: Sequence[str],
    choices: Sequence[str],
    words: Words,
) -> str:
    """`offered` are the cards that the `choices` name."""
    names = seat_names(viewer, words)
    asked = standing.numbers() if isinstance(standing, Question) else []
    numbered = [f"{number}. {text}" for number, text in enumerate(choices, 1)]
    sections = {
        "rules": [words.say("description", "rules_in_short")],
        "news": [line_of(event, words).told(names, words) for event in news],
        "board": [headline(board, viewer, words), *_sides(board, viewer, words)],
        "cards": [*_cards_in_view(board, [*asked, *offered], words)],
        "decision" if choices else "standing": [
            *standing_lines(standing, viewer, words),
            *numbered,
            *([words.say("description", "how_to_answer")] if choices else []),
        ],
    }
    return "\n\n".join(
        "\n".join([f"# {words.say('description', key)}", *lines])
        for key, lines in sections.items()
        if lines
    )


def _sides(board: Board, viewer: int, words: Words) -> Iterator[str]:
    for player in (1 - viewer, viewer):
        side, title = board.sides[player], seat_names(viewer, words)[player]
        for line in side_lines(side, title, words, brief=False, aids=True, piles_in_a_line=True):
            yield _PADDING.sub(": ", line.removeprefix("  "), count=1).replace(" " * 15, "")


def _cards_in_view(board: Board, others: Sequence[str], words: Words) -> Iterator[str]:
    """What the board leaves out. A discarded card counts only once a decision is about it."""
    faces = [
        face.card
        for side in board.sides
        for face in (*side.stage, *side.live_zone, *side.face_down, *side.hand)
        if face
    ]
    kept = [number for side in board.sides for number in side.success]
    piles = [[*s.held, *s.known_to_hold, *s.known_deck.values()] for s in board.sides]
    under = [number for s in board.sides for face in s.stage if face for number in face.under]
    in_play = [*faces, *piles[0], *piles[1], *under, *others]
    cards = [words.lookup(number) for number in dict.fromkeys([*in_play, *kept])]
    cards = [card if card.number in in_play else _as_kept(card) for card in cards]
    scripts = " ".join(script for card in cards for script in card.abilities)
    for card in cards:
        # A unit is worth its tokens only where an ability asks about it.
        number = card.number
        teams = teams_of(replace(card, units=tuple(u for u in card.units if u in scripts)), words)
        printed = [] if number in faces else printed_values(card, words)
        facts = words.listed([words.listed(teams), *printed], "semicolon")
        yield words.say("description", "card", card=words.card(number), facts=facts)
        yield from (f"> {script_text(script, words)}" for script in card.abilities)


def _as_kept(live: Card) -> Card:
    """With only the abilities that work in the success zone."""
    working = (script for script in live.abilities if "success zone" in script.partition(":")[0])
    return replace(live, abilities=tuple(working))
