"""What users see of the `cuda` backend."""

import gc
import pickle
import re
import sys
from pathlib import Path
from types import SimpleNamespace

import gymnasium as gym
import numpy as np
import pytest

import llgym
from llgym.backends import backend_class
from llgym.backends.cuda.launcher import GROUPING
from llgym.engine.batch import Command
from tools.emulated_gpu.arrays import DeviceArray, asarray
from tools.emulated_gpu.device import Stream

pytestmark = pytest.mark.usefixtures("gpu")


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


def started(**options):
    pair = make_pair(**options)
    assert_same(*(envs.reset(seed=1) for envs in pair))
    return pair


def test_without_cupy_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "cupy", None)
    with pytest.raises(ImportError, match=r"cupy is missing.*pip install '.\[cuda13\]'.*cuda12"):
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
def test_a_step_neither_transfers_nor_waits(opponent, autoreset_mode, copy, gpu):
    envs, reference = started(opponent=opponent, autoreset_mode=autoreset_mode, copy=copy)
    gc.collect()
    for _ in range(5):
        gpu.clear()
        result = envs.step(envs.sample_actions())
        assert set(gpu) == {f"{name} on stream 0" for name in ("sample", "play", "observe")}
        assert_same(result, reference.step(reference.sample_actions()))
    logged = envs.log()
    assert logged == reference.log() and logged["episodes"] >= 3


def test_a_foreign_array_of_actions_is_read_in_place():
    envs, reference = started()
    actions = envs.sample_actions()
    wanted = actions.get()
    tensor = SimpleNamespace(__cuda_array_interface__=actions.__cuda_array_interface__)
    backend = envs._games.backend
    actions[...] = 999
    backend.put_actions(tensor)
    actions[...] = asarray(wanted)
    backend.run(Command.STEP)
    reference.step(wanted)
    assert_same(envs.snapshot(), reference.snapshot())


@pytest.mark.parametrize(("switch", "sorts"), [("", True), ("1", True), ("0", False)])
def test_one_switch_turns_grouping_off(switch, sorts, gpu, monkeypatch):
    monkeypatch.setenv(GROUPING, switch)
    envs, reference = started(num_envs=9)
    assert_same(envs.step(envs.sample_actions()), reference.step(reference.sample_actions()))
    assert ("count_groups on stream 0" in gpu) == sorts


def test_a_switch_that_is_neither_on_nor_off_is_refused(monkeypatch):
    monkeypatch.setenv(GROUPING, "off")
    with pytest.raises(ValueError, match="LLGYM_CUDA_GROUPING must be 0 or 1, not 'off'"):
        make_pair()


def test_grouping_reads_nothing_stray_for_any_action():
    envs, _ = started(num_envs=9, opponent="self", max_steps=100)
    for _ in range(12):
        envs.step(envs.sample_actions())
    before = envs.snapshot().get()
    envs.step(np.array([-1, -64, -(2**63), 2**63 - 1, 448, 511, 2**32, 2**40 + 128, -(2**32)]))
    np.testing.assert_array_equal(envs.snapshot().get(), before)
    with pytest.raises(ValueError, match="game 0: action -1 is outside"):
        envs.log()


