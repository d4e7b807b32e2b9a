"""What each action id means at a decision, and the question that it answers, in words."""

from dataclasses import dataclass, field

from llgym.cards.card import COLOURS, Card
from llgym.cards.catalogue import catalogue
from llgym.cards.linker import ability_text, option_texts
from llgym.core.codes import AREAS, PLACES, Answer, Pick, Purpose, Zone
from llgym.core.primitives import count, each
from llgym.engine.abilities.trigger_order import trigger_options
from llgym.engine.observation.board import asking_card
from llgym.engine.state.card_sets import has, slots_of
from llgym.engine.state.lookups import area_of
from llgym.engine.state.packed import action_block, action_id, action_index, ref_owner, ref_slot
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
from llgym.game.one_record import tables
from llgym.printable import printable

ENERGY_KINDS = ("active", "waiting", "frozen_active", "frozen_waiting")
DECK_ENDS = ("top", "bottom")
_PLACES = {
    Zone.DECK: "deck",
    Zone.HAND: "hand",
    Zone.SET: "hand",  # the other player cannot tell the two apart
    Zone.STAGE: "stage",
    Zone.LIVE: "live zone",
    Zone.SUCCESS: "success zone",
    Zone.YELL: "yell",
    Zone.WAITING: "waiting room",
    Zone.UNDER: "cards under members",
    Zone.HELD: "held cards",
}
_PURPOSES = {
    Purpose.OTHER: "",
    Purpose.MULLIGAN: " to redraw",
    Purpose.SET: " to set face down",
    Purpose.KEEP: " to put in the success zone",
    Purpose.TAKE: " to take",
    Purpose.DISCARD: " to discard",
    Purpose.TO_TOP: " to put on top of the deck",
    Purpose.TO_BOTTOM: " to put at the bottom of the deck",
    Purpose.BOOST: " to gain the effect",
    Purpose.WAIT: " to put to wait",
    Purpose.READY: " to make active",
    Purpose.PLAY: " to play",
    Purpose.MOVE: " to move",
    Purpose.REVEAL: " to reveal",
    Purpose.PAY: " to pay with",
    Purpose.RETIRE: " to leave the stage",
}
_QUESTIONS = {
    Prompt.MAIN: "play a member, activate an ability or end your main phase.",
    Prompt.TRIGGER: "choose the card whose ability resolves next.",
    Prompt.WHICH_ACTIVATED: "choose which ability to activate.",
    Prompt.WHICH_TRIGGER: "choose which ability resolves next.",
    Prompt.USE_TRIGGER: "use this ability now?",
    Prompt.YES_NO: "accept the optional part?",
    Prompt.OPTION: "choose an option.",
    Prompt.COLOUR: "choose a heart colour.",
    Prompt.PLAYER: "choose a player.",
    Prompt.DECK_END: "choose the top or the bottom of the deck.",
    Prompt.AREA: "choose an area.",
    Prompt.NUMBER: "choose a number.",
}


@dataclass(frozen=True)
class Action:
    """One answer to a decision. It stands for its `id` wherever an integer is expected.

    `opponents` is true when the card or area is the other player's. `value` is the answer itself,
    for the kinds option, colour, player, deck_end, energy and number.
    """

    id: int
    kind: str
    card: str | None = None
    area: str | None = None
    opponents: bool = False
    value: str | int | None = None
    text: str = field(default="", compare=False)

    def __index__(self) -> int:
        return self.id

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Action {self.id}: {self.text}>"


def card_in(p: Player, slot: int) -> Card:
    return catalogue().by_id[p.ids[slot]]


def legal_ids(g: GameState) -> list[int]:
    """In ascending order. A finished game has none."""
    if g.status:
        return []
    return [action_id(block, bit) for block, bits in enumerate(g.legal) for bit in each(bits)]


def describe_action(g: GameState, action: int) -> Action:
    """The meaning of a legal action id."""
    block, slot = action_block(action), action_index(action)
    if not block:
        return _describe_answer(g, action)
    opponents = block == RIVAL_BLOCK
    p = g.players[g.to_move ^ opponents]
    if opponents:
        slot = rival_slot(p, slot)
    card = card_in(p, slot)
    if PLAY_BLOCK <= block < ACTIVATE_BLOCK:
        target = AREAS[block - PLAY_BLOCK]
        old = p.members[block - PLAY_BLOCK].slot
        over = "" if old == NO_CARD else f", over {card_in(p, old)}"
        return Action(action, "play", card.number, target, text=f"play {card} {target}{over}")
    zone = next(zone for zone in range(PLACES) if has(p.cards[zone], slot))
    area = AREAS[area_of(p, slot)] if zone == Zone.STAGE else None
    place = f"{area} area" if area else _PLACES[zone]
    if zone == Zone.SET and not opponents:
        place = "face-down cards"
    where = f"{card} in {'their' if opponents else 'your'} {place}"
    if block in (PICK_BLOCK, RIVAL_BLOCK):
        text = f"pick {where}{_PURPOSES[g.purpose]}"
        return Action(action, "pick", card.number, area, opponents, text=text)
    verb = "activate" if g.prompt == Prompt.MAIN else "resolve"
    return Action(action, "activate", card.number, area, text=f"{verb} {where}")


