"""Remembers the cells that the kernel has been given, and how far each of them ran."""

import time
import traceback
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Cell:
    number: int  # as in In [3]
    source: str
    identity: str | None = None  # the same each time a cell is run, if the notebook sends one
    seconds: float = 0.0
    was_watched: bool = False  # if it ran before `%load_ext`, whether it failed is not known
    failed_on: int | None = None  # the line at which it stopped

    @property
    def is_check(self) -> bool:
        return self.source.split(maxsplit=1)[:1] == ["%%check"]


class History:
    def __init__(self, shell: Any) -> None:
        self._shell = shell
        sources = shell.history_manager.input_hist_raw
        self._cells = {number: Cell(number, text) for number, text in enumerate(sources) if text}
        self._began = time.monotonic()
        self._identity: str | None = None
        self._blank_lines = 0
        shell.events.register("pre_run_cell", self._begin)
        shell.events.register("post_run_cell", self._end)

    @property
    def earlier(self) -> list[Cell]:
        return list(self._cells.values())

    def current(self, body: str) -> Cell:
        """The `%%check` cell that is running. Its lines are numbered as the notebook shows them."""
        source = "\n" * self._blank_lines + f"%%check\n{body}"
        return Cell(max(self._cells, default=0) + 1, source, self._identity, was_watched=True)

    def _begin(self, info: Any) -> None:
        if info.store_history:
            self._began, self._identity = time.monotonic(), getattr(info, "cell_id", None)
            self._blank_lines = _leading_blank_lines(info.raw_cell)

    def _end(self, result: Any) -> None:
        if result is None or result.execution_count is None:  # it was not one of the user's cells
            return
        self._cells[result.execution_count] = Cell(
            result.execution_count,
            result.info.raw_cell,
            self._identity,
            time.monotonic() - self._began,
            was_watched=True,
            failed_on=None if result.success else self._failed_line(result),
        )

    def _failed_line(self, result: Any) -> int:
        source = result.info.raw_cell
        error = result.error_in_exec
        frames = traceback.walk_tb(error.__traceback__ if error else None)
        lines = []
        for frame, line in frames:
            is_top_level = frame.f_code.co_name.startswith("<")  # such as "<module>"
            if is_top_level and frame.f_globals is self._shell.user_global_ns:
                lines.append(line)
        # IPython counts from the first line that is not blank.
        skipped = _leading_blank_lines(source)
        if source.lstrip().startswith("%%") and len(lines) > 1:
            # A magic such as %%time runs the rest of the cell as code of its own.
            return skipped + 1 + lines[1]
        return skipped + (lines[0] if lines else 0)


def _leading_blank_lines(source: str) -> int:
    return source[: len(source) - len(source.lstrip())].count("\n")
