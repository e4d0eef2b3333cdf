"""A lesson page's words: its text, its question, and what came of the answer."""

from tui_rl.lessons.lesson_session import LessonSession
from tui_rl.lessons.marking import Grade
from tui_rl.lessons.staging import Staged
from tui_rl.lessons.text import Text, plain
from tui_rl.paint.lines import Line, packed, wrapped
from tui_rl.paint.palette import Palette

HOW = {"cell": "Click it, or use the arrows and enter.", "move": "Press that arrow key."}


def narration(
    palette: Palette, lesson_session: LessonSession, typed: str, mistake: Grade | None, width: int
) -> list[list[Line]]:
    """Paragraphs, each a list of lines."""
    page = lesson_session.page
    staged = lesson_session.staged or Staged(page.text)

    def paragraph(*parts: Line) -> list[Line]:
        return [
            [palette.text(" "), *line]
            for line in wrapped([each for part in parts for each in part], width - 1)
        ]

    if not page.question or not staged.key:
        return [paragraph(styled(palette, staged.text))]
    key = staged.key
    if mark := lesson_session.answered.get(lesson_session.index):
        verdict = (
            palette.pen("good", look="bold")(f"✓ Right: {key.shown}. ")
            if mark.right
            else palette.key(f"Answer: {key.shown}. ")
        )
        asked = [palette.dim(plain(staged.ask))]
        return [paragraph(asked), paragraph([verdict], styled(palette, key.explain))]
    ask = [palette.bold(plain(staged.ask) + " ")]
    if key.kind == "number":
        field = palette.pen("text", "bar", "bold underline")((typed + "▏").ljust(8, "\u00a0"))
        asking = paragraph(ask, [palette.text(" "), field])
    elif key.kind == "choice":
        options = (
            [palette.key(f" {number} "), *styled(palette, choice)]
            for number, choice in enumerate(staged.choices, 1)
        )
        asking = paragraph(ask) + packed(options, palette.text("  "), width)
    else:
        asking = paragraph(ask, [palette.dim(HOW[key.kind])])
    retort = (
        paragraph(
            [palette.pen("warn", look="bold")("✕ Not quite. ")], styled(palette, mistake.feedback)
        )
        if mistake
        else []
    )
    return [paragraph(styled(palette, staged.text)), asking + retort]


def styled(palette: Palette, text: Text) -> Line:
    return [palette.text(plain(text))]
