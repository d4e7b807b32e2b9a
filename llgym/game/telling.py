"""A game in words, as one player may know it: where reading the engine meets `llgym.text`."""

from typing import TYPE_CHECKING

from llgym.game.events import take_aloud
from llgym.game.prompts import standing_of
from llgym.game.table import board_of
from llgym.scene.events import Witness
from llgym.text.board import board_lines, standing_lines
from llgym.text.narration import Line, line_of
from llgym.text.words import ENGLISH, Words

if TYPE_CHECKING:
    from llgym.game.game import Game


def board_text(game: "Game", viewer: int, words: Words = ENGLISH) -> str:
    """Both sides of the table, the viewer's last, then what the viewer is being asked."""
    table = table_lines(game, viewer, words=words)
    return "\n".join([*table, "", *closing_lines(game, viewer, words)])


def table_lines(
    game: "Game", viewer: int, brief: bool = False, words: Words = ENGLISH, aids: bool = False
) -> list[str]:
    return board_lines(board_of(game.state, viewer), viewer, words, brief, aids)


def closing_lines(game: "Game", viewer: int, words: Words = ENGLISH) -> list[str]:
    return standing_lines(standing_of(game.state, viewer), viewer, words)


class Narrator:
    """Tells one game, action by action, as `viewer` may know it; with None, it tells everything."""

    def __init__(self, viewer: int | None, words: Words = ENGLISH) -> None:
        self._witness, self._words = Witness(viewer), words

    def tell(self, game: "Game", action: int) -> "Game":
        """Add the account of a legal action, and return the game after it. `game` is unchanged."""
        after = game.copy()
        take_aloud(after.state, action, self._witness.hear)
        return after

    def take(self) -> list[Line]:
        """What has been told since the last call."""
        return [line_of(event, self._words) for event in self._witness.take()]
