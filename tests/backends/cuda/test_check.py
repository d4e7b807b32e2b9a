"""`llgym check`, and the checks that it runs on a GPU."""

import re
import sys

import pytest

from llgym.backends.cuda import streams
from llgym.cli import main
from llgym.conformance import ConformanceError
from llgym.conformance import gpu as checks
from tools.emulated_gpu.device import StreamError

GAMES = 12


@pytest.mark.parametrize("label", checks.GPU_CHECKS)
def test_the_backend_passes(label, torch):
    checks.GPU_CHECKS[label](GAMES)


def test_streams_left_unordered_are_noticed(gpu, monkeypatch):
    monkeypatch.setattr(streams, "_order", lambda earlier, later: None)
    with pytest.raises(StreamError, match="may be using"):
        checks.check_cupy_streams(GAMES)


def test_work_that_misses_torchs_graph_is_noticed(torch, monkeypatch):
    monkeypatch.setattr(streams.StreamOrder, "_torchs_stream", lambda order: None)
    with pytest.raises(ConformanceError, match="the last step"):
        checks.check_torch_graph(GAMES)


def report(capsys, *arguments):
    status = main(["check", "--games", "9", "--seconds", "0.01", *arguments])
    return status, capsys.readouterr()


@pytest.fixture
def no_suite(monkeypatch):
    """The suite has tests of its own, and takes long."""
    checked = []
    monkeypatch.setattr("llgym.conformance.check_backend", checked.append)
    return checked


def test_the_report_tells_of_every_check_and_a_failure_stops_none(
    gpu, no_suite, monkeypatch, capsys
):
    def broken(games):
        raise ConformanceError(f"{games} games differ")

    monkeypatch.setitem(sys.modules, "torch", None)
    few = {"broken": broken, "torch": checks.check_torch_graph, "errors": checks.check_late_errors}
    monkeypatch.setattr(checks, "GPU_CHECKS", few)
    status, printed = report(capsys, "--backend", "cuda")
    assert (status, no_suite) == (1, ["cuda"])
    for line in (
        r"GPU: emulated PTX, sm_90, 1 multiprocessors",
        r"ok +the conformance suite .*",
        r"FAILED +broken: ConformanceError: 9 games differ",
        r"not run +torch: torch is not installed",
        r"ok +errors .*",
        r"heuristic +9( +[1-9][\d,]*){4}",
        r"1 of 5 checks failed",
    ):
        assert re.search(f"(?m)^{line}$", printed.out), printed.out


def test_a_host_backend_gets_the_suite_and_the_benchmark(no_suite, capsys):
    status, printed = report(capsys, "--backend", "python")
    assert (status, no_suite) == (0, ["python"])
    assert re.search(r"(?m)^self +9 +[1-9][\d,]*$", printed.out)


def test_it_fails_when_the_backend_cannot_run(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "cupy", None)
    status, printed = report(capsys, "--backend", "cuda")
    assert status == 1 and "cupy is missing" in printed.err and "numpy" in printed.out
