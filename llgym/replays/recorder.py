"""Records the games of a `Game` or of any environment as replays."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from llgym.engine.state.record import ACTION_COUNT, Status
from llgym.game.following import Call, tap_of
from llgym.game.game import Game
from llgym.replays.drafts import Draft, cards_in
from llgym.replays.format import VERSION, Ending, Replay
from llgym.scene.table import seat
from llgym.utils.checks import whole_number
from llgym.utils.printable import printable
from llgym.utils.version import __version__


class Recorder:
    """Records a `Game`, or game `index` of an env, from now until `close`. Step it as usual.

    `names` and `decks` label players 0 and 1. Each game that ends is added to `replays`.
    """

    def __init__(
        self,
        source: Any,
        index: int = 0,
        *,
        names: Sequence[str] = ("Player 0", "Player 1"),
        decks: Sequence[str] = ("", ""),
    ) -> None:
        self.replays: list[Replay] = []
        self._labels = _pair("names", names), _pair("decks", decks)
        self._draft: Draft | None = None
        self._probabilities: np.ndarray | None = None
        self._detach: Callable[[], None]
        if isinstance(source, Game):
            whole_number("index", index, 0, 0)
            self._follow_game(source)
        else:
            self._follow_env(source, index)

    def annotate(self, probabilities: Any) -> None:
        """Keep an agent's probabilities with the next step: a dict or an array by id, or None."""
        if isinstance(probabilities, Mapping):
            probabilities = [probabilities.get(action, 0) for action in range(ACTION_COUNT)]
        if probabilities is not None:
            probabilities = np.asarray(probabilities).astype(float)
            in_range = (probabilities >= 0) & (probabilities <= 1)
            if probabilities.shape != (ACTION_COUNT,) or not in_range.all():
                raise ValueError(f"expected {ACTION_COUNT} probabilities, each from 0 to 1")
        self._probabilities = probabilities

    def replay(self) -> Replay:
        """The latest game that has a decision in it, finished or not."""
        if self._draft and (self._draft.frames or not self.replays):
            return self._replay_of(self._draft, self._draft.game)
        if not self.replays:
            raise ValueError("nothing has been recorded yet")
        return self.replays[-1]

    def close(self) -> None:
        """Stop recording."""
        self._detach()
        self._detach = lambda: None

    def _follow_game(self, game: Game) -> None:
        def hear(before: Game, action: int) -> None:
            probabilities, self._probabilities = self._probabilities, None
            self._draft_at(before).decide(action, probabilities)
            if game.done:
                self._finish(game)

        game._listeners.append(hear)
        self._detach = lambda: game._listeners.remove(hear)
        self._draft_at(game.copy())

    def _follow_env(self, env: Any, index: int) -> None:
        games = getattr(getattr(env, "unwrapped", env), "_games", None)
        if games is None:
            raise TypeError(f"expected a Game or one of llgym's own envs, not {env!r}")
        index = whole_number("index", index, 0, games.backend.num_games - 1)
        tap = tap_of(games.backend)

        def hear(call: Call) -> None:
            probabilities, self._probabilities = self._probabilities, None
            if not call.takes_callers_action:
                probabilities = None
            moves, left = tap.retrace(index, call)
            for game, action in moves:
                if action is None:
                    self._finish(game)
                else:
                    self._draft_at(game).decide(action, probabilities)
                    probabilities = None
            if not left.done:
                self._draft_at(left)

        tap.follow(index)
        tap.listeners.append((index, hear))
        self._detach = lambda: tap.listeners.remove((index, hear))

    def _draft_at(self, game: Game) -> Draft:
        """The draft that has reached this game. A reset or a restore begins another."""
        if self._draft is None or _without_episode(self._draft.game) != _without_episode(game):
            self._draft = Draft(game)
        return self._draft

    def _finish(self, game: Game) -> None:
        draft, self._draft = self._draft or Draft(game), None
        self.replays.append(self._replay_of(draft, game))

    def _replay_of(self, draft: Draft, last: Game) -> Replay:
        """`last` differs from the draft's game where an env ended the episode itself."""
        frames, (names, decks) = draft.frames_so_far(), self._labels
        ending: Ending = "stopped" if last.state.status == Status.TRUNCATED else "unfinished"
        if last.state.status == Status.OVER:
            ending = "played" if draft.game.done else "forfeited"
        return Replay(
            version=VERSION,
            release=__version__,
            names=names,
            decks=decks,
            ending=ending,
            winner=None if last.winner is None else seat(last.winner),
            start=draft.start_so_far(),
            cards=cards_in(frames),
            frames=frames,
        )


def _pair(name: str, texts: Sequence[str]) -> tuple[str, str]:
    if isinstance(texts, str) or len(texts) != 2:
        raise ValueError(f"{name} takes two texts, for players 0 and 1, not {texts!r}")
    return printable(str(texts[0])), printable(str(texts[1]))


def _without_episode(game: Game) -> bytes:
    """The record, less the counters that only an env keeps."""
    copy = game.copy()
    copy.state.episode = type(copy.state.episode)()
    return bytes(copy)
