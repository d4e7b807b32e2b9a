"""The site's games: beginning and playing them, and opening and reviewing those that are over."""

import functools
import secrets
import tempfile
import threading
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from starlette.background import BackgroundTask
from starlette.responses import Response
from starlette.routing import Route

from llgym.agents import Agent, agent
from llgym.analysis.answers.review import review
from llgym.decks.choices import FRESH_DECKS
from llgym.game.game import Game
from llgym.replays.format import Replay, ReplayError
from llgym.replays.resuming import game_at
from llgym.scene.table import Seat
from llgym.text.words import ENGLISH, Words
from llgym.utils.messages import Message, placed, reason
from llgym.viewer.page import replay_page
from llgym.viewer.values import Json, page_words, review_json
from llgym.web.calls import Call, Refusal, as_json, download, route
from llgym.web.decks import Decks
from llgym.web.jobs import Jobs, Progress
from llgym.web.match import Beat, Match, Moves, StoredGame
from llgym.web.practice import DeckList, Player, Practice
from llgym.web.seat import hints, shown_match
from llgym.web.shelf import Shelf, Stored, new_id

_MATCHES_IN_MEMORY = 16


class StoredReview(Stored, kw_only=True):
    """Version 1 does not say why a move is better."""

    version: int = 2
    review: dict[str, Any]


class _Players(Struct, kw_only=True):
    opponent: str = "champion"
    adviser: str = "champion"


class _NewGame(_Players, kw_only=True):
    deck: str
    opponent_deck: str
    first: Literal["random", "you", "opponent"] = "random"
    seed: Annotated[int, Meta(ge=0, lt=10**9)] | None = None


class _PlayOn(_Players, kw_only=True):
    frame: int
    you: Seat


class _Change(Struct):
    revision: int
    action: int = -1
    card: str = ""


class _Review(Struct):
    agent: str = "master"
    rollouts: int | None = None


