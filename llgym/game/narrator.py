"""What happens in a game, in words, as one player may know it."""

from llgym.game.events import take_aloud
from llgym.game.game import Game
from llgym.scene.events import Witness
from llgym.text.narration import Line, line_of
from llgym.text.words import ENGLISH, Words


class Narrator:
    """Tells one game, action by action, as `viewer` may know it; with None, it tells everything."""

    def __init__(self, viewer: int | None, words: Words = ENGLISH) -> None:
        self._witness, self._words = Witness(viewer), words

    def tell(self, game: Game, action: int) -> Game:
        """Add the account of a legal action, and return the game after it. `game` is unchanged."""
        after = game.copy()
        take_aloud(after.state, action, self._witness.hear)
        return after

    def take(self) -> list[Line]:
        """What has been told since the last call."""
        return [line_of(event, self._words) for event in self._witness.take()]