def _describe_answer(g: GameState, action: int) -> Action:
    if action == Answer.PASS:
        return Action(action, "pass", text=_pass_text(g))
    if action == Answer.YES:
        return Action(action, "yes", text="baton touch" if g.prompt == Prompt.BATON else "yes")
    if action < Answer.COLOUR:
        option = action - Answer.OPTION
        return Action(action, "option", value=option, text=printable(_option_text(g, option)))
    if action < Answer.PLAYER:
        colour = COLOURS[action - Answer.COLOUR]
        return Action(action, "colour", value=colour, text=colour)
    if action < Answer.DECK_END:
        who = ("you", "opponent")[action - Answer.PLAYER]
        return Action(action, "player", opponents=who != "you", value=who, text=who)
    if action < Answer.AREA:
        end = DECK_ENDS[action - Answer.DECK_END]
        return Action(action, "deck_end", value=end, text=f"the {end} of the deck")
    if action < Answer.ENERGY:
        side, area = divmod(action - Answer.AREA, 3)
        text = f"{'their' if side else 'your'} {AREAS[area]} area"
        return Action(action, "area", area=AREAS[area], opponents=bool(side), text=text)
    if action < Answer.NUMBER:
        kind = ENERGY_KINDS[action - Answer.ENERGY]
        return Action(action, "energy", value=kind, text=f"{kind.replace('_', ' ')} energy")
    number = action - Answer.NUMBER
    return Action(action, "number", value=number, text=str(number))


def _pass_text(g: GameState) -> str:
    if g.prompt == Prompt.MAIN:
        return "end the main phase"
    if g.prompt == Prompt.BATON:
        return "pay the full price"
    if g.prompt != Prompt.CARDS or g.choice.flags & Pick.DECLINABLE:
        return "decline"
    return "stop picking" if slots_of(g.choice.picked) else "pick nothing"


def _option_text(g: GameState, option: int) -> str:
    if g.prompt == Prompt.WHICH_ACTIVATED:
        return card_in(g.players[g.controller], g.source).abilities[option]
    if g.prompt == Prompt.WHICH_TRIGGER:
        return ability_text(g.triggers[trigger_options(g, tables(), option)].ability)
    texts = option_texts(g.pc)
    return texts[option] if texts else f"option {option + 1}"


def describe_prompt(g: GameState) -> str:
    """What the player to move is being asked, and by which card."""
    if g.status:
        return "The game is over."
    question = _question(g)
    asking = asking_card(g)
    if asking == NO_CARD:
        return question[0].upper() + question[1:]
    card = card_in(g.players[ref_owner(asking)], ref_slot(asking))
    whose = "" if ref_owner(asking) == g.to_move else "Their "
    ability = f' "{printable(ability_text(g.ability))}"' if g.pc else ""
    return f"{whose}{card}{ability}: {question}"


def _question(g: GameState) -> str:
    if g.prompt == Prompt.CARDS:
        choice = g.choice
        left = min(choice.left, count(choice.candidates[0]) + count(choice.candidates[1]))
        return "pick {}{}{} card{}{}{}{}.".format(
            "up to " if choice.flags & Pick.UP_TO else "",
            left,
            " more" if slots_of(choice.picked) else "",
            "s" if left > 1 else "",
            _PURPOSES[g.purpose],
            ", in order" if choice.flags & Pick.ORDERED else "",
            ", or decline" if choice.flags & Pick.DECLINABLE else "",
        )
    if g.prompt == Prompt.ENERGY:
        purpose = " to make active" if g.purpose == Purpose.READY else " to use"
        return f"choose an energy{purpose}, with {g.energy_left} to go."
    if g.prompt == Prompt.BATON:
        p = g.players[g.actor]
        return f"baton touch over {card_in(p, p.members[g.play.area].slot)}?"
    if g.prompt == Prompt.YES_NO and not g.pc:
        return "use its way to lower the price?"
    return _QUESTIONS[g.prompt]
