"""A redealt world holds nothing that a careful watcher could rule out, and betrays nothing."""

import functools
import random
from collections import Counter

import pytest

import llgym
from llgym.core.codes import DECK_SIZE, Zone
from llgym.core.primitives import each
from llgym.game.actions import numbers_in
from llgym.game.events import take_aloud
from llgym.scene.events import Moved, Refreshed, Witness, Yelled
from tests.cards.language.own_cards import playing_with, scripted
from tests.support.example_cards import COST_2, COST_4, COST_5, SCORE_1
from tests.support.play import Table
from tests.support.sampled_games import received, sampled_games

DECKS = "liella_cup", "aqours_cup"
INTO_THE_DECK = ("top", "bottom", "shuffled_bottom")


class Watcher:
    """Follows what a player is told, and keeps the cards that one deck may hold since a refresh."""

    def __init__(self, viewer, owner, game):
        self.witness, self.owner, self.p = Witness(viewer), owner, game.state.players[owner]
        self.allowed = None

    def hear(self, told):
        self.witness.hear(told)
        for event in self.witness.take():
            if event.player != self.owner:
                continue
            if isinstance(event, Refreshed):
                was_empty = self.p.deck_size == len(event.cards)
                # A move in mid-refresh is told afterwards, with cards of both decks together.
                self.allowed, self.fresh = Counter(event.cards) if was_empty else None, True
            elif self.allowed is None or not isinstance(event, Moved | Yelled):
                continue
            elif isinstance(event, Yelled) or event.origin == "deck":
                if isinstance(event, Yelled) or event.destination not in INTO_THE_DECK:
                    self.allowed -= Counter([] if self.fresh else event.cards)
                self.fresh = False
            elif event.destination in INTO_THE_DECK:
                self.allowed = self.allowed + Counter(event.cards) if event.cards else None


@functools.cache
def after_refreshes():
    """Decisions of heuristic play, with a viewer, an owner and what that owner's deck may hold."""
    heuristic, found = llgym.agent("heuristic"), []
    for seed in range(8):
        game = llgym.Game(*DECKS, seed=seed)
        watchers = {(v, o): Watcher(v, o, game) for v in (0, 1) for o in (0, 1)}

        def hear(event, watchers=watchers):
            for watcher in watchers.values():
                watcher.hear(event)

        while not game.done:
            for (viewer, owner), watcher in watchers.items():
                if watcher.allowed and viewer == game.to_move:
                    found.append((game.copy(), viewer, owner, +watcher.allowed))
            take_aloud(game.state, heuristic.act(game).id, hear)
    return found


def cards_in(game, player, *zones):
    p = game.state.players[player]
    return Counter(numbers_in(p, sum(p.cards[zone] for zone in zones)))


def whole_list(game, player):
    return sorted(game.state.players[player].ids)


def test_after_a_refresh_a_deck_holds_only_what_the_waiting_room_did():
    cases, varied = [case for case in after_refreshes() if case[1] != case[2]], 0
    assert len(cases) > 60
    for game, viewer, owner, allowed in cases:
        assert cards_in(game, owner, Zone.DECK) <= allowed, "the watcher is wrong"
        for guess in (None, DECKS[owner]):
            worlds = llgym.GameBatch([game] * 4).determinize(viewer, 0, guess)
            assert all(cards_in(world, owner, Zone.DECK) <= allowed for world in worlds)
        varied += len({tuple(world.state.players[owner].deck) for world in worlds}) == 4
    assert varied > 0.9 * len(cases)


def test_every_hand_that_the_watcher_cannot_rule_out_is_dealt_in_some_world():
    for game, viewer, owner, allowed in after_refreshes()[::10]:
        p = game.state.players[owner]
        if viewer != owner and sum(allowed.values()) > p.deck_size and not any(p.group_places[1:]):
            worlds = llgym.GameBatch([game] * 400).determinize(viewer, 0)
            held = set().union(*(cards_in(w, owner, Zone.HAND, Zone.SET) for w in worlds))
            could_be_drawn = set(numbers_in(p, p.cards[Zone.DECK] & ~p.rival_knows))
            assert could_be_drawn <= held
            return
    raise AssertionError("no game had a card drawn since its refresh")


