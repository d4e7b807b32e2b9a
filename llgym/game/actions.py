"""What each action id means at a decision."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from llgym.cards.card import COLOURS, Card
from llgym.cards.catalogue import Catalogue, catalogue
from llgym.cards.linker import ability_text, option_texts
from llgym.core.codes import AREAS, MAX_OPTIONS, PLACES, Answer, Pick, Purpose, Zone
from llgym.core.primitives import each, lowest
from llgym.core.records import code_names
from llgym.engine.abilities.trigger_order import trigger_options
from llgym.engine.abilities.triggers import subject_of
from llgym.engine.state.card_sets import has, owner_of, slots_of
from llgym.engine.state.lookups import area_of
from llgym.engine.state.packed import action_block, action_id, action_index
from llgym.engine.state.record import (
    ACTIVATE_BLOCK,
    NO_CARD,
    PICK_BLOCK,
    PLAY_BLOCK,
    RIVAL_BLOCK,
    GameState,
    Player,
    Prompt,
)
from llgym.engine.state.visibility import rival_slot
from llgym.game.asking import PURPOSES, asking_step, stated_purpose
from llgym.game.prices import price_after
from llgym.game.records.one_record import tables
from llgym.scene.prompts import Meaning
from llgym.text.prompts import answer_text

ENERGY_KINDS = ("active", "waiting", "frozen_active", "frozen_waiting")
DECK_ENDS = ("top", "bottom")
ZONES = code_names(Zone) | {
    Zone.SET: "face_down",
    Zone.LIVE: "live_zone",
    Zone.WAITING: "waiting_room",
}
_FACE_UP = (Zone.STAGE, Zone.LIVE, Zone.SUCCESS, Zone.YELL, Zone.WAITING)
# An action's kind, where the kind of its meaning is finer.
_KINDS = {
    **dict.fromkeys(["end_main", "full_price", "decline", "stop_picking", "pick_nothing"], "pass"),
    "baton_touch": "yes",
    "resolve": "activate",
}


@dataclass(frozen=True)
class Action:
    """One answer to a decision. It stands for its `id` wherever an integer is expected.

    `opponents` is true when the card or area is the other player's. `value` is the answer itself,
    for the kinds option, colour, player, deck_end, energy and number. `key` names the move by what
    it does, so unlike the id it is the same whichever copy of a card is used, in whatever list.
    """

    id: int
    kind: str
    card: str | None = None
    area: str | None = None
    opponents: bool = False
    value: str | int | None = None
    text: str = field(default="", compare=False)
    key: str = field(default="", compare=False)

    def __index__(self) -> int:
        return self.id

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Action {self.id}: {self.text}>"


def card_in(p: Player, slot: int) -> Card:
    return catalogue().by_id[p.ids[slot]]


def numbers_in(p: Player, slots: int) -> list[str]:
    return [card_in(p, slot).number for slot in each(slots)]


def member_in(p: Player, area: int) -> str | None:
    slot = p.members[area].slot
    return None if slot == NO_CARD else card_in(p, slot).number


def legal_ids(g: GameState) -> list[int]:
    """In ascending order. A finished game has none."""
    if g.status:
        return []
    return [action_id(block, bit) for block, bits in enumerate(g.legal) for bit in each(bits)]


def describe_action(g: GameState, action: int) -> Action:
    """A legal action id, with its meaning and its words."""
    return _action(meaning_of(g, action), catalogue())


def _earlier_twins(g: GameState, action: int) -> int:
    """The lower ids that name a copy of this card in the same zone, which an effect set apart.

    For an option, they are those with the same script and cards.
    """
    block, index = action_block(action), action_index(action)
    earlier = g.legal[block] & (1 << index) - 1
    if not earlier:
        return 0
    if not block:
        if not (own := _answer(g, action)).script:
            return 0
        alike = (replace(_answer(g, other), id=action, value=own.value) for other in each(earlier))
        return sum(other == own for other in alike)
    p = g.players[g.to_move ^ (block == RIVAL_BLOCK)]
    slot, *others = index, *each(earlier)
    if block == RIVAL_BLOCK:
        slot, *others = (rival_slot(p, row) for row in (slot, *others))
    zone = next(cards for cards in p.cards if has(cards, slot)) & ~p.cards[Zone.STAGE]
    return sum(p.ids[other] == p.ids[slot] and has(zone, other) for other in others)


@functools.lru_cache(maxsize=1 << 13)
def _action(m: Meaning, cards: Catalogue) -> Action:
    """Kept for each catalogue, since the words name its cards."""
    kind = _KINDS.get(m.kind, m.kind)
    whose = "opponent's" if m.opponents and kind != "player" else None
    twin = f"#{m.twins + 1}" if m.twins and m.card else None
    parts = kind, whose, m.card, m.area or m.zone, m.value, twin
    key = " ".join(str(part) for part in parts if part is not None)
    return Action(m.id, kind, m.card, m.area, m.opponents, m.value, answer_text(m), key)


def meaning_of(g: GameState, action: int) -> Meaning:
    meaning, twins = _meaning(g, action), _earlier_twins(g, action)
    return replace(meaning, twins=twins) if twins else meaning


def _meaning(g: GameState, action: int) -> Meaning:
    block, slot = action_block(action), action_index(action)
    if not block:
        return _answer(g, action)
    opponents = block == RIVAL_BLOCK
    p = g.players[g.to_move ^ opponents]
    if opponents:
        slot = rival_slot(p, slot)
    card = card_in(p, slot).number
    if PLAY_BLOCK <= block < ACTIVATE_BLOCK:
        target = block - PLAY_BLOCK
        return Meaning(action, "play", card, AREAS[target], over=member_in(p, target))
    zone = next(zone for zone in range(PLACES) if has(p.cards[zone], slot))
    area = AREAS[area_of(p, slot)] if zone == Zone.STAGE else None
    if zone == Zone.SET and opponents:
        zone = Zone.HAND  # the other player cannot tell the two apart
    if block in (PICK_BLOCK, RIVAL_BLOCK):
        pick = Meaning(action, "pick", card, area, opponents, zone=ZONES[zone])
        return replace(pick, purpose=stated_purpose(g), price=price_after(g, action))
    kind = "activate" if g.prompt == Prompt.MAIN else "resolve"
    return Meaning(action, kind, card, area, zone=ZONES[zone])


def _answer(g: GameState, action: int) -> Meaning:
    if action == Answer.PASS:
        purpose = "set" if g.purpose == Purpose.SET else "other"
        return Meaning(action, _way_to_pass(g), purpose=purpose, price=price_after(g, action))
    if action == Answer.YES:
        kind = "baton_touch" if g.prompt == Prompt.BATON else "yes"
        return Meaning(action, kind, script=asking_step(g), price=price_after(g, action))
    if action < Answer.COLOUR or g.prompt == Prompt.WHICH_TRIGGER:
        option = action - Answer.OPTION
        value = option if action < Answer.COLOUR else MAX_OPTIONS + action - Answer.NUMBER
        script, (about, at) = _option_script(g, option), _triggered_by(g, option)
        return Meaning(action, "option", value=value, script=script, about=about, about_area=at)
    if action < Answer.PLAYER:
        return Meaning(action, "colour", value=COLOURS[action - Answer.COLOUR])
    if action < Answer.DECK_END:
        who = ("you", "opponent")[action - Answer.PLAYER]
        return Meaning(action, "player", opponents=who != "you", value=who)
    if action < Answer.AREA:
        return Meaning(action, "deck_end", value=DECK_ENDS[action - Answer.DECK_END])
    if action < Answer.ENERGY:
        side, area = divmod(action - Answer.AREA, 3)
        there = member_in(g.players[g.to_move ^ side], area)
        return Meaning(action, "area", area=AREAS[area], opponents=bool(side), over=there)
    if action < Answer.NUMBER:
        return Meaning(action, "energy", value=ENERGY_KINDS[action - Answer.ENERGY])
    return Meaning(action, "number", value=action - Answer.NUMBER, purpose=PURPOSES[g.purpose])


def _way_to_pass(g: GameState) -> str:
    if g.prompt == Prompt.MAIN:
        return "end_main"
    if g.prompt == Prompt.BATON:
        return "full_price"
    if g.prompt != Prompt.CARDS or g.choice.flags & Pick.DECLINABLE:
        return "decline"
    return "stop_picking" if slots_of(g.choice.picked) else "pick_nothing"


def _option_script(g: GameState, option: int) -> str:
    if g.prompt == Prompt.WHICH_ACTIVATED:
        return card_in(g.players[g.controller], g.source).abilities[option]
    if g.prompt == Prompt.WHICH_TRIGGER:
        return ability_text(g.triggers[trigger_options(g, tables(), option)].ability)
    texts: Sequence[str] = option_texts(g.pc)
    if about := g.choice.picked:  # which of another card's abilities is to be used
        texts = card_in(g.players[owner_of(about)], lowest(slots_of(about))).abilities
    return texts[option] if option < len(texts) else ""


def _triggered_by(g: GameState, option: int) -> tuple[tuple[str, ...], str | None]:
    """What tells apart the waiting copies of one ability: cards, and a lone member's area.

    A card that is now hidden is left out.
    """
    if g.prompt != Prompt.WHICH_TRIGGER:
        return (), None
    trigger = g.triggers[trigger_options(g, tables(), option)]
    waiting = [(other.source, other.ability) for other in g.triggers[: g.trigger_count]]
    if waiting.count((trigger.source, trigger.ability)) < 2:
        return (), None
    subject = subject_of(g, trigger)
    p = g.players[owner_of(subject)]
    slots = slots_of(subject) & sum(p.cards[zone] for zone in _FACE_UP)
    alone = slots.bit_count() == 1 and slots & p.cards[Zone.STAGE]
    return tuple(numbers_in(p, slots)), AREAS[area_of(p, lowest(slots))] if alone else None
