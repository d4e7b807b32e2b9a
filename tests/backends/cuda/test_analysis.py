"""The arena and the answers hand a GPU many jobs' games at once, and get what a CPU gives."""

import pytest

import llgym
from llgym.agents.compiled import CompiledAgent
from llgym.analysis.answers import deals
from llgym.backends.base import FIRST_LEGAL
from llgym.backends.cuda.backend import CudaBackend
from llgym.engine.batch import Command

PLAIN = {"agent": "heuristic", "num_threads": 1}


@pytest.fixture
def rollouts(gpu, monkeypatch):
    """The size of each batch that the GPU has played out."""
    sizes, run = [], CudaBackend.run

    def counted(batch, command, *span):
        sizes.extend([batch.num_games] * (command == Command.ROLLOUT))
        run(batch, command, *span)

    monkeypatch.setattr(CudaBackend, "run", counted)
    return sizes


def standings(agents, backend):
    decks = ["muse", "random"]
    result = llgym.arena(decks, agents, games=3, max_turns=4, backend=backend, num_threads=1)
    return [result.pairing(one, other) for one in range(4) for other in range(one)]


@pytest.mark.parametrize(("room", "sizes"), [(65536, [18]), (7, [7, 6, 5])])
def test_an_arenas_pairings_share_batches(rollouts, monkeypatch, room, sizes):
    monkeypatch.setattr(CudaBackend, "chunk_size", classmethod(lambda _: room))
    agents = ["heuristic", CompiledAgent(FIRST_LEGAL)]
    assert standings(agents, "cuda") == standings(agents, "numba")
    assert rollouts == sizes


def test_a_player_that_the_engine_cannot_seat_joins_no_batch(rollouts):
    agents = ["heuristic", lambda obs, mask: mask.argmax(axis=1)]
    assert standings(agents, "cuda") == standings(agents, "numba")
    assert rollouts == [2, 1]


@pytest.mark.parametrize(
    ("answer", "games"),
    [
        (lambda: llgym.compare("muse", "aqours", "liella", games=4, **PLAIN), 8),
        (lambda: llgym.live_odds("muse", ["PL!-sd1-010"], ["start dash"], trials=5, **PLAIN), 5),
    ],
)
def test_an_answers_jobs_share_a_batch(rollouts, monkeypatch, answer, games):
    monkeypatch.setattr(deals, "SHARE", 2)
    monkeypatch.setattr("llgym.analysis.answers.lives._SHARE", 2)
    on_host = answer()
    assert not rollouts
    monkeypatch.setenv("LLGYM_BACKEND", "cuda")
    assert answer() == on_host
    assert rollouts == [games]


def test_a_stop_comes_after_the_same_job_as_on_a_cpu(rollouts, monkeypatch):
    monkeypatch.setattr(deals, "SHARE", 2)

    def stopped():
        return llgym.compare("muse", "aqours", games=4, progress=lambda done: done >= 0.5, **PLAIN)

    on_host = stopped()
    monkeypatch.setenv("LLGYM_BACKEND", "cuda")
    assert stopped() == on_host and on_host.games == 2 and rollouts == [8]
