"""Invariants that hold at every decision. Soak runs and the conformance suite turn them on."""

from llgym.core.card_tables import Tables
from llgym.core.codes import ENERGY_CARDS, PLACES, PLAYER_STATS, SLOTS, STORED_STATS, Zone
from llgym.core.primitives import count, out_of_line, rule
from llgym.engine.abilities.continuous import apply_constants
from llgym.engine.abilities.queries import all_energy
from llgym.engine.rules.decisions import legal_count
from llgym.engine.state.chance import mix
from llgym.engine.state.record import ENERGY_KINDS, NO_CARD, GameState, Player


@rule
def cards_are_in_place(p: Player) -> bool:
    """Each card is in exactly one place, and so is each of the 12 energy."""
    anywhere = places = dealt = in_deck = on_stage = under = 0
    for zone in range(PLACES):
        anywhere |= p.cards[zone]
        places += count(p.cards[zone])
    for slot in range(SLOTS):
        dealt |= int(p.ids[slot] != 0) << slot
    for index in range(p.deck_size):
        in_deck += 1 << p.deck[index]
    energy = all_energy(p) + p.energy_deck + p.loose_energy
    lowest_count = min(p.energy_deck, p.loose_energy)
    for kind in range(ENERGY_KINDS):
        lowest_count = min(lowest_count, p.energy[kind])
    for area in range(3):
        member = p.members[area]
        on_stage += 0 if member.slot == NO_CARD else 1 << member.slot
        under += member.under
        energy += member.energy
    return (
        anywhere == dealt
        and places == count(dealt)
        and in_deck == p.cards[Zone.DECK]
        and on_stage == p.cards[Zone.STAGE]
        and not under & ~p.cards[Zone.UNDER]
        and not on_stage & p.lives
        and energy == ENERGY_CARDS
        and lowest_count >= 0
        and (p.deck_size > 0 or not p.cards[Zone.WAITING])
    )


@rule
def digest_of(values: list[int], size: int) -> int:
    total = 0
    for index in range(size):
        total += (values[index] & 0xFF) * (mix(1 + index) >> 13)
    return total


@rule
def aura_digest(g: GameState) -> int:
    digest = 0
    for player in range(2):
        p = g.players[player]
        for area in range(3):
            digest = mix(digest ^ digest_of(p.members[area].aura, STORED_STATS))
        digest = mix(digest ^ digest_of(p.aura, PLAYER_STATS))
    for index in range(g.modifier_count):
        digest = mix(digest ^ g.modifier_cards[index])
        digest = mix(digest ^ g.modifier_amounts[index] & 0xFFFF ^ g.modifier_stats[index] << 16)
    return digest


@rule
def is_sound(g: GameState, db: Tables) -> bool:
    """Also checks that the cached constant effects equal a full recomputation."""
    out_of_line()
    cached = aura_digest(g)
    apply_constants(g, db)
    return (
        cards_are_in_place(g.players[0])
        and cards_are_in_place(g.players[1])
        and (g.status != 0 or (g.prompt != 0 and legal_count(g) > 1))
        and aura_digest(g) == cached
    )
