"""The vector env over the `cuda` backend, beside the same env over the `python` backend."""

import gymnasium as gym
import numpy as np

import llgym  # noqa: F401
from tests.backends.cuda import fake_cupy


def make_pair(num_envs=3, **options):
    options = {"obs_mode": "compressed", "rewards": "shaped", "max_steps": 3} | options
    return [
        gym.make_vec("LoveLiveVec-v0", num_envs, backend=backend, **options)
        for backend in ("cuda", "python")
    ]


def assert_same(on_device, on_host):
    if isinstance(on_host, dict):
        assert on_device.keys() == on_host.keys()
        assert_same(tuple(on_device.values()), tuple(on_host.values()))
    elif isinstance(on_host, tuple):
        for pair in zip(on_device, on_host, strict=True):
            assert_same(*pair)
    else:
        np.testing.assert_array_equal(on_device.get(), on_host, strict=True)


def check_steps_stay_on_the_device(steps, **options):
    envs, reference = make_pair(**options)
    assert_same(envs.reset(seed=5), reference.reset(seed=5))
    for _ in range(steps):
        before = len(fake_cupy.log)
        result = envs.step(envs.sample_actions())
        assert set(fake_cupy.log[before:]) == {"play on stream 0", "observe on stream 0"}
        assert_same(result, reference.step(reference.sample_actions()))
    logged = envs.log()
    assert logged == reference.log()
    assert logged["episodes"] >= 3
