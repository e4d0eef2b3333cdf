"""Draws a terminal's screen as a picture, with the fonts that come with Matplotlib."""

from functools import cache
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont

WIDTH, HEIGHT, MARGIN = 10, 20, 10
FONTS = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
BRAILLE = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]


def photograph(screen):
    size = (screen.columns * WIDTH + 2 * MARGIN, screen.lines * HEIGHT + 2 * MARGIN)
    page = screen.buffer[1][0].bg
    picture = Image.new("RGB", size, f"#{page}")
    for y in range(screen.lines):
        for x in range(screen.columns):
            picture.paste(
                tile(screen.buffer[y][x], page), (MARGIN + x * WIDTH, MARGIN + y * HEIGHT)
            )
    return picture


@cache
def tile(char, page):
    back = f"#{page if char.bg == 'default' else char.bg}"
    front = "#dde3ee" if char.fg == "default" else f"#{char.fg}"
    if char.reverse:
        front, back = back, front
    image = Image.new("RGB", (WIDTH, HEIGHT), back)
    pen, code = ImageDraw.Draw(image), ord(char.data or " ")
    if 0x2800 <= code <= 0x28FF:
        for bit, (column, row) in enumerate(BRAILLE):
            if code >> bit & 1:
                pen.rectangle((1 + 5 * column, 1 + 5 * row, 3 + 5 * column, 3 + 5 * row), front)
    elif 0x2581 <= code <= 0x2588:
        pen.rectangle((0, HEIGHT - HEIGHT * (code - 0x2580) // 8, WIDTH, HEIGHT), front)
    else:
        joins = 0x2500 <= code <= 0x259F  # drawn a little large, so that lines meet
        style = "" if joins else "Bold" * char.bold + "Oblique" * char.italics
        pen.text((WIDTH / 2, 15), char.data, front, font(style, 17.5 if joins else 16), "ms")
    if char.underscore:
        pen.line((0, HEIGHT - 2, WIDTH, HEIGHT - 2), front)
    return image


@cache
def font(style, size):
    return ImageFont.truetype(FONTS / f"DejaVuSansMono{'-' * bool(style)}{style}.ttf", size)
