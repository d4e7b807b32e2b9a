"""Makes scripts wrong at random, one at a time, and counts how many the tests would notice.

    python -m tools.outcomes.measure --count 200 --seed 0

Each mutation takes a random ability, one of amount, target and condition, a place in the script
and a wrong version of that place. One that the language refuses, or that compiles to the same
program, is drawn again.
"""

import argparse
import random
from collections import Counter
from collections.abc import Iterator

from tools.outcomes.bench import Bench
from tools.outcomes.figures import OFFICIAL, disagreement
from tools.outcomes.lines import SETS, Ability, abilities_of, read_lines, replay
from tools.outcomes.mutations import KINDS, sites


def mutations(abilities: list[Ability], rng: random.Random) -> Iterator[tuple[Ability, str, str]]:
    """Without end: an ability, the kind of mistake, and its wrong script."""
    while True:
        ability, kind = rng.choice(abilities), rng.choice(KINDS)
        if not (alike := [site for site in sites(ability.script) if site.kind == kind]):
            continue
        wrong, bench = rng.choice(rng.choice(alike).scripts), Bench(ability.card)
        bench.add_script(ability.script)
        if bench.add_wrong(ability.script, wrong):
            yield ability, kind, wrong


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args(argv)
    stored = {key: lines for name in SETS for key, lines in read_lines(name).items()}
    abilities = [ability for name in SETS for ability in abilities_of(name)]
    drawn = mutations(abilities, random.Random(args.seed))
    made, caught = Counter[str](), Counter[str]()
    for _, (ability, kind, wrong) in zip(range(args.count), drawn, strict=False):
        card, lines = ability.card, stored.get(str(ability), [])
        trials = [line.trial for line in lines]
        if replay(card, ability.script, trials) != lines:
            parser.exit(1, f"{ability} fails as it is, so nothing can be measured\n")
        by_lines = replay(card, wrong, trials) != lines
        scripts = [*card.abilities[: ability.place], wrong, *card.abilities[ability.place + 1 :]]
        by_text = OFFICIAL.is_dir() and bool(disagreement(card, scripts))
        made[kind] += 1
        caught.update({kind: by_lines, "text": by_text, "either": by_lines or by_text})
        if not by_lines:
            print(f"{ability} ({'only the text notices' if by_text else 'unnoticed'}): {wrong}")
    kinds = ", ".join(f"{caught[kind]} of {made[kind]} {kind}s" for kind in KINDS)
    print(f"The outcomes catch {sum(caught[kind] for kind in KINDS)} of {args.count}: {kinds}.")
    if OFFICIAL.is_dir():
        print(f"The official text catches {caught['text']}, and both together {caught['either']}.")


if __name__ == "__main__":
    main()
