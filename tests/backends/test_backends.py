"""The registry, and the conformance suite on every backend."""

import dataclasses

import gymnasium as gym
import pytest

from llgym.backends import Settings, backend_class, backend_names, register_backend, registry
from llgym.backends.python import PythonBackend
from llgym.conformance import ConformanceError, check_backend
from llgym.conformance.cases import cases
from llgym.conformance.lockstep import check_case
from llgym.conformance.playthroughs import FOLDER, PLAYTHROUGHS, check_playthrough
from llgym.core.records import code_names
from llgym.engine.batch import Autoreset, Command, Illegal, Opponent
from llgym.engine.menu.layout import OBSERVATIONS


class Counting(PythonBackend):
    commands = []  # noqa: RUF012

    def run(self, command, start=0, stop=None):
        self.commands.append(command)
        super().run(command, start, stop)


@pytest.fixture(autouse=True)
def own_registry(monkeypatch):
    monkeypatch.setattr(registry, "_registered", dict(registry._registered))
    Counting.commands.clear()


def case_named(name):
    return next(case for case in cases() if case.name == name)


# tests/backends/cuda runs the suite on the cuda backend.
@pytest.mark.parametrize("name", [name for name in backend_names() if name != "cuda"])
def test_every_backend_conforms(name):
    if reason := registry.why_unavailable(name):
        pytest.skip(reason)
    check_backend(name)


def test_a_backend_registered_by_a_call_runs_the_envs():
    register_backend("counting", Counting)
    gym.make_vec("LoveLiveVec-v0", 2, backend="counting").reset(seed=0)
    assert Counting.commands == [Command.RESET]
    with pytest.raises(ValueError, match="already registered"):
        register_backend("numba", Counting)


def test_a_backend_is_found_by_its_entry_point(tmp_path, monkeypatch):
    metadata = tmp_path / "plugin-1.0.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Name: plugin\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text(f"[llgym.backends]\nplugged = {__name__}:Counting\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert backend_class("plugged") is Counting
    with pytest.raises(ValueError, match=r"unknown backend 'gpu'.*numba, python, cuda.*plugged"):
        backend_class("gpu")


def test_the_environment_variable_changes_the_default(monkeypatch):
    monkeypatch.setenv("LLGYM_BACKEND", "python")
    assert backend_class() is PythonBackend


def test_the_cases_cover_every_setting_and_command():
    def values(field):
        return {getattr(case.settings, field) for case in cases()}

    for field, codes in [
        ("opponent", Opponent),
        ("illegal_action", Illegal),
        ("autoreset", Autoreset),
    ]:
        assert values(field) == set(code_names(codes))
    assert values("obs_mode") == set(OBSERVATIONS)
    # Pinning needs Linux, the tables and keys follow from the cards, and the host forgives.
    varied = {field.name for field in dataclasses.fields(Settings)}
    varied -= {"thread_affinity_offset", "tables", "seal_keys", "forgiving"}
    assert [field for field in varied if values(field) == {getattr(Settings(), field)}] == []
    check_case(Counting, case_named("callable"))
    check_case(Counting, case_named("guessed-list"))  # a callable cannot play a game out
    assert set(Counting.commands) == set(code_names(Command))


class WrongReward(PythonBackend):
    def run(self, command, start=0, stop=None):
        super().run(command, start, stop)
        self.other_rewards[1] *= 1.000001


class IgnoresRanges(PythonBackend):
    def run(self, command, start=0, stop=None):
        super().run(command)


class Silent(PythonBackend):
    def raise_faults(self):
        self.faults[...] = self.alerts[...] = 0


class WrongObservation(PythonBackend):
    def run(self, command, start=0, stop=None):
        super().run(command, start, stop)
        self.observations[:, -1] = 1


@pytest.mark.parametrize(
    ("backend", "message"),
    [
        (WrongReward, r"after STEP .*other_rewards\[1\] is"),
        (IgnoresRanges, r"after STEP .*played\[0\] is"),
        (Silent, "VALIDATE .* raised None.*action 448 is outside"),
        (WrongObservation, r"after RESET .*observations\[0, 511\] is 1, and the python .* has 0"),
    ],
)
def test_the_suite_names_a_backends_first_mistake(backend, message):
    with pytest.raises(ConformanceError, match=f"case solitaire: .*{message}"):
        check_case(backend, case_named("solitaire"))


class WrongTurn(PythonBackend):
    def run(self, command, start=0, stop=None):
        super().run(command, start, stop)
        self.observations[:, 0] = 9


@pytest.mark.parametrize(
    ("backend", "message"),
    [
        (WrongTurn, r"-1\.txt:3 reads 'decision: turn=1', and the backend gave 'decision: turn=9'"),
        (WrongObservation, "the values after the last block are not all 0"),
    ],
)
def test_a_playthrough_names_the_line_and_the_field_that_differ(backend, message):
    with pytest.raises(ConformanceError, match=message):
        check_playthrough(backend, PLAYTHROUGHS[0])


def test_every_recorded_playthrough_is_checked():
    assert set(FOLDER.iterdir()) == {playthrough.path for playthrough in PLAYTHROUGHS}
