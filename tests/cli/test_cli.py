"""The command line as a whole, and its `deck` and `card` commands."""

import dataclasses
import os
import subprocess
import sys

import pytest

import llgym
from llgym import Deck, cli
from llgym.cards.catalogue import Catalogue, use_catalogue

LLGYM = [sys.executable, "-m", "llgym"]


@pytest.fixture
def run(capsys, monkeypatch):
    monkeypatch.delenv("LLGYM_TRACEBACK", raising=False)

    def run(*argv):
        try:
            status = cli.main([str(argument) for argument in argv])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


def test_version(run):
    assert run("--version") == (0, f"llgym {llgym.__version__}\n", "")


@pytest.mark.parametrize("command", [[], *([c.__name__.split(".")[-1]] for c in cli.COMMANDS)])
def test_help_has_examples(run, command):
    status, out, _ = run(*command, "--help")
    assert status == 0
    assert "llgym" in out.partition("examples:")[2]


@pytest.mark.parametrize(
    ("argv", "status", "message"),
    [
        ([], 2, "COMMAND"),
        (["dekc"], 2, "invalid choice"),
        (["deck", "muse", "--\x1b[2J"], 2, r"--\x1b[2J"),
        (["deck", "no\x1b[2Jfile"], 1, r"no\x1b[2Jfile: no such file"),
        (["deck", "aqours_cup", "--enforce-points"], 1, "15 points"),
        (["deck", "muse", "--save", "no/such/folder.txt"], 1, "folder.txt: No such file"),
        (["card", "PL!-sd1-O01"], 1, "(PL!-sd1-001)"),
        (["card", "honka", "kosaka"], 1, "Honoka Kosaka"),
        (["card", " "], 1, "give a card number or a name"),
    ],
)
def test_a_failure_is_one_printable_line(run, argv, status, message):
    result, out, err = run(*argv)
    assert (result, out) == (status, "")
    assert message in err
    assert err.removesuffix("\n").isprintable()


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [(KeyboardInterrupt(), 130, "interrupted"), (KeyError("x"), 1, "unexpected KeyError('x')")],
)
def test_interrupts_and_bugs_show_no_traceback(run, monkeypatch, error, status, message):
    def fail(args):
        raise error

    monkeypatch.setattr(cli.deck, "run", fail)
    result, _, err = run("deck", "muse")
    assert result == status and message in err


def test_a_traceback_on_request(run, monkeypatch):
    monkeypatch.setenv("LLGYM_TRACEBACK", "1")
    with pytest.raises(llgym.DeckError):
        run("deck", "mews")


def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([*LLGYM, "deck", "muse"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")


def test_a_terminal_without_japanese():
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    out = subprocess.check_output([*LLGYM, "card", "PL!-sd1-001"], env=environment)
    assert b"Honoka Kosaka" in out


def test_deck_summarises_and_saves(run, tmp_path):
    status, out, _ = run("deck", "muse_cup", "--enforce-points", "--save", tmp_path / "mine.txt")
    assert status == 0
    assert out.startswith("muse_cup: legal, 0 of 9 points")
    assert "12 lives, mean score 2.8" in out
    assert all(f"{c} x {n}" in out for n, c in Deck.load("muse_cup").cards.items())
    assert Deck.load(tmp_path / "mine.txt") == Deck.load("muse_cup")


def test_deck_reports_points_over_the_limit(run):
    status, out, _ = run("deck", "aqours_cup")
    assert status == 0 and "but for the point limit, 15 of 9" in out


def test_an_illegal_deck_lists_its_problems_and_is_not_saved(run, tmp_path):
    (tmp_path / "bad.txt").write_text("5 x PL!-sd1-001")
    status, _, err = run("deck", tmp_path / "bad.txt", "--save", tmp_path / "out.txt")
    assert status == 1
    assert [line.split(",")[0] for line in err.splitlines()[1:]] == [
        "  - 5 copies of Honoka Kosaka (PL!-sd1-001)",
        "  - 5 member cards",
        "  - 0 live cards",
    ]
    assert not (tmp_path / "out.txt").exists()


@pytest.mark.parametrize(
    "query", ["pl!-SD1-001-SD", "kosaka HONOKA", "高坂穂乃果", "高坂　穂乃果", "sd1 honoka"]
)
def test_card_finds_by_number_or_name(run, query):
    status, out, _ = run("card", query)
    assert status == 0
    assert "PL!-sd1-001  Honoka Kosaka" in out and "PL!-sd1-002" not in out
    assert "cost 11, blades 3\n  hearts: 1 pink, 2 yellow, 1 purple" in out


def test_card_knows_energy(run):
    assert "energy card" in run("card", "LL-E-001-SD")[1]


def test_card_shows_abilities(run):
    own = dataclasses.replace(llgym.card("PL!-sd1-001"), abilities=("on enter: draw 1",))
    use_catalogue(Catalogue([own]))
    try:
        assert "> on enter: draw 1" in run("card", "honoka")[1]
    finally:
        use_catalogue(None)
