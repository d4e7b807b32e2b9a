"""A game as one player may believe it to be, for agents that must not know the rest."""

from llgym.engine.redealing.belief import Guess, guess_list
from llgym.engine.state.chance import mix
from llgym.game.game import Game
from llgym.game.records.one_record import tables


def believed(game: Game, seed: int) -> Game:
    """A copy that keeps what the mover knows, and draws all else from `seed`.

    The opponent's list is guessed as the master guesses it, and the hidden cards are dealt anew.
    """
    guessed = Game._of(game._record, game._backend)
    guessed.state.key, guessed.state.draws = mix(seed), 0
    guess_list(guessed.state, tables(), game.to_move, Guess())
    world = guessed.determinize(game.to_move, seed)
    return Game._of(world._record, game._backend)  # without its past, which has the true shuffle
