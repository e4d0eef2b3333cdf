"""Writes hand-ins as students would."""

from tui_rl.lessons.homework.hand_in import HandIn
from tui_rl.lessons.homework.seeds import choose_offset, offsets_for
from tui_rl.lessons.homework.session import hand_in_name


def hand_in(lesson, student, folder, answers=None, is_checked=True):
    """With no `answers`, it gives 1 to every question. Returns the file."""
    offset = offsets_for(student)[0]
    if is_checked:
        offset = choose_offset(lesson, student, lambda share: None)
    work = HandIn.blank(lesson, student, offset)
    numbers = range(1, len(lesson.question_pages) + 1)
    work.answers = dict.fromkeys(numbers, "1") if answers is None else answers
    path = folder / hand_in_name(lesson, student)
    path.write_text(work.written(), "utf-8")
    return path
