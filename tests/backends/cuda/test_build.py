"""Compiling the kernels, keeping them, and taking them to a machine that has no compiler."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks import warps
from llgym.backends.cuda import build, kernels
from llgym.backends.cuda.kernels import KERNELS, kernels_for
from llgym.cli import main
from llgym.engine.observation.layout import LAYOUTS
from llgym.engine.policies.seats import Policy
from tools.emulated_gpu.stand_ins import H100

pytestmark = pytest.mark.usefixtures("compiler")
ROOT = Path(__file__).parents[3]
PLAIN = list(kernels_for([]).values())  # ptxas takes over a minute on the one with the network


@pytest.mark.parametrize("name", PLAIN)
def test_a_kernel_assembles_for_sm_90_without_spills(name):
    cubin = build.compiled_file(name, H100)
    account = cubin.with_suffix(".txt").read_text()
    assert cubin.read_bytes().startswith(b"\x7fELF")
    assert f"entry function '{name}' for 'sm_90'" in account
    assert set(re.findall(r"(\d+) bytes spill", account)) == {"0"}


@pytest.mark.parametrize("obs_mode", LAYOUTS)
def test_sixteen_warps_of_observe_fit_on_a_multiprocessor(obs_mode):
    assert warps.resident_observe_warps(obs_mode) >= 16


def test_sampling_has_a_small_kernel():
    assert warps.registers_of("sample") <= 40


def test_grouping_puts_like_steps_in_one_warp(gpu, monkeypatch):
    games, costs = warps.games_under_way(512, "self"), []
    for grouping in "10":
        monkeypatch.setenv(warps.GROUPING, grouping)
        warps.count_a_step(*games)
        costs.append(warps.cost("play")[0])
    assert costs[0] < 0.9 * costs[1]


@pytest.fixture
def compiles(monkeypatch, tmp_path):
    """The names that were translated to PTX, starting from an empty cache."""
    names, small = [], build.ptx_file("fill_order", H100).read_bytes()
    translate = "llgym.backends.cuda.ptx.kernel_ptx"
    monkeypatch.setattr(translate, lambda name, _: names.append(name) or small)
    monkeypatch.setenv("LLGYM_CACHE_DIR", str(tmp_path / "cache"))
    return names


def test_a_kernel_is_compiled_once_for_each_source_and_gpu(compiles, monkeypatch):
    first = build.kernel_file("play", H100)
    assert build.kernel_file("play", H100) == first
    assert compiles == ["play"]
    assert {path.name.split(".")[0] for path in first.parent.iterdir()} == {first.stem}

    other_gpu = build.kernel_file("play", (10, 0))
    monkeypatch.setattr(build, "source_digest", lambda module: "edited")
    assert len({first, other_gpu, build.kernel_file("play", H100)}) == len(compiles) == 3


def test_a_damaged_kernel_is_compiled_again(compiles):
    sound = build.kernel_file("play", H100).read_bytes()
    build.kernel_file("play", H100).write_bytes(sound[:-9])
    assert build.kernel_file("play", H100).read_bytes() == sound


def test_kernels_compile_without_a_writable_cache(compiles, tmp_path, capsys):
    (tmp_path / "cache").write_text("a file where the folder would be")
    for _ in range(2):
        assert build.kernel_file("play", H100).read_bytes().startswith(b"\x7fELF")
    assert compiles == ["play"] and "LLGYM_CACHE_DIR" in capsys.readouterr().err


# A cubin cannot run here, so the PTX that it was made from runs in its place.
WITHOUT_A_COMPILER = """
import sys
from pathlib import Path
sys.modules.update(dict.fromkeys(["numba", "numba_cuda", "llvmlite", "cuda"]))
from llgym.conformance.gpu import check_cupy_graph
from tools.emulated_gpu import machine, stand_ins

sources = {Path(cubin).read_bytes(): Path(cubin).with_suffix(".ptx") for cubin in sys.argv[1:]}
loaded = {}
def load(path):
    ptx = sources[Path(path).read_bytes()]
    if path not in loaded:
        loaded[path] = machine.Kernel(ptx.read_text(), ptx.name.partition("-")[0])
    return loaded[path]
sys.modules["cupy"] = stand_ins.cupy_module(1, load)
check_cupy_graph(9)
print(*sorted(loaded))
"""


def test_exported_kernels_play_where_nothing_can_be_compiled(tmp_path, monkeypatch):
    monkeypatch.setattr(kernels, "KERNELS", {name: KERNELS[name] for name in PLAIN})
    folder = tmp_path / "my kernels"
    assert main(["kernels", str(folder), "--gpu", "9.0"]) == 0
    cubins = [build.compiled_file(name, H100) for name in PLAIN]
    done = subprocess.run(
        [sys.executable, "-c", WITHOUT_A_COMPILER, *cubins],
        env=os.environ | {build.PREBUILT: str(folder)},
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.count(str(folder)) == len(PLAIN)


def test_kernels_for_another_version_or_gpu_are_refused(tmp_path, monkeypatch):
    build.export_kernel("sample", H100, tmp_path)
    monkeypatch.setenv(build.PREBUILT, str(tmp_path))
    with pytest.raises(FileNotFoundError, match="llgym kernels FOLDER --gpu sm_89"):
        build.kernel_file("sample", (8, 9))
    monkeypatch.setattr(build, "source_digest", lambda module: "edited")
    with pytest.raises(FileNotFoundError, match="one version of llgym"):
        build.kernel_file("sample", H100)


def test_only_a_batch_with_a_network_gets_the_kernel_that_has_it():
    plain = kernels_for([Policy.HEURISTIC, Policy.RANDOM])
    assert plain["play"] == "play"
    assert kernels_for([Policy.HEURISTIC, Policy.NETWORK]) == plain | {"play": "play_network"}
    assert "observe_menu" not in plain and "observe" not in kernels_for([], menu=True)
    uses_local_memory = [".local" in build.ptx_file(name, H100).read_text() for name in KERNELS]
    assert uses_local_memory == [name in ("play_network", "observe_menu") for name in KERNELS]
