"""Reads a grid of letters, as people type, paste or export one."""

import re
from collections.abc import Iterable, Mapping
from itertools import pairwise, takewhile
from typing import NamedTuple

from tui_rl.world.grid import CLIFF, FLOOR, GOAL, HOLE, KINDS, LARGEST, MOST_STARTS, START, WALL
from tui_rl.world.letters import LETTERS, SEPARATORS
from tui_rl.world.pasted import BLANK, Problem, Span, row_spans
from tui_rl.world.titles import is_title

KEY = f"{START} start, {GOAL} goal, {CLIFF} cliff, {WALL} wall, {HOLE} hole, {FLOOR} floor"
_TOO_LARGE = f"the map is too large: the limit is {LARGEST}×{LARGEST} cells."
_FLOOR_LETTERS = ".FX"
_CELL = re.compile(rf"[^\s{re.escape(SEPARATORS)}]")
_EMPTY_CELL = re.compile(r"""[,;|][ "']*[,;|]|\t[ "']*\t""")


class MapRow(NamedTuple):
    letters: str
    offsets: list[int]
    start: int  # of its line, or of its item in a list
    end: int


class Grid(NamedTuple):
    rows: tuple[str, ...]  # in the standard letters
    offsets: list[int]  # of each state, in the text


def read_grid(text: str, legend: Mapping[str, str], problem: Problem) -> Grid:
    letters = LETTERS | dict(legend)
    text, spans = row_spans(text, problem)
    rows, empty_rows = _rows(text, spans, problem)
    if not rows:
        raise problem(0, "the map is empty.")
    has_title = _remove_titles(text, rows, letters)
    if len(rows) > LARGEST:
        raise problem(rows[LARGEST].offsets[0], _TOO_LARGE)
    for row in rows:
        _check_letters(text, row, letters, problem)
        _check_gaps(text, row, rows[0], problem)
    _check_empty_rows(text, empty_rows, rows, has_title, letters, problem)
    _check_indents(text, rows, problem)
    _check_widths(rows, problem)

    offsets = [offset for row in rows for offset in row.offsets]
    _check_one_floor_letter("".join(row.letters for row in rows), offsets, legend, problem)
    to_standard = str.maketrans(letters)
    grid = Grid(tuple(row.letters.translate(to_standard) for row in rows), offsets)
    _check_starts_and_goals(grid, problem)
    return grid


def _rows(text: str, spans: Iterable[Span], problem: Problem) -> tuple[list[MapRow], list[Span]]:
    """Returns the rows that have cells, and the places of the lines that have none."""
    rows: list[MapRow] = []
    empty_rows = []
    for start, end in spans:
        offsets = [cell.start() for cell in _CELL.finditer(text, start, end)]
        if offsets:
            # The capital of a letter such as ß is two letters, and a cell must stay one.
            letters = "".join(text[offset].upper()[0] for offset in offsets)
            rows.append(MapRow(letters, offsets, start, end))
        else:
            empty_rows.append((start, end))
        # Some of the rows may turn out to be titles, so the exact limit is checked later.
        if len(offsets) > LARGEST or len(rows) > 2 * LARGEST:
            raise problem(offsets[-1], _TOO_LARGE)
    return rows, empty_rows


def _remove_titles(text: str, rows: list[MapRow], letters: Mapping[str, str]) -> bool:
    """Removes the titles from the top of `rows`, and returns whether there were any."""
    # The last row gives the width, without any remark that follows its cells.
    last_row = rows[-1].letters
    known_cells = list(takewhile(lambda letter: letter in letters, last_row))
    width = len(known_cells) if known_cells else len(last_row)
    has_title = False
    while len(rows) > 1 and is_title(text[rows[0].start : rows[0].end], width, letters):
        del rows[0]
        has_title = True
    return has_title


def _check_widths(rows: list[MapRow], problem: Problem) -> None:
    widths = [len(row.letters) for row in rows]
    usual_width = max(widths, key=widths.count)
    for row, width in zip(rows, widths, strict=True):
        if width != usual_width:
            message = f"this row has {width} cells, and the others have {usual_width}."
            raise problem(row.offsets[min(usual_width, width - 1)], message)


