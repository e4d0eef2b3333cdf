"""Reads a grid of letters, as people type, paste or export one."""

import re
from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import NamedTuple

from tui_rl.errors import BadInput
from tui_rl.world.model import CLIFF, FLOOR, GOAL, HOLE, KINDS, LARGEST, MOST_STARTS, START, WALL

# FrozenLake writes F for floor, the ShortCut course X, and MushroomRL * for a hole.
LETTERS = {letter: letter for letter in KINDS} | {"F": FLOOR, "X": FLOOR, "*": HOLE}
KEY = f"{START} start, {GOAL} goal, {CLIFF} cliff, {WALL} wall, {HOLE} hole, {FLOOR} floor"
SEPARATORS = ",;|\"'[]"
_CELL = re.compile(rf"[^\s{re.escape(SEPARATORS)}]")
_EMPTY_CELL = re.compile(r"""[,;][ "']*[,;]|\t\t""")
Problem = Callable[[int, str], BadInput]  # from an offset in the text, and a message


class Row(NamedTuple):
    letters: str
    offsets: list[int]
    line_offset: int


class Grid(NamedTuple):
    rows: tuple[str, ...]  # in the standard letters
    offsets: list[int]  # of each state, in the text


def read_grid(text: str, legend: Mapping[str, str], problem: Problem) -> Grid:
    letters = LETTERS | dict(legend)
    rows = _rows(text, problem)
    while len(rows) > 1 and _is_title(rows[0].letters, len(rows[-1].letters), letters):
        del rows[0]
    if not rows:
        raise problem(0, "the map is empty.")
    if len(rows) > LARGEST:
        raise problem(rows[LARGEST].offsets[0], _TOO_LARGE)
    for row in rows:
        _check_letters(text, row, letters, problem)
        _check_gaps(text, row, rows[0], problem)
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


def _rows(text: str, problem: Problem) -> list[Row]:
    rows: list[Row] = []
    for line in re.finditer(r"[^\n]+", text):
        if offsets := [cell.start() for cell in _CELL.finditer(text, *line.span())]:
            rows.append(Row("".join(text[at].upper()[0] for at in offsets), offsets, line.start()))
        if len(offsets) > LARGEST or len(rows) > 2 * LARGEST:
            raise problem(offsets[-1], _TOO_LARGE)
    return rows


def _is_title(row: str, width: int, letters: Mapping[str, str]) -> bool:
    """Words, and not a row with a slip of the finger in it."""
    foreign = [letter for letter in row if letter not in letters]
    wordy = len(set(foreign)) >= 2 and re.search(r"[^\W\d]{3}", row) is not None
    return wordy and (len(row) != width or 2 * len(foreign) > len(row))


def _check_letters(text: str, row: Row, letters: Mapping[str, str], problem: Problem) -> None:
    for letter, offset in zip(row.letters, row.offsets, strict=True):
        if letter not in letters:
            raise problem(offset, f"unknown letter {text[offset]!r}. Use {KEY}.")


def _check_gaps(text: str, row: Row, first: Row, problem: Problem) -> None:
    """A blank may have been meant as a cell, and dropping it would shift the rest of the row."""
    blank = f"a blank is not a cell. Write {FLOOR} for floor."
    if empty := _EMPTY_CELL.search(text, row.offsets[0], row.offsets[-1]):
        raise problem(empty.start() + 1, blank)
    gaps = [after - before > 1 for before, after in pairwise(row.offsets)]
    if any(gaps) and not all(gaps):
        raise problem(row.offsets[gaps.index(True)] + 1, blank)
    leads = [len(re.findall("[,;]", text[r.line_offset : r.offsets[0]])) for r in (row, first)]
    if leads[0] != leads[1]:
        raise problem((row if leads[0] > leads[1] else first).line_offset, blank)
