"""Compiles a catalogue's scripts, and links them with its facts in the engine's tables."""

import itertools
from dataclasses import replace
from typing import Any, NamedTuple

from llgym.cards.card import FIRST_USER_ID, Card, CardError
from llgym.cards.catalogue import Catalogue
from llgym.cards.compiler.checks import check_code, check_gained, check_holder, home_zones
from llgym.cards.compiler.codegen import JUMPS, Code, Step, generate
from llgym.cards.compiler.dependencies import watches
from llgym.cards.compiler.printed import PrintedTables, check_room
from llgym.cards.language.grammar import TOO_DEEP, ScriptError, has_unknown_word, meaning, parse
from llgym.cards.language.nodes import Do, If, Printed, all_of, steps
from llgym.cards.language.phrases.abilities import Script
from llgym.core.card_tables import (
    MAX_ABILITIES,
    MAX_FILTERS,
    MAX_INSTRUCTIONS,
    MAX_NEEDS,
    Instruction,
)
from llgym.core.codes import (
    COLOUR_COUNT,
    HEART_KINDS,
    NO_LAYER,
    TRACKED_GROUPS,
    Does,
    Fact,
    Kind,
    Layer,
    Stat,
    Trait,
    Zone,
)
from llgym.core.opcodes import EFFECT, FAMILY_BITS, Family, Op
from llgym.core.primitives import each
from llgym.core.records import bit_set
from llgym.utils.messages import Message, placed, reason

USE_COUNTERS = 2
_HEART_STATS = {*range(HEART_KINDS), Stat.HEARTS, Stat.EXTRA_HEARTS, Stat.COLOURS}


class _Placed(NamedTuple):
    script: Script
    body: Code
    address: int
    guard_address: int
    guard: Code
    unpaid_address: int


