"""The ways in which a script can be wrong in one amount, target or condition."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from llgym.cards.card import COLOURS
from llgym.cards.language.grammar import Tree, Vocabulary, parse
from tools.outcomes.trial import kinds_of_names

KINDS = AMOUNT, TARGET, CONDITION = "amount", "target", "condition"
VOCABULARY = Vocabulary(kinds_of_names().items())
# Any of these may be written for another.
_CONFUSED = [
    (AMOUNT, ["once per turn", "twice per turn"]),
    (TARGET, [f"[{colour}]" for colour in COLOURS[:6]]),
    (TARGET, ["left", "center", "right"]),
    (TARGET, ["top", "bottom"]),
    (TARGET, ["waiting room", "hand", "success zone", "yell", "live zone"]),
    (CONDITION, ["on enter", "on live start", "on live success"]),
]
# A pattern, and what may be written for it.
_REWRITTEN = [
    (AMOUNT, r"(?:(?<=gains )|(?<=gain )|(?<=\] and ))(?=\[)", ["2 ", "3 "]),
    (AMOUNT, r"up to (?=\d)", [""]),
    (AMOUNT, r"\ball (?!your|the)", ["1 ", "2 "]),
    (AMOUNT, r"(?:(?<=have )|(?<=there is )|(?<=include ))an? ", ["2 or more ", "3 or more "]),
    (TARGET, r"\[blade\]", ["[pink]", "[blue]"]),
    (TARGET, r"\[(any|wild)\]", ["[pink]", "[blue]"]),
    (TARGET, r"your opponent's(?= [a-z])", ["your"]),
    (TARGET, r"\byour(?= (hand|wait|success|live|yell|stage|energy|total))", ["your opponent's"]),
    (TARGET, r"\beach player ", ["", "your opponent "]),
    (TARGET, r"\banother\b", ["a"]),
    (TARGET, r"\bthis(?= gains)", ["1 member", "your members"]),
    (TARGET, r"\bwaiting(?! room)", ["active"]),
    (TARGET, r"\bactive(?! phase)", ["waiting"]),
    (TARGET, r"\bbase ", [""]),
    (CONDITION, r"\bor more\b", ["or less"]),
    (CONDITION, r"\bor (less|fewer)\b", ["or more"]),
    (CONDITION, r"\bmore than\b", ["at least", "less than"]),
    (CONDITION, r"\b(less|fewer) than\b", ["at most", "more than"]),
    (CONDITION, r"\b(equal to|exactly)(?! the name)", ["at least"]),
    (CONDITION, r"\b(equal to|exactly)(?! the name)", ["at most"]),
    (CONDITION, r"(?<!only )\b(if|while)\b", ["unless"]),
    (CONDITION, r"\bunless\b", ["if"]),
    (CONDITION, r"\bwithout\b", ["with"]),
    (CONDITION, r"\bno\b", ["a"]),
    (CONDITION, r"\bmay (?![^,.:]*up to)", [""]),
    (CONDITION, r"\b(if|while|unless) (?:[^,]|, counting wild,)*, ", [""]),
]  # fmt: skip
_DROPPED = {
    "adjective": TARGET,
    "qualifier": TARGET,
    "multiplier": AMOUNT,
    "restriction": CONDITION,
}
_NOUNS = {"member": ["live"], "live": ["member"], "card": ["member"]}


class Site(NamedTuple):
    """One place in a script, with the scripts that get it wrong there, the nearest first."""

    kind: str
    scripts: list[str]


def subtrees(part: Any) -> Iterator[Tree]:
    if isinstance(part, Tree):
        yield part
        part = part.parts
    for inner in part if isinstance(part, list) else ():
        yield from subtrees(inner)


def sites(script: str) -> list[Site]:
    """Some of their scripts are not in the language."""
    tokens = VOCABULARY.tokens(script)
    spoken = [(t.start, t.start + len(t.text)) for t in tokens if t.kind == "quoted"]
    return [
        Site(kind, [_tidy(script[:start] + text + script[end:]) for text in texts])
        for kind, start, end, texts in (*_by_words(script), *_by_phrases(script))
        if texts and not any(first < start < last for first, last in spoken)
    ]


def _tidy(script: str) -> str:
    return re.sub(r" +(?=[ ,.:;)]|$)", "", script)


def _by_words(script: str) -> Iterator[tuple[str, int, int, list[str]]]:
    for token in VOCABULARY.tokens(script):
        span = token.start, token.start + len(token.text)
        if token.kind in ("number", "signed"):
            sign, size = token.text.rstrip("0123456789"), abs(int(token.text))
            yield AMOUNT, *span, [f"{sign}{size + step}" for step in (1, 2, 3)]
            yield AMOUNT, *span, [f"{sign}{size - step}" for step in (1, 2) if size > step]
        elif token.kind in ("group", "unit", "character"):
            alike = [name for name, kind in kinds_of_names().items() if kind == token.kind]
            yield TARGET, *span, [name for name in alike if name not in script]
    for kind, texts in _CONFUSED:
        for found in re.finditer(rf"(?<!\w)({'|'.join(map(re.escape, texts))})(?!\w)", script):
            yield kind, *found.span(), [text for text in texts if text != found[0]]
    for kind, pattern, texts in _REWRITTEN:
        yield from ((kind, *found.span(), texts) for found in re.finditer(pattern, script))


def _by_phrases(script: str) -> Iterator[tuple[str, int, int, list[str]]]:
    for tree in subtrees(parse(script, VOCABULARY)):
        category, start, end = tree.phrase.category, tree.start, tree.start + len(tree.text)
        if category in _DROPPED:
            yield _DROPPED[category], start, end, [""]
        elif category == "noun":
            noun = tree.text.removesuffix("s")
            yield TARGET, start, start + len(noun), _NOUNS[noun]
            if noun != "card" and not _only_one_kind(script[:start], script[end:]):
                yield TARGET, start, start + len(noun), ["card"]
        elif category in ("tests", "condition", "properties") and len(tree.parts[0]) > 1:
            for one, other in zip(tree.parts[0], tree.parts[0][1:], strict=False):
                joint = one.start + len(one.text), other.start
                yield CONDITION, *joint, [" and " if category == "condition" else " or "]
                yield CONDITION, one.start, joint[1], [""]
                yield CONDITION, joint[0], other.start + len(other.text), [""]


def _only_one_kind(before: str, rest: str) -> bool:
    """Whether a noun is about a place that holds only members or only lives."""
    return bool(
        re.search(r"(took|take) over[^,.:]*$", before)
        or re.match(r"[^,.:]*?(stages?\b(?! or)|(live|success) zone|under|took over)", rest)
    )
