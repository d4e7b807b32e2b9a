"""`llgym.evaluate`: an agent's score on the benchmark."""

from collections.abc import Sequence
from typing import Any

from llgym import agents
from llgym.agents.base import is_stateless, name_of
from llgym.analysis.evaluation import response
from llgym.analysis.evaluation.playing import outcomes_of
from llgym.analysis.evaluation.protocol import (
    FIRST_SEED,
    GAMES,
    LISTS,
    OPPONENTS,
    RESPONSE_LIST,
    VERSION,
    fixtures,
    listed,
    opponent,
)
from llgym.analysis.evaluation.results import Evaluation
from llgym.analysis.recipes import described, recipe
from llgym.analysis.workers import Workers
from llgym.decks.choices import list_ids
from llgym.utils.checks import whole_number
from llgym.utils.messages import Message
from llgym.utils.printable import printable

FEWEST_GAMES = 4  # a mirror and a game across decks, in each seat


def evaluate(
    agent: Any,
    games: int = GAMES,
    *,
    opponents: str | Sequence[str] = OPPONENTS,
    best_response: bool = False,
    protocol: int = VERSION,
    num_threads: int | None = None,
) -> Evaluation:
    """Play anything that `llgym.agent` takes against fixed opponents, with the held-out lists.

    Fewer `games` against each, or only some of the `opponents`, give a part of the protocol, and
    the result says so. A game is lost by an illegal action, or if it is truncated.
    `best_response` adds one on a fixed list, whose budget shrinks in step with `games`.
    """
    if protocol != VERSION:
        raise ValueError(Message("unknown_protocol", known=VERSION, given=repr(protocol)))
    games = whole_number("games", games, FEWEST_GAMES, GAMES)
    names, player = _chosen(opponents), agents.agent(agent)
    rivals, lists = list(map(opponent, names)), [list_ids("deck", listed(name)) for name in LISTS]
    with Workers(num_threads, shareable=is_stateless(player)) as workers:
        outcomes = outcomes_of(player, rivals, lists, fixtures(games), workers)
    found = None
    if best_response:
        deck, budget = listed(RESPONSE_LIST), response.GAMES * games // GAMES
        found = response.best_response(player, deck, budget, num_threads=num_threads)
    asked = {"games": games, "opponents": names, "best_response": bool(best_response)}
    return Evaluation(
        printable(name_of(player)),
        FIRST_SEED,
        games,
        dict(zip(names, outcomes, strict=True)),
        list(map(described, rivals)),
        found,
        recipe=recipe(None, agent=player, protocol=VERSION, **asked),
    )


def _chosen(opponents: str | Sequence[str]) -> list[str]:
    asked = [opponents] if isinstance(opponents, str) else list(opponents)
    if not asked or any(name not in OPPONENTS for name in asked):
        raise ValueError(
            Message("unknown_opponents", names=", ".join(OPPONENTS), given=repr(asked))
        )
    return [name for name in OPPONENTS if name in asked]
