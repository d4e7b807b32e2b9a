"""What the integer network knows of a card before any game: its print, and what its script holds.

Nothing here depends on a card's number, so a card that no training saw has features too.
"""

import functools
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from llgym.cards.card import COLOURS, YELL_ICONS
from llgym.cards.catalogue import Catalogue, catalogue
from llgym.cards.compiler.cache import compiled_cards
from llgym.cards.compiler.foresight import instructions_from
from llgym.core.card_tables import Tables
from llgym.core.codes import (
    AREAS,
    HEART_KINDS,
    MAY_PASS,
    Does,
    EnergyJob,
    Event,
    Kind,
    Pick,
    PlayerStat,
    Stat,
    Trait,
    Zone,
)
from llgym.core.opcodes import Op, Who

# The names are written out, so that a code added to the engine changes no feature.
_TIMINGS = ["enter", "live_start", "live_success", "activated", "constant", "auto"]
_EFFECTS = [
    "pays",
    "discards",
    "waits",
    "retires",
    "draws",
    "looks",
    "recovers",
    "mills",
    "hearts",
    "blades",
    "score",
    "needs",
    "energy",
    "hinders",
    "plays",
    "moves",
]
_EVENTS = [
    "enter",
    "move",
    "wait",
    "discard",
    "to_hand",
    "yell",
    "energy_added",
    "resolved",
    "live_success",
]
_TRAITS = ["live", "remote", "cannot_succeed", "double_baton", "play_option"]
_MANNERS = ["present", "conditional", "optional", "limited"]
_UNITS = {"drawn": 2, "seen": 5, "paid": 2, "readied": 2, "given": 2, "yelled": 2, "scored": 1}
_COSTS = (2, 4, 5, 7, 9, 10, 11, 13, 15, 17, 20)
_SCORES = (1, 2, 3, 4, 5, 7)

FEATURES = [
    *("cost", "blades", "score", "hearts", "needs", "needs_any", "needs_colours"),
    *(f"cost_from_{cost}" for cost in _COSTS),
    *(f"score_from_{score}" for score in _SCORES),
    *(f"hearts_{colour}" for colour in COLOURS),
    *("yell_colour", *(f"yell_{icon}" for icon in YELL_ICONS[len(COLOURS) :])),
    *_TRAITS,
    *(f"only_{area}" for area in AREAS),
    *(f"awaits_{event}" for event in _EVENTS),
    *(f"{timing}_{name}" for timing in _TIMINGS for name in (*_MANNERS, *_EFFECTS, *_UNITS)),
]
_COLUMNS = {name: column for column, name in enumerate(FEATURES)}


class CardFeatures(NamedTuple):
    ids: np.ndarray  # of all the cards, ascending
    features: np.ndarray  # a row for each of them


def card_features() -> CardFeatures:
    return _card_features(catalogue())


@functools.lru_cache(maxsize=4)
def _card_features(cards: Catalogue) -> CardFeatures:
    compiled = compiled_cards(cards)
    tables = Tables.from_buffer(compiled.tables.data)
    features = np.zeros((len(cards.by_id), len(FEATURES)), np.float32)
    for row, card in zip(features, cards.by_id, strict=True):
        entry = tables.cards[card]
        described = [_printed(entry)]
        for number in range(entry.first_ability, entry.first_ability + entry.ability_count):
            described.append(_scripted(tables, tables.abilities[number]))
        for name, value in (feature for part in described for feature in part if feature[1]):
            row[_COLUMNS[name]] += value
    return CardFeatures(np.array(list(cards.by_id)), features.clip(-3, 3))


def _bits(codes: Any, names: list[str], bits: int) -> Iterator[str]:
    return (name for name in names if bits & getattr(codes, name.upper()))


def _printed(entry: Any) -> Iterator[tuple[str, float]]:
    values, is_live = list(entry.values), entry.traits & Trait.LIVE
    yield "cost", values[Stat.COST] / 10
    yield "blades", values[Stat.BLADES] / 3
    yield "score", values[Stat.SCORE] / 4
    yield ("needs", entry.hearts / 10) if is_live else ("hearts", entry.hearts / 4)
    yield from ((f"cost_from_{cost}", 0.5 * (values[Stat.COST] >= cost)) for cost in _COSTS)
    yield from ((f"score_from_{score}", 0.5 * (values[Stat.SCORE] >= score)) for score in _SCORES)
    if is_live:
        yield "needs_any", values[Stat.WILD] / 5
        yield "needs_colours", sum(need > 0 for need in values[: len(COLOURS)]) / 3
    for colour, hearts in zip(COLOURS, values, strict=False):
        yield f"hearts_{colour}", hearts / 4
    for icon, name in enumerate(YELL_ICONS):
        yield "yell_colour" if name in COLOURS else f"yell_{name}", entry.yell_icons >> icon & 1
    yield from ((trait, 1) for trait in _bits(Trait, _TRAITS, entry.traits))


def _scripted(tables: Tables, ability: Any) -> Iterator[tuple[str, float]]:
    code = instructions_from(tables, ability.code)
    parts = {
        "present": 1,
        "conditional": bool(ability.guard) or any(step.op == Op.JUMP_UNLESS for step in code),
        "optional": any(map(_can_be_declined, code)),
        "limited": ability.limit > 0,
    } | dict.fromkeys(_bits(Does, _EFFECTS, ability.does), 1)
    amounts = [
        (name, (1 if step.register else step.constant) / _UNITS[name])
        for step in code
        if step.who == Who.YOU and (name := _amount_of(step))
    ]
    for timing in _bits(Kind, _TIMINGS, ability.kinds):
        yield from ((f"{timing}_{name}", value) for name, value in [*parts.items(), *amounts])
    yield from ((f"awaits_{event}", 1) for event in _bits(Event, _EVENTS, ability.events))
    yield from ((f"only_{area}", ability.areas >> bit & 1) for bit, area in enumerate(AREAS))


def _can_be_declined(step: Any) -> bool:
    flag = {Op.ASK: MAY_PASS, Op.CHOOSE: Pick.DECLINABLE}.get(step.op, 0)
    return step.arg & flag != 0


def _amount_of(step: Any) -> str | None:
    """The feature that counts this instruction's value."""
    if step.op == Op.GIVE and (step.arg < HEART_KINDS or step.arg == Stat.NOTED_COLOUR):
        return "given"
    return "seen" if step.op == Op.LOOK else _AMOUNTS.get((step.op, step.arg))


_AMOUNTS = {
    (Op.TAKE, Zone.HAND): "drawn",
    (Op.ENERGY, EnergyJob.PAY): "paid",
    (Op.ENERGY, EnergyJob.READY): "readied",
    (Op.GIVE, Stat.BLADES): "yelled",
    (Op.GIVE, Stat.SCORE): "scored",
    (Op.GIVE_PLAYER, PlayerStat.TOTAL_SCORE): "scored",
}
