"""The replay file: gzipped JSON that holds every board, so that viewing it runs no rule."""

import gzip
import os
import zlib
from collections.abc import Iterator
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from llgym.cards.card import Card
from llgym.game.game import Game
from llgym.game.table import Board, Seat, board_of
from llgym.printable import printable, quoted
from llgym.text.narration import Line

FORMAT, VERSION = "llgym replay", 1
LARGEST_JSON = 64 << 20
Ending = Literal["played", "forfeited", "stopped", "unfinished"]


class ReplayError(ValueError):
    """A file is not a replay that this release can read."""


class Option(Struct, omit_defaults=True):
    id: int
    text: str
    card: str | None = None
    probability: Annotated[float, Meta(ge=0, le=1)] | None = None


class Decision(Struct):
    player: Seat
    prompt: str
    options: list[Option]
    chosen: int

    def __post_init__(self) -> None:
        if all(option.id != self.chosen for option in self.options):
            raise ValueError("the chosen action is not among the options")

    @property
    def taken(self) -> Option:
        return next(option for option in self.options if option.id == self.chosen)


class Frame(Struct, omit_defaults=True):
    """The table at a decision, a heart check or the end, with what led there."""

    board: Board
    account: list[Line] = []
    decision: Decision | None = None


class Start(Struct):
    """Where re-simulation begins: the first frame that a position describes in full."""

    frame: Annotated[int, Meta(ge=0)]
    position: dict[str, Any]
    turn_limit: Annotated[int, Meta(ge=0, lt=1 << 31)]


class Replay(Struct, kw_only=True):
    """One game, with both players' hidden cards. `llgym.Recorder` makes these."""

    format: str = FORMAT
    version: int = VERSION
    release: str
    names: tuple[str, str]
    decks: tuple[str, str]
    ending: Ending
    winner: Seat | None
    start: Start | None
    cards: dict[str, Card]  # as they were when the game was played
    frames: Annotated[list[Frame], Meta(min_length=1)]

    def __post_init__(self) -> None:
        sides = (side for frame in self.frames for side in frame.board.sides)
        if missing := {number for side in sides for number in side.numbers()} - self.cards.keys():
            raise ValueError(f"it shows the card {quoted(min(missing))} but does not describe it")
        if self.start and self.start.frame >= len(self.frames):
            raise ValueError("it starts after its last frame")

    def __repr__(self) -> str:
        return f"<Replay of {self.title}, {len(self.frames)} frames: {self.result}>"

    @property
    def title(self) -> str:
        players = zip(self.names, self.decks, strict=True)
        return " against ".join(f"{name} ({deck})" if deck else name for name, deck in players)

    @property
    def result(self) -> str:
        if self.ending == "unfinished":
            return "The game was not finished."
        if self.ending == "stopped":
            return "The game was stopped at a limit."
        if self.winner is None:
            return "The game is a draw."
        how = " by forfeit" if self.ending == "forfeited" else ""
        return f"{self.names[self.winner]} won{how}."

    def save(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_bytes(gzip.compress(msgspec.json.encode(self), mtime=0))

    def save_html(self, path: str | os.PathLike[str]) -> None:
        """Write one page that needs no other file and no network."""
        Path(path).write_text(resolve_name("llgym.replays.page:replay_page")(self), "utf-8")

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Replay":
        try:
            with gzip.open(path) as file:
                text = file.read(LARGEST_JSON + 1)
            if len(text) > LARGEST_JSON:
                raise ValueError(f"it unpacks to more than {LARGEST_JSON >> 20} MB")
            document = msgspec.json.decode(text, type=dict)
            if document.get("format") != FORMAT:
                raise ValueError("it is some other file")
            if (version := document.get("version")) != VERSION:
                raise ValueError(
                    f"its version is {quoted(version)}, and this release reads version {VERSION}"
                )
            return msgspec.convert(_made_printable(document), cls, str_keys=True)
        except (ValueError, EOFError, RecursionError, gzip.BadGzipFile, zlib.error) as error:
            message = printable(f"{path}: not a readable llgym replay: {error}")
            raise ReplayError(message) from None

    def divergence(self, backend: str | None = None) -> str | None:
        """Play the game again with today's rules and cards, and say where it first differs."""
        if self.start is None:
            raise ValueError("this replay lies within one step, so it cannot be re-simulated")
        where = f"frame {self.start.frame + 1}"
        try:
            game = Game.from_position(self.start.position, backend=backend)
        except ValueError as error:
            return printable(f"{where}: the game cannot be set up: {error}")
        game.state.turn_limit = self.start.turn_limit
        after = ""
        for number, frame in list(enumerate(self.frames, 1))[self.start.frame :]:
            decision = frame.decision
            if decision is None and number < len(self.frames):
                continue  # a heart check, where no game stops
            where = f"frame {number} (turn {frame.board.turn}){after}"
            if difference := next(self._differences(frame, game), None):
                return f"{where}: {difference}"
            if decision:
                game.step(decision.chosen)
                after = f', after "{decision.taken.text}"'
        return None

    def _differences(self, frame: Frame, game: Game) -> Iterator[str]:
        then, now = frame.board, board_of(game.state, None)
        for name, old, new in zip(self.names, then.sides, now.sides, strict=True):
            for field in old.__struct_fields__:
                yield from _changed(f"{field} of {name}", getattr(old, field), getattr(new, field))
        for field in ("turn", "phase", "first_player"):
            yield from _changed(field, getattr(then, field), getattr(now, field))
        if decision := frame.decision:
            yield from _changed("the player to move", decision.player, game.to_move)
            offered = [option.id for option in decision.options]
            yield from _changed("the legal actions", offered, [a.id for a in game.legal_actions()])
        elif self.ending == "played":
            yield from _changed("the winner", self.winner, game.winner if game.done else "open")


def _changed(what: str, then: Any, now: Any) -> Iterator[str]:
    if then != now:
        if isinstance(then, list | tuple) and len(then) == len(now):
            then, now = next(pair for pair in zip(then, now, strict=True) if pair[0] != pair[1])
        old, new = (msgspec.json.encode(value).decode() for value in (then, now))
        yield f"{what.replace('_', ' ', 1)}: recorded {old}, now {new}"


def _made_printable(value: Any) -> Any:
    if isinstance(value, dict):
        return {_made_printable(key): _made_printable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_made_printable(item) for item in value]
    return printable(value) if isinstance(value, str) and not value.isprintable() else value
