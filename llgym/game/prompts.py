"""Reads what a game is asking."""

from llgym.cards.linker import ability_text
from llgym.core.codes import Pick
from llgym.core.primitives import count
from llgym.core.records import code_names
from llgym.engine.observation.board import asking_card
from llgym.engine.state.card_sets import owner_of, slots_of
from llgym.engine.state.packed import ref_owner, ref_slot
from llgym.engine.state.record import NO_CARD, NOBODY, GameState, Prompt, Status, Step
from llgym.game.actions import PURPOSES, card_in, member_in, numbers_in
from llgym.scene.prompts import End, Question, Standing
from llgym.scene.table import seat
from llgym.text.prompts import question_text
from llgym.text.words import ENGLISH

_PROMPTS = code_names(Prompt)


def question_of(g: GameState) -> Question:
    """What the player to move is asked, in a game that is not over."""
    question = Question(_PROMPTS[g.prompt], purpose=PURPOSES[g.purpose])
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
    elif g.prompt == Prompt.ENERGY:
        question.count = g.energy_left
    elif g.prompt == Prompt.BATON:
        question.over = member_in(g.players[g.actor], g.play.area)
    elif g.prompt == Prompt.YES_NO and not g.pc:
        question.kind = "lower_price"
    elif g.step == Step.SURPLUS:
        question.kind = "surplus"
    return question


def standing_of(g: GameState, viewer: int) -> Standing:
    if g.status:
        return End(None if g.winner == NOBODY else seat(g.winner), g.status == Status.TRUNCATED)
    return question_of(g) if g.to_move == viewer else None


def describe_prompt(g: GameState) -> str:
    return ENGLISH.say("end", "over") if g.status else question_text(question_of(g))
