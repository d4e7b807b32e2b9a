"""Errors carry a key and values, and the tables word every key that the code raises."""

import ast
import functools
import pickle
import string

import pytest

import llgym
from llgym.agents.checkpoints import CheckpointError
from llgym.cli import COMMANDS, main
from llgym.decks.legality import DeckError
from llgym.text.errors import error_text, translated
from llgym.text.words import language_names
from llgym.utils.messages import Message, message_table, one_line, placed, reason
from llgym.utils.paths import PACKAGE

ENGLISH = message_table("en")["error"]
OTHER_LANGUAGES = sorted(set(language_names()) - {"en"})
FOR_RESEARCHERS = {"train", "bench", "check", "kernels"}


def blanks(wording):
    return {part[1:] for part in string.Formatter().parse(wording) if part[1]}


@functools.cache
def messages_in_the_code():
    sources = (path.read_text("utf-8") for path in PACKAGE.rglob("*.py"))
    nodes = (node for text in sources if "Message(" in text for node in ast.walk(ast.parse(text)))
    return {
        (node.args[0].value, frozenset(value.arg for value in node.keywords))
        for node in nodes
        if isinstance(node, ast.Call)
        and getattr(node.func, "id", "") == "Message"
        and isinstance(node.args[0], ast.Constant)
    }


def test_the_code_uses_every_key_and_gives_it_just_its_blanks():
    composed = {("members_of_deck", frozenset()), ("lives_of_deck", frozenset())}
    worded = {(key, frozenset(blank[0] for blank in blanks(ENGLISH[key]))) for key in ENGLISH}
    assert messages_in_the_code() | composed == worded


@pytest.mark.parametrize("language", OTHER_LANGUAGES)
def test_each_language_has_the_same_keys_and_blanks(language):
    english, other = (
        {(key, blank) for key, wording in table.items() for blank in (None, *blanks(wording))}
        for table in (ENGLISH, message_table(language)["error"])
    )
    # A replay holds its action's text in English.
    assert english ^ other <= {("after_action", ("action", "", None))}


@pytest.mark.parametrize("language", OTHER_LANGUAGES)
def test_all_help_for_players_is_translated_and_no_row_is_left_over(language, monkeypatch):
    asked = set()
    monkeypatch.setattr("llgym.cli.parser.translated", lambda text, _: asked.add(text) or text)
    names = {command.__name__.rpartition(".")[2] for command in COMMANDS} - FOR_RESEARCHERS
    for command in ([], *([name] for name in names)):
        with pytest.raises(SystemExit):
            main([*command, "--lang", language, "--help"])
    prose = {text for text in asked if text.isascii() and " " in text}
    prose -= {text for text in prose if text.startswith(("llgym ", "enter, "))}  # to be typed
    rows = list(message_table(language)["exact"])
    assert prose - set(rows) == set()
    assert set(rows[: rows.index("File is not a zip file")]) - asked == set()


def test_nested_errors_keep_both_languages_across_processes(tmp_path):
    (path := tmp_path / "bad  deck.txt").write_text("5 x PL!-sd1-001\n1 x PL!-sd1-901")
    with pytest.raises(DeckError) as deck:
        llgym.Deck.load(path)
    with pytest.raises(ValueError) as position:
        llgym.Game.from_position({"players": [{"hand": ["PL!-sd1-901"]}, {}]})
    for error in (deck.value, position.value):
        copy = pickle.loads(pickle.dumps(error))
        assert type(str(copy)) is str and str(copy) == str(error) == error_text(copy)
        assert "いちばん近いのは高坂" in error_text(copy, "ja") == error_text(error, "ja")


@pytest.mark.parametrize("typed", ["{query} {0.real}", r"\1", "Permission denied", "a list"])
def test_a_user_s_text_is_neither_a_template_nor_translated(typed):
    error = ValueError(placed(typed, Message("no_match", query=typed)))
    assert error_text(error, "ja") == f"{typed}: {typed} に当てはまるカードはありません"
    assert translated(f"invalid int value: {typed}", "ja") == f"{typed} は整数ではありません"


def test_a_message_is_shortened_or_made_printable_without_losing_its_key():
    error = ValueError(one_line(Message("no_match", query="\x1b[2J")))
    assert str(error) == r"no card matches \x1b[2J" and reason(error, 7) == "no card"
    assert error_text(ValueError(reason(error, 7)), "ja").startswith(r"\x1b[2J に")


def test_an_error_that_spells_out_control_characters_keeps_its_key():
    error = CheckpointError(Message("no_header", file="\x1b"))
    assert error_text(error, "ja").startswith(r"\x1b はllgymの")


def test_an_error_without_a_key_stays_in_english():
    assert error_text(ValueError("the game is over"), "ja") == "the game is over"
