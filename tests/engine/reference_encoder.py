"""A slow, plain encoder of observations, written from the meanings of their fields.

It gives `{block: [row, ...]}`, where a row is `{field: value or values}` and what is left out is 0.
It shares no code with the engine's encoder. It takes the current values of cards off the stage
from the rules, and each ability's keywords and effects from the compiled cards.
"""

import functools
from dataclasses import dataclass

from llgym.cards.card import COLOURS, Card
from llgym.cards.catalogue import catalogue
from llgym.core.codes import Fact, Flag, PlayerStat, Purpose, Stat, Zone
from llgym.core.records import code_names
from llgym.engine.state.card_sets import owner_of
from llgym.engine.state.record import NO_CARD, Energy, Prompt, Step
from llgym.engine.state.stats import card_value, price_of
from llgym.game.records.one_record import tables
from tests.engine import reference_complete

PROMPTS = """main cards trigger which_activated which_trigger use_trigger energy yes_no option
    colour player deck_end area number baton"""
PURPOSES = """other mulligan set keep take discard to_top to_bottom boost wait ready play move
    reveal pay retire"""
PHASES = "mulligan main live_set performance verdict"
# The answers that an ability asks for about cards that it has already picked.
ANSWERS = ("yes_no", "option", "colour", "player", "deck_end", "area", "number")
ZONE_CODES = {
    Zone.DECK: 1,
    Zone.HAND: 2,
    Zone.SET: 3,
    Zone.STAGE: 4,
    Zone.LIVE: 5,
    Zone.SUCCESS: 6,
    Zone.YELL: 7,
    Zone.WAITING: 8,
    Zone.UNDER: 9,
    Zone.HELD: 10,
}
YELL_CODES = {name: n for n, name in enumerate((*COLOURS, "wild", "colourless"), 1)} | {"score": 11}
CAN_BE_PICKED, PICKED, ASKING = 1, 2, 3


def encode(game, viewer):
    """Every block that some mode has, with the widest rows."""
    decision = _Decision(game, viewer)
    you, them = _Side(decision, viewer), _Side(decision, 1 - viewer)
    return {
        "decision": [decision.row()],
        "players": [you.row(), them.row()],
        "stage": [side.area_row(area) for side in (you, them) for area in range(3)],
        "slots": [you.slots_row()],
        "cards": [you.own_row(slot) for slot in you.cards],
        "opponent_cards": [them.visible_row(*place) for place in them.visible()],
        "opponent_seen": [printed(card) for card in them.shown()],
        "opponent_recent": [printed(them.cards[slot]) for slot in them.p.recent if slot != NO_CARD],
    } | reference_complete.encode(decision, you, them)


def slots_in(bits):
    return [slot for slot in range(60) if bits >> slot & 1]


def one_at(name, names):
    assert name in names.split(), name
    return [name == each for each in names.split()]


def total(rows, width=8):
    return [sum(row[column] for row in rows) for column in range(width)]


@functools.cache
def first_seen(kind):
    """Groups or units, in order of card id."""
    cards = sorted(catalogue().by_id.values(), key=lambda card: card.id)
    return list(dict.fromkeys(name for card in cards for name in getattr(card, kind)))


@functools.cache
def printed(card):
    db, hearts = tables(), card.hearts or card.needs
    first = db.cards[card.id].first_ability
    abilities = db.abilities[first : first + db.cards[card.id].ability_count]
    icons = sorted(YELL_CODES[name] for name in card.yell if name != "draw")
    counts_as = [u for u in first_seen("units") if f"always: this counts as {u}" in card.text]
    units = [*card.units, *counts_as]
    return {
        "zone": 1,
        "card_id": divmod(card.id, 256),
        "is_live": card.kind == "live",
        "cost_or_score": card.score if card.kind == "live" else card.cost,
        "blades": card.blades or 0,
        "yell": (icons[0] if icons else 0) + 16 * ("draw" in card.yell),
        "hearts": [hearts.get(name, 0) for name in (*COLOURS, "any")],
        "keywords": [any(ability.kinds >> bit & 1 for ability in abilities) for bit in range(7)],
        "effects": [any(ability.does >> bit & 1 for ability in abilities) for bit in range(16)],
        "group": first_seen("groups").index(card.groups[0]) + 1 if card.groups else 0,
        "unit": first_seen("units").index(units[0]) + 1 if units else 0,
        "group_count": len(card.groups),
        "ability_count": len(card.abilities),
        "heart_total": sum(hearts.values()),
        "yell_hearts": sum(n for name, n in card.yell.items() if name not in ("draw", "score")),
        "yell_draws": card.yell.get("draw", 0),
        "yell_score": card.yell.get("score", 0),
    }


