"""The site's server, through its test client."""

import dataclasses
import gzip
import json
import re
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from starlette.testclient import TestClient

import llgym
from llgym import Deck, Game, Replay
from llgym.cli import main
from llgym.decks.deck import FORMS
from llgym.web import games, questions
from llgym.web.app import site
from llgym.web.cards import Cards
from llgym.web.jobs import MOST_RUNNING
from llgym.web.shelf import claimed
from tests.support.replays import ENDLESS, VERSION_1

ADDRESS = "http://127.0.0.1:8642"
JAPANESE = {"Accept-Language": "ja"}
HONOKA = "PL!-sd1-001"


def client_of(folder, **options):
    return TestClient(site(folder, **{"practise": False} | options), base_url=f"{ADDRESS}/api")


@pytest.fixture
def client(tmp_path):
    with client_of(tmp_path) as client:
        yield client


def ok(response):
    assert response.status_code == 200, response.text
    return response.json()


def begin(client, **options):
    new = {"deck": "muse", "opponent_deck": "aqours", "opponent": "heuristic", "seed": 1}
    path = f"/games/{ok(client.post('/games', json=new | options))['id']}"
    return path, ok(client.get(path))


def change(client, path, state, what="move", option=-1):
    action = state["decision"]["options"][option]["id"]
    return client.post(f"{path}/{what}", json={"revision": state["revision"], "action": action})


def finished(client, subject):
    while (job := ok(client.get(f"/jobs/{subject}")))["running"]:
        time.sleep(0.05)
    return job


def numbers_in(value):
    return set(re.findall(r"(?:PL!\w*|LL)-\w+-\d+", json.dumps(value)))


def test_a_whole_game_keeps_the_opponents_cards_hidden_until_it_is_over(client, tmp_path):
    path, state = begin(client, opponent="champion")
    sent, chances, prices = [state], [], set()
    for part in ("replay", "file", "page"):
        assert client.get(f"{path}/{part}").status_code == 409
    assert client.post(f"{path}/review", json={}).status_code == 409
    assert client.post(f"{path}/play-on", json={"frame": 0, "you": 1}).status_code == 409
    while decision := state["decision"]:
        assert 0 <= state["win_chance"] <= 1
        chances += [option["chance"] for option in decision["options"] if "chance" in option]
        prices |= {option.get("baton_touch") for option in decision["options"]}
        hint = ok(client.get(f"{path}/hint", params={"revision": state["revision"]}))[0]["id"]
        move = {"revision": state["revision"], "action": hint}
        sent.append(state := ok(client.post(f"{path}/move", json=move)))
    assert min(chances) < 0.5 < max(chances) and prices == {None, False, True}
    lit = {beat["spotlight"]["kind"] for s in sent for beat in s["beats"] if beat["spotlight"]}
    assert lit == {"yell", "check"}

    (tmp_path / "game.llreplay").write_bytes(client.get(f"{path}/file").content)
    replay = Replay.load(tmp_path / "game.llreplay")
    assert replay.divergence() is None and replay.winner == state["end"]["winner"]
    decisions = [(at, frame.decision) for at, frame in enumerate(replay.frames) if frame.decision]
    assert all(d.taken.probability is not None for _, d in decisions if d.player == 1)
    # The decks share no card, so each of theirs that is sent must have been in the open by then.
    theirs, public, checked = set(Deck.load("aqours").cards), set(), 0
    stops = [at for at, d in decisions if d.player == 0] + [len(replay.frames) - 1]
    for answer, stop in zip(sent, stops, strict=True):
        for frame in replay.frames[: stop + 1]:
            public |= {number for event in frame.events for number in event.seen_by(0).cards}
        assert numbers_in(answer) & theirs <= public
        checked += bool({face.card for face in replay.frames[stop].board.sides[1].hand} - public)
        for shown in [answer, *answer["beats"]]:
            assert not {"hand", "face_down"} & shown["board"]["sides"][1].keys()
    assert checked > 5


