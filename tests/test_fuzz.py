"""A seeded share of `python -m tools.fuzz`."""

from collections import Counter

import pytest

from tools.fuzz.cases import Target, run_case
from tools.fuzz.targets import TARGETS

CASES = range(1, 151)


@pytest.mark.parametrize("name", TARGETS)
def test_damaged_inputs_are_refused_as_documented_or_are_sound(name, tmp_path):
    target = TARGETS[name](tmp_path)
    outcomes = {case: run_case(target, case) for case in CASES}
    assert {case: outcome.finding for case, outcome in outcomes.items() if outcome.finding} == {}
    assert Counter(outcome.accepted for outcome in outcomes.values())[False] > len(CASES) / 10


@pytest.mark.parametrize(
    ("error", "finding"),
    [
        (KeyError(3500), "KeyError"),
        (UnicodeError("from a library"), "UnicodeError"),
        (ValueError("x" * 2000), "a long message"),
    ],
    ids=range(3),
)
def test_any_other_error_is_a_finding(error, finding, tmp_path):
    class Faulty(Target):
        damaged = use = lambda *_: None

        def take(self, given, rng):
            raise error

    assert finding in run_case(Faulty(tmp_path), 1).finding
