"""The package's shape: which way imports point, what `import llgym` loads, and what is shipped."""

import ast
import re
import shutil
import subprocess
import sys
import tomllib
from graphlib import TopologicalSorter
from importlib.util import find_spec
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from llgym.backends.cpu.single_link import TESTED_NUMBA
from llgym.engine.state.record import GAME_BYTES

ROOT = Path(__file__).parent.parent
BY_NAME = ("import_module", "resolve_name")
LAYERS = [
    *("utils", "core", "cards", "decks", "engine", "backends", "scene", "text", "game", "render"),
    *("viewer", "replays", "agents", "envs", "conformance", "train", "analysis", "web", "cli"),
]
ENGINE_LAYERS = [
    *(["state"], ["seals"], ["rules", "abilities"], ["observation"], ["menu"], ["redealing"]),
    ["policies"],
]


def imported_modules(path):
    """Those inside functions count, and so do those that are imported by their name as a text."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith(BY_NAME):
            names = (given.value for given in node.args if isinstance(given, ast.Constant))
            yield from (name.replace(":", ".") for name in names)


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


def test_the_only_circle_of_imports_is_that_of_the_rules_and_the_abilities():
    paths = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for path in (ROOT / "llgym").rglob("*.py")
    }

    def node(name):
        """The module that holds this name. The rules and the abilities count as one."""
        module = name if name in paths else name.rpartition(".")[0]
        return re.sub(r"llgym\.engine\.(rules|abilities).*", "the rulebook", module)

    imports = TopologicalSorter()
    for name, path in paths.items():
        imports.add(node(name), *set(map(node, imported_modules(path))) - {node(name)})
    order = list(imports.static_order())  # It raises at a circle, and names its modules.
    assert order.index("the rulebook") < order.index("llgym.game.game")


def test_importing_llgym_and_its_commands_loads_no_heavy_library():
    heavy = {"numba", "torch", "cupy", "ray", "starlette"}
    code = f"import llgym.cli, sys; print(*{heavy} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split() == []


def test_a_game_is_as_small_as_the_docs_say():
    page = (ROOT / "docs" / "contributing.md").read_text("utf-8")
    assert GAME_BYTES <= 2624 and f"{GAME_BYTES:,} bytes" in page


def test_the_engine_names_no_card():
    sources = (ROOT / "llgym" / "engine").rglob("*.py")
    assert [path.name for path in sources if re.search(r"PL!|LL-", path.read_text("utf-8"))] == []


def test_no_text_is_read_or_written_in_the_systems_own_encoding():
    opens = "open", "read_text", "write_text"
    calls = [
        ast.unparse(node)
        for path in (ROOT / "llgym").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call) and any(part in opens for part in vars(node.func).values())
    ]
    safe = r"utf-8|'[rwxa]b'|^(os|gzip|Image|webbrowser)\."
    assert calls and [call for call in calls if not re.search(safe, call)] == []


def requirements(extra=None):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    lines = project["optional-dependencies"][extra] if extra else project["dependencies"]
    return [Requirement(line) for line in lines]


def test_only_the_numba_whose_private_interfaces_are_tested_is_allowed():
    (allowed,) = (each.specifier for each in requirements() if each.name == "numba")
    major, minor = TESTED_NUMBA
    assert [n for n in range(200) if f"{major}.{n}" in allowed] == [minor]


def test_the_tests_need_cuda_on_linux_alone():
    cuda = [each for each in requirements("dev") if "cuda" in each.name]
    for system in ("linux", "darwin", "win32"):
        wanted = [
            not each.marker or each.marker.evaluate({"sys_platform": system}) for each in cuda
        ]
        assert set(wanted) == {system == "linux"}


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
        run("-m", "build", "--no-isolation", "--outdir", "dist", ROOT)
        (package,) = (tmp_path / "dist").glob("*.whl")
    options = "--no-deps --no-build-isolation --no-compile --target site"
    run("-m", "pip", "install", *options.split(), package)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))

    assert run("-c", "from llgym.utils.paths import *; print(DATA)").startswith(
        str(tmp_path / "site")
    )
    if source == "wheel" and find_spec("sb3_contrib"):
        shutil.copy(ROOT / "examples" / "ppo.py", tmp_path)
        assert "after training" in run("ppo.py", "--steps", "1", "--games", "4")
    (tmp_path / "extras.py").write_text(
        "import llgym\n"
        "game = llgym.Game('muse', 'aqours', seed=0)\n"
        "recorder = llgym.Recorder(game)\n"
        "game.step(llgym.agent('champion').act(game))\n"
        "recorder.replay().save_html('page.html')\n"
        "llgym.evaluate('heuristic', games=4)\n"
    )
    run("extras.py")
    assert "<html" in (tmp_path / "page.html").read_text("utf-8")
