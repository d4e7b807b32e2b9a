"""`python -m llgym.conformance` records the playthroughs again, with the `python` backend."""

from llgym.conformance.playthroughs import record_all

if __name__ == "__main__":
    for path in record_all():
        print(f"changed: {path}")
