"""Chooses the earlier statements that a cell depends on, and lays them out as a notebook.

Each name is traced back to the statement that last set it. Earlier training is left out, so the
cell begins with the table and the ε that were defined, and not with what training made of them.
"""

import ast
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from tui_rl.notebook.checking.copied_values import assignment
from tui_rl.notebook.checking.effects import Effects
from tui_rl.notebook.checking.history import Cell
from tui_rl.notebook.checking.names import DEFINITIONS
from tui_rl.notebook.checking.statements import Statement

_MOST_LOOPS_TRIED = 20  # tracing each takes time, and a long session has hundreds
_IPYTHONS_OWN = ("In", "Out", "display", "get_ipython", "exit", "quit", "open")


class _Need(NamedTuple):
    """A name that must be traced. The positions are among the statements."""

    name: str
    set_before: int
    used_at: int


class Replay:
    """`wanted` are the statements to run. They are among `statements`, which are in order."""

    def __init__(
        self,
        statements: Sequence[Statement],
        wanted: Iterable[Statement],
        effects: Effects,
        kernel: Mapping[str, object],
        also_needs: Iterable[str] = (),
    ) -> None:
        self._statements = statements
        self._effects = effects
        self._kernel = kernel
        self._wanted = set(wanted)
        self._kept: set[int] = set()
        self._copied: dict[str, str] = {}  # the assignment of each name that comes from the kernel
        self._after: dict[str, int] = {}  # the position at which it is made
        self.missing: dict[str, Cell | None] = {}  # names that cannot be had, and who made them
        self._has_star_import = any("*" in statement.names.sets for statement in statements)

        end = len(statements)
        self._waiting = [_Need(name, end, end) for name in also_needs]
        for position, statement in enumerate(statements):
            if statement in self._wanted:
                self._keep(position, end)
            elif effects.prepares_imports(statement) and not effects.is_costly(statement):
                self._keep(position, position)
        self._traced: set[_Need] = set()
        while self._waiting:
            need = self._waiting.pop()
            if need not in self._traced:
                self._traced.add(need)
                self._trace(need.name, need.set_before, need.used_at)

    @property
    def kept(self) -> list[Statement]:
        return [self._statements[position] for position in sorted(self._kept)]

    @property
    def names(self) -> set[str]:
        """All that the kept statements need from one another."""
        return {need.name for need in self._traced}

    def _keep(self, position: int, used_at: int) -> None:
        self._kept.add(position)
        names = self._statements[position].names
        for name in names.reads:
            self._waiting += [_Need(name, position, position), _Need(name, position, used_at)]
        # A function looks its names up when it is called.
        self._waiting += [_Need(name, used_at, used_at) for name in names.reads_later]
        if not isinstance(self._statements[position].node, DEFINITIONS):
            self._waiting += [_Need(name, position, position) for name in names.reads_later]

    def _trace(self, name: str, before: int, used_at: int) -> None:
        """Keeps the statements that set or change the name, or else copies it from the kernel."""
        maker = None  # the latest cell whose training may have set it
        is_set = False
        for position in reversed(range(before)):
            statement = self._statements[position]
            names = statement.names
            if name not in names.may_set and name not in self._effects.changes(statement):
                continue
            if statement in self._wanted or not self._effects.is_costly(statement):
                self._keep(position, used_at)
                is_set = is_set or name in names.may_set
                if name in names.sets:
                    return
            elif self._is_result(name, statement):
                self._copy(name, position, statement.cell)
                return
            elif name in names.may_set:
                maker = maker or statement.cell
        if not is_set and (maker or self._is_only_in_kernel(name)):
            self._copy(name, -1, maker)

    def _is_only_in_kernel(self, name: str) -> bool:
        """No statement sets it, so it may come from a widget or from `%run`."""
        if name not in self._kernel or name in _IPYTHONS_OWN:
            return False
        return not (self._has_star_import and callable(self._kernel[name]))

    def _is_result(self, name: str, statement: Statement) -> bool:
        """Was the name made by this costly statement, rather than only changed by training?"""
        if not self._effects.trains(statement):
            return True
        is_assignment = isinstance(statement.node, ast.Assign | ast.AnnAssign)
        return is_assignment and name in statement.names.sets - statement.names.reads

    def _copy(self, name: str, position: int, maker: Cell | None) -> None:
        if name not in self._copied and name not in self.missing:
            line = assignment(name, self._kernel[name]) if name in self._kernel else None
            if line:
                self._copied[name] = line
                self._after[name] = position
            else:
                self.missing[name] = maker

    def cells(self) -> list[tuple[Cell | None, str]]:
        """The code of each cell, with the cell that it comes from. Lines keep their numbers."""
        placed: list[tuple[int, Cell | None, str]] = [
            (self._after[name], None, line) for name, line in self._copied.items()
        ]
        for position in self._kept:
            placed.append((position, self._statements[position].cell, ""))
        placed.sort(key=lambda item: item[0])
        cells = []
        for cell, items in groupby(placed, key=lambda item: item[1]):
            if cell:
                code = _laid_out(self._statements[position] for position, _, _ in items)
            else:
                code = "\n".join(line for _, _, line in items)
            cells.append((cell, code))
        return cells


def _laid_out(statements: Iterable[Statement]) -> str:
    """Joins statements of one cell, so that each is on the line that it had there."""
    code = ""
    for statement in statements:
        gap = statement.first_line - 1 - code.count("\n")
        if not code:
            code = "\n" * gap
        elif gap == 0:
            code += "; "  # it shares its line with the statement before it
        else:
            code += "\n" * max(gap, 1)
        code += statement.text
    return code


def replay_with_earlier_loop(
    earlier: Sequence[Statement],
    own: Sequence[Statement],
    effects: Effects,
    kernel: Mapping[str, object],
) -> tuple[Replay, Cell] | None:
    """Runs, after a cell that only defines things, the latest training that uses them."""
    defined: set[str] = set()
    for statement in own:
        if isinstance(statement.node, DEFINITIONS):
            defined |= statement.names.sets
    latest: dict[str, Statement] = {}
    for statement in [*earlier, *own]:
        latest |= dict.fromkeys(statement.names.sets, statement)

    def is_replaced(statement: Statement) -> bool:
        is_definition = isinstance(statement.node, DEFINITIONS)
        return is_definition and all(latest[name] is not statement for name in statement.names.sets)

    tried: set[str] = set()
    for loop in reversed(earlier):
        if loop.text in tried or is_replaced(loop):
            continue
        if not (effects.trains(loop) or effects.defines_a_loop_of_steps(loop)):
            continue
        tried.add(loop.text)
        if len(tried) > _MOST_LOOPS_TRIED:
            break
        before = Replay(earlier[: earlier.index(loop) + 1], [loop], effects, {})
        if defined.isdisjoint(before.names):
            continue
        # What was made from the old definitions, such as an agent, is made again from the new.
        stale = set(defined)
        again = []
        for statement in before.kept:
            is_stale = statement is loop or not stale.isdisjoint(statement.names.reads)
            if is_stale and not is_replaced(statement):
                again.append(replace(statement))  # a copy, since it runs a second time
                stale |= statement.names.may_set
        return Replay([*earlier, *own, *again], [*own, *again], effects, kernel), loop.cell
    return None
