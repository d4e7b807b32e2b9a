"""The board as a picture."""

import functools
import textwrap
import unicodedata

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from llgym.envs.actions import Action
from llgym.envs.game import Game
from llgym.render.text import closing_lines, headline, side_lines

WIDTH, HEIGHT = 1120, 640
_MARGIN, _LINE, _SIDE_LINES, _LINE_LETTERS = 12, 16, 32, 84
_PAPER, _INK, _PANELS = "#fdf8fb", "#26202b", ("#e6eefb", "#fbe4ee")


@functools.cache
def _font() -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(12)


def board_picture(game: Game, viewer: int, last_action: Action | str | None = None) -> np.ndarray:
    """What `viewer` may know, as uint8[HEIGHT, WIDTH, 3]: the opponent left, the viewer right."""
    image = Image.new("RGB", (WIDTH, HEIGHT), _PAPER)
    draw = ImageDraw.Draw(image)

    def write(left: int, top: int, lines: list[str]) -> None:
        for row, line in enumerate(lines):
            # The built-in font has few letters beyond ASCII.
            plain = unicodedata.normalize("NFKD", line).encode("ascii", "ignore").decode()
            draw.text((left, top + row * _LINE), plain, _INK, _font())

    write(_MARGIN, _MARGIN, [headline(game, viewer)])
    top = _MARGIN + 2 * _LINE
    bottom = top + _SIDE_LINES * _LINE
    for column, player in enumerate((1 - viewer, viewer)):
        left = column * WIDTH // 2
        draw.rectangle((left + 4, top - 6, left + WIDTH // 2 - 4, bottom + 2), _PANELS[column])
        lines = list(side_lines(game.state, player, viewer, brief=True))
        lines = [part for line in lines for part in textwrap.wrap(line, _LINE_LETTERS)]
        if len(lines) > _SIDE_LINES:
            lines[_SIDE_LINES - 1 :] = [f"... and {len(lines) - _SIDE_LINES + 1} more lines"]
        write(left + _MARGIN, top, lines)
    footer = [] if last_action is None else [f"Last action: {last_action}"]
    footer += textwrap.wrap(closing_lines(game, viewer)[-1], 2 * _LINE_LETTERS, max_lines=3)
    write(_MARGIN, bottom + _MARGIN, footer)
    return np.array(image)
