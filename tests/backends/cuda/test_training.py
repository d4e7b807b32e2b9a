"""`native-ppo` beside the `cuda` backend. The real torch runs on the emulator's memory."""

import contextlib

import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode

from llgym.train.algorithms import native_ppo
from llgym.train.config import GameConfig, PPOConfig, RunConfig
from llgym.train.trainer import train

# What makes a host wait for a GPU: reading a value, or a shape that depends on values.
WAITS = ("local_scalar_dense", "nonzero", "unique", "masked_select", "bincount", "lift_fresh")


class Operations(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.names = set()

    def __torch_dispatch__(self, operation, types, arguments=(), keywords=None):
        self.names.add(operation.__name__)
        return operation(*arguments, **keywords or {})


def trained(backend, opponents):
    games = GameConfig(opponents=opponents, num_envs=4, evaluation_games=1, backend=backend)
    network, _ = train("native-ppo", RunConfig(steps=48), games, PPOConfig(rollout_steps=6))
    return network.state_dict()


@pytest.mark.parametrize("opponents", [["self", "heuristic"], ["pool"]])
def test_a_rollout_has_no_transfer_and_no_wait_and_teaches_what_a_cpus_does(
    gpu, monkeypatch, opponents
):
    monkeypatch.setattr(torch.Tensor, "is_cpu", False)
    monkeypatch.setattr("llgym.train.algorithms.setup._win_rate", lambda envs, network: 0.5)
    expected, operations, events = trained("numba", opponents), Operations(), []

    def watched(method):
        def call(*arguments):
            gpu.clear()
            with contextlib.ExitStack() as stack:
                stack.enter_context(operations)
                stack.enter_context(monkeypatch.context()).setattr(torch.Tensor, "numpy", None)
                result = method(*arguments)
            events.extend(gpu)
            return result

        return call

    for name in ("collect", "loss"):
        monkeypatch.setattr(native_ppo.Learner, name, watched(getattr(native_ppo.Learner, name)))
    torch.testing.assert_close(trained("cuda", opponents), expected, atol=0, rtol=0)
    assert "observe_menu on stream 0" in events and {"wait", "to host", "to device"}.isdisjoint(
        events
    )
    assert "addmm.default" in operations.names
    assert [name for name in operations.names if name.lstrip("_").startswith(WAITS)] == []
