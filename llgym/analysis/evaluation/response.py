"""`llgym.best_response`: the champion, trained to beat one agent."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from llgym import agents
from llgym.agents.base import is_stateless
from llgym.agents.champion.agent import IntegerAgent
from llgym.agents.champion.weights import Weights, read_weights
from llgym.agents.compiled import compiled_policy
from llgym.analysis.answers.estimates import Estimate, rate
from llgym.analysis.evaluation.playing import outcomes_of
from llgym.analysis.evaluation.protocol import Fixtures
from llgym.analysis.practice import MOST_GAMES
from llgym.analysis.workers import Workers
from llgym.core.card_tables import Ids
from llgym.decks.choices import DeckChoice, list_ids
from llgym.game.seeds import checked_seed
from llgym.utils.checks import whole_number

GAMES = 60_000
_MOST_FRESH_GAMES = 4000
_LEARNING = 0.9  # its share of the work


@dataclass(frozen=True)
class BestResponse:
    """`win_rate` is `agent`'s in fresh games, and `before` the champion's in the same deals."""

    agent: IntegerAgent
    win_rate: Estimate
    before: Estimate
    games: int  # that it learnt from


def best_response(
    agent: Any,
    deck: DeckChoice,
    games: int = GAMES,
    *,
    seed: int = 0,
    num_threads: int | None = None,
) -> BestResponse:
    """Train the champion against `agent` for `games` games, with `deck` on both sides.

    A true best response would win at least as often, so the win rate is a lower bound on how far
    the agent can be exploited. It is measured in a fifth as many fresh games, and 4,000 at most.
    `agent` is anything that `llgym.agent` takes, and loses any game in which it acts illegally.
    """
    games, seed = whole_number("games", games, 1, MOST_GAMES), checked_seed(seed)
    ids, target = list_ids("deck", deck), agents.agent(agent)
    champion, random = read_weights("champion"), np.random.default_rng(seed)
    numbers = np.arange(2 * np.clip(games // 10, 1, _MOST_FRESH_GAMES // 2))
    # Training's seeds are larger.
    fresh = Fixtures(0 * numbers, 0 * numbers, numbers % 2, random.integers(2**60) + numbers)
    with Workers(num_threads, shareable=is_stateless(target)) as workers:

        def win_rate(player: IntegerAgent, *span: Any) -> Estimate:
            return rate(outcomes_of(player, [target], [ids], fresh, workers, span)["points"])

        weights = _trained(champion, target, ids, games, seed, workers)
        response = IntegerAgent(weights, seed, greedy=True)
        halfway = (1 + _LEARNING) / 2
        before = win_rate(IntegerAgent(champion, seed, greedy=True), _LEARNING, halfway)
        return BestResponse(response, win_rate(response, halfway, 1), before, games)


def _trained(
    start: Weights, target: agents.Agent, ids: Ids, games: int, seed: int, workers: Workers
) -> Weights:
    from llgym.train.league.practice import Practice  # which loads Numba

    lists = np.array([ids])
    practice = Practice(start, lists, games, seed, compiled_policy(target) or target)
    for part in practice.rounds(games):
        practice.play(lists, len(part), part.start / games, workers.on_threads)
        workers.advance(_LEARNING * part.stop / games)
    return practice.weights
