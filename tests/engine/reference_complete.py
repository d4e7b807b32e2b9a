"""The blocks that `reference_encoder` adds for the `complete` mode, as plainly as the others.

It takes the latest events and the groups from the game's position, where they go by name.
"""

from collections import Counter

import llgym
from llgym.core.codes import EnergyJob, Fact, Flag, PlayerStat, Stat, Zone
from llgym.engine.abilities.triggers import subject_of
from llgym.engine.state.record import NO_CARD, Step, TriggerFlag
from llgym.engine.state.stats import stat_of
from llgym.game.positions.writer import write_position
from llgym.game.records.one_record import tables

EFFECTS = """total_score yell_size set_limit cannot_live no_readying no_success_on_tie
    yell_from_bottom yell_colour gift_colour gift_cost"""
EVENTS = ["played", "resolved", "moved", "revealed", "refreshed", "checked"]
PLACES = "deck hand face_down stage live_zone success yell waiting_room under held"
PLACE_CODES = {name: code for code, name in enumerate(PLACES.split(), 1)}
PLACE_CODES |= {"top": 17, "bottom": 18, "shuffled_bottom": 19}
HIDDEN = (Zone.DECK, Zone.HAND, Zone.SET)


def encode(decision, you, them):
    position, sides = write_position(decision.g), (you, them)
    own = [card_state(you, slot) | picks(you, slot) for slot in you.cards]
    theirs = [
        {}
        if slot == NO_CARD
        else picks(them, slot) | ({} if zone in HIDDEN else card_state(them, slot))
        for slot, zone in them.visible()
    ]
    return {
        "moment": [moment(decision)],
        "player_states": [player_state(side) for side in sides],
        "stage_states": [member_state(side, member) for side in sides for member in side.p.members],
        "card_states": padded(own) + theirs,
        "decks": [deck(side, position["players"][side.player]) for side in sides],
        "shown": padded(shown(you)) + shown(them),
        "triggers": [trigger_row(side, trigger) for side in sides for trigger in triggers(side)],
        "events": [event_row(event, you.player) for event in position.get("events", [])],
    }


def padded(rows):
    return rows + [{}] * (60 - len(rows))


def bits(value, size):
    return [value >> bit & 1 for bit in range(size)]


def wide(value):
    return divmod(value & 0xFFFF, 256)


def holds(cards, side, slot):
    return cards >> 60 == side.player and cards >> slot & 1


def ability(g, owner, slot, number):
    card, found = tables().cards[g.players[owner].ids[slot]], tables().abilities[number]
    printed = list(range(card.first_ability, card.first_ability + card.ability_count))
    place = printed.index(number) + 1 if number in printed else 0
    return {"ability": place, "keywords": found.kinds, "does": wide(found.does)}


def named_registers(decision, of_cards):
    found = tables().abilities[decision.g.ability]
    named = [n for n in range(1, 12) if decision.resolving and found.named_registers >> n & 1]
    return [n for n in named if found.set_registers >> n & 1 == of_cards]


def moment(decision):
    g, seats = decision.g, (decision.viewer, 1 - decision.viewer)
    row = {
        "step": g.step,
        "later_turns": min(max(0, g.turn - 255), 255),
        "ended": g.status,
        "winner": [g.winner == seat for seat in seats],
        "activations": g.activations if g.actor == decision.viewer else 0,
    }
    if g.step in (Step.KEEP, Step.SUBSTITUTE, Step.PLACE, Step.TURN_END):
        row["may_keep"] = [g.keepers >> seat & 1 for seat in seats]
        row["has_kept"] = [g.placers >> seat & 1 for seat in seats]
    if decision.prompt == "cards":
        row["pick"] = bits(g.choice.flags, 4)
    if decision.prompt == "energy":
        jobs = EnergyJob.PAY, EnergyJob.READY, EnergyJob.RETURN, EnergyJob.PUT_UNDER
        row["energy_job"] = [g.energy_job == job for job in jobs]
        row["energy_area"] = g.energy_area + 1 if g.energy_job == EnergyJob.PUT_UNDER else 0
    if decision.playing:
        row |= {"play_step": g.play.step, "batons": bits(g.play.batons, 3)}
    if decision.resolving:
        numbers = named_registers(decision, of_cards=False)
        row |= ability(g, g.controller, g.source, g.ability) | {
            "gone": g.holder == NO_CARD,
            "began_in": bits(g.holder_area, 3),
            "noted_colour": g.noted_colour,
            "numbers": [min(max(0, g.registers[n]), 255) * (n in numbers) for n in range(1, 12)],
        }
    return row


def player_state(side):
    p, effects = side.p, [side.effect(getattr(PlayerStat, n.upper())) for n in EFFECTS.split()]
    return {
        "effects": [max(0, amount) for amount in effects],
        "cuts": [max(0, -amount) for amount in effects],
        "surplus": p.surplus[:7],
        "yell_score": p.yell_score,
        "loose_energy": p.loose_energy,
        "refreshed": p.history[Fact.REFRESHED],
        "energy_returned": p.history[Fact.ENERGY_RETURNED],
        "live_zone_entries": p.history[Fact.LIVE_ZONE_ENTRIES],
        "energy_readied_by": wide(p.history[Fact.ENERGY_READIED_BY]),
        "members_readied_by": wide(p.history[Fact.MEMBERS_READIED_BY]),
    }


