"""Events and questions as values, and what each player may see of them."""

from llgym.game.events import take_aloud
from llgym.game.prompts import question_of
from llgym.scene.events import (
    AbilityBegan,
    Declined,
    EnergyChanged,
    HeartsChecked,
    Moved,
    Played,
    Revealed,
    Witness,
)
from tests.support.example_cards import (
    COST_2,
    COST_4,
    COST_5,
    DRAWS_2_DISCARDS_2,
    DRAWS_FOR_2,
    SCORE_2,
)
from tests.support.play import Table


def events_of(game, kind, card=None, area=None):
    action = next(a for a in game.legal_actions() if (a.kind, a.card, a.area) == (kind, card, area))
    events = []
    take_aloud(game.state, action.id, events.append)
    return events


def seen(events, viewer):
    witness = Witness(viewer)
    for event in events:
        witness.hear(event)
    return witness.take()


def test_a_play_is_its_payment_and_its_arrival():
    game = Table(hand=[COST_4, COST_2]).game
    assert events_of(game, "play", COST_4, "left") == [
        EnergyChanged("pay", 4, player=0),
        Played("left", player=0, cards=[COST_4]),
    ]


def test_a_draw_names_its_card_to_its_owner_alone():
    game = Table(stage=[DRAWS_FOR_2], deck=[COST_5]).game
    events = events_of(game, "activate", DRAWS_FOR_2, "left")
    draw = {"player": 0, "by_ability": True}
    assert seen(events, 0) == seen(events, None) == events
    assert events[2] == Moved(1, "deck", "hand", [1], cards=[COST_5], **draw)
    assert seen(events, 1) == [*events[:2], Moved(1, "deck", "hand", [1], **draw)]


def test_a_secret_ability_shows_only_once_it_does_something():
    began = AbilityBegan("script", secret=True, player=0, cards=[COST_2])
    declined = Declined(player=0, cards=[COST_2])
    its_own, unrelated = (Revealed(player=0, cards=[COST_4], by_ability=b) for b in (True, False))
    assert seen([began, declined, unrelated], 0) == [began, declined, unrelated]
    assert seen([began, declined, unrelated, its_own], 1) == [unrelated, its_own]
    assert seen([began, its_own, its_own], 1) == [began, its_own, its_own]


def test_a_heart_check_sets_the_hearts_against_the_needs():
    game = Table(phase="live_set", hand=[SCORE_2], stage=[COST_5], deck=[COST_2, COST_4]).game
    events = events_of(game, "pick", SCORE_2)
    needs, stage = {"pink": 1, "yellow": 1, "any": 3}, {"pink": 2, "yellow": 1}
    assert [event for event in events if isinstance(event, HeartsChecked)] == [
        HeartsChecked(False, needs, stage, {"yellow": 1}, player=0, cards=[SCORE_2])
    ]


def test_a_question_has_its_card_its_purpose_and_the_picks_so_far():
    t = Table(hand=[DRAWS_2_DISCARDS_2, COST_2], stage=[COST_4], deck=[COST_4, COST_5])
    t.play(DRAWS_2_DISCARDS_2, "left")
    t.pick(COST_5)
    asked = question_of(t.game.state)
    assert (asked.kind, asked.card, asked.purpose) == ("cards", DRAWS_2_DISCARDS_2, "discard")
    assert (asked.count, asked.picked, asked.up_to) == (1, [COST_5], False)
