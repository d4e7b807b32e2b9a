"""The shapes that pictures are made of."""

import functools
import math

import numpy as np
from PIL import Image, ImageDraw

from llgym.render.lettering import OVERSAMPLING, font_for, spelled, text_width

INK, FAINT, WHITE, GOLD = "#29222f", "#675e70", "#ffffff", "#ffc933"
# Each kind of heart has a mark as well as a colour: its fill, its mark and the mark's ink.
HEARTS = {
    "pink": ("#ffa3c7", "Pk", INK),
    "red": ("#d32f35", "R", WHITE),
    "yellow": ("#ffdd45", "Y", INK),
    "green": ("#25824a", "G", WHITE),
    "blue": ("#2569d1", "B", WHITE),
    "purple": ("#7f42c2", "Pu", WHITE),
    "orange": ("#ff9f3d", "O", INK),
    "wild": (INK, "W", WHITE),
    "any": (WHITE, "?", INK),
    "colourless": ("#cfcad4", "?", INK),
}
Box = tuple[float, float, float, float]  # left, top, width, height


class Canvas:
    """Points are centres, except for boxes and text."""

    def __init__(self, width: int, height: int, paper: str) -> None:
        self._image = Image.new("RGB", (width * OVERSAMPLING, height * OVERSAMPLING), paper)
        self._draw = ImageDraw.Draw(self._image)

    def pixels(self) -> np.ndarray:
        return np.array(self._image.reduce(OVERSAMPLING))

    def box(self, box: Box, fill: str | None, edge: str | None = None, radius: int = 8) -> None:
        left, top, width, height = (round(value * OVERSAMPLING) for value in box)
        corners = left, top, left + width, top + height
        self._draw.rounded_rectangle(corners, radius * OVERSAMPLING, fill, edge, 3)

    def text(
        self, x: float, y: float, text: str, size: float = 13, ink: str = INK, align: str = "l"
    ) -> float:
        """Write with `y` at the line's middle, and return the text's width."""
        point = x * OVERSAMPLING, y * OVERSAMPLING
        self._draw.text(point, spelled(text), ink, font_for(text, size), f"{align}m")
        return text_width(text, size)

    def line(self, points: list[tuple[float, float]], ink: str, width: int = 1) -> None:
        scaled = [(x * OVERSAMPLING, y * OVERSAMPLING) for x, y in points]
        self._draw.line(scaled, ink, width * OVERSAMPLING, "curve")

    def disc(self, x: float, y: float, radius: float, fill: str, edge: str = INK) -> None:
        corners = (x - radius, y - radius, x + radius, y + radius)
        self._draw.ellipse([value * OVERSAMPLING for value in corners], fill, edge, 2)

    def star(self, x: float, y: float, radius: float, fill: str, edge: str = INK) -> None:
        spokes = [(1 - 0.45 * (n % 2), n * math.pi / 5) for n in range(10)]
        points = [(length * math.sin(turn), -length * math.cos(turn)) for length, turn in spokes]
        self._polygon(x, y, radius, points, fill, edge)

    def icon(self, x: float, y: float, radius: float, name: str) -> None:
        """A heart of some kind, or a "blade", "draw" or "score" icon."""
        if name == "blade":
            handle = [(-0.75, 0.95), (-0.95, 0.75), (-0.4, 0.2), (-0.2, 0.4)]
            light = [(-0.55, 0.05), (0.45, -0.95), (0.85, -0.85), (0.95, -0.45), (-0.05, 0.55)]
            self._polygon(x, y, radius * 0.9, handle, INK, INK)
            self._polygon(x, y, radius * 0.9, light, "#7fe7f2", INK)
        elif name == "score":
            self.star(x, y, radius, GOLD)
        elif name == "draw":
            self.box(
                (x - radius * 0.7, y - radius * 0.9, radius * 1.4, radius * 1.8), WHITE, INK, 2
            )
            self.text(x, y, "+", radius * 1.3, INK, "m")
        else:
            fill, mark, ink = HEARTS[name]
            self._polygon(x, y, radius, _heart_outline(), fill, INK)
            self.text(x, y - radius * 0.12, mark, round(radius * 0.95), ink, "m")

    def _polygon(
        self, x: float, y: float, size: float, shape: list[tuple[float, float]], *paints: str
    ) -> None:
        points = [((x + size * a) * OVERSAMPLING, (y + size * b) * OVERSAMPLING) for a, b in shape]
        self._draw.polygon(points, paints[0])
        self._draw.line([*points, points[0]], paints[1], 2)


@functools.cache
def _heart_outline() -> list[tuple[float, float]]:
    lobe = [math.radians(degrees) for degrees in range(150, -50, -15)]
    right = [(0.45 + 0.55 * math.cos(turn), -0.35 - 0.55 * math.sin(turn)) for turn in lobe]
    return [*right, (0, 0.98), *[(-x, y) for x, y in reversed(right)]]
