"""Checks that a record's cards, effects and waiting abilities fit together."""

import numpy as np

from llgym.core.card_rows import Row
from llgym.core.card_tables import (
    MAX_ABILITIES,
    MAX_FILTERS,
    MAX_NEEDS,
    ROW_WIDTH,
    CardEntry,
    Tables,
)
from llgym.core.codes import (
    COLOUR_COUNT,
    ICON_KINDS,
    RECOLOUR_STEP,
    SLOTS,
    Fact,
    Kind,
    Place,
    PlayerStat,
    Result,
    Stat,
    StatFamily,
    Trait,
    Zone,
)
from llgym.core.primitives import count
from llgym.core.records import code_names
from llgym.engine.abilities.triggers import subject_of
from llgym.engine.rules.invariants import cards_are_in_place
from llgym.engine.state.card_sets import has, owner_of, slots_of
from llgym.engine.state.knowledge import LogBit, Logged
from llgym.engine.state.packed import ref_owner, ref_slot
from llgym.engine.state.record import (
    GROUPS,
    NO_CARD,
    NOBODY,
    VALUE_LIMIT,
    GameState,
    Player,
    Status,
    TriggerFlag,
)
from llgym.game.records.soundness.ranges import ANY_CARDS, require

_ENTRY = np.dtype(CardEntry)
_TRAITS = {
    "lives": Trait.LIVE,
    "constants": Trait.CONSTANT,
    "activated": Trait.ACTIVATED,
    "listeners": Trait.LISTENS,
    "remote": Trait.REMOTE,
    "oddly_priced": Trait.PLAY_OPTION | Trait.DOUBLE_BATON,
}
_SLOT_BITS = 1 << np.arange(SLOTS)
_STATS = set(code_names(Stat))
_PLACES = {*range(Zone.HELD + 1), Place.TOP, Place.BOTTOM, Place.SHUFFLED_BOTTOM}


def check_board(g: GameState, db: Tables) -> None:
    for p in g.players:
        _check_player(p, db)
    require(g.winner == NOBODY or g.status == Status.OVER, "it has a winner, and is not over")
    require(not g.fault or g.status, "it has a fault, and has not stopped")
    require(g.registers[0] == 0, "register 0 is not empty")
    require(g.fetch_next == g.fetch_limit == 0, "it was copied in the middle of a step")
    require(g.lasting_count <= g.modifier_count, "its effects are miscounted")
    for index in range(g.modifier_count):
        require(_is_modifier(g, db, index), f"effect {index} is none that a card gives")
    triggers = g.triggers[: g.trigger_count]
    dormant = sum(trigger.flags & TriggerFlag.DORMANT != 0 for trigger in triggers)
    require(dormant == g.dormant_count, "its delayed abilities are miscounted")
    for trigger in triggers:
        dealt = dealt_to(g.players[ref_owner(trigger.source)])
        require(
            can_resolve(db, trigger.ability)
            and trigger.repeats
            and has(dealt, ref_slot(trigger.source))
            and are_cards(g, subject_of(g, trigger)),
            "a waiting ability is none that a card has",
        )
    require(all(0 <= cards <= ANY_CARDS for cards in g.subjects), "a subject is no set of cards")
    require(all(_is_event(db, event) for event in g.log if event), "an event is of no known kind")


def dealt_to(p: Player) -> int:
    """The slots that hold a card. A position may have fewer than 60."""
    return (1 << len(p.ids) - p.ids[:].count(0)) - 1


def are_cards(g: GameState, cards: int) -> bool:
    return 0 <= cards <= ANY_CARDS and not slots_of(cards) & ~dealt_to(g.players[owner_of(cards)])


def can_resolve(db: Tables, ability: int) -> bool:
    return db.abilities[ability].code != 0 and db.abilities[ability].kinds != Kind.CONSTANT


def known_cards(db: Tables) -> np.ndarray:
    """Whether each id is a card's."""
    return np.frombuffer(db.rows, np.uint8)[Row.ZONE :: ROW_WIDTH].view(bool)  # type: ignore[call-overload]


def _is_card(db: Tables, card: int) -> bool:
    return db.rows[card].features[Row.ZONE] != 0


