"""A language is one table: it has words for everything, and no word comes from anywhere else."""

import random
import re

import pytest

import llgym
from llgym.core.codes import PLACES, EnergyJob, Purpose
from llgym.core.records import code_names
from llgym.engine.state.record import Prompt
from llgym.game.actions import ZONES, legal_ids, meaning_of
from llgym.game.narrator import Narrator
from llgym.game.telling import board_text
from llgym.scene.events import Ended, EnergyChanged, Event, Judged, Moved
from llgym.text import words as words_module
from llgym.text.narration import seat_names
from llgym.text.prompts import answer_text
from llgym.text.words import ENGLISH, Words
from tests.support.sampled_games import sampled_games

REAL_ZONES = [ZONES[zone] for zone in range(PLACES)]
NAMES = {
    "event": [
        kind.__struct_config__.tag
        for kind in Event.__subclasses__()
        if kind not in (Moved, EnergyChanged, Judged, Ended)  # by destination, job and reason
    ],
    "question": [name for code, name in code_names(Prompt).items() if code != Prompt.NONE],
    "purpose": code_names(Purpose).values(),
    "energy_job": code_names(EnergyJob).values(),
    "zone": REAL_ZONES,
    "origin": REAL_ZONES,
}


@pytest.mark.parametrize("section", NAMES)
@pytest.mark.parametrize("path", sorted(words_module.LANGUAGES.iterdir()), ids=lambda p: p.stem)
def test_every_name_has_words(path, section):
    missing = set(NAMES[section]) - words_module._table(path.stem)[section].keys()
    assert not missing, f"add these to [{section}] of {path.name}"


def test_another_table_leaves_no_english(monkeypatch):
    def translated(entry):
        if isinstance(entry, dict):
            return {key: translated(value) for key, value in entry.items()}
        entry = re.sub(r"\{.*?\}|[A-Za-z]+", lambda m: m[0] if "{" in m[0] else "語", entry)
        return entry.replace("{script}", "能力")

    table = translated(words_module._table("en"))
    table["card"] |= {"name": "名", "in_full": "{name}"}
    monkeypatch.setattr(words_module, "_table", lambda language: table)
    words, rng, texts = Words("other"), random.Random(0), []
    for game in sampled_games(12):
        g, narrator = game.state, Narrator(None, words)
        narrator.tell(game, rng.choice(legal_ids(g)))
        texts += [line.told(seat_names(0, words), words) for line in narrator.take()]
        texts += [board_text(game.state, viewer, words) for viewer in (0, 1)]
        meanings = [meaning_of(g, action) for action in legal_ids(g)]
        texts += [answer_text(meaning, words) for meaning in meanings if not meaning.script]
    assert len(set(texts)) > 100
    assert [text for text in texts if re.search("[A-Za-z]", text)] == []


def test_a_name_is_its_language_s_choice(monkeypatch):
    card = next(card for card in llgym.playable_cards() if card.name_ja != card.name)
    assert ENGLISH.names([card.number] * 2) == f"{card.name} x2"
    monkeypatch.setitem(words_module._table("en")["card"], "name", "{name_ja}")
    assert ENGLISH.name(card.number) == card.name_ja
