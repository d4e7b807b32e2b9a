"""Stored replays, and ways to make, edit and read others."""

import gzip
import json
from pathlib import Path

import llgym
from llgym import Recorder

# Every later release must open these files. Never record them again.
VERSION_1 = Path(__file__).parents[1] / "fixtures" / "version_1.llreplay"
VERSION_2 = VERSION_1.with_name("version_2.llreplay")
# Player 0 has no cards, and so no choices. Player 1 has choices, but too few lives to win.
ENDLESS = {
    "players": [
        {},
        {"hand": ["PL!-sd1-005", "PL!-sd1-020"], "deck": ["PL!-sd1-010"] * 3, "energy": 4},
    ]
}


def played(game, **labels):
    recorder, agent = Recorder(game, **labels), llgym.agent("heuristic")
    while not game.done:
        game.step(agent.act(game))
    return recorder.replay()


def edited(tmp_path, edit, source=VERSION_1):
    document = json.loads(gzip.decompress(source.read_bytes()))
    edit(document)
    path = tmp_path / "edited.llreplay"
    path.write_bytes(gzip.compress(json.dumps(document).encode()))
    return path


def decisions(replay, player):
    found = [frame.decision for frame in replay.frames if frame.decision]
    return [decision for decision in found if decision.player == player]
