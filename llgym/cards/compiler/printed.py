"""Tables what is printed on cards: their numbers, their names and the descriptions they meet."""

import ctypes
from collections.abc import Iterable
from typing import Any

import numpy as np

from llgym.cards.card import COLOURS, YELL_ICONS, Card, CardError
from llgym.cards.catalogue import Catalogue
from llgym.cards.language.grammar import Vocabulary
from llgym.cards.language.nodes import Printed
from llgym.core.card_rows import Row
from llgym.core.card_tables import CARD_IDS, FILTER_BYTES, MAX_FILTERS, Tables
from llgym.core.codes import TAGS, TRACKED_GROUPS, Facet, Stat, Trait, Zone
from llgym.utils.messages import Message, placed

MAX_GROUPS = 255


class PrintedTables:
    def __init__(self, catalogue: Catalogue) -> None:
        self.cards = dict(catalogue.by_id)
        self.memory = np.zeros(ctypes.sizeof(Tables), np.uint8)
        self.tables = Tables.from_buffer(self.memory.data)
        cards = self.cards.values()
        self.groups = _numbered(group for card in cards for group in card.groups)
        self.units = _numbered(unit for card in cards for unit in card.units)
        self.names = _numbered(name for card in cards for name in _names(card))
        check_room(len(self.groups), MAX_GROUPS, "groups")
        check_room(len(self.names), CARD_IDS - 1, "names")
        self.vocabulary = Vocabulary(
            [(name, "character") for card in cards for name in card.characters]
            + [(name, "unit") for name in self.units]
            + [(name, "group") for name in self.groups]
        )

    def add_values(self, card: Card) -> None:
        entry = self.tables.cards[card.id]
        hearts = card.hearts or card.needs
        for stat, name in enumerate((*COLOURS, "any")):
            entry.values[stat] = hearts.get(name, 0)
        entry.values[Stat.BLADES] = card.blades or 0
        entry.values[Stat.COST] = card.cost or 0
        entry.values[Stat.SCORE] = card.score or 0
        entry.hearts = sum(hearts.values())
        icons = [card.yell.get(name, 0) for name in YELL_ICONS]
        if entry.hearts > 99 or sum(icons) > 2:
            raise CardError(placed(card, Message("over_icons")))
        entry.icon_twice = 2 in icons
        entry.yell_icons = sum(1 << icon for icon, amount in enumerate(icons) if amount)
        numbers = {self.groups[group] for group in card.groups}
        entry.groups = sum(1 << number - 1 for number in numbers if number <= TRACKED_GROUPS)
        entry.traits = Trait.LIVE * (card.kind == "live")

    def add_tags(self, card: Card) -> None:
        parts = [name for name in self.names if name in card.name] if card.kind == "live" else []
        facets = {
            Facet.NAME: [self.names[name] for name in _names(card)],
            Facet.GROUP: [self.groups[group] for group in card.groups],
            Facet.UNIT: [self.units[unit] for unit in card.units],
            Facet.NAME_PARTS: [self.names[name] for name in parts],
        }
        for facet, tags in facets.items():
            if len(tags) > TAGS:
                raise CardError(f"{card}: expected at most {TAGS} names, groups or units")
            self.tables.tags[card.id].tags[facet * TAGS : facet * TAGS + len(tags)] = tags

    def add_row(self, card: Card) -> None:
        entry, row = self.tables.cards[card.id], self.tables.rows[card.id].features
        icons = [
            icon for icon, name in enumerate(YELL_ICONS) if name in card.yell and name != "draw"
        ]
        abilities = [
            self.tables.abilities[entry.first_ability + place]
            for place in range(entry.ability_count)
        ]
        draws, scores = card.yell.get("draw", 0), card.yell.get("score", 0)
        values = {
            Row.ZONE: [1 + Zone.DECK],
            Row.CARD_ID: divmod(card.id, 256),
            Row.IS_LIVE: [card.kind == "live"],
            Row.COST_OR_SCORE: [card.cost or card.score or 0],
            Row.BLADES: [card.blades or 0],
            Row.YELL: [(icons[0] + 1 if icons else 0) + 16 * ("draw" in card.yell)],
            Row.HEARTS: entry.values[:8],
            Row.KEYWORDS: [entry.kinds >> kind & 1 for kind in range(7)],
            Row.EFFECTS: [any(a.does >> does & 1 for a in abilities) for does in range(16)],
            Row.GROUP: [self.groups[group] for group in card.groups[:1]],
            Row.UNIT: [min(self.units[unit], 255) for unit in card.units[:1]],
            Row.GROUP_COUNT: [len(card.groups)],
            Row.ABILITY_COUNT: [len(card.abilities)],
            Row.HEART_TOTAL: [entry.hearts],
            Row.YELL_HEARTS: [sum(card.yell.values()) - draws - scores],
            Row.YELL_DRAWS: [draws],
            Row.YELL_SCORE: [scores],
        }
        for start, numbers in values.items():
            row[start : start + len(numbers)] = numbers

    def add_filters(self, filters: Iterable[tuple[int, Any]]) -> None:
        start = Tables.filters.offset  # type: ignore[attr-defined]
        tables = self.memory[start : start + MAX_FILTERS * FILTER_BYTES].reshape(MAX_FILTERS, -1)
        tables[0] = 0xFF
        for index, item in filters:
            passing = np.zeros(CARD_IDS, bool)
            if isinstance(item, Printed):
                passing[[card.id for card in self.cards.values() if item.test(card)]] = True
            else:
                passing[self._allowed_tags(*item[1:])] = True
            tables[index] = np.packbits(passing, bitorder="little")

    def _allowed_tags(self, asked: tuple[str, ...], facet: int) -> Any:
        """The tags by which cards of a description count: its own, where it lists some."""
        known = {Facet.NAME: self.names, Facet.GROUP: self.groups, Facet.UNIT: self.units}[facet]
        if listed := [known[tag] for tag in asked if tag in known]:
            return listed
        if facet != Facet.NAME or not asked:
            return slice(None)
        # A card of several groups lists them in the order of its characters.
        return [
            self.names[name]
            for card in self.cards.values()
            for place, name in enumerate(_names(card))
            if set(asked)
            & {*card.units, *(card.groups[place:][:1] if _mixed(card) else card.groups)}
        ]


def _mixed(card: Card) -> bool:
    return len(card.groups) == len(card.characters)


def _names(card: Card) -> tuple[str, ...]:
    return card.characters or (card.name,)


def _numbered(items: Any) -> dict[str, int]:
    return {item: number for number, item in enumerate(dict.fromkeys(items), 1)}


def check_room(used: int, limit: int, what: str) -> None:
    if used > limit:
        raise CardError(f"the cards need more than {limit} {what}")
