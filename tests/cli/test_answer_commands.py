"""The commands that answer a player's questions, and the terminal game's aids."""

import io
import json
import shlex
import sys
from pathlib import Path

import pytest

import llgym
from llgym import Deck, Replay, cli
from tests.support.example_cards import COST_2, COST_4, COST_5, COST_9, SCORE_2
from tests.support.replays import VERSION_1

PLAY = "play --opponent heuristic --replay game"
SIDE = {"stage": [COST_4, None, None], "hand": [COST_5, COST_9, SCORE_2], "energy": 5}
POSITION = {"players": [SIDE | {"deck": [COST_2] * 9}, {"deck": [COST_2] * 9}]}


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("LLGYM_TRACEBACK", raising=False)
    Path("position.json").write_text(json.dumps(POSITION), "utf-8-sig")
    Path("old").write_bytes(VERSION_1.read_bytes())

    def run(command, *typed):
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{line}\n" for line in typed)))
        return cli.main(shlex.split(command)), *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("command", "kind"),
    [
        ("compare muse aqours --games 8 --field liella muse", "compare"),
        ("report muse --games 8", "report"),
        (
            "odds muse --hand " + "sd1-001 " * 4 + "sd1-002 " * 2 + "--games 8 --going first",
            "hand-odds",
        ),
        ("odds muse --stage - sd1-001 --lives dash --games 8", "live-odds"),
        ("odds --position position.json --games 8", "live-odds"),
    ],
)
def test_an_answer_is_printed_and_saved_and_names_the_champion(run, command, kind):
    status, out, err = run(f"{command} --json a.json --csv a.csv --picture a.png")
    assert (status, err) == (0, "") and "Pilot: champion" in out
    document = json.loads(Path("a.json").read_text("utf-8"))
    assert document["format"] == f"llgym-{kind}" and out.startswith(document["summary"][0])
    assert all(f'"{name}"' in Path("a.csv").read_text("utf-8") for name in document["tables"])
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")


def test_improve_saves_its_list(run):
    status, out, _ = run("improve muse --minutes 0.002 --max-swaps 0 --save b.json --form decklist")
    assert status == 0 and "No swap was found" in out and Deck.load("b.json") == Deck.load("muse")


def test_review_reads_what_play_saved(run):
    run(f"{PLAY} --from position.json", 1)
    status, out, _ = run("review game --rollouts 8")
    assert status == 0 and "Pilot: master" in out and "You against heuristic" in out


def test_a_card_search_is_saved(run):
    status, out, _ = run("card --unit bibi --cost 2 --json a.json --csv a.csv")
    numbers = [entry.number for entry in llgym.find_cards(unit="bibi", cost=2)]
    saved = json.loads(Path("a.json").read_text("utf-8"))["cards"]
    assert status == 0 and [entry["number"] for entry in saved] == numbers != []
    assert all(n in out and n in Path("a.csv").read_text("utf-8") for n in numbers)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("odds muse", "give an opening --hand"),
        ("odds --position position.json --field muse", "for an opening hand"),
        ("odds --position position.json --frame 2", "not a replay"),
        (f"odds --position {shlex.quote(__file__)}", "neither a replay nor a position"),
        ("card --cost 99", "no card matches"),
        (f"{PLAY} --from old --frame 0", "--frame must be from 1 to"),
        (f"{PLAY} --from old", "the game is over there"),
        (f"{PLAY} --seat 1", "need --from"),
    ],
)
def test_a_mistake_is_one_line(run, command, message):
    status, out, err = run(command)
    assert (status, out) == (1, "") and message in err and err.count("\n") == 1


def test_the_game_shows_prices_yell_icons_and_totals(run):
    out = run(f"{PLAY} --from position.json", 2)[1]
    five, nine = (llgym.card(number) for number in (COST_5, COST_9))
    over = f"left, over {llgym.card(COST_4)}"
    assert f"play {five} {over}  [cost 5; pay 5, or pay 1 by baton touch]" in out
    assert f"play {nine} {over}  [cost 9; pay 5 by baton touch]" in out
    assert f"play {five} center  [cost 5; pay 5]" in out
    assert "3 any; yell: 1 wild" in out and "in all          blades 1; 1 pink, 1 yellow" in out


def test_the_account_tells_members_of_one_name_apart(run):
    actions = llgym.Game.from_position(POSITION).legal_actions()
    choice = next(n for n, action in enumerate(actions, 1) if action.card == COST_9)
    out = run(f"{PLAY} --from position.json", choice)[1]
    assert f"You played {llgym.card(COST_9).name} ({COST_9}, cost 9)" in out


def test_undo_leaves_the_game_as_if_the_choice_had_not_been_made(run):
    run(f"{PLAY} --seed 4", 1, 2)
    plain = Replay.load("game")
    out = run(f"{PLAY} --seed 4", "u", 2, "u", 1, 1, 1, "u", "u", 2)[1]
    assert out.count("nothing to undo") == 1 and out.count("is undone") == 3
    assert Replay.load("game") == plain and plain.divergence() is None


@pytest.mark.parametrize("seat", [0, 1])
def test_a_game_goes_on_from_a_frame_in_either_seat(run, seat):
    status, out, _ = run(f"{PLAY} --from old --frame 20 --seat {seat}")
    saved, old = Replay.load("game"), Replay.load(VERSION_1)
    first = next(frame for frame in old.frames[19:] if frame.decision)
    assert status == 0 and saved.frames[0].board == first.board
    assert saved.names[seat] == "You" and f"You (player {seat})" in out
