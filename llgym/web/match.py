"""A game between a person and an agent, and what the person may see of it."""

import copy
import logging
from typing import Annotated, Any, NamedTuple

from msgspec import Meta, Struct
from msgspec.structs import replace

from llgym.agents.base import Agent, legal_action
from llgym.engine.state.record import Status
from llgym.game.actions import legal_ids, meaning_of
from llgym.game.belief import believed
from llgym.game.game import Game
from llgym.game.narrator import step_aloud
from llgym.game.prompts import question_of
from llgym.game.table import board_of
from llgym.game.turn_limit import with_turn_limit
from llgym.replays.format import Ending, Replay
from llgym.replays.recorder import Recorder
from llgym.scene.events import Event, Witness
from llgym.scene.table import Board, Seat, seat
from llgym.text.words import Words
from llgym.utils.messages import Message
from llgym.viewer.values import agent_titles
from llgym.web.calls import Refusal
from llgym.web.practice import Player
from llgym.web.shelf import Stored


class Moves(Struct):
    """All that is needed to play a game again. The agents are given by name.

    `practised` has the places among `actions` of those that the opponent chose after its practice.
    """

    opponent: str
    adviser: str
    start: dict[str, Any]
    actions: list[Annotated[int, Meta(ge=0)]] = []
    practised: list[int] = []


class StoredGame(Stored, kw_only=True):
    """`you` is the person's seat. An uploaded game has no `moves`.

    `revision` rises with each change, so that an answer to an earlier question can be refused.
    In version 1 no opponent practised.
    """

    version: int = 2
    began: float
    names: tuple[str, str]
    decks: tuple[str, str]
    you: Seat = 0
    turn: int = 0
    ending: Ending = "unfinished"
    winner: Seat | None = None
    revision: int = 0
    moves: Moves | None = None

    @property
    def in_play(self) -> bool:
        return self.moves is not None and self.ending == "unfinished"

    def names_in(self, words: Words) -> tuple[str, str]:
        first, second = (words.in_place_of(name, "seat", "you") for name in self.names)
        return agent_titles((first, second), words.language)


class Beat(NamedTuple):
    """The table just after the first `told` events."""

    board: Board
    told: int


class _Moment(NamedTuple):
    game: Game
    witness: Witness
    actions: int
    events: int


def for_an_agent(game: Game) -> Game:
    """All that an agent on the site is given. The seed lasts a turn, so hints are steady."""
    return believed(game, game.turn, news=True)


class Match:
    """It keeps `stored` up to date, and always stands at the person's decision or at the end."""

    def __init__(self, stored: StoredGame, opponent: Player) -> None:
        assert stored.moves is not None
        self.stored, self.moves, self._opponent = stored, stored.moves, opponent
        self.game = self._start()
        self.events: list[Event] = []
        self._witness = Witness(stored.you)
        self._decisions: list[_Moment] = []  # the person's, for undo
        taken, self.moves.actions = self.moves.actions, []
        for action in taken:
            self._take(action, None)
        self._let_the_opponent_move(None)

    @property
    def can_undo(self) -> bool:
        return self.stored.in_play and bool(self._decisions)

    @property
    def fresh(self) -> int:
        """The first event since the person last moved. A pick that did nothing yet is no move."""
        told = len(self.events)
        return next((then.events for then in reversed(self._decisions) if then.events < told), 0)

    def play(self, action: int) -> list[Beat]:
        """There is a beat for each event that the person sees, and none for a mere decision."""
        beats: list[Beat] = []
        self._take(action, beats)
        self._let_the_opponent_move(beats)
        return beats

    def undo(self) -> None:
        if self._decisions:
            self.game, self._witness, actions, events = self._decisions.pop()
            del self.moves.actions[actions:], self.events[events:]
            self.moves.practised = [place for place in self.moves.practised if place < actions]
            self.stored.turn = self.game.turn

    def unpick(self, card: str) -> None:
        """Takes back one of the cards picked so far, and picks the others again."""
        picks = []
        while self._decisions and question_of(self.game.state).picked:
            action = self.moves.actions[-1]
            self.undo()
            picks.append(meaning_of(self.game.state, action).card)
        if card not in picks:
            raise Refusal(409, "stale")
        picks.remove(card)
        for pick in reversed(picks):
            g = self.game.state
            self._take(next(id for id in legal_ids(g) if meaning_of(g, id).card == pick), None)
        self._let_the_opponent_move(None)

    def concede(self) -> None:
        self.stored.ending, self.stored.winner = "forfeited", seat(1 - self.stored.you)

    def replay(self) -> Replay:
        """With both hands, and the probabilities of the opponent as it was at each move."""
        stored, game = self.stored, self._start()
        recorder = Recorder(game, names=stored.names, decks=stored.decks)
        opponent, practised = self._opponent, set(self.moves.practised)
        for place, action in enumerate(self.moves.actions):
            chooser = opponent.practised if place in practised else opponent.unpractised
            if game.to_move != stored.you and chooser:
                recorder.annotate(chooser.probabilities(for_an_agent(game)))
            game.step(action)
        return replace(recorder.replay(), ending=stored.ending, winner=stored.winner)

    def _start(self) -> Game:
        return with_turn_limit(Game.from_position(self.moves.start))

    def _let_the_opponent_move(self, beats: list[Beat] | None) -> None:
        while self.stored.in_play and not self.game.done and self.game.to_move != self.stored.you:
            if practised := self._opponent.practised:
                self.moves.practised.append(len(self.moves.actions))
                self.stored.version = max(self.stored.version, 2)
            self._take(self._action_of(practised or self._opponent.unpractised), beats)
        self.stored.turn = self.game.turn
        if self.game.done:
            winner = self.game.winner
            self.stored.ending = "played" if self.game.state.status == Status.OVER else "stopped"
            self.stored.winner = None if winner is None else seat(winner)

    def _action_of(self, opponent: Agent) -> int:
        game = for_an_agent(self.game)
        try:
            return legal_action(opponent, self.game, opponent.act(game)).id
        except Exception:
            # The error may tell of the opponent's hand, so it does not go to the page.
            logging.getLogger(__name__).exception("%s could not move", self.moves.opponent)
            raise Refusal(500, "opponent", agent=self.moves.opponent) from None

    def _take(self, action: int, beats: list[Beat] | None) -> None:
        you, after = self.stored.you, self.game.copy()
        if action not in legal_ids(after.state):
            raise ValueError(Message("illegal_action", number=action))
        if after.to_move == you:
            counts = len(self.moves.actions), len(self.events)
            self._decisions.append(_Moment(self.game, copy.deepcopy(self._witness), *counts))

        def hear(event: Event) -> None:
            self._witness.hear(event)
            seen = self._witness.take()
            self.events += seen
            if seen and beats is not None:
                beats.append(Beat(board_of(after.state, you), len(self.events)))

        step_aloud(after, action, hear)
        self.game = after
        self.moves.actions.append(action)
