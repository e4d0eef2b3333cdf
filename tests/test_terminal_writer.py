"""The direct writer leaves the same cells and colours in a terminal as Textual's own painting."""

import sys

import pytest

if sys.platform == "win32":
    pytest.skip("needs a pty", allow_module_level=True)

from tests.support.terminal import Terminal

WITH_A_PRIVATE_NAME_GONE = """
import sys
from tui_rl.cli import main
from tui_rl.ui import terminal_writer
terminal_writer.NEEDED_OF_THE_APP += ("_dropped_by_textual",)
terminal_writer.TerminalWriter.write = lambda *_: 1 / 0
sys.exit(main(sys.argv[1:]))
"""
COUNTING_WRITES = """
import sys
from tui_rl.cli import main
from tui_rl.ui.terminal_writer import TerminalWriter
write, rows_written = TerminalWriter.write, []
TerminalWriter.write = lambda self, rows: (rows_written.extend(rows), write(self, rows))
main(sys.argv[1:])
sys.exit(0 if len(rows_written) > 20 else 3)
"""


def visible(cell):
    """The colour and weight of the ink do not show in a blank."""
    is_blank = cell.data == " " and not (cell.reverse or cell.underscore)
    return (" ", cell.bg) if is_blank else tuple(cell)


def cells_after_some_steps(program, environment):
    with Terminal("--paused", size=(100, 30), python=("-c", program), **environment) as terminal:
        terminal.await_text("quit")
        # The cursor starts at the agent, so it is placed before the agent moves.
        terminal.send("down", "e", "p", *"..v.v..")
        terminal.await_text("episode 2, step 5 ")
        while terminal.drain(1.0):
            pass
        terminal.text()
        rows = terminal.screen.buffer
        cells = {(x, y): visible(rows[y][x]) for x in range(100) for y in range(30)}
        terminal.send("q")
        assert terminal.exit_status() == 0
    return cells


@pytest.mark.parametrize(
    "environment",
    [{}, {"COLORTERM": ""}, {"TERM": "xterm", "COLORTERM": ""}, {"NO_COLOR": "1"}],
    ids=["true colour", "256 colours", "16 colours", "no colour"],
)
def test_the_writer_and_its_fallback_paint_the_same_cells(environment):
    direct = cells_after_some_steps(COUNTING_WRITES, environment)
    by_textual = cells_after_some_steps(WITH_A_PRIVATE_NAME_GONE, environment)
    assert direct == by_textual
