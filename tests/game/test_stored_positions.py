"""Positions from the middle of a step outlive changes to the cards, and later releases."""

import dataclasses
import gzip
import json
import random
from pathlib import Path

import pytest

import llgym
from llgym.cards.catalogue import Catalogue, official, use_catalogue
from llgym.core.codes import Stat
from tests.support.sampled_games import random_step, sampled_games

# Written by the first release. When one stops opening, write a migration; never record them again.
VERSION_1 = Path(__file__).parents[1] / "fixtures" / "positions_version_1.json.gz"
FIRST_MEMBER = next(card for card in official().by_id.values() if card.kind == "member")
RENUMBERING = (
    "on enter: draw 1, this gains (on live start: draw 7) until the live ends",
    "on enter: draw 2",
)


@pytest.fixture
def renumber_the_cards():
    """Gives one card more abilities, which moves the ids and the code of all later cards."""
    longer = dataclasses.replace(FIRST_MEMBER, abilities=(*FIRST_MEMBER.abilities, *RENUMBERING))
    cards = official().by_id | {longer.id: longer}
    yield lambda: use_catalogue(Catalogue(list(cards.values())))
    use_catalogue(None)


def stored_positions():
    return json.loads(gzip.decompress(VERSION_1.read_bytes()))


def played_on(position):
    game, rng = llgym.Game.from_position(position), random.Random(0)
    assert game.position()["players"] == position["players"]
    seen = [
        game.prompt,
        game.render(game.to_move),
        [str(action) for action in game.legal_actions()],
    ]
    for _ in range(25):
        if not game.done:
            random_step(game, rng)
    return seen, game.position()["players"]


def test_positions_play_on_alike_after_another_card_is_corrected(renumber_the_cards):
    positions = [game.position() for game in sampled_games(6)]
    positions += [stored["position"] for stored in stored_positions()]
    corrected = json.dumps(FIRST_MEMBER.number)
    positions = [p for p in positions if "in_progress" in p and corrected not in json.dumps(p)]
    assert len(positions) > 100
    before = [played_on(position) for position in positions]
    renumber_the_cards()
    assert [played_on(position) for position in positions] == before


def test_positions_of_version_1_open_at_the_same_decision():
    stats = set()
    for stored in stored_positions():
        game = llgym.Game.from_position(stored["position"])
        assert [action.id for action in game.legal_actions()] == stored["legal"]
        assert game.position()["players"] == stored["position"]["players"]
        stats |= set(game.state.modifier_stats[: game.state.lasting_count])
    assert {Stat.GRANTED, Stat.BASE_NEEDS} <= stats
