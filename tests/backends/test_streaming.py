import gymnasium as gym
import pytest

from llgym.backends.cpu import streaming

STEPS = streaming.SETTLING_STEPS + 2 * streaming.ROUNDS * streaming.STEPS_A_TURN + 1


def started(**options):
    envs = gym.make_vec(
        "LoveLiveVec-v0", 32, backend="numba", autoreset_mode="same_step", **options
    )
    envs.reset(seed=0)
    return envs, envs.unwrapped._games.backend.batch


@pytest.mark.parametrize("quicker", [0, 1])
def test_a_batch_keeps_the_quicker_way_and_gives_the_same_bytes(quicker, monkeypatch):
    plain, _ = started()
    monkeypatch.setattr(streaming, "FEWEST_BYTES", 1)
    envs, batch = started()
    clock, ways = [0], set()

    def perf_counter():
        clock[0] += 1 if batch.streaming == quicker else 2
        return clock[0]

    monkeypatch.setattr(streaming, "perf_counter", perf_counter)
    for _ in range(STEPS):
        (got, *_, info), (wanted, *_, plain_info) = (
            each.step(each.sample_actions()) for each in (envs, plain)
        )
        assert got.tobytes() == wanted.tobytes()
        assert info["final_obs"].tobytes() == plain_info["final_obs"].tobytes()
        ways.add(batch.streaming)
    assert ways == {0, 1} and batch.streaming == quicker


def test_floats_that_would_fill_the_last_cache_go_past_it_at_once(monkeypatch):
    monkeypatch.setattr(streaming, "FEWEST_BYTES", 1)
    monkeypatch.setattr(streaming, "last_cache_bytes", lambda: 1 << 16)
    assert started()[1].streaming and not started(obs_dtype="uint8")[1].streaming
