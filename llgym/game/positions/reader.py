"""Checks a position's readable keys, and lays them out as a game record."""

import re
from typing import Any

from llgym.cards.card import COLOURS, Card
from llgym.core.codes import (
    ALL_SLOTS,
    AREAS,
    ENERGY_CARDS,
    SLOTS,
    Fact,
    Flag,
    PlayerStat,
    Stat,
    Zone,
)
from llgym.core.primitives import count, lowest
from llgym.engine.abilities.continuous import refresh_values
from llgym.engine.abilities.triggers import enqueue
from llgym.engine.rules.decisions import take_pick
from llgym.engine.rules.setup import clear_game, index_cards
from llgym.engine.rules.stage import reset_member, set_base
from llgym.engine.rules.turn import take_step
from llgym.engine.rules.zones import refresh_if_empty
from llgym.engine.state.card_sets import owned
from llgym.engine.state.chance import mix
from llgym.engine.state.limits import saturated
from llgym.engine.state.modifiers import add_lasting_modifier
from llgym.engine.state.packed import action_id
from llgym.engine.state.record import (
    GAME_BYTES,
    PICK_BLOCK,
    RECENT_CARDS,
    Energy,
    GameState,
    Step,
    TriggerFlag,
)
from llgym.game.one_record import tables
from llgym.game.positions import vocabulary as words
from llgym.game.positions.nodes import Node
from llgym.game.positions.references import read_ability, read_needs

_GAME_KEYS = (
    "turn",
    "phase",
    "first_player",
    "to_move",
    "players",
    "picked",
    "shuffles",
    "version",
)
_PLAYER_KEYS = (
    *("deck", "stage", *words.ZONES, "stage_state"),
    *("energy", "active_energy", "frozen_energy", "frozen_active_energy"),
    *("known_deck", "exposed_deck", "exposed", "shown", "recent", "copy_order"),
    *(*words.RESULT_FACTS, *words.BOOLEAN_FACTS, *words.GROUP_FACTS, *words.TURN_SETS),
    *("entries", "used", "surplus", "effects", "yell_colour", "card_effects", "delayed"),
)
_MEMBER_KEYS = (
    *(*words.MEMBER_FLAGS, "under", "energy_under", "gained", "moved_by"),
    *("baton_from", "baton_cost", "base_blades", "base_cost", "base_hearts", "base_colour"),
)
_COLOUR_NUMBERS = {colour: index + 1 for index, colour in enumerate(COLOURS)}
_FRESH_KEY = 0x243F6A8885A308D3
_MAX_TURN = 1_000_000


def root_of(position: Any) -> Node:
    root = Node(position, "position")
    if root.entries() and root.at("version").value not in (None, words.VERSION):
        root.at("version").expected(f"{words.VERSION}, the version that this release reads")
    return root


def read_position(position: Any, seed: int) -> bytearray:
    """A record that has yet to be run to its first decision."""
    root = root_of(position)
    root.entries(_GAME_KEYS)
    record = bytearray(GAME_BYTES)
    g = GameState.from_buffer(record)
    clear_game(g, _FRESH_KEY)
    if root.at("shuffles").value is not None:
        stream = re.fullmatch(r"([0-7][0-9a-f]{15}):(\d{1,9})", str(root.at("shuffles").value))
        if not stream:
            root.at("shuffles").expected("the text that GameState.position wrote")
        g.key, g.draws = int(stream[1], 16), int(stream[2])
    g.key ^= mix(seed)  # seed 0 changes nothing
    g.turn = root.at("turn").whole(1, _MAX_TURN, default=1)
    g.step = root.at("phase").one_of(words.PHASE_STEPS, "main")
    g.first = root.at("first_player").whole(0, 1)
    g.to_move = root.at("to_move").whole(0, 1, default=g.first)
    g.actor = g.first if g.step == Step.SUCCESS else g.to_move
    if len(root.at("players").items()) != 2:
        root.at("players").refuse("expected a list of two players")
    sides = [_Side(g, player, node) for player, node in enumerate(root.at("players").items())]
    for player in range(2):
        refresh_if_empty(g, player)
    g.needs_check = 1
    refresh_values(g, tables())
    if g.fault:
        root.refuse("it has more card effects or delayed abilities than a game can hold")
    sides[g.actor].repeat_picks(root.at("picked"))
    return record


