"""The commands that serve `Game`, search and sampling, outside the flow of episodes."""

from llgym.engine.basics import mix, roll
from llgym.engine.batch import (
    Batch,
    Command,
)
from llgym.engine.decisions import is_legal, legal_count, nth_legal
from llgym.engine.determinize import determinize
from llgym.engine.episodes import SAMPLE_STREAM, decide, flag, policy_action, refusal, start_game
from llgym.engine.flow import NO_ACTION
from llgym.engine.heuristic import heuristic_action
from llgym.engine.primitives import (
    out_of_line,
    rule,
)
from llgym.engine.setup import index_cards
from llgym.engine.state import (
    ACTION_COUNT,
    Fault,
)


@rule
def sample_action(b: Batch, index: int) -> int:
    g = b.games[index]
    b.samplers[index] += 1
    return nth_legal(g, roll(SAMPLE_STREAM, b.samplers[index], legal_count(g)))


@rule
def operate(b: Batch, index: int, command: int) -> None:
    """Carry out, on one game, a command that writes no observation."""
    out_of_line()
    g, db = b.games[index], b.tables[0]
    if command == Command.SAMPLE:
        b.choices[index] = sample_action(b, index)
    elif command == Command.SUGGEST:
        b.choices[index] = 0 if g.status else heuristic_action(g, db)
    elif command == Command.VALIDATE:
        if refusal(b, index):
            flag(b, index, refusal(b, index))
    elif command == Command.DEAL:
        start_game(b, g, b.seeds[index], 0)
    elif command == Command.DETERMINIZE:
        determinize(g, db, b.players[index], mix(b.seeds[index] ^ SAMPLE_STREAM))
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
            decide(b, index, g, policy_action(b, g))
    if command > Command.VALIDATE and g.fault:
        flag(b, index, g.fault)
