"""`llgym play` and `llgym replay`, through piped input."""

import io
import json
import re
import signal
import subprocess
import sys

import pytest

import llgym
from llgym import Replay, cli
from tests.support.replays import ENDLESS, VERSION_1, decisions, edited, played

PLAY = ["play", "--seed", "4", "--opponent", "heuristic", "--opponent-deck", "aqours"]


@pytest.fixture
def typing(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def typing(lines, *argv):
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        return cli.main(list(map(str, argv))), *capsys.readouterr()

    return typing


def test_a_whole_game(typing):
    expected = played(llgym.Game("muse", "aqours", 4))
    answers = [d.options.index(d.taken) + 1 for d in decisions(expected, 0)]
    status, out, err = typing(answers, *PLAY, "--replay", "game")
    assert (status, err) == (0, "")
    assert {0: "You won.", 1: "You lost.", None: "a draw."}[expected.winner] in out
    assert "Opponent played " in out and "Opponent yelled " in out and "You drew " in out
    assert re.search(r"succeeds about [1-9]\d*% of the time", out)
    assert all(
        re.fullmatch(r"\d+ cards?", drawn) for drawn in re.findall(r"Opponent drew (.*)\.", out)
    )
    saved = Replay.load("game")
    assert saved.names == ("You", "heuristic") and saved.decks[1] == llgym.Deck.load("aqours").name
    assert [frame.board for frame in saved.frames] == [frame.board for frame in expected.frames]


def test_a_game_that_never_asks_the_person_stops_at_a_limit(typing, tmp_path):
    (tmp_path / "endless.json").write_text(json.dumps(ENDLESS))
    start = ["--from", "endless.json", "--seat", "0", "--opponent", "heuristic"]
    status, _, err = typing([], "play", *start, "--replay", "game")
    assert (status, err) == (0, "")
    saved = Replay.load("game")
    assert saved.ending == "stopped" and saved.divergence() is None


def test_mistyped_input_asks_again_and_the_end_of_input_saves(typing, tmp_path):
    typos = ["0", "99", "-1", "1.5", "²", "1 2", "play", "\x1b[2J", "9" * 5000]
    status, out, _ = typing([*typos, "", 1], *PLAY)
    assert status == 0 and out.count("is not a choice") == len(typos) and "\x1b" not in out
    [path] = tmp_path.glob("game-*.llreplay")
    replay = Replay.load(path)
    assert replay.ending == "unfinished" and [d.chosen for d in decisions(replay, 0)] == [0]


def test_card_text_hints_and_the_board_on_request(typing):
    game = llgym.Game("muse", "aqours", 4, first_player=0)
    second = llgym.card(game.legal_actions()[1].card)
    asked = ["c 2", "c 1", "c PL!S-sd1-010", "c zzzz", "c", "h", "b", "q", 1]
    _, out, _ = typing(asked, *PLAY, "--first", "you", "--replay", "game")
    assert f"{second.number}  {second.name}" in out and "PL!S-sd1-010  " in out
    assert "That choice is not a card" in out and 'no card matches "zzzz"' in out
    hint = llgym.agent("heuristic").act(game)
    assert f"Hint: {game.legal_actions().index(hint) + 1}. {hint}" in out
    assert "The first hint, as estimated" in out
    assert out.count("Turn 1, mulligan phase; you go first") == 2
    assert len(Replay.load("game").frames) == 1


def test_an_agents_probabilities_reach_hints_and_the_replay(typing):
    argv = ["--opponent", "random", "--deck", "random", "--first", "opponent", "--replay", "game"]
    _, out, _ = typing(["h"], *PLAY, *argv)
    assert re.search(r"Hint: 1\. pick nothing \(\d+%\)", out)
    assert decisions(Replay.load("game"), 1)[0].taken.probability > 0


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_saves_the_replay(tmp_path):
    command = [sys.executable, "-m", "llgym", *PLAY, "--replay", tmp_path / "game"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)

    def heed_ctrl_c():  # a test run in the background would have it ignored
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(command, **pipes, preexec_fn=heed_ctrl_c) as process:
        process.stdin.write(b"1\n")
        process.stdin.flush()
        out = b""
        while out.count(b"\n> ") < 2:
            out += (more := process.stdout.read1())
            assert more
        process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=60)
    assert process.returncode == 130 and b"is saved" in out and b"Traceback" not in err
    assert len(decisions(Replay.load(tmp_path / "game"), 0)) == 1


@pytest.mark.parametrize(
    "argv",
    [
        [*PLAY, "--replay", "no/such/folder"],
        [*PLAY, "--opponent", "nobody"],
        [*PLAY, "--deck", "nothing"],
        ["replay", "missing"],
        ["replay", __file__],
    ],
)
def test_bad_arguments_fail_at_once_in_one_line(typing, argv):
    status, out, err = typing([], *argv)
    assert (status, out) == (1, "") and argv[-1] in err and "unexpected" not in err


def test_stepping_through_a_replay(typing):
    replay = Replay.load(VERSION_1)
    size, card = len(replay.frames), next(iter(replay.cards.values()))
    turn_2 = [frame.board.turn for frame in replay.frames].index(2) + 1
    typed = ["", "b", "b", "t", "what", f"c {card.number}", size, "", "b"]
    status, out, _ = typing(typed, "replay", VERSION_1)
    visited = [int(number) for number in re.findall(rf"(\d+)/{size}> ", out)]
    assert status == 0 and visited == [1, 2, 1, 1, turn_2, turn_2, turn_2, size]
    assert '"what" is not a command' in out and f"{card.number}  {card.name}" in out
    assert replay.result in out
    at = [frame.decision for frame in replay.frames].index(decisions(replay, 0)[0])
    out = typing([at + 1], "replay", VERSION_1)[1]
    assert re.search(r"chosen +\d+\.\d% ", out)


def test_the_account_the_page_and_the_check(typing, tmp_path):
    replay = played(llgym.Game(seed=0))
    replay.save("game")
    out = typing([], "replay", "game", "--account")[1]
    assert "Player 1 yelled" in out and out.endswith(f"{replay.result}\n")
    assert typing([], "replay", "game", "--html", "page.html") == (0, "", "")
    assert replay.title in (tmp_path / "page.html").read_text("utf-8")
    assert typing([], "replay", "game", "--check")[:2] == (0, "It plays out as recorded.\n")
    replay.frames[0].board.turn = 9
    replay.save("game")
    status, out, _ = typing([], "replay", "game", "--check")
    assert status == 1 and out.startswith("It diverges at frame 1 ")


def test_control_characters_in_a_replay_stay_text(typing, tmp_path):
    def add_escapes(document):
        document["names"] = ["\x1b[2J"] * 2
        document["frames"][0]["decision"]["prompt"] = "\x1b[2J"
        document["frames"][0]["board"]["sides"][0]["hand"][0]["hearts"] = {"\x1b[2J": 1}

    out = typing([], "replay", edited(tmp_path, add_escapes))[1]
    assert "\x1b" not in out and "1 \\x1b[2J" in out and "\\x1b[2J: \\x1b[2J" in out
