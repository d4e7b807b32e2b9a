import copy
import math
import pickle

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.wrappers import vector as wrappers

from llgym.engine.state.record import GameState as Record
from tests.support.env_play import last_legal, pick, play, single, vector


def assert_holds(info, expected):
    """`info` has each value that a `SyncVectorEnv` reports."""
    for key, value in expected.items():
        if isinstance(value, dict):
            # A finished game's mask holds only the pass, and is left out.
            assert_holds(info[key], {k: v for k, v in value.items() if "action_mask" not in k})
        elif not key.startswith("_"):
            rows = expected[f"_{key}"]
            assert info[f"_{key}"][rows].all(), key
            np.testing.assert_array_equal(info[key][rows], np.stack(value[rows]), key)


@pytest.mark.parametrize("opponent", ["heuristic", "self", last_legal])
@pytest.mark.parametrize("mode", AutoresetMode)
def test_pitfall_19_each_mode_equals_sync_vector_env(mode, opponent):
    options = {
        "opponent": opponent,
        "rewards": "shaped",
        "max_steps": 90,
        "deck": ["muse", "liella"],
    }
    ours = vector(3, autoreset_mode=mode, **options)
    sync = SyncVectorEnv([lambda: single(**options)] * 3, autoreset_mode=mode)
    assert ours.observation_space == sync.observation_space
    assert ours.action_space == sync.action_space
    np.testing.assert_equal(ours.reset(seed=7), sync.reset(seed=7))
    for step in range(300):
        actions = pick(ours.action_masks(), step)
        (*result, info), (*expected, expected_info) = ours.step(actions), sync.step(actions)
        np.testing.assert_equal(result, expected)
        assert_holds(info, expected_info)
        ended = result[2] | result[3]
        np.testing.assert_equal(info["_episode_return"], ended)
        if mode is AutoresetMode.DISABLED and ended.any():
            np.testing.assert_equal(
                *(e.reset(options={"reset_mask": ended})[0] for e in (ours, sync))
            )
    assert ours.log()["episodes"] >= 9


def test_pitfall_19_the_action_of_a_reset_step_is_ignored():
    plain, noisy = (vector(4, max_steps=3, illegal_action="raise") for _ in range(2))
    for envs in (plain, noisy):
        envs.reset(seed=0)
        assert play(envs, 3)[-1][3].all()
    np.testing.assert_equal(plain.step([0] * 4), noisy.step([447] * 4))


def test_a_game_depends_on_its_seed_alone():
    def third_game(envs, seed, index):
        envs.reset(seed=seed)
        return [step[0][index] for step in play(envs, 60)]

    expected = third_game(vector(3), 10, 2)
    np.testing.assert_equal(third_game(vector(1, backend="python"), 12, 0), expected)
    np.testing.assert_equal(third_game(vector(2), [None, np.int64(12)], 1), expected)
    np.testing.assert_equal(third_game(vector(600, num_threads=2), 10 + 2**64, 2), expected)


@pytest.mark.parametrize("seed", [-1, 1.5, "0", [1], [1, -1]])
def test_a_bad_seed_is_refused(seed):
    with pytest.raises(ValueError, match="seed"):
        vector(2).reset(seed=seed)


def test_pitfall_9_later_games_differ_across_seeds_and_slots_and_repeat():
    def deals(seed):
        envs = vector(4, max_steps=1, autoreset_mode="same_step")
        envs.reset(seed=seed)
        return [row.tobytes() for step in play(envs, 3) for row in step[0]]

    assert deals(0) == deals(0)
    assert len(set(deals(0) + deals(100))) == 24


def test_pitfall_4_no_mask_is_empty_and_sampled_actions_are_legal_and_uniform():
    envs = vector(64, opponent="self", illegal_action="raise", audit=True)
    _, info = envs.reset(seed=0)
    counts = np.bincount([envs.sample_actions()[0] for _ in range(2000)], minlength=448)
    legal = info["action_mask"][0] == 1
    np.testing.assert_allclose(counts, legal * 2000 / legal.sum(), rtol=0.25)
    for _ in range(300):
        info = envs.step(envs.sample_actions())[-1]
        assert info["action_mask"].dtype == np.int8 and info["action_mask"].any(axis=1).all()