def _check_one_floor_letter(
    cells: str, offsets: list[int], legend: Mapping[str, str], problem: Problem
) -> None:
    used = [letter for letter in _FLOOR_LETTERS if letter in cells and letter not in legend]
    if len(used) > 1:
        first, second = sorted(used, key=cells.index)[:2]
        raise problem(
            offsets[cells.index(second)],
            f"both {first!r} and {second!r} can mean floor, and other tools use 'X' for a hazard "
            "and '.' for a wall. Use one floor letter, or name each in the [legend] of a TOML map.",
        )


def _check_starts_and_goals(grid: Grid, problem: Problem) -> None:
    cells = "".join(grid.rows)
    for letter in (START, GOAL):
        if letter not in cells:
            message = f"the map has no {KINDS[letter]}. Mark one with {letter}."
            raise problem(grid.offsets[0], message)
    if cells.count(START) > MOST_STARTS:
        raise problem(grid.offsets[cells.rindex(START)], f"a map has at most {MOST_STARTS} starts.")


def _check_letters(text: str, row: MapRow, letters: Mapping[str, str], problem: Problem) -> None:
    for letter, offset in zip(row.letters, row.offsets, strict=True):
        if letter not in letters:
            message = f"unknown letter {text[offset]!r}. Use {KEY}."
            if re.search(r"[^\W\d]{3}", text[offset : row.end]):
                message += " If this is a remark or a title, delete it."
            raise problem(offset, message)


def _check_gaps(text: str, row: MapRow, first: MapRow, problem: Problem) -> None:
    """A blank may have been meant as a cell, and dropping it would shift the rest of the row."""
    if empty := _EMPTY_CELL.search(text, row.offsets[0], row.offsets[-1]):
        raise problem(empty.start() + 1, BLANK)
    gaps = [text[before + 1 : after] for before, after in pairwise(row.offsets)]
    if any(gaps) and not all(gaps):
        first_gap = next(index for index, gap in enumerate(gaps) if gap)
        raise problem(row.offsets[first_gap] + 1, BLANK)
    marks = [re.sub(r"""[\s"']""", "", gap) for gap in gaps]
    for offset, mark in zip(row.offsets, marks, strict=False):
        if mark != marks[0]:
            mixed = "the separator between cells changes here. Put each row on its own line."
            raise problem(offset + 1, mixed)
    margin = _empty_cells_before(text, row)
    first_margin = _empty_cells_before(text, first)
    if margin > first_margin:
        raise problem(row.start, BLANK)
    if margin < first_margin:
        raise problem(first.start, BLANK)


def _separators(text: str, row: MapRow) -> str:
    """Tabs only indent, unless they are also between the cells."""
    return ",;|\t" if "\t" in text[row.offsets[0] : row.offsets[-1]] else ",;|"


def _empty_cells_before(text: str, row: MapRow) -> int:
    return sum(text.count(mark, row.start, row.offsets[0]) for mark in _separators(text, row))


def _check_empty_rows(
    text: str,
    empty_rows: list[Span],
    rows: list[MapRow],
    has_title: bool,
    letters: Mapping[str, str],
    problem: Problem,
) -> None:
    """A spreadsheet's row of blank cells is a margin only where it cannot be part of the map."""
    separator = re.compile(f"[{_separators(text, rows[0])}]")
    used_letters = set("".join(row.letters for row in rows))
    blanks_may_be_floor = all(letters[letter] != FLOOR for letter in used_letters)
    has_top_margin = has_title or _empty_cells_before(text, rows[0]) > 0
    for start, end in empty_rows:
        is_margin = start > rows[-1].start or (start < rows[0].start and has_top_margin)
        if separator.search(text, start, end) and (blanks_may_be_floor or not is_margin):
            raise problem(start, f"this row's cells are blank, and {BLANK}")


def _check_indents(text: str, rows: list[MapRow], problem: Problem) -> None:
    """Lines of one length whose cells begin in different columns have spaces for cells."""
    if len({row.end - row.start for row in rows}) > 1:
        return
    indents = [text[row.start : row.offsets[0]] for row in rows]
    if not "".join(indents).strip() and len(set(indents)) > 1:
        most_indented = rows[indents.index(max(indents))]
        raise problem(most_indented.start, BLANK)