def test_a_second_click_or_a_stale_tab_plays_no_second_move(client):
    path, state = begin(client)
    after = ok(change(client, path, state))
    for what in ("move", "undo", "concede"):
        assert change(client, path, state, what).status_code == 409
    illegal = {"revision": after["revision"], "action": 10**30}
    assert client.post(f"{path}/move", json=illegal).status_code == 400
    assert ok(client.get(path)) == after | {"beats": []}


def test_undo_and_a_restart_give_back_the_same_table(client, tmp_path):
    path, state = begin(client, first="opponent")
    states = [state]
    for _ in range(5):
        states.append(ok(change(client, path, states[-1], option=0)))
    client = client_of(tmp_path)
    state = ok(client.get(path))
    for earlier in reversed(states):
        assert state | {"revision": 0} == earlier | {"revision": 0, "beats": []}
        state = ok(change(client, path, state, "undo"))
    assert len(states[-1]["account"]) > len(state["account"]) and not state["can_undo"]


def test_the_news_has_the_opponents_turn_and_outlasts_a_pick(client):
    path, state = begin(client, first="you")
    for _ in range(2):
        state = ok(change(client, path, state, option=0))
    assert state["decision"]["question"]["purpose"] == "set"
    theirs = [line["text"] for line in state["news"] if line["player"] == 1]
    assert any(text.startswith("played") for text in theirs) and "drew" not in str(theirs)
    picked = ok(change(client, path, state))
    assert (picked["news"], picked["fresh"]) == (state["news"], state["fresh"])
    assert ok(change(client, path, picked, option=0))["fresh"] == len(state["account"])


def test_any_pick_is_put_back_and_the_others_stay(client):
    path, state = begin(client, first="you")
    for _ in range(3):
        state = ok(change(client, path, state))
    first, *others = picked = state["decision"]["question"]["picked"]
    unpick = {"revision": state["revision"], "card": "PL!S-sd1-001"}
    assert client.post(f"{path}/unpick", json=unpick).status_code == 409
    assert ok(client.get(path))["decision"]["question"]["picked"] == picked
    state = ok(client.post(f"{path}/unpick", json=unpick | {"card": first}))
    assert state["decision"]["question"]["picked"] == others


def test_a_conceded_game_is_reviewed_and_played_on(client, tmp_path, monkeypatch):
    path, state = begin(client, first="you")
    for _ in range(3):
        state = ok(change(client, path, before := state, option=0))
    assert ok(change(client, path, state, "concede"))["end"] == {"ending": "forfeited", "winner": 1}
    ok(client.post(f"{path}/review", json={"agent": "heuristic", "rollouts": 8}))
    review = finished(client, path.split("/")[-1])["result"]
    replay = ok(client_of(tmp_path).get(f"{path}/replay", headers=JAPANESE))
    assert replay["review"] == review and replay["names"] == ["あなた", "ルール型"]
    assert '"review":{"agent":"heuristic"' in client.get(f"{path}/page").text

    def stopped(replay, agent, rollouts, progress):
        whole = llgym.review(replay, "heuristic", rollouts=8)
        return dataclasses.replace(whole, moves=whole.moves[:1])

    monkeypatch.setattr(games, "review", stopped)
    ok(client.post(f"{path}/review", json={}))
    assert finished(client, path.split("/")[-1])["result"] == review | {"stopped": True}

    frame = [move["frame"] for move in review["moves"] if move["player"] == 0][-1]
    again = ok(client.post(f"{path}/play-on", json={"frame": frame, "you": 0}))["id"]
    assert ok(client.get(f"/games/{again}"))["board"] == before["board"]
    ok(client.delete(path))
    assert [game["id"] for game in ok(client.get("/games"))] == [again]
    assert [file.stem for file in tmp_path.rglob("*.*")] == [again]


