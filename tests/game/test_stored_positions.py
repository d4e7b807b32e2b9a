"""Positions from the middle of a step outlive changes to the cards, and later releases."""

import dataclasses
import gzip
import json
import os
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import llgym
from llgym.cards.catalogue import Catalogue, official, use_catalogue
from llgym.core.codes import Stat
from llgym.engine.state import record
from llgym.utils.paths import DATA, PACKAGE
from tests.compat.test_files import released_part
from tests.support.example_cards import COST_4
from tests.support.play import FILLER, Table
from tests.support.sampled_games import random_step, sampled_games

# When one stops opening, write a migration; never record them again.
FIXTURES = Path(__file__).parent.parent / "fixtures"
FIRST_MEMBER = next(card for card in official().by_id.values() if card.kind == "member")
RENUMBERING = (
    "on enter: draw 1, this gains (on live start: draw 7) until the live ends",
    "on enter: draw 2",
)


@pytest.fixture
def renumber_the_cards():
    """Gives one card more abilities, which moves the ids and the code of all later cards."""
    longer = dataclasses.replace(FIRST_MEMBER, abilities=(*FIRST_MEMBER.abilities, *RENUMBERING))
    cards = official().by_id | {longer.id: longer}
    yield lambda: use_catalogue(Catalogue(list(cards.values())))
    use_catalogue(None)


def stored_positions(*versions):
    files = [FIXTURES / f"positions_version_{version}.json.gz" for version in versions or (1, 2)]
    return [stored for file in files for stored in json.loads(gzip.decompress(file.read_bytes()))]


def played_on(position):
    game, rng = llgym.Game.from_position(position), random.Random(0)
    assert stored_keys(game, position) == position["players"]
    seen = [
        game.prompt,
        game.render(game.to_move),
        [str(action) for action in game.legal_actions()],
    ]
    for _ in range(25):
        if not game.done:
            random_step(game, rng)
    return seen, game.position()["players"]


def test_positions_play_on_alike_after_another_card_is_corrected(renumber_the_cards):
    positions = [game.position() for game in sampled_games(6)]
    positions += [stored["position"] for stored in stored_positions()]
    corrected = json.dumps(FIRST_MEMBER.number)
    positions = [p for p in positions if "in_progress" in p and corrected not in json.dumps(p)]
    assert len(positions) > 100
    before = [played_on(position) for position in positions]
    renumber_the_cards()
    assert [played_on(position) for position in positions] == before


def stored_keys(game, position):
    """The game's players, without what a later release adds to the position's keys."""
    return released_part(game.position()["players"], position["players"])


@pytest.mark.parametrize("version", [1, 2])
def test_stored_positions_open_at_the_same_decision(version):
    stats = set()
    for stored in stored_positions(version):
        game = llgym.Game.from_position(stored["position"])
        assert [action.id for action in game.legal_actions()] == stored["legal"]
        assert stored_keys(game, stored["position"]) == stored["position"]["players"]
        stats |= set(game.state.modifier_stats[: game.state.lasting_count])
    assert {Stat.GRANTED, Stat.BASE_NEEDS} <= stats


def with_new_code(match):
    """Puts a new code in front of the one matched, which renumbers all that follow."""
    return f"    ADDED_{match.start()}{match[1]}\n{match[0]}"


# Changes to the source of a later release, as (file, pattern, replacement).
LATER_RELEASE = [
    ("core/opcodes.py", r"^    \w+( = auto\(Family\.(BASIC|QUESTION|ON_CARDS)\))", with_new_code),
    (
        "core/codes.py",
        r"^    \w+( = auto\((Stat|Fact)Family\.(STORED|LISTED|CODED)\))",
        with_new_code,
    ),
    ("core/codes.py", r"^    (?:TOTAL_SCORE|PAY)( = auto\(\))", with_new_code),
    ("core/opcodes.py", r"^(\w*REGISTERS = \d+)", r"\1 + 1"),
    ("cards/compiler/codegen.py", r"\(2, QUERY_REGISTERS\)", r"(3, QUERY_REGISTERS)"),
    (
        "cards/compiler/codegen.py",
        r"^( +)def finish.*",
        r"\g<0>\n\1    self.query or self.add(Op.LOAD)",
    ),
    ("engine/state/record.py", r"^    (legal|values|cards): ", r"    added: I64\n\g<0>"),
    ("engine/state/record.py", r"^assert .*", r""),
    ("engine/policies/network/layout.py", r"^assert .*LOCAL_BYTES", r""),
]
PLAY_ON = """
import json, random, sys, llgym
def trace(position):
    game, rng = llgym.Game.from_position(position, backend="python"), random.Random(0)
    asked = []
    while len(asked) < 4 and not game.done:
        asked.append([game.prompt, *map(str, game.legal_actions())])
        game.step(rng.choice(game.legal_actions()))
    return [asked, game.position()["players"]]
if __name__ == "__main__":
    size = len(bytes(llgym.Game(backend="python")))
    json.dump([size, *map(trace, json.load(sys.stdin))], sys.stdout)
"""


