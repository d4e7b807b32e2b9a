"""`llgym.arena`: who plays whom, from which seeds, and where."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator
from typing import Any

import numpy as np

from llgym.agents import Agent, agent
from llgym.agents.adapted import is_player
from llgym.agents.base import is_stateless, name_of
from llgym.analysis.arena.playing import Chunk, Contender, Lineup, chunk_size
from llgym.analysis.arena.practice import practised_pilot
from llgym.analysis.arena.results import ArenaResult, Entrant
from llgym.analysis.arena.tally import Tally
from llgym.analysis.practice import checked_minutes
from llgym.analysis.recipes import described, recipe
from llgym.analysis.workers import Workers
from llgym.backends import Settings, backend_class
from llgym.cards.catalogue import catalogue
from llgym.decks.choices import FRESH_DECKS, DeckChoice, PoolChoice, deck_ids, pool_for
from llgym.decks.deck import Deck, load_all
from llgym.game.seeds import checked_seed
from llgym.utils.checks import whole_number
from llgym.utils.messages import Message
from llgym.utils.printable import printable

__all__ = ["arena"]

# Whatever `llgym.agent` takes: a name, a path or a player.
AgentChoice = Any
# From an entrant's deck, or the name of its kind of fresh deck, and its agent, to who plays for it.
Pilot = Callable[[Deck | str, Agent], AgentChoice]

MAX_GAMES = 10**8


def arena(
    decks: DeckChoice | Iterable[DeckChoice],
    agents: AgentChoice | Iterable[AgentChoice] = "heuristic",
    *,
    games: int = 1000,
    seed: int = 0,
    max_turns: int = 100,
    max_decisions: int = 2000,
    backend: str | None = None,
    num_threads: int | None = None,
    ray: str | None = None,
    card_pool: PoolChoice = None,
    practise: float = 0,
    pilot: Pilot | None = None,
) -> ArenaResult:
    """Enter each deck with each agent, and play `games` games between every two entrants.

    The two take turns to go first. A lone entrant plays a copy of itself. `ray` is the address of
    a running Ray cluster; neither it nor `num_threads` changes the result.

    `practise` is the minutes for which the champion, which is then the default agent, is tuned to
    each deck first. `pilot(deck, agent)` is called once for each entrant, in order, and returns
    the player that stands in for its agent.
    """
    games = whole_number("games", games, 2, MAX_GAMES)
    seed = checked_seed(seed)
    limits = {
        "max_turns": whole_number("max_turns", max_turns, 1),
        "max_decisions": whole_number("max_decisions", max_decisions, 1),
    }
    workers = Workers(num_threads, ray)
    minutes, engine = checked_minutes(practise), backend_class(backend)
    if minutes and agents == "heuristic":
        agents = "champion"
    named_decks = [deck for choice in _listed("decks", decks) for deck in _load_decks(choice)]
    players = [agent(choice, seed, backend=backend) for choice in _listed("agents", agents)]
    pool = pool_for([deck_ids("decks", deck or name) for name, deck in named_decks], card_pool)
    pilots = [pilot] if pilot else []
    if minutes:
        lists = [deck for _, deck in named_decks if deck]
        pilots.insert(0, practised_pilot(lists, players, minutes, seed))

    def piloted(deck: Deck | str, player: Agent) -> Agent:
        for stand_in in pilots:
            player = agent(stand_in(deck, player), seed, backend=backend)
        return player

    openings: dict[tuple[int, int], Tally] = defaultdict(Tally)
    with workers:  # First, so that a wrong address is refused before any practice.
        entrants, contenders = _enter(named_decks, _named(players), piloted)
        workers.shareable = all(is_stateless(contender.agent) for contender in contenders)
        if ray is None:
            engine(Settings(), 1)  # Compiles the engine before the threads ask for it.
        chunks = list(_chunks(contenders, games, seed))
        lineup = Lineup(contenders, pool, engine, **limits)
        tallies = workers.map_batches(Lineup.play, lineup, lineup.batches(chunks))
        for chunk, tally in zip(chunks, tallies, strict=True):
            openings[chunk.first, chunk.second] += tally
    settings: dict[str, float] = {"games": games, "seed": seed, **limits}
    settings |= {"practise": minutes} if minutes else {}
    made = recipe(
        None,
        decks=[deck or name for name, deck in named_decks],
        agents=players,
        **settings,
        pilot=pilot,
        card_pool=[catalogue().by_id[card].number for ids in pool for card in ids] or None,
    )
    made["players"] = [described(contender.agent) for contender in contenders]
    return ArenaResult(entrants, dict(openings), settings, made)


def _listed(name: str, given: Any) -> list[Any]:
    several = isinstance(given, Iterable) and not isinstance(given, str) and not is_player(given)
    listed = list(given) if several else [given]
    if not listed:
        raise ValueError(Message("empty_arena", name=name))
    return listed


def _load_decks(choice: DeckChoice) -> list[tuple[str, Deck | None]]:
    """For each deck of a choice: a name, and the deck unless it is drawn afresh for each game."""
    if isinstance(choice, str) and choice in FRESH_DECKS:
        return [(choice, None)]
    decks = [choice] if isinstance(choice, Deck) else load_all(choice)
    return [(deck.name or "deck", deck) for deck in decks]


def _named(players: list[Agent]) -> list[tuple[str, Agent]]:
    """Agents are rated by name, so no two share one."""
    named: dict[str, Agent] = {}
    for player in players:
        named[_unused(printable(name_of(player)), named)] = player
    return list(named.items())


def _unused(name: str, taken: Container[str]) -> str:
    numbered = itertools.chain([name], (f"{name} #{copy}" for copy in itertools.count(2)))
    return next(free for free in numbered if free not in taken)


def _enter(
    decks: list[tuple[str, Deck | None]], agents: list[tuple[str, Agent]], pilot: Pilot
) -> tuple[tuple[Entrant, ...], tuple[Contender, ...]]:
    entries = list(itertools.product(decks, agents))
    entrants: dict[str, Entrant] = {}
    contenders = []
    for (deck_name, deck), (agent_name, player) in entries * 2 if len(entries) == 1 else entries:
        name = deck_name
        if len(agents) > 1:
            name = f"{agent_name} with {deck_name}" if len(decks) > 1 else agent_name
        name = _unused(name, entrants)
        entrants[name] = Entrant(name, deck_name, agent_name, deck.cards if deck else None)
        choice = deck or deck_name
        contenders.append(Contender(deck_ids("decks", choice), pilot(choice, player), deck_name))
    return tuple(entrants.values()), tuple(contenders)


def _chunks(contenders: tuple[Contender, ...], games: int, seed: int) -> Iterator[Chunk]:
    for first, second in itertools.permutations(range(len(contenders)), 2):
        start = int(np.random.default_rng([seed, first, second]).integers(2**62))
        # Of an odd number of games, the earlier entrant opens the one left over.
        seeds = range(start, start + (games + (first < second)) // 2)
        size = chunk_size(contenders[first].agent, contenders[second].agent)
        for offset in range(0, len(seeds), size):
            yield Chunk(first, second, seeds[offset : offset + size])