class Assembler(PrintedTables):
    def __init__(self, catalogue: Catalogue) -> None:
        super().__init__(catalogue)
        self.texts: list[str] = [""]  # by ability id
        self.registers: list[dict[str, int]] = [{}]  # likewise
        self.options: dict[int, tuple[str, ...]] = {}  # by the address after an ASK
        self.steps: dict[int, Step] = {}  # by address, as `Code.steps` has them
        self.filters: dict[Any, tuple[int, Any]] = {}
        self.needs: dict[Any, int] = {}
        self.compiled: dict[tuple[str, bool], _Placed] = {}
        self.gained: list[tuple[Script, str]] = []
        self.gained_ids: dict[str, int] = {}
        self.next_gained = 0
        self.size = 1  # address 0 means no code

    def assemble(self) -> None:
        # Official cards come first, so that adding cards leaves the games under way as they are.
        for official in (True, False):
            cards = [card for card in self.cards.values() if (card.id < FIRST_USER_ID) == official]
            self.next_gained = len(self.texts) + sum(len(card.abilities) for card in cards)
            self.gained = []
            for card in cards:
                self._add_card(card)
            for script, text in self.gained:
                self._add_ability(None, text, script)
        for card in self.cards.values():
            self.add_tags(card)
            self.add_row(card)
        self.add_filters(self.filters.values())

    def try_own_cards(self) -> None:
        """Raise the error of a user's card, without the seconds that the official ones take.

        It leaves the tables unfit for use.
        """

        def reads_well(card: Card) -> bool:
            return not any(has_unknown_word(text, self.vocabulary) for text in card.abilities)

        own = [card for card in self.cards.values() if card.id >= FIRST_USER_ID]
        self.next_gained = len(self.texts) + sum(len(card.abilities) for card in own)
        for card in sorted(own, key=reads_well):
            self._add_card(card)

    def _number(self, item: Any) -> int:
        """The id of something that a script refers to."""
        if isinstance(item, Printed) or item[0] == "tags":
            key = item.key if isinstance(item, Printed) else item
            check_room(len(self.filters) + 1, MAX_FILTERS - 1, "card descriptions")
            return self.filters.setdefault(key, (len(self.filters) + 1, item))[0]
        if item[0] == "group bit":
            if self.groups[item[1]] > TRACKED_GROUPS:
                raise CardError(f"expected one of the first {TRACKED_GROUPS} groups here")
            return 1 << self.groups[item[1]] - 1
        if item[0] == "needs":
            check_room(len(self.needs) + 1, MAX_NEEDS - 1, "changed needs")
            index = self.needs.setdefault(item[1], len(self.needs) + 1)
            for kind, amount in item[1]:
                self.tables.needs[8 * index + kind] = amount
            return index
        _, script, text = item
        if text not in self.gained_ids:
            self.gained_ids[text] = self.next_gained + len(self.gained)
            self.gained.append((script, text))
            body, _ = self._generate(script)  # so that an error names the card that gives it
            check_gained(script, body)
        return self.gained_ids[text]

    def _place(self, code: Code) -> int:
        start = self.size
        self.size += len(code.instructions)
        check_room(self.size, MAX_INSTRUCTIONS, "instructions")
        for offset, (op, who, register, purpose, arg, constant) in enumerate(code.instructions):
            arg += start * (op in JUMPS)
            self.tables.code[start + offset] = Instruction(
                op, who, register, purpose, arg, constant
            )
        self.options |= {start + place: texts for place, texts in code.options.items()}
        self.steps |= {start + place: step for place, step in code.steps.items() if step[0]}
        return start

    def _generate(self, script: Script) -> tuple[Code, Code]:
        body = generate(script.body, script.kinds == Kind.CONSTANT, self._number)
        test = all_of(script.condition, script.trigger)
        if script.events and "subject" not in body.recalled:
            test = If(test, 1)
        guard = generate(test, True, self._number)
        check_code(script, body, guard)
        return body, guard

    def _compile(self, text: str, script: Script | None) -> _Placed:
        key = text, script is None
        if key not in self.compiled:
            script = script or meaning(parse(text, self.vocabulary))
            body, guard = self._generate(script)
            guard_address = 0 if script.condition == script.trigger == 1 else self._place(guard)
            address = self._place(body)
            unpaid = self._place_unpaid(script, body, address)
            self.compiled[key] = _Placed(script, body, address, guard_address, guard, unpaid)
        return self.compiled[key]

    def _place_unpaid(self, script: Script, body: Code, address: int) -> int:
        """A way into an enter ability that goes round its cost, for a card that borrows it."""
        if script.if_unpaid is None or not script.kinds & Kind.ENTER:
            return 0
        onward = Do(Op.JUMP, 0, arg=address + body.declared_at["cost paid"] - self.size)
        way_in = steps(Do(Op.REFRESH), If(script.if_unpaid, onward), Do(Op.DECLINE))
        return self._place(generate(way_in, False, self._number))

    def _add_ability(self, card: Card | None, text: str, script: Script | None = None) -> Code:
        script, body, code, guard_address, guard, unpaid = self._compile(text, script)
        check_room(len(self.texts) + 1, MAX_ABILITIES, "abilities")
        ability = self.tables.abilities[len(self.texts)]
        self.texts.append(text)
        self.registers.append(body.registers)
        if card:
            check_holder(script, [*body.declared["holder"], *guard.declared["holder"]], card.kind)
        ability.card = card.id if card else 0
        ability.code, ability.guard, ability.unpaid = code, guard_address, unpaid
        ability.kinds, ability.events = script.kinds, script.events
        ability.zones, ability.areas = (
            script.zones or home_zones(card.kind if card else "member"),
            script.areas,
        )
        ability.limit = script.limit
        ability.declinable = script.events > 0 and script.limit == 1 and not script.mandatory
        ability.reads, ability.writes = body.reads, body.writes
        ability.set_registers = body.set_registers
        ability.named_registers = (
            0 if script.kinds == Kind.CONSTANT else bit_set(*body.registers.values())
        )
        if card and guard.reads_values:
            self.tables.cards[card.id].value_events |= script.events
        ability.layer = _layer(script, body)
        for bits in body.declared["does"]:
            ability.does |= bits
        # A member that leaves has to enter again, and the count of entries tells the states apart.
        spent = script.limit or ability.does & Does.RETIRES
        ability.repeatable = script.kinds == Kind.ACTIVATED and not spent
        ability.on_state = bool(guard.declared["state"])
        return body

    def _add_card(self, card: Card) -> None:
        self.add_values(card)
        entry = self.tables.cards[card.id]
        entry.first_ability, entry.ability_count = len(self.texts), len(card.abilities)
        limited = 0
        for place, text in enumerate(card.abilities):
            try:
                body = self._add_ability(card, text)
            except RecursionError:
                raise CardError(
                    placed(Message("ability", card=card, nth=place + 1), TOO_DEEP)
                ) from None
            except (ScriptError, CardError) as error:
                at = Message("ability", card=card, nth=place + 1)
                if (column := getattr(error, "column", None)) is not None:
                    at = Message("ability_column", card=card, nth=place + 1, count=column + 1)
                raise CardError(placed(at, reason(error))) from None
            ability = self.tables.abilities[entry.first_ability + place]
            ability.counter = limited * (ability.limit > 0)
            limited += ability.limit > 0
            if limited > USE_COUNTERS:
                raise CardError(f"{card}: expected at most {USE_COUNTERS} limited abilities")
            self._describe(card, entry, place, body)
            entry.surplus_wanted |= self._surplus_wanted(body)

    def _surplus_wanted(self, body: Code) -> int:
        """A byte for each colour: at least the most surplus hearts that an ability asks about."""
        wanted = 0
        for (op, _, _, _, arg, constant), after in itertools.pairwise(body.instructions):
            if op == Op.FACT and 0 <= arg - Fact.SURPLUS < COLOUR_COUNT:
                threshold = after[0] == Op.AT_LEAST and not after[2]
                wanted |= (after[5] if threshold else 127) << 8 * (arg - Fact.SURPLUS)
            elif op == Op.GIVE and arg == Stat.GRANTED:
                text = next(text for text, at in self.gained_ids.items() if at == constant)
                gained = meaning(parse(text, self.vocabulary))
                wanted |= self._surplus_wanted(self._generate(gained)[0])
        return wanted

    def _describe(self, card: Card, entry: Any, place: int, body: Code) -> None:
        """Index an ability on its card, so that the engine finds it without a search."""
        ability = self.tables.abilities[entry.first_ability + place]
        entry.kinds |= ability.kinds
        for kind in each(ability.kinds):
            entry.of_kind[kind] |= 1 << place
        entry.events |= ability.events
        if ability.layer != NO_LAYER:
            entry.layers |= 1 << ability.layer
            entry.in_layer[ability.layer] |= 1 << place
            entry.watches |= watches(body.instructions)
        remote = ability.zones & (1 << Zone.HAND | 1 << Zone.WAITING | 1 << Zone.YELL)
        traits = {
            Trait.CONSTANT: ability.layer != NO_LAYER,
            Trait.ACTIVATED: ability.kinds & Kind.ACTIVATED,
            Trait.LISTENS: ability.events,
            Trait.REMOTE: remote and not ability.kinds & (Kind.AUTO | Kind.ON_PLAY),
            Trait.PLAY_OPTION: ability.kinds & Kind.ON_PLAY,
            Trait.DISCOUNTS: body.declared["discounts"],
        }
        for trait in [trait for trait, holds in traits.items() if holds] + body.declared["trait"]:
            entry.traits |= trait
        for name in ("baton_filter", "substitute_filter", "double_filter"):
            for test in body.declared[name]:
                setattr(entry, name, self._number(test))
        for units in body.declared["units"]:
            self.cards[card.id] = replace(card, units=tuple(dict.fromkeys(card.units + units)))


def _layer(script: Script, body: Code) -> int:
    given = [(op, arg) for op, _, _, _, arg, _ in body.instructions[:-1] if op & EFFECT]
    if script.kinds != Kind.CONSTANT or not given:
        return NO_LAYER
    op, stat = given[0]
    in_success_zone = script.zones == 1 << Zone.SUCCESS
    if op == Op.GIVE_PLAYER or (stat == Stat.SCORE and not in_success_zone):
        return Layer.TOTALS
    if stat in (Stat.SCORE, Stat.SCORE_BONUS, Stat.GRANTED, Stat.LENT):
        return Layer.SCORES_AND_ABILITIES
    if stat in (Stat.COST, Stat.UNIQUE_ANY) or Does.NEEDS in body.declared["does"]:
        return Layer.COSTS_AND_NEEDS
    read = {arg for op, _, _, _, arg, _ in body.instructions if op & FAMILY_BITS == Family.MEASURE}
    if stat == Stat.BLADES and read & _HEART_STATS:
        return Layer.BLADES_BY_HEARTS
    return Layer.HEARTS_AND_RULES
