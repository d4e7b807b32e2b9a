"""How often the intervals of `llgym.evaluate` hold an agent's true win rate over all decks.

It measures the agent's win rate with each list of the field against each, and takes that matrix
as the truth. Then it simulates the protocol many times, with archetypes that are drawn afresh.
"""

import argparse

import numpy as np

import llgym
from llgym.analysis.arena.tally import wilson
from llgym.analysis.evaluation import protocol
from llgym.analysis.evaluation.intervals import over_decks
from llgym.analysis.evaluation.playing import outcomes_of
from llgym.analysis.workers import Workers
from llgym.decks.choices import list_ids
from llgym.decks.field import split_field


def coverage(
    chances: np.ndarray,
    archetypes: np.ndarray,
    games: int,
    trials: int,
    random: np.random.Generator,
) -> dict[str, float]:
    """`chances` are the win rates of each list against each, and `archetypes` number the lists'.

    "games alone" is the coverage of Wilson's interval, and "width" the mean of ours for "all".
    """
    own, other, _, _ = protocol.fixtures(games)
    _, slots = np.unique(protocol.ARCHETYPE_OF, return_inverse=True)
    sizes, order = np.bincount(archetypes), np.argsort(archetypes)
    drawn = random.integers(len(sizes), size=(trials, slots.max() + 1))[:, slots]
    lists = order[(sizes.cumsum() - sizes)[drawn] + random.integers(sizes[drawn])]

    # What those draws give on average: two lists are of one archetype only if they share a slot.
    odds, kin = 1 / sizes[archetypes] / len(sizes), archetypes[:, None] == archetypes
    within, between = odds @ (chances * kin) @ odds * len(sizes), odds @ chances @ odds
    truths = np.where(slots[own] == slots[other], within, between)
    truths[own == other] = odds @ chances.diagonal()

    kinds = {"all": own >= 0, "mirrors": own == other, "across decks": own != other}
    found = []
    for picked in lists:
        points, row = random.random(games) < chances[picked[own], picked[other]], {}
        for kind, part in kinds.items():
            rate = over_decks(points[part], slots[own[part]], slots[other[part]])
            row[kind] = rate.low <= truths[part].mean() <= rate.high
            row.setdefault("width", rate.high - rate.low)
        low, high = wilson(points.mean(), games)
        found.append(row | {"games alone": low <= truths.mean() <= high})
    return {
        name: np.mean([row[name] for row in found]) for name in [*kinds, "games alone", "width"]
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agent")
    parser.add_argument("opponent")
    parser.add_argument(
        "--games", type=int, default=20, help="for each pair; a mirror has 10 times"
    )
    parser.add_argument("--trials", type=int, default=2000)
    args = parser.parse_args()

    groups = [decks for part in split_field() for decks in part.values()]
    lists = [list_ids("deck", deck) for decks in groups for deck in decks]
    archetypes = np.repeat(np.arange(len(groups)), list(map(len, groups)))
    counts = args.games * (1 + 9 * np.eye(len(lists), dtype=int))
    cells = np.repeat(np.arange(counts.size), counts.ravel())
    numbers = np.arange(len(cells))
    fixtures = protocol.Fixtures(*np.divmod(cells, len(lists)), numbers % 2, numbers)
    player, opponent = llgym.agent(args.agent, greedy=True), protocol.opponent(args.opponent)
    with Workers(1) as workers:
        (points,) = outcomes_of(player, [opponent], lists, fixtures, workers)["points"]
    chances = np.bincount(cells, points).reshape(counts.shape) / counts

    print(f"{len(lists)} lists of {len(groups)} archetypes, {len(cells):,} games")
    for games in (16, 144, 1224, protocol.GAMES):
        found = coverage(chances, archetypes, games, args.trials, np.random.default_rng(0))
        print(f"{games:5} games:", ", ".join(f"{name} {found[name]:.1%}" for name in found))


if __name__ == "__main__":
    main()
