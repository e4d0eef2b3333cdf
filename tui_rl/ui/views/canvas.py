"""A rectangle of characters on which a view can write anywhere, in any order."""

from functools import lru_cache
from itertools import groupby

from rich.cells import set_cell_size
from textual.geometry import Region

from tui_rl.paint.lines import Line, text_width
from tui_rl.paint.palette import Palette, Pen


class Canvas:
    def __init__(self, palette: Palette, width: int, height: int) -> None:
        self.palette, self.width, self.height = palette, width, height
        self._characters = [[" "] * width for _ in range(height)]
        self._pens = [[palette.text] * width for _ in range(height)]

    def write(self, x: int, y: int, text: str, pen: Pen) -> int:
        """Returns the column after the text. Text that would cross the right edge is cut."""
        if not (0 <= y < self.height and 0 <= x < self.width):
            return x
        columns = _columns(text, self.width - x)
        end = x + len(columns)
        self._characters[y][x:end] = columns
        self._pens[y][x:end] = [pen] * len(columns)
        return end

    def centre(self, area: Region, row: int, text: str, pen: Pen) -> None:
        """Writes in the middle of that row of the area."""
        text = cut(text, area.width)
        self.write(area.x + (area.width - text_width(text)) // 2, area.y + row, text, pen)

    def fill(self, area: Region, pen: Pen) -> None:
        for y in area.line_range:
            self.write(area.x, y, " " * area.width, pen)

    def lines(self) -> list[Line]:
        lines = []
        for characters, pens in zip(self._characters, self._pens, strict=True):
            line, start = [], 0
            for pen, run in groupby(pens):
                end = start + len(list(run))
                line.append(pen("".join(characters[start:end])))
                start = end
            lines.append(line)
        return lines


def cut(text: str, width: int) -> str:
    if text_width(text) <= width:
        return text
    if width < 3:  # an ellipsis would leave too little
        return set_cell_size(text, max(0, width))
    return set_cell_size(text, width - 1) + "…"


def cut_middle(text: str, width: int) -> str:
    """Cuts out the middle, because long names often differ only at their ends."""
    if text_width(text) <= width or width < 3:
        return cut(text, width)
    tail = text[-(width // 2) :]
    while text_width(tail) > width // 2:
        tail = tail[1:]
    return set_cell_size(text, width - text_width(tail) - 1) + "…" + tail


def first_that_fits(width: int, *wordings: str) -> str:
    """Returns an empty string if no wording fits."""
    for text in wordings:
        if text_width(text) <= width:
            return text
    return ""


@lru_cache(maxsize=8192)
def _columns(text: str, room: int) -> tuple[str, ...]:
    """Splits text into columns. Text with wide or combining characters is kept in the first."""
    text = cut(text, room)
    width = text_width(text)
    if all(text_width(character) == 1 for character in text):
        return tuple(text)
    return (text, *[""] * (width - 1)) if width else ()
