"""A lesson page's words: its text, its question, and what came of the answer."""

import re

from tui_rl.lessons.marking import Mark, Words
from tui_rl.lessons.sitting import Sitting
from tui_rl.lessons.staging import Staged, unfilled
from tui_rl.paint.lines import Line, packed, wrapped
from tui_rl.paint.palette import Palette

HOW = {"cell": "Click it, or use the arrows and enter.", "move": "Press that arrow key."}


def narration(
    ink: Palette, sitting: Sitting, typed: str, mistake: Mark | None, width: int
) -> list[list[Line]]:
    """Paragraphs, each a list of lines."""
    page = sitting.page
    staged = sitting.staged or Staged(unfilled(page.text))

    def paragraph(*parts: Line) -> list[Line]:
        return [
            [ink.text(" "), *line]
            for line in wrapped([each for part in parts for each in part], width - 1)
        ]

    if not page.question or not staged.key:
        return [paragraph(styled(ink, staged.text))]
    key = staged.key
    if mark := sitting.answered.get(sitting.index):
        verdict = (
            ink.pen("good", look="bold")(f"✓ Right: {key.shown}. ")
            if mark.right
            else ink.key(f"Answer: {key.shown}. ")
        )
        asked = [ink.dim("".join(text for text, _ in staged.ask))]
        return [paragraph(asked), paragraph([verdict], styled(ink, key.explain))]
    ask = [ink.bold("".join(text for text, _ in staged.ask) + " ")]
    if key.kind == "number":
        field = ink.pen("text", "bar", "bold underline")((typed + "▏").ljust(8, "\u00a0"))
        asking = paragraph(ask, [ink.text(" "), field])
    elif key.kind == "choice":
        options = (
            [ink.key(f" {number} "), *styled(ink, choice)]
            for number, choice in enumerate(staged.choices, 1)
        )
        asking = paragraph(ask) + packed(options, ink.text("  "), width)
    else:
        asking = paragraph(ask, [ink.dim(HOW[key.kind])])
    retort = (
        paragraph([ink.pen("warn", look="bold")("✕ Not quite. ")], styled(ink, mistake.feedback))
        if mistake
        else []
    )
    return [paragraph(styled(ink, staged.text)), asking + retort]


def styled(ink: Palette, words: Words) -> Line:
    """Figures are bold, and *terms* are in the accent colour. The star of Q* opens no term."""
    line: Line = []
    for text, is_figure in words:
        if is_figure:
            line.append(ink.bold(text))
        else:
            parts = re.split(r"(?<![\w*])\*(\w[^*]*)(?<! )\*", text)
            line += [(ink.key if index % 2 else ink.text)(part) for index, part in enumerate(parts)]
    return line