class Games:
    """Under each name that a request may give, `players` makes what `llgym.agent` takes."""

    def __init__(
        self,
        folder: Path,
        players: Mapping[str, Callable[[], Any]],
        decks: Decks,
        jobs: Jobs,
        practice: Practice | None,
    ) -> None:
        self._games = Shelf(folder / "games", StoredGame)
        self._reviews = Shelf(folder / "reviews", StoredReview)
        self._players, self._decks, self._jobs = players, decks, jobs
        self._practice = practice
        self._seated = functools.lru_cache(2 * _MATCHES_IN_MEMORY)(self._new_player)
        self._match = functools.lru_cache(_MATCHES_IN_MEMORY)(self._resumed)
        self._lock = threading.RLock()  # matches are shared between requests

    def routes(self) -> list[Route]:
        return [
            route("GET", "/games", self.listed),
            route("POST", "/games", self.begin),
            route("POST", "/replays", self.upload, upload=True),
            route("GET", "/games/{id}", self.show),
            route("DELETE", "/games/{id}", self.remove),
            route("POST", "/games/{id}/move", self.move),
            route("POST", "/games/{id}/undo", self.undo),
            route("POST", "/games/{id}/unpick", self.unpick),
            route("POST", "/games/{id}/concede", self.concede),
            route("GET", "/games/{id}/hint", self.hint),
            route("GET", "/games/{id}/practice", self.practice),
            route("GET", "/games/{id}/replay", self.replay),
            route("GET", "/games/{id}/file", self.file),
            route("GET", "/games/{id}/page", self.page),
            route("POST", "/games/{id}/review", self.review),
            route("POST", "/games/{id}/play-on", self.play_on),
        ]

    def listed(self, call: Call) -> list[Json]:
        fields = ("began", "decks", "you", "turn", "ending", "winner", "in_play")
        return [
            {"id": name, "names": stored.names_in(call.words)}
            | {field: getattr(stored, field) for field in fields}
            for name, stored in self._games.newest_first()
        ]

    def begin(self, call: Call) -> Json:
        new = call.json(_NewGame)
        yours, theirs = self._decks.dealt(new.deck), self._decks.dealt(new.opponent_deck)
        seed = secrets.randbelow(10**9) if new.seed is None else new.seed
        game = Game(yours, theirs, seed, first_player={"you": 0, "opponent": 1}.get(new.first))
        labels = str(getattr(yours, "name", yours)), str(getattr(theirs, "name", theirs))
        return self._start(game, 0, new, labels)

    def play_on(self, call: Call) -> Json:
        wanted, replay = call.json(_PlayOn), self._replay(call.path["id"])
        game = game_at(replay, wanted.frame)
        if game.done:
            raise Refusal(409, "over")
        return self._start(game, wanted.you, wanted, replay.decks)

    def show(self, call: Call) -> Json:
        with self._lock:
            name = call.path["id"]
            self._practise_for(name, self._match(name).stored)
            return shown_match(self._match(name), self._adviser(name), call.words)

    def practice(self, call: Call) -> float | None:
        """The share that is done of the practice for this game, while that goes on."""
        with self._lock:
            decks = self._decks_to_practise(call.path["id"], self._match(call.path["id"]).stored)
        return self._practice.share(decks) if self._practice else None

    def move(self, call: Call) -> Response:
        return self._change(call, lambda match: match.play(call.json(_Change).action))

    def undo(self, call: Call) -> Response:
        return self._change(call, Match.undo)

    def unpick(self, call: Call) -> Response:
        return self._change(call, lambda match: match.unpick(call.json(_Change).card))

    def concede(self, call: Call) -> Response:
        return self._change(call, Match.concede)

    def hint(self, call: Call) -> list[Json]:
        with self._lock:
            match = self._match(call.path["id"])
            _check_current(match, int(call.query.get("revision", -1)))
            return hints(match.game, self._adviser(call.path["id"]), call.words)

    def remove(self, call: Call) -> None:
        with self._lock:
            self._jobs.stop_work_on(call.path["id"])
            self._games.remove(call.path["id"])
            self._reviews.remove(call.path["id"])
            self._match.cache_clear()

    def upload(self, call: Call) -> Json:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "upload"
            path.write_bytes(call.body)
            try:
                replay = Replay.load(path)
            except ReplayError as error:
                raise ReplayError(placed(call.file_name, _in_plain_words(error))) from None
        name, last = new_id(), replay.frames[-1].board
        replay.save(self._games.path(name, ".llreplay"))
        labels = {key: getattr(replay, key) for key in ("names", "decks", "ending", "winner")}
        self._games.save(name, StoredGame(began=time.time(), turn=last.turn, **labels))
        return {"id": name}

    def replay(self, call: Call) -> Json:
        name = call.path["id"]
        shown = self._replay(name).viewer_json(call.words.language)
        return shown | {"you": self._games.load(name).you, "review": self._review(name)}

    def file(self, call: Call) -> Response:
        name = call.path["id"]
        return download(self._recorded(name).read_bytes(), f"game-{name}.llreplay")

    def page(self, call: Call) -> Response:
        name = call.path["id"]
        replay = self._replay(name)
        page = replay_page(replay.title, replay.viewer_json, self._review(name))
        return download(page, f"game-{name}.html")

    def review(self, call: Call) -> Json:
        name, wanted = call.path["id"], call.json(_Review)
        replay, judge = self._replay(name), self._offered(wanted.agent)
        stored = self._games.load(name)

        def work(progress: Progress) -> Callable[[Any], Json]:
            judged = review(replay, judge, rollouts=wanted.rollouts, progress=progress)
            shown = review_json(judged) | {"agent": wanted.agent, "stopped": progress.stopping}
            earlier = self._review(name)
            if earlier and len(earlier["moves"]) > len(judged.moves):
                shown = earlier | {"stopped": True}  # a stop does not cost what was there
            self._reviews.save(name, StoredReview(review=shown))
            return lambda words: shown

        def title(language: str) -> str:
            first, second = stored.names_in(Words(language))
            return page_words(language)["result.title"].format(first=first, second=second)

        return self._jobs.start(call, "review", work, title)

    def _start(self, game: Game, you: Seat, players: _Players, decks: tuple[str, str]) -> Json:
        person, name = ENGLISH.say("seat", "you"), new_id()
        stored = StoredGame(
            began=time.time(),
            names=(players.opponent, person) if you else (person, players.opponent),
            decks=decks,
            you=you,
            moves=Moves(players.opponent, players.adviser, game.position()),
        )
        with self._lock:
            self._player_of(name, stored, you)  # an unknown adviser is refused now
            self._games.save(name, Match(stored, self._player_of(name, stored, 1 - you)).stored)
            self._practise_for(name, stored)
        return {"id": name}

    def _change(self, call: Call, change: Callable[[Match], list[Beat] | None]) -> Response:
        name = call.path["id"]
        with self._lock:
            match = self._match(name)
            _check_current(match, call.json(_Change).revision)
            try:
                beats = change(match) or []
                match.stored.revision += 1
                self._games.save(name, match.stored)
            except BaseException:
                self._match.cache_clear()  # back to what is stored
                raise
            answer = as_json(shown_match(match, self._adviser(name), call.words, beats))
            if self._practice and not match.stored.in_play:
                self._practice.drop(self._decks_to_practise(name, match.stored))
        if not match.stored.in_play:
            answer.background = BackgroundTask(self._recorded, name)
        return answer

    def _offered(self, name: str) -> Any:
        if name not in self._players:
            raise Refusal(404, "agent", name=name[:100])
        return self._players[name]()

    def _new_player(self, name: str, game: str, seat: int, deck: DeckList | None) -> Player:
        """Each seat of each game has its own, since one that served two would know both hands."""
        made = agent(self._offered(name), secrets.randbelow(10**9), greedy=True)
        return Player(made, deck, self._practice)

    def _player_of(self, game: str, stored: StoredGame, seat: int) -> Player:
        """The adviser in the person's seat, and the opponent in the other."""
        assert stored.moves is not None
        name = stored.moves.adviser if seat == stored.you else stored.moves.opponent
        ids = sorted(Game.from_position(stored.moves.start).state.players[seat].ids)
        lasting = all(ids) and stored.decks[seat] not in FRESH_DECKS
        return self._seated(name, game, seat, tuple(ids) if lasting else None)

    def _adviser(self, game: str) -> Agent:
        stored = self._match(game).stored
        return self._player_of(game, stored, stored.you).best

    def _decks_to_practise(self, game: str, stored: StoredGame) -> list[DeckList]:
        decks = (self._player_of(game, stored, seat).deck for seat in range(2))
        return [deck for deck in decks if deck]

    def _practise_for(self, game: str, stored: StoredGame) -> None:
        if self._practice and stored.in_play:
            self._practice.want(self._decks_to_practise(game, stored))

    def _resumed(self, name: str) -> Match:
        stored = self._games.load(name)
        if stored.moves is None:
            raise Refusal(409, "over")
        return Match(stored, self._player_of(name, stored, 1 - stored.you))

    def _recorded(self, name: str) -> Path:
        """A replay shows every card, so a game has none until it is over."""
        with self._lock:
            if self._games.load(name).in_play:
                raise Refusal(409, "in_play")
            if not (path := self._games.path(name, ".llreplay")).exists():
                self._match(name).replay().save(path)
            return path

    def _replay(self, name: str) -> Replay:
        return Replay.load(self._recorded(name))

    def _review(self, name: str) -> Json | None:
        stored = self._reviews.get(name)
        return stored.review if stored else None


def _in_plain_words(error: ReplayError) -> Message:
    """Without the temporary file's path, and without what a library says to programmers."""
    problem = reason(error).values["why"]
    foreign = problem.values["why"].key == "foreign"
    return Message("not_a_replay", why=Message("damaged")) if foreign else problem


def _check_current(match: Match, revision: int) -> None:
    if revision != match.stored.revision or not match.stored.in_play:
        raise Refusal(409, "stale")
