"""A game as one player may believe it to be, for agents that must not know the rest."""

from llgym.engine.redealing.belief import Guess, guess_list
from llgym.engine.state.chance import mix
from llgym.game.game import Game
from llgym.game.recall import Recall
from llgym.game.records.one_record import tables


def believed(game: Game, seed: int, news: bool = False) -> Game:
    """A copy that keeps what the mover knows, and draws all else from `seed`.

    The opponent's list is guessed as the master guesses it, and the hidden cards are dealt anew.
    With `news`, its description tells what has happened since the mover last decided.
    """
    guessed = Game._of(game._record, game._backend)
    guessed.state.key, guessed.state.draws = mix(seed), 0
    guess_list(guessed.state, tables(), game.to_move, Guess())
    world = guessed.determinize(game.to_move, seed)
    seen = game._news(game.to_move) if news else ()
    # Its whole past would hold the true shuffle.
    past = Recall.knowing(bytes(world._record), game.to_move, seen)
    return Game._of(world._record, game._backend, past)
