"""With `copy=True`, a large batch's step writes straight into an array that is the caller's own."""

import copy
import pickle

import numpy as np
import pytest

from llgym.envs.observation_buffers import SMALLEST, SPARES
from tests.support.env_play import last_legal, pick, play, vector

GAMES = 24


def started(**options):
    wide = {"obs_mode": "standard", "obs_dtype": "float32", "backend": "numba", "max_steps": 9}
    envs = vector(GAMES, **wide | options)
    assert envs.reset(seed=0)[0].nbytes >= SMALLEST
    return envs


def first_seen(observations, masks):
    """An opponent whose choice shows what it was given."""
    return pick(masks, int(observations.sum()))


@pytest.mark.parametrize("autoreset_mode", ["next_step", "same_step"])
@pytest.mark.parametrize("opponent", ["self", "heuristic", last_legal, first_seen])
def test_every_step_gives_what_the_envs_own_buffer_would_hold(opponent, autoreset_mode):
    options = {"opponent": opponent, "autoreset_mode": autoreset_mode}
    swapping, plain = started(**options), started(copy=False, **options)
    for step in range(30):
        actions = pick(plain.action_masks(), step)
        observations = swapping.step(actions)[0]
        np.testing.assert_array_equal(observations, plain.step(actions)[0])
        observations[...] = -1  # it comes back as the memory of a later step


@pytest.mark.parametrize("held", [lambda a: a, lambda a: a[3:5, 7:], memoryview])
def test_observations_stay_as_they_were_while_any_view_of_them_lives(held):
    envs = started()
    kept = held(play(envs, 1)[0][0])
    before = np.array(kept)
    for _ in range(2 + SPARES):
        play(envs, 1)
    del envs
    np.testing.assert_array_equal(kept, before)


def test_a_loop_that_drops_its_observations_keeps_to_the_same_memory():
    envs = started()
    assert len({play(envs, 1)[0][0].ctypes.data for _ in range(10)}) == 1


def test_a_reset_of_some_games_shows_the_others_as_they_stand():
    envs = started()
    latest = play(envs, 3)[-1][0]
    observations, _ = envs.reset(options={"reset_mask": np.arange(GAMES) == 0})
    np.testing.assert_array_equal(observations[1:], latest[1:])


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda envs: pickle.loads(pickle.dumps(envs))])
def test_a_copy_of_the_env_plays_on_alike(copied):
    envs = started()
    play(envs, 3)
    np.testing.assert_equal(play(copied(envs), 3), play(envs, 3))


def test_a_refused_step_spoils_no_later_one():
    envs, other = started(illegal_action="raise"), started()
    with pytest.raises(ValueError, match="game 0"):
        envs.step(envs.action_masks().argmin(1))
    np.testing.assert_array_equal(play(envs, 1)[0][0], play(other, 1)[0][0])
