"""No command writes over one of its inputs, or over another of its outputs."""

import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import llgym
from llgym.cli import main

MUSE = llgym.Deck.load("muse")
PLAY = "play --opponent heuristic --first you"
posix = pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    monkeypatch.setattr("sys.stdin", io.StringIO())
    deck, empty = {"name": "mine", "cards": MUSE.cards}, {"name": "not begun", "cards": []}
    inventory = [{"cardId": "PL!-sd1-001-SD", "count": 9}]
    for name, text in {
        "d.csv": "number,count\n" + "".join(f"{n},{c}\n" for n, c in MUSE.cards.items()),
        "recipes.json": json.dumps([deck, deck, deck]),
        "begun.json": json.dumps([deck, empty]),
        "export.json": json.dumps({"decks": [deck], "inventory": inventory}),
        "cards.toml": "format = 1\n",
        **dict.fromkeys(["g.llreplay", "net.py", "best.npz", "p.png"], "never read"),
    }.items():
        Path(name).write_text(text)
    Path("sub").mkdir()


def contents():
    return {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def refusal(command, capsys):
    before = contents()
    assert main(command.split()) == 1
    assert contents() == before
    printed = capsys.readouterr()
    assert not printed.out
    return printed.err


@pytest.mark.parametrize(
    "command",
    [
        "play --from g.llreplay --frame 40 --replay g.llreplay",
        "play --opponent-deck d.csv --replay d.csv",
        "play --hints best.npz --replay best.npz",
        "replay g.llreplay --html g.llreplay",
        "review g.llreplay --json sub/../g.llreplay",
        "deck recipes.json#2 --form card-list --save recipes.json",
        "deck recipes.json#mine --save recipes.json",
        "deck begun.json --save begun.json",
        "deck export.json --save export.json",
        "deck d.csv --cards cards.toml --save cards.toml",
        "card honoka --cards cards.toml --json cards.toml",
        "improve muse --collection d.csv --csv d.csv",
        "improve d.csv --save d.csv",
        "report ~/d.csv --csv ./d.csv",
        "report muse --field aqours recipes.json --json recipes.json",
        "compare muse d.csv --csv ~/d.csv",
        "compare muse aqours --agent net.py:Player --json net.py",
        "odds --position p.png --picture p.png",
        "arena muse --agents random best.npz --csv best.npz",
    ],
)
def test_an_output_may_not_be_an_input(command, capsys):
    assert f"{command.split()[-2]} would write over" in refusal(command, capsys)


@posix
@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_link_is_the_same_file(link, capsys):
    link("d.csv", "link")
    assert "would write over d.csv" in refusal("report d.csv --csv link", capsys)
    assert "would write over link" in refusal("report link --csv d.csv", capsys)
    assert "would both write" in refusal("report muse --csv d.csv --json link", capsys)


@posix
def test_two_outputs_may_not_be_one_new_file(capsys):
    os.symlink("o.json", "dangling")
    for other in ("o.json", "sub/../o.json", "dangling"):
        said = refusal(f"improve muse --save o.json --form decklist --json {other}", capsys)
        assert "--save and --json would both write" in said
    assert "別々のファイル" in refusal("card honoka --csv o --json o --lang ja", capsys)


def test_a_file_on_standard_input_is_an_input():
    before, command = (
        contents(),
        [sys.executable, "-m", "llgym", "deck", "-", "--save", "begun.json"],
    )
    with open("begun.json", "rb") as file:
        done = subprocess.run(command, stdin=file, capture_output=True, text=True)
    assert "would write over" in done.stderr and contents() == before


@pytest.mark.parametrize("form", ["text", "decklist", "card-list"])
def test_a_single_deck_is_tidied_in_place(form):
    for _ in range(2):
        assert main(["deck", "d.csv", "--save", "d.csv", "--form", form]) == 0
    assert llgym.Deck.load("d.csv") == MUSE and "number,count" not in Path("d.csv").read_text()


@pytest.mark.parametrize("name", ["muse", "text", "recipes.json"])
def test_a_file_that_is_not_read_is_replaced(name):
    Path(name).write_text("old")
    assert main(["deck", "muse", "--form", "text", "--save", name]) == 0
    assert llgym.Deck.load(Path(name)) == MUSE


@posix
def test_outputs_may_share_a_stream(capfd):
    assert main(["card", "PL!-sd1-001", "--json", "/dev/stdout", "--csv", "/dev/stdout"]) == 0
    printed = capfd.readouterr().out
    assert '"llgym-cards"' in printed and '"version","id"' in printed


@posix
def test_a_pipe_gets_one_replay():
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    assert main(f"{PLAY} --replay pipe".split()) == 0
    Path("got").write_bytes(os.read(reader, 1 << 20))
    os.close(reader)
    assert llgym.Replay.load("got").frames and Path("pipe").is_fifo()


def test_games_of_one_second_have_a_replay_each(monkeypatch):
    monkeypatch.setattr("time.strftime", lambda form: "game-now")
    assert [main(PLAY.split()) for _ in range(3)] == [0, 0, 0]
    names = {path.name for path in Path().glob("game-*")}
    assert names == {"game-now.llreplay", "game-now-2.llreplay", "game-now-3.llreplay"}
