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
    # The last row gives the width, without any remark that follows its cells.
    width = len(list(takewhile(letters.__contains__, rows[-1].letters))) or len(rows[-1].letters)
    titles = []
    while len(rows) > 1 and is_title(text[rows[0].start : rows[0].end], width, letters):
        titles.append(rows.pop(0))
    if len(rows) > LARGEST:
        raise problem(rows[LARGEST].offsets[0], _TOO_LARGE)
    for row in rows:
        _check_letters(text, row, letters, problem)
        _check_gaps(text, row, rows[0], problem)
    _check_empty_rows(text, empty_rows, rows, bool(titles), letters, problem)
    _check_indents(text, rows, problem)
    widths = [len(row.letters) for row in rows]
    usual = max(widths, key=widths.count)
    for row, width in zip(rows, widths, strict=True):
        if width != usual:
            ragged = f"this row has {width} cells, and the others have {usual}."
            raise problem(row.offsets[min(usual, width - 1)], ragged)
    typed = "".join(row.letters for row in rows)
    offsets = [offset for row in rows for offset in row.offsets]
    floors = sorted(
        (typed.index(each), each) for each in ".FX" if each in typed and each not in legend
    )
    if len(floors) > 1:
        (_, one), (at, other) = floors[:2]
        raise problem(
            offsets[at],
            f"both {one!r} and {other!r} can mean floor, and other tools use 'X' for a hazard and "
            "'.' for a wall. Use one floor letter, or name each in the [legend] of a TOML map.",
        )
    standard = typed.translate(str.maketrans(letters))
    for letter in (START, GOAL):
        if letter not in standard:
            raise problem(offsets[0], f"the map has no {KINDS[letter]}. Mark one with {letter}.")
    if standard.count(START) > MOST_STARTS:
        raise problem(offsets[standard.rindex(START)], f"a map has at most {MOST_STARTS} starts.")
    return Grid(tuple(standard[at : at + usual] for at in range(0, len(standard), usual)), offsets)


_TOO_LARGE = f"the map is too large: the limit is {LARGEST}×{LARGEST} cells."


def _rows(text: str, spans: Iterable[Span], problem: Problem) -> tuple[list[MapRow], list[Span]]:
    """The rows that have cells, and the places of the lines that have none."""
    rows: list[MapRow] = []
    empty_rows = []
    for start, end in spans:
        offsets = [cell.start() for cell in _CELL.finditer(text, start, end)]
        if offsets:
            rows.append(MapRow("".join(text[at].upper()[0] for at in offsets), offsets, start, end))
        else:
            empty_rows.append((start, end))
        if len(offsets) > LARGEST or len(rows) > 2 * LARGEST:
            raise problem(offsets[-1], _TOO_LARGE)
    return rows, empty_rows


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
        raise problem(
            next(at for at, gap in zip(row.offsets, gaps, strict=False) if gap) + 1, BLANK
        )
    marks = [re.sub(r"""[\s"']""", "", gap) for gap in gaps]
    for offset, mark in zip(row.offsets, marks, strict=False):
        if mark != marks[0]:
            mixed = "the separator between cells changes here. Put each row on its own line."
            raise problem(offset + 1, mixed)
    leads = [_empty_cells_before(text, each) for each in (row, first)]
    if leads[0] != leads[1]:
        raise problem((row if leads[0] > leads[1] else first).start, BLANK)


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
    blanks_may_be_floor = not any(letters[each] == FLOOR for row in rows for each in row.letters)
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
        raise problem(rows[indents.index(max(indents))].start, BLANK)
