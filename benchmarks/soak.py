"""Plays many games at random with every invariant checked, and reports the abilities that never
took effect. It exits with 1 after a fault, or with `--coverage` if an ability is missing.

    python -m benchmarks.soak starters --games 100000
    python -m benchmarks.soak random --games 1000000 --coverage
"""

import argparse
import contextlib
import random
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import gymnasium as gym
import numpy as np

import llgym
from llgym.backends.base import EngineError
from llgym.cards.catalogue import Catalogue, catalogue, use_catalogue
from llgym.cards.compiler.checks import TRAITS
from llgym.cards.compiler.codegen import generate
from llgym.cards.compiler.printed import PrintedTables
from llgym.cards.language.grammar import meaning, parse
from llgym.cards.linker import ability_text
from llgym.game.positions.references import abilities_of
from llgym.game.records.one_record import tables

Ability = tuple[llgym.Card, int]  # a card, and the place of the ability on it
STARTERS = [name for name in llgym.Deck.built_in() if not name.endswith("_cup")]
LIGHT = {"obs_mode": "compressed", "obs_dtype": "uint8", "copy": False, "illegal_action": "raise"}
STEPS_PER_LOOK = 16
TRIES = 200  # pools for one card


@contextlib.contextmanager
def counting_uses() -> Iterator[np.ndarray]:
    """Counts, by ability id, how often each resolves or applies in this process's CPU games."""
    db = tables()
    uses = np.zeros(len(db.uses), np.int64)
    db.counting = 1
    try:
        yield uses
    finally:
        uses[:] = db.uses
        np.asarray(db.uses)[:] = db.counting = 0


def play(games: int, seed: int, num_envs: int, **options: Any) -> Counter[str]:
    """Play at least so many games, and count how they ended. A fault raises `EngineError`."""
    envs = gym.make_vec("LoveLiveVec-v0", num_envs, audit=True, **LIGHT, **options)
    envs.reset(seed=seed)
    counts: Counter[str] = Counter()
    while counts["games"] < games:
        for _ in range(STEPS_PER_LOOK):
            envs.step(envs.sample_actions())
        log = envs.log()
        counts.update(games=log["episodes"], decisions=log["decisions"])
        for name in ("draw", "truncation") if log["episodes"] else ():
            counts[f"{name}s"] += round(log[f"{name}_rate"] * log["episodes"])
        if sys.stderr.isatty():
            print(f"{counts['games']:,} games", end="\r", file=sys.stderr)
    return counts


def _featuring(card: llgym.Card, others: list[llgym.Card], rng: random.Random) -> dict[str, Any]:
    """Options for decks from a small pool: this card, and others of its groups."""
    pool = [card]
    for kind, size in (("member", 12), ("live", 3)):
        alike = [other for other in others if other.kind == kind and other != card]
        kin = [other for other in alike if set(other.groups) & set(card.groups)]
        pool += rng.sample(kin if len(kin) >= size else alike, size)
    return {"deck": "random", "opponent_deck": "random", "card_pool": pool}


def feature_unused(traits: list[Ability], seed: int) -> int:
    """While counting, play decks built around each card with an unused ability. Counts games."""
    db, rng, cards, games = tables(), random.Random(seed), llgym.playable_cards(), 0
    for card in cards:
        created = enumerate(abilities_of(card.id))  # gained and delayed ones too
        wanted = [ability for place, ability in created if (card, place) not in traits]
        for _ in range(TRIES):
            if all(db.uses[number] for number in wanted):
                break
            options = _featuring(card, cards, rng)
            games += play(64, rng.getrandbits(32), 64, opponent="random", **options)["games"]
    return games


def trait_abilities() -> list[Ability]:
    """The abilities that run no code, such as `this cannot be put in a success zone`."""
    vocabulary, db = PrintedTables(catalogue()).vocabulary, tables()

    def is_trait(text: str) -> bool:
        code = generate(meaning(parse(text, vocabulary)).body, True, lambda item: 0)
        return any(code.declared[key] for key in TRAITS)

    return [
        (card, place)
        for card in llgym.playable_cards()
        for place, text in enumerate(card.abilities)
        if text.startswith("always")
        and db.abilities[db.cards[card.id].first_ability + place].layer < 0
        and is_trait(text)
    ]


def idle_traits(traits: list[Ability], seed: int) -> list[Ability]:
    """The traits that never changed a game.

    The same games are played with the traits and without them, with only one such card in the
    decks. The trait has applied once the legal actions differ.
    """
    cards, rng = catalogue(), random.Random(seed)
    plain = dict(cards.by_id)
    for card, place in traits:
        texts = list(plain[card.id].abilities)
        texts[place] = "always: nothing happens"
        plain[card.id] = replace(card, abilities=tuple(texts))
    others = [card for card in llgym.playable_cards() if plain[card.id] is card]
    without = Catalogue(list(plain.values()))

    def changes_a_game(card: llgym.Card) -> bool:
        options = _featuring(card, others, rng) | {"opponent": "self"}
        pair = []
        for variant in (without, cards):
            use_catalogue(variant)
            pair.append(gym.make_vec("LoveLiveVec-v0", 64, **LIGHT, **options))
            pair[-1].reset(seed=seed)
        for _ in range(400):
            actions = pair[0].sample_actions()
            if not np.array_equal(*(envs.step(actions)[-1]["action_mask"] for envs in pair)):
                return True
        return False

    return [trait for trait in traits if not any(changes_a_game(trait[0]) for _ in range(TRIES))]


def unused_abilities(uses: np.ndarray, traits: list[Ability], seed: int) -> list[str]:
    """A line for each printed, gained or delayed ability that never took effect."""
    db = tables()
    witnessed = set(traits) - set(idle_traits(traits, seed))
    applied = {db.cards[card.id].first_ability + place for card, place in witnessed}
    return [
        f"{catalogue().by_id.get(ability.card, 'gained')}: {ability_text(number)}"
        for number, ability in enumerate(db.abilities)
        if ability.code and not uses[number] and number not in applied
    ]


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("decks", choices=["starters", "random"], help="each game draws its own")
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--backend")
    parser.add_argument("--num-envs", type=int, default=1024)
    parser.add_argument("--threads", type=int)
    parser.add_argument("--opponent", choices=["random", "heuristic"], default="random")
    parser.add_argument("--cards", metavar="FILE", action="append", default=[])
    parser.add_argument("--coverage", action="store_true", help="needs a CPU backend")
    args = parser.parse_args(argv)
    for path in args.cards:
        llgym.add_cards(path)
    decks = STARTERS if args.decks == "starters" else "random"
    options = {"backend": args.backend, "num_threads": args.threads, "opponent": args.opponent}
    try:
        with counting_uses() if args.coverage else contextlib.nullcontext() as uses:
            counts = play(
                args.games, args.seed, args.num_envs, deck=decks, opponent_deck=decks, **options
            )
            if args.coverage:
                traits = trait_abilities()
                counts["featured"] = feature_unused(traits, args.seed)
    except EngineError as error:
        print(f"fault with seed {args.seed}: {error}")
        return 1
    names = ("games", "decisions", "draws", "truncations")
    print(", ".join(f"{counts[name]:,} {name}" for name in names) + ", no fault")
    if uses is None:
        return 0
    unused = unused_abilities(uses, traits, args.seed)
    print(f"{counts['featured']:,} more games with decks built around the rarest abilities")
    total = sum(ability.code > 0 for ability in tables().abilities)
    print(f"{total - len(unused):,} of {total:,} abilities resolved or applied", *unused, sep="\n")
    return int(bool(unused))


if __name__ == "__main__":
    sys.exit(main())
