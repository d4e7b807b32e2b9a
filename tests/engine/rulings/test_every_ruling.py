"""Every ruling is a test or has a reason not to be."""

import json
import re
from pathlib import Path

from tests.engine.rulings.not_tested import NOT_TESTED
from tests.support.reference_files import SHARED, needs_shared

RULINGS = {f"Q{number}" for number in range(1, 281)}
TESTED = {
    f"Q{number}"
    for path in Path(__file__).parent.glob("test_*.py")
    for number in re.findall(r"^def test_q(\d+)_", path.read_text(encoding="utf-8"), re.MULTILINE)
}


def test_every_ruling_is_tested_or_listed():
    assert TESTED | NOT_TESTED.keys() == RULINGS


def test_no_ruling_is_both_tested_and_listed():
    assert not TESTED & NOT_TESTED.keys()


@needs_shared
def test_the_numbers_are_those_of_the_official_list():
    lines = (SHARED / "official" / "rulings.jsonl").read_text(encoding="utf-8").splitlines()
    assert {json.loads(line)["id"] for line in lines} == RULINGS
