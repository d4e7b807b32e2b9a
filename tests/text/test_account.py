"""Accounts of play, and the chance of a live: true, and free of the opponent's secrets."""

import random

import pytest

import llgym
from llgym.analysis.odds import live_chance
from llgym.core.codes import Zone
from llgym.core.primitives import each
from llgym.game.actions import card_in
from llgym.game.narrator import Narrator
from llgym.text.narration import seat_names
from tests.support.example_cards import COST_2, COST_4
from tests.support.play import FILLER, Table, plain
from tests.support.sampled_games import sampled_games

CARDS = llgym.playable_cards()
LIVE = llgym.card(plain("live"))
COLOUR = next(iter(LIVE.needs))
ICON = next(c.number for c in CARDS if c.yell == {COLOUR: 1} and not c.abilities)


def account(game, viewer, *wanted):
    """Take actions, each named by its kind and card, then pass to the end of the turn."""
    narrator, turn, wanted = Narrator(viewer), game.turn, list(wanted)
    while game.turn == turn:
        kind, card = wanted.pop(0) if wanted else ("pass", None)
        action = next(a for a in game.legal_actions() if (a.kind, a.card) == (kind, card))
        game = narrator.tell(game, action.id)
    return "\n".join(line.told(seat_names(viewer)) for line in narrator.take())


def one_heart_short(deck, them=None, **keys):
    """A live set with one blade, where only a yelled ICON makes LIVE succeed."""
    gained = {name: -count for name, count in llgym.card(FILLER).hearts.items()} | {"blades": -2}
    for name, count in LIVE.needs.items():
        kind = "orange" if name == "any" else name
        gained[kind] = gained.get(kind, 0) + count - (name == COLOUR)
    keys |= {"stage": [{"card": FILLER, "gained": gained}], "deck": deck, "filler": 0}
    them = them or {"hand": [COST_4]}
    return Table(phase="live_set", hand=[LIVE.number, COST_2], them=them, **keys).game


@pytest.mark.parametrize(("yelled", "verb"), [(ICON, "succeeded"), (FILLER, "failed")])
def test_a_performance_is_told_with_its_yell_and_its_hearts(yelled, verb):
    game = one_heart_short([FILLER, yelled, FILLER, FILLER, FILLER])
    told = account(game, 1, ("pick", LIVE.number))
    assert told.startswith("Opponent set 1 card face down.\nOpponent drew 1 card.")
    hearts = f"1 {COLOUR}" if yelled == ICON else "no hearts"
    assert f"Opponent yelled 1 card, for {hearts}: {llgym.card(yelled).name}." in told
    assert f"Opponent {verb} with {LIVE.name}: needed {LIVE.needs[COLOUR]} {COLOUR}" in told
    assert (f"put {LIVE.name} in the success zone" in told) == (verb == "succeeded")


def test_declining_looks_like_not_being_asked():
    member = next(c for c in CARDS if c.text.startswith("on enter: may discard 1 live:"))
    tables = [
        Table(hand=[member.number, other], them={"hand": [COST_4]})
        for other in (LIVE.number, COST_2)
    ]
    told = [account(t.game, 1, ("play", member.number)) for t in tables]
    assert told[0] == told[1] and f"Opponent played {member.name}" in told[0]
    assert "You did not use it" in account(tables[0].game, 0, ("play", member.number))
    for t in tables:
        t.play(member.number)
    assert [t.asking for t in tables] == [member.number, None]


def test_an_account_follows_the_engine_and_names_no_card_that_its_viewer_has_not_seen():
    rng, secrets_kept = random.Random(0), 0
    for game in sampled_games(25):
        action, stepped = rng.choice(game.legal_actions()), game.copy()
        stepped.step(action)
        texts = {}
        for viewer in (0, 1, None):
            narrator = Narrator(viewer)
            assert bytes(narrator.tell(game, action.id)) == bytes(stepped)
            texts[viewer] = [
                (line.player, line.text.partition(': "')[0]) for line in narrator.take()
            ]
        for viewer in (0, 1):
            rival = stepped.state.players[1 - viewer]
            seen = " ".join(card_in(rival, slot).name for slot in each(rival.seen))
            for slot in each(
                rival.cards[Zone.HAND] | rival.cards[Zone.SET] | rival.cards[Zone.DECK]
            ):
                name = card_in(rival, slot).name
                named = [
                    any(name in text for who, text in texts[v] if who != viewer)
                    for v in (viewer, None)
                ]
                if name not in seen:
                    assert not named[0], (name, texts[viewer])
                    secrets_kept += named[1]
    assert secrets_kept > 20


def chance(game):
    return live_chance(game, [a.id for a in game.legal_actions() if a.card == LIVE.number])


@pytest.mark.parametrize("icons", [0, 2, 5, 10])
def test_the_chance_is_the_share_of_the_deck_that_helps(icons):
    game = one_heart_short([ICON] * icons + [FILLER] * (10 - icons))
    assert chance(game) == pytest.approx(icons / 10, abs=0.05 if 0 < icons < 10 else 0)


def test_the_chance_uses_what_the_player_knows_and_nothing_else():
    deck = [FILLER, ICON, *[FILLER] * 6]
    usual = chance(one_heart_short(deck))
    assert chance(one_heart_short(deck[::-1])) == usual
    lives = [card.number for card in CARDS if card.kind == "live" and card.abilities]
    assert (
        chance(one_heart_short(deck, them={"hand": lives[:1], "deck": lives[1:21], "filler": 0}))
        == usual
    )
    assert chance(one_heart_short(deck, known_deck=[1])) == 1


def test_the_chance_holds_for_a_live_that_wins_the_game():
    assert chance(one_heart_short([ICON] * 9, success=[LIVE.number] * 2)) == 1


def test_there_is_no_chance_outside_the_live_set():
    with pytest.raises(ValueError, match="being set"):
        live_chance(llgym.Game())
