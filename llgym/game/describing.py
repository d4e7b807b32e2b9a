"""A game as a language model is shown it, and the action that its reply names."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from llgym.core.primitives import each
from llgym.engine.rules.main_phase import usable_abilities
from llgym.engine.state.packed import action_index
from llgym.engine.state.record import ACTION_COUNT, GameState
from llgym.game.actions import legal_ids, meaning_of
from llgym.game.prompts import standing_of
from llgym.game.records.one_record import tables
from llgym.game.table import board_of
from llgym.game.telling import price_text
from llgym.scene.events import Event
from llgym.scene.prompts import Meaning, Question
from llgym.text.description import ShortNames, description_text
from llgym.text.prompts import answer_text
from llgym.text.replies import choice_in
from llgym.text.scripts import script_text
from llgym.text.words import Words

# Stands for a reply that names no choice. No game offers it, so it counts as any illegal id does.
UNREADABLE = ACTION_COUNT - 1


class Choice(NamedTuple):
    id: int
    text: str
    line: str  # with its cost
    in_full: str  # with every card's number, as an `Action` has it


class Description(NamedTuple):
    text: str
    choices: list[Choice]

    def action_in(self, reply: str) -> int:
        """The id of the choice that a reply names, or UNREADABLE."""
        if not isinstance(reply, str):
            raise TypeError(f'a reply is a string, such as "[1]", not {reply!r}')
        place = choice_in(reply, [choice[1:] for choice in self.choices])
        return UNREADABLE if place is None else self.choices[place].id


def description_of(g: GameState, viewer: int, news: Sequence[Event], language: str) -> Description:
    board, standing = board_of(g, viewer), standing_of(g, viewer)
    mentioned = board.numbers().union(*(event.cards for event in news))
    meanings = []
    if isinstance(standing, Question):
        meanings = [meaning_of(g, action) for action in legal_ids(g)]
        mentioned.update(standing.numbers())
    offered = [number for meaning in meanings for number in meaning.numbers()]
    words = ShortNames(language, mentioned.union(offered))
    choices = [_choice(g, meaning, words) for meaning in meanings]
    lines = [choice.line for choice in choices]
    return Description(
        description_text(board, viewer, news, standing, offered, lines, words), choices
    )


def _choice(g: GameState, meaning: Meaning, words: Words) -> Choice:
    text, cost = answer_text(meaning, words), ""
    if meaning.kind == "play":
        # The board shows whom it replaces.
        text = answer_text(replace(meaning, over=None), words)
        cost = price_text(g, meaning.id, words)
    elif meaning.kind == "activate" and meaning.card:
        scripts = words.lookup(meaning.card).abilities
        where = GameState.from_buffer_copy(g), tables(), g.to_move, action_index(meaning.id)
        usable = (script_text(scripts[place], words) for place in each(usable_abilities(*where)))
        cost = words.listed(usable, "semicolon")
    line = f"{text} | {cost}" if cost else text
    return Choice(meaning.id, text, line, answer_text(meaning, Words(words.language)))
