"""Lays out a position's readable keys as a game record, and checks that they fit together."""

from collections.abc import Iterator
from typing import Annotated, Any, TypeVar

from llgym.cards.card import COLOURS, Card
from llgym.core.codes import (
    ALL_SLOTS,
    AREAS,
    ENERGY_CARDS,
    RECOLOUR_STEP,
    SLOTS,
    Fact,
    Flag,
    PlayerStat,
    Stat,
    Zone,
)
from llgym.core.primitives import count, each
from llgym.engine.abilities.continuous import refresh_values
from llgym.engine.abilities.triggers import enqueue
from llgym.engine.rules.decisions import take_pick
from llgym.engine.rules.setup import clear_game, index_cards
from llgym.engine.rules.stage import reset_member, set_base
from llgym.engine.rules.turn import take_step
from llgym.engine.rules.zones import refresh_if_empty
from llgym.engine.state.card_sets import owned, slots_of
from llgym.engine.state.chance import mix
from llgym.engine.state.knowledge import hidden_cards, rehomed, whole_groups
from llgym.engine.state.limits import saturated
from llgym.engine.state.lookups import count_use
from llgym.engine.state.modifiers import add_lasting_modifier
from llgym.engine.state.packed import action_id
from llgym.engine.state.record import GAME_BYTES, PICK_BLOCK, Energy, GameState, Step, TriggerFlag
from llgym.game.positions import schema
from llgym.game.positions import vocabulary as words
from llgym.game.positions.checking import card_at, converted, one_of, refuse, within
from llgym.game.positions.log import read_event
from llgym.game.positions.references import read_ability, read_needs
from llgym.game.records.one_record import tables
from llgym.utils.messages import Message

T = TypeVar("T")
# By area: a member's card, the keys of its state, and where in the position those are.
Stage = dict[int, tuple[Card, schema.Member, str]]

_FRESH_KEY = 0x243F6A8885A308D3


def read_keys(keys: schema.Position, seed: int) -> bytearray:
    record = bytearray(GAME_BYTES)
    g = GameState.from_buffer(record)
    clear_game(g, _FRESH_KEY)
    if keys.shuffles:
        key, draws = keys.shuffles.split(":")
        g.key, g.draws = int(key, 16), int(draws)
    g.key ^= mix(seed)  # before an empty deck is refreshed; seed 0 changes nothing
    g.turn, g.step, g.first = keys.turn, words.PHASE_STEPS[keys.phase], keys.first_player
    g.to_move = g.first if keys.to_move is None else keys.to_move
    g.actor = g.first if g.step == Step.SUCCESS else g.to_move
    g.activations, g.tries[: len(keys.tries)] = keys.activations, keys.tries
    g.noted_colour = COLOURS.index(keys.last_colour)
    g.log[: len(keys.events)] = [
        read_event(*entry) for entry in _each(keys.events, "position.events")
    ]
    mid_step = keys.in_progress is not None
    sides = [_Side(g, at, side or schema.Side(), mid_step) for at, side in enumerate(keys.players)]
    for player in range(2):
        refresh_if_empty(g, tables(), player)
    g.needs_check = 1
    refresh_values(g, tables())
    if g.fault:
        refuse("position", Message("over_effects"))
    if keys.picked and not mid_step:
        sides[g.actor].repeat_picks(keys.picked)
    return record


def _each(items: list[T], where: str) -> Iterator[tuple[T, str]]:
    return ((item, f"{where}[{index}]") for index, item in enumerate(items))


