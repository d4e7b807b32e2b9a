"""Targets that take games as JSON: positions, scenarios, replays and the site's files."""

import base64
import gzip
import json
import zlib
from pathlib import Path
from random import Random
from typing import Any

import msgspec

import llgym
from llgym.decks.card_texts import read_texts
from llgym.envs.scenarios import FORMAT, scenario_records
from llgym.game import positions
from llgym.web.decks import StoredDeck
from llgym.web.match import Match, Moves, StoredGame
from llgym.web.shelf import Shelf
from tools.fuzz.cases import Target
from tools.fuzz.games import Fields
from tools.fuzz.mutations import Documents, Texts, encoded, spoilt
from tools.fuzz.playing import play_on, small_games

FIXTURES = Path(__file__).parents[2] / "tests" / "fixtures"


def _fixture(name: str) -> Any:
    return json.loads(gzip.decompress((FIXTURES / name).read_bytes()))


def _as_file(document: Any, rng: Random) -> bytes:
    data = json.dumps(document).encode()
    return spoilt(data, rng) if rng.random() < 0.2 else data


def _with_few_events(position: dict[str, Any]) -> dict[str, Any]:
    return position | {"events": position.get("events", [])[:2]}


def _stored_positions(value: Any) -> list[dict[str, Any]]:
    if isinstance(value, dict) and "players" in value:
        return [value]
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [found for part in parts for found in _stored_positions(part)]


class Positions(Target):
    """A step's checksum is mostly worked out again, so that the damage gets past it."""

    def __init__(self, folder: Path) -> None:
        small = [_with_few_events(game.position()) for game in small_games()]
        whole = _stored_positions(_fixture("positions_version_2.json.gz"))[::4]
        weights = [98.5 / len(small)] * len(small) + [1.5 / len(whole)] * len(whole)
        self._documents = Documents(small + whole, weights)
        first = _stored_positions(_fixture("positions_version_1.json.gz"))
        self._packed = [position for position in first if "in_progress" in position]
        self._records = [
            zlib.decompress(base64.b64decode(position["in_progress"]["record"]))
            for position in self._packed
        ]
        self._fields = Fields(positions.version_1._GAME, self._records)

    def damaged(self, rng: Random) -> Any:
        if rng.random() < 0.04:
            return self._of_version_1(rng)
        position = self._documents.damaged(rng)
        if isinstance(position.get("in_progress"), dict) and rng.random() < 0.95:
            position["in_progress"]["check"] = positions._check_of(positions.plain(position))
        return position

    def _of_version_1(self, rng: Random) -> Any:
        index = rng.randrange(len(self._packed))
        record = zlib.compress(self._fields.damaged(self._records[index], rng), 1)
        position = self._packed[index]
        step = position["in_progress"] | {"record": base64.b64encode(record).decode()}
        return position | {"in_progress": step}

    def take(self, position: Any, rng: Random) -> llgym.Game:
        return llgym.Game.from_position(position)

    def use(self, game: llgym.Game, rng: Random) -> None:
        play_on(game, rng)


class Scenarios(Target):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        side = {"hand": ["PL!-sd1-005"], "deck": ["PL!-sd1-020"], "energy": 4}
        short = {"turn": 2, "phase": "main", "players": [side, {"deck": ["PL!-sd1-010"]}]}
        header, long = (
            {"format": FORMAT, "version": 1},
            _with_few_events(small_games()[0].position()),
        )
        files = [[header, short], [short, short], [short], [header, long]]
        lines = ["\n".join(map(json.dumps, entries)) for entries in files]
        self._texts = Texts([*lines, json.dumps([short], indent=1)], [3, 1, 3, 1, 3])
        self._documents = Documents(files, [4, 1, 4, 1])

    def damaged(self, rng: Random) -> bytes:
        if rng.random() < 0.7:
            return encoded(self._texts.damaged(rng), rng)
        return "\n".join(map(json.dumps, self._documents.damaged(rng))).encode()

    def take(self, data: bytes, rng: Random) -> tuple[bytes, ...]:
        return scenario_records(self.written(data), None)

    def use(self, records: tuple[bytes, ...], rng: Random) -> None:
        play_on(llgym.Game._of(records[-1], llgym.backends.backend_class(None)), rng)


