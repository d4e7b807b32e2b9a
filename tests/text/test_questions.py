"""Every question says what is being decided, and every answer what it does."""

import re

import numpy as np
import pytest
from msgspec.structs import replace

import llgym
from llgym.agents.records import column
from llgym.cards.catalogue import official
from llgym.cards.compiler.cache import compiled_cards
from llgym.core.opcodes import FAMILY_BITS, Family
from llgym.core.records import code_names
from llgym.engine.state.record import Prompt
from llgym.game.actions import legal_ids, meaning_of
from llgym.game.prompts import question_of
from llgym.game.records.one_record import tables
from llgym.scene.prompts import Question
from llgym.text.prompts import answer_text, question_text
from llgym.text.scripts import script_text
from llgym.text.words import ENGLISH, Words, language_names
from tests.support.example_cards import COST_2, COST_4, COST_5, COST_9, SCORE_1, SCORE_2, SCORE_3
from tests.support.play import Table

# The questions that their bare wording explains, given the card and the ability that ask.
PLAIN = {"main", "trigger", "which_activated", "which_trigger", "use_trigger", "surplus"}
PLAIN |= {"option", "colour", "player", "number", "energy"}


@pytest.fixture(scope="module")
def decisions():
    """One decision for each place in a script, or in the rules, that seeded games stop at."""
    decks = "random", "constructed"
    games = llgym.GameBatch(llgym.Game("random", decks[n % 2], seed=n) for n in range(400))
    heuristic, rng, found = llgym.agent("heuristic"), np.random.default_rng(0), {}
    while not games.done.all():
        records, masks = games.snapshot(), games.action_masks()
        fields = (column(records, name).tolist() for name in ("prompt", "purpose", "pc", "step"))
        for index, place in enumerate(zip(*fields, strict=True)):
            if place[0] and place not in found:
                found[place] = games[index]
        wild = (rng.random(masks.shape) * masks).argmax(1)
        games.step(np.where(rng.random(len(masks)) < 0.3, wild, heuristic.act_batch(records)))
    assert {place[0] for place in found} == code_names(Prompt).keys() - {Prompt.NONE}
    return list(found.values())


def answers(game, words=ENGLISH):
    return [answer_text(meaning_of(game.state, id), words) for id in legal_ids(game.state)]


def test_every_question_of_every_script_knows_its_part_of_the_script():
    steps = compiled_cards(official()).steps
    asking = [
        at for at, each in enumerate(tables().code) if each.op & FAMILY_BITS == Family.QUESTION
    ]
    assert len(asking) > 500 and all(steps[str(at + 1)][0] for at in asking)


@pytest.mark.parametrize("language", language_names())
def test_no_question_is_generic_and_no_two_answers_read_alike(decisions, language):
    words = Words(language)
    for game in decisions:
        asked = question_of(game.state)
        text = question_text(asked, words)
        if game.state.pc or game.state.play.step:
            assert words.card(asked.card) in text
        if game.state.pc:
            assert asked.step in asked.script and script_text(asked.script, words) in text
            assert asked.step or asked.kind == "use_trigger"
        bare = Question(asked.kind, count=asked.count, up_to=asked.up_to, over=asked.over)
        generic = question_text(replace(asked, card=None), words) == question_text(bare, words)
        assert not generic or asked.kind in PLAIN, text
        assert asked.about or asked.kind not in ("area", "deck_end"), text
        assert asked.whose or asked.kind != "cards", text
        texts = answers(game, words)
        assert len(set(texts)) == len(texts), texts
        assert not any(re.search(r"None|^(option |効果)\d", each) for each in [text, *texts])


def test_what_is_asked_is_the_same_whatever_the_hidden_cards_are(decisions):
    for game in decisions:
        twin = game.determinize(game.to_move, seed=1)
        assert (twin.prompt, sorted(answers(twin))) == (game.prompt, sorted(answers(game)))


def test_a_formation_change_names_each_member_in_turn():
    t = Table(hand=["PL!HS-bp2-006"], stage=[COST_2, COST_9, COST_4], energy=12)
    t.play("PL!HS-bp2-006", "center")
    assert 'will you "formation change"?' in t.game.prompt
    t.yes()
    assert t.game.prompt.endswith(f"where to move {ENGLISH.card(COST_2)} in your left area.")
    assert answers(t.game)[2] == f"your right area, where {ENGLISH.card(COST_4)} is now"
    t.choose("right")
    assert question_of(t.game.state).about == "PL!HS-bp2-006"


def test_a_lower_price_and_a_baton_touch_have_their_amounts():
    cards = {"hand": ["PL!N-bp7-011"], "stage": [COST_5], "waiting_room": [COST_2]}
    game = Table(**cards, energy=12).game
    game.step(next(action for action in game.legal_actions() if action.area == "left"))
    cost = "shuffle all members in your waiting room under the deck"
    assert f'will you "{cost}", to lower its price from 13 to 11 energy' in game.prompt
    assert answers(game) == ["decline (13 energy to pay)", f"yes, {cost} (11 energy to pay)"]
    game.step(1)
    assert "to pay 6 energy in place of 11?" in game.prompt
    game.step(1)
    assert game.state.players[0].energy[0] == 12 - 6


def test_a_pick_from_the_other_players_pile_says_so():
    t = Table(hand=["PL!SP-bp2-011"], waiting_room=[SCORE_1, SCORE_2, SCORE_3], energy=12)
    t.play("PL!SP-bp2-011")
    t.pick(SCORE_1, SCORE_2)
    assert t.game.prompt.startswith("Their ")
    assert t.game.prompt.endswith('1 card from their waiting room, for "chooses 1 of them".')


def test_an_optional_step_names_the_card_that_it_calls_it(decisions):
    asked = [question_of(game.state) for game in decisions]
    about_it = [q for q in asked if q.kind == "yes_no" and re.match(r"\w+ it\b", q.step)]
    assert len(about_it) > 3
    assert all(question_text(q).count(ENGLISH.card(q.about)) for q in about_it)


def test_setting_cards_says_what_they_are_for():
    game = Table(phase="live_set", hand=[SCORE_1, COST_2]).game
    assert "draw a card for each" in game.prompt and "Lives among them" in game.prompt
    assert answers(game)[0] == "set no cards this turn"
