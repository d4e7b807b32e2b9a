"""The manual's snippets run, and its links lead somewhere."""

import pkgutil
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from llgym.engine.menu.layout import OBSERVATIONS
from tools import observation_tables, phrases

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SNIPPET = re.compile(r"(<!-- not run -->\n)?```python\n(.*?)```", re.DOTALL)
# tests/libraries runs what follows this heading, in a process that has imported those libraries.
LIBRARIES = "\n## Other libraries\n"


def snippets(text):
    return [code for skipped, code in SNIPPET.findall(text) if not skipped]


def script_of(page):
    return "\n".join(snippets(page.read_text("utf-8").split(LIBRARIES)[0]))


@pytest.mark.parametrize("page", [*filter(script_of, PAGES)], ids=lambda page: page.name)
def test_a_pages_snippets_run_in_order(page, tmp_path, monkeypatch):
    script = tmp_path / "snippets.py"
    script.write_text(script_of(page), "utf-8")
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    run = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for path, anchor in re.findall(r"]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def listed_names():
    for section in (ROOT / "docs" / "names.md").read_text("utf-8").split("\n## ")[1:]:
        module = section.split("`")[1]
        for cell in re.findall(r"^\| (`.*?`) \|", section, re.MULTILINE):
            yield from (f"{module}.{name}" for name in re.findall(r"`(.*?)`", cell))


def test_the_page_of_public_names_has_every_exported_name():
    listed = [pkgutil.resolve_name(name) for name in listed_names()]
    missing = []
    for path in (ROOT / "llgym").rglob("*.py"):
        if "\n__all__ = " in path.read_text("utf-8"):
            dotted = ".".join(path.relative_to(ROOT).with_suffix("").parts)
            module = import_module(dotted.removesuffix(".__init__"))
            exported = {name: getattr(module, name) for name in module.__all__}
            missing += [f"{dotted}: {name}" for name in exported if exported[name] not in listed]
    assert missing == [], "add these to docs/names.md"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_source_files_that_a_page_names_exist(page):
    named = re.findall(r"`((?:\w+/)+\w+\.(?:py|toml))`", page.read_text("utf-8"))
    roots = ROOT, ROOT / "llgym"
    assert [name for name in named if not any((root / name).exists() for root in roots)] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_listings_that_the_manual_points_to_print(capsys):
    phrases.main()
    assert "draw(s) until you have {number} cards" in capsys.readouterr().out
    for layout in OBSERVATIONS.values():
        assert "card_id" in "".join(observation_tables.listing(layout))
