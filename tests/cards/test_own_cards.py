"""Cards from a user's file, from loading to play; and the cache of compiled cards."""

import pickle
import subprocess
import sys
from pathlib import Path

import gymnasium as gym
import pytest

import llgym
from llgym.cards import linker
from llgym.cards.catalogue import Catalogue, catalogue, official, use_catalogue
from llgym.cards.compiler import cache
from llgym.cli import main
from tests.cards.language.own_cards import CAST

FILE = """\
format = 1

[[card]]
id = 3500
number = "MY-001"
kind = "member"
name = "Hana Mine"
groups = ["Home Team"]
cost = 1
blades = 1
abilities = ["on enter: draw 2, this gains (on live start: draw 1) until the live ends"]
"""
FRESH_PROCESS = """
import pickle, sys
env, game, action = pickle.loads(sys.stdin.buffer.read())
game.step(action)
sys.stdout.buffer.write(pickle.dumps((env.step(env.sample_actions())[0], game.position())))
"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "mine.toml").write_text(FILE)
    yield tmp_path / "mine.toml"
    use_catalogue(None)


def _deck_file(folder: Path) -> Path:
    cards = dict(llgym.Deck.load("muse").cards)
    members = (number for number in cards if llgym.card(number).kind == "member")
    cards["MY-001"] = cards.pop(next(members))
    (folder / "deck.txt").write_text("".join(f"{n} {number}\n" for number, n in cards.items()))
    return folder / "deck.txt"


def _game() -> llgym.Game:
    side = {"hand": ["MY-001"], "deck": ["PL!-sd1-014"] * 9, "energy": 3}
    return llgym.Game.from_position({"players": [side, side]})


def _gained_text() -> str:
    """The first ability that is printed on no official card."""
    return linker.ability_text(1 + sum(len(card.abilities) for card in official().by_id.values()))


def test_an_added_card_plays_on_the_engine_that_is_already_compiled(path):
    earlier = llgym.Game("random", "random")
    seen = earlier.observe(0).tobytes(), _gained_text()
    assert llgym.add_cards(path) == llgym.add_cards(path) == [llgym.card("MY-001")]
    game = _game()
    game.step(game.legal_actions()[1])
    assert len(game.position()["players"][0]["hand"]) >= 2
    assert (earlier.observe(0).tobytes(), _gained_text()) == seen


def test_a_deck_with_an_added_card_goes_to_a_fresh_process_inside_an_env(path):
    llgym.add_cards(path)
    deck = llgym.Deck.load(_deck_file(path.parent))
    env, game = gym.make_vec("LoveLiveVec-v0", 2, deck=deck), _game()
    env.reset(seed=0)
    assert 3500 in env.game(0).state.players[0].ids
    action = game.legal_actions()[1].id
    sent = pickle.dumps((env, game, action))
    command = [sys.executable, "-c", FRESH_PROCESS]
    done = subprocess.run(command, input=sent, capture_output=True, check=True)
    observations, position = pickle.loads(done.stdout)
    game.step(action)
    assert (observations == env.step(env.sample_actions())[0]).all()
    assert position == game.position()
    assert b"compiling" not in done.stderr


def test_the_command_line_loads_cards(path, capsys):
    deck = str(_deck_file(path.parent))
    assert main(["deck", deck]) == 1
    assert main(["deck", deck, "--cards", str(path)]) == 0
    assert main(["card", "--cards", str(path), "hana", "mine"]) == 0
    assert "on enter: draw 2" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("3500", "12", "expected an id from 3500 to 4095"),
        ("MY-001", "PL!-sd1-001", "same id or number as Honoka"),
        ("draw 2", "drow 2", r"Hana Mine \(MY-001\), ability 1, column 11: .*found `drow`"),
        ("cost = 1", "cost = " + "[" * 5000, "mine.toml"),
    ],
    ids=["id", "number", "script", "nesting"],
)
def test_a_wrong_file_adds_nothing(path, old, new, message):
    before = catalogue()
    path.write_text(FILE.replace(old, new))
    with pytest.raises(llgym.CardError, match=message):
        llgym.add_cards(path)
    assert catalogue() is before


def _flipped(data: bytes) -> bytes:
    return data[:200] + bytes(byte ^ 255 for byte in data[200:300]) + data[300:]


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-50], _flipped])
def test_a_damaged_cache_file_is_rebuilt(tmp_path, monkeypatch, damage):
    monkeypatch.setenv("LLGYM_CACHE_DIR", str(tmp_path))
    sound = cache.compiled_cards(Catalogue(CAST))
    (file,) = tmp_path.glob("*.npz")
    file.write_bytes(damage(file.read_bytes()))
    assert (cache.compiled_cards(Catalogue(CAST)).tables == sound.tables).all()
    monkeypatch.delattr(cache, "_compile")
    assert cache.compiled_cards(Catalogue(CAST)).texts == sound.texts


def test_a_position_in_mid_step_names_the_cause_when_its_cards_are_not_added(path):
    llgym.add_cards(path)
    side = {"hand": ["MY-001"], "stage": ["PL!-sd1-005", None, None], "deck": ["PL!-sd1-014"] * 9}
    side |= {"waiting_room": ["PL!-sd1-019", "PL!-sd1-020"]}
    game = llgym.Game.from_position({"players": [side, side]})
    game.step(next(action for action in game.legal_actions() if action.kind == "activate"))
    position = game.position()
    assert llgym.Game.from_position(position).prompt == game.prompt
    use_catalogue(None)
    with pytest.raises(ValueError, match="unknown card number 'MY-001'"):
        llgym.Game.from_position(position)