class Replays(Target):
    refusal = llgym.ReplayError

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        whole = [_fixture(f"version_{version}.llreplay") for version in (1, 2)]
        replays = [
            self._short(replay, frame) for replay in whole for frame in replay["frames"][::4]
        ]
        for game in small_games()[::6]:
            recorder = llgym.Recorder(game := game.copy())
            if not game.done:
                game.step(game.legal_actions()[-1])
                recorder.replay().save(self.file)
                replays.append(json.loads(gzip.decompress(self.file.read_bytes())))
        self._documents = Documents(replays, [len(json.dumps(each)) ** -2 for each in replays])

    def _short(self, replay: Any, frame: Any) -> Any:
        """One frame of a stored replay, without the piles that are slow to read."""
        for side in frame["board"]["sides"]:
            side |= {"hand": side.get("hand", [])[:1], "waiting_room": [], "known_deck": {}}
        text = json.dumps(frame, ensure_ascii=False)
        cards = {number: card for number, card in replay["cards"].items() if number in text}
        return replay | {"frames": [frame], "cards": cards, "start": None}

    def damaged(self, rng: Random) -> bytes:
        packed = gzip.compress(_as_file(self._documents.damaged(rng), rng), 0, mtime=0)
        return spoilt(packed, rng) if rng.random() < 0.15 else packed

    def take(self, data: bytes, rng: Random) -> llgym.Replay:
        return llgym.Replay.load(self.written(data))

    def use(self, replay: llgym.Replay, rng: Random) -> None:
        if rng.random() < 0.2:
            msgspec.json.encode([repr(replay), replay.viewer_json(rng.choice(["en", "ja"]))])
            replay.start and replay.divergence()


class SiteFiles(Target):
    """Stored games and decks, and a file of card texts."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._shelves = {kind: Shelf(folder, kind) for kind in (StoredGame, StoredDeck)}
        self._opponent = llgym.agent("heuristic")
        side = {"hand": ["PL!-sd1-005", "PL!-sd1-020"], "deck": ["PL!-sd1-010"] * 3, "energy": 4}
        moves = Moves("heuristic", "heuristic", {"players": [side, side]}, [128])
        game = StoredGame(began=1.5, names=("You", "it"), decks=("a", "b"), moves=moves)
        deck = StoredDeck(name="mine", cards={"PL!-sd1-005": 4, "PL!-sd1-020": 2})
        self._documents = {type(s): Documents([msgspec.to_builtins(s)]) for s in (game, deck)}
        row = '{"number": "PL!-sd1-005", "text": "登場"}'
        tables = 'number,text\nPL!-sd1-005,"a, b"\n', "number\ttext\nPL!-sd1-005\ta\n"
        self._texts = Texts([f"{row}\n{row}", f"[{row}]", '{\n"PL!-sd1-005": "a"}', *tables])

    def damaged(self, rng: Random) -> tuple[Any, bytes]:
        if kind := rng.choice([StoredGame, StoredDeck, None]):
            return kind, _as_file(self._documents[kind].damaged(rng), rng)
        return None, encoded(self._texts.damaged(rng), rng)

    def take(self, given: tuple[Any, bytes], rng: Random) -> Any:
        kind, data = given
        if kind is None:
            return read_texts(self.written(data))
        self.written(data).replace(self._shelves[kind].path("0" * 12))
        stored = self._shelves[kind].load("0" * 12)
        return Match(stored, self._opponent) if getattr(stored, "moves", None) else stored

    def use(self, taken: Any, rng: Random) -> None:
        if isinstance(taken, Match):
            play_on(taken.game, rng)
        else:
            msgspec.json.encode(taken)  # as the site sends it
