"""Compiles a catalogue's facts and scripts into the engine's tables."""

import ctypes
from dataclasses import replace
from typing import Any

import numpy as np

from llgym.cards.bytecode import TAGS, Does, Facet, Icon, Kind, Op, Stat, Trait, Zone
from llgym.cards.catalogue import Catalogue
from llgym.cards.facts import COLOURS, YELL_ICONS, Card, CardError
from llgym.cards.features import Row
from llgym.cards.language.abilities import Script
from llgym.cards.language.codegen import JUMPS, Code, generate
from llgym.cards.language.grammar import ScriptError, Vocabulary, meaning, parse
from llgym.cards.language.nodes import If, Printed, all_of
from llgym.cards.tables import (
    CARD_IDS,
    FILTER_BYTES,
    MAX_ABILITIES,
    MAX_FILTERS,
    MAX_INSTRUCTIONS,
    MAX_NEEDS,
    Instruction,
    Tables,
)

MAX_GROUPS = 15
USE_COUNTERS = 2
NO_LAYER = -1
_UNCOMPUTED = ("trait", "baton_filter", "substitute_filter", "units")


class Assembler:
    def __init__(self, catalogue: Catalogue) -> None:
        self.cards = dict(catalogue.by_id)
        self.memory = np.zeros(ctypes.sizeof(Tables), np.uint8)
        self.tables = Tables.from_buffer(self.memory.data)
        self.texts: list[str] = [""]  # by ability id
        self.options: dict[int, tuple[str, ...]] = {}  # by the address after an ASK
        cards = self.cards.values()
        self.groups = _numbered(group for card in cards for group in card.groups)
        self.units = _numbered(unit for card in cards for unit in card.units)
        self.names = _numbered(name for card in cards for name in _names(card))
        _check_room(len(self.groups), MAX_GROUPS, "groups")
        _check_room(len(self.names), CARD_IDS - 1, "names")
        self.vocabulary = Vocabulary(
            [(name, "character") for card in cards for name in card.characters]
            + [(name, "unit") for name in self.units]
            + [(name, "group") for name in self.groups]
        )
        self.filters: dict[Any, tuple[int, Any]] = {}
        self.needs: dict[Any, int] = {}
        self.compiled: dict[tuple[str, bool], tuple[Script, Code, int, int, Code]] = {}
        self.gained: list[tuple[Script, str]] = []
        self.gained_ids: dict[str, int] = {}
        self.next_gained = 1 + sum(len(card.abilities) for card in cards)
        self.size = 1  # address 0 means no code

    def assemble(self) -> None:
        for card in list(self.cards.values()):
            self._add_card(card)
        for script, text in self.gained:
            self._add_ability(None, text, script)
        for card in self.cards.values():
            self._add_tags(card)
            self._add_row(card)
        self._add_filters()

    def _number(self, item: Any) -> int:
        """The id of something that a script refers to."""
        if isinstance(item, Printed) or item[0] == "tags":
            key = item.key if isinstance(item, Printed) else item
            _check_room(len(self.filters) + 1, MAX_FILTERS - 1, "card descriptions")
            return self.filters.setdefault(key, (len(self.filters) + 1, item))[0]
        if item[0] == "group bit":
            return 1 << self.groups[item[1]] - 1
        if item[0] == "needs":
            _check_room(len(self.needs) + 1, MAX_NEEDS - 1, "changed needs")
            index = self.needs.setdefault(item[1], len(self.needs) + 1)
            for kind, amount in item[1]:
                self.tables.needs[8 * index + kind] = amount
            return index
        _, script, text = item
        if text not in self.gained_ids:
            if (
                not script.kinds & (Kind.LIVE_START | Kind.LIVE_SUCCESS | Kind.AUTO)
                or script.events
            ):
                raise ScriptError("expected a live start or live success ability to be gained")
            self.gained_ids[text] = self.next_gained + len(self.gained)
            self.gained.append((script, text))
        return self.gained_ids[text]

    def _place(self, code: Code) -> int:
        start = self.size
        self.size += len(code.instructions)
        _check_room(self.size, MAX_INSTRUCTIONS, "instructions")
        for offset, (op, who, register, purpose, arg, constant) in enumerate(code.instructions):
            arg += start * (op in JUMPS)
            self.tables.code[start + offset] = Instruction(
                op, who, register, purpose, arg, constant
            )
        self.options |= {start + place: texts for place, texts in code.options.items()}
        return start

    def _compile(self, text: str, script: Script | None) -> tuple[Script, Code, int, int, Code]:
        key = text, script is None
        if key not in self.compiled:
            script = script or meaning(parse(text, self.vocabulary))
            body = generate(script.body, script.kinds == Kind.CONSTANT, self._number)
            _check_body(script, body)
            test = all_of(script.condition, script.trigger)
            if script.events and "subject" not in body.recalled:
                test = If(test, 1)
            guard = generate(test, True, self._number)
            guard_address = 0 if test == 1 else self._place(guard)
            self.compiled[key] = script, body, self._place(body), guard_address, guard
        return self.compiled[key]

    def _add_ability(self, card: Card | None, text: str, script: Script | None = None) -> Code:
        script, body, code, guard_address, guard = self._compile(text, script)
        _check_room(len(self.texts) + 1, MAX_ABILITIES, "abilities")
        ability = self.tables.abilities[len(self.texts)]
        self.texts.append(text)
        home = Zone.LIVE if card and card.kind == "live" else Zone.STAGE
        ability.card = card.id if card else 0
        ability.code, ability.guard = code, guard_address
        ability.kinds, ability.events = script.kinds, script.events
        ability.zones, ability.areas = script.zones or 1 << home, script.areas
        ability.limit = script.limit
        ability.declinable = script.events > 0 and script.limit == 1 and not script.mandatory
        ability.reads, ability.writes = body.reads, body.writes
        ability.set_registers = body.set_registers
        ability.guard_reads_values = guard.reads_values
        ability.layer = _layer(script, body)
        for bits in body.declared["does"]:
            ability.does |= bits
        return body

    def _add_card(self, card: Card) -> None:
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
            raise CardError(f"{card}: expected at most 99 hearts and 2 yell icons")
        entry.yell_hearts = int.from_bytes(bytes(icons[: Icon.COLOURLESS]), "little")
        entry.yell_colourless, entry.yell_draws, entry.yell_score = icons[Icon.COLOURLESS :]
        entry.yell_icons = sum(1 << icon for icon, amount in enumerate(icons) if amount)
        entry.groups = sum({1 << self.groups[group] - 1 for group in card.groups})
        entry.traits = Trait.LIVE * (card.kind == "live")
        entry.first_ability, entry.ability_count = len(self.texts), len(card.abilities)
        limited = 0
        for place, text in enumerate(card.abilities):
            try:
                body = self._add_ability(card, text)
            except ScriptError as error:
                at = "" if error.column is None else f", column {error.column + 1}"
                raise CardError(f"{card}, ability {place + 1}{at}: {error}") from None
            ability = self.tables.abilities[entry.first_ability + place]
            ability.counter = limited * (ability.limit > 0)
            limited += ability.limit > 0
            if limited > USE_COUNTERS:
                raise CardError(f"{card}: expected at most {USE_COUNTERS} limited abilities")
            self._describe(card, entry, ability, body)

    def _describe(self, card: Card, entry: Any, ability: Any, body: Code) -> None:
        """Index an ability on its card, so that the engine finds it without a search."""
        entry.kinds |= ability.kinds
        entry.events |= ability.events
        if ability.layer != NO_LAYER:
            entry.layers |= 1 << ability.layer
        remote = ability.zones & (1 << Zone.HAND | 1 << Zone.WAITING | 1 << Zone.YELL)
        traits = {
            Trait.CONSTANT: ability.layer != NO_LAYER,
            Trait.ACTIVATED: ability.kinds & Kind.ACTIVATED,
            Trait.LISTENS: ability.events,
            Trait.REMOTE: remote and not ability.kinds & (Kind.AUTO | Kind.ON_PLAY),
            Trait.PLAY_OPTION: ability.kinds & Kind.ON_PLAY,
        }
        for trait in [trait for trait, holds in traits.items() if holds] + body.declared["trait"]:
            entry.traits |= trait
        for name in ("baton_filter", "substitute_filter"):
            for test in body.declared[name]:
                setattr(entry, name, self._number(test))
        for units in body.declared["units"]:
            self.cards[card.id] = replace(card, units=tuple(dict.fromkeys(card.units + units)))

    def _add_tags(self, card: Card) -> None:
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

    def _add_row(self, card: Card) -> None:
        entry, row = self.tables.cards[card.id], self.tables.rows[card.id].features
        icons = [
            icon for icon, name in enumerate(YELL_ICONS) if name in card.yell and name != "draw"
        ]
        abilities = [
            self.tables.abilities[entry.first_ability + place]
            for place in range(entry.ability_count)
        ]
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
            Row.YELL_HEARTS: [sum(card.yell.values()) - entry.yell_draws - entry.yell_score],
            Row.YELL_DRAWS: [entry.yell_draws],
            Row.YELL_SCORE: [entry.yell_score],
        }
        for start, numbers in values.items():
            row[start : start + len(numbers)] = numbers

    def _add_filters(self) -> None:
        tables = np.zeros((MAX_FILTERS, CARD_IDS), bool)
        tables[0] = True
        for index, item in self.filters.values():
            if isinstance(item, Printed):
                tables[index, [card.id for card in self.cards.values() if item.test(card)]] = True
            else:
                tables[index, self._allowed_tags(*item[1:])] = True
        packed = np.packbits(tables, axis=1, bitorder="little").ravel()
        start = Tables.filters.offset  # type: ignore[attr-defined]
        self.memory[start : start + MAX_FILTERS * FILTER_BYTES] = packed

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


