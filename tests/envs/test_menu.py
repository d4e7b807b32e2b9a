"""The menu: its rows and pages, what it hides, and the same game behind every interface."""

import pickle
import random
import subprocess
import sys
import warnings

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test

import llgym
import llgym.sb3
from llgym.agents.menus import rows_towards
from llgym.engine.menu.layout import CODE_UNIT, MENU, ROW_GAINS, ROWS
from llgym.game.game import last_page
from tests.support.hidden_cards import rearranged, with_another_list
from tests.support.menus import LastRow, last_id, long_menu
from tests.support.sampled_games import sampled_games

LISTS = {"deck": llgym.field(), "opponent_deck": "constructed"}


def legal_ids(game):
    return [action.id for action in game.legal_actions()]


def pages(game, player):
    count = last_page(len(legal_ids(game))) + 1 if player == game.to_move else 1
    return [game.observe(player, "menu", page=page).tobytes() for page in range(count)]


def at(game, **options):
    env = gym.make("LoveLiveMenu-v0", scenarios=[game], illegal_action="raise", **options)
    return env, *env.reset(seed=0)


@pytest.mark.parametrize("members", [1, 2, 3, 5, 7, 10])
def test_pages_offer_each_action_once_and_turning_one_is_no_move(members):
    game = long_menu(members)
    env, obs, info = at(game)
    before, offered = bytes(env.game()), []
    for page in range(last_page(1 + 3 * members) + 1):
        if page:
            obs, reward, terminated, truncated, info = env.step(ROWS - 1)
            assert (reward, terminated, truncated, info["illegal_action"]) == (0, 0, 0, 0)
        assert bytes(env.game()) == before
        assert np.array_equal(obs, game.observe(0, "menu", page=page))
        offered += [int(id_) for id_ in info["action_ids"][info["action_mask"] == 1] if id_ >= 0]
    assert offered == legal_ids(game) and len(offered) == 1 + 3 * members
    env.step(ROWS - 1)
    assert bytes(env.game()) != before
    with pytest.raises(ValueError, match="page"):
        game.observe(0, "menu", page=page + 1)
    with pytest.raises(ValueError, match="game 0 has no page"):
        llgym.GameBatch([game]).observe(None, "menu", page=page + 1)


def test_rows_past_the_last_action_repeat_the_first_ones():
    game = long_menu(1)
    _, obs, info = at(game)
    rows = llgym.observation_views(obs, "menu")["rows"]
    assert info["action_ids"].tolist() == 2 * legal_ids(game)
    assert info["action_mask"].tolist() == (rows["distinct"] > 0).tolist() == [1] * 4 + [0] * 4
    assert all(
        np.array_equal(rows[name][:4], rows[name][4:]) for name in rows.keys() - {"distinct"}
    )
    card = llgym.card(game.position()["players"][0]["hand"][0])
    assert (rows["card_id"][:4] * CODE_UNIT).tolist() == [0] + [card.id] * 3
    assert (rows["is_play"] > 0).tolist()[:4] == [False, True, True, True]


def test_the_row_that_turns_the_page_shows_the_later_action_that_gains_the_most():
    long = [game for game in sampled_games(40) if ROWS < len(legal_ids(game)) < 2 * ROWS]
    for game in long:
        first, second = (
            llgym.observation_views(game.observe(game.to_move, "menu", page=page), "menu")["rows"]
            for page in (0, 1)
        )
        assert first.pop("turns_page").nonzero()[0].tolist() == [ROWS - 1]
        gains = sum(second[name] for name in ROW_GAINS)
        best = np.flatnonzero(gains > gains.max() - 1e-4)[0]
        assert all(np.array_equal(first[name][-1], second[name][best]) for name in first)
    assert len(long) > 10


@pytest.mark.parametrize("opponent", ["heuristic", "self", "champion"])
def test_any_row_plays_the_game_that_its_id_would(opponent):
    options = LISTS | {"opponent": opponent, "illegal_action": "raise", "rewards": "shaped"}
    menus, plain = (gym.make("LoveLive-v0", menu=menu, **options) for menu in (True, False))
    rng, turned = random.Random(0), 0
    for seed in range(8):
        (obs, info), _, done = menus.reset(seed=seed), plain.reset(seed=seed), False
        while not done:
            action = info["action_ids"][row := rng.randrange(ROWS)]
            obs, *result, info = menus.step(row)
            assert obs in menus.observation_space
            turned += action < 0
            assert result == ([0, False, False] if action < 0 else list(plain.step(action)[1:4]))
            assert bytes(menus.game()) == bytes(plain.game())
            done = any(result[1:])
    assert turned and info["action_mask"].tolist() == [1] + [0] * (ROWS - 1)


