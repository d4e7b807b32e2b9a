"""What users see of the `cuda` backend, over a stand-in for CuPy."""

import pickle
import sys
from types import SimpleNamespace

import gymnasium as gym
import numpy as np
import pytest

import llgym
from llgym.backends import backend_class
from tests.backends.cuda import fake_cupy, host_kernels
from tests.backends.cuda.fake_cupy import DeviceArray, log
from tests.backends.cuda.vector_checks import assert_same, check_steps_stay_on_the_device, make_pair


@pytest.fixture(autouse=True)
def launches(monkeypatch):
    """The arguments of each launch."""
    seen = []

    def launch(*configuration):
        seen.append(configuration[-1])
        host_kernels.launch(*configuration)

    fake_cupy.install(monkeypatch, launch)
    return seen


def started(**options):
    pair = make_pair(**options)
    assert_same(*(envs.reset(seed=1) for envs in pair))
    return pair


def test_without_cupy_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "cupy", None)
    with pytest.raises(ImportError, match=r"cupy is missing.*pip install '.\[cuda\]'"):
        gym.make_vec("LoveLiveVec-v0", backend="cuda")


def test_without_a_gpu_it_says_so():
    def no_device():
        raise RuntimeError("cudaErrorNoDevice")

    sys.modules["cupy"].cuda.runtime.getDeviceCount = no_device
    with pytest.raises(RuntimeError, match=r"no usable GPU \(cudaErrorNoDevice\).*driver"):
        backend_class("cuda")


@pytest.mark.parametrize("copy", [True, False])
@pytest.mark.parametrize("autoreset_mode", ["next_step", "same_step"])
@pytest.mark.parametrize("opponent", ["heuristic", "self"])
def test_a_step_neither_transfers_nor_waits(opponent, autoreset_mode, copy):
    check_steps_stay_on_the_device(9, opponent=opponent, autoreset_mode=autoreset_mode, copy=copy)


def test_a_foreign_array_of_actions_is_read_in_place(launches):
    envs, reference = started()
    actions = reference.sample_actions()
    tensor = SimpleNamespace(__cuda_array_interface__=actions.__array_interface__)
    assert_same(envs.step(tensor), reference.step(actions))
    assert actions.ctypes.data in launches[-2]


@pytest.mark.parametrize(
    "convert",
    [
        list,
        np.array,
        lambda actions: DeviceArray(actions.astype(np.int32)),
        lambda actions: DeviceArray(actions.repeat(2)[::2]),
    ],
    ids=["list", "numpy", "int32", "strided"],
)
def test_other_forms_of_actions_are_converted(convert):
    envs, reference = started()
    actions = reference.sample_actions()
    assert_same(envs.step(convert(actions)), reference.step(actions))


def test_actions_of_the_wrong_shape_or_type_are_refused_at_once():
    envs, _ = started()
    with pytest.raises(ValueError, match="shape"):
        envs.step(DeviceArray(np.zeros(2, np.int64)))
    with pytest.raises(TypeError, match="whole numbers"):
        envs.step(DeviceArray(np.zeros(3)))


@pytest.mark.parametrize("notice", ["step", "log", "unpickled"])
def test_a_refused_action_skips_its_game_and_is_raised_later(notice):
    envs, _ = started()
    before = envs.snapshot().get()
    actions = envs.sample_actions()
    actions[1] = 999
    envs.step(actions)
    after = envs.snapshot().get()
    assert (before != after).any(axis=1).tolist() == [True, False, True]

    if notice == "unpickled":
        envs = pickle.loads(pickle.dumps(envs))
    with pytest.raises(ValueError, match="game 1: action 999 is outside"):
        envs.log() if notice == "log" else envs.step(envs.sample_actions())
    np.testing.assert_array_equal(envs.snapshot().get(), after)
    envs.step(envs.sample_actions())
    assert envs.log()["decisions"] > 0


def test_the_error_names_the_first_bad_action_when_the_gpu_lags(monkeypatch):
    envs, _ = started()
    queue, launch = [], host_kernels.launch
    monkeypatch.setattr(host_kernels, "launch", lambda *configuration: queue.append(configuration))
    steps = [DeviceArray(np.array([0, action, 0])) for action in (999, -5, 0)]
    for actions in steps:
        envs.step(actions)
    for configuration in queue:
        launch(*configuration)
    with pytest.raises(ValueError, match="game 1: action 999 is outside"):
        envs.log()


def test_work_follows_torchs_current_stream(monkeypatch):
    envs, _ = started()
    stream = SimpleNamespace(cuda_stream=0)
    torch_cuda = SimpleNamespace(is_initialized=lambda: True, current_stream=lambda device: stream)
    monkeypatch.setitem(sys.modules, "torch", SimpleNamespace(cuda=torch_cuda))
    for earlier, stream.cuda_stream in [(0, 7), (7, 8), (8, 0)]:
        log.clear()
        envs.step(envs.sample_actions())
        now = stream.cuda_stream
        assert log[0] == f"stream {now} follows stream {earlier}"
        assert set(log) == {log[0], f"play on stream {now}", f"observe on stream {now}"}
        assert fake_cupy.Stream.current.ptr == now


def test_a_callable_opponent_is_given_device_arrays():
    kinds = set()

    def first_legal(observations, masks):
        kinds.add((type(observations), type(masks)))
        return masks.argmax(1)

    envs, reference = started(opponent=first_legal, max_steps=50)
    for _ in range(12):
        assert_same(envs.step(envs.sample_actions()), reference.step(reference.sample_actions()))
    assert kinds == {(DeviceArray, DeviceArray), (np.ndarray, np.ndarray)}


def test_snapshots_broadcasts_and_partial_resets_match_the_cpu():
    results = []
    for envs in started(opponent="self", max_steps=50):
        saved = envs.snapshot()
        envs.step(envs.sample_actions())
        copies = envs.broadcast(0, [2])
        fresh = envs.reset(options={"reset_mask": np.array([False, True, False])})
        results.append((copies, fresh, envs.restore(saved), envs.snapshot()))
    assert_same(*results)


def test_single_games_give_host_arrays():
    results = []
    for backend in ("cuda", "python"):
        env = gym.make("LoveLive-v0", backend=backend)
        env.reset(seed=3)
        game = llgym.Game(seed=3, backend=backend)
        game.step(game.legal_actions()[-1])
        results.append((env.step(0), game.determinize(0).observe(1)))
    np.testing.assert_equal(*results)