def _check_room(used: int, limit: int, what: str) -> None:
    if used > limit:
        raise CardError(f"the cards need more than {limit} {what}")


def _check_body(script: Script, body: Code) -> None:
    constant = script.kinds == Kind.CONSTANT
    effects = {op for op, *_ in body.instructions if op > Op.END}
    if constant and effects - {Op.GIVE, Op.GIVE_PLAYER}:
        raise ScriptError("expected only gains and rules in a constant ability")
    if not constant and any(body.declared[key] for key in _UNCOMPUTED):
        raise ScriptError("expected `always:` for this effect")
    if constant in body.declared["duration"]:
        raise ScriptError("expected no duration" if constant else "expected `until the live ends`")
    given = {"subject"} if script.events else set()
    if unset := body.recalled - given - {*body.declared["kept"]}:
        word = "`it`" if "subject" in unset else f"`{min(unset)}`"
        raise ScriptError(f"expected an earlier effect for {word} to refer to")


def _layer(script: Script, body: Code) -> int:
    """Scores and abilities; then costs and needs; then hearts, blades and rules; then totals."""
    given = [(op, arg) for op, _, _, _, arg, _ in body.instructions if op > Op.END]
    if script.kinds != Kind.CONSTANT or not given:
        return NO_LAYER
    op, stat = given[0]
    if op == Op.GIVE_PLAYER:
        return 3
    if stat == Stat.SCORE:
        return 0 if script.zones == 1 << Zone.SUCCESS else 3
    if stat in (Stat.GRANTED, Stat.LENT):
        return 0
    return 1 if stat in (Stat.COST, Stat.UNIQUE_ANY) or Does.NEEDS in body.declared["does"] else 2