def test_an_opponent_that_fails_leaves_the_game_as_it_was(tmp_path, caplog):
    class Broken:
        def act(self, game):
            return 447

    client = client_of(tmp_path, players={"mine": Broken})
    path, state = begin(client, opponent="mine", first="you")
    error = change(client, path, state, option=0).json()["error"]
    assert "mine could not move" in error and "legal ids" not in error
    assert "legal ids" in caplog.text
    assert ok(client.get(path)) == state
    assert "--agent" in client_of(tmp_path).get(path).json()["error"]


def test_a_torch_module_plays_and_advises(tmp_path):
    from tests.support.menus import Linear

    client = client_of(tmp_path, players={"mine": Linear})
    path, state = begin(client, opponent="mine", adviser="mine", first="you")
    for _ in range(12):
        state = ok(change(client, path, state, option=0))
    hints = ok(client.get(f"{path}/hint", params={"revision": state["revision"]}))
    assert state["board"]["turn"] > 1 and hints[0]["share"] > 0


def test_files_of_version_1_open_and_later_ones_are_left_alone(client, tmp_path):
    deck = {"version": 1, "name": "old", "cards": {HONOKA: 2}}
    moves = {"opponent": "heuristic", "adviser": "heuristic", "actions": [0]}
    moves["start"] = Game(first_player=0).position()
    game = {"version": 1, "began": 0, "names": ["You", "it"], "decks": ["", ""], "moves": moves}
    for kind, stored in {"decks": deck, "games": game}.items():
        (tmp_path / kind / f"{'a' * 12}.json").write_text(json.dumps(stored))
        (tmp_path / kind / f"{'b' * 12}.json").write_text(json.dumps(stored | {"version": 3}))
        assert "its version is 3" in client.get(f"/{kind}/{'b' * 12}").json()["error"]
    assert [deck["cards"] for deck in ok(client.get("/decks"))["own"]] == [{HONOKA: 2}]
    assert ok(client.get(f"/games/{'a' * 12}"))["decision"]["question"]["kind"] == "main"


def test_a_game_that_never_asks_the_person_stops_at_a_limit(client, tmp_path):
    moves = {"opponent": "heuristic", "adviser": "heuristic", "start": ENDLESS}
    game = {"version": 1, "began": 0, "names": ["You", "it"], "decks": ["", ""], "moves": moves}
    (tmp_path / "games" / f"{'a' * 12}.json").write_text(json.dumps(game))
    assert ok(client.get(f"/games/{'a' * 12}"))["end"] == {"ending": "stopped", "winner": None}


def test_a_deck_is_edited_exported_and_imported(client):
    draft = ok(client.post("/decks", json={"name": "<b>下書き", "cards": {f"{HONOKA}-SD": 4}}))
    path, cards = f"/decks/{draft['id']}", Deck.load("muse").cards
    assert "4 member cards, a deck needs exactly 48" in draft["problems"]
    assert client.post(f"{path}/report").status_code == 400
    assert ok(client.put(path, json={"name": draft["name"], "cards": cards}))["problems"] is None
    for number, form in enumerate(FORMS, 2):
        exported = client.get(f"{path}/{form}").content
        (back,) = ok(client.post("/deck-files?name=back.txt", content=exported))
        assert (back["name"], back["cards"]) == (f"<b>下書き ({number})", cards)
    assert begin(client, deck=draft["id"])[1]["decks"] == ["<b>下書き", "aqours"]