def with_other_copies(game, player, rng):
    """The same game, with the slots of this player's copies in another order."""
    position = game.position()
    copies = Counter(numbers_in(game.state.players[player], (1 << 60) - 1))
    orders = {number: rng.sample(range(1, n + 1), n) for number, n in copies.items()}
    position["players"][player]["copy_order"] = orders
    return llgym.Game.from_position(position)


def differing_fields(game, other, viewer):
    """Copies take their rows in any order, so the rows of cards are compared as sets."""
    one, two = (
        llgym.observation_views(each.observe(viewer, "complete", "uint8"), "complete")
        for each in (game, other)
    )

    def rows(block, values):
        return sorted(values.tolist()) if "card" in block else values.tolist()

    return [
        f"{block}.{name}"
        for block, fields in one.items()
        for name, values in fields.items()
        if rows(block, values) != rows(block, two[block][name])
    ]


def test_which_copy_of_a_card_is_played_shows_in_nothing():
    rng, heuristic, compared = random.Random(0), llgym.agent("heuristic"), 0
    starts = [
        (game.copy(), viewer)
        for game, viewer, owner, _ in after_refreshes()[::9]
        if viewer != owner and "in_progress" not in game.position()
    ]
    for game, viewer in starts:
        twin = with_other_copies(game, 1 - viewer, rng)
        for _ in range(25):
            if game.done:
                break
            assert differing_fields(game, twin, viewer) == [], game.prompt
            decks = [
                each.determinize(viewer, 3).position()["players"][1 - viewer]["deck"]
                for each in (game, twin)
            ]
            assert decks[0] == decks[1]
            action = heuristic.act(game)
            twin.step(next(same for same in twin.legal_actions() if same.key == action.key))
            game.step(action)
            compared += 1
    assert compared > 80


def test_a_position_keeps_what_is_known_after_a_refresh():
    for game, viewer, _, _ in after_refreshes()[::7]:
        again = llgym.Game.from_position(game.position())
        assert again.position() == game.position()
        assert all(received(again, player) == received(game, player) for player in (0, 1))
        assert received(game.determinize(viewer, 1), viewer) == received(game, viewer)


def test_each_hidden_card_is_as_likely_in_any_place():
    cards = [COST_2, COST_4, COST_5, SCORE_1]
    game = Table(them={"hand": cards[:1], "deck": cards[1:], "filler": 0}).game
    worlds = llgym.GameBatch([game] * 24_000).determinize(0, 0)
    decks = llgym.state_views(worlds.snapshot())["players"]["deck"][:, 1, :3]
    counts = Counter(map(bytes, decks.copy()))
    assert len(counts) == 24 and all(880 < count < 1120 for count in counts.values())


def deck_orders(game, viewer, owner=0):
    worlds = llgym.GameBatch([game] * 60).determinize(viewer, 0)
    return {"".join(world.position()["players"][owner]["deck"]) for world in worlds}


@pytest.fixture(scope="class")
def own_cards():
    scripts = [
        "activate: shuffle all members in your waiting room under the deck",
        "activate: put 2 cards from your waiting room on top of the deck in any order",
        "activate: look at top 2, put them on top of the deck in any order",
    ]
    with playing_with([scripted(script, index) for index, script in enumerate(scripts)]):
        yield


