"""Search that the network guides: it picks the actions to try, plays them on, and judges them."""

from ctypes import c_int64, sizeof
from typing import Annotated

from llgym.core.card_tables import Tables
from llgym.core.primitives import (
    LOCAL_BYTES,
    address_of,
    copy_bytes,
    each,
    highest,
    local_bytes,
    out_of_line,
    rule,
)
from llgym.core.records import Record, record
from llgym.engine.policies.link import consult
from llgym.engine.policies.opinion import CERTAIN, ONE, Opinion
from llgym.engine.redealing.belief import guess_list
from llgym.engine.redealing.renumbering import Guess
from llgym.engine.redealing.worlds import redeal
from llgym.engine.rules.advance import advance
from llgym.engine.state.chance import mix
from llgym.engine.state.packed import action_id
from llgym.engine.state.record import ACTION_BLOCKS, GAME_BYTES, NOBODY, GameState

CANDIDATES = 8
UNLIKELY = 7 * ONE  # an action whose logit is this far below the best is not tried
PRIOR = CERTAIN // 4 // ONE  # a logit of 1 counts as a quarter of a won rollout
TURNS_AHEAD = 2  # a rollout is judged at its player's first decision so many turns on
LONGEST_ROLLOUT = 300


@record
class Search(Record):
    believed: GameState
    world: GameState
    opinion: Opinion
    guess: Guess
    actions: Annotated[list[int], c_int64 * (CANDIDATES + 1)]  # best first, and a spare place
    totals: Annotated[list[int], c_int64 * (CANDIDATES + 1)]


assert sizeof(Search) <= LOCAL_BYTES


def search_at(address: int) -> Search:
    return Search.from_address(address)


@rule
def searched_action(
    g: GameState, db: Tables, code: int, net: int, rollouts: int, key: int, memory: int
) -> int:
    """Each round gives the actions still in the running the same worlds, and drops the worse half.

    `code`, `net` and `memory` are as `consult` takes them.
    """
    out_of_line()
    scratch = local_bytes()
    s = search_at(address_of(scratch))
    favourite = consult(code, g, db, net, 0, 0, address_of(s.opinion), memory)
    running = list_candidates(s, g, favourite)
    s.guess.listed[0] = 0
    rounds = highest(2 * running - 1)
    for _ in range(rounds):
        for _ in range(max(1, rollouts // (rounds * running))):
            key = mix(key ^ 1)
            copy_bytes(address_of(s.believed), address_of(g), GAME_BYTES)
            s.believed.key, s.believed.draws = key, 0
            guess_list(s.believed, db, g.to_move, s.guess)
            redeal(s.believed, db, g.to_move, mix(key ^ 2), s.guess)
            for place in range(running):
                s.totals[place] += roll_out(s, db, code, net, s.actions[place], memory)
        for place in range(running):
            move_up(s, place)
        running = running + 1 >> 1
    return s.actions[0]


@rule
def list_candidates(s: Search, g: GameState, favourite: int) -> int:
    logits, listed = s.opinion.logits, 0
    for block in range(ACTION_BLOCKS):
        for index in each(g.legal[block]):
            action = action_id(block, index)
            if logits[action] > logits[favourite] - UNLIKELY:
                s.actions[listed], s.totals[listed] = action, PRIOR * logits[action]
                move_up(s, listed)
                listed = min(listed + 1, CANDIDATES)
    return listed


@rule
def move_up(s: Search, place: int) -> None:
    """Sort a candidate in among those before it."""
    while place and s.totals[place] > s.totals[place - 1]:
        s.totals[place], s.totals[place - 1] = s.totals[place - 1], s.totals[place]
        s.actions[place], s.actions[place - 1] = s.actions[place - 1], s.actions[place]
        place -= 1


@rule
def roll_out(s: Search, db: Tables, code: int, net: int, action: int, memory: int) -> int:
    """The mover's win chance after this action in the believed world."""
    world, start = s.world, s.believed
    copy_bytes(address_of(world), address_of(start), GAME_BYTES)
    for _ in range(LONGEST_ROLLOUT):
        advance(world, db, action)
        if world.status:
            break
        judged = world.turn >= start.turn + TURNS_AHEAD and world.to_move == start.to_move
        action = consult(code, world, db, net, 0, 0, address_of(s.opinion) * int(judged), memory)
        if judged:
            return s.opinion.win_chance
    return CERTAIN // 2 if world.winner == NOBODY else CERTAIN * int(world.winner == start.to_move)