class _Side:
    """Reads one player's keys into the record."""

    def __init__(self, g: GameState, player: int, node: Node) -> None:
        node.entries(_PLAYER_KEYS)
        self.g, self.player, self.node = g, player, node
        self.p = g.players[player]
        self.db = tables()
        stage = self.find_members()
        self.place_cards(stage)
        for area, (_, state) in stage.items():
            self.read_member(area, state)
        self.read_energy()
        self.read_knowledge()
        self.read_history()
        self.read_effects()

    def find_members(self) -> dict[int, tuple[Card, Node]]:
        """Each filled area's card, and the object that says what state it is in."""
        areas, states = self.node.at("stage").items(), self.node.at("stage_state")
        if len(areas) not in (0, 3):
            self.node.at("stage").refuse("expected left, center and right, with null for none")
        unmatched = states.entries(AREAS)
        stage = {}
        for area, node in enumerate(areas):
            if isinstance(node.value, dict):
                node.entries(("card", *_MEMBER_KEYS))
                stage[area] = node.at("card").card(["member"]), node
            elif node.value is not None:
                state = unmatched.pop(AREAS[area], states.at(AREAS[area]))
                state.entries(_MEMBER_KEYS)
                stage[area] = node.card(["member"]), state
        for state in unmatched.values():
            state.refuse("the stage has no plain card number in this area")
        return stage

    def place_cards(self, stage: dict[int, tuple[Card, Node]]) -> None:
        """Give each card a slot, in id order, and put it in its zone."""
        p = self.p
        # Each card with its zone, and its area or its depth in the deck.
        listed = [(card, Zone.STAGE, area) for area, (card, _) in stage.items()]
        for area, (_, state) in stage.items():
            listed += [(node.card(), Zone.UNDER, area) for node in state.at("under").items()]
        for key, zone in words.ZONES.items():
            kinds = ["live"] if zone in (Zone.LIVE, Zone.SUCCESS) else ["member", "live"]
            listed += [(node.card(kinds), zone, 0) for node in self.node.at(key).items()]
        deck = [
            (node.card(), Zone.DECK, at) for at, node in enumerate(self.node.at("deck").items())
        ]
        known = self.depths("known_deck", len(deck))
        listed += sorted(deck, key=lambda entry: entry[2] not in known)
        if len(listed) > SLOTS:
            self.node.refuse(f"a player has at most {SLOTS} cards, and this one has {len(listed)}")

        ids = sorted(card.id for card, _, _ in listed)
        p.ids[: len(ids)] = ids
        index_cards(self.db, p)
        orders = {card.id: list(range(ids.count(card.id))) for card, _, _ in listed}
        for number, node in self.node.at("copy_order").entries().items():
            order = [item.whole(1, SLOTS) - 1 for item in node.items()]
            card = Node(number, node.path).card()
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

    def depths(self, key: str, deck_size: int) -> set[int]:
        return {node.whole(0, deck_size - 1) for node in self.node.at(key).items()}

    def slot(self, node: Node, among: int = ALL_SLOTS, place: str = "cards") -> int:
        number, _, copy = str(node.value).partition("#")
        card = Node(number, node.path).card()
        slot = self.copies.first(card.number, among)
        if copy:
            slots = enumerate(self.copies.slots.get(card.number, []), 1)
            slot = next((slot for at, slot in slots if str(at) == copy and among >> slot & 1), None)
        if slot is None:
            node.refuse(f"there is no such copy of {card} in this player's {place}")
        return slot

    def slots(self, nodes: list[Node], among: int = ALL_SLOTS, place: str = "cards") -> int:
        found = 0
        for node in nodes:
            found |= 1 << self.slot(node, among & ~found, place)
        return found

    def read_member(self, area: int, state: Node) -> None:
        p, member = self.p, self.p.members[area]
        reset_member(self.db, p, member)
        member.flags = sum(bit for key, bit in words.MEMBER_FLAGS.items() if state.at(key).flag())
        member.energy = state.at("energy_under").whole(0, ENERGY_CARDS)
        member.moved_by = _groups(state.at("moved_by"))
        member.baton_cost = state.at("baton_cost").whole()
        replaced = self.slots(state.at("baton_from").items(2), ALL_SLOTS ^ 1 << member.slot)
        for index in range(count(replaced)):
            member.baton_from[index] = lowest(replaced)
            replaced &= replaced - 1
        bases: dict[str, tuple[int, Any]] = {
            "base_blades": (Stat.BASE_BLADES, Node.whole),
            "base_cost": (Stat.BASE_COST, Node.whole),
            "base_hearts": (Stat.BASE_HEARTS, lambda node: node.card(["member"]).id),
            "base_colour": (Stat.BASE_COLOUR, lambda node: node.one_of(_COLOUR_NUMBERS) - 1),
        }
        for key, (stat, read) in bases.items():
            if state.at(key).value is not None:
                set_base(self.db, p, 1 << member.slot, stat, read(state.at(key)))
        for name, node in state.at("gained").entries(words.GAINS).items():
            stat = words.GAINS[name]
            member.values[stat] = saturated(member.values[stat] + node.signed())

    def read_energy(self) -> None:
        p, at = self.p, self.node.at
        p.energy_deck -= sum(member.energy for member in p.members)
        if p.energy_deck < 0:
            self.node.refuse(f"more than {ENERGY_CARDS} energy is under the members")
        total = at("energy").whole(0, p.energy_deck)
        frozen = at("frozen_energy").whole(0, total)
        active = at("active_energy").whole(0, total - frozen, default=total - frozen)
        frozen_active = at("frozen_active_energy").whole(0, active)
        p.energy_deck -= total
        p.energy[Energy.ACTIVE] = active - frozen_active
        p.energy[Energy.FROZEN_ACTIVE] = frozen_active
        p.energy[Energy.WAITING] = total - active - frozen
        p.energy[Energy.FROZEN_WAITING] = frozen

    def read_knowledge(self) -> None:
        p, at = self.p, self.node.at
        held = p.cards[Zone.HAND] | p.cards[Zone.SET]
        public = sum(1 << slot for slot in self.copies.numbers) & ~held & ~p.cards[Zone.DECK]
        p.owner_knows = p.rival_knows = p.seen = public
        for slot in self.remembered(at("shown").items()):
            p.seen |= 1 << slot
        p.rival_knows |= self.slots(at("exposed").items(), held, "hand or face-down cards")
        for depth in self.depths("known_deck", p.deck_size):
            p.owner_knows |= 1 << p.deck[p.deck_size - 1 - depth]
        for depth in self.depths("exposed_deck", p.deck_size):
            p.rival_knows |= 1 << p.deck[p.deck_size - 1 - depth]
        for index, slot in enumerate(self.remembered(at("recent").items(RECENT_CARDS))):
            p.recent[index] = slot

    def remembered(self, nodes: list[Node]) -> list[int]:
        """A slot for each card. One that was edited out of the position is forgotten."""
        slots = [self.copies.first(node.card().number, ALL_SLOTS) for node in nodes]
        return [slot for slot in slots if slot is not None]

    def read_history(self) -> None:
        p, at = self.p, self.node.at
        for key, fact in words.RESULT_FACTS.items():
            p.history[fact] = at(key).one_of(words.RESULTS, "none")
        for key, fact in words.BOOLEAN_FACTS.items():
            p.history[fact] = at(key).flag()
        for key, fact in words.GROUP_FACTS.items():
            p.history[fact] = _groups(at(key))
        for key, zone in words.TURN_SETS.items():
            p.cards[zone] = self.slots(at(key).items(), ALL_SLOTS & ~p.cards[Zone.STAGE])
        for member in p.members:
            if member.flags & Flag.ENTERED:
                p.cards[Zone.ENTERED] |= 1 << member.slot
        p.history[Fact.ENTRIES] = at("entries").whole(default=count(p.cards[Zone.ENTERED]))
        for name, node in at("used").entries().items():
            slot = self.slot(Node(name, node.path))
            for counter, uses in enumerate(node.items(2)):
                for use in range(uses.whole(0, 2)):
                    p.used[2 * counter + use] |= 1 << slot
        for name, node in at("surplus").entries(words.SURPLUS).items():
            p.surplus[words.SURPLUS[name]] = node.whole()

    def read_effects(self) -> None:
        g, p, at = self.g, self.p, self.node.at
        for name, node in at("effects").entries(words.PLAYER_EFFECTS).items():
            p.rules[words.PLAYER_EFFECTS[name]] = node.signed()
        if at("yell_colour").value is not None:
            p.rules[PlayerStat.YELL_COLOUR] = at("yell_colour").one_of(_COLOUR_NUMBERS)
        for effect in at("card_effects").items():
            changes = effect.entries(("cards", *words.CARD_EFFECTS))
            cards = owned(self.player, self.slots(changes.pop("cards", effect.at("cards")).items()))
            for name, node in changes.items():
                stat = words.CARD_EFFECTS[name]
                add_lasting_modifier(g, cards, stat, self.amount(stat, node))
        for delayed in at("delayed").items():
            delayed.entries(("card", "ability"))
            source, ability = self.slot(delayed.at("card")), read_ability(delayed.at("ability"))
            enqueue(g, self.player, source, ability, 0, TriggerFlag.DORMANT | TriggerFlag.GONE)

    def amount(self, stat: int, node: Node) -> int:
        if stat == Stat.GRANTED:
            return read_ability(node)
        if stat == Stat.BASE_SCORE:
            return node.whole() + 1
        return read_needs(node) if stat == Stat.BASE_NEEDS else node.signed()

    def repeat_picks(self, picked: Node) -> None:
        """Open the mulligan or the live set, and make the picks that were already made."""
        if not picked.items():
            return
        g = self.g
        if g.step not in (Step.MULLIGAN, Step.SET):
            picked.refuse("cards are picked only in the phases mulligan and live_set")
        take_step(g, self.db)
        for node in picked.items(g.choice.left):
            slot = self.slot(node, g.legal[PICK_BLOCK], "hand")
            g.prompt = 0
            take_pick(g, action_id(PICK_BLOCK, slot))


def _groups(node: Node) -> int:
    bits = words.group_bits() if node.items() else {}
    return sum({item.one_of(bits) for item in node.items()})