@pytest.mark.usefixtures("own_cards")
class TestGroups:
    def table(self, **keys):
        them = {"deck": ["F"], "filler": 0}
        return Table(stage=["X0", "X1", "X2"], filler=0, them=them, **keys)

    def test_cards_shuffled_under_the_deck_stay_there_for_both_players(self):
        t = self.table(deck=["L", "M"], waiting_room=["A", "B"])
        t.activate("X0")
        assert deck_orders(t.game, 0) == deck_orders(t.game, 1) == {"LMAB", "LMBA", "MLAB", "MLBA"}

    def test_only_the_player_who_placed_them_knows_the_order_of_cards_on_top(self):
        t = self.table(deck=["L"], waiting_room=["A", "B"])
        t.activate("X1")
        t.pick("B")
        assert (deck_orders(t.game, 0), deck_orders(t.game, 1)) == ({"BAL"}, {"BAL", "ABL"})

    def test_two_groups_stay_apart_and_a_look_across_their_border_mixes_only_its_cards(self):
        groups = [{"places": [0]}, {"places": [1, 2]}]
        t = self.table(deck=["L", "A", "B"], deck_groups=groups)
        assert deck_orders(t.game, 1) == {"LAB", "LBA"}
        t.activate("X2")
        t.pick("A")
        assert deck_orders(t.game, 1) == {"LAB", "ALB", "LBA", "BLA"}

    def test_a_third_group_joins_another(self):
        groups = [{"places": [1]}, {"places": [2]}]
        t = self.table(deck=["L", "M", "A"], deck_groups=groups, waiting_room=["B"])
        t.activate("X0")
        assert deck_orders(t.game, 1) == {"LMAB", "LMBA"}


def test_a_guessed_list_takes_the_place_of_the_true_one_at_any_decision():
    rng, guessed = random.Random(0), 0
    for game in [*sampled_games(1), *(case[0] for case in after_refreshes()[::20])]:
        for viewer in (0, 1):
            p = game.state.players[1 - viewer]
            ids = [p.ids[slot] for slot in each(p.seen | p.rival_knows)]
            if any(p.group_places):
                ids = p.ids[:]
            deck = list_with(ids, rng)
            world = game.determinize(viewer, 0, deck)
            assert whole_list(world, 1 - viewer) == deck.card_ids()
            assert whole_list(world, viewer) == whole_list(game, viewer)
            assert differing_fields(world, game, viewer) == [], game.prompt
            assert received(world, viewer) == received(game, viewer), game.prompt
            guessed += whole_list(world, 1 - viewer) != whole_list(game, 1 - viewer)
            if game.to_move != viewer and game.state.pc == 0 and game.phase == "performance":
                assert [a.key for a in world.legal_actions()] == [
                    a.key for a in game.legal_actions()
                ]
            llgym.Game.from_bytes(bytes(world.state))  # every card is in one place
            assert llgym.GameBatch([world]).play_out()[0] in (-1, 0, 1)
    assert guessed > 30


def list_with(ids, rng):
    """A legal deck that has these cards, and otherwise random ones."""
    by_id = {card.id: card for card in llgym.playable_cards()}
    cards = [by_id[card] for card in ids]
    for kind, size in DECK_SIZE.items():
        others = [card for card in by_id.values() if card.kind == kind and card.id not in ids]
        cards += rng.sample(others, size - sum(card.kind == kind for card in cards))
    return llgym.Deck(Counter(card.number for card in cards))


def test_a_world_with_a_guessed_list_owes_nothing_to_the_true_one():
    guess = list_with([llgym.card(COST_2).id], random.Random(0))
    positions = []
    for hidden in (COST_4, COST_5):
        them = {"waiting_room": [COST_2], "hand": [hidden] * 3, "deck": [hidden] * 5, "filler": 0}
        positions.append(Table(them=them).game.determinize(0, 1, guess).position())
    assert positions[0] == positions[1]


@pytest.mark.parametrize(
    "known",
    [
        {"waiting_room": [COST_2] * 2},
        {"hand": [COST_2], "exposed": [COST_2], "stage": [COST_2]},
        {"deck": [COST_2], "deck_groups": [{"places": [0]}], "stage": [COST_2]},
        {"deck": [COST_2], "deck_groups": [{"places": [0], "also": [COST_2]}], "stage": [COST_2]},
    ],
)
def test_a_list_that_cannot_hold_the_known_cards_is_refused(known):
    one, two = (list_with([llgym.card(COST_2).id] * n, random.Random(0)) for n in (1, 2))
    games = llgym.GameBatch([Table().game, Table(them=known).game])
    with pytest.raises(ValueError, match=f"game 1: opponent_deck has too few .*{COST_2}"):
        games.determinize(0, 0, one)
    assert len(games.determinize(0, 0, two)) == 2
    with pytest.raises(ValueError, match="must be one list"):
        games.determinize(0, 0, "random")
