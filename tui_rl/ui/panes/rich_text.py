"""Sets a lesson's text in lines: paragraphs, lists and displayed formulas."""

import re
from itertools import accumulate, pairwise

from rich.segment import Segment

from tui_rl.lessons.text import (
    BOLD,
    CODE,
    FIGURE,
    FORMULA,
    PARAGRAPH,
    PLAIN,
    TERM,
    Block,
    Text,
)
from tui_rl.paint.lines import Line, joined, width_of, wrapped
from tui_rl.paint.palette import Palette, Pen

_FORMULA_INDENT = "    "
_NO_BREAK = "\N{NO-BREAK SPACE}"
_AFTER_A_SYMBOL = re.compile(r"(?<=\b\w) = ")


def text_lines(
    palette: Palette, text: Text, width: int, is_compact: bool, pen: Pen | None = None
) -> list[Line]:
    """`pen` is for the plain words. A compact text has no blank lines round lists and formulas."""
    lines: list[Line] = []
    for index, block in enumerate(text):
        if index and _needs_blank_line(text[index - 1], block, is_compact):
            lines.append([])
        margin = " " * block.indent
        if block.kind == FORMULA:
            label = palette.text(margin + _FORMULA_INDENT)
            words = _styled(palette, block, palette.accent)
        else:
            label = palette.accent(margin + block.marker)
            words = _styled(palette, block, pen or palette.text)
        lines += beside(palette, label, words, width)
    return lines


def run_together(palette: Palette, text: Text, pen: Pen | None = None) -> Line:
    """Writes the whole text as one line, for a place that has no room for paragraphs."""
    blocks = (_styled(palette, block, pen or palette.text) for block in text)
    return joined(palette.text(" "), blocks)


def beside(palette: Palette, label: Segment, words: Line, width: int) -> list[Line]:
    """Wraps the words to the right of their label."""
    indent = width_of([label])
    first, *rest = wrapped_words(words, width - indent)
    return [[label, *first], *([palette.text(" " * indent), *line] for line in rest)]


def wrapped_words(words: Line, width: int) -> list[Line]:
    """Wraps as `wrapped` does, but keeps a setting such as "ε = 0.1" on one line."""
    text = "".join(part.text for part in words)
    text = _AFTER_A_SYMBOL.sub(f"{_NO_BREAK}={_NO_BREAK}", text)
    spans = pairwise([0, *accumulate(len(part.text) for part in words)])
    unbroken = [
        Segment(text[start:end], part.style)
        for part, (start, end) in zip(words, spans, strict=True)
    ]
    return [
        [Segment(part.text.replace(_NO_BREAK, " "), part.style) for part in line]
        for line in wrapped(unbroken, width)
    ]


def _needs_blank_line(before: Block, block: Block, is_compact: bool) -> bool:
    if before.kind == block.kind:
        return block.kind == PARAGRAPH
    return not is_compact


def _styled(palette: Palette, block: Block, plain: Pen) -> Line:
    pens = {
        PLAIN: plain,
        BOLD: palette.bold,
        FIGURE: palette.bold,
        TERM: palette.pen("accent", look="bold italic"),
        CODE: palette.pen("agent", "bar", "bold"),
    }
    return [pens[span.style](span.text) for span in block.spans]