def test_a_deck_is_changed_only_from_its_latest_revision(client):
    deck = ok(client.post("/decks", json={"name": "one", "cards": {HONOKA: 1}}))
    path = f"/decks/{deck['id']}"
    tabs = [deck | {"name": f"tab {number}"} for number in range(8)]
    with ThreadPoolExecutor(len(tabs)) as pool:
        answers = list(pool.map(lambda tab: client.put(path, json=tab), tabs))
    assert sorted(answer.status_code for answer in answers) == [200] + [409] * 7
    (saved,) = (answer.json() for answer in answers if answer.is_success)
    assert client.delete(path, params={"revision": deck["revision"]}).status_code == 409
    assert ok(client.get(path)) == saved
    ok(client.delete(path, params={"revision": saved["revision"]}))
    assert client.put(path, json=saved).status_code == 404
    assert ok(client.get("/decks"))["own"] == []


def test_the_rarities_of_a_card_add_up(client):
    def sent(copies):
        cards = {f"{HONOKA}-SD": copies, f"{HONOKA}-P": 1}
        return client.post("/decks", json={"name": "", "cards": cards})

    assert "5 copies of Honoka" in ok(sent(4))["problems"]
    assert ok(sent(2))["cards"] == {HONOKA: 3}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("copies", [3, 5])
def test_an_unfinished_list_comes_back_from_its_export(client, form, copies):
    cards = Deck.load("muse").cards | {HONOKA: copies}
    deck = ok(client.post("/decks", json={"name": "nearly", "cards": cards}))
    exported = client.get(f"/decks/{deck['id']}/{form}").content
    (back,) = ok(client.post("/deck-files?name=back", content=exported))
    assert (back["cards"], back["problems"], back["doubts"]) == (cards, deck["problems"], [])


def test_a_doubtful_line_of_an_unfinished_list_is_named(client):
    (deck,) = ok(client.post("/deck-files?name=a", content=f"4 x {HONOKA}\nPL!-sd1-002,,"))
    assert deck["cards"] == {HONOKA: 4, "PL!-sd1-002": 1} and "line 2" in deck["doubts"][0]


def test_decks_that_ship_have_titles_and_kinds_and_keep_locks(client, tmp_path):
    ok(client.put("/decks/muse/locks", json={"locks": [HONOKA]}))
    assert client.put(f"/decks/{'a' * 12}/locks", json={"locks": []}).status_code == 404
    shipped = ok(client_of(tmp_path).get("/decks", headers=JAPANESE))["shipped"]
    assert {deck["id"]: deck["locks"] for deck in shipped if deck["locks"]} == {"muse": [HONOKA]}
    assert all(deck["title"] != deck["id"] for deck in shipped)
    assert {deck["kind"] for deck in shipped} == {"starters", "tournament", "players"}


def test_an_earlier_champion_is_not_listed_but_plays_under_a_japanese_name(client):
    assert "champion-1" not in ok(client.get("/setting"))["agents"]
    path, _ = begin(client, opponent="champion-1", first="you")
    assert ok(client.get(path, headers=JAPANESE))["names"] == ["あなた", "チャンピオン-1"]


@pytest.mark.parametrize(
    ("where", "content"),
    [
        ("replays", b"no replay"),
        ("replays", VERSION_1.read_bytes()[:200]),
        ("replays", gzip.compress(b'{"format": "llgym replay", "version": 2}', mtime=0)),
        ("deck-files", b'{"PL!-sd1-001": 4,'),
        ("deck-files", b"main_deck:\n\t- a"),
        ("deck-files", b'card,count\nPL!-sd1-001,"4\n'),
    ],
    ids=range(6),
)
def test_a_bad_upload_is_explained_in_japanese_alone(client, where, content):
    error = client.post(f"/{where}?name=あ", content=content, headers=JAPANESE).json()["error"]
    assert set(re.findall("[A-Za-z]+", error)) <= {"llgym", "JSON", "YAML"}


def test_a_second_server_on_a_folder_is_refused_until_the_first_is_killed(tmp_path, capsys):
    serve = ["serve", "--folder", str(tmp_path), "--port", "0"]
    command = [sys.executable, "-m", "llgym", *serve]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as first:
        try:
            assert b"Loading" in first.stdout.readline()
            assert main(serve) == main([*serve, "--lang", "ja"]) == 1
        finally:
            first.kill()
    english, japanese = capsys.readouterr().err.splitlines()
    assert f"{tmp_path} is in use" in english and "使用中" in japanese
    with claimed(tmp_path):
        pass


