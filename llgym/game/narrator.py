"""What happens in a game, in words, as one player may know it."""

from collections.abc import Callable

from llgym.game.events import take_aloud
from llgym.game.game import Game
from llgym.scene.events import Event, Witness
from llgym.text.narration import Line, line_of
from llgym.text.words import ENGLISH, Words


def step_aloud(game: Game, action: int, hear: Callable[[Event], None]) -> None:
    """`take_aloud` for a `Game`, which keeps the action in its past."""
    past = game._past().after(action)
    take_aloud(game.state, action, hear)
    game._recall = past


class Narrator:
    """Tells one game, action by action, as `viewer` may know it; with None, it tells everything."""

    def __init__(self, viewer: int | None, words: Words = ENGLISH) -> None:
        self._witness, self._words = Witness(viewer), words

    def tell(self, game: Game, action: int) -> Game:
        """Add the account of a legal action, and return the game after it. `game` is unchanged."""
        after = game.copy()
        step_aloud(after, action, self._witness.hear)
        return after

    def take(self) -> list[Line]:
        """What has been told since the last call."""
        return [line_of(event, self._words) for event in self._witness.take()]
