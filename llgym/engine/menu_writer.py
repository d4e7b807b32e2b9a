"""Writes a game's menu into a batch's buffers: the observation, its mask and its action ids."""

from ctypes import c_int16, sizeof
from typing import Annotated

from llgym.core.card_tables import Tables
from llgym.core.codes import SLOTS, Answer, Purpose, Stat, Trait, Zone
from llgym.core.primitives import (
    LOCAL_BYTES,
    address_of,
    copy_bytes,
    count,
    local_bytes,
    rule,
    zero_bytes,
)
from llgym.core.records import Record, record
from llgym.core.vectors import LANES, scale_lanes
from llgym.engine.batch import Awaiting, Batch
from llgym.engine.menu.features import (
    CARD_TOKENS,
    LANE_BYTES,
    NUMBERS,
    OPTION_NUMBERS,
    About,
    Board,
    Option,
    Outlook,
    Power,
    Tally,
    Token,
    Workspace,
)
from llgym.engine.menu.layout import ROW_SIZE, SITUATION_SIZE, Context, Label
from llgym.engine.menu.options import describe_option
from llgym.engine.menu.pages import TURN_PAGE, actions_before
from llgym.engine.menu.situation import describe_situation
from llgym.engine.observation.board import phase_of
from llgym.engine.observation.layout import Phase
from llgym.engine.rules.decisions import legal_count, nth_legal
from llgym.engine.state.packed import action_block
from llgym.engine.state.record import (
    ACTIVATE_BLOCK,
    GAME_BYTES,
    PICK_BLOCK,
    RIVAL_BLOCK,
    GameState,
    Prompt,
    Step,
)

ROW_BYTES = 4 * ROW_SIZE
_FIRST_STEPS = {
    Phase.MULLIGAN: Step.MULLIGAN,
    Phase.MAIN: Step.MAIN,
    Phase.LIVE_SET: Step.SET,
    Phase.PERFORMANCE: Step.REVEAL,
    Phase.VERDICT: Step.SUCCESS,
}
STEP_BY_PHASE = sum(step << 8 * phase for phase, step in _FIRST_STEPS.items())


@record
class Draft(Record):
    """A menu's values, while they are still whole numbers."""

    context: Annotated[list[int], c_int16 * Context.SIZE]
    label: Annotated[list[int], c_int16 * Label.SIZE]
    features: Workspace


assert sizeof(Draft) <= LOCAL_BYTES


def draft_at(address: int) -> Draft:
    return Draft.from_address(address)


