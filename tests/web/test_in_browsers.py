"""The site and the replay page: in Chromium as a laptop in English, and in Firefox as a phone."""

import dataclasses
import json
import time

import httpx
import pytest
from selenium.webdriver import ActionChains
from selenium.webdriver.common.keys import Keys

import llgym
from llgym import Deck, Replay
from llgym.analysis import odds
from llgym.viewer.values import page_words
from llgym.web import games, questions
from llgym.web.shelf import new_id
from tests.support.browsers import LAPTOP, PHONE, SMALL_PHONE, browser_page
from tests.support.example_cards import COST_2, COST_4, COST_9, SCORE_1, SCORE_2, SCORE_3
from tests.support.play import Table
from tests.support.replays import VERSION_1, VERSION_2
from tests.support.site import served

MARKUP = """</script></title><!--<script>document.title="ran"</script><img src=x> &amp; $data '"""
IDLE = '.table[aria-busy="false"]'
# Painting without a GPU is most of a browser's work, and keys and clicks do not need it.
UNPAINTED = "document.querySelector('main').style.opacity = 0"
OFFLINE = "window.online = fetch; window.fetch = () => Promise.reject()"
ANSWERED = f"{IDLE}:not(:has(.hints))"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("site")


@pytest.fixture(scope="module")
def address(folder):
    with served(folder) as address:
        yield address


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request):
    with browser_page(request.param) as page:
        page.phone = request.param == "firefox"
        page.words = page_words("ja" if page.phone else "en")
        page.resize(PHONE if page.phone else LAPTOP)
        yield page


@pytest.fixture
def page(browser):
    yield browser
    errors, browser.errors[:] = browser.errors[:], []
    assert errors == [] and not browser.scrolls_sideways()


@pytest.fixture
def opened(page, tmp_path):
    def opened(replay, frame=1, review=None):
        replay.save_html(tmp_path / "page.html", review)
        page.driver.get(f"{(tmp_path / 'page.html').as_uri()}#frame={frame}")
        return page

    return opened


def begin(page, address, pace):
    page.driver.get(address)
    page.run(f"localStorage.setItem('llgym.play', '{{\"pace\": \"{pace}\"}}')")
    page.click("form.box [type=submit]")
    page.find(IDLE)


def take_the_hint_by_keys(page):
    page.type("h")
    page.find(".hints")
    page.type(Keys.ENTER)
    if page.find(f".target.better:focus, {ANSWERED}").tag_name == "button":
        page.type(Keys.ENTER)


def take_the_hint_by_touch(page):
    page.tap('[data-key="hint"]')
    page.tap(":is(.card, .area).legal.better, .button.better")
    if page.find(f".card.selected, {ANSWERED}").tag_name == "button":
        page.tap(".target.better, .table:not(:has(.target)) .card.selected")


def test_a_whole_game_is_played_by_keys_or_touch_then_reviewed_and_played_on(
    page, address, monkeypatch
):
    def quick_review(replay, agent, rollouts, progress):
        return llgym.review(replay, "heuristic", rollouts=8, progress=lambda share: True)

    monkeypatch.setattr(games, "review", quick_review)
    monkeypatch.setattr(odds, "live_chance", lambda game, picks: 0.5)
    begin(page, address, "instant")
    assert page.text('.dock [data-key="rules"]') == page.words["rules.title"]
    assert all(map(page.in_view, [".hand .card", ".decision .button", '[data-key="undo"]']))
    page.click(".hand .card.legal")
    page.find(f"{IDLE} .card.picked")
    page.driver.refresh()
    page.run(UNPAINTED)
    page.find(".card.picked")
    page.type(Keys.RIGHT, Keys.RIGHT, Keys.LEFT, Keys.ENTER)
    page.find(f"{IDLE}:not(:has(.picked))")
    moves = 0
    while page.find(f"{ANSWERED} :is(.moment:last-child, .result)").tag_name != "strong":
        (take_the_hint_by_touch if page.phone else take_the_hint_by_keys)(page)
        moves += 1
    assert moves > 10

    result = page.text(".result")
    assert page.text(".banner p") and page.in_view(".decision .round")
    page.click(".decision [data-main]")
    page.find(".graph polyline")
    page.until(lambda: page.words["agent.master"] in page.text(".findings"))
    assert result in page.driver.title
    page.press("next_turn")
    moment = page.text(".moment")
    page.press("play on")
    page.click("dialog [type=submit]")
    page.find(f"{IDLE} .decision .button")
    assert page.text(".moment") == moment


