"""Seats: the compiled policies that play a batch's games, and the action that each takes."""

from llgym.core.card_tables import Tables
from llgym.core.primitives import LOW_63, rule
from llgym.core.records import I64, Record, codes, record
from llgym.engine.policies.heuristic import heuristic_action
from llgym.engine.policies.link import consult
from llgym.engine.policies.search import searched_action
from llgym.engine.rules.decisions import legal_count, nth_legal
from llgym.engine.state.chance import mix, roll
from llgym.engine.state.record import ACTION_BLOCKS, GameState

POLICY_STREAM = 0x2545F4914F6CDD1D


@codes
class Policy:
    HEURISTIC = 0
    RANDOM = 1  # draws from the game's own stream, whatever the seat's seed
    FIRST_LEGAL = 2  # passes whenever it may
    NETWORK = 3  # `data` is a `PackedNetwork`; with `rollouts`, it guides a search
    CALLED = 4  # an episode waits for a REPLY from Python


@record
class Seat(Record):
    policy: I64
    data: I64  # the address of what the policy reads, such as weights; 0 for none
    temperature: I64  # 0 takes the best action
    rollouts: I64
    seed: I64
    code: I64  # the address of the network's machine code, where that is apart from the engine's


@rule
def seat_action(seat: Seat, g: GameState, db: Tables, memory: int) -> int:
    """This seat's action for the player to move. `memory` is as `consult` takes it.

    The game is left as it is.
    """
    if seat.policy == Policy.HEURISTIC:
        return heuristic_action(g, db)
    if seat.policy == Policy.NETWORK:
        key = decision_key(seat, g) if seat.temperature | seat.rollouts else 0
        if seat.rollouts:
            return searched_action(g, db, seat.code, seat.data, seat.rollouts, key, memory)
        return consult(seat.code, g, db, seat.data, seat.temperature, key, 0, memory)
    place = 0
    if seat.policy == Policy.RANDOM:
        place = roll(g.key ^ POLICY_STREAM, g.episode.rolls + 1, legal_count(g))
    return nth_legal(g, place)


@rule
def decision_key(seat: Seat, g: GameState) -> int:
    """63 random bits for a policy that draws, from the seat's seed and the game's progress.

    They follow from nothing hidden, and are the same whichever command asks for the action.
    """
    episode = g.episode
    key = mix(mix(mix(seat.seed ^ POLICY_STREAM) ^ episode.seed) ^ episode.number & 0xFFFFFFFF)
    key = mix(mix(key ^ episode.steps << 31 ^ episode.replies) ^ g.turn << 8 ^ g.step)
    for block in range(ACTION_BLOCKS):
        key = mix(key ^ g.legal[block] & LOW_63)
    return key
