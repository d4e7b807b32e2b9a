"""What a replay's page is given to show. `tests/web/test_in_browsers.py` opens it."""

import re
from collections import Counter

import pytest

from llgym import Replay
from llgym.viewer.values import LANGUAGES, PARTS, page_words, shortfall
from tests.support.replays import VERSION_1, VERSION_2


@pytest.mark.parametrize(
    ("needs", "had", "missing", "lacking"),
    [
        ({"pink": 1, "any": 2}, {"pink": 1, "red": 1, "colourless": 1}, 0, {}),
        ({"pink": 2, "blue": 1}, {"red": 9, "wild": 1}, 2, {"pink": 2, "blue": 1}),
        ({"pink": 1, "any": 3}, {"wild": 1, "red": 1}, 2, {}),
        ({"pink": 1}, {"colourless": 4}, 1, {"pink": 1}),
    ],
)
def test_a_shortfall_counts_the_hearts_that_would_have_done(needs, had, missing, lacking):
    assert shortfall(needs, Counter(had)) == {"missing": missing, "lacking": lacking}


@pytest.mark.parametrize("path", [VERSION_1, VERSION_2])
def test_just_the_failed_lives_fall_short(path):
    frames = Replay.load(path).viewer_json("ja")["frames"]
    checks = [frame["spotlight"] for frame in frames if frame["spotlight"]]
    assert checks and all(check["succeeded"] == (check["missing"] == 0) for check in checks)


def test_each_language_has_the_same_words_and_all_that_the_scripts_use():
    english, *others = (
        {key: set(re.findall(r"\{\w+\}", text)) for key, text in page_words(language).items()}
        for language in LANGUAGES
    )
    assert others and all(other == english for other in others)
    scripts = "".join(path.read_text("utf-8") for path in PARTS.parents[1].rglob("*.js"))
    assert set(re.findall(r'say\("([\w.]+)"', scripts)) - english.keys() == set()
