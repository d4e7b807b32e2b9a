"""`llgym bench`, `llgym info` and the counting behind them. No test asserts a speed."""

import sys

import pytest

from llgym.analysis import throughput
from llgym.cli import main


def test_a_tally_counts_what_was_played():
    play = throughput.RandomPlay(3, 0.01, backend="python", opponent="self", max_steps=1)
    tally = play(0.05)
    # With one step a game, every other step deals the next game and decides nothing.
    assert tally.games == tally.decisions
    assert abs(2 * tally.decisions - 3 * tally.steps) <= 3


def test_a_large_batch_starts_from_copies_that_part(monkeypatch):
    monkeypatch.setattr(throughput, "WARM_UP_GAMES", 1)
    envs = throughput.RandomPlay(4, 0.01, backend="python").envs
    assert len({row.tobytes() for row in envs.snapshot()}) == 1
    for _ in range(10):
        envs.step(envs.sample_actions())
    assert len({row.tobytes() for row in envs.snapshot()}) > 1


def test_bench_prints_a_row_for_each_batch_size(capsys):
    options = "--backend python --games 1 2 --seconds 0.02 --decks muse random --opponent random"
    assert main(["bench", *options.split()]) == 0
    settings, header, *rows = capsys.readouterr().out.splitlines()
    assert "backend python" in settings and "opponent random" in settings
    assert header.split() == ["games", "decisions/s", "games/s", "us/step"]
    assert [(row.split()[0], len(row.split())) for row in rows] == [("1", 4), ("2", 4)]


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--seconds nan", "--seconds must be"),
        ("--games 4 0", "--games must be"),
        ("--backend gpu", "choose from numba, python, cuda"),
        ("--obs-mode tiny", "'compressed'"),
    ],
)
def test_bench_refuses_bad_options_before_it_prints(option, message, capsys):
    assert main(["bench", *option.split()]) == 1
    printed = capsys.readouterr()
    assert message in printed.err and not printed.out


def test_info_says_why_a_backend_cannot_run(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "cupy", None)
    assert main(["info"]) == 0
    backends = capsys.readouterr().out.partition("backends")[2].splitlines()[1:]
    status = dict(line.split(maxsplit=1) for line in backends)
    assert status["numba"] == status["python"] == "available"
    assert status["cuda"].startswith("unavailable:") and "cupy is missing" in status["cuda"]
