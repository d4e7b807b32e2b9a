"""Reads what a game is asking."""

from llgym.cards.linker import ability_text
from llgym.core.codes import AREAS, PLACES, Answer, Pick, Zone
from llgym.core.primitives import count, lowest
from llgym.core.records import code_names
from llgym.engine.observation.board import asking_card
from llgym.engine.state.card_sets import has, owner_of, slots_of
from llgym.engine.state.lookups import area_of
from llgym.engine.state.packed import ref_owner, ref_slot
from llgym.engine.state.record import (
    NO_CARD,
    NOBODY,
    GameState,
    Prompt,
    Status,
    Step,
)
from llgym.game.actions import ZONES, card_in, member_in, numbers_in
from llgym.game.asking import (
    PURPOSES,
    asking_step,
    card_asked_about,
    offers_lower_price,
    price_ability,
    stated_purpose,
)
from llgym.game.prices import price_after
from llgym.scene.prompts import End, Question, Standing
from llgym.scene.table import seat
from llgym.text.prompts import question_text
from llgym.text.words import ENGLISH

_PROMPTS = code_names(Prompt)


def question_of(g: GameState) -> Question:
    """What the player to move is asked, in a game that is not over."""
    question = Question(_PROMPTS[g.prompt], purpose=PURPOSES[g.purpose], step=asking_step(g))
    if (asking := asking_card(g)) != NO_CARD:
        owner, slot = ref_owner(asking), ref_slot(asking)
        question.card = card_in(g.players[owner], slot).number
        question.opponents = owner != g.to_move
        question.script = ability_text(g.ability) if g.pc else ""
    if g.prompt == Prompt.CARDS:
        choice = g.choice
        question.count = min(choice.left, sum(map(count, choice.candidates)))
        question.up_to = bool(choice.flags & Pick.UP_TO)
        question.ordered = bool(choice.flags & Pick.ORDERED)
        question.declinable = bool(choice.flags & Pick.DECLINABLE)
        question.picked = numbers_in(g.players[owner_of(choice.picked)], slots_of(choice.picked))
        question.purpose = stated_purpose(g)
        question.whose, question.zone = _pile(g)
    elif g.prompt == Prompt.ENERGY:
        question.count = g.energy_left
    elif g.prompt == Prompt.BATON:
        question.over = member_in(g.players[g.actor], g.play.area)
    elif offers_lower_price(g):
        question.kind, question.script = "lower_price", ability_text(price_ability(g))
    elif g.step == Step.SURPLUS:
        question.kind = "surplus"
    elif about := card_asked_about(g):
        p, slot = g.players[owner_of(about)], lowest(slots_of(about))
        question.about, question.whose = card_in(p, slot).number, _whose(g, owner_of(about))
        question.about_area = AREAS[area_of(p, slot)] if has(p.cards[Zone.STAGE], slot) else None
    question.price = price_after(g, Answer.PASS)
    if question.kind in ("baton", "lower_price"):
        question.lowered = price_after(g, Answer.YES)
    return question


def _whose(g: GameState, owner: int) -> str:
    return "yours" if owner == g.to_move else "theirs"


def _pile(g: GameState) -> tuple[str, str | None]:
    """Whose cards are to be picked from, and their zone if they all lie in one."""
    owners = [owner for owner in range(2) if g.choice.candidates[owner]]
    zones = {
        ZONES[zone]
        for owner in owners
        for zone in range(PLACES)
        if g.players[owner].cards[zone] & g.choice.candidates[owner]
    }
    whose = _whose(g, owners[0]) if len(owners) == 1 else "either"
    return whose, zones.pop() if len(zones) == 1 else None


def standing_of(g: GameState, viewer: int) -> Standing:
    if g.status:
        return End(None if g.winner == NOBODY else seat(g.winner), g.status == Status.TRUNCATED)
    return question_of(g) if g.to_move == viewer else None


def describe_prompt(g: GameState) -> str:
    return ENGLISH.say("end", "over") if g.status else question_text(question_of(g))
