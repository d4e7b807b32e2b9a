"""Japanese has every entry that English has, and reaches every command, error and picture."""

import io
import re
import string
import tomllib

import pytest

import llgym
from llgym.cli import main
from llgym.render import lettering
from llgym.render.canvas import Canvas
from llgym.render.picture import board_picture
from llgym.text.columns import columns
from llgym.text.errors import error_text
from llgym.text.words import LANGUAGES, Words
from tests.support.replays import VERSION_1, edited

JAPANESE = Words("ja")


def read(path):
    return tomllib.loads(path.read_text("utf-8"))


def blanks(entry):
    forms = entry.values() if isinstance(entry, dict) else [entry]
    return {part[1:3] for form in forms for part in string.Formatter().parse(form) if part[1]}


def test_both_tables_have_the_same_keys_and_blanks():
    english, japanese = (
        {(part, key): blanks(text) for part, texts in table.items() for key, text in texts.items()}
        for table in map(read, (LANGUAGES / "en.toml", LANGUAGES / "ja.toml"))
    )
    assert japanese == english | {("card", "name"): {("name_ja", "")}}


def english_in(text):
    """Lines with English prose, apart from songs' titles and commands to type."""
    text = re.sub(r"`.*`|^ *llgym .*|[a-z]*-[a-z]+", "", text, flags=re.MULTILINE)
    return re.findall(r".*\b(?:the|an|of|is|to|cards?|cost|You|Turn)\b.*", text)


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(command, typed="", status=0):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        try:
            assert main(command.split()) == status
        except SystemExit as stop:
            assert stop.code == status
        return "".join(capsys.readouterr())

    return run


def test_a_game_is_played_and_watched_in_japanese_and_stored_in_no_language(run, tmp_path):
    command = "play --opponent heuristic --seed 3 --first you --replay"
    typed = "x\nh\nb\nu\nc 1\nc zzzzzz\n２\n" + "1\n2\n" * 4
    played = run(f"{command} ja --lang ja", typed)
    for said in ("ヒント：", "選択肢にありません", "高坂 穂乃果", "あなたは", "保存しました"):
        assert said in played
    run(f"{command} en", typed)
    assert (tmp_path / "ja").read_bytes() == (tmp_path / "en").read_bytes()
    watched = run("replay ja --lang ja", "t\nx\n") + run("--lang ja replay ja --account")
    assert "あなた（muse） 対 heuristic（muse）" in watched
    assert english_in(played + watched) == []


@pytest.mark.parametrize(
    ("command", "status", "said"),
    [
        ("deck muse", 0, "メンバー48枚"),
        ("card --group 蓮ノ空 --unit みらくら --cost 15", 0, "みらくらぱーく！"),
        (
            "deck bad.txt",
            1,
            '2行目: カード番号 "PL!-sd1-901" は見つかりません。いちばん近いのは高坂',
        ),
        ("replay bad.txt", 1, "bad.txt: llgymのリプレイとして読めません"),
        ("replay absent", 1, "ファイルまたはフォルダがありません"),
        ("play --opponent nobody", 1, "エージェント 'nobody' は見つかりません"),
        ("play --seed x", 2, "引数 --seed：'x' は整数ではありません"),
        ("arena muse --json no/x", 2, "引数 --json：no/x は、存在するフォルダ"),
        ("deck", 2, "を指定してください"),
        ("card", 2, "検索語か"),
        *((f"{name} --help", 0, "オプション") for name in ("play", "replay", "deck", "odds")),
    ],
)
def test_commands(command, status, said, run, tmp_path):
    (tmp_path / "bad.txt").write_text("5 x PL!-sd1-001\n1 x PL!-sd1-901")
    output = run(f"{command} --lang ja", status=status)
    assert said in output and english_in(output) == []


def test_a_replay_of_version_1_is_told_in_japanese_as_far_as_it_still_plays(run, tmp_path):
    told = run(f"replay {VERSION_1} --lang ja", "t\n" * 3 + "q\n")
    assert "を引いた" in told and "%" in told and english_in(told) == []

    def diverge(document):
        document["frames"][3]["board"]["sides"][0]["energy"] += 1

    old = llgym.Replay.load(edited(tmp_path, diverge))
    new = old.retold(JAPANESE)
    assert new.frames[2].decision.question and new.frames[3:] == old.frames[3:]


@pytest.mark.parametrize(
    "side",
    [
        {"energy": -1},
        {"hand": 3},
        {"hnad": []},
        {"stage": [None]},
        {"stage": [{}, None, None]},
        {"stage": [3, None, None]},
        {"success": ["PL!-sd1-001"]},
        {"hand": ["PL!-sd1-001"] * 50, "deck": ["PL!-sd1-001"] * 50},
    ],
)
def test_a_bad_position_is_refused_in_japanese(side):
    with pytest.raises(ValueError) as refusal:
        llgym.Game.from_position({"players": [side, {}]})
    assert not re.search("[a-z]+ [a-z]+", error_text(refusal.value, "ja"))


@pytest.mark.parametrize(
    "fields",
    ["", "score = -1", "score = 1\ncost = 1", "score = 1\nneeds = 3", "score = = 1"],
)
def test_a_bad_card_file_is_refused_in_japanese(fields, tmp_path):
    start = 'format = 1\n[[card]]\nid = 3500\nnumber = "MY-1"\nkind = "live"\nname = "Mine"\n'
    (tmp_path / "cards.toml").write_text(start + fields + "\n")
    with pytest.raises(ValueError) as refusal:
        llgym.add_cards(tmp_path / "cards.toml")
    assert not re.search("[a-z]+ [a-z]+", error_text(refusal.value, "ja"))


def test_the_environment_sets_the_default_language(run, monkeypatch):
    monkeypatch.setenv("LLGYM_LANG", "ja")
    assert "ポイント" in run("deck muse") and "points" in run("deck muse --lang en")
    env = llgym.aec_env(render_mode="ansi")
    env.reset(seed=0)
    assert "引き直しフェイズ" in env.render()


def test_the_arena_s_columns_line_up(run):
    table = run("arena muse aqours --games 2 --max-turns 1 --lang ja").splitlines()[3:6]
    assert "ターン数" in table[0] and len(set(map(columns, table))) == 1


def test_without_a_font_a_picture_is_in_english(monkeypatch):
    monkeypatch.setattr(lettering, "japanese_font", lambda: None)
    game = llgym.Game("muse", "aqours")
    assert (board_picture(game, 0, words=JAPANESE) == board_picture(game, 0)).all()
    assert lettering.spelled("穂乃果") == "???"


@pytest.mark.skipif(not lettering.japanese_font(), reason="needs a Japanese font")
def test_with_a_font_japanese_is_drawn_and_wrapped():
    canvases = [Canvas(40, 20, "white") for _ in range(2)]
    for canvas, name in zip(canvases, ("穂", "海"), strict=True):
        canvas.text(0, 10, name)
    assert (canvases[0].pixels() != canvases[1].pixels()).any()
    assert lettering.wrapped("あいう、えお Liella!", 10, 45, 3) == ("あいう、", "えお", "Liella!")
