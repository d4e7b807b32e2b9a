"""What a move would change, in a line."""

from collections.abc import Mapping

from llgym.text.words import ENGLISH, Words


def changes_text(changes: Mapping[str, tuple[int, int]], words: Words = ENGLISH) -> str:
    parts = (
        words.say("change", name, old=old, new=new, by=new - old)
        for name, (old, new) in changes.items()
    )
    return words.listed(parts, "semicolon") or words.say("change", "none")
