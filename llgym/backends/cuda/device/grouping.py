"""The kernels that sort games by what their step will do, so that a warp's lanes do it together.

It is a counting sort. `count_groups` gives each game a group and a rank in it, `place_groups` says
where each group starts, and `fill_order` writes each game there. Ranks depend on the order in which
threads run, and no result does: a group is only a guess at the code that a game will need.
"""

from numba import cuda

from llgym.backends.cuda.device.primitives import (
    shared_memory,
    take_number,
    thread_number,
    words_at,
)
from llgym.backends.cuda.launch import GROUPS, NEXT_EPISODE, SORT_THREADS, Due
from llgym.backends.jit.lowered_primitives import batch_at
from llgym.core.card_tables import Tables
from llgym.core.codes import SLOTS, Answer, Kind, Zone
from llgym.core.primitives import bytes_at, longs_at, lowest, rule
from llgym.core.records import codes
from llgym.engine.batch import Batch, Opponent
from llgym.engine.menu.pages import action_in_row
from llgym.engine.state.card_sets import has
from llgym.engine.state.lookups import entry
from llgym.engine.state.packed import action_block, action_index
from llgym.engine.state.record import (
    NO_CARD,
    PICK_BLOCK,
    PLAY_BLOCK,
    STEPS_OUTSIDE_LIVES,
    GameState,
    Player,
    Prompt,
    Step,
)


@codes
class Work:
    """What a step mostly consists of. The longest come first, so that they start first."""

    PERFORMANCE, REST_OF_LIVE, DEAL, HAND_OVER, ABILITY, NEW_PLAY, REST_OF_PLAY, PICK = range(8)


DETAILS = GROUPS // 8  # the groups of each kind of work
# A launch lasts as long as its longest warp. These groups' games part ways, so fewer share a warp.
SPACED_GROUPS = Work.DEAL * DETAILS
NO_GROUP = -1
GROUPS_A_THREAD = GROUPS // SORT_THREADS


def count_groups(
    batch: int, command: int, start: int, stop: int, due: int, actions: int, sizes: int, ranks: int
) -> None:
    index = start + thread_number()
    if index >= stop:
        return
    if command == NEXT_EPISODE:
        group = group_for(Work.DEAL, 0) if bytes_at(due)[index] == Due.FINAL else NO_GROUP
    else:
        group = group_of(batch_at(batch), index, longs_at(actions)[index])
    words_at(ranks)[2 * index] = group
    if group != NO_GROUP:
        words_at(ranks)[2 * index + 1] = take_number(sizes + 4 * group)


def place_groups(sizes: int, starts: int, spacing: int) -> None:
    """One block. It leaves the sizes at zero, for the next sort."""
    thread, totals = cuda.threadIdx.x, words_at(shared_memory())
    first = thread * GROUPS_A_THREAD
    width, total = spacing if first < SPACED_GROUPS else 1, 0
    for group in range(GROUPS_A_THREAD):
        total += words_at(sizes)[first + group]
    totals[thread] = total * width
    cuda.syncthreads()
    place = 0
    for earlier in range(thread):
        place += totals[earlier]
    for group in range(GROUPS_A_THREAD):
        words_at(starts)[first + group] = place
        place += words_at(sizes)[first + group] * width
        words_at(sizes)[first + group] = 0


def fill_order(start: int, stop: int, ranks: int, starts: int, spacing: int, order: int) -> None:
    """A place holds 1 more than its game's index, or 0."""
    index = start + thread_number()
    if index < stop and words_at(ranks)[2 * index] != NO_GROUP:
        group, rank = words_at(ranks)[2 * index], words_at(ranks)[2 * index + 1]
        width = spacing if group < SPACED_GROUPS else 1
        words_at(order)[words_at(starts)[group] + rank * width] = index + 1


@rule
def group_for(work: int, detail: int) -> int:
    return work * DETAILS + (detail & DETAILS - 1)


@rule
def group_of(b: Batch, index: int, action: int) -> int:
    """The action has not been checked, and may be any number."""
    g, db = b.games[index], b.tables[0]
    if b.menu_rows and not g.status and 0 <= action < b.menu_rows:
        action = action_in_row(g, b.pages[index], b.menu_rows, action)
    p, passes = g.players[g.to_move], int(action == Answer.PASS)
    slot, block = min(action_index(action), SLOTS - 1), action_block(action)
    second = int(g.actor != g.first)
    if g.status:
        return group_for(Work.DEAL, 0)
    if g.prompt == Prompt.CARDS and not passes and g.choice.left > 1:
        return group_for(Work.PICK, 0)
    if g.step == Step.SET_DOWN and (second or b.opponent != Opponent.SELF):
        picked = g.choice.picked | int(block == PICK_BLOCK) << slot
        return group_for(Work.PERFORMANCE, performance_detail(g, db, picked, second))
    if g.step != Step.SET_DOWN and not has(STEPS_OUTSIDE_LIVES, g.step):
        return group_for(Work.REST_OF_LIVE, 2 * g.pc + passes)
    if g.pc:
        return group_for(Work.ABILITY, 2 * g.pc + passes)
    if g.play.step:
        return group_for(Work.REST_OF_PLAY, 2 * abilities_of(db, p, g.play.slot) + passes)
    if g.step != Step.MAIN or (g.prompt == Prompt.MAIN and passes):
        return group_for(Work.HAND_OVER, 2 * g.step + second)
    area = block - PLAY_BLOCK
    how = int(p.members[area].slot != NO_CARD) if 0 <= area < 3 else 2
    return group_for(Work.NEW_PLAY, 3 * abilities_of(db, p, slot) + how)


@rule
def abilities_of(db: Tables, p: Player, slot: int) -> int:
    """A number that all cards without abilities share."""
    card = entry(db, p, slot)
    return card.first_ability if card.ability_count else 0


@rule
def performance_detail(g: GameState, db: Tables, picked: int, second: int) -> int:
    """Who will perform and with what. Of a rival who has yet to set, only the deck is known."""
    p, rival = g.players[g.to_move], g.players[1 - g.to_move]
    own, theirs = picked & p.lives, rival.cards[Zone.SET] & rival.lives
    card = p.ids[lowest(own)] if own else 0
    if theirs or not second:
        card = rival.ids[lowest(theirs) if second else SLOTS - 1]
    effort = 3 * effort_of(db, rival, theirs) + effort_of(db, p, own) if second else 9
    return (9 - effort) * 100 + card % 97


@rule
def effort_of(db: Tables, p: Player, lives: int) -> int:
    """0 with no live, 1 for a plain performance, and 2 if abilities will trigger at its start."""
    if not lives:
        return 0
    kinds = entry(db, p, lowest(lives)).kinds
    for area in range(3):
        kinds |= db.cards[p.members[area].card].kinds
    return 1 + int(kinds & Kind.LIVE_START != 0)
