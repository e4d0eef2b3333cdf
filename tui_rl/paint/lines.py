"""Lines of styled text, and boxes round them. Nothing here reads markup: text stays text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from operator import itemgetter
from typing import TypeAlias

from rich.cells import cached_cell_len, set_cell_size
from rich.segment import Segment

from tui_rl.paint.palette import Palette, Pen

Line: TypeAlias = list[Segment]
text_width = cached_cell_len
_text_of = itemgetter(0)


def width_of(line: Line) -> int:
    return sum(widths_of(line))


def widths_of(line: Line) -> Iterator[int]:
    return map(text_width, map(_text_of, line))


def clipped(line: Line, width: int) -> Line:
    if width_of(line) <= width:
        return line
    kept: Line = []
    for segment in line:
        if text_width(segment.text) >= width:
            cut = set_cell_size(segment.text, max(0, width - 1)) + ("…" if width > 0 else "")
            return [*kept, Segment(cut, segment.style)]
        kept.append(segment)
        width -= text_width(segment.text)
    return kept


def fitted(palette: Palette, line: Line, width: int) -> Line:
    spare = width - width_of(line)
    return clipped(line, width) if spare <= 0 else [*line, palette.text(" " * spare)]


def centred(palette: Palette, line: Line, width: int) -> Line:
    return [palette.text(" " * max(0, (width - width_of(line)) // 2)), *line]


def spread(left: Line, right: Line, width: int, filler: Pen, fill: str = " ") -> Line:
    """Puts `left` and `right` at the two ends. If both do not fit, `right` is left out."""
    if width_of(left) + width_of(right) > width:
        left, right = clipped(left, width), []
    return [*left, filler(fill * (width - width_of(left) - width_of(right))), *right]


def first_fit(width: int, *choices: Line) -> Line:
    """Returns the first wording that fits, or else the last."""
    for line in choices:
        if width_of(line) <= width:
            return line
    return choices[-1]


def joined(separator: Segment, parts: Iterable[Line]) -> Line:
    line: Line = []
    for index, part in enumerate(parts):
        if index:
            line.append(separator)
        line += part
    return line


def wrapped(line: Line, width: int) -> list[Line]:
    """Breaks a line at spaces, leaving the last column free."""
    text = "".join(segment.text for segment in line)
    starts = [0, *accumulate(len(segment.text) for segment in line)]
    breaks, used = [0], 0
    for word in re.finditer("[^ ]+ *", text):
        if used and used + text_width(word[0].rstrip(" ")) >= width:
            breaks.append(word.start())
            used = 0
        used += text_width(word[0])
    breaks.append(len(text))
    lines = []
    for begin, end in pairwise(breaks):
        end = begin + len(text[begin:end].rstrip(" "))
        parts = (
            Segment(text[max(begin, first) : min(end, last)], segment.style)
            for segment, (first, last) in zip(line, pairwise(starts), strict=True)
        )
        lines.append([part for part in parts if part.text])
    return lines


def hanging(palette: Palette, label: Segment, text: Segment, width: int) -> list[Line]:
    """Wraps `text` beside `label`, leaving the last column free."""
    first, *rest = wrapped([text], width - len(label.text))
    return [[label, *first], *([palette.text(" " * len(label.text)), *line] for line in rest)]


def packed(parts: Iterable[Line], gap: Segment, width: int) -> list[Line]:
    """Puts as many whole parts on each line as fit."""
    lines: list[Line] = []
    for part in parts:
        if lines and width_of([*lines[-1], gap, *part]) <= width:
            lines[-1] += [gap, *part]
        else:
            lines.append(list(part))
    return lines


def stretches(items: Sequence[object]) -> list[tuple[int, int]]:
    """Finds where each run of equal items begins and ends."""
    starts = [index for index in range(len(items)) if not index or items[index] != items[index - 1]]
    return list(pairwise([*starts, len(items)]))


@dataclass
class Panel:
    """A pane's content, and the captions set into its frame."""

    lines: list[Line]
    title: Line = field(default_factory=list)
    corner: Line = field(default_factory=list)  # top right
    footer: Line = field(default_factory=list)
    footnote: Line = field(default_factory=list)  # bottom right
    frame: Pen | None = None

    def framed(self, palette: Palette, width: int, height: int) -> list[Line]:
        pen = self.frame or palette.frame
        side, inner = pen("│"), width - 2
        body = (self.lines + [[]] * height)[: height - 2]
        return [
            _edge(palette, pen, "╭╮", self.title, self.corner, width),
            *([side, *fitted(palette, line, inner), side] for line in body),
            _edge(palette, pen, "╰╯", self.footer, self.footnote, width),
        ]


def _edge(palette: Palette, pen: Pen, corners: str, left: Line, right: Line, width: int) -> Line:
    gap = palette.text(" ")
    left = [gap, *clipped(left, width - 4), gap] if left else []
    right = [gap, *right, gap] if right else []
    if left and width_of(left) + width_of(right) < width - 3:
        left = [pen("─"), *left]
        right = [*right, pen("─")] if right else []
    return [pen(corners[0]), *spread(left, right, width - 2, pen, "─"), pen(corners[1])]
