"""Answers as pictures."""

from itertools import pairwise
from typing import Any

import numpy as np
from PIL import Image

from llgym.analysis.answers.estimates import Difference, Estimate, cell_text
from llgym.analysis.answers.judging import Move
from llgym.render.canvas import FAINT, GOLD, INK, WHITE, Canvas
from llgym.render.lettering import wrapped
from llgym.text.words import Words

# Orange and blue stay apart under the common kinds of colour blindness.
_BLUE, _ORANGE, _GREY, _RULE = "#2f7fc8", "#d9741a", "#9a93a0", "#dcd8e0"
_WIDTH, _MARGIN, _LINE = 960, 24, 22
_PLOT_LEFT, _PLOT_WIDTH, _GRAPH_HEIGHT = 470, 340, 320
_MOST_ROWS = 32
Rows = list[dict[str, Any]]


def interval_chart(summary: list[str], tables: list[tuple[str, Rows]], words: Words) -> Image.Image:
    """The summary, then each table's first estimates as points on their intervals."""
    charts = [
        (title, key, rows[:_MOST_ROWS])
        for title, rows in tables
        if (key := next((k for k, v in rows[0].items() if isinstance(v, Estimate)), None))
    ]
    canvas, y = _headed(summary, _LINE * sum(len(rows) + 2 for *_, rows in charts))
    for title, key, rows in charts:
        canvas.text(_MARGIN, y + _LINE, title, 15)
        canvas.text(_WIDTH - _MARGIN, y + _LINE, words.say("column", key), 12, FAINT, "r")
        _intervals(canvas, y + 2 * _LINE, rows, key)
        y += _LINE * (len(rows) + 2)
    return Image.fromarray(canvas.pixels())


def _intervals(canvas: Canvas, top: float, rows: Rows, key: str) -> None:
    signed = isinstance(rows[0][key], Difference)
    level = 0 if signed else 0.5
    ends = [level, *(row[key].low for row in rows), *(row[key].high for row in rows)]

    def x(value: float) -> float:
        return _PLOT_LEFT + float(np.interp(value, (min(ends), max(ends)), (0, _PLOT_WIDTH)))

    canvas.line([(x(level), top - _LINE / 2), (x(level), top + _LINE * (len(rows) - 0.5))], _GREY)
    canvas.text(x(level), top - _LINE, "0" if signed else "50%", 11, FAINT, "m")
    for index, row in enumerate(rows):
        y, estimate = top + index * _LINE, row[key]
        labels = list(row.values())[: list(row).index(key)]
        label = wrapped(" / ".join(map(cell_text, labels)), 13, _PLOT_LEFT - 2 * _MARGIN, 1)[0]
        ink = _BLUE if estimate.low > level else _ORANGE if estimate.high < level else _GREY
        canvas.text(_MARGIN, y, label)
        canvas.line([(x(estimate.low), y), (x(estimate.high), y)], ink, 3)
        canvas.disc(x(estimate.value), y, 5, ink, ink)
        canvas.text(_WIDTH - _MARGIN, y, cell_text(estimate), align="r")


def win_chance_graph(
    summary: list[str], names: tuple[str, str], moves: tuple[Move, ...], words: Words
) -> Image.Image:
    """Player 0's win chance as each side could see it, with a star on each marked move."""
    canvas, top = _headed(summary, _GRAPH_HEIGHT + 4 * _LINE)
    left, right, top = _MARGIN + 40, _WIDTH - _MARGIN, top + 2 * _LINE
    canvas.text(_MARGIN, top - _LINE, words.say("analysis", "graph", name=names[0]), 15)
    for share in (0, 0.25, 0.5, 0.75, 1):
        y = top + (1 - share) * _GRAPH_HEIGHT
        canvas.line([(left, y), (right, y)], _RULE)
        canvas.text(left - 8, y, f"{share:.0%}", 11, FAINT, "r")
    places = dict(zip(moves, np.linspace(left, right, len(moves)), strict=True))
    for before, move in pairwise(moves):
        if move.turn != before.turn:
            canvas.line([(places[move], top), (places[move], top + _GRAPH_HEIGHT)], _RULE)
            canvas.text(places[move], top + _GRAPH_HEIGHT + 12, str(move.turn), 11, FAINT, "m")
    x = float(left)
    for player, ink in enumerate((_BLUE, _ORANGE)):
        points = {
            move: (places[move], top + _GRAPH_HEIGHT * abs(1 - player - move.win_chance))
            for move in moves
            if move.player == player
        }
        canvas.line(list(points.values()), ink, 2)
        for move in filter(lambda move: move.mark, points):
            canvas.star(*points[move], 6 + 20 * move.loss, GOLD, INK)
        seen_by = words.say("analysis", "seen_by", name=names[player])
        x += canvas.text(x, top + _GRAPH_HEIGHT + 36, seen_by, 13, ink) + _MARGIN
    return Image.fromarray(canvas.pixels())


def _headed(summary: list[str], height: int) -> tuple[Canvas, int]:
    """A canvas that begins with the summary, and where the room under that begins."""
    width = _WIDTH - 2 * _MARGIN
    lines = [line for text in summary for line in wrapped(text, 14, width, 3)]
    top = _MARGIN + _LINE * len(lines)
    canvas = Canvas(_WIDTH, top + height + _MARGIN, WHITE)
    for index, line in enumerate(lines):
        canvas.text(_MARGIN, _MARGIN + _LINE * index, line, 14)
    return canvas, top
