"""Decks and opponents for each game and episode."""

import copy
import warnings

import gymnasium as gym
import numpy as np
import pytest

import llgym
from tests.support.env_play import SMALL, last_legal, pick, play, single, vector

DECKS = ["muse", "aqours", "liella"]


def cards(game, player=0):
    return list(game.state.players[player].ids)


def listed(name):
    return llgym.Deck.load(name).card_ids()


def test_info_names_the_entries_that_were_dealt():
    env, seen = single(deck=DECKS, opponent_deck=DECKS[:2]), set()
    for seed in range(30):
        info = env.reset(seed=seed)[1]
        seen.add((info["deck"], info["opponent_deck"]))
        assert cards(env.game()) == listed(DECKS[info["deck"]])
        assert cards(env.game(), 1) == listed(DECKS[info["opponent_deck"]])
        assert env.step(0)[-1]["deck"] == info["deck"]
    assert len(seen) == 6
    assert single(scenarios=llgym.Game(first_player=0)).reset()[1]["deck"] == -1


@pytest.mark.parametrize("deck", ["aqours", DECKS, "random", "constructed"])
@pytest.mark.parametrize("option", ["deck", "opponent_deck"])
def test_a_resets_decks_are_as_if_the_env_were_made_with_them(option, deck):
    changed, made = single(), single(**{option: deck})
    changed.reset(seed=1, options={option: "hasunosora"})
    np.testing.assert_equal(changed.reset(seed=3, options={option: deck}), made.reset(seed=3))
    later = made.reset()
    for env in (changed, copy.deepcopy(changed)):
        np.testing.assert_equal(env.reset(), later)
        assert cards(env.game(), 1) == cards(made.game(), 1)


def test_each_game_of_a_batch_keeps_its_own_deck_through_autoresets_and_other_games_resets():
    envs = vector(3, max_steps=2)
    info = envs.reset(seed=0, options={"deck": DECKS, "opponent_deck": "liella"})[1]
    assert info["deck"].tolist() == [0, 1, 2]
    for _ in range(3):
        envs.reset(options={"reset_mask": np.arange(3) == 1, "deck": "hasunosora"})
    assert play(envs, 4)[-1][-1]["deck"].tolist() == [0, 0, 2]
    assert [cards(envs.game(i)) for i in range(3)] == [
        *map(listed, ["muse", "hasunosora", "liella"])
    ]
    assert all(cards(envs.game(i), 1) == listed("liella") for i in range(3))
    assert len(envs._games.backend.settings.decks[0]) == 4


def test_a_list_in_the_list_is_drawn_from():
    changed, made = vector(8), vector(8, deck=DECKS)
    np.testing.assert_equal(
        changed.reset(seed=0, options={"deck": [DECKS] * 8}), made.reset(seed=0)
    )


def test_the_pool_and_the_aec_env_take_decks_at_a_reset():
    with llgym.Pool(3, **SMALL) as pool:
        pool.async_reset(0, options={"deck": DECKS})
        assert pool.recv()[-1]["deck"].tolist() == [0, 1, 2]
        assert cards(pool.game(2)) == listed("liella")
    aec = llgym.aec_env(**SMALL)
    aec.reset(seed=2, options={"opponent_deck": DECKS[::-1]})
    assert cards(aec.game(), 1) == listed(DECKS[::-1][aec.infos["player_1"]["deck"]])
    assert aec.infos["player_1"]["deck"] == aec.infos["player_0"]["opponent_deck"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"deck": DECKS}, "one for each of the 2 games, not 3"),
        ({"deck": "aqours", "opponent_deck": "no such deck"}, "no such deck"),
        ({"deck": "aqours", "opponent": 0}, "a list of opponents"),
    ],
)
def test_a_refused_option_changes_nothing(options, message):
    envs = vector(2)
    first = envs.reset(seed=0)
    with pytest.raises((ValueError, OSError), match=message):
        envs.reset(seed=5, options=options)
    np.testing.assert_equal(envs.reset(seed=0), first)


def test_an_unknown_reset_option_gives_a_warning():
    for env in (single(), vector(2), llgym.aec_env()):
        with pytest.warns(UserWarning, match="unknown option 'dekc'; its options are deck"):
            env.reset(options={"dekc": "aqours"})
        with warnings.catch_warnings(action="error"):
            env.reset(options={})