def test_a_turn_unfolds_and_a_double_click_plays_one_move(page, address):
    begin(page, address, "slow")
    page.run(  # so that the first event stays until it is skipped
        "const wait = setTimeout; window.setTimeout = (act, time) => time < 50 && wait(act, time)"
    )
    ActionChains(page.driver).double_click(page.find(".decision .button")).perform()
    page.find(".account li")
    assert not page.all(IDLE)
    page.press("skip")
    page.find(IDLE)
    assert page.words["phase.main"] in page.text(".moment")
    page.press("settings")
    page.press("concede")
    page.press("agree")
    assert page.words["agent.champion"] in page.text(".result")
    page.driver.refresh()


@pytest.fixture
def seated(page, address, folder):
    """Opens a game on the smallest phone, and leaves the browser at its usual size."""

    def seated(game):
        moves = {"opponent": "heuristic", "adviser": "heuristic", "start": game.position()}
        labels = {"version": 1, "began": 0, "names": ["You", "it"], "decks": ["", ""]}
        name = new_id()
        (folder / "games" / f"{name}.json").write_text(json.dumps(labels | {"moves": moves}))
        page.run(f"document.querySelector('.table')?.remove(); location.hash = '#/play/{name}'")
        page.find(IDLE)

    page.resize(SMALL_PHONE)
    page.driver.get(address)
    page.run("""localStorage.setItem('llgym.play', '{"pace": "instant"}')""")
    page.find("form.box")
    yield seated
    page.resize(PHONE if page.phone else LAPTOP)


def test_a_small_phone_shows_the_question_and_marks_the_very_card_that_is_picked(page, seated):
    seated(Table(phase="live_set", hand=[COST_2, COST_2, SCORE_1]).game)
    assert page.in_view(".question p") and not page.all(".decision [data-main]")
    page.click('[data-key="0 hand 1"]')
    page.find(f'{IDLE} .picked[data-key="0 hand 1"]')
    page.type("H")
    page.find(".hints .why")
    page.click('[data-key="0 hand 1"]')
    page.find(f"{IDLE}:not(:has(.picked))")

    t = Table(hand=["PL!SP-bp2-011"], waiting_room=[SCORE_1, SCORE_2, SCORE_3])
    t.play("PL!SP-bp2-011")
    seated(t.game)
    page.click('[data-key="tray 1"]')
    page.click(f'{IDLE} .picked[data-key="tray 1"]')
    page.find(f"{IDLE}:not(:has(.picked)) .legal[data-key='tray 2']")

    t = Table(hand=["PL!HS-bp2-006"], stage=[COST_2, COST_9, COST_4])
    t.play("PL!HS-bp2-006", "center")
    t.yes()
    seated(t.game)
    assert page.text(".question .number") == page.text('.about[data-key="0 stage left"] .number')
    assert all(map(page.in_view, [".question p", ".about", '.dock [data-key="rules"]']))
    assert "[blade]" not in page.text("main")


def test_the_guide_explains_each_step_once_and_the_opponents_move_stays_in_view(page, seated):
    page.press("guide")
    for lesson in ("welcome", "mulligan"):
        assert page.text(f'[data-lesson="{lesson}"] p') == page.words[f"guide.{lesson}"]
        page.press("got it")
    page.find(".hints")
    page.press("answer 0")
    page.find('[data-lesson="main"]')
    page.press("end guide")
    page.press("answer 0")
    page.until(lambda: page.words["phase.live_set"] in page.text(f"{IDLE} .moment"))
    page.driver.refresh()
    assert page.text(".far .field .name") in page.text(".news") and page.in_view(".news")
    assert not page.all(".lesson, .hints")
    page.click('.dock [data-key="rules"]')
    assert page.text(".topic.now p") == page.words["rules.live_set"]
    page.press("close")


def test_a_deck_is_pasted_edited_and_reported_on(page, address, monkeypatch):
    def quick_report(deck, progress):
        return llgym.deck_report(deck, ["aqours"], games=64, agent="heuristic", progress=progress)

    monkeypatch.setattr(questions, "deck_report", quick_report)
    page.driver.get(f"{address}/#/decks")
    page.run(UNPAINTED)
    page.press("import")
    page.find("textarea").send_keys("4 x PL!-sd1-999")
    page.click("dialog [type=submit]")
    assert "PL!-sd1-999" in page.text("dialog .notice")
    listed = "\n".join(f"{copies} x {card}" for card, copies in Deck.load("muse").cards.items())
    page.run("document.querySelector('textarea').value = arguments[0]", listed)
    page.click("dialog [type=submit]")
    page.find(".deck-title").send_keys("<img src=x>")
    page.press("remove PL!-sd1-001")
    assert page.text(".deck-totals .problem") == "47/48"
    page.driver.refresh()
    page.run(UNPAINTED)
    assert page.find(".deck-title").get_property("value").endswith("<img src=x>")
    if page.phone:
        page.press("tab search")
    page.find("[type=search]").send_keys("PL!N-sd1-001")
    page.until(lambda: len(page.all(".found li")) == 1)
    page.click('.found [data-key^="add"]')
    page.find(".editor > header .fine")
    page.press("tab analysis")
    page.click(".ask.report .button")
    assert "<img src=x>" in page.text(".finding") and page.all(".answer .interval")
    assert not page.all("main img")
    page.driver.refresh()
    assert page.find('[data-key="tab analysis"]').get_attribute("aria-pressed") == "true"