@pytest.mark.parametrize(
    "convert",
    [
        list,
        np.array,
        lambda actions: asarray(actions.astype(np.int32)),
        lambda actions: asarray(actions.repeat(2))[::2],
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
        envs.step(asarray(np.zeros(2, np.int64)))
    with pytest.raises(TypeError, match="whole numbers"):
        envs.step(asarray(np.zeros(3)))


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


def test_the_error_names_the_first_bad_action_when_the_gpu_lags():
    envs, _ = started(copy=False)
    steps = [asarray(np.array([0, action, 0])) for action in (999, -5, 0)]
    with Stream() as stream:
        stream.begin_capture()
        for actions in steps:
            envs.step(actions)
        stream.end_capture().launch(Stream.null)
    with pytest.raises(ValueError, match="game 1: action 999 is outside"):
        envs.log()


def test_work_goes_on_torchs_stream_and_waits_for_no_other(torch, gpu):
    envs, _ = started()
    with torch.cuda.stream(side := Stream()):
        envs.sample_actions()
        gpu.clear()
        envs.step(envs.sample_actions())
    assert set(gpu) == {f"{name} on stream {side.ptr}" for name in ("sample", "play", "observe")}
    assert Stream.current is Stream.null


def test_a_cupy_stream_of_ones_own_is_used_and_kept_in_order_with_torchs(torch, gpu):
    envs, reference = started(copy=False)
    masks = torch.from_dlpack(envs.action_masks())
    own = Stream().use()
    gpu.clear()
    for _ in range(2):
        envs.step(masks.argmax(1))
        reference.step(reference.action_masks().argmax(1))
    assert {entry for entry in gpu if "play" in entry} == {f"play on stream {own.ptr}"}
    assert Stream.current is own
    np.testing.assert_array_equal(masks.numpy(force=True), reference.action_masks())


def test_a_single_env_works_while_torch_is_on_another_stream(torch):
    with torch.cuda.stream(Stream()):
        envs = [gym.make("LoveLive-v0", backend=backend) for backend in ("cuda", "python")]
        np.testing.assert_equal(*([env.reset(seed=3), env.step(0)] for env in envs))


@pytest.mark.parametrize(
    ("options", "call"),
    [
        ({"copy": True}, lambda envs: envs.sample_actions()),
        ({}, lambda envs: envs.step([0, 0, 0])),
        ({}, lambda envs: envs.log()),
        ({}, lambda envs: envs.reset()),
        ({}, lambda envs: envs.game(0)),
        (
            {"opponent": lambda obs, masks: masks.argmax(1)},
            lambda envs: envs.step(envs.sample_actions()),
        ),
    ],
    ids=["copies", "host actions", "log", "reset", "game", "callable opponent"],
)
def test_what_a_graph_cannot_hold_is_refused_with_the_reason(options, call, torch):
    envs, _ = started(**{"copy": False} | options)
    refused = pytest.raises(RuntimeError, match=r"graph cannot capture it.*copy=False")
    with refused, torch.cuda.graph(torch.cuda.CUDAGraph()):
        call(envs)
    assert Stream.current is Stream.null


def test_a_graph_converts_actions_and_survives_another_env_being_dropped(torch):
    (envs, reference), (other, _) = started(copy=False), started()
    actions = reference.sample_actions()
    narrow = asarray(actions.astype(np.int32))
    with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
        del other
        gc.collect()
        result = envs.step(narrow)
    graph.replay()
    assert_same(result, reference.step(actions))


def test_a_graph_goes_on_with_decks_that_a_later_reset_chose():
    envs, reference = started(copy=False, mask_in_obs=True, autoreset_mode="same_step")
    with Stream() as stream:
        stream.begin_capture()
        result = envs.step(envs.sample_actions())
        graph = stream.end_capture()
    for each in (envs, reference):
        each.reset(seed=2, options={"deck": ["aqours", "liella", "constructed"]})
    for _ in range(4):
        graph.launch()
        wanted = reference.step(reference.sample_actions())
    assert_same((result[:4], envs.snapshot()), (wanted[:4], reference.snapshot()))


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


def test_the_manuals_snippets_run_on_a_small_batch(torch):
    page = (Path(__file__).parents[3] / "docs" / "backends.md").read_text("utf-8")
    section, names = page.split("\n## CUDA\n")[1].split("\n## ")[0], {}
    for snippet in re.findall(r"```python\n(.*?)```", section, re.DOTALL):
        exec(snippet.replace("65536", "9").replace("range(1000)", "range(2)"), names)
    assert names["envs"].unwrapped.state()["episode"]["steps"].tolist() == [6] * 9
