"""Whole games as text, committed so that a change in the rules or the cards shows as a diff.

A line is one decision: a digest of what both players can observe, who decides, and the action.
"""

import hashlib
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from llgym.backends import Backend, Settings
from llgym.backends.python import PythonBackend
from llgym.conformance.cases import POOL, deck_ids
from llgym.conformance.lockstep import ConformanceError
from llgym.decks.choices import pool_ids
from llgym.engine.batch import Command
from llgym.game.game import Game

FORMAT = "llgym playthrough 1"
FOLDER = Path(__file__).parent / "recorded"
RANDOM_EVERY = 5  # the heuristic plays the rest, and would leave many abilities unused


class Playthrough(NamedTuple):
    deck: str
    opponent_deck: str
    seed: int
    obs_mode: str

    @property
    def path(self) -> Path:
        return FOLDER / f"{self.deck}-{self.opponent_deck}-{self.seed}.txt"


PLAYTHROUGHS = (
    Playthrough("muse", "aqours", 1, "standard"),
    Playthrough("hasunosora", "liella", 2, "compressed"),
    Playthrough("nijigasaki", "liella_cheer", 3, "attention"),
    Playthrough("nijigasaki_cheer", "muse_cup", 4, "imax"),
    Playthrough("aqours_cup", "hasunosora_cup", 5, "standard"),
    Playthrough("liella_cup", "nijigaku_cup", 6, "compressed"),
    Playthrough("random", "random", 7, "attention"),
    Playthrough("random", "random", 8, "imax"),
)


def check_playthrough(backend: type[Backend], playthrough: Playthrough) -> None:
    recorded = playthrough.path.read_text(encoding="utf-8").splitlines()
    for number, (wanted, got) in enumerate(zip_longest(recorded, _lines(backend, playthrough)), 1):
        if wanted != got:
            raise ConformanceError(
                f"{playthrough.path}:{number} reads {wanted!r}, and the backend gave {got!r}. "
                "If the game was meant to change, run `python -m llgym.conformance`."
            )


def record_all() -> Iterator[Path]:
    """Write every playthrough, and yield the paths of those that changed."""
    FOLDER.mkdir(exist_ok=True)
    for playthrough in PLAYTHROUGHS:
        text = "".join(f"{line}\n" for line in _lines(PythonBackend, playthrough)).encode()
        if not playthrough.path.exists() or playthrough.path.read_bytes() != text:
            playthrough.path.write_bytes(text)
            yield playthrough.path


def _lines(backend: type[Backend], playthrough: Playthrough) -> Iterator[str]:
    deck, opponent_deck, seed, obs_mode = playthrough
    yield f"# {FORMAT}: {deck} against {opponent_deck}, seed {seed}, {obs_mode} observations"
    decks = (deck_ids(deck),), (deck_ids(opponent_deck),)
    batch = backend(Settings(decks, pool_ids(POOL), obs_mode=obs_mode, obs_dtype="uint8"), 1)
    batch.seeds[...] = seed
    batch.selected[...] = True
    batch.run(Command.RESET)
    heading, decisions = "", 0
    while not (game := Game.from_bytes(batch.to_host(batch.games)[0], "python")).done:
        if heading != (heading := f"turn {game.turn}, {game.phase}"):
            yield f"# {heading}"
        decisions += 1
        batch.run(Command.SUGGEST if decisions % RANDOM_EVERY else Command.SAMPLE)
        chosen = batch.to_host(batch.choices).item()
        action = next((each for each in game.legal_actions() if each.id == chosen), "not legal")
        yield f"{_digest(batch)} player {game.to_move}: {action} [{chosen}]"
        batch.actions[...] = chosen
        batch.run(Command.ACT)
    yield f"{_digest(batch)} winner: {game.winner}"


def _digest(batch: Backend) -> str:
    digest = hashlib.sha256()
    for player in range(2):
        batch.players[...] = player
        batch.run(Command.OBSERVE)
        digest.update(batch.to_host(batch.observations).tobytes())
        digest.update(batch.to_host(batch.masks).tobytes())
    return digest.hexdigest()[:8]
