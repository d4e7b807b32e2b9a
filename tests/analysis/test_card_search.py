"""Finding cards by their values and abilities."""

import pytest

import llgym
from llgym import CardError, card, find_cards
from tests.support import example_cards as examples

CARDS = llgym.playable_cards()


@pytest.mark.parametrize(
    ("search", "test"),
    [
        ({"group": "muse"}, lambda c: "μ's" in c.groups),
        ({"group": "LIELLA", "kind": "live"}, lambda c: "Liella!" in c.groups and c.kind == "live"),
        ({"unit": "cyaron"}, lambda c: "CYaRon!" in c.units),
        ({"cost": 4}, lambda c: c.cost == 4),
        ({"cost": "２-4"}, lambda c: c.cost in (2, 3, 4)),
        ({"score": "0"}, lambda c: c.score == 0),
        ({"score": "7+"}, lambda c: (c.score or 0) >= 7),
        ({"hearts": 5}, lambda c: sum((c.hearts or c.needs).values()) == 5),
        (
            {"hearts": "pink:2+,blue", "kind": "member"},
            lambda c: c.hearts.get("pink", 0) >= 2 and "blue" in c.hearts,
        ),
        ({"text": "穂乃", "cost": "9+"}, lambda c: "Honoka" in c.name and c.cost >= 9),
        ({"effect": "Success Zone"}, lambda c: "success zone" in c.text),
    ],
)
def test_a_search_finds_just_the_cards_that_fit(search, test):
    assert find_cards(**search) == list(filter(test, CARDS)) != []


def test_a_timing_and_an_effect_belong_to_one_ability():
    found = find_cards(timing="enter", effect="draws")
    assert card(examples.DRAWS_ON_ENTER) in found
    assert not {card(examples.DRAWS_FOR_2), card(examples.MILLS_5)} & set(found)
    assert set(found) < set(find_cards(timing="enter")) & set(find_cards(effect="draws"))
    assert card(examples.BUYS_RED) in find_cards(timing="live start", effect="hearts")


@pytest.mark.parametrize(
    ("search", "message"),
    [
        ({"group": "zz"}, "choose from .*Aqours"),
        ({"timing": "never"}, "choose from enter"),
        ({"cost": "cheap"}, "a number or a range"),
        ({"hearts": "teal:2"}, 'no heart colour matches "teal"'),
    ],
)
def test_a_mistyped_search_says_what_it_takes(search, message):
    with pytest.raises(CardError, match=message):
        find_cards(**search)
