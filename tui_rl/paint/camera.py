"""Draws a screen of text as a picture, with the fonts that come with Matplotlib."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import BinaryIO, NamedTuple

import matplotlib
from PIL import Image, ImageDraw, ImageFont
from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from tui_rl.paint.dots import BRAILLE

WIDTH, HEIGHT, MARGIN = 10, 20, 10  # pixels
FONTS = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
BRAILLE_DOTS = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]  # by bit
BASELINE = 15  # pixels from the top of a cell
PLAIN_TEXT, PLAIN_PAGE = "#dde3ee", "#000000"
PALETTE_SAMPLES = 8  # frames from which an animation's colours are chosen

Screen = Sequence[Sequence[Segment]]


class Frame(NamedTuple):
    screen: Screen
    milliseconds: int


def photograph(screen: Screen) -> Image.Image:
    """The margin takes the colour with which the last row but one ends."""
    style = screen[-2][-1].style
    page = style.bgcolor.get_truecolor().hex if style and style.bgcolor else PLAIN_PAGE
    columns = sum(segment.cell_length for segment in screen[0])
    size = (columns * WIDTH + 2 * MARGIN, len(screen) * HEIGHT + 2 * MARGIN)
    picture = Image.new("RGB", size, page)
    for row, line in enumerate(screen):
        x = MARGIN
        for text, style, _ in line:
            for character in text:
                tile = _tile(character, style or Style(), page)
                picture.paste(tile, (x, MARGIN + row * HEIGHT))
                x += tile.width
    return picture


def write_gif(file: BinaryIO, frames: Sequence[Frame], progress: Callable[[float], None]) -> None:
    """All frames share their colours, so that the file holds only what changes."""
    samples = frames[:: -max(1, len(frames) // PALETTE_SAMPLES)]
    sheet = photograph([line for frame in samples for line in frame.screen])
    colours = sheet.quantize(255, Image.Quantize.FASTOCTREE)

    def pictures() -> Iterator[Image.Image]:
        for index, frame in enumerate(frames):
            progress(index / len(frames))
            yield photograph(frame.screen).quantize(palette=colours, dither=Image.Dither.NONE)

    rest = pictures()
    first = next(rest)
    durations = [frame.milliseconds for frame in frames]
    first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)


@lru_cache(maxsize=20_000)
def _tile(character: str, style: Style, page: str) -> Image.Image:
    back = style.bgcolor.get_truecolor().hex if style.bgcolor else page
    front = style.color.get_truecolor().hex if style.color else PLAIN_TEXT
    if style.reverse:
        front, back = back, front
    image = Image.new("RGB", (WIDTH * cell_len(character), HEIGHT), back)
    pen = ImageDraw.Draw(image)
    code = ord(character)
    if BRAILLE <= code <= BRAILLE + 0xFF:
        for bit, (column, row) in enumerate(BRAILLE_DOTS):
            if code >> bit & 1:
                pen.rectangle((1 + 5 * column, 1 + 5 * row, 3 + 5 * column, 3 + 5 * row), front)
    elif "▁" <= character <= "█":
        eighths = 1 + code - ord("▁")
        pen.rectangle((0, HEIGHT - HEIGHT * eighths // 8, WIDTH, HEIGHT), front)
    elif character == "▀":
        pen.rectangle((0, 0, WIDTH, HEIGHT // 2 - 1), front)
    elif "─" <= character <= "▟":  # lines and blocks are drawn a little large, so that they meet
        pen.text((WIDTH / 2, BASELINE), character, front, _font("", 17.5), "ms")
    else:
        face = ("Bold" if style.bold else "") + ("Oblique" if style.italic else "")
        pen.text((image.width / 2, BASELINE), character, front, _font(face, 16), "ms")
    if style.underline:
        pen.line((0, HEIGHT - 2, image.width, HEIGHT - 2), front)
    return image


@cache
def _font(face: str, size: float) -> ImageFont.FreeTypeFont:
    name = f"DejaVuSansMono-{face}.ttf" if face else "DejaVuSansMono.ttf"
    return ImageFont.truetype(FONTS / name, size)
