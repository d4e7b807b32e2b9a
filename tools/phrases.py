"""Prints every phrase of the ability language: python -m tools.phrases"""

import inspect

from llgym.cards.language.grammar import PHRASES

FIRST = ("ability", "heading", "timing", "restriction", "happening", "clause", "effect", "test")
NOTATION = """\
{name}      a phrase of that category
{name+or}   one or more of them, joined by that word
{name*}     any number of them in a row
a|b, <a|b>  either word
word(s)     with or without the s
[...]       optional

A number is 0 to 99, and a signed one has + or - before it. The categories icon, quoted, group,
unit and character are names. Notes cite the official rulings (Q) and the comprehensive rules."""


def main() -> None:
    print(NOTATION)
    for category in (*FIRST, *sorted(PHRASES.keys() - FIRST)):
        print(f"\n{category}")
        for _, template, meaning in PHRASES[category]:
            note = inspect.isfunction(meaning) and meaning.__doc__
            print(f"  {template}{f'  # {note}' if note else ''}")


if __name__ == "__main__":
    main()
