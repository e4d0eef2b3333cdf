"""The lines over a race: who leads while it runs, and the result when it is over."""

import re
from collections.abc import Sequence

from tui_rl.paint.lines import Line, Panel, centred, clipped, first_fit, wrapped
from tui_rl.paint.palette import Palette
from tui_rl.runs.race_sentences import standings_sentence
from tui_rl.text import plural
from tui_rl.ui.panes.lanes import Lane
from tui_rl.ui.views.grid_key import sign_key
from tui_rl.world.grid import GridWorld


def lanes_key(palette: Palette, world: GridWorld, width: int) -> Line:
    """The lanes have no room for a key, so it is shown until there are standings."""
    return sign_key(
        palette, world, has_agent=True, has_arrows=True, path="text", more=(), width=width
    )


def standings_line(palette: Palette, lanes: Sequence[Lane], width: int) -> Line:
    text = standings_sentence([lane.name for lane in lanes], [lane.moment for lane in lanes])
    first_clause = text.partition(": ")[0]
    forms = [_with_coloured_names(palette, lanes, wording) for wording in (text, first_clause)]
    return centred(palette, clipped(first_fit(width, *forms), width), width)


def result_panel(
    palette: Palette, lanes: Sequence[Lane], sentences: Sequence[str], size: tuple[int, int]
) -> Panel:
    """Each sentence starts a line if there are rows enough. Otherwise they run on."""
    width, most_rows = size
    lines: list[Line] = []
    for paragraphs in (sentences, [" ".join(sentences)]):
        lines = []
        for text in paragraphs:
            words = _with_coloured_names(palette, lanes, text)
            lines += [[palette.text(" "), *line] for line in wrapped(words, width - 1)]
        if len(lines) <= most_rows:
            break
    title = [palette.bold(f"Result after {plural(lanes[0].moment.returns.count, 'episode')}")]
    return Panel(lines, title, frame=palette.good)


def _with_coloured_names(palette: Palette, lanes: Sequence[Lane], text: str) -> Line:
    pens = {lane.name: palette.series(lane.series, "bold") for lane in lanes}
    # The longest name is tried first, since "SARSA" is also a part of "Expected SARSA".
    names = "|".join(map(re.escape, sorted(pens, key=len, reverse=True)))
    parts = re.split(rf"(?<!\w)({names})(?!\w)", text)
    return [pens.get(part, palette.text)(part) for part in parts if part]