@pytest.mark.parametrize("viewer", [0, 1])
def test_a_menu_shows_nothing_hidden(viewer):
    rng, changed = random.Random(viewer), 0
    for seed, game in enumerate(sampled_games(12)):
        twins = [game.determinize(viewer, seed), rearranged(game, viewer, rng, new_cards=True)]
        changed += bytes(twins[0]) != bytes(game)
        assert all(pages(twin, viewer) == pages(game, viewer) for twin in twins), game
        if not game.position().keys() & {"in_progress", "picked"}:
            same, other = (
                llgym.Game.from_position(game.position()),
                with_another_list(game, viewer, rng),
            )
            if (same.to_move, same.phase) == (other.to_move, other.phase):
                assert pages(other, viewer) == pages(same, viewer), game
    assert changed > 100


def test_menus_of_real_play_are_the_same_in_every_world():
    envs = gym.make_vec("LoveLiveVec-v0", 128, opponent="self", **LISTS)
    champion = llgym.agent("champion")
    envs.reset(seed=0)
    for step in range(150):
        games = llgym.GameBatch(envs.snapshot())
        for viewer in (0, 1):
            worlds = games.determinize(viewer, step)
            assert np.array_equal(worlds.observe(viewer, "menu"), games.observe(viewer, "menu"))
        envs.step(champion.act_batch(envs.snapshot()))


def test_the_waiting_player_is_not_shown_what_the_other_is_asked():
    game = llgym.Game(first_player=0)
    before = game.observe(1, "menu")
    game.step(game.legal_actions()[1])
    assert game.to_move == 0 and np.array_equal(game.observe(1, "menu"), before)
    views = llgym.observation_views(before, "menu")
    assert np.count_nonzero(views["situation"]["ids_hand"]) == 6
    assert not any(values.any() for values in views["rows"].values())


def test_every_interface_shows_the_same_menus():
    options = LISTS | {"menu": True, "autoreset_mode": "same_step"}
    vector = gym.make_vec("LoveLiveVec-v0", 6, **options)
    by_id = gym.make_vec(
        "LoveLiveMenu-v0", 6, **LISTS, autoreset_mode="same_step", backend="python"
    )
    sb3, pool = llgym.sb3.make_vec_env(6, seed=3, **options), llgym.Pool(6, **options)
    obs, info = vector.reset(seed=3)
    by_id.reset(seed=3), pool.async_reset(seed=3), pool.recv()
    assert np.array_equal(sb3.reset(), obs) and vector.single_action_space.n == ROWS
    for step in range(80):
        rows = vector.sample_actions()
        assert info["action_mask"][range(6), rows].all()
        obs, *_, info = vector.step(rows)
        pool.send(rows, range(6))
        sb3_obs, *_, sb3_infos = sb3.step(rows)
        assert np.array_equal(sb3_obs, obs)
        assert np.array_equal([each["action_ids"] for each in sb3_infos], info["action_ids"])
        for other, *_, other_info in [pool.recv(), *([by_id.step(rows)] if step < 15 else [])]:
            assert np.array_equal(other, obs)
            assert np.array_equal(other_info["action_ids"], info["action_ids"])
        first_page = llgym.observation_views(obs, "menu")["situation"]["page"] == 0
        batch = llgym.GameBatch(vector.snapshot()).observe(0, "menu")
        assert np.array_equal(batch[first_page], obs[first_page])
    assert vector.log()["illegal_rate"] == 0


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("more", [{}, {"mask_in_obs": True, "fixed_info": True}])
def test_the_libraries_own_checks_pass(more):
    check_env(gym.make("LoveLiveMenu-v0", **more).unwrapped)
    api_test(llgym.aec_env(menu=True, **more), 300)


def test_pettingzoo_keeps_the_page_when_the_other_player_looks():
    aec = llgym.aec_env(menu=True, scenarios=[game := long_menu(5)])
    aec.reset(seed=0)
    for page in (1, 2):
        assert not aec.observe("player_1")["action_mask"].any()
        aec.step(ROWS - 1)
        assert aec.agent_selection == "player_0"
        assert np.array_equal(aec.last()[0]["observation"], game.observe(0, "menu", page=page))
    assert aec.infos["player_0"]["action_ids"][:2].tolist() == legal_ids(game)[-2:]