@rule
def write_menu(b: Batch, index: int, target: int) -> int:
    """A player who is not deciding gets the situation, and rows of zeros."""
    if b.awaiting[index] == Awaiting.OPPONENT:
        return 0  # it is observed in a form of its own
    memory = local_bytes()
    draft, g, rows = draft_at(address_of(memory)), b.games[index], b.menu_rows
    first, first_row = index * rows, target + 4 * SITUATION_SIZE
    if g.status or g.to_move != b.players[index]:
        without_question(draft.features.world, g, b.players[index])
        write_situation(b, draft, draft.features.world, 0, 0, target)
        zero_bytes(first_row, rows * ROW_BYTES)
        for row in range(rows):
            b.masks[first + row] = int(g.status != 0 and row == 0)
            b.action_ids[first + row] = Answer.PASS
        return 0
    before = actions_before(g, b.pages[index], rows)
    left = legal_count(g) - before
    write_situation(b, draft, g, before // (rows - 1), left, target)
    shown = left if left <= rows else rows - 1
    for row in range(shown):
        b.action_ids[first + row] = nth_legal(g, before + row)
    if left > rows:
        b.action_ids[first + shown] = most_gainful(draft.features, g, b.tables[0], before + shown)
    for row in range(rows):
        at = first_row + row * ROW_BYTES
        b.masks[first + row] = int(row < left)
        if row < left:
            write_row(b, draft, g, b.action_ids[first + row], row == shown, at)
        else:
            b.action_ids[first + row] = b.action_ids[first + row - left]
            copy_bytes(at, at - left * ROW_BYTES, ROW_BYTES)
            zero_bytes(at + 4 * (OPTION_NUMBERS + Label.DISTINCT), 4)
    if left > rows:
        b.action_ids[first + shown] = TURN_PAGE
    return 0


@rule
def without_question(copy: GameState, g: GameState, viewer: int) -> None:
    """What the other player is being asked, and even at which step, may betray their cards."""
    copy_bytes(address_of(copy), address_of(g), GAME_BYTES)
    copy.to_move, copy.prompt, copy.purpose = viewer, Prompt.NONE, Purpose.OTHER
    copy.pc = copy.play.step = copy.choice.picked = copy.trigger_count = 0
    copy.step = STEP_BY_PHASE >> 8 * phase_of(g) & 0xFF


@rule
def write_situation(
    b: Batch, draft: Draft, g: GameState, page: int, actions: int, target: int
) -> None:
    describe_situation(draft.features, g, b.tables[0])
    situation, context = draft.features.situation, draft.context
    zero_bytes(address_of(context), 2 * Context.SIZE)
    for place in range(CARD_TOKENS, Token.SIZE):
        context[situation.tokens[place]] = 1
    tokens = address_of(situation.tokens)
    copy_bytes(address_of(context) + 2 * Context.IDS_HAND, tokens, 2 * CARD_TOKENS)
    copy_bytes(address_of(context) + 2 * Context.IDS_LIST, address_of(situation.listed), 2 * SLOTS)
    context[Context.PAGE], context[Context.ACTIONS] = page, actions
    own, theirs = g.players[g.to_move].cards, g.players[1 - g.to_move].cards
    context[Context.SUCCESS_LEAD] = count(own[Zone.SUCCESS]) - count(theirs[Zone.SUCCESS])
    context[Context.COST_LEAD] = situation.power[Power.COST] - situation.board[Board.RIVAL_COST]
    scales = address_of(b.scales)
    write_floats(target, address_of(situation.power), scales, NUMBERS)
    write_floats(target + 4 * NUMBERS, address_of(context), scales + 4 * NUMBERS, Context.SIZE)


@rule
def most_gainful(m: Workspace, g: GameState, db: Tables, start: int) -> int:
    """Of the legal actions from this place on, the one that the row that turns the page shows."""
    best = most = 0
    for place in range(start, legal_count(g)):
        describe_option(m, g, db, nth_legal(g, place))
        if gain_of(m.option) > most or place == start:
            best, most = place, gain_of(m.option)
    return nth_legal(g, best)


@rule
def gain_of(option: Option) -> int:
    """The sum of the features that a row scales up, in 96ths of their units."""
    outlook, about = option.outlook, option.about
    gain = 96 * (option.tally[Tally.HAND] + outlook[Outlook.LIVES])
    gain += 3 * (outlook[Outlook.SET_WORTH] + outlook[Outlook.NEXT_WORTH])
    gain += 32 * outlook[Outlook.GROWTH] + 16 * outlook[Outlook.NEXT_TOP]
    return gain + 48 * (about[About.BLADES] + about[About.HEARTS]) + 24 * about[About.COST]


@rule
def write_row(b: Batch, draft: Draft, g: GameState, action: int, turns: bool, target: int) -> None:
    option, scales = draft.features.option, address_of(b.scales) + 4 * SITUATION_SIZE
    describe_option(draft.features, g, b.tables[0], action)
    write_label(draft, b.tables[0], action)
    draft.label[Label.TURNS_PAGE] = int(turns)
    write_floats(target, address_of(option), scales, OPTION_NUMBERS)
    scale_lanes(target + 4 * OPTION_NUMBERS, address_of(draft.label), scales + 4 * OPTION_NUMBERS)


@rule
def write_label(draft: Draft, db: Tables, action: int) -> None:
    label, option, block = draft.label, draft.features.option, action_block(action)
    zero_bytes(address_of(label), LANE_BYTES)
    label[Label.DISTINCT] = 1
    label[Label.IS_PASS] = int(action == Answer.PASS)
    label[Label.IS_ANSWER] = int(block == 0) & int(action != Answer.PASS)
    label[Label.IS_PICK] = int(block == PICK_BLOCK) | int(block == RIVAL_BLOCK)
    label[Label.IS_PLAY] = int(block > PICK_BLOCK) & int(block < ACTIVATE_BLOCK)
    label[Label.IS_ABILITY] = int(block == ACTIVATE_BLOCK)
    card = db.cards[option.card]
    label[Label.CARD_IS_LIVE] = int(card.traits & Trait.LIVE != 0)
    label[Label.CARD_COST] = card.values[Stat.COST]
    label[Label.CARD_SCORE] = card.values[Stat.SCORE]
    label[Label.CARD_BLADES] = card.values[Stat.BLADES]
    label[Label.KIND] = option.kind
    label[Label.CARD_ID] = option.card
    label[Label.DISPLACED_ID] = option.displaced


@rule
def write_floats(target: int, source: int, scales: int, size: int) -> None:
    for run in range(size // LANES):
        scale_lanes(target + 4 * LANES * run, source + LANE_BYTES * run, scales + 4 * LANES * run)
