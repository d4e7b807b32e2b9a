import multiprocessing
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from llgym.backends.cpu.workers import usable_cores, worker
from llgym.backends.jit.sources import source_files
from llgym.utils.paths import cache_folder
from tests.support.env_play import ROOT, play, run_python, vector


def final_games(**options):
    envs = vector(1000, autoreset_mode="same_step", **options)
    envs.reset(seed=0)
    return play(envs, 60)[-1], envs.snapshot(), envs.log()


@pytest.fixture(scope="module")
def on_one_thread():
    return final_games(num_threads=1)


@pytest.mark.parametrize("offset", [None, 1])
def test_threads_change_no_result(offset, on_one_thread):
    np.testing.assert_equal(
        final_games(num_threads=3, thread_affinity_offset=offset), on_one_thread
    )


@pytest.mark.skipif(not hasattr(os, "sched_getaffinity"), reason="this system cannot pin threads")
def test_pinning_moves_the_worker_and_not_the_caller():
    cores, pinned = usable_cores(), []
    worker(1, 2).submit(lambda: pinned.extend(usable_cores())).wait()
    assert pinned == [cores[3 % len(cores)]]
    assert usable_cores() == cores


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_pitfall_25_threads_work_after_a_fork(on_one_thread):
    final_games(num_threads=2)
    with multiprocessing.get_context("fork").Pool(1) as child:
        result = child.apply_async(final_games, kwds={"num_threads": 2}).get(timeout=120)
    np.testing.assert_equal(result, on_one_thread)


def test_pitfall_25_two_python_threads_step_two_envs(on_one_thread):
    with ThreadPoolExecutor(2) as threads:
        runs = [threads.submit(final_games, num_threads=2) for _ in range(2)]
    np.testing.assert_equal([run.result() for run in runs], [on_one_thread] * 2)


def test_pitfall_26_torch_keeps_its_thread_count():
    torch = pytest.importorskip("torch")
    before = torch.get_num_threads()
    final_games(num_threads=before + 2)
    assert torch.get_num_threads() == before


OPENING_ENERGY = """
import llgym
env = llgym.aec_env()
env.reset(seed=0)
env.step(0)
print(env.game().position()["players"][0]["energy"])
"""


@pytest.fixture
def install(tmp_path):
    """A copy of the package, made once this one's compiled engine is in the cache."""
    vector(1, backend="numba")
    for folder in ("llgym", "data"):
        shutil.copytree(
            ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__")
        )
    return tmp_path


def run_install(install, cache, script=OPENING_ENERGY):
    variables = {"LLGYM_CACHE_DIR": str(cache), "LLGYM_BACKEND": "numba", "PYTHONPATH": ""}
    return run_python("-B", "-c", script, cwd=install, env=os.environ | variables)


def test_pitfall_23_the_cache_is_shared_between_installs_and_follows_an_edit(install):
    cache = shutil.copytree(cache_folder(), install / "cache")
    warm = run_install(install, cache)
    assert warm.stdout == "3\n" and "compiling the engine" not in warm.stderr
    helper = install / "llgym/engine/rules/setup.py"
    helper.write_text(helper.read_text().replace("OPENING_ENERGY = 3", "OPENING_ENERGY = 4"))
    # A small entry point spares a full compile. A stale cache would give the whole engine instead.
    script = """
import numba
from llgym.backends.cpu import compiled, units
from llgym.engine.rules.setup import OPENING_ENERGY
compiled.run_checked = numba.njit(lambda batch, command, start, stop: OPENING_ENERGY)
print(units.entry_point()(0, 0, 0, 0))
"""
    edited = run_install(install, cache, script)
    assert edited.stdout == "4\n" and "compiling the engine" in edited.stderr


def test_the_digest_covers_every_module_that_the_compiler_reads():
    script = """
import sys, types, llgym.utils.paths
package = types.ModuleType("llgym")  # a bare package, so that only the compiler's imports load
package.__path__ = llgym.__path__
for name in [name for name in sys.modules if name.startswith("llgym")]:
    del sys.modules[name]
sys.modules["llgym"] = package
backends = sys.modules["llgym.backends"] = types.ModuleType("llgym.backends")
backends.__path__ = [package.__path__[0] + "/backends"]
import llgym.backends.cpu.compiled
print(*(m.__file__ for n, m in sys.modules.items() if n.startswith("llgym.") and m is not backends))
"""
    loaded = {Path(name) for name in run_python("-c", script).stdout.split()}
    compiled = {path for path in loaded if path.stem != "__init__"}
    assert ROOT / "llgym/engine/rules/turn.py" in compiled
    assert compiled == set(source_files("llgym.backends.cpu.compiled"))


def test_pitfall_24_with_no_writable_folder_the_engine_runs_uncached(install):
    # Nothing can be made under a file, even by root. A small entry point spares a full compile.
    (install / "file").touch()
    before = sorted(install.rglob("*"))
    script = """
import numba
from llgym.backends.cpu import compiled, units
compiled.run_checked = numba.njit(lambda batch, command, start, stop: stop - start)
print(units.entry_point()(0, 0, 2, 5))
import llgym
llgym.aec_env(backend="python").reset()
"""
    result = run_install(install, install / "file/cache", script)
    assert result.stdout == "3\n" and "not writable" in result.stderr
    assert sorted(install.rglob("*")) == before
