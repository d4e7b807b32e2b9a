"""The package's shape: which way imports point, what `import llgym` loads, and what is shipped."""

import ast
import re
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from llgym.engine.state.record import GAME_BYTES
from llgym.released_paths import MOVED

ROOT = Path(__file__).parent.parent
LAYERS = [
    *("core", "cards", "decks", "engine", "backends", "scene", "text", "game", "render"),
    *("replays", "agents", "envs", "conformance", "analysis", "train", "web", "cli"),
]
ENGINE_LAYERS = [["state"], ["rules", "abilities"], ["observation"], ["policies"]]


def imported_modules(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


@pytest.mark.parametrize("layer", LAYERS[:-1])
def test_a_layer_imports_none_that_comes_after_it(layer):
    later = tuple(f"llgym.{name}." for name in LAYERS[LAYERS.index(layer) + 1 :])
    files = sorted((ROOT / "llgym" / layer).rglob("*.py"))
    assert files
    wrong = [(f.name, m) for f in files for m in imported_modules(f) if f"{m}.".startswith(later)]
    assert wrong == []


@pytest.mark.parametrize("height", range(len(ENGINE_LAYERS)))
def test_within_the_engine_only_the_rules_and_the_abilities_need_each_other(height):
    allowed = [name for layer in ENGINE_LAYERS[: height + 1] for name in layer]
    files = [
        f for name in ENGINE_LAYERS[height] for f in (ROOT / "llgym/engine" / name).rglob("*.py")
    ]
    inside = [(f.name, m) for f in files for m in imported_modules(f) if "llgym.engine" in m]
    assert inside and [pair for pair in inside if pair[1].split(".")[2] not in allowed] == []


@pytest.mark.parametrize("old", MOVED)
def test_an_old_import_path_gives_what_the_new_one_does(old):
    if "cuda" in old:
        pytest.importorskip("numba_cuda")
    module = import_module(f"llgym.{old}")
    new = vars(import_module(f"llgym.{MOVED[old].split()[0]}"))
    assert all(getattr(module, name) is new[name] for name in new if not name.startswith("_"))
    assert not hasattr(module, "no_such_name")


def test_importing_llgym_and_its_commands_loads_no_heavy_library():
    heavy = {"numba", "torch", "cupy", "ray", "starlette"}
    code = f"import llgym.cli, sys; print(*{heavy} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split() == []


def test_a_game_fits_in_two_kilobytes():
    assert GAME_BYTES <= 2240


def test_the_engine_names_no_card():
    sources = (ROOT / "llgym" / "engine").rglob("*.py")
    assert [path.name for path in sources if re.search(r"PL!|LL-", path.read_text("utf-8"))] == []


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@pytest.mark.parametrize("source", ["wheel", "git URL"])
def test_an_installed_copy_runs_the_example_from_another_folder(source, tmp_path, monkeypatch):
    def run(*command):
        done = subprocess.run(
            [sys.executable, *command], cwd=tmp_path, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    package = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        run("-m", "build", "--outdir", "dist", ROOT)
        (package,) = (tmp_path / "dist").glob("*.whl")
    run("-m", "pip", "install", "--no-deps", "--target", "site", package)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    shutil.copy(ROOT / "examples" / "maskable_ppo.py", tmp_path)

    assert run("-c", "import llgym; print(llgym.paths.DATA)").startswith(str(tmp_path / "site"))
    assert "after training" in run("maskable_ppo.py", "--steps", "4096", "--games", "10")
    (tmp_path / "extras.py").write_text(
        "import llgym\n"
        "game = llgym.Game('muse', 'aqours', seed=0)\n"
        "recorder = llgym.Recorder(game)\n"
        "game.step(llgym.agent('champion').act(game))\n"
        "recorder.replay().save_html('page.html')\n"
    )
    run("extras.py")
    assert "<html" in (tmp_path / "page.html").read_text("utf-8")
