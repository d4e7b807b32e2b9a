"""Fonts, and text that is fitted to them."""

import contextlib
import functools
import os
import re
import unicodedata

from PIL import ImageFont

from llgym.text.words import ENGLISH, Words
from llgym.utils.messages import Message

OVERSAMPLING = 2  # Pillow draws shapes with hard edges
# Pillow's own font has little beyond ASCII.
_SPELLINGS = {
    "μ": "mu",
    "☆": "*",
    "♡": "<3 ",
    "±": "+/-",
    "∞": " oo ",
    "←": "<-",
    "・": " ",
    "’": "'",
    "僕らのセカイ": "Bokura no Sekai",
    "絶対的": "Zettaiteki ",
}
# Pillow looks for these in the font folders of Linux, macOS and Windows.
_JAPANESE_FONTS = (
    *("NotoSansCJK-Regular.ttc", "ipaexg.ttf", "ipag.ttf"),
    *(unicodedata.normalize("NFD", "ヒラギノ角ゴシック W3.ttc"), "Hiragino Sans GB.ttc"),
    *("meiryo.ttc", "YuGothM.ttc", "msgothic.ttc"),
)
_JAPANESE = "、-ヺー一-鿿！-ﾟ"
_JAPANESE_LETTER = re.compile(f"[{_JAPANESE}]")
# A line may break at a space or beside a Japanese letter, but not just inside punctuation.
_UNBROKEN = re.compile(rf"\s*[（「]*(?:[{_JAPANESE}]|[^\s{_JAPANESE}]+)[、。）」]*")
Font = ImageFont.FreeTypeFont | ImageFont.ImageFont


@functools.cache
def japanese_font() -> ImageFont.FreeTypeFont | None:
    if chosen := os.environ.get("LLGYM_FONT"):
        try:
            return ImageFont.truetype(os.path.expanduser(chosen))
        except OSError:
            raise ValueError(Message("bad_font", file=chosen)) from None
    for name in _JAPANESE_FONTS:
        with contextlib.suppress(OSError):
            return ImageFont.truetype(name)
    return None


def drawable(words: Words) -> Words:
    """These words, or English where no font has their letters."""
    return words if words.language == ENGLISH.language or japanese_font() else ENGLISH


def font_for(text: str, size: float) -> Font:
    return _font(size, _font_of(text))


def _font_of(text: str) -> ImageFont.FreeTypeFont | None:
    """None stands for Pillow's own."""
    return japanese_font() if _JAPANESE_LETTER.search(text) else None


@functools.cache
def _font(size: float, base: ImageFont.FreeTypeFont | None) -> Font:
    scaled = size * OVERSAMPLING
    return base.font_variant(size=scaled) if base else ImageFont.load_default(scaled)


def spelled(text: str) -> str:
    """Text in the font's letters: accents are dropped, and an unknown letter is a question mark."""
    if _font_of(text):
        return unicodedata.normalize("NFC", text)
    for letters, spelling in _SPELLINGS.items():
        text = text.replace(letters, spelling)
    bare = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return "".join(bare).encode("ascii", "replace").decode()


@functools.lru_cache(maxsize=4096)
def text_width(text: str, size: float) -> float:
    return font_for(text, size).getlength(spelled(text)) / OVERSAMPLING


@functools.lru_cache(maxsize=1024)
def wrapped(text: str, size: float, width: float, most_lines: int) -> tuple[str, ...]:
    """Lines that fit the width. The last ends in dots if there is more."""
    lines = [""]
    for word in _UNBROKEN.findall(" ".join(spelled(text).split())):
        longer = lines[-1] + word
        if not lines[-1] or text_width(longer, size) <= width:
            lines[-1] = longer
        elif len(lines) < most_lines:
            lines.append(word.lstrip())
        else:
            lines[-1] = longer
            break
    for index, line in enumerate(lines):
        while line and text_width(lines[index], size) > width:
            line = line[:-1]
            lines[index] = f"{line.rstrip()}..."
    return tuple(lines)
