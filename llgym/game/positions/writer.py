"""Describes a game record in a position's readable keys."""

from typing import Any

from llgym.cards.card import COLOURS
from llgym.cards.catalogue import catalogue
from llgym.core.codes import ALL_SLOTS, AREAS, RECOLOUR_STEP, Fact, Flag, PlayerStat, Stat, Zone
from llgym.core.primitives import count, each
from llgym.core.records import code_names
from llgym.engine.abilities.queries import active_energy, all_energy
from llgym.engine.observation.board import phase_of
from llgym.engine.observation.layout import Phase
from llgym.engine.state.card_sets import has, owner_of, slots_of
from llgym.engine.state.knowledge import hidden_cards
from llgym.engine.state.lookups import used_slots, uses_of
from llgym.engine.state.packed import ref_owner, ref_slot
from llgym.engine.state.record import NO_CARD, Energy, GameState, Member, Prompt, TriggerFlag
from llgym.engine.state.stats import base_hearts
from llgym.engine.state.visibility import UNDER_NOBODY, visible_group
from llgym.game.actions import card_in
from llgym.game.positions import vocabulary as words
from llgym.game.positions.log import write_event
from llgym.game.positions.references import write_ability, write_needs
from llgym.game.records.one_record import tables

PHASES = code_names(Phase)


def keys_say_everything(g: GameState) -> bool:
    """True between abilities in a main phase, and in the mulligan and the live set."""
    return not g.status and (g.prompt == Prompt.MAIN or g.step in words.PICKING_STEPS)


def write_position(g: GameState) -> dict[str, Any]:
    sides = [_Side(g, player) for player in range(2)]
    position = {
        "version": words.VERSION,
        "turn": g.turn,
        "phase": PHASES[phase_of(g)],
        "first_player": g.first,
        "to_move": g.to_move,
        "players": [side.keys() for side in sides],
    }
    if g.step in words.PICKING_STEPS and g.choice.picked:
        position["picked"] = sides[g.actor].numbers(slots_of(g.choice.picked))
    position |= _said({"activations": g.activations, "tries": [*filter(None, g.tries)]})
    position |= _said({"last_colour": g.noted_colour and COLOURS[g.noted_colour]})
    position |= _said({"events": [write_event(event) for event in g.log if event]})
    return position | {"shuffles": f"{g.key:016x}:{g.draws}"}


def _said(keys: dict[str, Any]) -> dict[str, Any]:
    """Without the keys that only repeat their default."""
    return {key: value for key, value in keys.items() if value}


def _groups(bits: int) -> list[str]:
    return [name for name, bit in words.group_bits().items() if bits & bit] if bits else []


