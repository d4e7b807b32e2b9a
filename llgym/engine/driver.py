"""Runs a command over games one after another, as the CPU backends do."""

from llgym.engine.batch import Awaiting, Batch, Command
from llgym.engine.commands import operate, sample_action
from llgym.engine.episodes import flag, next_episode, refusal, step_game
from llgym.engine.observe import encode
from llgym.engine.primitives import (
    address_of,
    bytes_at,
    finish_stores,
    local_bytes,
    out_of_line,
    prefetch,
    rule,
    scale_bytes,
    spread_bits,
    zero_bytes,
)
from llgym.engine.state import ACTION_BLOCKS, ACTION_COUNT, GAME_BYTES

CACHE_LINE = 64
SAMPLES_AHEAD = 8


@rule
def write_observation(b: Batch, index: int, buffer: list[int], scratch: list[int]) -> None:
    out_of_line()
    size = b.observation_size
    row = address_of(buffer) + index * size * (4 if b.floats else 1)
    target = address_of(scratch) if b.floats else row
    zero_bytes(target, size)
    encode(b.games[index], b.tables[0], b.players[index], b.mode, bytes_at(target))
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
        spread_bits(row + 64 * block, bits, 0, 0, 0)
        spread_bits(row + 64 * block + 32, bits >> 32, 0, 0, 0)


@rule
def run_games(b: Batch, command: int, start: int, stop: int) -> None:
    if command == Command.SAMPLE:
        for index in range(start, stop):
            prefetch(address_of(b.games[index + SAMPLES_AHEAD]))
            b.choices[index] = sample_action(b, index)
        return
    scratch = local_bytes()
    for index in range(start, stop):
        for offset in range(0, GAME_BYTES, CACHE_LINE):
            prefetch(address_of(b.games[index + 1]) + offset)
        for offset in range(0, ACTION_COUNT, CACHE_LINE):
            prefetch(address_of(b.masks) + index * ACTION_COUNT + offset)
        if command > Command.OBSERVE:
            operate(b, index, command)
        elif command == Command.OBSERVE or step_game(b, index, command):
            if command != Command.OBSERVE and b.awaiting[index] == Awaiting.DEAL:
                write_observation(b, index, b.final_observations, scratch)
                next_episode(b, index)
            write_observation(b, index, b.observations, scratch)
            write_mask(b, index)


@rule
def run_checked(b: Batch, command: int, start: int, stop: int) -> int:
    """Run a command, and return whether any game has a fault. One refused action stops a STEP."""
    if command == Command.STEP:
        for index in range(start, stop):
            if refusal(b, index):
                flag(b, index, refusal(b, index))
                return 1
    run_games(b, command, start, stop)
    if b.streaming:
        finish_stores()
    return b.alerts[0]
