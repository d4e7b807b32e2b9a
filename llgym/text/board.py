"""The table and its cards as text."""

from collections import Counter
from collections.abc import Iterable, Iterator

from llgym.cards.card import Card
from llgym.core.codes import AREAS
from llgym.engine.rules.turn import LIVES_TO_WIN
from llgym.scene.prompts import End, Standing
from llgym.scene.table import Board, Face, Side
from llgym.text.columns import padded
from llgym.text.narration import seat_names
from llgym.text.prompts import end_text, question_text
from llgym.text.scripts import script_text
from llgym.text.words import ENGLISH, Words
from llgym.utils.printable import printable

_LABEL_WIDTH = 16


def board_lines(
    board: Board, viewer: int, words: Words, brief: bool, aids: bool = False
) -> list[str]:
    """Both sides of the table, the viewer's last."""
    lines, names = [headline(board, viewer, words)], seat_names(viewer, words)
    for player in (1 - viewer, viewer):
        title = words.say("board", "seat", who=names[player], player=player)
        lines += ["", *side_lines(board.sides[player], title, words, brief, aids)]
    return lines


def headline(board: Board, viewer: int, words: Words = ENGLISH) -> str:
    key = "you_go_first" if board.first_player == viewer else "they_go_first"
    return words.say("board", key, moment=moment(board, words))


def moment(board: Board, words: Words = ENGLISH) -> str:
    return words.say("board", "moment", turn=board.turn, phase=words.term("phase", board.phase))


def standing_lines(standing: Standing, viewer: int, words: Words) -> list[str]:
    if standing is None:
        return [words.say("board", "waiting")]
    if isinstance(standing, End):
        return [end_text(standing, viewer, words)]
    picked = words.grouped(map(words.card, standing.picked))
    return [*_listed(words.say("label", "picked"), picked), question_text(standing, words)]


def side_lines(
    side: Side,
    title: str,
    words: Words,
    brief: bool,
    aids: bool = False,
    piles_in_a_line: bool = False,
) -> Iterator[str]:
    """One player's half of the table.

    `brief` only counts the waiting room, and `aids` adds yell icons and the stage's totals.
    """

    def row(label: str, texts: Iterable[str]) -> Iterator[str]:
        return _listed(words.say("label", label), texts)

    def pile(label: str, numbers: list[str]) -> Iterator[str]:
        texts = words.grouped(map(words.card, numbers))
        return row(label, [words.listed(texts)] if piles_in_a_line and texts else texts)

    def in_full(label: str, faces: list[Face]) -> Iterator[str]:
        return row(label, (_face_text(face, words, aids) for face in faces))

    yield words.say(
        "board",
        "side",
        title=title,
        lives=len(side.success),
        goal=LIVES_TO_WIN,
        active=side.active_energy,
        energy=side.energy,
        frozen=words.say_if(side.frozen_energy, "board", "frozen", count=side.frozen_energy),
        hand=side.hand_size,
        deck=side.deck_size,
    )
    for area, member in zip(AREAS, side.stage, strict=True):
        yield from _listed(words.term("area", area), [_face_text(member, words) if member else "-"])
        yield from pile("under", member.under if member else [])
    if aids and any(side.stage):
        hearts = sum((Counter(face.hearts) for face in side.stage if face), Counter[str]())
        totals = words.say("face", "totals", blades=side.blades, hearts=words.icons(hearts))
        yield from row("totals", [totals])
    yield from in_full("live_zone", side.live_zone)
    yield from in_full("face_down", side.face_down)
    if side.face_down_size and not side.face_down:
        yield from row("face_down", [str(side.face_down_size)])
    yield from pile("yell", side.yell)
    yield from pile("success", side.success)
    yield from pile("held", side.held)
    if brief and side.waiting_room:
        yield from row("waiting_room", [words.card_count(len(side.waiting_room))])
    else:
        yield from pile("waiting_room", side.waiting_room)
    known = side.known_deck.items()
    yield from row("known_deck", [f"{place}. {words.card(number)}" for place, number in known])
    yield from in_full("hand", side.hand)
    yield from pile("known_to_hold", side.known_to_hold)


def card_text(entry: Card, words: Words = ENGLISH) -> str:
    stats, *icons = printed_values(entry, words)
    lines = [
        words.listed([words.term("card_kind", entry.kind), *teams_of(entry, words)]),
        words.listed([stats, words.say_if(entry.points, "card", "points", count=entry.points)]),
        *icons,
        *(f"> {script_text(script, words)}" for script in entry.abilities),
    ]
    if entry.unscripted:
        lines.append(words.say("card", "unscripted"))
    if entry.draft:
        lines.append(words.say("card", "draft"))
    heading = "  ".join(dict.fromkeys(filter(None, (entry.number, entry.name, entry.name_ja))))
    return "\n  ".join([heading, *map(printable, lines)])


def teams_of(entry: Card, words: Words) -> list[str]:
    groups = [words.term("group", name) for name in entry.groups]
    return groups + [words.term("unit", name) for name in entry.units]


def printed_values(entry: Card, words: Words) -> list[str]:
    """A card's numbers, and then each kind of icon that it has."""
    stats = {"cost": entry.cost, "blades": entry.blades, "score": entry.score}
    icons = {"hearts": entry.hearts, "needs": entry.needs, "yell": entry.yell}
    return [
        words.listed(words.say("card", k, count=n) for k, n in stats.items() if n is not None),
        *(words.say("card", k, icons=words.icons(counts)) for k, counts in icons.items() if counts),
    ]


def _listed(label: str, texts: Iterable[str]) -> Iterator[str]:
    for index, text in enumerate(texts):
        yield f"  {padded('' if index else label, _LABEL_WIDTH)}{text}"


def _face_text(face: Face, words: Words, with_yell: bool = False) -> str:
    entry, card, hearts = words.lookup(face.card), words.card(face.card), words.icons(face.hearts)
    parts = [
        words.say("face", "live", card=card, score=face.score, needs=hearts)
        if entry.kind == "live"
        else words.say(
            "face", "member", card=card, cost=face.cost, blades=face.blades, hearts=hearts
        ),
        words.say_if(with_yell and entry.yell, "card", "yell", icons=words.icons(entry.yell)),
        words.say_if(face.waiting, "face", "waiting"),
        words.say_if(face.entered, "face", "entered"),
        words.say_if(face.energy, "face", "energy", count=face.energy),
    ]
    return words.listed(parts, "semicolon")
