"""What the engine finds for a whole set of cards is what a look at each card gives."""

import random

import pytest

import llgym
from llgym.cards.card import YELL_ICONS
from llgym.cards.catalogue import catalogue
from llgym.core.codes import SLOTS, Flag, Stat
from llgym.core.opcodes import Op
from llgym.core.primitives import each
from llgym.engine.abilities.queries import filtered, measure, members_with
from llgym.engine.state.card_sets import owned
from llgym.engine.state.lookups import in_table
from llgym.engine.state.printed import costing_less, icon_count, last_copies, printed_score
from llgym.engine.state.stats import stat_of
from llgym.game.records.one_record import tables
from llgym.game.records.soundness.board import dealt_to
from tests.engine.test_observations import rare_games
from tests.support.sampled_games import sampled_games


def sets_of_cards():
    """A player of a random deck, their cards by slot, and a set of from none to all of them."""
    rng = random.Random(0)
    for seed in range(40):
        g = llgym.Game("random", "random", seed=seed).state
        cards = [catalogue().by_id[card] for card in g.players[1].ids]
        for size in (0, 1, 2, 3, 20, SLOTS):
            yield g, cards, sum(1 << slot for slot in rng.sample(range(SLOTS), size))


def test_icons_and_scores_add_up():
    doubled = 0
    for g, cards, slots in sets_of_cards():
        p, held = g.players[1], [cards[slot] for slot in each(slots)]
        for icon, name in enumerate(YELL_ICONS):
            assert icon_count(p, slots, icon) == sum(card.yell.get(name, 0) for card in held)
        assert printed_score(tables(), p, slots) == sum(card.score or 0 for card in held)
        assert p.list_score == sum(card.score or 0 for card in cards)
        assert p.list_needs == sum(sum(card.needs.values()) for card in cards)
        doubled += any(2 in card.yell.values() for card in held)
    assert doubled


@pytest.mark.parametrize("bound", [-3, 0, 1, 4, 5, 30, 500])
def test_the_cards_below_a_cost(bound):
    for g, cards, slots in sets_of_cards():
        cheaper = sum(1 << slot for slot in each(slots) if (cards[slot].cost or 0) < bound)
        assert costing_less(g.players[1], slots, bound) == cheaper


def test_any_copy_leads_to_the_last():
    for g, cards, slots in sets_of_cards():
        last = {card.id: 1 << slot for slot, card in enumerate(cards)}
        assert last_copies(g.players[1], slots) == sum({last[cards[s].id] for s in each(slots)})


def test_a_description_keeps_each_copy_that_meets_it_and_no_other_card():
    db, rng = tables(), random.Random(0)
    for g, cards, slots in sets_of_cards():
        for table in rng.sample(range(100), 5):
            kept = sum(in_table(db, table, cards[slot].id) << slot for slot in each(slots))
            assert filtered(g, db, owned(1, slots), table, 0) == owned(1, kept)


def test_costs_areas_and_flags_are_those_in_play():
    db = tables()
    for game in [*rare_games(), *sampled_games(1)]:
        g = game.state
        for player, p in enumerate(g.players):
            slots = dealt_to(p)
            costs, areas, flags = (
                [stat_of(g, db, player, slot, stat) for slot in each(slots)]
                for stat in (Stat.COST, Stat.AREA_BIT, Stat.FLAGS)
            )
            for op, holds in (Op.WHERE_AT_LEAST, int.__ge__), (Op.WHERE_AT_MOST, int.__le__):
                kept = sum(holds(cost, 9) << slot for slot, cost in enumerate(costs))
                assert measure(g, db, op, owned(player, slots), Stat.COST, 9) == owned(player, kept)
            for stat, values, bits in (
                (Stat.AREA_BIT, areas, 0b101),
                (Stat.FLAGS, flags, Flag.ENTERED),
            ):
                kept = sum(bool(value & bits) << slot for slot, value in enumerate(values))
                assert members_with(p, stat, bits) == kept