def test_a_copy_keeps_its_page_and_a_reset_or_a_restore_shows_the_first():
    envs = gym.make_vec("LoveLiveMenu-v0", 1, scenarios=[game := long_menu(5)])
    first, _ = envs.reset(seed=0)
    envs.step([ROWS - 1])
    third = pickle.loads(pickle.dumps(envs)).step([ROWS - 1])[0][0]
    assert np.array_equal(third, game.observe(0, "menu", page=2))
    assert np.array_equal(envs.restore(envs.snapshot())[0], first)
    envs.step([ROWS - 1])
    assert np.array_equal(envs.reset(seed=0)[0], first)


@pytest.mark.parametrize("menu", [False, True])
def test_an_opponent_answers_in_its_own_form_whatever_the_envs(menu):
    ends = []
    for opponent in (LastRow(), last_id, llgym.agent(LastRow())):
        options = LISTS | {"menu": menu, "opponent": opponent, "illegal_action": "raise"}
        envs = gym.make_vec("LoveLiveVec-v0", 16, **options)
        envs.reset(seed=0)
        for _ in range(40):
            envs.step(envs.sample_actions())
        ends.append(envs.snapshot().tobytes())
    assert len(set(ends)) == 1


def test_a_player_of_menus_reaches_the_last_page_outside_an_env():
    games = [long_menu(members) for members in (1, 10, 3)]
    chosen = llgym.agent(LastRow()).act_batch(llgym.GameBatch(games).snapshot())
    assert chosen.tolist() == [legal_ids(game)[-1] for game in games]


def test_a_recorder_keeps_moves_and_no_page_turns():
    env = gym.make("LoveLiveMenu-v0", render_mode="rgb_array", **LISTS)
    recorder, heuristic = llgym.Recorder(env), llgym.agent("heuristic")
    (_, info), done, turned = env.reset(seed=1), False, 0
    while not done:
        row = rows_towards(info["action_ids"][None], np.array([heuristic.act(env.game()).id]))[0]
        turned += info["action_ids"][row] < 0
        *_, done, _, info = env.step(row)
    (replay,) = recorder.replays
    assert turned and replay.divergence() is None and replay.winner == info["winner"]
    assert env.render().ndim == 3


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gym.make("LoveLiveMenu-v0", obs_mode="imax"), "leave out obs_mode='imax'"),
        (lambda: gym.make("LoveLiveMenu-v0", obs_dtype="uint8"), "always float32"),
        (lambda: at(long_menu(1))[0].step(ROWS), f"outside 0 to {ROWS - 1}"),
        (lambda: llgym.agent(answering(ROWS)).act(llgym.Game()), "answers with a row"),
        (lambda: llgym.agent(answering(-1)).act(llgym.Game()), "answers with a row"),
    ],
)
def test_a_mistake_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def answering(row):
    return type("Fixed", (LastRow,), {"__call__": lambda self, menus, masks: [row]})()


def test_a_batch_refuses_a_row_that_it_lacks():
    envs = gym.make_vec("LoveLiveMenu-v0", 2)
    assert envs.reset(seed=0)[0].shape == (2, MENU.size)
    with pytest.raises(ValueError, match=f"game 1: action {ROWS} is outside 0 to {ROWS - 1}"):
        envs.step([0, ROWS])


def test_a_program_without_menus_loads_none_of_their_code():
    code = (
        "import gymnasium as gym, llgym, sys; gym.make('LoveLive-v0').reset();"
        "print([name for name in sys.modules if name.endswith(('menu_unit', 'menu_writer'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_illegal_actions_warn_and_are_counted_for_both_sides():
    rng = np.random.default_rng(0)

    def sloppy(masks, share):
        legal = (masks * (1 + rng.random(masks.shape))).argmax(axis=1)
        return np.where(rng.random(len(masks)) < share, masks.argmin(axis=1), legal)

    envs = gym.make_vec("LoveLiveVec-v0", 64, opponent=lambda obs, masks: sloppy(masks, 0.1))
    with warnings.catch_warnings(record=True) as heard:
        warnings.simplefilter("always")
        _, info = envs.reset(seed=0)
        for _ in range(60):
            *_, info = envs.step(sloppy(info["action_mask"], 0.4))
    theirs, ours = (str(warning.message) for warning in heard)
    assert "opponent chose an illegal" in theirs and "menu=True" in ours and "MaskablePPO" in ours
    log = envs.log()
    assert (log["illegal_rate"], log["opponent_illegal_rate"]) == pytest.approx(
        (0.4, 0.1), abs=0.03
    )