def test_a_restored_game_brings_its_decks_and_its_opponent():
    envs = vector(16, deck=[*DECKS, "random"], opponent=["heuristic", "random", "solitaire"])
    info, saved = envs.reset(seed=0)[1], envs.snapshot()
    assert set(info["deck"]) == {0, 1, 2, 3}
    expected = play(envs, 8)
    envs.reset(seed=100)
    np.testing.assert_equal(envs.restore(saved)[1], info)
    np.testing.assert_equal([step[0] for step in play(envs, 8)], [step[0] for step in expected])
    others = vector(16, deck="hasunosora")
    others.reset()
    assert (others.restore(saved)[1]["deck"] == -1).all()


def first_legal(observations, masks):
    return masks.argmax(axis=1)


OPPONENTS = ["heuristic", last_legal, "random", first_legal, llgym.agent("random", 3)]


def test_each_game_plays_its_own_opponent_as_it_would_alone():
    envs = vector(5, opponent=OPPONENTS, max_turns=2)
    places = [4, 3, 2, 1, 0]
    assert envs.reset(seed=0, options={"opponent": places})[1]["opponent"].tolist() == places
    together = np.stack([step[0] for step in play(envs, 30)])
    for game, place in enumerate(places):
        alone = vector(1, opponent=OPPONENTS[place], max_turns=2)
        alone.reset(seed=game)
        np.testing.assert_equal([step[0][0] for step in play(alone, 30)], together[:, game])


def test_an_opponent_is_drawn_for_each_episode_and_a_recorder_follows():
    env = single(opponent=OPPONENTS, max_turns=1)
    recorder, drawn = llgym.Recorder(env), []
    for seed in range(12):
        observation, info = env.reset(seed=seed)
        drawn.append(info["opponent"])
        np.testing.assert_equal(
            single(opponent=OPPONENTS[drawn[-1]]).reset(seed=seed)[0], observation
        )
        while "winner" not in info:
            info = env.step(0)[-1]
    assert len(set(drawn)) >= 4 and len(recorder.replays) == 12
    with pytest.raises(ValueError, match="unknown opponent 'self'"):
        single(opponent=["random", "self"])


class Recurrent:
    """Counts the decisions of each of its episodes."""

    def __init__(self):
        self.current, self.episodes = {}, []

    def __call__(self, observations, masks, env_ids, episode_starts):
        assert len(set(env_ids.tolist())) == len(masks) == len(episode_starts)
        for env_id, starts in zip(env_ids.tolist(), episode_starts, strict=True):
            if starts:
                self.episodes.append([])
                self.current[env_id] = self.episodes[-1]
            self.current[env_id].append(env_id)
        return pick(masks)


@pytest.mark.parametrize("mode", ["next_step", "same_step"])
@pytest.mark.parametrize("adapt", [lambda player: player, llgym.agent])
def test_an_opponent_is_told_env_ids_and_episode_starts(mode, adapt):
    opponent = Recurrent()
    envs = vector(
        3, opponent=adapt(opponent), first_player="opponent", max_turns=1, autoreset_mode=mode
    )
    envs.reset(seed=0)
    envs.reset(seed=0)
    play(envs, 60)
    dealt = 3 + (envs.state()["episode"]["number"] + 1).sum()
    assert len(opponent.episodes) == dealt > 12
    assert set(opponent.current) == {0, 1, 2} and max(map(len, opponent.episodes)) > 2


def test_a_recurrent_agent_plays_in_the_arena():
    player = Recurrent()
    llgym.arena("muse", [player, "heuristic"], games=6, num_threads=1)
    assert len(player.episodes) == 6 and min(map(len, player.episodes)) > 5


@pytest.mark.parametrize("deck", [llgym.field(), "constructed", "random"])
def test_a_mirror_gets_the_deck_that_was_drawn(deck):
    envs = gym.make_vec("LoveLiveVec-v0", 8, deck=deck, opponent_deck="mirror")
    envs.reset(seed=0)
    ids = envs.state()["players"]["ids"]
    assert (ids[:, 0] == ids[:, 1]).all() and len(np.unique(ids[:, 0], axis=0)) > 3