def test_a_deck_that_another_tab_changed_or_deleted_is_not_written_over(page, address):
    honoka, eli = "PL!-sd1-001", "PL!-sd1-002"
    with httpx.Client(base_url=f"{address}/api", trust_env=False) as other_tab:
        deck = other_tab.post("/decks", json={"name": "mine", "cards": {honoka: 2}}).json()
        path = f"/decks/{deck['id']}"
        page.driver.get(f"{address}/#/deck/{deck['id']}")
        page.until(lambda: page.find(".deck-title").get_property("value") == "mine")
        other_tab.put(path, json=deck | {"name": "theirs", "cards": {eli: 1}})
        page.press(f"add {honoka}")
        assert page.text(".notice p") == page.words["refusal.stale_deck"]
        page.find(".deck-title").send_keys(" too")
        page.until(lambda: other_tab.get(path).json()["name"] == "theirs too")
        assert other_tab.get(path).json()["cards"] == {eli: 1}

        other_tab.delete(path)
        page.press(f"add {eli}")
        page.until(lambda: page.text(".notice p") == page.words["decks.deleted"])
        page.press("copy")
        page.until(lambda: deck["id"] not in page.driver.current_url)
        assert other_tab.get(path).status_code == 404
        assert other_tab.get("/decks").json()["own"][0]["cards"] == {eli: 2}
        page.until(lambda: not page.all(".notice"))
        page.press("delete")
        page.press("agree")
        page.find(".deck-boxes")


def test_clicks_in_one_place_change_one_card_and_no_edit_is_lost(page, address):
    cards, nico = Deck.load("muse").cards, "PL!-sd1-009"
    with httpx.Client(base_url=f"{address}/api", trust_env=False) as server:
        name = server.post("/decks", json={"name": "steady", "cards": cards}).json()["id"]
        page.driver.get(f"{address}/#/deck/{name}")
        page.run(UNPAINTED)
        page.press(f"lock {nico}")
        page.find(".status .fine")
        page.run(OFFLINE)
        clicks = ActionChains(page.driver, duration=0)
        clicks.move_to_element(page.find(f'[data-key="remove {nico}"]', scroll=True))
        clicks.click().click().click().click().perform()
        assert page.text(".deck-totals .problem") == "46/48" and page.all(".entry.gone")
        assert page.find(".status .unsaved") and not page.all(".status .fine")
        page.press("undo")
        page.run("window.fetch = window.online")
        page.until(lambda: not page.all(".status .unsaved"))
        assert server.get(f"/decks/{name}").json()["cards"] == cards | {nico: 1}

        page.run(OFFLINE)
        page.press("undo")
        page.driver.refresh()
        page.find(".status .fine")
        assert page.find(f'[data-key="lock {nico}"]').is_selected()
        page.until(lambda: server.get(f"/decks/{name}").json()["cards"] == cards)


def test_a_progress_bar_outlasts_a_dropped_connection(page, address, monkeypatch):
    def endless(deck, progress):
        while not progress(0.5):
            time.sleep(0.02)
        raise ValueError("it was stopped")

    monkeypatch.setattr(questions, "deck_report", endless)
    page.driver.get(f"{address}/#/deck/liella")
    page.run(UNPAINTED)
    page.find(".deck-title[readonly]")
    page.press("tab analysis")
    page.click(".ask.report .button")
    page.until(lambda: page.text(".job .share") == "50%")
    page.run(OFFLINE)
    page.until(lambda: page.text(".job .share") != "50%")
    page.run("window.fetch = window.online")
    page.press("stop")
    page.until(lambda: "it was stopped" in page.text(".job"))
    page.click('.job [data-key="close"]')
    page.find(".job:empty")


def test_the_start_screen_keeps_its_choices(page, address):
    page.driver.get(f"{address}/#/home/liella")
    page.run(UNPAINTED)
    page.click('[name="opponent_deck"] [value="emotion"]')
    for _ in range(2):
        before = page.text("form.box h2")
        page.press("language")
        page.until(lambda before=before: page.text("form.box h2") != before)
    chosen = [page.text(f'[name="{name}"] :checked') for name in ("deck", "opponent_deck")]
    assert chosen == [page.words[f"deck_title.{name}"] for name in ("liella", "emotion")]
    page.run("localStorage.clear()")


