"""The board as a picture."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from llgym.cards.catalogue import card
from llgym.core.codes import AREAS
from llgym.engine.rules.turn import LIVES_TO_WIN, SET_LIMIT
from llgym.engine.state.record import Prompt
from llgym.game.actions import meaning_of
from llgym.game.events import yell_icons
from llgym.game.following import Move
from llgym.game.game import Game
from llgym.game.narrator import Narrator
from llgym.game.table import board_of
from llgym.game.telling import closing_lines
from llgym.render.canvas import FAINT, GOLD, HEARTS, INK, WHITE, Box, Canvas
from llgym.render.lettering import drawable, text_width, wrapped
from llgym.scene.table import Face, Side
from llgym.text.board import headline
from llgym.text.narration import seat_names
from llgym.text.prompts import answer_text
from llgym.text.words import ENGLISH, Words

WIDTH, HEIGHT = 1280, 832  # video codecs want multiples of 16
_PAPER, _RULE, _LIVE, _WAITING = "#fbf8fc", "#c4bacd", "#fff6d9", "#dfdce3"
_THEIRS, _OURS = ("#e4eefc", "#2d5fa8"), ("#fde6f0", "#c22a72")  # a panel and its accent
_SIDE_HEIGHT, _HAND_TOP, _HAND_HEIGHT, _STORY_TOP = 216, 516, 148, 672
_STAGE_LEFT, _LIVES_LEFT = 252, 800
_HAND_COLUMNS, _STORY_LINES = 9, 5


def board_picture(
    game: Game, viewer: int, last_step: Sequence[Move] = (), words: Words = ENGLISH
) -> np.ndarray:
    """What `viewer` may know, as uint8[HEIGHT, WIDTH, 3], with the moves that led here."""
    board, words = board_of(game.state, viewer), drawable(words)
    you, opponent = seat_names(0, words)
    canvas = Canvas(WIDTH, HEIGHT, _PAPER)
    canvas.text(16, 23, headline(board, viewer, words), 20)
    _legend(canvas, words)
    _side(canvas, words, 46, opponent, board.sides[1 - viewer], *_THEIRS)
    _side(canvas, words, 54 + _SIDE_HEIGHT, you, board.sides[viewer], *_OURS)
    _hand(canvas, words, board.sides[viewer].hand)
    _story(canvas, words, game, viewer, last_step)
    return canvas.pixels()


def _legend(canvas: Canvas, words: Words) -> None:
    x = WIDTH - 16.0
    for name in reversed([*list(HEARTS)[:6], "wild", "any", "blade", "score", "draw"]):
        label = words.say("picture" if name == "blade" else "icon", name)
        x -= canvas.text(x, 23, label, 12, FAINT, "r") + 13
        canvas.icon(x, 23, 10, name)
        x -= 21


def _side(
    canvas: Canvas, words: Words, top: int, name: str, side: Side, panel: str, accent: str
) -> None:
    canvas.box((8, top, WIDTH - 16, _SIDE_HEIGHT), panel, radius=12)
    _standing(canvas, words, top, name, side, accent)
    for index, (area, member) in enumerate(zip(AREAS, side.stage, strict=True)):
        box = (_STAGE_LEFT + index * 178, top + 28, 170, 140)
        canvas.text(box[0] + 85, top + 15, words.term("area", area), 13, FAINT, "m")
        if member:
            _card(canvas, words, box, member, accent)
        else:
            canvas.box(box, None, _RULE)
    hearts = sum((Counter(member.hearts) for member in side.stage if member), Counter[str]())
    canvas.text(_STAGE_LEFT, top + 192, words.say("picture", "on_stage"), 13, FAINT)
    _icons(canvas, (_STAGE_LEFT + 64, top + 176, 462, 32), {"blade": side.blades} | _sorted(hearts))
    _live_zone(canvas, words, top, side, accent)


def _standing(canvas: Canvas, words: Words, top: int, name: str, side: Side, accent: str) -> None:
    canvas.text(22, top + 22, name, 21, accent)
    lives = words.say("picture", "lives", count=len(side.success), goal=LIVES_TO_WIN)
    canvas.text(236, top + 24, lives, 14, INK, "r")
    for index in range(LIVES_TO_WIN):
        y = top + 54 + index * 25
        if index < len(side.success):
            canvas.star(33, y, 12, GOLD)
            canvas.text(52, y, wrapped(words.name(side.success[index]), 13, 186, 1)[0])
        else:
            canvas.star(33, y, 9, _PAPER, _RULE)
    frozen = words.say_if(side.frozen_energy, "picture", "frozen", count=side.frozen_energy)
    energy = {"active": side.active_energy, "count": side.energy, "frozen": frozen}
    canvas.text(22, top + 136, words.say("picture", "energy", **energy))
    for index in range(side.energy):
        if index < side.active_energy:
            canvas.disc(29 + index * 18, top + 158, 7.5, accent)
        else:
            canvas.disc(29 + index * 18, top + 158, 5, _PAPER, FAINT)
    piles = {"hand": side.hand_size, "deck": side.deck_size, "waiting_room": len(side.waiting_room)}
    for x, (label, size) in zip((40, 104, 186), piles.items(), strict=True):
        canvas.text(x, top + 185, str(size), 17, INK, "m")
        canvas.text(x, top + 202, words.say("zone", label), 12, FAINT, "m")


def _live_zone(canvas: Canvas, words: Words, top: int, side: Side, accent: str) -> None:
    title = words.say("picture", "live_zone" if side.score is None else "scored", count=side.score)
    face_down = words.say("label", "face_down")
    canvas.text(_LIVES_LEFT + 230, top + 15, title, 13, FAINT, "m")
    faces = side.live_zone + side.face_down
    taken = len(side.live_zone) + side.face_down_size
    places = max(taken, SET_LIMIT)
    pitch = 468 / places
    for index in range(places):
        box = (_LIVES_LEFT + index * pitch, top + 28, pitch - 8, 140)
        if index < len(faces):
            _card(
                canvas, words, box, faces[index], accent, face_down * (index >= len(side.live_zone))
            )
        elif index < taken:
            canvas.box(box, accent, INK)
            canvas.star(box[0] + box[2] / 2, top + 86, 26, accent, WHITE)
            canvas.text(box[0] + box[2] / 2, top + 134, face_down, 14, WHITE, "m")
        else:
            canvas.box(box, None, _RULE)
    if side.yell:
        yell = words.say("picture", "yell", count=len(side.yell))
        canvas.text(_LIVES_LEFT, top + 192, yell, 13, FAINT)
        icons = _sorted(yell_icons(side.yell))
        _icons(canvas, (_LIVES_LEFT + 66, top + 176, 394, 32), icons)


def _hand(canvas: Canvas, words: Words, hand: list[Face]) -> None:
    title = words.say("picture", "hand", cards=words.card_count(len(hand)))
    canvas.text(16, _HAND_TOP - 15, title, 13, FAINT)
    copies = Counter(face.card for face in hand)
    faces = sorted({face.card: face for face in hand}.values(), key=lambda face: face.cost or 99)
    rows = 1 if len(faces) <= _HAND_COLUMNS else 2
    columns = max(-(-len(faces) // rows), _HAND_COLUMNS - 1)
    width, height = (WIDTH - 10) / columns, (_HAND_HEIGHT + 6) / rows
    for index, face in enumerate(faces):
        row, column = divmod(index, columns)
        box = (8 + column * width, _HAND_TOP - 2 + row * height, width - 6, height - 6)
        _card(canvas, words, box, face, _OURS[1], f"x{copies[face.card]}" * (copies[face.card] > 1))


def _card(canvas: Canvas, words: Words, box: Box, face: Face, accent: str, tag: str = "") -> None:
    """The cost or score, the name, and below them the blades and hearts, or the needs."""
    left, top, width, height = box
    printed = card(face.card)
    live, roomy = printed.kind == "live", height > 100
    canvas.box(box, _WAITING if face.waiting else _LIVE if live else WHITE, FAINT)
    if live:
        canvas.star(left + 20, top + 21, 18, GOLD)
        canvas.text(left + 20, top + 22, str(face.score), 15, INK, "m")
    else:
        canvas.disc(left + 20, top + 20, 14, accent, accent)
        canvas.text(left + 20, top + 20, str(face.cost), 16, WHITE, "m")
    size = 14 if roomy and width > 140 else 12
    name = words.name(face.card) if roomy else f"{tag} {words.name(face.card)}"
    lines = wrapped(name, size, width - 44, 3 if roomy else 2)
    for row, line in enumerate(lines):
        canvas.text(left + 41, top + (20 if len(lines) == 1 else 13) + row * (size + 1), line, size)
    if not roomy:
        icons = face.hearts if live else {"blade": face.blades} | face.hearts
        _icons(canvas, (left + 6, top + 39, width - 10, height - 42), icons)
        return
    if live:
        canvas.text(left + 8, top + 55, words.say("picture", "needs"), 11, FAINT)
    else:
        _icons(canvas, (left + 8, top + 43, width - 12, 24), {"blade": face.blades})
    _icons(canvas, (left + 8, top + (62 if live else 68), width - 12, 51), face.hearts)
    under = len(face.under) + face.energy
    states = {"waiting": face.waiting, "entered": face.entered, "under": under}
    notes = [words.say_if(holds, "picture", key, count=under) for key, holds in states.items()]
    room = width - 16
    if note := words.listed([*notes, tag]):
        room -= text_width(note, 12) + 12
        canvas.box((left + room + 12, top + height - 22, width - room - 16, 18), INK, radius=6)
        canvas.text(left + width - 8, top + height - 13, note, 12, WHITE, "r")
    if text_width(face.card, 10) < room + 4:
        canvas.text(left + 8, top + height - 12, face.card, 10, FAINT)


def _sorted(icons: dict[str, int]) -> dict[str, int]:
    return {name: icons[name] for name in (*HEARTS, "score", "draw") if name in icons}


def _icons(canvas: Canvas, box: Box, icons: dict[str, int]) -> None:
    """Each icon with its count, in rows, as large as will fit."""
    left, top, width, height = box
    for radius in range(12, 3, -1):
        pitch, line = radius * (4.2 if max(icons.values(), default=0) > 9 else 3.6), radius * 2.3
        columns = max(1, int(width / pitch))
        if -(-len(icons) // columns) * line <= height + 1:
            break
    for index, (name, number) in enumerate(icons.items()):
        row, column = divmod(index, columns)
        x, y = left + radius + column * pitch, top + (row + 0.55) * line
        canvas.icon(x, y, radius, name)
        canvas.text(x + radius * 1.15, y, str(number), round(radius * 1.3))


def _story(
    canvas: Canvas, words: Words, game: Game, viewer: int, last_step: Sequence[Move]
) -> None:
    """The viewer's last action and what came of it, then what they are being asked."""
    narrator, action = Narrator(viewer, words), ""
    for before, chosen in last_step:
        if chosen is not None:
            narrator.tell(before, chosen)
            if before.to_move == viewer:
                action = words.say(
                    "picture", "last_action", action=_action_text(before, chosen, words)
                )
    account = narrator.take()
    # When there is too much to show, the lives matter most, and then the latest lines.
    ranked = sorted(range(len(account)), key=lambda at: account[at].kind in ("success", "failure"))
    names = seat_names(viewer, words)
    kept = [account[at].told(names, words) for at in sorted(ranked[-_STORY_LINES:])]
    canvas.box((8, _STORY_TOP, WIDTH - 16, HEIGHT - _STORY_TOP - 8), WHITE, _RULE, 12)
    canvas.text(22, _STORY_TOP + 17, wrapped(action, 15, WIDTH - 44, 1)[0], 15, _OURS[1])
    for row, line in enumerate(kept):
        indent = 16 * line.startswith(" ")
        text = wrapped(line, 13, WIDTH - 60, 1)[0]
        canvas.text(22 + indent, _STORY_TOP + 38 + row * 17, text)
    canvas.box((8, HEIGHT - 38, WIDTH - 16, 30), INK, radius=12)
    closing = wrapped(closing_lines(game.state, viewer, words)[-1], 14, WIDTH - 44, 1)[0]
    canvas.text(22, HEIGHT - 23, closing, 14, WHITE)


def _action_text(game: Game, chosen: int, words: Words) -> str:
    """An answer such as "pink" needs its question."""
    meaning = meaning_of(game.state, chosen)
    action = answer_text(meaning, words)
    if meaning.card or game.state.prompt == Prompt.MAIN:
        return action
    question = closing_lines(game.state, game.to_move, words)[-1]
    return words.say("picture", "in_answer", action=action, question=question)
