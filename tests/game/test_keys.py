"""The keys that a search tree is built on: of an action, and of what a player knows."""

import pickle
import random

import llgym
from tests.support.example_cards import COST_2, COST_4, COST_5, COST_9, SCORE_1
from tests.support.play import Table
from tests.support.sampled_games import random_step, sampled_games


def test_no_two_legal_actions_share_a_key():
    effect = {"cards": [f"{SCORE_1}#2"], "pink": -1}
    twins = Table(
        stage=[{"card": COST_9, "gained": {"wild": 20}}],
        live_zone=[SCORE_1] * 2,
        card_effects=[effect],
        phase="verdict",
    ).game
    assert [action.key for action in twins.legal_actions()] == [
        f"pick {SCORE_1} live_zone",
        f"pick {SCORE_1} live_zone #2",
    ]
    for game in sampled_games(20):
        keys = [action.key for action in game.legal_actions()]
        assert len(set(keys)) == len(keys), keys


def test_the_opponents_move_has_one_key_in_worlds_that_give_it_several_ids():
    ids, keys = {}, {}
    for game in sampled_games(2):
        for seed in range(12):
            for action in game.determinize(1 - game.to_move, seed).legal_actions():
                ids.setdefault((game, str(action)), set()).add(action.id)
                keys.setdefault((game, str(action)), set()).add(action.key)
    assert max(map(len, ids.values())) > 1 == max(map(len, keys.values()))


def test_an_information_state_is_new_at_each_decision_and_the_same_in_each_world():
    game, rng, seen = llgym.Game("liella_cup", "aqours_cup", seed=1), random.Random(0), set()
    unasked, restored = game.copy(), game.copy()
    for step in range(60):
        mover, key = game.to_move, game.information_state(game.to_move)
        assert key not in seen
        seen.add(key)
        worlds = [game.determinize(mover, seed) for seed in range(2)]
        assert {world.information_state(mover) for world in worlds} == {key}
        assert len({world.information_state(1 - mover) for world in [game, *worlds]}) == 3
        action = rng.choice(game.legal_actions())
        for each in (game, unasked, restored):
            each.step(action)
        restored = pickle.loads(pickle.dumps(restored)) if step % 20 == 0 else restored
    for player in (0, 1):
        assert len({each.information_state(player) for each in (game, unasked, restored)}) == 1


def test_a_player_remembers_their_own_picks_and_never_learns_the_opponents():
    def after(*picks):
        game = Table(phase="live_set", hand=[COST_2, COST_4, COST_5], them={"hand": [COST_9]}).game
        for card in (*picks, None):
            game.step(next(action for action in game.legal_actions() if action.card == card))
        return game

    one, reordered, other = after(COST_2, COST_4), after(COST_4, COST_2), after(COST_2, COST_5)
    assert (one.observe(0, "imax") == reordered.observe(0, "imax")).all()
    assert len({game.information_state(0) for game in (one, reordered, other)}) == 3
    assert len({game.information_state(1) for game in (one, reordered, other)}) == 1
    assert after(COST_2).information_state(1) != one.information_state(1)


def test_the_opponent_cannot_tell_how_many_picks_have_been_made():
    game = llgym.Game(seed=0)
    waiting = 1 - game.to_move
    key = game.information_state(waiting)
    game.step(game.legal_actions()[1])
    assert game.information_state(waiting) == key


def test_the_key_in_a_world_owes_nothing_to_the_other_players_true_past():
    game = llgym.Game(seed=3)
    for _ in range(30):
        random_step(game, random.Random(0))
    pastless = llgym.Game.from_bytes(bytes(game))
    keys = [each.determinize(0, 1).information_state(1) for each in (game, pastless)]
    assert keys[0] == keys[1]