def test_stored_positions_play_on_alike_with_new_opcodes_fields_and_generated_code(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "llgym")
    shutil.copytree(DATA, tmp_path / "data")
    for name, pattern, replacement in LATER_RELEASE:
        file = tmp_path / "llgym" / name
        source, changes = re.subn(pattern, replacement, file.read_text("utf-8"), flags=re.M)
        assert changes, f"{name} no longer has {pattern}"
        file.write_text(source, "utf-8")
    positions = [stored["position"] for stored in stored_positions()]
    later = subprocess.run(
        [sys.executable, "-c", PLAY_ON],
        input=json.dumps(positions),
        cwd=tmp_path,
        env=os.environ | {"LLGYM_CACHE_DIR": str(tmp_path), "PYTHONPATH": str(tmp_path)},
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    size, *traces = json.loads(later.stdout)
    exec(PLAY_ON, today := {"__name__": "today"})
    assert size > record.GAME_BYTES
    assert traces == [today["trace"](position) for position in positions]


def test_each_field_of_the_record_is_stored_or_can_be_done_without():
    worked_out = "aura card lives constants activated listeners remote watched modifier_count"
    worked_out += " first_copies oddly_priced at_lives with_icon icon_twice list_score list_needs"
    scratch = "checksums event event_player event_cards event_detail subjects"
    scratch += " fetch_next fetch_limit"
    of_the_env = "episode turn_limit"
    source = "".join(
        file.read_text("utf-8")
        for file in (PACKAGE / "game" / "positions").glob("*.py")
        if file.name != "version_1.py"
    )
    parts = (
        record.GameState,
        record.Player,
        record.Member,
        record.Trigger,
        record.Choice,
        record.Play,
    )
    fields = {name for part in parts for name, _ in part._fields_}
    fields -= set(f"{worked_out} {scratch} {of_the_env}".split())
    assert fields - set(re.findall(r"\.(\w+)", source)) == set()


@pytest.mark.parametrize("version", [1, 2])
def test_one_changed_letter_in_progress_is_refused_or_changes_nothing(version):
    rng, refused = random.Random(0), 0
    positions = [stored["position"] for stored in stored_positions(version)]
    for position in rng.choices([each for each in positions if "in_progress" in each], k=100):
        text = json.dumps(position["in_progress"])
        at = rng.choice([found.start() for found in re.finditer(r"\w", text)])
        try:
            damaged = json.loads(text[:at] + rng.choice("0123456789Aaz") + text[at + 1 :])
        except ValueError:
            continue
        try:
            game = llgym.Game.from_position(position | {"in_progress": damaged})
        except ValueError as error:
            assert 'Remove "in_progress"' in str(error)
            refused += 1
        else:
            assert game.position() == llgym.Game.from_position(position).position()
    assert refused > 80


def test_a_position_of_version_1_whose_board_was_edited_is_refused():
    position = stored_positions(1)[0]["position"]
    position["players"][0]["deck"].reverse()
    with pytest.raises(ValueError, match="edited or damaged"):
        llgym.Game.from_position(position)


@pytest.mark.parametrize(
    ("script", "opens"),
    [("on enter: discard 1, draw 2", True), ("on enter: draw 1", False)],
)
def test_an_ability_resumes_after_a_correction_that_keeps_its_step(script, opens):
    def with_script(text):
        corrected = dataclasses.replace(FIRST_MEMBER, cost=1, abilities=(text,))
        use_catalogue(Catalogue([corrected, llgym.card(FILLER), llgym.card(COST_4)]))

    try:
        with_script("on enter: discard 1")
        t = Table(hand=[FIRST_MEMBER.number, FILLER, COST_4])
        t.play(FIRST_MEMBER.number)
        position = t.game.position()
        with_script(script)
        if opens:
            game = llgym.Game.from_position(position)
            game.step(game.legal_actions()[0])
            assert len(game.position()["players"][0]["hand"]) == 3
        else:
            with pytest.raises(ValueError, match=f"{FIRST_MEMBER.number} .* rewritten"):
                llgym.Game.from_position(position)
    finally:
        use_catalogue(None)
