"""What the coach says of a move, against what happens when it is played."""

import pytest

import llgym
from llgym.analysis.coach import changes
from llgym.analysis.odds import live_chance
from llgym.game.table import board_of
from llgym.text.coaching import changes_text
from llgym.text.words import Words, language_names
from tests.analysis.test_game_answers import match_point, recorded
from tests.cards.language.own_cards import playing_with, scripted
from tests.support.example_cards import COST_2, COST_4, COST_13, SCORE_1
from tests.support.play import Table


def holdings(game, player):
    side = board_of(game.state, player).sides[player]
    members = list(filter(None, side.stage))
    return {
        "hearts": sum(sum(face.hearts.values()) for face in members),
        "blades": side.blades,
        "cost": sum(face.cost for face in members),
        "energy": side.active_energy,
        "all_energy": side.energy,
        "hand": side.hand_size,
    }


def assert_came_true(said, before, after):
    real = {key: (before[key], after[key]) for key in before if before[key] != after[key]}
    assert {key: said[key] for key in before if key in said} == real


def action_with(game, card, area=None):
    return next(a for a in game.legal_actions() if (a.card, a.area) == (card, area)).id


@pytest.mark.parametrize(
    "script",
    [
        "on enter: draw 2, discard 1",
        "on enter: ready 2 energy",
        "on enter: add 1 waiting energy",
        "on enter: wait this",
        "always: this gains 2 [blade]",
        "on enter: may pay 2 energy: take 1 live from your waiting room",
        "on enter: may discard 1: look at top 3, take 1, discard the rest",
    ],
)
@pytest.mark.parametrize("area", ["left", "center"])
def test_a_play_changes_what_the_coach_says_when_its_costs_are_paid(script, area):
    with playing_with([scripted(script, 0)]):
        deck = {"deck": ["F"] * 20, "filler": 0}
        t = Table(hand=["X0", "G", "G"], stage=["A"], waiting_room=["L"], them=deck, **deck)
        said, before = changes(t.game, action_with(t.game, "X0", area)), holdings(t.game, 0)
        t.play("X0", area)
        while t.asking:
            t.pick(t.offered[0]) if t.offered else t.yes()
        assert_came_true(said, before, holdings(t.game, 0))


def test_the_chance_of_a_live_in_the_hand_is_near_its_share_of_real_yells():
    game, heuristic, errors = llgym.Game("muse", "muse", seed=3), llgym.agent("heuristic"), []
    while not game.done:
        action, mover = heuristic.act(game), game.to_move
        said = changes(game, action.id) if action.kind == "play" else {}
        game.step(action)
        if "best_chance" in said and game.legal_actions()[0].card is None:
            later = game.copy()
            while (later.phase, later.to_move) != ("live_set", mover):
                later.step(later.legal_actions()[0])
            lives = (a for a in later.legal_actions() if a.card and llgym.card(a.card).needs)
            chances = [100 * live_chance(later, [live.id], 200) for live in lives]
            errors.append(min(abs(chance - said["best_chance"][1]) for chance in chances))
    assert len(errors) > 3 and sum(errors) / len(errors) < 10, errors


def test_a_play_that_may_lower_its_own_price_has_no_energy_until_that_is_asked():
    game = Table(hand=["PL!N-bp7-011"], stage=[COST_4], waiting_room=[COST_2], energy=12).game
    play = action_with(game, "PL!N-bp7-011", "left")
    assert "energy" not in changes(game, play) and changes(game, play)["cost"] == (4, 13)
    game.step(play)
    assert changes(game, 1) == {"price": (13, 11)}
    game.step(1)
    said = changes(game, 1)
    game.step(1)
    assert said["energy"] == (12, holdings(game, 0)["energy"])


def test_a_card_that_is_set_is_replaced_and_a_redrawn_live_leaves_the_hand():
    t = Table(phase="live_set", hand=[SCORE_1, COST_2], stage=[COST_13] * 3)
    assert changes(t.game, action_with(t.game, COST_2)) == {"drawn": (0, 1)}
    assert changes(t.game, action_with(t.game, SCORE_1))["lives"] == (1, 0)
    assert changes_text(changes(t.game, 0)).startswith("no change")


def test_setting_the_only_member_that_could_be_played_costs_next_turns_growth():
    t = Table(phase="live_set", hand=[COST_13, SCORE_1], stage=[COST_4] * 3, energy=8)
    said = changes(t.game, action_with(t.game, COST_13))
    t.go_to("main")
    before = holdings(t.game, 0)["cost"]
    t.play(COST_13, "left")
    assert said["growth"] == (holdings(t.game, 0)["cost"] - before, 0)


def test_the_coach_does_not_read_hidden_cards():
    game, heuristic = llgym.Game("muse", "aqours", seed=3), llgym.agent("heuristic")
    while game.turn < 4:
        action, twin = heuristic.act(game), game.determinize(game.to_move, seed=1)
        same = next(each for each in twin.legal_actions() if str(each) == str(action))
        said, other = changes(game, action.id), changes(twin, same.id)
        assert said | {"chance": 0} == other | {"chance": 0}  # which is sampled
        assert all("{" not in changes_text(said, Words(name)) for name in language_names())
        game.step(action)


def test_a_review_says_what_the_better_move_changes():
    review = llgym.review(recorded(match_point(), None), "heuristic", rollouts=300)
    [blunder], game = review.moves, match_point()
    chance = round(100 * live_chance(game, [blunder.best]))
    assert blunder.changes["chance"] == (0, chance) and blunder.changes["score"] == (0, 3)
    assert f"live's chance 0% → about {chance}%" in str(review)
    assert f"約{chance}%" in review.text(Words("ja"))