class _Decision:
    def __init__(self, game, viewer):
        self.game, self.viewer = game, viewer
        self.g = g = game.state
        self.deciding = not game.done and game.to_move == viewer
        self.prompt = code_names(Prompt)[g.prompt] if self.deciding else None
        self.resolving = self.deciding and g.pc != 0
        self.playing = self.deciding and g.play.step != 0
        self.asking = None  # the owner and the slot of the card that asks
        if self.resolving or self.prompt in ("which_activated", "which_trigger"):
            self.asking = g.controller, g.source
        elif self.playing:
            self.asking = g.actor, g.play.slot

    def row(self):
        g, db = self.g, tables()
        row = {
            "turn": min(g.turn, 255),
            "phase": one_at(self.game.phase, PHASES),
            "acting": g.actor == self.viewer,
            "first": g.first == self.viewer,
        }
        if self.deciding:
            row["deciding"] = 1
            row["prompt"] = one_at(self.prompt, PROMPTS)
            row["purpose"] = one_at(code_names(Purpose)[g.purpose], PURPOSES)
        if self.prompt == "cards":
            row |= {"picks_left": g.choice.left, "picked": len(slots_in(g.choice.picked))}
        if self.prompt == "energy":
            row["picks_left"] = g.energy_left
        if self.asking:
            owner, slot = self.asking
            card = g.players[owner].ids[slot]
            row |= {"card_id": divmod(card, 256), "own_card": owner == self.viewer}
        if self.playing:
            row["price"] = g.play.price
        if self.resolving:
            place = g.ability - db.cards[card].first_ability + 1
            row["ability"] = place if 1 <= place <= 8 else 8
            row["progress"] = min(g.pc - db.abilities[g.ability].code, 255)
        return row

    def mark(self, player, slot):
        choice, choosing = self.g.choice, self.prompt == "cards"
        about_picks = choosing or (self.resolving and self.prompt in ANSWERS)
        if about_picks and owner_of(choice.picked) == player and choice.picked >> slot & 1:
            return PICKED
        if choosing and choice.candidates[player] >> slot & 1:
            return CAN_BE_PICKED
        return ASKING if self.asking == (player, slot) else 0