def test_pitfall_15_one_policy_in_both_seats_wins_half_its_games():
    envs = vector(256, opponent="random")
    envs.reset(seed=0)
    for _ in range(1000):
        envs.step(envs.sample_actions())
    log = envs.log()
    assert abs(log["win_rate"] - log["loss_rate"]) < 4 / math.sqrt(log["episodes"]) < 0.15


@pytest.mark.parametrize("selected", [[0], [1, 3], [0, 1, 2, 3]])
def test_pitfall_17_a_partial_reset_leaves_the_other_games_untouched(selected):
    envs, mask = vector(4), np.isin(range(4), selected)
    options = {"reset_mask": mask}
    with pytest.raises(gym.error.ResetNeeded, match="reset every game once"):
        envs.reset(options=options)
    opening, _ = envs.reset(seed=0)
    latest, before = play(envs, 10)[-1][0], envs.snapshot()
    observations, _ = envs.reset(seed=0, options=options)
    np.testing.assert_equal(observations, np.where(mask[:, None], opening, latest))
    np.testing.assert_equal(envs.snapshot()[~mask], before[~mask])
    assert "reset_mask" in options


@pytest.mark.parametrize(
    "mask", [[True, False], np.ones(2, int), np.ones(3, bool), np.zeros(2, bool)]
)
def test_a_bad_reset_mask_is_refused(mask):
    envs = vector(2)
    envs.reset()
    with pytest.raises((TypeError, ValueError), match="reset_mask"):
        envs.reset(options={"reset_mask": mask})


@pytest.mark.parametrize("num_threads", [1, 3])
@pytest.mark.parametrize("bad", [447, 448, -1])
def test_pitfall_1_one_refused_action_leaves_every_game_unchanged(bad, num_threads):
    envs = vector(800, illegal_action="raise", num_threads=num_threads)
    envs.reset(seed=0)
    before, actions = envs.snapshot(), envs.sample_actions()
    actions[400] = bad
    with pytest.raises(ValueError, match=f"game 400: action {bad}"):
        envs.step(actions)
    np.testing.assert_equal(envs.snapshot(), before)
    envs.step(envs.sample_actions())


@pytest.mark.parametrize("actions", [0, [0], [[0], [0]], [0.0, 0.0], [True, False]])
def test_actions_of_the_wrong_shape_or_type_are_refused(actions):
    envs = vector(2)
    envs.reset()
    with pytest.raises((TypeError, ValueError), match="actions"):
        envs.step(actions)


def test_pitfall_20_results_are_unchanged_by_later_steps():
    envs = vector(4, max_steps=5, autoreset_mode="same_step")
    kept = [envs.reset(seed=0)]
    copies = copy.deepcopy(kept)
    for _ in range(20):
        kept.append(envs.step(envs.sample_actions()))
        copies.append(copy.deepcopy(kept[-1]))
    np.testing.assert_equal(kept, copies)


def test_copy_false_returns_the_same_buffers_with_the_same_values():
    shared, copied = (vector(4, copy=flag, autoreset_mode="same_step") for flag in (False, True))
    observations, info = shared.reset(seed=0)
    copied.reset(seed=0)
    for _ in range(100):
        result = shared.step(shared.sample_actions())
        np.testing.assert_equal(result, copied.step(copied.sample_actions()))
        assert result[0] is observations and result[-1]["action_mask"] is info["action_mask"]


@pytest.mark.parametrize("backend", ["python", "numba"])
@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_pitfall_11_a_copy_in_the_middle_of_an_ability_goes_on_alike(duplicate, backend):
    envs = vector(2, backend=backend, copy=False, opponent=last_legal)
    envs.reset(seed=0)
    assert any(
        envs.step(envs.sample_actions()) and Record.from_buffer(envs.snapshot()[0]).pc
        for _ in range(500)
    )
    twin = duplicate(envs)
    runs = [[copy.deepcopy(e.step(e.sample_actions())) for _ in range(30)] for e in (envs, twin)]
    np.testing.assert_equal(*runs)


