"""Reading a person's commands, for `llgym play` and `llgym replay`."""

import sys

# A Japanese keyboard types digits, letters and spaces at full width.
_NARROWED = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)} | {0x3000: ord(" ")}


def read_command(prompt: str) -> tuple[str, str]:
    """A line's first word in lower case, and the rest. The end of input reads as "q"."""
    try:
        word, _, rest = input(prompt).translate(_NARROWED).strip().partition(" ")
    except EOFError:
        print()
        return "q", ""
    except UnicodeDecodeError:
        word, rest = "?", ""
    if not sys.stdin.isatty():
        print()  # nothing echoed the line's end
    return word.lower(), rest.strip()


def listed_number(word: str, size: int) -> int | None:
    """The index that a number from 1 to `size` stands for."""
    return {str(index + 1): index for index in range(size)}.get(word)