@dataclass
class _Side:
    decision: _Decision
    player: int

    def __post_init__(self):
        self.g, self.own = self.decision.g, self.player == self.decision.viewer
        self.p = p = self.g.players[self.player]
        self.cards: dict[int, Card] = {s: catalogue().by_id[n] for s, n in enumerate(p.ids) if n}
        self.zones = {zone: slots_in(p.cards[zone]) for zone in ZONE_CODES}
        self.zone_of = {slot: zone for zone, slots in self.zones.items() for slot in slots}
        self.deck = p.deck[: p.deck_size][::-1]

    def lives(self, *zones):
        return [s for zone in zones for s in self.zones[zone] if self.cards[s].kind == "live"]

    def mark(self, slot):
        return self.decision.mark(self.player, slot)

    def value(self, slot, stat):
        return card_value(self.g, tables(), self.player, slot, stat)

    def effect(self, stat):
        return self.p.rules[stat] + self.p.aura[stat]

    def price(self, slot):
        """None unless it is a member in the hand."""
        if self.zone_of[slot] == Zone.HAND and self.cards[slot].kind == "member":
            return price_of(self.g, tables(), self.player, slot)
        return None

    def yelled_hearts(self):
        colour, hearts = self.p.rules[PlayerStat.YELL_COLOUR], [0] * 8
        for slot in self.zones[Zone.YELL]:
            for kind, name in enumerate((*COLOURS, "wild")):
                counts_as = colour - 1 if colour and name != "orange" else kind
                hearts[counts_as] += self.cards[slot].yell.get(name, 0)
        return hearts

    def row(self):
        p, zones, decision = self.p, self.zones, self.decision
        members = [self.area_row(area) for area in range(3) if p.members[area].slot != NO_CARD]
        lives = zones[Zone.LIVE] + (self.lives(Zone.SET) if self.own else [])
        if self.own and self.g.step == Step.SET_DOWN:
            lives += [slot for slot in self.lives(Zone.HAND) if self.mark(slot) == PICKED]
        hearts = total([member["hearts"] for member in members] + [self.yelled_hearts()])
        needs = total([[self.value(slot, kind) for kind in range(8)] for slot in lives])
        score = (
            sum(self.value(slot, Stat.SCORE) for slot in lives)
            + sum(member["score"] + member["kept_score"] for member in members)
            + self.effect(PlayerStat.TOTAL_SCORE)
            + p.yell_score
        )
        blades = sum(member["blades"] for member in members if not member["waiting"])
        energy = Energy.ACTIVE, Energy.WAITING, Energy.FROZEN_ACTIVE, Energy.FROZEN_WAITING
        return {
            "hearts": [min(count, 127) for count in hearts],
            "needs": [min(count, 127) for count in needs],
            "score": max(0, score),
            "yell_size": max(0, blades + self.effect(PlayerStat.YELL_SIZE)),
            "energy": [p.energy[kind] for kind in energy],
            "energy_deck": p.energy_deck,
            "hand": len(zones[Zone.HAND]),
            "hand_lives": len(self.lives(Zone.HAND)) if self.own else 0,
            "deck": len(zones[Zone.DECK]),
            "waiting_room": len(zones[Zone.WAITING]),
            "waiting_lives": len(self.lives(Zone.WAITING)),
            "face_down": len(zones[Zone.SET]),
            "lives": len(zones[Zone.LIVE]),
            "yell": len(zones[Zone.YELL]),
            "success": len(zones[Zone.SUCCESS]),
            "success_score": sum(self.value(slot, Stat.SCORE) for slot in zones[Zone.SUCCESS]),
            "surplus": p.surplus[Stat.WILD],
            "result": p.history[Fact.RESULT],
            "last_result": p.history[Fact.LAST_RESULT],
            "set_limit_cut": max(0, -self.effect(PlayerStat.SET_LIMIT)),
            "cannot_live": self.effect(PlayerStat.CANNOT_LIVE) > 0,
            "entries": p.history[Fact.ENTRIES],
            "noted": decision.resolving and self.g.noted_player == self.player,
        }

    def area_row(self, area):
        member, g = self.p.members[area], self.g
        played_into = self.decision.playing and self.own and g.actor == self.player
        mark = {"mark": PICKED} if played_into and g.play.area == area else {}
        if member.slot == NO_CARD:
            return mark

        def current(stat):
            return max(0, member.values[stat] + member.aura[stat])

        return {
            "hearts": [current(kind) for kind in range(8)],
            "blades": current(Stat.BLADES),
            "cost": current(Stat.COST),
            "score": current(Stat.SCORE),
            "kept_score": current(Stat.KEPT_SCORE),
            "stays_waiting": current(Stat.STAYS_WAITING),
            "shielded": current(Stat.SHIELDED),
            "silenced": [current(Stat.NO_LIVE_START), current(Stat.NO_LIVE_SUCCESS)],
            "card_id": divmod(self.cards[member.slot].id, 256),
            "waiting": bool(member.flags & Flag.WAITING),
            "entered": bool(member.flags & Flag.ENTERED),
            "history": bool(member.flags & Flag.MOVED) + 2 * bool(member.flags & Flag.BATON),
            "energy_under": member.energy,
            "cards_under": len(slots_in(member.under)),
            "mark": self.mark(member.slot),
        } | mark

    def slots_row(self):
        row = {name: [0] * 60 for name in ("hand_member", "hand_live", "zone", "mark")}
        for slot, card in self.cards.items():
            zone = self.zone_of[slot]
            if zone == Zone.HAND and card.kind == "member":
                row["hand_member"][slot] = self.price(slot) + 1
            elif zone == Zone.HAND:
                row["hand_live"][slot] = sum(card.needs.values()) + 1
            row["zone"][slot] = 0 if zone == Zone.DECK else ZONE_CODES[zone]
            row["mark"][slot] = self.mark(slot)
        return row

    def zone_code(self, slot, zone, known_in_deck):
        for area, member in enumerate(self.p.members):
            if member.slot == slot:
                return 11 + area
            if member.under >> slot & 1:
                return 14 + area
        if zone == Zone.DECK and known_in_deck >> slot & 1:
            return 32 + self.deck.index(slot)
        return 17 if zone == Zone.UNDER else ZONE_CODES[zone]

    def card_row(self, slot, zone, known_in_deck):
        first, second = (min(count, 2) for count in reference_complete.uses(self.p, slot))
        return printed(self.cards[slot]) | {
            "zone": self.zone_code(slot, zone, known_in_deck),
            "mark": self.mark(slot),
            "in_hand": zone == Zone.HAND,
            "on_stage": zone == Zone.STAGE,
            "in_live_zone": zone in (Zone.LIVE, Zone.SET),
            "in_waiting_room": zone == Zone.WAITING,
            "in_success_zone": zone == Zone.SUCCESS,
            "uses": first + 3 * second,
        }

    def own_row(self, slot):
        zone = self.zone_of[slot]
        return self.card_row(slot, zone, self.p.owner_knows) | {
            "price": self.price(slot) or 0,
            "exposed": zone in (Zone.HAND, Zone.SET) and self.p.rival_knows >> slot & 1,
        }

    def visible(self):
        """The slot of each row, and the zone that the other player takes it to be in."""
        p, zones = self.p, self.zones
        known = slots_in(p.rival_knows)
        under = [slot for member in p.members for slot in slots_in(member.under)]
        under += [slot for slot in zones[Zone.UNDER] if slot not in under]
        public = (Zone.LIVE, Zone.SUCCESS, Zone.YELL, Zone.WAITING)
        return [
            *((member.slot, Zone.STAGE) for member in p.members),
            *((slot, zone) for zone in public for slot in zones[zone]),
            *((slot, Zone.UNDER) for slot in under),
            *((slot, Zone.HELD) for slot in zones[Zone.HELD]),
            *((slot, Zone.HAND) for slot in known if self.zone_of[slot] in (Zone.HAND, Zone.SET)),
            *((slot, Zone.DECK) for slot in self.deck if slot in known),
        ]

    def visible_row(self, slot, zone):
        return {} if slot == NO_CARD else self.card_row(slot, zone, self.p.rival_knows)

    def shown(self):
        return sorted({self.cards[slot] for slot in slots_in(self.p.seen)}, key=lambda c: c.id)