@pytest.fixture(scope="module")
def old_replay(tmp_path_factory):
    """A replay of version 1, and the address of its page."""
    replay, path = Replay.load(VERSION_1), tmp_path_factory.mktemp("page") / "page.html"
    replay.save_html(path)
    return replay, path.as_uri()


def test_the_timeline_reaches_every_frame_and_keeps_it_in_the_address(page, old_replay):
    replay, address = old_replay
    frames = replay.viewer_json("ja" if page.phone else "en")["frames"]
    size, lines = len(frames), [line["text"] for frame in frames for line in frame["account"]]
    page.driver.get(address)
    page.press("next")
    page.type(Keys.RIGHT, Keys.RIGHT, Keys.LEFT)
    page.until(lambda: page.driver.current_url.endswith("#frame=3"))
    page.driver.refresh()
    assert page.text(".place") == f"3 / {size}"
    page.run(
        f"""document.body.style.display = "none";
        for (let n = 3; n < {size}; n++) document.querySelector("[data-key=next]").click();
        document.body.style.display = "";"""
    )
    assert replay.names[replay.winner] in page.text(".result") == page.text(".outcome")
    told = page.text(".account")
    assert page.run("return document.querySelectorAll('.account li').length") == len(lines)
    assert all(line in told for line in lines if "[" not in line) and "[blade]" not in told
    assert page.run("return performance.getEntriesByType('resource')") == []


def test_a_decision_its_probabilities_and_a_card_are_in_view_with_the_controls(page, old_replay):
    replay, address = old_replay
    number, frame = next(
        (number, frame)
        for number, frame in enumerate(replay.frames, 1)
        if frame.decision and frame.decision.taken.probability and any(frame.board.sides[1].stage)
    )
    page.driver.get(f"{address}#frame={number}")
    assert page.text(".option.chosen").endswith(f"{frame.decision.taken.probability:.1%}")
    assert all(map(page.in_view, ['[data-key="next"]', ".question p", ".far .field .card"]))
    page.click(".far .field .card")
    card = next(filter(None, reversed(frame.board.sides[1].stage))).card  # they face us
    assert card in page.text(".reading") and page.in_view(".reading h3")
    assert page.find(".reading a").get_property("href").endswith(f"/?cardno={card}-SD")
    assert page.in_view('[data-key="next"]') and (page.phone or page.in_view(".account"))
    page.press("close")
    assert not page.all(".detail")


@pytest.fixture(scope="module")
def poor_game():
    game = llgym.Game("muse", "aqours", seed=2)
    recorder, agent = llgym.Recorder(game), llgym.agent("random")
    while game.turn < 4:
        game.step(agent.act(game))
    replay = recorder.replay()
    return replay, llgym.review(replay, "heuristic", rollouts=8, progress=lambda share: True)


def test_a_failed_live_says_how_far_it_fell_short_and_a_review_is_marked(opened, poor_game):
    replay, review = poor_game
    move = dataclasses.replace(
        review.moves[0], mark="blunder", loss=0.25, changes={"hearts": (1, 3)}
    )
    review = dataclasses.replace(review, moves=(move,))
    last_lines = enumerate((frame.account[-1:] for frame in replay.frames), 1)
    failed = next(n for n, lines in last_lines if lines and lines[0].kind == "failure")
    page = opened(replay, failed, review)
    assert page.text(".lives.failed h3") in page.text(".spotlight.failed h3")
    page.click(".sign")
    assert page.text(".judged") == f"?? {page.words['review.blunder']} −25%"
    assert "+2" in page.text(".decision .why") in page.text(".findings")
    assert page.text(".place").startswith(f"{move.frame + 1} /")
    assert "%" in page.text(".midline")
    page.press("next_turn")
    assert page.text(".unjudged") == page.words["review.unjudged"]


def test_markup_stays_text_in_both_languages(opened):
    replay = Replay.load(VERSION_2)
    replay.names = replay.decks = MARKUP, MARKUP
    for number, card in replay.cards.items():
        texts = {"name": MARKUP, "name_ja": MARKUP, "abilities": (MARKUP,)}
        replay.cards[number] = dataclasses.replace(card, **texts)
    page, languages = opened(replay), set()
    for _ in range(2):
        page.press("language")
        languages.add(page.run("return document.documentElement.lang"))
        page.type(Keys.END)
        page.click(".card")
        for part in ("h1", ".side h2", ".card", ".ability", ".decision", ".account"):
            assert MARKUP in page.text(part)
    assert languages == {"en", "ja"} and page.driver.title == replay.title
    assert page.run("return [document.images.length, document.scripts.length]") == [0, 2]