class _Side:
    """Reads one player's keys into the record."""

    def __init__(self, g: GameState, player: int, keys: schema.Side, mid_step: bool) -> None:
        self.g, self.player, self.keys = g, player, keys
        self.where = f"position.players[{player}]"
        self.p = g.players[player]
        self.db = tables()
        stage = self.find_members()
        # Only a step in progress can hold cards aside.
        self.place_cards(stage, Zone.HELD if mid_step else Zone.WAITING)
        for area, (_, state, where) in stage.items():
            self.read_member(area, state, where)
        self.read_energy()
        self.read_knowledge()
        self.read_history()
        self.read_effects()

    def listed(self, key: str) -> list[tuple[Any, str]]:
        """The entries of a list, each with its place in the position."""
        return list(_each(getattr(self.keys, key), f"{self.where}.{key}"))

    def find_members(self) -> Stage:
        if len(self.keys.stage) not in (0, 3):
            refuse(f"{self.where}.stage", Message("three_areas"))
        unmatched = dict(self.keys.stage_state)
        stage: Stage = {}
        for area, (entry, where) in enumerate(self.listed("stage")):
            if isinstance(entry, schema.Member):
                number = entry.card or refuse(where, Message("missing_key", key="card"))
                stage[area] = card_at(number, f"{where}.card", ["member"]), entry, where
            elif entry is not None:
                card = card_at(entry, where, ["member"])
                state = unmatched.pop(AREAS[area], schema.Member())
                stage[area] = card, state, f"{self.where}.stage_state.{AREAS[area]}"
                if state.card is not None:
                    refuse(stage[area][2], Message("card_in_stage"))
        for name in unmatched:
            where = f"{self.where}.stage_state.{name}"
            refuse(where, Message("empty_area"))
        return stage

    def place_cards(self, stage: Stage, zone_of_held: int) -> None:
        """Give each card a slot, in id order, and put it in its zone."""
        p = self.p
        # Each card with its zone, and its area or its depth in the deck.
        listed = [(card, Zone.STAGE, area) for area, (card, _, _) in stage.items()]
        for area, (_, state, where) in stage.items():
            under = _each(state.under, f"{where}.under")
            listed += [(card_at(*entry), Zone.UNDER, area) for entry in under]
        for key, zone in (words.ZONES | {"held": zone_of_held}).items():
            kinds = ["live"] if zone in (Zone.LIVE, Zone.SUCCESS) else ["member", "live"]
            listed += [(card_at(*entry, kinds), zone, 0) for entry in self.listed(key)]
        deck = [(card_at(*entry), Zone.DECK, at) for at, entry in enumerate(self.listed("deck"))]
        known = self.depths("known_deck")
        listed += sorted(deck, key=lambda entry: entry[2] not in known)
        if len(listed) > SLOTS:
            refuse(self.where, Message("over_slots", limit=SLOTS, count=len(listed)))

        ids = sorted(card.id for card, _, _ in listed)
        p.ids[: len(ids)] = ids
        index_cards(self.db, p)
        orders = {card.id: list(range(ids.count(card.id))) for card, _, _ in listed}
        for number, places in self.keys.copy_order.items():
            order = [place - 1 for place in places]
            card = card_at(number, f"{self.where}.copy_order")
            if sorted(order) == orders.get(card.id):  # otherwise copies were added or removed
                orders[card.id] = order
        p.deck_size = len(deck)
        numbered = []
        for card, zone, place in listed:
            slot = ids.index(card.id) + orders[card.id].pop(0)
            numbered.append((card.number, slot))
            p.cards[zone] |= 1 << slot
            if zone == Zone.STAGE:
                p.members[place].slot = slot
            elif zone == Zone.UNDER:
                p.members[place].under |= 1 << slot
            elif zone == Zone.DECK:
                p.deck[len(deck) - 1 - place] = slot
        self.copies = words.Copies(numbered)

    def depths(self, key: str) -> set[int]:
        return {within(depth, 0, len(self.keys.deck) - 1, at) for depth, at in self.listed(key)}

    def slot(self, name: str, where: str, among: int = ALL_SLOTS, place: str = "cards") -> int:
        number, _, copy = name.partition("#")
        card = card_at(number, where)
        slot = self.copies.first(card.number, among)
        if copy:
            slots = enumerate(self.copies.slots.get(card.number, []), 1)
            slot = next((slot for at, slot in slots if str(at) == copy and among >> slot & 1), None)
        if slot is None:
            refuse(where, Message("no_such_copy", card=card, place=place))
        return slot

    def slots(
        self, names: list[str], where: str, among: int = ALL_SLOTS, place: str = "cards"
    ) -> int:
        found = 0
        for entry in _each(names, where):
            found |= 1 << self.slot(*entry, among & ~found, place)
        return found

    def read_member(self, area: int, state: schema.Member, where: str) -> None:
        p, member = self.p, self.p.members[area]
        reset_member(self.db, p, member)
        member.flags = sum(bit for key, bit in words.MEMBER_FLAGS.items() if getattr(state, key))
        member.energy = state.energy_under
        member.moved_by = _groups(state.moved_by, f"{where}.moved_by")
        member.readied_by = self.slots(state.readied_by, f"{where}.readied_by")
        member.baton_cost = state.baton_cost
        replaced = self.slots(state.baton_from, f"{where}.baton_from", ALL_SLOTS ^ 1 << member.slot)
        member.baton_from[: count(replaced)] = list(each(replaced))
        bases = {Stat.BASE_BLADES: state.base_blades, Stat.BASE_COST: state.base_cost}
        if state.base_hearts is not None:
            source = card_at(state.base_hearts, f"{where}.base_hearts", ["member"])
            bases[Stat.BASE_HEARTS] = source.id
        if state.base_colour is not None:
            bases[Stat.BASE_COLOUR] = COLOURS.index(state.base_colour)
        for stat, value in bases.items():
            if value is not None:
                set_base(self.db, p, 1 << member.slot, stat, value)
        for name, amount in state.gained.items():
            stat = words.GAINS[name]
            member.values[stat] = saturated(member.values[stat] + amount)

    def read_energy(self) -> None:
        p, keys = self.p, self.keys
        p.energy_deck -= sum(member.energy for member in p.members)
        if p.energy_deck < 0:
            refuse(self.where, Message("over_energy", limit=ENERGY_CARDS))

        def up_to(most: int, key: str) -> int:
            given = getattr(keys, key)
            return most if given is None else within(given, 0, most, f"{self.where}.{key}")

        total = up_to(p.energy_deck, "energy")
        frozen = up_to(total, "frozen_energy")
        active = up_to(total - frozen, "active_energy")
        frozen_active = up_to(active, "frozen_active_energy")
        p.energy_deck -= total
        p.energy[Energy.ACTIVE] = active - frozen_active
        p.energy[Energy.FROZEN_ACTIVE] = frozen_active
        p.energy[Energy.WAITING] = total - active - frozen
        p.energy[Energy.FROZEN_WAITING] = frozen

    def read_knowledge(self) -> None:
        p = self.p
        held = p.cards[Zone.HAND] | p.cards[Zone.SET]
        public = sum(1 << slot for slot in self.copies.numbers) & ~held & ~p.cards[Zone.DECK]
        p.owner_knows = p.rival_knows = p.seen = public
        where = f"{self.where}.exposed"
        p.rival_knows |= self.slots(self.keys.exposed, where, held, "hand or face-down cards")
        for depth in self.depths("known_deck"):
            p.owner_knows |= 1 << p.deck[p.deck_size - 1 - depth]
        for depth in self.depths("exposed_deck"):
            p.rival_knows |= 1 << p.deck[p.deck_size - 1 - depth]
        for index, slot in enumerate(self.remembered("recent")):
            p.recent[index] = slot
        self.read_groups()
        self.read_shown()

    def read_groups(self) -> None:
        p, size, taken = self.p, len(self.keys.deck), 0
        for index, (group, where) in enumerate(self.listed("deck_groups")):
            depths = {
                within(at, 0, size - 1, w) for at, w in _each(group.places, f"{where}.places")
            }
            places = sum(1 << p.deck[size - 1 - depth] for depth in depths) & ~taken
            p.group_places[index] = places
            p.group_cards[index] = places and places | self.copies_among(group.also, ~places)
            taken |= places

    def read_shown(self) -> None:
        """A whole group's cards count as shown, whatever an edit has left of the other keys."""
        p, keys = self.p, self.keys
        exposed = p.rival_knows & hidden_cards(p)
        unknown = hidden_cards(p) ^ exposed
        shown = sum({1 << slot for slot in self.remembered("shown")})
        numbers = {self.copies.numbers[slot] for slot in each(shown | p.seen)}
        p.seen |= sum(1 << s for s in each(exposed) if self.copies.numbers[s] in numbers)
        whole = whole_groups(p)
        p.seen &= ~self.copies_among(keys.glimpsed, exposed & ~whole)
        if keys.out_of_sight is None:
            in_sight = {self.copies.numbers[slot] for slot in each(p.seen)}
            lost = self.copies_among(sorted(numbers - in_sight), unknown)
        else:
            lost = self.copies_among(keys.out_of_sight, unknown)
        p.seen |= rehomed(p, lost, whole & unknown) | whole

    def copies_among(self, numbers: list[str], among: int) -> int:
        """Any copies of these cards. One that was edited out of the position is forgotten."""
        found = 0
        for number in numbers:
            slot = self.copies.first(card_at(number, self.where).number, among & ~found)
            found |= 0 if slot is None else 1 << slot
        return found

    def remembered(self, key: str) -> list[int]:
        """A slot for each card. One that was edited out of the position is forgotten."""
        slots = [self.copies.first(card_at(*entry).number, ALL_SLOTS) for entry in self.listed(key)]
        return [slot for slot in slots if slot is not None]

    def read_history(self) -> None:
        p, keys, where = self.p, self.keys, self.where
        for key, fact in words.RESULT_FACTS.items():
            p.history[fact] = words.RESULTS[getattr(keys, key)]
        for key, fact in words.BOOLEAN_FACTS.items():
            p.history[fact] = getattr(keys, key)
        for key, fact in words.GROUP_FACTS.items():
            p.history[fact] = _groups(getattr(keys, key), f"{where}.{key}")
        off_stage = ALL_SLOTS & ~p.cards[Zone.STAGE]
        for key, zone in words.TURN_SETS.items():
            p.cards[zone] = self.slots(getattr(keys, key), f"{where}.{key}", off_stage)
        for member in p.members:
            if member.flags & Flag.ENTERED:
                p.cards[Zone.ENTERED] |= 1 << member.slot
        entered = count(p.cards[Zone.ENTERED])
        p.history[Fact.ENTRIES] = entered if keys.entries is None else keys.entries
        placed = keys.live_zone_entries
        p.history[Fact.LIVE_ZONE_ENTRIES] = words.seen_in_live_zone(p) if placed is None else placed
        for name, counts in keys.used.items():
            slot = self.slot(name, f"{where}.used")
            for counter, uses in enumerate(counts):
                for _ in range(uses):
                    count_use(p, counter, slot)
        for name, hearts in keys.surplus.items():
            p.surplus[words.SURPLUS[name]] = hearts

    def read_effects(self) -> None:
        g, p, keys = self.g, self.p, self.keys
        for name, amount in keys.effects.items():
            p.rules[words.PLAYER_EFFECTS[name]] = amount
        if keys.yell_colour is not None:
            p.rules[PlayerStat.YELL_COLOUR] = COLOURS.index(keys.yell_colour) + 1
        if gift := keys.yell_gift:
            p.rules[PlayerStat.GIFT_COLOUR] = COLOURS.index(gift.colour) + 1
            p.rules[PlayerStat.GIFT_COST] = gift.highest_cost
        for effect, where in self.listed("card_effects"):
            names = converted(effect.pop("cards", []), schema.Numbers, f"{where}.cards")
            cards = owned(self.player, self.slots(names, f"{where}.cards"))
            for name, value in effect.items():
                stat = words.CARD_EFFECTS[name]
                if stat == Stat.RECOLOURED and slots_of(cards) & ~p.cards[Zone.STAGE]:
                    refuse(f"{where}.cards", Message("recoloured"))
                add_lasting_modifier(g, cards, stat, _amount(stat, value, f"{where}.{name}"))
        for delayed, where in self.listed("delayed"):
            source = self.slot(delayed.card, f"{where}.card")
            ability = read_ability(delayed.ability, f"{where}.ability")
            enqueue(g, self.player, source, ability, 0, TriggerFlag.DORMANT | TriggerFlag.GONE)

    def repeat_picks(self, picked: list[str]) -> None:
        """Open the mulligan or the live set, and make the picks that were already made."""
        g, where = self.g, "position.picked"
        if g.step not in (Step.MULLIGAN, Step.SET):
            refuse(where, Message("not_picking"))
        take_step(g, self.db)
        if len(picked) > g.choice.left:
            refuse(where, Message("over_entries", limit=g.choice.left, count=len(picked)))
        for entry in _each(picked, where):
            slot = self.slot(*entry, g.legal[PICK_BLOCK], "hand")
            g.prompt = 0
            take_pick(g, action_id(PICK_BLOCK, slot))


def _amount(stat: int, value: Any, where: str) -> int:
    """What a modifier holds for the value of a card effect."""
    if stat == Stat.GRANTED:
        return read_ability(converted(value, schema.AbilityName, where), where)
    if stat == Stat.BASE_NEEDS:
        return read_needs(converted(value, schema.Needs, where), where)
    if stat == Stat.BASE_SCORE:
        return converted(value, schema.Whole, where) + 1
    if stat == Stat.RECOLOURED:
        change = converted(value, schema.Recolouring, where)
        old = sum(1 << COLOURS.index(colour) for colour in {*change.old} - {change.new})
        return old + RECOLOUR_STEP * COLOURS.index(change.new)
    return converted(value, schema.Signed, where)


def _groups(names: list[str], where: str) -> int:
    if not names:
        return 0
    bits = words.group_bits()
    group: Any = Annotated[str, one_of(bits)]
    return sum({bits[converted(name, group, at)] for name, at in _each(names, where)})
