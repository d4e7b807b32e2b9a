import json
from collections import Counter

import numpy as np
import pytest
from gymnasium.vector import AutoresetMode

import llgym
from llgym.cards.catalogue import catalogue
from llgym.engine.state.record import GameState as Record
from tests.support.env_play import episode, last_legal, play, single, vector


def deck_ids(envs, player):
    return [tuple(Record.from_buffer(row).players[player].ids) for row in envs.snapshot()]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"oponent": "random"}, "unknown option 'oponent'.*opponent_deck"),
        ({"opponent": "expert"}, "unknown opponent 'expert'.*'solitaire'"),
        ({"opponent": 3}, "unknown opponent 3"),
        ({"backend": "rust"}, "numba, python"),
        ({"obs_mode": "pixels"}, "'standard', 'compressed'"),
        ({"obs_dtype": "float64"}, "'float32', 'uint8'"),
        ({"rewards": {"win": 1}}, "'win', 'shaped'"),
        ({"first_player": 0}, "'random', 'agent', 'opponent'"),
        ({"illegal_action": "ignore"}, "'substitute', 'forfeit', 'raise'"),
        ({"autoreset_mode": "never"}, "'next_step', 'same_step', 'disabled'"),
        ({"copy": "no"}, "True, False"),
        ({"max_turns": 0}, "max_turns must be from 1"),
        ({"max_steps": 2.5}, "max_steps must be a whole number"),
        ({"num_threads": 0}, "num_threads must be from 1"),
        ({"scenario_share": 2}, "from 0 to 1"),
        ({"scenario_reward_scale": float("nan")}, "finite"),
        ({"scenarios": []}, "empty"),
        ({"scenarios": [3]}, "scenario 0: expected a position"),
        ({"deck": "mews"}, "no such file or built-in deck"),
        ({"deck": []}, "deck takes"),
        ({"card_pool": ["PL!-sd1-001"]}, "no effect unless"),
        ({"deck": "random", "card_pool": ["PL!-sd1-010"]}, "needs at least 12"),
        ({"deck": "random", "card_pool": "bp70"}, "card numbers or a set .*bp7.*not 'bp70'"),
        ({"num_envs": 0}, "num_envs must be from 1"),
    ],
)
def test_a_bad_option_is_refused_with_the_valid_ones(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        vector(**{"num_envs": 2} | options)


def test_options_take_gymnasium_and_numpy_spellings():
    for mode in AutoresetMode:
        for spelling in (mode, mode.value, mode.name.lower()):
            assert vector(1, autoreset_mode=spelling).metadata["autoreset_mode"] is mode
    assert single(obs_dtype=np.float32).observation_space.dtype == np.float32


def test_an_interface_refuses_an_option_that_it_cannot_honour():
    with pytest.raises(ValueError, match="only takes opponent='self'"):
        llgym.aec_env(opponent="random")
    with pytest.raises(ValueError, match="only takes autoreset_mode='disabled'"):
        single(autoreset_mode="same_step")


def test_a_list_of_decks_is_drawn_from_for_each_game(tmp_path):
    llgym.Deck.load("liella").save(tmp_path / "mine.txt")
    decks = ["muse", llgym.Deck.load("aqours"), tmp_path / "mine.txt"]
    envs = vector(64, deck=decks, opponent_deck="hasunosora")
    envs.reset(seed=0)
    ids = [tuple(llgym.Deck.load(name).card_ids()) for name in ("muse", "aqours", "liella")]
    assert set(deck_ids(envs, 0)) == set(ids)
    assert set(deck_ids(envs, 1)) == {tuple(llgym.Deck.load("hasunosora").card_ids())}


def test_random_decks_are_legal_fresh_and_from_the_pool():
    pool = set(llgym.Deck.load("muse").cards) | set(llgym.Deck.load("aqours").cards)
    envs = vector(16, deck="random", card_pool=pool, audit=True)
    envs.reset(seed=0)
    decks = deck_ids(envs, 0)
    assert len(set(decks)) == 16
    for ids in decks:
        deck = llgym.Deck(Counter(catalogue().by_id[card].number for card in ids))
        assert set(deck.cards) <= pool
    play(envs, 100)
    assert deck_ids(envs, 0) != decks


@pytest.mark.parametrize(
    ("first_player", "firsts"), [("agent", {0}), ("opponent", {1}), ("random", {0, 1})]
)
def test_first_player(first_player, firsts):
    envs = vector(32, opponent="self", first_player=first_player)
    assert set(envs.reset(seed=0)[1]["player"].tolist()) == firsts


def test_shaped_rewards_add_up_to_their_formula():
    env = single(rewards="shaped")
    for seed in range(5):
        results = episode(env, env.reset(seed=seed)[1])
        info, turn = results[-1][-1], env.game().position()["turn"]
        result = {0: 100, 1: -100, -1: 0}[info["winner"]]
        expected = result + 50 * (info["score"] - info["opponent_score"]) - 0.05 * (turn - 1)
        assert sum(step[1] for step in results) == pytest.approx(expected, abs=1e-3)
        assert info["episode_return"] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("limit", [{"max_steps": 5}, {"max_turns": 2}])
def test_a_limit_truncates(limit):
    env = single(**limit)
    results = episode(env, env.reset(seed=0)[1])
    assert results[-1][1:4] == (0.0, False, True)
    assert len(results) == limit.get("max_steps", results[-1][-1]["episode_length"])


def test_a_callable_opponent_sees_only_the_games_that_wait_for_it():
    sizes = []

    def passer(observations, masks):
        assert observations.shape == (len(masks), 512) and (masks.sum(axis=1) > 1).all()
        sizes.append(len(masks))
        return masks.argmax(axis=1)

    for mode in ("next_step", "same_step"):
        called, built_in = (
            vector(8, opponent=o, autoreset_mode=mode) for o in (passer, "solitaire")
        )
        np.testing.assert_equal(called.reset(seed=0), built_in.reset(seed=0))
        np.testing.assert_equal(play(called, 200), play(built_in, 200))
    assert min(sizes) == 1


def test_an_opponent_may_observe_in_its_own_form():
    class Recorder:
        def __init__(self, **form):
            vars(self).update(form, seen=[])

        def __call__(self, observations, masks):
            self.seen.append(observations)
            return last_legal(observations, masks)

    form = {"obs_mode": "attention", "obs_dtype": "float32"}
    own, native = Recorder(**form), Recorder()
    for envs in (vector(4, opponent=own), vector(4, opponent=native, **form)):
        envs.reset(seed=0)
        play(envs, 30)
    assert own.seen[0].shape[1] == 2240
    np.testing.assert_equal(own.seen, native.seen)


def test_an_agent_opponent_is_handed_games():
    class LastAction:
        def act(self, game):
            assert game.to_move == 1
            return max(game.legal_actions(), key=lambda action: action.id)

    by_agent, by_callable = vector(2, opponent=LastAction()), vector(2, opponent=last_legal)
    np.testing.assert_equal(by_agent.reset(seed=0), by_callable.reset(seed=0))
    np.testing.assert_equal(play(by_agent, 30), play(by_callable, 30))


def test_after_the_opponent_fails_the_caller_does_not_play_its_seat():
    broken = False

    def opponent(observations, masks):
        return last_legal(observations, masks)[: 0 if broken else None]

    envs = vector(2, opponent=opponent)
    envs.reset(seed=0)
    broken = True
    with pytest.raises(ValueError, match="expected actions of shape"):
        play(envs, 20)
    with pytest.raises(Exception, match="opponent failed"):
        envs.step([0, 0])
    broken = False
    envs.reset()
    play(envs, 20)


@pytest.fixture(scope="module")
def late_positions():
    return llgym.collect_scenarios(6, keep=lambda position: position["turn"] >= 4, seed=0)


def hands(positions):
    return {tuple(sorted(position["players"][0]["hand"])) for position in positions}


def test_collected_scenarios_repeat_and_pass_the_filter(late_positions):
    assert len(hands(late_positions)) == 6
    assert all(position["turn"] >= 4 for position in late_positions)
    assert late_positions == llgym.collect_scenarios(6, lambda p: p["turn"] >= 4, seed=0)
    with pytest.raises(ValueError, match="kept only 0 of"):
        llgym.collect_scenarios(1, keep=lambda position: False, max_games=2)


@pytest.mark.parametrize("form", ["positions", "games", "saved", "json"])
def test_games_start_from_scenarios(form, late_positions, tmp_path):
    llgym.save_scenarios(late_positions, tmp_path / "saved")
    (tmp_path / "json").write_text(json.dumps(late_positions, indent=1))
    games = [llgym.Game.from_position(position) for position in late_positions]
    scenarios = {"positions": late_positions, "games": games}.get(form, tmp_path / form)
    envs = vector(48, scenarios=scenarios)
    envs.reset(seed=0)
    assert hands(envs.game(i).position() for i in range(48)) == hands(late_positions)


def test_scenario_share_and_reward_scale(late_positions):
    envs = vector(64, scenarios=late_positions, scenario_share=0.5, scenario_reward_scale=0.25)
    envs.reset(seed=0)
    assert 16 < sum(Record.from_buffer(row).turn >= 4 for row in envs.snapshot()) < 48
    rewards = np.abs([step[1] for step in play(envs, 100)])
    assert set(np.unique(rewards).tolist()) == {0, 0.25, 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"format": "llgym-scenarios", "version": 2}', "version 2; this llgym reads"),
        ("{turn", "not a JSON file"),
    ],
)
def test_a_bad_scenario_file_is_refused(text, message, tmp_path):
    (tmp_path / "bad.json").write_text(text)
    with pytest.raises(ValueError, match=message):
        single(scenarios=tmp_path / "bad.json")


def test_pinning_warns_and_plays_on_where_the_system_has_none(monkeypatch):
    for name in ("sched_getaffinity", "sched_setaffinity"):
        monkeypatch.delattr(f"os.{name}", raising=False)
    monkeypatch.setattr("llgym.backends.cpu.workers._workers", {})
    options = {"num_threads": 2, "backend": "numba"}
    with pytest.warns(UserWarning, match="only Linux can pin"):
        unpinned, _ = vector(1000, thread_affinity_offset=0, **options).reset(seed=0)
    assert np.array_equal(unpinned, vector(1000, **options).reset(seed=0)[0])
