import copy
import pickle
from collections import defaultdict

import numpy as np
import pytest

import llgym
from llgym.backends import EngineError
from tests.support.env_play import SMALL, last_legal, pick, run_python, vector


def started(num_envs, batch_size, **options):
    pool = llgym.Pool(num_envs, batch_size, **SMALL | options)
    pool.async_reset(seed=3)
    return pool


def exchange(pool):
    result = copy.deepcopy(pool.recv())
    pool.send(pick(result[-1]["action_mask"]), result[-1]["env_id"])
    return result


def test_pitfall_18_each_game_arrives_once_and_then_recv_raises():
    pool = started(1200, 400, num_threads=2)
    assert sorted(np.concatenate([pool.recv()[-1]["env_id"] for _ in range(3)])) == [*range(1200)]
    with pytest.raises(RuntimeError, match="send"):
        pool.recv()


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"copy": False},
        {"opponent": last_legal},
        {"autoreset_mode": "same_step"},
        {"opponent": "self"},
    ],
)
@pytest.mark.parametrize("shuffled", [False, True])
def test_pitfall_18_trajectories_equal_the_synchronous_ones(shuffled, options):
    options = options | {"max_steps": 25}
    pool, seen, random = (
        started(10, 4, num_threads=3, **options),
        defaultdict(list),
        np.random.default_rng(0),
    )
    for _ in range(200):
        *arrays, info = pool.recv()
        for row, env_id in enumerate(info["env_id"]):
            seen[env_id].append([array[row].copy() for array in arrays])
        order = random.permutation(4) if shuffled else np.arange(4)
        for part in np.split(order, [random.integers(5)]):
            pool.send(pick(info["action_mask"][part]), info["env_id"][part])
    # No game starves.
    assert {len(steps) for steps in seen.values()} <= set(range(70, 91))
    envs = vector(10, **options)
    envs.reset(seed=3)
    for step in range(1, 70):
        arrays = envs.step(pick(envs.action_masks()))[:4]
        for env_id in range(10):
            np.testing.assert_equal(seen[env_id][step], [array[env_id] for array in arrays])


def test_calls_in_the_wrong_order_raise():
    pool = llgym.Pool(4, 2, **SMALL)
    with pytest.raises(Exception, match="async_reset"):
        pool.recv()
    pool.async_reset()
    with pytest.raises(RuntimeError, match="recv"):
        pool.send([0, 0], [0, 1])
    ids = pool.recv()[-1]["env_id"]
    with pytest.raises(ValueError, match="twice"):
        pool.send([0, 0], [0, 0])
    pool.send([0, 0], ids)
    with pytest.raises(RuntimeError, match="recv"):
        pool.send([0, 0], ids)
    pool.close()
    pool.close()
    with pytest.raises(RuntimeError, match="closed"):
        pool.recv()


@pytest.mark.parametrize("bad", [447, 448, -1])
def test_a_refused_send_moves_no_game(bad):
    pool, twin = (started(2, 2, illegal_action="raise") for _ in range(2))
    for each in (pool, twin):
        each.recv()
    with pytest.raises(ValueError, match="game 1"):
        pool.send([0, bad], [0, 1])
    for each in (pool, twin):
        each.send([0, 0], [0, 1])
    np.testing.assert_equal(pool.recv(), twin.recv())


def test_without_autoreset_the_caller_resets_finished_games():
    pool = started(2, 2, autoreset_mode="disabled", max_steps=1)
    opening = exchange(pool)[0]
    assert pool.recv()[3].all()
    with pytest.raises(RuntimeError, match="async_reset"):
        pool.send([0, 0], [0, 1])
    pool.async_reset(seed=3, env_ids=[1, 0])
    np.testing.assert_equal(pool.recv()[0], opening[::-1])


def test_a_workers_error_reaches_the_caller_until_the_next_reset(monkeypatch):
    def fail(*arguments):
        raise EngineError("out of room")

    pool = started(2, 2, backend="python")
    pool.recv()
    with monkeypatch.context() as patch:
        patch.setattr("llgym.backends.python.run_checked", fail)
        pool.send([0, 0], [0, 1])
        for _ in range(2):
            with pytest.raises(EngineError, match="out of room"):
                pool.recv()
    pool.async_reset()
    exchange(pool)


def test_pitfall_11_a_copy_with_steps_under_way_goes_on_alike():
    pool = started(6, 4)
    for _ in range(20):
        exchange(pool)
    pools = copy.deepcopy(pool), pickle.loads(pickle.dumps(pool)), pool
    first, *others = ([exchange(each) for _ in range(20)] for each in pools)
    np.testing.assert_equal(others, [first, first])


def test_ctrl_c_loses_no_game_and_exit_with_steps_under_way_is_clean():
    script = """
import signal, threading, llgym
from llgym.backends.cpu.workers import worker

pool = llgym.Pool(2048, 2048, obs_mode="compressed", num_threads=1)
gate = threading.Event()
worker(0, None).submit(gate.wait)
pool.async_reset(seed=0)
main = threading.main_thread().ident
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    threading.Timer(0.2, signal.pthread_kill, (main, signal.SIGINT)).start()
    pool.recv()
except KeyboardInterrupt:
    gate.set()
info = pool.recv()[-1]
print(len(info["env_id"]))
pool.send(info["action_mask"].argmax(axis=1), info["env_id"])
"""
    assert run_python("-c", script).stdout == "2048\n"
