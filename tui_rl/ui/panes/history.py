"""Why is this value here? Its curve, and its latest updates."""

from tui_rl.paint import chart
from tui_rl.paint.lines import Line, Panel
from tui_rl.paint.palette import Palette, series_role
from tui_rl.paint.scale import Scale
from tui_rl.runs.history import History, Pair
from tui_rl.text import fixed, plural
from tui_rl.world.grid import ARROWS
from tui_rl.world.model import World


def pair_name(world: World, pair: Pair) -> str:
    return f"Q({world.label(pair.state)},{ARROWS[pair.action]})"


def history_panel(
    palette: Palette, world: World, past: History, chosen: int, series: int, width: int, height: int
) -> Panel:
    """`chosen` counts back from the latest update."""
    value = fixed(past.values[-1], world.decimals)
    title = [palette.bold(f"Why is {pair_name(world, past.pair)} {value}?")]
    if not len(past.updates):
        return Panel([[], [palette.dim(" The run began with that value.")]], title)
    plot_height, span = list_top(height) - 2, (0, past.until)
    curve = chart.Curve(past.steps, past.values, series_role(series))
    lines = [
        *chart.plot(
            palette, (width, plot_height), span, Scale.around([past.values], linear=True), [curve]
        ),
        chart.x_axis(palette, width, span, " step"),
        [palette.dim(f"{'step':>13}{'old':>9}{'target':>9}{'new':>9}")],
    ]
    lines += [
        _update(palette, world, past, back, back == chosen, series)
        for back in listed(past, chosen, height)
    ]
    count = plural(len(past.updates), "update")
    return Panel(lines, title, footnote=[palette.dim(count if past.complete else f"the last {count}")])


def list_top(height: int) -> int:
    return height // 2 + 1


def listed(past: History, chosen: int, height: int) -> range:
    """Which updates the list shows, counting back from the latest."""
    rows = height - list_top(height)
    first = max(0, chosen - rows + 1)
    return range(first, min(first + rows, len(past.updates)))


def _update(
    palette: Palette, world: World, past: History, back: int, chosen: bool, series: int
) -> Line:
    step, old, target, new = past.updates[["step", "old", "target", "new"]][-1 - back].item()
    pen = palette.series(series, "bold") if chosen else palette.text
    figures = "".join(f" {fixed(value, world.decimals):>8}" for value in (old, target, new))
    return [pen(f"{'▸' if chosen else ' '}{step:>12,}{figures}")]