@pytest.mark.parametrize(
    ("where", "command", "content"),
    [
        ("deck-files", "deck", b"4 x PL!-sd1-001\n" * 201),
        ("deck-files", "deck", b"\0\xff\xfe\x01" * 9),
        ("replays", "replay", b"no replay"),
        ("replays", "replay", gzip.compress(b'{"format": "llgym replay", "version": 99}', mtime=0)),
    ],
)
def test_a_bad_upload_gets_the_command_lines_message(
    client, tmp_path, monkeypatch, capsys, where, command, content
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bad.txt").write_bytes(content)
    assert main([command, "bad.txt"]) == 1
    english, japanese = (
        client.post(f"/{where}?name=bad.txt", content=content, headers=headers).json()["error"]
        for headers in ({}, JAPANESE)
    )
    assert capsys.readouterr().err == f"llgym: error: {english}\n"
    assert re.search("[ぁ-ん]", japanese)


def test_an_uploaded_replay_opens(client):
    name = ok(client.post("/replays", content=VERSION_1.read_bytes()))["id"]
    frames = ok(client.get(f"/games/{name}/replay"))["frames"]
    assert len(frames) == len(Replay.load(VERSION_1).frames)


def test_large_requests_are_refused(client):
    assert client.post("/replays", content=bytes(5_000_001)).status_code == 413
    assert client.post("/decks", json={"name": "x" * 70_000, "cards": {}}).status_code == 413


def test_no_path_is_taken_from_a_request(client, tmp_path):
    Deck.load("muse").save(deck := tmp_path / "deck.txt")
    llgym.agent("champion").save(checkpoint := tmp_path / "net.npz")
    new = {"deck": "muse", "opponent_deck": "muse"}
    for wrong in ({"deck": deck}, {"opponent": checkpoint}, {"adviser": checkpoint}):
        given = new | {key: str(path) for key, path in wrong.items()}
        assert client.post("/games", json=given).status_code == 404
    assert client.put("/decks/..deck", json={"name": "", "cards": {}}).status_code == 404
    assert client.get(f"{ADDRESS}/parts/%2e%2e/page.py").status_code == 404


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:8642", "Origin": "http://localhost:8642"}, 200),
        ({"Host": "[::1]:8642"}, 200),
        ({"Host": "Laptop.test"}, 200),
        ({"Host": "other.test:8642", "Origin": "http://other.test:8642"}, 403),
        ({"Host": "["}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
def test_host_and_origin_are_checked(tmp_path, headers, status):
    client = client_of(tmp_path, hosts=["laptop.test"])
    response = client.post("/decks", json={"name": "", "cards": {}}, headers=headers)
    assert response.status_code == status
    assert len(list(tmp_path.rglob("*.json"))) == (status == 200)


def test_jobs_are_limited_show_progress_and_stop(tmp_path, monkeypatch):
    halfway = threading.Semaphore(0)

    def endless(deck, progress):
        while not progress(0.5):
            halfway.release()
            time.sleep(0.01)
        raise ValueError("it was stopped")

    monkeypatch.setattr(questions, "deck_report", endless)
    with client_of(tmp_path) as client:
        names = Deck.built_in()[: MOST_RUNNING + 1]
        for name in [names[0], *names[:-1]]:
            assert ok(client.post(f"/decks/{name}/report"))["running"]
            halfway.acquire()
        busy = client.post(f"/decks/{names[-1]}/report")
        assert busy.status_code == 429 and "Report (Aqours starter)" in busy.json()["error"]
        assert ok(client.get(f"/jobs/{names[0]}"))["share"] == 0.5
        ok(client.post(f"/jobs/{names[0]}/stop"))
        assert finished(client, names[0])["error"] == "it was stopped"
        ok(client.post(f"/decks/{names[-1]}/report"))


@pytest.mark.parametrize(
    ("kind", "asked"), [("compare", {"other": "aqours"}), ("improve", {"lock": [HONOKA]})]
)
def test_a_stopped_analysis_answers_from_what_was_played(client, tmp_path, kind, asked):
    ok(client.post(f"/decks/muse/{kind}", json=asked))
    ok(client.post("/jobs/muse/stop"))
    result = finished(client, "muse")["result"]
    assert result["format"] == f"llgym-{kind}"
    restarted = client_of(tmp_path)
    answer = ok(restarted.get("/answers/muse"))
    assert (answer["kind"], answer["result"], answer["stopped"]) == (kind, result, True)
    summary = "".join(ok(restarted.get("/answers/muse", headers=JAPANESE))["result"]["summary"])
    assert "チャンピオン" in summary and not re.search("champion|muse|aqours", summary)
    assert ok(restarted.get("/answers/aqours")) is None is ok(restarted.get("/jobs/muse"))


def test_answers_stay_until_dropped_and_a_verdict_is_marked_when_deck_b_changes(
    client, monkeypatch
):
    quick = {"field": ["aqours"], "games": 8, "agent": "heuristic"}
    monkeypatch.setattr(questions, "compare", partial(llgym.compare, **quick))
    other = ok(client.post("/decks", json={"name": "B", "cards": Deck.load("muse").cards}))
    for name in (other["id"], "aqours"):
        ok(client.post("/decks/muse/compare", json={"other": name}))
        finished(client, "muse")
    assert not ok(client.get("/answers/muse"))["earlier"][0]["other_changed"]
    ok(client.put(f"/decks/{other['id']}", json=other | {"cards": {HONOKA: 1}}))
    latest = ok(client.get("/answers/muse"))
    (earlier,) = latest["earlier"]
    assert earlier["other_changed"] and not latest["other_changed"]
    assert client.delete("/answers/muse/locks").status_code == 404
    ok(client.delete(f"/answers/muse/{latest['name']}"))
    assert ok(client.get("/answers/muse")) == earlier | {"earlier": []}


def test_an_answer_of_version_1_is_kept_beside_new_ones(client, tmp_path, monkeypatch):
    quick = {"field": ["aqours"], "games": 8, "agent": "heuristic"}
    monkeypatch.setattr(questions, "deck_report", partial(llgym.deck_report, **quick))
    a, b = (
        ok(client.post("/decks", json={"name": "", "cards": Deck.load("muse").cards | more}))
        for more in ({}, {HONOKA: 1})
    )
    old = {"version": 1, "kind": "compare", "results": {"en": {"decks": [a, b]}}}
    (tmp_path / "decks" / f"{a['id']}.answer.json").write_text(json.dumps(old))
    assert not ok(client.get(f"/answers/{a['id']}"))["other_changed"]
    ok(client.delete(f"/decks/{b['id']}"))
    ok(client.post(f"/decks/{a['id']}/report"))
    finished(client, a["id"])
    (kept,) = ok(client.get(f"/answers/{a['id']}"))["earlier"]
    assert kept["result"] == old["results"]["en"] and kept["other_changed"]
    ok(client.delete(f"/decks/{a['id']}"))
    assert not list(tmp_path.rglob("*.json"))


def test_a_server_that_ends_leaves_a_jobs_progress_and_its_answer_so_far(tmp_path, monkeypatch):
    found = threading.Event()

    def waits_at_a_better_list(deck, on_found, progress, **asked):
        def keep_and_wait(better):
            on_found(better)
            while not progress(0.5):
                found.set()
                time.sleep(0.01)

        quick = {"agent": "heuristic", "games": 100_000, "on_found": keep_and_wait}
        return llgym.improve(deck, ["aqours"], progress=progress, **quick)

    monkeypatch.setattr(questions, "improve", waits_at_a_better_list)
    left = {"kind": "improve", "share": 0.5, "request": {"minutes": 3}}
    left |= {"running": False, "interrupted": True}
    with client_of(tmp_path) as client:
        ok(client.post("/decks/muse/improve", json={"minutes": 3}))
        while not found.wait(0.05):
            assert ok(client.get("/jobs/muse"))["running"]
        after_a_kill = client_of(tmp_path)
        assert ok(after_a_kill.get("/jobs/muse")) == left
        so_far = ok(after_a_kill.get("/answers/muse"))["result"]
        assert Deck(so_far["better_cards"]) != Deck.load("muse") and "gain" not in so_far
    client = client_of(tmp_path)
    answer = ok(client.get("/answers/muse"))
    assert answer["stopped"] and "gain" in answer["result"] and not answer["earlier"]
    assert ok(client.get("/jobs/muse")) == left
    ok(client.post("/jobs/muse/stop"))
    assert ok(client.get("/jobs/muse")) is None


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (json.dumps({f"{HONOKA}-SD": "登場\n引く"}, indent=1), "utf-8-sig"),
        (json.dumps([{"number": HONOKA, "text": "登場\n引く"}]), "utf-8"),
        (json.dumps({"number": HONOKA, "text": "登場\n引く"}) + '\n{"number": "x"}\n', "utf-8"),
        (f'number,name,text\r\n{HONOKA},穂乃果,"登場\n引く"\r\n', "cp932"),
        (f'number\ttext\r\n{HONOKA}\t"登場\n引く"\r\n', "utf-16"),
    ],
)
def test_a_users_card_texts_are_read_as_saved(tmp_path, text, encoding):
    (tmp_path / "texts").write_bytes(text.encode(encoding))
    assert Cards(tmp_path / "texts")._texts == {llgym.card(HONOKA).id: "登場\n引く"}


