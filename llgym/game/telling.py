"""A game in words, as one player may know it: where reading the engine meets `llgym.text`."""

from llgym.engine.state.record import GameState
from llgym.game.prices import price_of_play
from llgym.game.prompts import standing_of
from llgym.game.table import board_of
from llgym.text.board import board_lines, standing_lines
from llgym.text.words import ENGLISH, Words


def board_text(g: GameState, viewer: int, words: Words = ENGLISH) -> str:
    """Both sides of the table, the viewer's last, then what the viewer is being asked."""
    table = table_lines(g, viewer, words=words)
    return "\n".join([*table, "", *closing_lines(g, viewer, words)])


def table_lines(
    g: GameState, viewer: int, brief: bool = False, words: Words = ENGLISH, aids: bool = False
) -> list[str]:
    return board_lines(board_of(g, viewer), viewer, words, brief, aids)


def price_text(g: GameState, action: int, words: Words) -> str:
    """The ways to pay for a legal action of the kind "play"."""
    ways = price_of_play(g, action)._asdict().items()
    texts = [words.say("play", way, energy=due) for way, due in ways if due is not None]
    return words.say("play", "or").join(texts)


def closing_lines(g: GameState, viewer: int, words: Words = ENGLISH) -> list[str]:
    return standing_lines(standing_of(g, viewer), viewer, words)
