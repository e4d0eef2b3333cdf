"""Chooses the earlier statements that a cell depends on, and lays them out as a notebook.

Each name is traced back to the statement that last set it. Earlier training is left out, so the
cell begins with the table and the ε that were defined, and not with what training made of them.
"""

import ast
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from tui_rl.notebook.checking.copied_values import assignment
from tui_rl.notebook.checking.effects import Effects
from tui_rl.notebook.checking.history import Cell
from tui_rl.notebook.checking.names import DEFINITIONS
from tui_rl.notebook.checking.statements import Statement

_MOST_LOOPS_TRIED = 20  # tracing each takes time, and a long session has hundreds
_IPYTHONS_OWN = ("In", "Out", "display", "get_ipython", "exit", "quit", "open")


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
        self._statements, self._effects, self._kernel = statements, effects, kernel
        self._wanted = set(wanted)
        self._kept: set[int] = set()
        self._copied: dict[str, str] = {}  # the assignment of each name that comes from the kernel
        self._after: dict[str, int] = {}  # the position at which it is made
        self.missing: dict[str, Cell | None] = {}  # names that cannot be had, and who made them
        self._has_star_import = any("*" in each.names.sets for each in statements)

        # Each item is a name, the position before which it is set, and the one at which it is used.
        self._waiting = [(name, len(statements), len(statements)) for name in also_needs]
        for position, statement in enumerate(statements):
            if statement in self._wanted:
                self._keep(position, len(statements))
            elif effects.prepares_imports(statement) and not effects.is_costly(statement):
                self._keep(position, position)
        self._traced: set[tuple[str, int, int]] = set()
        while self._waiting:
            if (item := self._waiting.pop()) not in self._traced:
                self._traced.add(item)
                self._trace(*item)

    @property
    def kept(self) -> list[Statement]:
        return [self._statements[position] for position in sorted(self._kept)]

    @property
    def names(self) -> set[str]:
        """All that the kept statements need from one another."""
        return {name for name, _, _ in self._traced}

    def _keep(self, position: int, used_at: int) -> None:
        self._kept.add(position)
        names = self._statements[position].names
        for name in names.reads:
            self._waiting += [(name, position, position), (name, position, used_at)]
        # A function looks its names up when it is called.
        self._waiting += [(name, used_at, used_at) for name in names.reads_later]
        if not isinstance(self._statements[position].node, DEFINITIONS):
            self._waiting += [(name, position, position) for name in names.reads_later]

    def _trace(self, name: str, before: int, used_at: int) -> None:
        maker, is_set = None, False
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
                self._copied[name], self._after[name] = line, position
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
    code = ""
    for statement in statements:
        gap = statement.first_line - 1 - code.count("\n")
        code += "; " if code and not gap else "\n" * max(gap, bool(code))
        code += statement.text
    return code


def replay_with_earlier_loop(
    earlier: Sequence[Statement],
    own: Sequence[Statement],
    effects: Effects,
    kernel: Mapping[str, object],
) -> tuple[Replay, Cell] | None:
    """For a cell that only defines things: the latest training that uses them, run after it."""
    defined = {
        name for each in own if isinstance(each.node, DEFINITIONS) for name in each.names.sets
    }
    latest = {name: each for each in [*earlier, *own] for name in each.names.sets}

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
        stale, again = set(defined), []
        for statement in before.kept:
            is_stale = statement is loop or not stale.isdisjoint(statement.names.reads)
            if is_stale and not is_replaced(statement):
                again.append(replace(statement))
                stale |= statement.names.may_set
        return Replay([*earlier, *own, *again], [*own, *again], effects, kernel), loop.cell
    return None
