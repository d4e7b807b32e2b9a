"""The replay file: gzipped JSON that holds every board, so that viewing it runs no rule."""

import gzip
import os
import re
import zlib
from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from llgym.cards.card import Card
from llgym.game.game import Game
from llgym.game.table import board_of
from llgym.replays.drafts import played_again
from llgym.replays.frame_values import frame_json
from llgym.replays.frames import Frame, Start
from llgym.replays.unpacking import LARGEST_JSON, unpacked
from llgym.replays.vetting import LARGEST_PART, Header, split, vetted
from llgym.scene.table import Seat
from llgym.text.words import ENGLISH, Words
from llgym.utils.messages import Message, one_line, placed, reason
from llgym.utils.printable import printable, quoted
from llgym.utils.saving import write_whole
from llgym.viewer.page import replay_page
from llgym.viewer.values import Json, agent_titles, card_json, review_json

FORMAT, VERSION = "llgym replay", 3
Ending = Literal["played", "forfeited", "stopped", "unfinished"]
_ESCAPE = re.compile(rb'\\[^"]')  # of a character that may not be printable
_UNPACKING: dict[type, str] = {
    gzip.BadGzipFile: "other_file",
    EOFError: "damaged",
    zlib.error: "damaged",
}


class ReplayError(ValueError):
    """A file is not a replay that this release can read."""


class Replay(Struct, kw_only=True):
    """One game, with both players' hidden cards. `llgym.Recorder` makes these."""

    format: str = FORMAT
    version: int = 2  # a released default; the recorder gives VERSION
    release: str
    names: tuple[str, str]
    decks: tuple[str, str]
    ending: Ending
    winner: Seat | None
    start: Start | None
    cards: dict[str, Card]  # as they were when the game was played
    frames: Annotated[list[Frame], Meta(min_length=1)]

    def __post_init__(self) -> None:
        _check_frames(self.frames, self.cards, self.start)

    def __repr__(self) -> str:
        return f"<Replay of {self.title}, {len(self.frames)} frames: {self.result}>"

    @property
    def title(self) -> str:
        return self.title_in(ENGLISH)

    @property
    def result(self) -> str:
        return self.result_in(ENGLISH)

    def names_in(self, words: Words) -> tuple[str, str]:
        """A replay is stored in English, where `llgym play` calls its player "You"."""
        first, second = (words.in_place_of(name, "seat", "you") for name in self.names)
        return first, second

    def title_in(self, words: Words) -> str:
        decks = [words.in_place_of(deck, "replay", "random_deck") for deck in self.decks]
        first, second = (
            words.say("replay", "with_deck", name=name, deck=deck) if deck else name
            for name, deck in zip(self.names_in(words), decks, strict=True)
        )
        return words.say("replay", "title", first=first, second=second)

    def result_in(self, words: Words) -> str:
        if self.ending in ("unfinished", "stopped"):
            return words.say("end", self.ending)
        if self.winner is None:
            return words.say("end", "draw")
        return words.say("end", self.ending, winner=self.names_in(words)[self.winner])

    def frame_in(self, words: Words, index: int) -> Frame:
        """Version 1 has no values to word afresh, so it stays in English until it is `retold`."""
        if words.language == ENGLISH.language:
            return self.frames[index]
        frame = self.frames[index].without_words(Words(lookup=self.cards.__getitem__))
        frame.add_words(Words(words.language, self.cards.__getitem__))
        return frame

    def retold(self, words: Words) -> "Replay":
        """With the values that another language needs. Version 1 is played again to find them."""
        if self.version > 1 or self.start is None or words.language == ENGLISH.language:
            return self
        frames, cards = played_again(self.frames, self.start)
        return replace(self, frames=frames, cards=cards | self.cards)

    def viewer_json(self, language: str) -> Json:
        replay = self.retold(Words(language))
        words = Words(language, replay.cards.__getitem__)
        names = agent_titles(replay.names_in(words), language)
        frames = (replay.frame_in(words, index) for index in range(len(replay.frames)))
        return {
            "names": names,
            "decks": replay.decks,
            "end": {"ending": replay.ending, "winner": replay.winner},
            "cards": [card_json(card, words) for card in replay.cards.values()],
            "frames": [frame_json(frame, names, replay.cards, words) for frame in frames],
        }

    def __bytes__(self) -> bytes:
        words = Words(lookup=self.cards.__getitem__)
        stored = replace(self, frames=[frame.without_words(words) for frame in self.frames])
        return gzip.compress(msgspec.json.encode(stored), mtime=0)

    def save(self, path: str | os.PathLike[str]) -> None:
        write_whole(path, bytes(self))

    def save_html(self, path: str | os.PathLike[str], review: Any = None) -> None:
        """Write one page that needs no network, with the graph and marks of an `llgym.review`."""
        write_whole(path, replay_page(self.title, self.viewer_json, review and review_json(review)))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Replay":
        try:
            text = unpacked(path)
            _vet(text)
            replay = msgspec.json.decode(text, type=cls)
            if _ESCAPE.search(text) or not text.decode().isprintable():
                document = _made_printable(msgspec.to_builtins(replay, str_keys=True))
                replay = msgspec.convert(document, cls, str_keys=True)
            replay._add_words()
            return replay
        except (ValueError, EOFError, RecursionError, gzip.BadGzipFile, zlib.error) as error:
            why = _UNPACKING.get(type(error))
            problem = Message("not_a_replay", why=Message(why) if why else reason(error))
            raise ReplayError(one_line(placed(path, problem))) from None

    def _add_words(self) -> None:
        for frame in self.frames:
            frame.add_words(Words(lookup=self.cards.__getitem__))

    def divergence(self, backend: str | None = None) -> str | None:
        """Play the game again with today's rules and cards, and say where it first differs."""
        if self.start is None:
            raise ValueError(Message("within_step"))
        where = Message("frame", nth=self.start.frame + 1)
        try:
            game = Game.from_position(self.start.position, backend=backend)
        except ValueError as error:
            return one_line(placed(where, Message("no_set_up", why=reason(error))))
        game.state.turn_limit = self.start.turn_limit
        taken = None
        for number, frame in list(enumerate(self.frames, 1))[self.start.frame :]:
            decision = frame.decision
            if decision is None and number < len(self.frames):
                continue  # a heart check, where no game stops
            where = Message("frame_and_turn", nth=number, count=frame.board.turn)
            if taken:
                where = Message("after_action", where=where, action=taken.text)
            if difference := next(self._differences(frame, game), None):
                return placed(where, difference)
            if decision:
                game.step(decision.chosen)
                taken = decision.taken
        return None

    def _differences(self, frame: Frame, game: Game) -> Iterator[str]:
        then, now = frame.board, board_of(game.state, None)
        for name, old, new in zip(self.names, then.sides, now.sides, strict=True):
            for field in old.__struct_fields__:
                what = f"{field} of {name}".replace("_", " ", 1)
                yield from _changed(what, getattr(old, field), getattr(new, field))
        for field in ("turn", "phase", "first_player"):
            yield from _changed(field.replace("_", " "), getattr(then, field), getattr(now, field))
        if decision := frame.decision:
            yield from _changed(Message("to_move"), decision.player, game.to_move)
            offered = [option.id for option in decision.options]
            yield from _changed(
                Message("legal_actions"), offered, [a.id for a in game.legal_actions()]
            )
        elif self.ending == "played":
            yield from _changed(
                Message("winner"), self.winner, game.winner if game.done else "open"
            )


