"""The header's tabs and the footer's hints, each with the places where a click does something."""

from collections.abc import Sequence
from typing import NamedTuple

from tui_rl.paint.lines import Line, spread, width_of
from tui_rl.paint.palette import Palette

Hint = tuple[str, str, str]  # the keys as shown, what they do, and the action that a click runs

TABS = ("Watch", "Race", "Study", "Learn", "Edit")
_ALWAYS = (("!", "what is this?", "explain"), ("?", "help", "help"), ("q", "quit", "leave"))
_ALWAYS_WIDTH = sum(len(f" {key} {meaning} ") for key, meaning, _ in _ALWAYS)


class Bar(NamedTuple):
    line: Line
    buttons: list[tuple[int, int, str]]  # each one's column, width and action

    def add(self, label: Line, action: str) -> None:
        self.buttons.append((width_of(self.line), width_of(label), action))
        self.line.extend(label)


def tabs(palette: Palette, current: str, width: int) -> Bar:
    bar = Bar([], [])
    for key, tab in enumerate(TABS, 1):
        if tab == current:
            gap = " " if key > 1 else ""
            label = [palette.text(gap), palette.block("page", "accent")(f" {tab} ")]
        else:
            gap = " " if width >= 100 else ""
            label = [palette.faint(f" {key}"), palette.dim(f" {tab}{gap}")]
        bar.add(label, f"tab('{tab}')")
    return bar


def hints(palette: Palette, wanted: Sequence[Hint], width: int) -> Bar:
    bar, plain = Bar([], []), palette.pen("dim", "bar")
    for hint in (*wanted, *_ALWAYS):
        key, meaning, action = hint
        label = [palette.pen("accent", "bar", "bold")(f" {key}"), plain(f" {meaning} ")]
        if hint in _ALWAYS or width_of(bar.line) + width_of(label) <= width - _ALWAYS_WIDTH:
            bar.add(label, action)
    return bar._replace(line=spread(bar.line, [], width, plain))


def message(palette: Palette, text: str, is_problem: bool, width: int) -> Bar:
    pen = palette.pen("warn" if is_problem else "text", "bar", "bold")
    return Bar(spread([pen(f" {text}")], [], width, palette.pen("dim", "bar")), [])
