"""`tui-rl mark`: scores for a class's homework."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path

from rich.table import Table
from rich.text import Text

from tui_rl.cli.marks_table import require_nothing_added
from tui_rl.cli.output import console, progress_bar
from tui_rl.errors import BadInput
from tui_rl.files import expanded, output_path, require_same_table, user_path, write_csv
from tui_rl.lessons.homework.collecting import collect
from tui_rl.lessons.homework.scores import (
    FREE_TEXT,
    RIGHT,
    UNANSWERED,
    WRONG,
    Row,
    by_question,
    mark_class,
    most_points,
)
from tui_rl.lessons.model import Lesson
from tui_rl.lessons.reader import find_lesson
from tui_rl.text import percent, plural, printable, sentence
from tui_rl.values import ANY_NUMBER

PRACTICE_ONLY = "These are practice marks: whoever has the lesson file can compute its answers."
_FIRST_COLUMNS = ("student", "file", "score", "out of", "note")
_SIGNS = {
    RIGHT: ("✓", "green"),
    WRONG: ("✕", "red"),
    UNANSWERED: ("·", "dim"),
    FREE_TEXT: ("T", ""),
}
_COMMONEST = 3  # wrong answers to show for each question


def run(arguments: Namespace) -> None:
    table = output_path(arguments.csv, (".csv",)) if arguments.csv else None
    if table:
        require_same_table(table, _FIRST_COLUMNS)
    lesson = find_lesson(arguments.lesson)
    if not lesson.question_pages:
        raise BadInput(f"{lesson.title} asks no questions, so there is nothing to mark.")
    if table:
        require_nothing_added(table, set(_csv_header(lesson)) - _left_to_the_marker(lesson))
    left_out = [Path(lesson.key)]
    if table:
        left_out.append(table)
    collected = collect(expanded(map(user_path, arguments.hand_ins)), left_out)
    if not collected:
        raise BadInput("there are no hand-ins there.")
    with progress_bar("Marking") as progress:
        rows = mark_class(lesson, collected, progress)
    if table:
        write_csv(table, _csv_header(lesson), (_csv_row(lesson, row) for row in rows))
    _print(lesson, rows, with_free_text=not table)


def _csv_header(lesson: Lesson) -> list[str]:
    header = list(_FIRST_COLUMNS)
    for number in range(1, len(lesson.question_pages) + 1):
        header += [f"{number} points", f"{number} given", f"{number} expected"]
    return header


def _left_to_the_marker(lesson: Lesson) -> set[str]:
    """Returns the columns that stay empty, since free text is not scored."""
    columns = set()
    for number, question in enumerate(by_question(lesson, []), 1):
        if question.is_free_text:
            columns |= {f"{number} points", f"{number} expected"}
    return columns


def _csv_row(lesson: Lesson, row: Row) -> list[object]:
    if not row.marks:
        blanks = [""] * (len(_csv_header(lesson)) - len(_FIRST_COLUMNS))
        return [row.student, row.file, "", "", f"Not marked: {row.note}", *blanks]
    cells: list[object] = [
        row.student,
        row.file,
        row.score,
        most_points(lesson),
        sentence(row.note),
    ]
    for mark, index in zip(row.marks, lesson.question_pages, strict=True):
        question = lesson.pages[index].question
        assert question
        if question.kind == "text":
            cells += ["", mark.given, ""]
        elif question.kind == "number":
            cells += [int(mark.result == RIGHT), _cell(mark.given), _cell(mark.expected)]
        else:
            cells += [int(mark.result == RIGHT), mark.given, mark.expected]
    return cells


def _cell(answer: str) -> object:
    """As text, a negative number would get the apostrophe that keeps a formula from running."""
    try:
        return ANY_NUMBER.read("the answer", answer)
    except BadInput:
        return answer


def _print(lesson: Lesson, rows: Sequence[Row], with_free_text: bool) -> None:
    terminal = console()
    marked = [row for row in rows if row.marks]
    heading = f"{lesson.title}: {plural(len(marked), 'student')}"
    if marked and most_points(lesson):
        mean = sum(row.score for row in marked) / len(marked)
        heading += f", with a mean score of {mean:.1f} out of {most_points(lesson)}"
    if len(marked) < len(rows):
        heading += f". Not marked: {plural(len(rows) - len(marked), 'file')}"
    terminal.print(heading, style="bold")
    if marked:
        terminal.print("", _students(lesson, marked), sep="\n")
        terminal.print(" ✓ right   ✕ wrong   · not answered   T free text, not scored", style="dim")
        terminal.print("", _questions(lesson, marked), sep="\n")
    if with_free_text:
        for table in _free_texts(lesson, marked):
            terminal.print("", table, sep="\n")
    if len(marked) < len(rows):
        terminal.print("", _not_marked([row for row in rows if not row.marks]), sep="\n")
    terminal.print(f"\n{PRACTICE_ONLY}", style="dim")


def _table(*headings: str) -> Table:
    table = Table(*headings, box=None, header_style="dim")
    for column in table.columns:
        column.overflow = "fold"
    return table


def _students(lesson: Lesson, rows: Sequence[Row]) -> Table:
    table = _table("student", "score", "questions", "")
    for row in rows:
        signs = Text(" ").join(Text(*_SIGNS[mark.result]) for mark in row.marks)
        table.add_row(row.student, f"{row.score}/{most_points(lesson)}", signs, sentence(row.note))
    return table


def _questions(lesson: Lesson, rows: Sequence[Row]) -> Table:
    table = _table("question", "right", "wrong", "blank", "commonest wrong answers")
    _, *count_columns, _ = table.columns
    for column in count_columns:
        column.justify, column.no_wrap = "right", True
    for number, question in enumerate(by_question(lesson, rows), 1):
        title, results = f"{number}  {question.title}", question.results
        if question.is_free_text:
            table.add_row(title, "", "", str(results[UNANSWERED]), Text("free text", "dim"))
            continue
        right = f"{results[RIGHT]} ({percent(results[RIGHT] / len(rows))})"
        commonest = question.mistakes.most_common(_COMMONEST)
        mistakes = "\n".join(f"{count} gave {mistake}" for mistake, count in commonest)
        table.add_row(title, right, str(results[WRONG]), str(results[UNANSWERED]), mistakes)
    return table


def _free_texts(lesson: Lesson, rows: Sequence[Row]) -> Iterator[Table]:
    for position, page_index in enumerate(lesson.question_pages):
        table = _table("student", f"answer to {position + 1}, {lesson.pages[page_index].title}")
        for row in rows:
            if row.marks[position].result == FREE_TEXT:
                table.add_row(row.student, printable(row.marks[position].given))
        if table.row_count:
            yield table


def _not_marked(rows: Sequence[Row]) -> Table:
    table = _table("not marked", "student", "because")
    for row in rows:
        table.add_row(printable(row.file), row.student, printable(row.note))
    return table
