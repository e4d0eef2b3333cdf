"""Printed output."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress
from rich.segment import Segment, Segments

from tui_rl.paint.lines import Line
from tui_rl.paint.palette import Palette, palette_for

_SLOW_SECONDS = 0.5  # a bar for quicker work would only flicker


def console(stderr: bool = False) -> Console:
    """Reads no markup, so users' names stay as they wrote them."""
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def printed_palette() -> Palette:
    """Returns the terminal's own 16 colours, since its background is not ours to choose."""
    return palette_for(True, "standard" if console().color_system else None, page=False)


def print_lines(lines: Iterable[Line]) -> None:
    segments = [segment for line in lines for segment in (*line, Segment.line())]
    console().print(Segments(segments), crop=False)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """Shows a bar on stderr once the work has proved slow. Call the result with the share done."""
    terminal, began = console(stderr=True), time.monotonic()
    bar = Progress(
        console=terminal, transient=True, disable=not terminal.is_terminal, redirect_stdout=False
    )
    task = bar.add_task(label, total=1)

    def report(share: float) -> None:
        bar.update(task, completed=share)
        if time.monotonic() - began > _SLOW_SECONDS:
            bar.start()

    try:
        yield report
    finally:
        if bar.live.is_started:
            bar.stop()
