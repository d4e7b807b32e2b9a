"""Feeds damaged inputs to all that reads a user's bytes, and prints what goes wrong."""

import argparse
import sys

from tools.fuzz.running import fuzz
from tools.fuzz.targets import TARGETS


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", help=f"of {', '.join(TARGETS)} (default: all)")
    parser.add_argument("--cases", type=int, default=100_000, help="for each target")
    parser.add_argument("--start", type=int, default=0, help="the number of the first case")
    args = parser.parse_args()
    if unknown := set(args.targets) - set(TARGETS):
        parser.error(f"unknown target {min(unknown)}")
    cases = range(args.start, args.start + args.cases)
    return int(sum(fuzz(name, cases) for name in args.targets or TARGETS) > 0)


if __name__ == "__main__":
    sys.exit(main())
