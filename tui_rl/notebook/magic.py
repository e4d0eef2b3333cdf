"""The `%%check` magic."""

from typing import Any

from IPython.core.error import UsageError
from IPython.core.magic_arguments import MagicArgumentParser
from rich.console import Console
from rich.segment import Segment, Segments

from tui_rl.agents.registry import find_algorithm
from tui_rl.check.submission import Request
from tui_rl.check.verdicts import Finding, Verdict
from tui_rl.check.wording import verdict_lines
from tui_rl.errors import BadInput
from tui_rl.notebook.checking.cell_check import check_cell
from tui_rl.notebook.checking.history import History
from tui_rl.paint.lines import Line
from tui_rl.paint.palette import palette_for

_WIDTH = 96
_NOT_RUN_HERE = "The cell was checked on a copy. To run it in the notebook, remove %%check."


def register(shell: Any) -> None:
    if hasattr(shell, "tui_rl_history"):
        return  # after %reload_ext, what has been seen of the earlier cells is still needed
    history = shell.tui_rl_history = History(shell)

    def check(line: str, cell: str) -> None:
        """Checks the learning code in this cell against the textbook, without running it here.

        %%check [--rule ALGORITHM] [--run FUNCTION]

        --rule says which algorithm is meant, such as sarsa. --run names the function that trains.
        """
        try:
            request = _request(line)
            if not cell.strip():
                raise BadInput("put the code to check under %%check, in the same cell.")
            current = history.current(cell)
            verdicts = check_cell(current, history.earlier, shell.user_ns, request)
        except BadInput as problem:
            raise UsageError(str(problem)) from None
        except KeyboardInterrupt:
            raise UsageError("the check was interrupted. Nothing has changed.") from None
        _print(verdicts)

    shell.register_magic_function(check, "cell", "check")


def _request(line: str) -> Request:
    parser = MagicArgumentParser("%%check")
    parser.add_argument("--rule")
    parser.add_argument("--run", default="")
    try:
        arguments = parser.parse_argstring(line.partition("#")[0])
    except UsageError as problem:
        raise BadInput(f"{problem}. Write %%check [--rule ALGORITHM] [--run FUNCTION].") from None
    return Request(find_algorithm(arguments.rule).name if arguments.rule else "", arguments.run)


def _print(verdicts: list[Verdict]) -> None:
    # Notebooks give the eight basic colours shades that read on both light and dark themes.
    palette = palette_for(dark=False, depth="standard", page=False)
    lines: list[Line] = []
    for verdict in verdicts:
        lines += [*verdict_lines(palette, verdict, _WIDTH, _place_of), []]
    lines.append([palette.text(_NOT_RUN_HERE)])
    console = Console(force_jupyter=False, force_terminal=True, color_system="standard")
    segments = [segment for line in lines for segment in (*line, Segment.line())]
    console.print(Segments(segments), crop=False)


def _place_of(finding: Finding) -> str:
    return f"{finding.file}, line {finding.line}" if finding.line else ""
