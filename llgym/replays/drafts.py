"""Makes the frames of a game, a decision at a time."""

import contextlib

import numpy as np
from msgspec.structs import asdict, replace

from llgym.cards.card import Card
from llgym.cards.catalogue import card
from llgym.game.actions import legal_ids, meaning_of
from llgym.game.events import take_aloud
from llgym.game.game import Game
from llgym.game.positions.writer import keys_say_everything
from llgym.game.prompts import question_of
from llgym.game.table import board_of
from llgym.replays.frames import Decision, Frame, Option, Start
from llgym.scene.events import Event, HeartsChecked
from llgym.scene.table import seat
from llgym.text.words import ENGLISH


class Draft:
    """The frames of a game so far."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.frames: list[Frame] = []
        self._events: list[Event] = []  # since the last frame
        self._start: Start | None = None

    def decide(self, chosen: int, probabilities: np.ndarray | None) -> None:
        g, after = self.game.state, self.game.copy()
        self._start = self.start_so_far()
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

    def frames_so_far(self) -> list[Frame]:
        return [*self.frames, _frame(self.game, self._events)]

    def start_so_far(self) -> Start | None:
        if self._start is None and keys_say_everything(self.game.state):
            return Start(len(self.frames), self.game.position(), self.game.state.turn_limit)
        return self._start


def _frame(game: Game, events: list[Event], decision: Decision | None = None) -> Frame:
    frame = Frame(board_of(game.state, None), decision=decision, events=list(events))
    frame.add_words(ENGLISH)
    return frame


def cards_in(frames: list[Frame]) -> dict[str, Card]:
    numbers = {number for frame in frames for number in frame.numbers()}
    return {number: card(number) for number in sorted(numbers)}


def played_again(frames: list[Frame], start: Start) -> tuple[list[Frame], dict[str, Card]]:
    """The frames made afresh, as far as today's rules agree with them, and their cards."""
    frames, first = list(frames), start.frame
    try:
        game = Game.from_position(start.position, backend="python")
    except ValueError:
        return frames, {}
    draft = Draft(game.copy())
    with contextlib.suppress(ValueError):  # an action that is no longer legal
        for frame in frames[first:]:
            if frame.decision:
                game.step(frame.decision.chosen)
                draft.decide(frame.decision.chosen, None)
    again = draft.frames_so_far()
    for index, (old, new) in enumerate(zip(frames[first:], again, strict=False), first):
        if old.board != new.board or _offered(old).keys() != _offered(new).keys():
            break
        for action, option in _offered(new).items():
            option.probability = _offered(old)[action].probability
        frames[index] = new if index > first else replace(new, account=old.account)
    return frames, cards_in(again)


def _offered(frame: Frame) -> dict[int, Option]:
    return {option.id: option for option in frame.decision.options} if frame.decision else {}
