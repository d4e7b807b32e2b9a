"""How well agents play, and at what cost. Everything runs on one thread, and times are CPU time.

python benchmarks/strength.py mirrors champion heuristic --games 2000
python benchmarks/strength.py speed runs/league/last.npz
python benchmarks/strength.py calibration search --rollouts 100
python benchmarks/strength.py field champion
"""

import argparse
import itertools
import statistics
import time
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

import llgym
from llgym.agents import Agent
from llgym.analysis.arena.tally import Z_95, Tally
from llgym.cli.players import AGENT_HELP, player_named
from llgym.decks.field import split_field, tournament

MOST_DECISIONS = 2000  # as in the arena, where a game cut short counts half

arena = partial(llgym.arena, num_threads=1)


class Timed(Agent):
    """Counts the CPU time of an agent's choices.

    A compiled agent plays the same games as it would inside the engine, but is asked a decision at
    a time. That adds the cost of each call, which is most of the heuristic's.
    """

    def __init__(self, agent: Agent) -> None:
        super().__init__()
        self.agent, self.seconds = agent, 0.0

    def act_batch(self, records: np.ndarray) -> np.ndarray:
        started = time.process_time()
        actions = self.agent.act_batch(records)
        self.seconds += time.process_time() - started
        return actions


class Match(NamedTuple):
    name: str
    tally: Tally
    seconds: tuple[float, float]


def mirrors(args: argparse.Namespace) -> None:
    """One agent's win rate against another, with the same deck on both sides."""
    agents = _agent(args.agent, args), _agent(args.opponent, args, args.opponent_rollouts)
    print(f"{args.agent} against {args.opponent}, {args.games:,} games a deck\n")
    matches = (_match(deck, deck, agents, args) for deck in _decks(args.decks))
    _report(matches, args.agent, args.opponent)


def field(args: argparse.Namespace) -> None:
    """Each list's win rate against one deck, with the same agent playing both."""
    pilot, against = _agent(args.agent, args), llgym.Deck.load(args.against)
    print(f"Lists against {args.against}, played by {args.agent}, {args.games:,} games a list\n")
    matches = (_match(deck, against, (pilot, pilot), args) for deck in _decks(args.decks))
    _report(matches, "the list", args.against)


def speed(args: argparse.Namespace) -> None:
    """Arena games a CPU second of an agent against itself, over the heuristic's."""
    agents, decks = [_agent(args.agent, args), _agent("heuristic", args)], _decks(args.decks)

    def seconds_for(agent: Agent, games: int) -> float:
        started = time.process_time()
        for deck in decks:
            arena(deck, agent, games=games, seed=args.seed)
        return time.process_time() - started

    def enough_games(agent: Agent) -> int:
        """So many that setting the arena up does not count."""
        games = args.games
        while seconds_for(agent, games) < args.seconds:
            games *= 2
        return games

    counts = list(map(enough_games, agents))
    # They take turns, so that a busy spell slows both alike.
    repeats = [list(map(seconds_for, agents, counts)) for _ in range(args.repeats)]
    seconds = [statistics.median(column) for column in zip(*repeats, strict=True)]
    rates = [len(decks) * games / spent for games, spent in zip(counts, seconds, strict=True)]
    _header("on both sides", "games", "CPU s", "games a CPU second")
    for name, games, spent, rate in zip(
        (args.agent, "heuristic"), counts, seconds, rates, strict=True
    ):
        _row(name, f"{len(decks) * games:,}", f"{spent:.2f}", f"{rate:,.1f}")
    print(f"\nratio: 1/{rates[1] / rates[0]:.1f}")


def calibration(args: argparse.Namespace) -> None:
    """How often the player to move wins in self-play, by tenth of the agent's `win_chance`."""
    agent, started = _agent(args.agent, args), time.process_time()
    if agent.win_chance(llgym.Game()) is None:
        raise SystemExit(f"{args.agent} has no estimate of its chance to win")
    deals = list(itertools.product(_decks(args.decks), range(args.games)))
    seeds = np.random.default_rng(args.seed).integers(2**62, size=len(deals))
    # By game and tenth: the positions, and the sums of their estimates and of their results.
    counts, estimates, results = np.array(
        [
            _estimates_by_tenth(agent, llgym.Game(deck, deck, seed), args.every)
            for (deck, _), seed in zip(deals, seeds, strict=True)
        ]
    ).transpose(1, 2, 0)
    _header("win_chance", "positions", "estimated", "won", "error, in points")
    errors = []
    for tenth in np.flatnonzero(counts.sum(axis=1)):
        count, misses = counts[tenth].sum(), estimates[tenth] - results[tenth]
        errors.append(misses.sum() / count)
        # A game's positions share its result, so each game is one observation.
        margin = Z_95 * np.linalg.norm(misses - errors[-1] * counts[tenth]) / count
        shares = (f"{sums[tenth].sum() / count:.1%}" for sums in (estimates, results))
        error = f"{100 * errors[-1]:+.1f} ±{100 * margin:.1f}"
        _row(f"{10 * tenth}% to {10 * tenth + 10}%", f"{count:,.0f}", *shares, error)
    print(f"\nlargest error: {100 * max(map(abs, errors)):.1f} points")
    print(f"{len(deals):,} games, {time.process_time() - started:.2f} CPU s for both sides")


