"""An arena's result as a heat map."""

import numpy as np
from PIL import Image

from llgym.analysis.arena.standings import Standings
from llgym.analysis.arena.tally import Tally
from llgym.analysis.arena.text import heading, labels, notes
from llgym.render.canvas import FAINT, INK, WHITE, Canvas
from llgym.render.lettering import drawable, text_width, wrapped
from llgym.text.words import ENGLISH, Words

__all__ = ["heat_map"]

# Orange and blue stay apart under the common kinds of colour blindness.
_LOSING, _EVEN, _WINNING = (235, 140, 50), (245, 243, 240), (90, 160, 220)
_MARGIN, _LINE = 24, 20
_CELL_WIDTH, _CELL_HEIGHT, _GAP = 92, 52, 3
_LONGEST_LABEL, _LEAST_WIDTH = 260, 620


def heat_map(result: Standings, words: Words = ENGLISH) -> Image.Image:
    words = drawable(words)
    names, (title, setting) = labels(result), heading(result, words)
    footer = [words.say("arena", "legend"), *notes(result, words)]
    label_width = min(max(text_width(name, 14) for name in names), _LONGEST_LABEL)
    left, top = _MARGIN + label_width + 12, _MARGIN + 5 * _LINE
    overall_left = left + len(names) * _CELL_WIDTH + 4 * _GAP
    width = max(round(overall_left) + _CELL_WIDTH + _MARGIN, _LEAST_WIDTH)
    bottom = top + len(names) * _CELL_HEIGHT
    canvas = Canvas(width, bottom + len(footer) * _LINE + 2 * _MARGIN, WHITE)

    canvas.text(_MARGIN, _MARGIN, title, 17)
    canvas.text(_MARGIN, _MARGIN + 24, wrapped(setting, 13, width - 2 * _MARGIN, 1)[0], 13, FAINT)
    _column_label(canvas, overall_left, top, words.say("arena", "overall"))
    for row, name in enumerate(names):
        y = top + row * _CELL_HEIGHT
        label = wrapped(name, 14, _LONGEST_LABEL, 1)[0]
        canvas.text(_MARGIN, y + (_CELL_HEIGHT - _GAP) / 2, label, 14)
        against = words.say("arena", "against", name=name)
        _column_label(canvas, left + row * _CELL_WIDTH, top, against)
        for column in range(len(names)):
            if column != row:
                _cell(canvas, left + column * _CELL_WIDTH, y, result.pairing(row, column), words)
        _cell(canvas, overall_left, y, result.overall(row), words)
    for index, line in enumerate(footer):
        canvas.text(_MARGIN, bottom + _MARGIN + index * _LINE, line, 13, FAINT)
    return Image.fromarray(canvas.pixels())


def _column_label(canvas: Canvas, left: float, top: float, text: str) -> None:
    lines = wrapped(text.replace("_", " "), 12, _CELL_WIDTH - 2 * _GAP, 3)
    for index, line in enumerate(reversed(lines)):
        canvas.text(left + (_CELL_WIDTH - _GAP) / 2, top - 12 - 14 * index, line, 12, INK, "m")


def _cell(canvas: Canvas, left: float, top: float, tally: Tally, words: Words) -> None:
    low, high = tally.interval
    mark = " +" if low > 0.5 else " -" if high < 0.5 else ""
    middle = left + (_CELL_WIDTH - _GAP) / 2
    canvas.box(
        (left, top, _CELL_WIDTH - _GAP, _CELL_HEIGHT - _GAP), _fill(tally.win_rate), radius=4
    )
    canvas.text(middle, top + 17, f"{100 * tally.win_rate:.1f}{mark}", 17, INK, "m")
    interval = words.say("arena", "interval", low=100 * low, high=100 * high)
    canvas.text(middle, top + 37, interval, 11, INK, "m")


def _fill(rate: float) -> str:
    channels = zip(_LOSING, _EVEN, _WINNING, strict=True)
    return "#" + bytes(round(np.interp(rate, (0, 0.5, 1), stops)) for stops in channels).hex()
