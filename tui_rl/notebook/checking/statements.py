"""Splits a notebook's cells into the statements that have taken effect."""

import ast
import builtins
import json
import warnings
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from pathlib import Path

from tui_rl.check.child.run.notebooks import cells_of
from tui_rl.check.submission import temporary_folder
from tui_rl.notebook.checking.history import Cell
from tui_rl.notebook.checking.names import DEFINITIONS, Names, names_of

_ALIKE = 0.5  # the share of their lines that two versions of one cell are taken to have in common


@dataclass(frozen=True, eq=False)
class Statement:
    cell: Cell
    node: ast.stmt
    first_line: int
    text: str

    @cached_property
    def names(self) -> Names:
        return names_of(self.node)


def write_notebook(path: Path, sources: Iterable[str]) -> None:
    cells = [{"cell_type": "code", "source": source} for source in sources]
    path.write_text(json.dumps({"cells": cells}), "utf-8")


def split_cells(cells: Sequence[Cell]) -> list[list[Statement]]:
    """A cell that Python cannot read has no statements."""
    # The checker's own reader steps over magics and shell lines, and keeps the lines' numbers.
    with temporary_folder() as folder:
        path = Path(folder, "cells.ipynb")
        write_notebook(path, (cell.source for cell in cells))
        return list(map(_split, cells, cells_of(path)))


def _split(cell: Cell, code: str) -> list[Statement]:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(code)
    except (SyntaxError, ValueError, RecursionError):
        return []
    lines = code.split("\n")
    statements = []
    for node in tree.body:
        decorators = getattr(node, "decorator_list", ())
        first_line = min(part.lineno for part in (node, *decorators))
        # Columns count bytes, and matter where statements share a line.
        own_lines = [line.encode() for line in lines[first_line - 1 : node.end_lineno]]
        own_lines[-1] = own_lines[-1][: node.end_col_offset]
        own_lines[0] = own_lines[0][node.col_offset :]
        statements.append(Statement(cell, node, first_line, b"\n".join(own_lines).decode()))
    return statements


def earlier_statements(
    cells: Sequence[Cell], current: Cell, defined: Collection[str]
) -> list[Statement]:
    """Returns statements in the order in which they ran. `defined` are the kernel's names.

    The statements of an earlier `%%check` cell count too, unless that cell has since been edited.
    """
    by_cell = split_cells(cells)
    known = {*defined, *vars(builtins)}
    for statements in by_cell:
        for statement in statements:
            if isinstance(statement.node, ast.Delete):
                known |= statement.names.sets

    found: list[Statement] = []
    for index, (cell, statements) in enumerate(zip(cells, by_cell, strict=True)):
        if cell.is_check:
            found += _still_meant(statements, cell, [*cells[index + 1 :], current], defined)
        elif cell.failed_on is not None:
            found += [
                statement
                for statement in statements
                if (statement.node.end_lineno or 0) < cell.failed_on
            ]
        elif not cell.was_watched or cell.source.lstrip().startswith("%%"):
            # A magic such as %%capture reports success even if the code under it has failed.
            found += _before_a_missing_name(statements, known)
        else:
            found += statements
    return found


def _still_meant(
    statements: list[Statement], cell: Cell, later: list[Cell], defined: Collection[str]
) -> list[Statement]:
    if cell.identity:
        was_run_again = any(other.identity == cell.identity for other in later)
        return [] if was_run_again else statements
    if not any(_are_alike(cell, other) for other in later if other.is_check):
        return statements
    # It may be an old version of a later cell or another cell like it, so it replaces nothing.
    return [statement for statement in statements if statement.names.may_set.isdisjoint(defined)]


def _are_alike(one: Cell, other: Cell) -> bool:
    matcher = SequenceMatcher(None, one.source.splitlines(), other.source.splitlines())
    return matcher.quick_ratio() > _ALIKE


def _before_a_missing_name(statements: list[Statement], known: set[str]) -> list[Statement]:
    """A statement cannot have run if the kernel lacks a name that it reads or sets."""
    simple = (ast.Assign, ast.AugAssign, ast.Expr, ast.Import, ast.ImportFrom, *DEFINITIONS)
    for index, statement in enumerate(statements):
        names = (statement.names.reads | statement.names.sets) - {"*"}
        if isinstance(statement.node, simple) and not names <= known:
            return statements[:index]
    return statements