def _is_indexed(p: Player, db: Tables) -> bool:
    """Whether all that `index_cards` works out is right. This is many times quicker than it."""
    ids = np.array(p.ids)
    cards = np.frombuffer(db.cards, _ENTRY).take(ids)  # type: ignore[call-overload]
    sets = {name: cards["traits"] & traits for name, traits in _TRAITS.items()}
    sets["at_lives"] = cards["kinds"] & (Kind.LIVE_START | Kind.LIVE_SUCCESS)
    sets["first_copies"] = ids - [-1, *p.ids[:-1]]
    sets["icon_twice"] = cards["icon_twice"]
    slots = np.array(list(sets.values()), bool) @ _SLOT_BITS
    listed = 1 + cards["values"][:, Stat.COST] + cards["hearts"] * (sets["lives"] != 0)
    icons = (cards["yell_icons"] >> np.arange(ICON_KINDS)[:, None] & 1) @ _SLOT_BITS
    lives = cards[sets["lives"] != 0]
    return (
        slots.tolist() == [getattr(p, name) for name in sets]
        and (listed.tolist(), icons.tolist()) == (p.listed[:], p.with_icon[:])
        and (p.list_score, p.list_needs)
        == (lives["values"][:, Stat.SCORE].sum(), lives["hearts"].sum())
    )


def _check_player(p: Player, db: Tables) -> None:
    dealt, ids = dealt_to(p), p.ids[:]
    require(ids[: count(dealt)] == sorted(filter(None, ids)), "its cards are out of order")
    require(_is_indexed(p, db), "its cards are not of the kinds that it says")
    require(cards_are_in_place(p), "a card or an energy is not in exactly one place")
    require(count(p.cards[Zone.DECK]) == p.deck_size, "a card is in the deck twice")
    require(not (p.cards[Zone.LIVE] | p.cards[Zone.SUCCESS]) & ~p.lives, "a member is a live")
    marked = [*p.cards, *p.used, *p.group_cards, p.owner_knows, p.rival_knows, p.seen]
    marked += [1 << slot for slot in p.recent if slot != NO_CARD]
    under = 0
    for member in p.members:
        if member.slot == NO_CARD:
            held = member.under, member.energy, member.flags, member.card, member.base_hearts
            require(not any((*held, *member.values, *member.aura)), "an empty area holds something")
            continue
        require(member.card == ids[member.slot], "a member is not the card in its slot")
        require(_is_card(db, member.base_hearts), "a member has the hearts of no card")
        require(not under & member.under, "a card is under two members")
        under |= member.under
        marked += [member.readied_by, *(1 << slot for slot in member.baton_from if slot >= 0)]
    filled = sum(member.slot != NO_CARD for member in p.members)
    require(filled == count(p.cards[Zone.STAGE]), "a member is in two areas")
    require(not any(slots & ~dealt for slots in marked), "it refers to an empty slot")
    colours = p.rules[PlayerStat.YELL_COLOUR], p.rules[PlayerStat.GIFT_COLOUR]
    require(all(0 <= colour <= COLOUR_COUNT for colour in colours), "a yell has no such colour")
    results = p.history[Fact.RESULT], p.history[Fact.LAST_RESULT]
    require(max(results) <= Result.SUCCEEDED_EXACTLY, "a live has no such result")
    _check_groups(p)


def _check_groups(p: Player) -> None:
    taken = 0
    for group in range(GROUPS):
        places, cards = p.group_places[group], p.group_cards[group]
        fits = not places & (taken | ~p.cards[Zone.DECK]) and count(places) <= count(cards)
        require(fits, "a group of known cards is not in the deck")
        taken |= places


def _is_modifier(g: GameState, db: Tables, index: int) -> bool:
    stat, amount, cards = (
        g.modifier_stats[index],
        g.modifier_amounts[index],
        g.modifier_cards[index],
    )
    if stat not in _STATS or not are_cards(g, cards):
        return False
    if stat == Stat.GRANTED:
        return 0 < amount < MAX_ABILITIES and db.abilities[amount].code != 0
    if stat == Stat.BASE_NEEDS:
        return 0 < amount < MAX_NEEDS
    if stat == Stat.RECOLOURED:
        on_stage = g.players[owner_of(cards)].cards[Zone.STAGE]
        return 0 <= amount < COLOUR_COUNT * RECOLOUR_STEP and not slots_of(cards) & ~on_stage
    if stat == Stat.ENTRANTS_WAIT:
        return 0 <= amount < MAX_FILTERS
    return abs(amount) <= VALUE_LIMIT if stat < StatFamily.CODED else amount >= 0


def _is_event(db: Tables, event: int) -> bool:
    kind, card = event & 7, event >> LogBit.CARD
    origin, destination = event >> LogBit.ORIGIN & 15, event >> LogBit.DESTINATION & 31
    return (
        Logged.NOTHING < kind <= Logged.CHECKED
        and (not card or _is_card(db, card))
        and {origin, destination} <= _PLACES
    )
