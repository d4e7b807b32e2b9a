"""The HTML page of a replay, in Chromium."""

import dataclasses
import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.common.keys import Keys

from llgym import Replay
from tests.support.replays import VERSION_1

MARKUP = """</script></title><!--<script>document.title="ran"</script><img src=x> &amp; $data '"""
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --window-size=1400,950"
)


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        pytest.skip("needs chromium and chromedriver on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    profile = f"--user-data-dir={tmp_path_factory.mktemp('profile')}"
    for flag in [*FLAGS.split(), profile, *["--no-sandbox"] * as_root]:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a replay's page and gives a way to find its parts. The page must log no error."""

    def opened(replay):
        replay.save_html(tmp_path / "page.html")
        browser.get((tmp_path / "page.html").as_uri())
        return lambda selector: browser.find_element("css selector", selector)

    yield opened
    assert browser.get_log("browser") == []


def test_the_timeline_reaches_every_frame(browser, opened):
    replay = Replay.load(VERSION_1)
    find, size = opened(replay), len(replay.frames)
    find("#next").click()
    find("body").send_keys(Keys.RIGHT, Keys.RIGHT, Keys.LEFT)
    assert f"Frame 3 of {size}." in find("#moment").text
    find("#turns button:nth-of-type(2)").click()
    assert "Turn 2," in find("#moment").text
    find("#timeline").click()
    assert f"Frame {int(find('#timeline').get_property('value')) + 1} of" in find("#moment").text
    browser.execute_script(f"for (let index = 0; index < {size}; index++) show(index)")
    assert find("#decision").text == replay.result
    told = find("#account").get_property("textContent")
    lines = [line for frame in replay.frames for line in frame.account]
    assert {"yell", "ability", "success"} <= {line.kind for line in lines}
    assert all(line.text in told for line in lines)
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []


def test_the_board_card_text_and_probabilities_show(browser, opened):
    replay = Replay.load(VERSION_1)
    find = opened(replay)
    at, frame = next(
        (at, frame)
        for at, frame in enumerate(replay.frames)
        if frame.decision and frame.decision.taken.probability and any(frame.board.sides[1].stage)
    )
    browser.execute_script(f"show({at})")
    taken = frame.decision.taken
    assert find(".chosen").text == f"{taken.probability:.1%} {taken.text} (chosen)"
    card = replay.cards[next(filter(None, frame.board.sides[1].stage)).card]
    assert card.name in find(".side .card").text
    find(".side .card").click()
    assert card.number in find("#card").text and card.text in find("#card").text


def test_markup_stays_text(browser, opened):
    replay = Replay.load(VERSION_1)
    replay.names = replay.decks = MARKUP, MARKUP
    for number, card in replay.cards.items():
        replay.cards[number] = dataclasses.replace(card, name=MARKUP, abilities=(MARKUP,))
    decision = replay.frames[0].decision
    decision.prompt = decision.taken.text = MARKUP
    find = opened(replay)
    find(".card").click()
    assert browser.title == replay.title
    for part in ("h1", ".side h2", ".card", "#card", "#decision p", ".chosen"):
        assert MARKUP in find(part).text
    find("body").send_keys(Keys.END)
    assert MARKUP in find("#account").text
    assert browser.execute_script("return [document.images.length, document.scripts.length]") == [
        0,
        2,
    ]
