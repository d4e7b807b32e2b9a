"""What each command does to a game, and the loop over games that the CPU backends run."""

from llgym.core.codes import SLOTS
from llgym.core.primitives import (
    address_of,
    bytes_at,
    copy_bytes,
    fetch,
    finish_stores,
    inline,
    local_bytes,
    out_of_line,
    rule,
    scale_bytes,
    spread_bits,
)
from llgym.engine.batch import NO_ADVISER, TOTALS, Awaiting, Batch, Command, Opponent
from llgym.engine.episodes import (
    SAMPLE_STREAM,
    adopt_game,
    decide,
    flag,
    flag_failure,
    next_episode,
    policy_action,
    refusal,
    start_game,
    step_game,
)
from llgym.engine.menu.pages import actions_before
from llgym.engine.menu_link import call_menu
from llgym.engine.observation.cards import clear, encode
from llgym.engine.policies.memory import forget
from llgym.engine.policies.seats import seat_action
from llgym.engine.redealing.belief import guess_list
from llgym.engine.redealing.frozen import determinize
from llgym.engine.redealing.worlds import redeal
from llgym.engine.rules.advance import NO_ACTION
from llgym.engine.rules.decisions import is_legal, legal_count, nth_legal
from llgym.engine.rules.setup import index_cards
from llgym.engine.seals.checksums import STAMP_REGISTER, is_intact, stamp_of, sums_of
from llgym.engine.state.chance import mix, roll
from llgym.engine.state.record import ACTION_BLOCKS, ACTION_COUNT, BLOCK_SIZE, Fault

SAMPLES_AHEAD = 16
MOST_BYTES_AHEAD = 16384


@rule
def sample_action(b: Batch, index: int) -> int:
    g = b.games[index]
    b.samplers[index] += 1
    if b.menu_rows:
        left = legal_count(g) - actions_before(g, b.pages[index], b.menu_rows)
        return roll(SAMPLE_STREAM, b.samplers[index], min(left, b.menu_rows))
    return nth_legal(g, roll(SAMPLE_STREAM, b.samplers[index], legal_count(g)))


@rule
def seal_or_check(b: Batch, index: int, command: int) -> None:
    out_of_line()
    g, keys = b.rows[index], b.seal_keys[0]
    fetch(address_of(b.rows[index + 1]), 0, 16)
    if command == Command.SEAL:
        g.registers[STAMP_REGISTER], g.checksums = stamp_of(g, keys), sums_of(g, keys)
    else:
        awaits_opponent = b.opponent != Opponent.SELF and g.to_move != 0 and not g.status
        b.selected[index] = int(awaits_opponent or not is_intact(g, keys))


@rule
def operate(b: Batch, index: int, command: int, memory: int) -> None:
    """Carry out, on one game, a command that writes no observation. `memory` is for `consult`."""
    out_of_line()
    if command == Command.SEAL or command == Command.CHECK:
        seal_or_check(b, index, command)
        return
    g, db = b.games[index], b.tables[0]
    earlier_fault = g.fault
    if command == Command.SAMPLE:
        b.choices[index] = sample_action(b, index)
    elif command == Command.SUGGEST:
        seat = b.seating[2 * index + g.to_move] if b.adviser == NO_ADVISER else b.adviser
        b.choices[index] = 0 if g.status else seat_action(b.seats[seat], g, db, memory)
    elif command == Command.VALIDATE:
        if refusal(b, index):
            flag(b, index, refusal(b, index))
    elif command == Command.DEAL:
        start_game(b, index, b.seeds[index], 0)
    elif command == Command.DETERMINIZE:
        determinize(g, db, b.players[index], mix(b.seeds[index] ^ SAMPLE_STREAM))
    elif command == Command.ADOPT:
        if b.selected[index]:
            adopt_game(b, index)
    elif command == Command.REDEAL:
        guess, key = b.guesses[index], mix(b.seeds[index] ^ SAMPLE_STREAM)
        if b.guessed_list[0]:
            copy_bytes(address_of(guess.listed), address_of(b.guessed_list), 2 * SLOTS)
            g.key, g.draws = mix(key), 0
            b.actions[index] = guess_list(g, db, b.players[index], guess)
            if b.actions[index]:
                flag(b, index, Fault.LIST_LACKS_CARD)
        redeal(g, db, b.players[index], key, guess)
    elif command == Command.INDEX:
        for player in range(2):
            index_cards(db, g.players[player])
        decide(b, index, g, NO_ACTION)
    else:
        action = b.actions[index]
        if action >= ACTION_COUNT or (action >= 0 and (g.status or not is_legal(g, action))):
            flag(b, index, Fault.ILLEGAL_ACTION)
            return
        if action >= 0:
            decide(b, index, g, action)
        for _ in range(b.max_steps if command == Command.ROLLOUT else 0):
            if g.status:
                break
            decide(b, index, g, policy_action(b, index, g, memory))
            g.episode.steps += 1  # so that a policy that draws does not repeat a draw
    if g.fault and not earlier_fault:
        flag_failure(b, index, g)


