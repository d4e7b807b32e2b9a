"""Users' text, made safe to show in a terminal."""


def printable(text: str) -> str:
    """One line of text, with each control character spelled out as an escape."""
    words = " ".join(text.split())
    if words.isprintable():
        return words
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in words)


def quoted(value: object, limit: int = 60) -> str:
    """The start of a value, to cite in a message."""
    text = str(value)
    return f'"{printable(text[:limit])}{"..." if len(text) > limit else ""}"'