class _Described(Replay, kw_only=True):
    """A replay without its frames."""

    frames: list[Frame] = []

    def __post_init__(self) -> None:
        pass


def _vet(text: bytearray) -> None:
    header = msgspec.json.decode(text, type=Header)
    if header.value_of("format") != FORMAT:
        raise ValueError(Message("other_file"))
    if (version := header.value_of("version")) not in range(1, VERSION + 1):
        raise ValueError(Message("replay_version", found=quoted(version), newest=VERSION))
    if len(text) > LARGEST_PART:
        frames, rest = split(text, header, Replay.__struct_fields__)
        described = msgspec.json.decode(rest, type=_Described)
        _check_frames(vetted(frames), described.cards, described.start)


def _check_frames(frames: Iterable[Frame], cards: dict[str, Card], start: Start | None) -> None:
    if any(number != card.number for number, card in cards.items()):
        raise ValueError("it describes a card under another's number")
    lengths, letters, count = {number: len(card.name) for number, card in cards.items()}, 0, 0
    for frame in frames:
        mentions = frame.mentions()
        if missing := frame.board.numbers().union(mentions).difference(cards):
            raise ValueError(Message("undescribed", number=quoted(min(missing))))
        # A name is stored once and written out at each mention.
        letters, count = letters + sum(map(lengths.__getitem__, mentions)), count + 1
    if letters > LARGEST_JSON:
        raise ValueError(Message("over_words", limit=LARGEST_JSON >> 20))
    if start and start.frame >= count:
        raise ValueError(Message("late_start"))


def _changed(what: str, then: Any, now: Any) -> Iterator[str]:
    if then != now:
        if isinstance(then, list | tuple) and len(then) == len(now):
            then, now = next(pair for pair in zip(then, now, strict=True) if pair[0] != pair[1])
        old, new = (msgspec.json.encode(value).decode() for value in (then, now))
        yield placed(what, Message("changed", old=old, new=new))


def _made_printable(value: Any) -> Any:
    if isinstance(value, dict):
        return {_made_printable(key): _made_printable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_made_printable(item) for item in value]
    return printable(value) if isinstance(value, str) and not value.isprintable() else value
