"""Whole games as text, committed so that a change in the rules or the cards shows as a diff.

Each decision lists the fields of the mover's observation that have changed since their last one,
a block a line, and then the action. `field[row]=values` gives what is there now. Where many rows
changed at once, `field#digest` stands for them. The masks and the other player's observation are
digests too.
"""

import zlib
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

import numpy as np

from llgym.backends import Backend, Settings
from llgym.backends.python import PythonBackend
from llgym.conformance.cases import POOL, deck_ids
from llgym.conformance.lockstep import ConformanceError
from llgym.decks.choices import pool_ids
from llgym.engine.batch import Command
from llgym.engine.observation.layout import LAYOUTS
from llgym.game.game import Game
from llgym.game.views import observation_views

FORMAT = "llgym playthrough 2"
FOLDER = Path(__file__).parent / "recorded"
MOST_ROWS_SPELT_OUT = 3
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
                f"{playthrough.path}:{number} {_difference(wanted or '', got or '')}. "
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


def _difference(wanted: str, got: str) -> str:
    """Of two lines about one block, only the fields that differ."""
    block, colon, _ = wanted.partition(": ")
    if block.startswith("  ") and colon and got.startswith(block + colon):
        old, new = wanted.split(), got.split()
        wanted = " ".join([old[0], *(word for word in old if word not in new)])
        got = " ".join([new[0], *(word for word in new if word not in old)])
    return f"reads {wanted!r}, and the backend gave {got!r}"


def _lines(backend: type[Backend], playthrough: Playthrough) -> Iterator[str]:
    deck, opponent_deck, seed, obs_mode = playthrough
    yield f"# {FORMAT}: {deck} against {opponent_deck}, seed {seed}, {obs_mode} observations"
    decks = (deck_ids(deck),), (deck_ids(opponent_deck),)
    batch = backend(Settings(decks, pool_ids(POOL), obs_mode=obs_mode, obs_dtype="uint8"), 1)
    batch.seeds[...] = seed
    batch.selected[...] = True
    batch.run(Command.RESET)
    heading, decisions = "", 0
    last_seen = np.zeros((2, LAYOUTS[obs_mode].size), np.uint8)
    while not (game := Game._of(batch.to_host(batch.games)[0], PythonBackend)).done:
        if heading != (heading := f"turn {game.turn}, {game.phase}"):
            yield f"# {heading}"
        decisions += 1
        batch.run(Command.SUGGEST if decisions % RANDOM_EVERY else Command.SAMPLE)
        chosen = batch.to_host(batch.choices).item()
        action = next((each for each in game.legal_actions() if each.id == chosen), "not legal")
        yield from _seen(batch, game.to_move, last_seen, obs_mode)
        yield f"player {game.to_move}: {action} [{chosen}]"
        batch.actions[...] = chosen
        batch.run(Command.ACT)
    yield from _seen(batch, 0, last_seen, obs_mode)
    yield f"winner: {game.winner}"


def _seen(batch: Backend, mover: int, last_seen: np.ndarray, obs_mode: str) -> Iterator[str]:
    observations, masks = [], []
    for player in range(2):
        batch.players[...] = player
        batch.run(Command.OBSERVE)
        observations.append(batch.to_host(batch.observations)[0].copy())
        masks.append(batch.to_host(batch.masks)[0].copy())
    now, then = observations[mover], last_seen[mover]
    views, old_views = observation_views(now, obs_mode), observation_views(then, obs_mode)
    blocks = LAYOUTS[obs_mode].blocks
    for block in blocks:
        changes = [
            change
            for name, view in views[block.name].items()
            for change in _changes(name, view, old_views[block.name][name], block.rows)
        ]
        if changes:
            yield f"  {block.name}: {' '.join(changes)}"
    if now[sum(block.rows * block.width for block in blocks) :].any():
        yield "  the values after the last block are not all 0"
    yield f"  masks#{_digest(np.stack(masks))} other_player#{_digest(observations[1 - mover])}"
    then[...] = now


def _changes(name: str, now: np.ndarray, then: np.ndarray, rows: int) -> list[str]:
    if np.array_equal(now, then):
        return []
    # The values of a long field, such as one for each slot, count as its rows.
    rows = now.size if rows == 1 and now.size > 8 else rows
    now, then = now.reshape(rows, -1), then.reshape(rows, -1)
    changed = np.flatnonzero((now != then).any(axis=1))
    if len(changed) > MOST_ROWS_SPELT_OUT:
        return [f"{name}#{_digest(now)}"]
    labels = [f"{name}[{row}]" for row in changed] if rows > 1 else [name]
    values = (",".join(map(str, row)) for row in now[changed].tolist())
    return [f"{label}={value}" for label, value in zip(labels, values, strict=True)]


def _digest(values: np.ndarray) -> str:
    return f"{zlib.crc32(values.tobytes()):08x}"
