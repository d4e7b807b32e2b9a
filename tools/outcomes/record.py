"""Records outcomes for the abilities that have none, and prints them to be read against the cards.

    python -m tools.outcomes.record
    python -m tools.outcomes.record PL!-bp3-001 PL!N-bp8    # also renews these cards' outcomes

Stored positions are never replaced. To start an ability afresh, delete its lines.
"""

import argparse
import sys

from tools.outcomes.lines import SETS, abilities_of, acts, read_lines, replay, write_lines
from tools.outcomes.search import Search


def record(renewed: tuple[str, ...], patience: int, show_missed: bool) -> bool:
    """Whether every ability now has a line in which it does something."""
    stored = {name: read_lines(name) for name in SETS}
    abilities = [(name, ability) for name in SETS for ability in abilities_of(name)]
    # Many cards share a script, and what serves one is tried first on the next.
    known = {a.script: lines for name, a in abilities if (lines := stored[name].get(str(a)))}
    whole = True
    for name, ability in abilities:
        card, script, old = ability.card, ability.script, stored[name][str(ability)]
        if acts(old) and not card.number.startswith(renewed):
            continue
        trials = [line.trial for line in old]
        missed: list[str] = []
        if patience:
            search = Search(card, script, f"{ability} {patience}")
            trials += search.run(trials, [line.trial for line in known.get(script, [])], patience)
            missed = search.missed
        lines = known[script] = stored[name][str(ability)] = replay(card, script, trials)
        write_lines(name, stored[name])
        if lines != old or not acts(lines):
            print(f"{ability}: {script}")
            print(*(f"  - {line}\n" for line in old if line not in lines), sep="", end="")
            print(*(f"  + {line}\n" for line in lines if line not in old), sep="", end="")
        if not acts(lines):
            whole = False
            print("  ! It did nothing in any position. Write one, with `nothing` for its outcome.")
        elif show_missed:
            print(*(f"  ? {ability} could be: {wrong}\n" for wrong in missed), sep="", end="")
        sys.stdout.flush()
    return whole


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("numbers", nargs="*", help="card numbers, or their beginnings")
    parser.add_argument(
        "--patience", type=int, default=20, help="fruitless positions to try; 0 adds none"
    )
    parser.add_argument("--missed", action="store_true", help="list the wrong scripts that pass")
    args = parser.parse_args(argv)
    return int(not record(tuple(args.numbers), args.patience, args.missed))


if __name__ == "__main__":
    sys.exit(main())
