"""A lesson page's words: its text, its question, and what came of the answer."""

from typing import NamedTuple

from rich.segment import Segment

from tui_rl.lessons.lesson_session import LessonSession
from tui_rl.lessons.marking import Grade, Key
from tui_rl.lessons.staging import Staged
from tui_rl.lessons.text import PARAGRAPH, Text
from tui_rl.paint.lines import Line, joined, width_of
from tui_rl.paint.palette import Palette
from tui_rl.ui.panes.rich_text import beside, run_together, text_lines, wrapped_words

_HOW_TO_ANSWER = {
    "cell": "Click it, or use the arrow keys and Enter.",
    "move": "Press that arrow key.",
    "drive": "",
    "text": "Press Enter to write.",
}
_FIELD_WIDTH = 8


class PageWords(NamedTuple):
    lines: list[Line]
    # The first line that must be in view after an answer: the field, the feedback or the verdict.
    answer_line: int


def page_words(
    palette: Palette, lesson_session: LessonSession, typed: str, width: int, rows: int
) -> PageWords:
    """Blank lines that are only for looks are left out of a page that is longer than `rows`."""
    roomy = _PageWriter(palette, width, is_compact=False).page(lesson_session, typed)
    if len(roomy.lines) <= rows:
        return roomy
    return _PageWriter(palette, width, is_compact=True).page(lesson_session, typed)


class _PageWriter(NamedTuple):
    palette: Palette
    width: int
    is_compact: bool

    def page(self, lesson_session: LessonSession, typed: str) -> PageWords:
        staged = lesson_session.staged or Staged(lesson_session.page.text)
        lines = self._text(staged.text)
        if not staged.key:
            return PageWords(lines, 0)
        if lines and not self.is_compact:
            lines.append([])
        if lesson_session.grade:
            lines += text_lines(self.palette, staged.ask, self.width, True, self.palette.dim)
            own = self._own_answer(lesson_session)
            verdict = self._verdict(staged.key, lesson_session.grade)
            return PageWords(lines + own + verdict, len(lines))
        lines += self._question(staged, staged.key.kind, typed)
        answer_line = len(lines) - 1
        lines += self._own_answer(lesson_session)
        if lesson_session.mistake:
            label = self.palette.pen("warn", look="bold")("✕ Not quite. ")
            lines += self._labelled(label, lesson_session.mistake.feedback)
        return PageWords(lines, answer_line)

    def _text(self, text: Text) -> list[Line]:
        return text_lines(self.palette, text, self.width, self.is_compact)

    def _own_answer(self, lesson_session: LessonSession) -> list[Line]:
        if not lesson_session.own_answer:
            return []
        label = "Your answer is saved: " if lesson_session.IS_HOMEWORK else "You wrote: "
        words = [self.palette.accent(label), self.palette.bold(lesson_session.own_answer)]
        return wrapped_words(words, self.width)

    def _question(self, staged: Staged, kind: str, typed: str) -> list[Line]:
        palette = self.palette
        lines = text_lines(palette, staged.ask, self.width, self.is_compact, palette.bold)
        if kind == "choice":
            return lines + self._choices(staged.choices)
        if kind == "number":
            field = (typed + "▏").ljust(_FIELD_WIDTH, "\N{NO-BREAK SPACE}")
            prompt = palette.pen("text", "bar", "bold underline")(field)
        else:
            prompt = palette.dim(_HOW_TO_ANSWER[kind])
        if lines and width_of([*lines[-1], prompt]) + 2 <= self.width:
            return [*lines[:-1], [*lines[-1], palette.text("  "), prompt]]
        return [*lines, [prompt]]

    def _choices(self, choices: tuple[Text, ...]) -> list[Line]:
        """The choices share one line if they fit on it, and otherwise each has its own."""
        palette = self.palette
        numbered = [
            (palette.key(f" {number}  "), run_together(palette, choice))
            for number, choice in enumerate(choices, 1)
        ]
        together = joined(palette.text("   "), ([label, *words] for label, words in numbered))
        if together and width_of(together) <= self.width:
            return [together]
        lines: list[Line] = []
        for label, words in numbered:
            lines += beside(palette, label, words, self.width)
        return lines

    def _verdict(self, key: Key, grade: Grade) -> list[Line]:
        palette = self.palette
        verdict = [palette.key(key.sentence)]
        if key.kind == "text" and key.explain:
            verdict = [palette.key("Compare your answer with this one.")]
        elif grade.right and key.kind != "text":
            verdict = [palette.pen("good", look="bold")("✓ That is right.")]
            if key.kind != "drive":
                verdict.append(palette.text(f" {key.sentence}"))
        gap: list[Line] = [[]] if key.explain and not self.is_compact else []
        return wrapped_words(verdict, self.width) + gap + self._text(key.explain)

    def _labelled(self, label: Segment, text: Text) -> list[Line]:
        """The text's first paragraph goes on from the label."""
        opening = text[:1] if text and text[0].kind == PARAGRAPH else ()
        lines = wrapped_words([label, *run_together(self.palette, opening)], self.width)
        return lines + self._text(text[len(opening) :])
