"""An end for games against a person, which have no other limit."""

from llgym.game.game import Game

TURNS = 100


def with_turn_limit(game: Game) -> Game:
    """In some positions the person never has a choice, and the opponent can never win."""
    game.state.turn_limit = game.state.turn_limit or game.turn + TURNS - 1
    return game
