"""One game, played a decision at a time: for tests, search and people."""

import operator
from collections.abc import Callable, Mapping
from typing import Any, SupportsIndex

import numpy as np

from llgym.backends import Backend, backend_class
from llgym.decks.choices import DeckChoice, PoolChoice, deck_ids, guessed_list, pool_for
from llgym.engine.batch import RANDOM_FIRST_PLAYER, Command
from llgym.engine.menu.layout import OBSERVATIONS, ROWS
from llgym.engine.observation.board import phase_of
from llgym.engine.rules.decisions import is_legal, legal_count
from llgym.engine.state.record import ACTION_COUNT, GAME_BYTES, NOBODY, GameState, Status
from llgym.game.actions import Action, describe_action, legal_ids
from llgym.game.describing import Description, description_of
from llgym.game.positions import (
    position_from_record,
    record_from_position,
)
from llgym.game.positions.writer import PHASES
from llgym.game.prompts import describe_prompt
from llgym.game.recall import Recall
from llgym.game.records.one_record import run_on
from llgym.game.records.seals import PickleHeader, open_pickle, opened_record, pickle_header, sealed
from llgym.game.seeds import engine_seed
from llgym.game.telling import board_text
from llgym.scene.events import Event
from llgym.utils.checks import whole_number
from llgym.utils.guard import Guard, one_thread
from llgym.utils.messages import Message

_Saved = tuple[PickleHeader, bytes, type[Backend], Recall | None]


