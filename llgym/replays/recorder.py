"""Records the games of a `Game` or of any environment as replays."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from msgspec.structs import asdict

import llgym
from llgym.cards.catalogue import card
from llgym.checks import whole_number
from llgym.engine.state.record import ACTION_COUNT, Status
from llgym.game.actions import legal_ids, meaning_of
from llgym.game.events import take_aloud
from llgym.game.following import Call, tap_of
from llgym.game.game import Game
from llgym.game.positions.writer import keys_say_everything
from llgym.game.prompts import question_of
from llgym.game.table import board_of
from llgym.printable import printable
from llgym.replays.format import Ending, Replay, Start
from llgym.replays.frames import Decision, Frame, Option
from llgym.scene.events import Event, HeartsChecked
from llgym.scene.table import seat
from llgym.text.words import ENGLISH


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
        self._draft: _Draft | None = None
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
            return self._draft.replay(self._draft.game, *self._labels)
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

    def _draft_at(self, game: Game) -> "_Draft":
        """The draft that has reached this game. A reset or a restore begins another."""
        if self._draft is None or _without_episode(self._draft.game) != _without_episode(game):
            self._draft = _Draft(game)
        return self._draft

    def _finish(self, game: Game) -> None:
        draft, self._draft = self._draft or _Draft(game), None
        self.replays.append(draft.replay(game, *self._labels))


class _Draft:
    """The frames of a game so far."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.frames: list[Frame] = []
        self._events: list[Event] = []  # since the last frame
        self._start: Start | None = None

    def decide(self, chosen: int, probabilities: np.ndarray | None) -> None:
        g, after = self.game.state, self.game.copy()
        self._start = self._start_so_far()
        options = [Option(**asdict(meaning_of(g, action))) for action in legal_ids(g)]
        if probabilities is not None:
            for option in options:
                option.probability = round(float(probabilities[option.id]), 4)
        decision = Decision(
            player=seat(g.to_move), question=question_of(g), options=options, chosen=chosen
        )
        frames, events = [_frame(self.game, self._events, decision)], list[Event]()

        def hear(event: Event) -> None:
            events.append(event)
            if isinstance(event, HeartsChecked):
                frames.append(_frame(after, events))
                events.clear()

        take_aloud(after.state, chosen, hear)
        # All at once, so that a Ctrl-C above leaves a sound replay.
        self.frames, self.game, self._events = self.frames + frames, after, events

    def replay(self, last: Game, names: tuple[str, str], decks: tuple[str, str]) -> Replay:
        """`last` differs from `game` where an env ended the episode itself."""
        frames = [*self.frames, _frame(self.game, self._events)]
        numbers = {number for frame in frames for number in frame.numbers()}
        ending: Ending = "stopped" if last.state.status == Status.TRUNCATED else "unfinished"
        if last.state.status == Status.OVER:
            ending = "played" if self.game.done else "forfeited"
        return Replay(
            release=llgym.__version__,
            names=names,
            decks=decks,
            ending=ending,
            winner=None if last.winner is None else seat(last.winner),
            start=self._start_so_far(),
            cards={number: card(number) for number in sorted(numbers)},
            frames=frames,
        )

    def _start_so_far(self) -> Start | None:
        if self._start is None and keys_say_everything(self.game.state):
            return Start(len(self.frames), self.game.position(), self.game.state.turn_limit)
        return self._start


def _frame(game: Game, events: list[Event], decision: Decision | None = None) -> Frame:
    frame = Frame(board_of(game.state, None), decision=decision, events=list(events))
    frame.add_words(ENGLISH)
    return frame


def _pair(name: str, texts: Sequence[str]) -> tuple[str, str]:
    if isinstance(texts, str) or len(texts) != 2:
        raise ValueError(f"{name} takes two texts, for players 0 and 1, not {texts!r}")
    return printable(str(texts[0])), printable(str(texts[1]))


def _without_episode(game: Game) -> bytes:
    """The record, less the counters that only an env keeps."""
    copy = game.copy()
    copy.state.episode = type(copy.state.episode)()
    return bytes(copy)
