"""A second thread that steps the same games is refused, and spoils nothing."""

import copy
import pickle
import threading

import pytest

import llgym
from llgym.backends.cpu.backend import NumbaBackend
from tests.support.env_play import single, vector


def _single():
    env = single().unwrapped
    env.reset(seed=0)
    return env, lambda: env.step(0)


def _vector():
    envs = vector(2)
    envs.reset(seed=0)
    return envs, lambda: envs.step([0, 0])


def _aec():
    env = llgym.aec_env()
    env.reset(seed=0)
    return env, lambda: env.step(0)


def _sb3():
    pytest.importorskip("stable_baselines3")
    from llgym.sb3 import make_vec_env

    envs = make_vec_env(2, seed=0)
    envs.reset()
    return envs, lambda: envs.step([0, 0])


def _pool():
    pool = llgym.Pool(1, opponent=lambda _, masks: masks.argmax(axis=1), first_player="agent")
    pool.async_reset(seed=0)
    pool.recv()
    return None, lambda: (pool.send([0], [0]), pool.recv())


def _game():
    game = llgym.Game()
    return game, lambda: game.step(0)


def _game_batch():
    games = llgym.GameBatch([llgym.Game()])
    return games, lambda: games.step([0])


@pytest.mark.parametrize("make", [_single, _vector, _aec, _sb3, _pool, _game, _game_batch])
def test_a_step_during_another_threads_step_raises(make, monkeypatch):
    (games, step), errors, run = make(), [], NumbaBackend.run

    def intrude():
        with pytest.raises(RuntimeError, match="another thread is using this") as error:
            step()
        errors.append(error)

    def run_and_be_disturbed(*arguments):
        if threading.current_thread() is threading.main_thread():
            intruder = threading.Thread(target=intrude)
            intruder.start()
            intruder.join()
        run(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(NumbaBackend, "run", run_and_be_disturbed)
        step()
    assert errors

    # Threads may take turns, and copies have guards of their own.
    turn = threading.Thread(target=lambda: errors.append(step() or "stepped"))
    errors.clear()
    turn.start()
    turn.join()
    assert errors
    pickle.loads(pickle.dumps(copy.deepcopy(games)))