class Game:
    """A game between players 0 and 1, stopped at a decision that has several legal answers.

    A deck is a name, a path, a `Deck`, "random" or "constructed". `seed` deals as an environment
    does, and also picks the first player unless `first_player` is 0 or 1.
    """

    def __init__(
        self,
        deck: DeckChoice = "muse",
        opponent_deck: DeckChoice = "muse",
        seed: int = 0,
        backend: str | None = None,
        first_player: int | None = None,
        card_pool: PoolChoice = None,
    ) -> None:
        decks = deck_ids("deck", deck), deck_ids("opponent_deck", opponent_deck)
        first = RANDOM_FIRST_PLAYER if first_player is None else _player(first_player)
        self._hold(bytes(GAME_BYTES), backend_class(backend))
        run_on(
            self._record,
            self._backend,
            Command.DEAL,
            {"seeds": engine_seed(seed)},
            decks=((decks[0],), (decks[1],)),
            pool=pool_for(decks, card_pool),
            first_player=first,
        )

    @classmethod
    def from_position(
        cls, position: Mapping[str, Any], seed: int = 0, backend: str | None = None
    ) -> "Game":
        """The game at a position's first decision. `seed` decides the shuffles to come."""
        return cls._of(record_from_position(position, seed, backend), backend_class(backend))

    @classmethod
    def from_bytes(cls, record: Any, backend: str | None = None) -> "Game":
        """A copy of `bytes(game)`, or of a row of a batch's games, from this release."""
        engine = backend_class(backend)
        return cls._of(opened_record(record, engine), engine)

    @classmethod
    def _of(cls, record: Any, backend: type[Backend], past: Recall | None = None) -> "Game":
        game = cls.__new__(cls)
        game._hold(record, backend)
        game._recall = past
        return game

    def _hold(self, record: Any, backend: type[Backend]) -> None:
        self._record = bytearray(memoryview(record))
        self._backend, self._guard = backend, Guard()
        self.state = GameState.from_buffer(self._record)  # internal; it shows hidden cards too
        # Called after each step, with the game as it was and the action. A copy has none.
        self._listeners: list[Callable[[Game, int], None]] = []
        self._recall: Recall | None = None  # until it has a past

    @property
    def to_move(self) -> int:
        return self.state.to_move

    @property
    def done(self) -> bool:
        return self.state.status != Status.PLAYING

    @property
    def winner(self) -> int | None:
        """None for a draw, and until the game is done."""
        return None if self.state.winner == NOBODY else self.state.winner

    @property
    def turn(self) -> int:
        return self.state.turn

    @property
    def phase(self) -> str:
        """One of "mulligan", "main", "live_set", "performance" and "verdict"."""
        return PHASES[phase_of(self.state)]

    @property
    def prompt(self) -> str:
        """What the player to move is being asked, and by which card."""
        return describe_prompt(self.state)

    def legal_actions(self) -> list[Action]:
        """In id order. A finished game has none."""
        return [describe_action(self.state, action) for action in legal_ids(self.state)]

    def action_mask(self) -> np.ndarray:
        """An int8 array with 1 at the id of each legal action."""
        mask = np.zeros(ACTION_COUNT, np.int8)
        mask[legal_ids(self.state)] = 1
        return mask

    @one_thread
    def step(self, action: Action | SupportsIndex) -> None:
        """Take an action and run on to the next decision. An illegal one changes nothing."""
        chosen = operator.index(action)
        if self.done:
            raise ValueError(Message("game_over"))
        if not 0 <= chosen < ACTION_COUNT or not is_legal(self.state, chosen):
            legal = legal_ids(self.state)
            raise ValueError(f"action {action!r} is not legal now; the legal ids are {legal}")
        told = [(listener, self.copy()) for listener in self._listeners]
        recall = self._past().after(chosen)
        run_on(self._record, self._backend, Command.ACT, {"actions": chosen})
        self._recall = recall
        for listener, before in told:
            listener(before, chosen)

    def observe(
        self, player: int, obs_mode: str = "standard", obs_dtype: str = "float32", page: int = 0
    ) -> np.ndarray:
        """What this player may know, as an environment gives it. A long menu has several pages."""
        observed_size(obs_mode, obs_dtype)
        if page != 0:
            asked = obs_mode == "menu" and player == self.to_move
            whole_number("page", page, 0, last_page(legal_count(self.state)) if asked else 0)
        batch = run_on(
            self._record,
            self._backend,
            Command.OBSERVE,
            {"players": _player(player), "pages": page},
            obs_mode=obs_mode,
            obs_dtype=obs_dtype,
        )
        return batch.to_host(batch.observations)[0].copy()

    def information_state(self, player: int) -> str:
        """A key for all that this player has seen and done since the game was dealt or loaded.

        Two games have the same key just when the player cannot tell their histories apart.
        """
        return self._past().key(_player(player), self._seen_in)

    def describe(self, player: int, lang: str = "en") -> str:
        """What this player may know, as `LoveLiveText-v0` gives it.

        The choices are numbered from 1, in the order of `legal_actions`.
        """
        return self._description(_player(player), lang).text

    def _description(self, player: int, lang: str) -> Description:
        return description_of(self.state, player, self._news(player), lang)

    def _news(self, player: int) -> tuple[Event, ...]:
        return self._recall.news(player, self._seen_in) if self._recall else ()

    def _seen_in(self, record: bytearray, viewer: int) -> bytes:
        return self._of(record, self._backend).observe(viewer, "complete", "uint8").tobytes()

    def _past(self) -> Recall:
        if self._recall is None:
            self._recall = Recall.beginning_at(bytes(self._record))
        return self._recall

    def position(self) -> dict[str, Any]:
        """The whole game, hidden cards included, as plain JSON that `from_position` reads."""
        return position_from_record(self._record)

    def copy(self) -> "Game":
        return self._of(self._record, self._backend, self._recall)

    def determinize(
        self, player: int, seed: int = 0, opponent_deck: DeckChoice | None = None
    ) -> "Game":
        """A copy in which the cards that `player` cannot see, and all shuffles, are dealt anew.

        `opponent_deck` takes the place of the other player's true list.
        """
        game = self.copy()
        inputs = {"players": _player(player), "seeds": engine_seed(seed)}
        listed = guessed_list(opponent_deck)
        run_on(game._record, game._backend, Command.REDEAL, inputs, guessed_list=listed)
        game._recall = self._past().redealt(inputs["players"], bytes(game._record))
        return game

    def render(self, viewer: int | None = None) -> str:
        """The board as `viewer` sees it; by default, the player to move."""
        return board_text(self.state, self.to_move if viewer is None else _player(viewer))

    def __str__(self) -> str:
        return self.render()

    def __repr__(self) -> str:
        standing = f"winner {self.winner}" if self.done else f"player {self.to_move} to move"
        return f"<Game at turn {self.turn}, {self.phase}, {standing}>"

    def __bytes__(self) -> bytes:
        return sealed(np.frombuffer(bytes(self._record), np.uint8)[None], self._backend).tobytes()

    def __copy__(self) -> "Game":
        return self.copy()

    def __deepcopy__(self, memo: dict[int, Any]) -> "Game":
        return self.copy()

    def __getstate__(self) -> _Saved:
        record = bytes(self._record)
        return pickle_header(record), record, self._backend, self._recall

    def __setstate__(self, saved: _Saved) -> None:
        open_pickle("Game", *saved[:2])
        self._hold(*saved[1:3])
        self._recall = saved[3]


def observed_size(obs_mode: str, obs_dtype: str) -> int:
    """The length of an observation. An unknown mode or type raises."""
    if obs_mode not in OBSERVATIONS:
        raise ValueError(f"unknown obs_mode {obs_mode!r}; choose from {', '.join(OBSERVATIONS)}")
    if obs_dtype not in ("float32", "uint8"):
        raise ValueError(f"unknown obs_dtype {obs_dtype!r}; choose from float32, uint8")
    if obs_mode == "menu" and obs_dtype != "float32":
        raise ValueError("a menu has negative values, so its obs_dtype is always float32")
    return OBSERVATIONS[obs_mode].size


def last_page(actions: Any) -> Any:
    """Of a menu with so many legal actions. It takes a number or an array."""
    return np.maximum(actions - 2, 0) // (ROWS - 1)


def _player(player: int) -> int:
    if player not in (0, 1):
        raise ValueError(f"a player is 0 or 1, not {player!r}")
    return int(player)
