"""Checks one cell with the checker of `tui-rl check`, and says where its findings are."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from threading import Event

from tui_rl.check.child.names import role_of
from tui_rl.check.gathering.copying import copy_as_if_in
from tui_rl.check.gathering.finding import Submission
from tui_rl.check.submission import Request, check, temporary_folder
from tui_rl.check.verdicts import NOT_RUN, OK, UNCHECKED, Finding, Verdict
from tui_rl.notebook.checking.effects import Effects
from tui_rl.notebook.checking.history import Cell
from tui_rl.notebook.checking.replay import Replay, replay_with_earlier_loop
from tui_rl.notebook.checking.statements import earlier_statements, split_cells, write_notebook

THIS_CELL = "this cell"
_FILE = f"{THIS_CELL}.ipynb"  # a loop in no function is named after its file
_UNDEFINED = re.compile(r"NameError: name '(\w+)' is not defined")
_ADVICE_ON_PYTHON = ", or name a Python that has it with --python"  # here it is always the kernel's


def check_cell(
    cell: Cell, history: Sequence[Cell], kernel: Mapping[str, object], request: Request
) -> list[Verdict]:
    """`kernel` holds the notebook's variables. A finding's `file` names a cell or a module."""
    (own,) = split_cells([cell])
    if not own:  # the checker says why Python cannot read it
        return _run([(cell, cell.source)], cell, request)
    earlier = earlier_statements(history, cell, kernel)
    statements = [*earlier, *own]
    effects = Effects(statements)
    if any(map(effects.trains, own)):
        return _check_replay(Replay(statements, own, effects, kernel), cell, request)

    in_context: list[Verdict] = []
    found = None if request.function else replay_with_earlier_loop(earlier, own, effects, kernel)
    if found:
        replay, loop_cell = found
        in_context = _check_replay(replay, cell, request)
        for verdict in in_context:
            verdict.notes.append(f"It was trained by the code in {_name_of(loop_cell, cell)}.")
        if all(map(_is_about_this_cell, in_context)):
            return in_context
    # That loop may be out of date, so the checker's own way to train the cell's code comes next.
    earlier_names = {name for statement in earlier for name in statement.names.sets}
    environments = [name for name in earlier_names if role_of(name) == "env"]
    alone = _check_replay(Replay(statements, own, effects, kernel, environments), cell, request)
    if in_context and all(verdict.verdict == UNCHECKED for verdict in alone):
        return in_context
    return alone


def _is_about_this_cell(verdict: Verdict) -> bool:
    if verdict.verdict == UNCHECKED:
        return False
    return verdict.verdict == OK or all(finding.file == THIS_CELL for finding in verdict.findings)


def _check_replay(replay: Replay, cell: Cell, request: Request) -> list[Verdict]:
    verdicts = _run(replay.cells(), cell, request)
    for verdict in verdicts:
        for finding in verdict.findings:
            undefined = _UNDEFINED.search(finding.message)
            if undefined and undefined[1] in replay.missing:
                reason = _why_missing(undefined[1], replay.missing[undefined[1]], cell)
                return [Verdict("", "", UNCHECKED, [Finding(NOT_RUN, f"Not checked: {reason}")])]

    # A module that the cell imports may hold other agents, which the checker also tries.
    words = set(re.findall(r"\w+", "\n".join(statement.text for statement in replay.kept)))
    used = [verdict for verdict in verdicts if verdict.file == _FILE or verdict.name in words]
    verdicts = used or verdicts
    check_cells = {statement.cell.number for statement in replay.kept if statement.cell.is_check}
    for number in sorted(check_cells - {cell.number}):
        verdicts[-1].notes.append(f"It uses definitions from the %%check cell [{number}].")
    return verdicts


def _why_missing(name: str, maker: Cell | None, cell: Cell) -> str:
    if maker:
        return (
            f"{name} was made by the training or other long work in {_name_of(maker, cell)}, which "
            "the check does not repeat. Make it in this cell, or in a statement of its own."
        )
    return f"no cell's code defines {name}, and it cannot be copied. Define or import it in a cell."


def _run(cells: Sequence[tuple[Cell | None, str]], cell: Cell, request: Request) -> list[Verdict]:
    with temporary_folder() as folder:
        draft = Path(folder, _FILE).absolute()
        write_notebook(draft, (code for _, code in cells))
        path, notes = copy_as_if_in(Path.cwd(), draft, Path(folder, "copy"))
        verdicts = check(Submission(path, Path(_FILE)), request, Event())
    verdicts[-1].notes += notes

    def located(finding: Finding) -> Finding:
        finding = replace(finding, message=finding.message.replace(_ADVICE_ON_PYTHON, ""))
        if finding.file != _FILE:
            return finding
        origin = cells[finding.cell - 1][0] if finding.cell else None
        if origin is None:
            return replace(finding, file="", cell=None, line=None, code="")
        return replace(finding, file=_name_of(origin, cell), cell=None)

    return [replace(verdict, findings=list(map(located, verdict.findings))) for verdict in verdicts]


def _name_of(cell: Cell, current: Cell) -> str:
    return THIS_CELL if cell is current else f"cell [{cell.number}]"