@pytest.mark.parametrize("opponent", ["random", "self"])
def test_a_restored_snapshot_replays_exactly(opponent):
    envs = vector(4, opponent=opponent)
    envs.reset(seed=0)
    observations, *_, info = play(envs, 10)[-1]
    snapshot, first = envs.snapshot(), play(envs, 150)
    restored, restored_info = envs.restore(snapshot)
    np.testing.assert_equal((restored, envs.snapshot()), (observations, snapshot))
    np.testing.assert_equal(restored_info["player"], info["player"])
    np.testing.assert_equal([step[:4] for step in play(envs, 150)], [step[:4] for step in first])
    envs.restore(snapshot[[0]], env_ids=[2])
    np.testing.assert_equal(envs.snapshot([2]), snapshot[[0]])


def test_broadcast_copies_play_alike_and_then_get_their_own_deals():
    envs = vector(4, opponent="random", max_steps=20)
    envs.reset(seed=0)
    latest = play(envs, 10)[-1][0]
    np.testing.assert_equal(envs.broadcast(1, env_ids=[0, 2])[0], latest[[1, 1, 1, 3]])
    distinct = [len(np.unique(step[0], axis=0)) for step in play(envs, 11)]
    assert distinct == [2] * 10 + [4]


def test_a_bad_snapshot_is_refused():
    envs, both_seats = vector(2), vector(2, opponent="self", first_player="opponent")
    envs.reset()
    both_seats.reset()
    with pytest.raises(ValueError, match="shape"):
        envs.restore(envs.snapshot([0]))
    with pytest.raises(ValueError, match="opponent's decision"):
        envs.restore(both_seats.snapshot())
    with pytest.raises(ValueError, match="from 0 to 1"):
        envs.snapshot([2])


def test_log_gives_the_means_of_the_episodes_since_the_last_call():
    envs = vector(16, opponent="random", rewards="shaped")
    envs.reset(seed=0)
    infos = [step[-1] for step in play(envs, 300)]
    log = envs.log()

    def reported(key):
        return np.concatenate([info[key][info[f"_{key}"]] for info in infos])

    assert log["episodes"] == len(reported("score")) > 16
    for key in ("episode_return", "episode_length", "score", "opponent_score"):
        assert log[key] == pytest.approx(reported(key).mean(), abs=1e-3)
    assert log["win_rate"] == pytest.approx((reported("winner") == 0).mean())
    assert log["decisions"] > 16 * 300
    assert envs.log()["episodes"] == 0 and math.isnan(envs.log()["win_rate"])


@pytest.mark.parametrize("copied", [True, False])
def test_standard_wrappers(copied):
    envs = wrappers.RecordEpisodeStatistics(vector(4, obs_dtype="float32", copy=copied))
    envs = wrappers.NormalizeReward(wrappers.NormalizeObservation(wrappers.ClipReward(envs, -1, 1)))
    envs = wrappers.DictInfoToList(wrappers.FlattenObservation(envs))
    envs.reset(seed=0)
    infos = [info for _ in range(200) for info in envs.step(envs.unwrapped.sample_actions())[-1]]
    endings = [info for info in infos if "episode" in info or "episode_return" in info]
    assert len(endings) >= 4
    for info in endings:
        assert info["episode"]["r"] == info["episode_return"]
        assert info["episode"]["l"] == info["episode_length"]


def test_gym_make_gives_the_vector_env_and_any_game_can_be_inspected():
    envs = gym.make("LoveLiveVec-v0", num_envs=3, render_mode="ansi")
    with pytest.raises(gym.error.ResetNeeded):
        envs.step([0, 0, 0])
    observations, _ = envs.reset(seed=0)
    assert observations in envs.observation_space
    np.testing.assert_equal(envs.game(2).observe(0), observations[2])
    turns, one = envs.state()["turn"], envs.state(2)
    play(envs, 15)
    assert turns[2] == one["turn"] == envs.game(2).turn > 1
    assert envs.render()[2] == envs.render(2) != envs.render(1)


def test_the_batched_space_holds_its_bounds_once():
    space = vector(1000).observation_space
    assert space.low.strides[0] == 0 and len(pickle.dumps(space)) < 20_000
    assert space.sample() in copy.deepcopy(space)