def test_cards_come_with_the_users_pictures_and_are_searched(tmp_path):
    (tmp_path / "art" / "sd1").mkdir(parents=True)
    with pytest.raises(ValueError, match="no picture here is named after a card"):
        Cards(pictures=tmp_path / "art")
    (tmp_path / "art" / "sd1" / f"{HONOKA}-SD.PNG").write_bytes(b"picture")
    client = client_of(tmp_path, cards=Cards(pictures=tmp_path / "art"))
    cards = ok(client.get("/setting", headers=JAPANESE))["cards"]
    (honoka,) = (card for card in cards if card["picture"])
    assert honoka["name"] == llgym.card(HONOKA).name_ja
    assert honoka["abilities"][0].startswith("登場時")
    printings = {card["number"]: card["printing"] for card in cards}
    assert all(llgym.card(printing).number == number for number, printing in printings.items())
    assert (printings[HONOKA], printings["LL-bp1-001"]) == (f"{HONOKA}-SD", "LL-bp1-001-R＋")
    assert client.get(ADDRESS + honoka["picture"]).content == b"picture"
    assert ok(client.get("/cards/search?text=穂乃果 sd1&cost=11&group=")) == [HONOKA]
    by_ability = "/cards/search?text=成功ライブ ブレード&cost=11"
    assert HONOKA in ok(client.get(by_ability, headers=JAPANESE)) and not ok(client.get(by_ability))


def test_serve_names_a_bad_option_before_it_listens(tmp_path, capsys):
    (tmp_path / "texts.csv").write_text("card,words\n")
    for options, cause in [
        (["--agent", str(tmp_path / "none.npz")], "unknown agent"),
        (["--card-texts", str(tmp_path / "texts.csv")], 'expected a "number" and a "text"'),
        (["--port", "70000"], "--port"),
    ]:
        assert main(["serve", "--folder", str(tmp_path), *options]) == 1
        assert cause in capsys.readouterr().err