class _Side:
    """Writes one player's keys."""

    def __init__(self, g: GameState, player: int) -> None:
        self.g, self.player = g, player
        self.p = p = g.players[player]
        self.db = tables()
        self.deck = p.deck[: p.deck_size][::-1]
        self.loose = p.cards[Zone.HELD] | visible_group(p, UNDER_NOBODY)
        order = [member.slot for member in p.members if member.slot != NO_CARD]
        sets = [member.under for member in p.members]
        sets += [p.cards[zone] for zone in words.ZONES.values()]
        order += [slot for slots in (*sets, self.loose) for slot in each(slots)]
        order += sorted(self.deck, key=lambda slot: not has(p.owner_knows, slot))
        self.copies = words.Copies([(card_in(p, slot).number, slot) for slot in order])

    def numbers(self, slots: int) -> list[str]:
        return [self.copies.numbers[slot] for slot in each(slots)]

    def keys(self) -> dict[str, Any]:
        p, number = self.p, self.copies.numbers
        zones = {key: self.numbers(p.cards[zone]) for key, zone in words.ZONES.items()}
        keys = {
            "hand": zones.pop("hand"),
            "deck": [number[slot] for slot in self.deck],
            "stage": [number.get(member.slot) for member in p.members],
            "success": zones.pop("success"),
            "waiting_room": zones.pop("waiting_room"),
            "energy": all_energy(p),
            "active_energy": active_energy(p),
        }
        states = {area: self.member(p.members[index]) for index, area in enumerate(AREAS)}
        optional = zones | {
            "held": self.numbers(self.loose),
            "stage_state": _said(states),
            "frozen_energy": p.energy[Energy.FROZEN_WAITING],
            "frozen_active_energy": p.energy[Energy.FROZEN_ACTIVE],
        }
        keys |= _said(optional | self.history() | self.effects() | self.knowledge())
        lost = p.seen & ~p.rival_knows & hidden_cards(p)
        if self.numbers(lost) != self.numbers(words.one_lost_copy_of_each(p)):
            keys["out_of_sight"] = self.numbers(lost)
        return keys

    def member(self, member: Member) -> dict[str, Any]:
        if member.slot == NO_CARD:
            return {}
        card = card_in(self.p, member.slot)
        base = self.db.cards[card.id].values[:]
        base[: len(COLOURS)] = [base_hearts(self.db, member, at) for at in range(len(COLOURS))]
        base[Stat.BLADES], base[Stat.COST] = member.base_blades, member.base_cost
        replaced = sum(1 << slot for slot in member.baton_from if slot != NO_CARD)
        gained = {name: member.values[stat] - base[stat] for name, stat in words.GAINS.items()}
        state = {key: bool(member.flags & bit) for key, bit in words.MEMBER_FLAGS.items()}
        keys = _said(
            state
            | {
                "under": self.numbers(member.under),
                "energy_under": member.energy,
                "gained": _said(gained),
                "moved_by": _groups(member.moved_by),
                "readied_by": self.copies.names(member.readied_by, ALL_SLOTS),
                "baton_from": self.copies.names(replaced, ALL_SLOTS ^ 1 << member.slot),
                "baton_cost": member.baton_cost,
                "base_colour": member.base_colour and COLOURS[member.base_colour - 1],
            }
        )
        if member.base_blades != card.blades:
            keys["base_blades"] = member.base_blades
        if member.base_cost != card.cost:
            keys["base_cost"] = member.base_cost
        if member.base_hearts != card.id:
            keys["base_hearts"] = catalogue().by_id[member.base_hearts].number
        return keys

    def history(self) -> dict[str, Any]:
        p = self.p
        results = {code: name for name, code in words.RESULTS.items() if code}
        off_stage = ALL_SLOTS & ~p.cards[Zone.STAGE]
        keys: dict[str, Any] = {}
        keys |= {key: results.get(p.history[fact]) for key, fact in words.RESULT_FACTS.items()}
        keys |= {key: bool(p.history[fact]) for key, fact in words.BOOLEAN_FACTS.items()}
        keys |= {key: _groups(p.history[fact]) for key, fact in words.GROUP_FACTS.items()}
        for key, zone in words.TURN_SETS.items():
            keys[key] = self.copies.names(p.cards[zone] & off_stage, off_stage)
        on_stage = sum(1 for member in p.members if member.flags & Flag.ENTERED)
        if p.history[Fact.ENTRIES] != on_stage + count(p.cards[Zone.ENTERED] & off_stage):
            keys["entries"] = p.history[Fact.ENTRIES]
        if p.history[Fact.LIVE_ZONE_ENTRIES] != words.seen_in_live_zone(p):
            keys["live_zone_entries"] = p.history[Fact.LIVE_ZONE_ENTRIES]
        keys["used"] = {
            self.name(slot): [uses_of(p, counter, slot) for counter in range(2)]
            for slot in each(used_slots(p))
        }
        keys["surplus"] = _said({name: p.surplus[kind] for name, kind in words.SURPLUS.items()})
        return keys

    def name(self, slot: int) -> str:
        return self.copies.names(1 << slot, ALL_SLOTS)[0]

    def effects(self) -> dict[str, Any]:
        g, p = self.g, self.p
        effect_names = {stat: name for name, stat in words.CARD_EFFECTS.items()}
        colour, gift = p.rules[PlayerStat.YELL_COLOUR], p.rules[PlayerStat.GIFT_COLOUR]
        return {
            "effects": _said({name: p.rules[at] for name, at in words.PLAYER_EFFECTS.items()}),
            "yell_colour": colour and COLOURS[colour - 1],
            "yell_gift": gift
            and {"colour": COLOURS[gift - 1], "highest_cost": p.rules[PlayerStat.GIFT_COST]},
            "card_effects": [
                {
                    "cards": self.copies.names(slots_of(cards), ALL_SLOTS),
                    effect_names[stat]: self.amount(stat, amount),
                }
                for cards, stat, amount in zip(
                    g.modifier_cards[: g.lasting_count],
                    g.modifier_stats,
                    g.modifier_amounts,
                    strict=False,
                )
                if owner_of(cards) == self.player and slots_of(cards)
            ],
            "delayed": [
                {
                    "card": self.name(ref_slot(trigger.source)),
                    "ability": write_ability(trigger.ability),
                }
                for trigger in g.triggers[: g.trigger_count]
                if ref_owner(trigger.source) == self.player and trigger.flags & TriggerFlag.DORMANT
                for _ in range(trigger.repeats)
            ],
        }

    def amount(self, stat: int, amount: int) -> Any:
        if stat == Stat.GRANTED:
            return write_ability(amount)
        if stat == Stat.BASE_NEEDS:
            return write_needs(amount)
        if stat == Stat.RECOLOURED:
            new, old = divmod(amount, RECOLOUR_STEP)
            return {"old": [COLOURS[colour] for colour in each(old)], "new": COLOURS[new]}
        return amount - 1 if stat == Stat.BASE_SCORE else amount

    def groups(self) -> list[dict[str, Any]]:
        return [
            _said(
                {
                    "places": [at for at, slot in enumerate(self.deck) if has(places, slot)],
                    "also": self.numbers(cards & ~places),
                }
            )
            for places, cards in zip(self.p.group_places, self.p.group_cards, strict=True)
        ]

    def knowledge(self) -> dict[str, Any]:
        p = self.p
        held = p.cards[Zone.HAND] | p.cards[Zone.SET]
        public = set(self.numbers(p.seen & ~held & ~p.cards[Zone.DECK]))
        shown = set(self.numbers(p.seen))
        return {
            "known_deck": [at for at, slot in enumerate(self.deck) if has(p.owner_knows, slot)],
            "exposed_deck": [at for at, slot in enumerate(self.deck) if has(p.rival_knows, slot)],
            "exposed": self.copies.names(p.rival_knows & held, held),
            "shown": sorted(shown - public),
            "glimpsed": [n for n in self.numbers(p.rival_knows & ~p.seen) if n in shown],
            "deck_groups": self.groups() if any(p.group_places) else [],
            "recent": [self.copies.numbers[slot] for slot in p.recent if slot != NO_CARD],
            "copy_order": {
                number: [slot - min(slots) + 1 for slot in slots]
                for number, slots in sorted(self.copies.slots.items())
                if slots != sorted(slots)
            },
        }
