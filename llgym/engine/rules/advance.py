"""Taking an action, and running the game up to the next real decision."""

from llgym.core.card_tables import Tables
from llgym.core.codes import Answer, Purpose
from llgym.core.primitives import Note, note, out_of_line, rule
from llgym.engine.abilities.continuous import refresh_values
from llgym.engine.abilities.interpreter import run_ability
from llgym.engine.abilities.trigger_order import (
    decline_trigger,
    next_trigger,
    start_trigger,
    trigger_options,
)
from llgym.engine.rules.decisions import ask, legal_count, nth_legal, take_pick
from llgym.engine.rules.energy import continue_energy_job, take_energy
from llgym.engine.rules.main_phase import activate, begin_play, continue_play, usable_abilities
from llgym.engine.rules.repetition import forget_tries
from llgym.engine.rules.turn import apply_rule_processes, hand_over, take_step
from llgym.engine.state.ahead import fetch_ahead
from llgym.engine.state.card_sets import has
from llgym.engine.state.limits import fail
from llgym.engine.state.packed import action_block, action_index
from llgym.engine.state.record import (
    ACTIVATE_BLOCK,
    CHECKED_STEPS,
    NOBODY,
    PLAY_BLOCK,
    RESULT_PROMPTS,
    Fault,
    GameState,
    Prompt,
    Status,
    Step,
)

NO_ACTION = -1
# So many steps in a row with no choice for either player is a loop that neither can stop.
ENDLESS = 20_000


@rule
def advance(g: GameState, db: Tables, action: int) -> None:
    """Take a legal action, or NO_ACTION, then every step that has only one way to go."""
    out_of_line()
    steps = 0
    while not g.status:
        steps += 1
        fetch_ahead(g)
        if action != NO_ACTION:
            answer(g, db, action)
            action = NO_ACTION
        elif g.prompt:
            answers = legal_count(g)
            if not answers:  # only an edited game can ask this
                fail(g, Fault.BROKEN_INVARIANT)
            if answers != 1:
                break
            action = nth_legal(g, 0)
            note(Note.ONLY_ANSWER, g.to_move, 0, action)
        elif steps > ENDLESS:  # 12.1.1.3
            g.status = Status.OVER
            g.winner = NOBODY
        elif g.pc:
            run_ability(g, db)
        elif g.play.step:
            continue_play(g, db)
        elif g.needs_check and has(CHECKED_STEPS, g.step):
            apply_rule_processes(g, db)
        elif g.trigger_count > g.dormant_count and has(CHECKED_STEPS, g.step):
            next_trigger(g, db)
        else:
            note(Note.STEPPING, g.actor, 0, g.step)
            take_step(g, db)
    refresh_values(g, db)
    if g.status:
        stop_asking(g)


@rule
def stop_asking(g: GameState) -> None:
    """A finished game offers only a pass, so that sampling from its mask stays safe."""
    ask(g, g.to_move, Prompt.NONE, Purpose.OTHER, 1 << Answer.PASS)


@rule
def answer(g: GameState, db: Tables, action: int) -> None:
    prompt, player = g.prompt, g.to_move
    g.prompt = Prompt.NONE
    if prompt == Prompt.CARDS:
        take_pick(g, action)
    elif prompt == Prompt.MAIN and action == Answer.PASS:
        g.activations = 0
        forget_tries(g)
        hand_over(g, Step.TURN_START, Step.SET)
    elif prompt == Prompt.MAIN and action_block(action) != ACTIVATE_BLOCK:
        begin_play(g, db, action_index(action), action_block(action) - PLAY_BLOCK)
    elif has(RESULT_PROMPTS, prompt):
        g.result = action - g.answer_base + 1 if action else 0
    elif prompt == Prompt.MAIN or prompt == Prompt.TRIGGER:
        g.controller = player
        g.source = action_index(action)
        if prompt == Prompt.MAIN:
            options, prompt = usable_abilities(g, db, player, g.source), Prompt.WHICH_ACTIVATED
        else:
            options, prompt = trigger_options(g, db, -1), Prompt.WHICH_TRIGGER
        ask(g, player, prompt, Purpose.OTHER, options << Answer.OPTION)
    elif prompt == Prompt.WHICH_ACTIVATED:
        activate(g, db, player, g.source, action - Answer.OPTION)
    elif prompt == Prompt.WHICH_TRIGGER:
        start_trigger(g, db, trigger_options(g, db, action - Answer.OPTION))
    elif prompt == Prompt.ENERGY:
        take_energy(g, action - Answer.ENERGY, 1)
        continue_energy_job(g, db)
    elif action == Answer.PASS:
        decline_trigger(g)