def member_state(side, member):
    if member.slot == NO_CARD:
        return {}
    base_blades = stat_of(side.g, tables(), side.player, member.slot, Stat.BASE_BLADES)
    replaced = [side.cards[slot].id for slot in member.baton_from if slot != NO_CARD]
    return {
        "deficit": [max(0, -member.values[stat] - member.aura[stat]) for stat in range(11)],
        "came_from": [bool(member.flags & f) for f in (Flag.FROM_HAND, Flag.FROM_WAITING_ROOM)],
        "base_blades": base_blades,
        "base_cost": member.base_cost,
        "base_hearts": wide(member.base_hearts),
        "base_colour": member.base_colour,
        "baton_from": [half for card in [*replaced, 0, 0][:2] for half in wide(card)],
        "baton_cost": member.baton_cost,
        "moved_by": wide(member.moved_by),
    }


def is_public(g, trigger):
    p, slot = g.players[trigger.source // 64], trigger.source % 64
    return trigger.flags & TriggerFlag.DORMANT or not any(p.cards[z] >> slot & 1 for z in HIDDEN)


def triggers(side):
    waiting = side.g.triggers[: side.g.trigger_count]
    return [
        t for t in waiting if t.source // 64 == side.player and (side.own or is_public(side.g, t))
    ]


def trigger_row(side, trigger):
    slot = trigger.source % 64
    return ability(side.g, side.player, slot, trigger.ability) | {
        "whose": 1 if side.own else 2,
        "card_id": wide(side.cards[slot].id),
        "repeats": trigger.repeats,
        "state": bits(trigger.flags, 3),
        "subjects": sum(bits(subject_of(side.g, trigger), 60)),
    }


def uses(p, slot):
    codes = [tuple(p.used[2 * n + bit] >> slot & 1 for bit in (0, 1)) for n in (0, 1)]
    return [[(0, 0), (1, 0), (1, 1), (0, 1)].index(code) for code in codes]


def card_state(side, slot):
    g, p = side.g, side.p

    def amounts(*stats):
        listed = zip(g.modifier_cards, g.modifier_stats, g.modifier_amounts, strict=True)
        listed = list(listed)[: g.modifier_count]
        return [n for cards, stat, n in listed if stat in stats and holds(cards, side, slot)]

    def union(values):
        return sum(1 << bit for bit in range(16) if any(value >> bit & 1 for value in values))

    gained = [tables().abilities[number] for number in amounts(Stat.GRANTED)]
    recoloured = [divmod(amount, 128) for amount in amounts(Stat.RECOLOURED)]
    public = [t for t in g.triggers[: g.trigger_count] if is_public(g, t)]
    row = {
        "discount": max(0, sum(amounts(Stat.DISCOUNT, Stat.UNIQUE_DISCOUNT))),
        "gained_ability": len(gained),
        "gained_keywords": union([each.kinds for each in gained]),
        "gained_does": wide(union([each.does for each in gained])),
        "recoloured": [union([o for _, o in recoloured]), union([1 << n for n, _ in recoloured])],
        "uses": uses(p, slot),
        "history": (p.cards[Zone.ENTERED] >> slot & 1) + 2 * (p.cards[Zone.LEFT_LIVE] >> slot & 1),
        "readied": sum((m.readied_by >> slot & 1) << area for area, m in enumerate(p.members)),
        "waiting": sum(trigger.source == 64 * side.player + slot for trigger in public),
        "awaited": sum(holds(subject_of(g, trigger), side, slot) for trigger in public),
        "group": sum(n for n, places in enumerate(p.group_places, 1) if places >> slot & 1),
    }
    if side.cards[slot].kind == "live":
        row["needs"] = [side.value(slot, kind) for kind in range(8)]
        row["score"] = side.value(slot, Stat.SCORE)
        row["silenced"] = [side.value(slot, s) for s in (Stat.NO_LIVE_START, Stat.NO_LIVE_SUCCESS)]
    return row


def picks(side, slot):
    g, zone, row = side.g, side.zone_of[slot], {}
    order = g.choice.order[: g.choice.ordered]
    if side.decision.prompt == "cards" and g.choice.picked >> 60 == side.player and slot in order:
        row["pick_order"] = order.index(slot) + 1
    unplaced = zone == Zone.DECK and not side.p.owner_knows >> slot & 1
    if not (unplaced if side.own else zone in (Zone.HAND, Zone.SET)):
        sets = named_registers(side.decision, of_cards=True)
        row["remembered"] = wide(sum(holds(g.registers[n], side, slot) << n - 1 for n in sets))
    return row


def deck(side, keys):
    row = {"group": [0] * 60, "known": [0] * 60}
    for number, group in enumerate(keys.get("deck_groups", []), 1):
        for depth in group.get("places", []):
            row["group"][depth] = number
    for worth, key in ((1, "known_deck"), (2, "exposed_deck")):
        for depth in keys.get(key, []):
            row["known"][depth] += worth
    return row


def shown(side):
    def counted(slots):
        return Counter(card for slot, card in side.cards.items() if slots >> slot & 1)

    p = side.p
    copies, hidden = counted(p.seen), counted(p.seen & sum(p.cards[zone] for zone in HIDDEN))
    groups, recent = [*map(counted, p.group_cards)], [side.cards.get(slot) for slot in p.recent]
    return [
        {
            "card_id": wide(card.id),
            "copies": copies[card],
            "hidden": hidden[card],
            "groups": [group[card] for group in groups],
            "recent": sum(1 << place for place, other in enumerate(recent) if other == card),
        }
        for card in side.shown()
    ]


def event_row(event, viewer):
    return {
        "kind": EVENTS.index(event["event"]) + 1,
        "whose": 1 if event["player"] == viewer else 2,
        "card_id": wide(llgym.card(event["card"]).id if "card" in event else 0),
        "number": event["number"],
        "origin": PLACE_CODES.get(event.get("origin"), 0),
        "destination": PLACE_CODES.get(event.get("destination"), 0),
    }