def _estimates_by_tenth(agent: Agent, game: llgym.Game, every: int) -> np.ndarray:
    seen = []
    for decision in range(MOST_DECISIONS):
        if game.done:
            break
        if decision % every == 0:
            seen.append((game.to_move, agent.win_chance(game)))
        game.step(agent.act(game))
    sums = np.zeros((3, 10))
    for mover, chance in seen:
        result = 0.5 if game.winner is None else game.winner == mover
        sums[:, min(int(10 * chance), 9)] += 1, chance, result
    return sums


def _match(
    deck: llgym.Deck, other: llgym.Deck, agents: Sequence[Agent], args: argparse.Namespace
) -> Match:
    sides = [Timed(agent) for agent in agents]
    pilots = iter(sides)
    result = arena([deck, other], games=args.games, seed=args.seed, pilot=lambda *_: next(pilots))
    return Match(result.names[0], result.pairing(0, 1), (sides[0].seconds, sides[1].seconds))


def _report(matches: Iterator[Match], *sides: str) -> None:
    def show(name: str, tally: Tally, seconds: Any) -> None:
        low, high = tally.interval
        _row(
            name,
            f"{tally.win_rate:.1%}",
            f"{low:.1%} to {high:.1%}",
            *map("{:.2f}".format, seconds),
        )

    _header("deck", "wins", "95% interval", *(f"CPU s of {side}" for side in sides))
    played = []
    for match in matches:
        played.append(match)
        show(*match)
    total = sum((match.tally for match in played), Tally())
    show("mean", total, np.mean([match.seconds for match in played], axis=0))
    worst = min(played, key=lambda match: match.tally.win_rate)
    show(f"worst: {worst.name}", *worst[1:])
    ahead = sum(match.tally.win_rate > 0.5 for match in played)
    print(f"\n{ahead} of {len(played)} are above 50%")


def _header(*titles: str) -> None:
    _row(*titles)
    _row(*["---"] * len(titles))


def _row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def _agent(text: str, args: argparse.Namespace, rollouts: int | None = None) -> Agent:
    budget = {"rollouts": count} if (count := rollouts or args.rollouts) else {}
    agent = llgym.agent(player_named(text), args.seed, greedy=args.greedy, **budget)
    agent.act(llgym.Game())  # so that no compile is timed
    return agent


def _decks(names: Sequence[str]) -> list[llgym.Deck]:
    training, held_out = (list(itertools.chain(*part.values())) for part in split_field())
    sets = {"held-out": held_out, "training": training, "field": llgym.field()}
    sets["tournament-held-out"] = tournament("test")
    return [deck for name in names for deck in sets.get(name) or [llgym.Deck.load(name)]]


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = parser.add_subparsers(required=True)

    def command(run: Any, decks: str, games: int) -> Any:
        subparser = commands.add_parser(run.__name__, help=run.__doc__, description=run.__doc__)
        subparser.set_defaults(run=run)
        add = subparser.add_argument
        add("agent", help=AGENT_HELP)
        sets = f"names, files, held-out, tournament-held-out, training or field (default: {decks})"
        add("--decks", nargs="+", default=[decks], help=sets)
        add("--seed", type=int, default=0)
        add("--greedy", action="store_true", help="networks take their likeliest action")
        add("--rollouts", type=int, help="a search's budget for a move (default: its own)")
        add("--games", type=int, default=games, help="for each deck (default: %(default)s)")
        return add

    add = command(mirrors, "held-out", games=200)
    add("opponent", nargs="?", default="heuristic", help="likewise (default: %(default)s)")
    add("--opponent-rollouts", type=int, help="default: as --rollouts")
    add = command(field, "field", games=100)
    add("--against", default="muse", help="the deck that each list meets (default: %(default)s)")
    add = command(speed, "heartbeat", games=512)
    add("--seconds", type=float, default=0.4, help="--games doubles until a repeat takes this")
    add("--repeats", type=int, default=3, help="whose median counts (default: %(default)s)")
    add = command(calibration, "held-out", games=25)
    add("--every", type=int, default=5, help="decisions between estimates (default: %(default)s)")
    args = parser.parse_args(argv)
    args.run(args)


if __name__ == "__main__":
    main()