@rule
def row_of(b: Batch, buffer: list[int], index: int) -> int:
    return address_of(buffer) + index * b.observation_size * (4 if b.floats else 1)


@rule
def write_observation(b: Batch, index: int, row: int, scratch: list[int]) -> None:
    inline()
    if b.menu_rows:
        fetch(address_of(b.games[index + 1]), 12, 24)
        call_menu(b.menu_code, b, index, row)
        fetch(address_of(b.games[index + 1]), 24, 38)
        return
    size = b.observation_size
    target = address_of(scratch) if b.floats else row
    clear(target, size, b.mode)
    fetch(address_of(b.games[index + 1]), 12, 20)
    encode(b.games[index], b.tables[0], b.players[index], b.mode, bytes_at(target))
    fetch(address_of(b.games[index + 1]), 28, 38)
    fetch(address_of(b.masks) + (index + 1) * ACTION_COUNT, 0, 7)
    fetch(address_of(b.totals) + 8 * TOTALS * (index + 2), 0, 1)
    if b.floats:
        scale_bytes(row, target, address_of(b.scales), address_of(b.patterns), size, b.streaming)


@rule
def write_mask(b: Batch, index: int) -> None:
    """The legal actions of the player observed: none while the other player is deciding."""
    g = b.games[index]
    row = address_of(b.masks) + index * ACTION_COUNT
    offered = -int(g.status != 0) | -int(g.to_move == b.players[index])
    for block in range(ACTION_BLOCKS):
        bits = g.legal[block] & offered
        spread_bits(row + BLOCK_SIZE * block, bits, 0, 0, 0)
        spread_bits(row + BLOCK_SIZE * block + 32, bits >> 32, 0, 0, 0)


@rule
def play_games(b: Batch, command: int, start: int, stop: int, memory: int) -> None:
    """The commands that write observations."""
    scratch, fetched = local_bytes(), 0
    for index in range(start, stop):
        g, row = b.games[index], row_of(b, b.observations, index)
        g.fetch_next = max(fetched, row)
        g.fetch_limit = 0 if b.streaming else row + MOST_BYTES_AHEAD
        if command == Command.OBSERVE or step_game(b, index, command, memory):
            if command != Command.OBSERVE and b.awaiting[index] == Awaiting.DEAL:
                write_observation(b, index, row_of(b, b.final_observations, index), scratch)
                next_episode(b, index, memory)
            fetch(address_of(b.games[index + 1]), 0, 12)
            if not b.menu_rows:
                write_mask(b, index)
            # Last, since a fetch would wait for its stores, and the next game's rules need not.
            write_observation(b, index, row, scratch)
        fetched = g.fetch_next
        g.fetch_next = g.fetch_limit = 0
    if b.streaming:
        finish_stores()


@rule
def run_checked(b: Batch, command: int, start: int, stop: int) -> int:
    """Run a command, and return whether any game has a fault. One refused action stops a STEP."""
    if command == Command.STEP or command == Command.VALIDATE:
        for index in range(start, stop):
            if refusal(b, index):
                flag(b, index, refusal(b, index))
                return 1
    memory = local_bytes()  # a thread's own, and gone before any weights can change
    forget(address_of(memory))
    if command <= Command.OBSERVE:
        play_games(b, command, start, stop, address_of(memory))
    elif command == Command.SAMPLE:
        for index in range(start, stop):
            fetch(address_of(b.games[index + SAMPLES_AHEAD]), 0, 1)
            b.choices[index] = sample_action(b, index)
    elif command != Command.VALIDATE:
        for index in range(start, stop):
            operate(b, index, command, address_of(memory))
    return b.alerts[0]
