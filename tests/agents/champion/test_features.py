"""What the integer network is told about a decision, on made-up cards that no training saw."""

import pytest

import llgym
from llgym.agents.champion.cards import FEATURES, card_features
from llgym.core.card_tables import SURE
from llgym.engine.menu import features
from llgym.engine.menu.options import describe_option
from llgym.engine.menu.outlook import growth
from llgym.engine.menu.situation import describe_situation
from llgym.game.records.one_record import tables
from tests.cards.language.own_cards import playing_with, scripted
from tests.support.play import Table


def named(record, parts):
    """The inputs that are not 0, as `part.field`. A field of several values gives its first."""
    found = {}
    for part, fields in parts.items():
        values, at = getattr(record, part), 0
        for field in fields:
            found[f"{part}.{field.name}"], at = values[at], at + field.size
    return {name: value for name, value in found.items() if value}


def inputs(game):
    """The situation's inputs, and each legal action's."""
    work, before = features.Workspace(), bytes(game)
    describe_situation(work, game.state, tables())
    options = {}
    for action in game.legal_actions():
        describe_option(work, game.state, tables(), action.id)
        options[action] = named(work.option, features.OPTION_FIELDS)
    assert bytes(game) == before
    return named(work.situation, features.SITUATION_FIELDS), options


def table(**keys):
    return Table(
        **{"deck": ["F"] * 20, "filler": 0, "them": {"deck": ["F"] * 9, "filler": 0}} | keys
    )


def option(t, words):
    (found,) = [changes for action, changes in inputs(t.game)[1].items() if words in str(action)]
    return found


# A script on a member of cost 5, a set-up, and what playing it in the center must change.
PLAYS = [
    ("on enter: draw 2, discard 1", {}, {"tally.drawn": 2, "tally.discarded": 1, "tally.hand": 0}),
    ("on enter: if you have a Moons member, draw 1", {}, {"tally.drawn": 0}),
    ("on enter: if you have a Moons member, draw 1", {"stage": ["C"]}, {"tally.drawn": 1}),
    ("on enter, left: draw 1", {}, {"tally.drawn": 0}),
    ("on enter: ready 2 energy", {}, {"tally.energy": -3}),
    ("on enter: ready 2 energy", {"stage": [None, "B"]}, {"tally.energy": 0, "about.cost": 1}),
    ("on enter: add 1 waiting energy", {"energy": 6}, {"tally.all_energy": 1}),
    ("on enter: wait this", {}, {"about.blades": 0}),
    ("always: this gains 2 [blade]", {}, {"about.blades": 3}),
    (
        "on live start: may pay 1 energy: this gains [red] until the live ends",
        {},
        {"about.hearts": 2, "about.later": -1, "tally.energy": -5},
    ),
    (
        "on live start: may pay 1 energy: this gains [red] until the live ends",
        {"energy": 5},
        {"about.hearts": 1, "about.later": 0},
    ),
    (
        "on enter: take 1 live from your waiting room",
        {"waiting_room": ["L", "A"]},
        {"tally.recovered": 1, "outlook.lives": 1, "outlook.best_chance": SURE},
    ),
    (
        "on enter: look at top 4, take 1 live, discard the rest",
        {"deck": ["L", *"F" * 7]},
        {"tally.looked": 4, "tally.found_lives": 4, "outlook.lives": 0},
    ),
]


@pytest.fixture(scope="module")
def made_up():
    scripts = [script for script, _, _ in PLAYS] + [
        "when this goes from the stage to the waiting room: ready 2 energy",
        "live on live start: this gets +1 score",
        "on live start: choose a colour, this gains 1 heart of that colour until the live ends",
        "on enter: reveal 1 at random from your opponent's hand",
    ]
    with playing_with([scripted(script, index) for index, script in enumerate(scripts)]):
        yield [f"X{index}" for index in range(len(scripts))]


@pytest.mark.parametrize("index", range(len(PLAYS)))
def test_a_play_is_described_by_what_its_script_would_do(made_up, index):
    _, setup, changes = PLAYS[index]
    found = option(table(hand=[made_up[index], "G"][: 1 + (index == 0)], **setup), "center")
    assert {name: found.get(name, 0) for name in changes} == changes


def test_a_baton_touch_counts_the_ability_of_the_member_that_leaves(made_up):
    t = table(hand=["C"], stage=[None, made_up[-4]])
    assert option(t, "center")["tally.energy"] == -(9 - 5) + 2


def test_a_live_counts_with_its_own_ability(made_up):
    t = table(hand=[made_up[-3], "M"], stage=["A", "B"], phase="live_set")
    easy, hard = option(t, "Extra"), option(t, "Hello Again")
    assert (easy["about.set_chance"], easy["about.set_score"]) == (SURE, 3)
    assert "about.set_chance" not in hard and hard["about.live_margin"] == -2


def test_each_answer_is_described_by_the_rest_of_the_script(made_up):
    t = table(stage=[made_up[-2], "C"], live_zone=["M"], phase="live_set", deck=["F"] * 20)
    t.game.state.players[0].members[1].values[0] = 0  # a second pink heart is lacking
    t.game.state.players[0].members[1].values[4] = 3
    t.go_to("yell")
    assert option(t, "pink")["outlook.set_chance"] == SURE
    assert "outlook.set_chance" not in option(t, "blue")


def test_a_script_that_reads_hidden_cards_is_not_previewed(made_up):
    first = [tables().cards[llgym.card(number).id].first_ability for number in made_up]
    assert [tables().foreseeable[at] for at in first] == [True] * (len(made_up) - 1) + [False]


def test_a_card_is_known_by_its_script(made_up):
    ids, described = card_features()
    row = dict(zip(FEATURES, described[ids == llgym.card(made_up[0]).id][0], strict=True))
    assert (row["cost"], row["enter_drawn"], row["enter_discards"]) == (0.5, 1, 1)
    assert not any(value for name, value in row.items() if name.startswith("live_start"))


@pytest.mark.parametrize(
    ("hand", "stage", "energy", "most"),
    [
        ([2], (0, 0, 0), 4, 2),
        ([2, 2], (0, 0, 0), 4, 4),
        ([4, 9], (2, 4, 0), 7, 7),
        ([9], (2, 2, 2), 6, 0),
    ],
)
def test_growth_plays_each_card_once(hand, stage, energy, most):
    once, twice = (sum({1 << cost for cost in hand if hand.count(cost) > n}) for n in (0, 1))
    assert growth(once, twice, *stage, energy) == most
