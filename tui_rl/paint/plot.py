"""A `Plot` in the terminal: its heading, its panels, and the axes and labels round each."""

import math
from itertools import chain

from tui_rl.paint import plot_layout as layout
from tui_rl.paint.axis import Axis, x_axis, y_axis_in_rows
from tui_rl.paint.lines import Line, clipped, fitted, joined, packed, text_width, width_of
from tui_rl.paint.palette import Palette
from tui_rl.paint.plot_area import PlotArea
from tui_rl.paint.plot_layout import Curve, Group
from tui_rl.studies.plot import Plot
from tui_rl.text import printable

_LEAST_PANEL_WIDTH = 32  # of a small multiple
_LEAST_PANEL_HEIGHT = 6
_ROOMY = 12  # rows from which a panel can spare one for the line of its x axis


def draw_plot(
    palette: Palette, plot: Plot, width: int, height: int, chosen: int | None = None
) -> list[Line]:
    """Draws exactly `height` lines within `width`. The caller shows the title and the method.

    The `chosen` series is bold, and only it shows its band.
    """
    groups = layout.groups(plot)
    across = _panels_across(len(groups), width, height - 1)
    if across is None:
        groups, across = [layout.one_group(plot)], 1
    if len(groups) == 1:
        lines = _panel(palette, plot, groups[0], (width, height), chosen, is_alone=True)
    else:
        lines = _small_multiples(palette, plot, groups, across, (width, height), chosen)
    blank: list[Line] = [[] for _ in range(height - len(lines))]
    return [*lines, *blank][: max(height, 0)]


def _panels_across(count: int, width: int, height: int) -> int | None:
    """Chooses the arrangement with the roomiest panels, or None if they would be too small."""

    def room(across: int) -> float:
        rows = height // math.ceil(count / across)
        return min(width // across / _LEAST_PANEL_WIDTH, rows / _LEAST_PANEL_HEIGHT)

    best = max(range(1, count + 1), key=room)
    return best if room(best) >= 1 else None


def _small_multiples(
    palette: Palette,
    plot: Plot,
    groups: list[Group],
    across: int,
    size: tuple[int, int],
    chosen: int | None,
) -> list[Line]:
    whole_width, whole_height = size
    width = whole_width // across
    height = (whole_height - 1) // math.ceil(len(groups) / across)
    y = y_axis_in_rows(plot, height - 1 - _x_axis_rows(height))
    lines = [clipped(_heading(palette, plot, "", y, whole_width), whole_width)]
    for first in range(0, len(groups), across):
        panels = [
            _panel(palette, plot, group, (width - 1, height), chosen, is_alone=False)
            for group in groups[first : first + across]
        ]
        for parts in zip(*panels, strict=True):
            lines.append(list(chain.from_iterable(fitted(palette, part, width) for part in parts)))
    return lines


def _panel(
    palette: Palette,
    plot: Plot,
    group: Group,
    size: tuple[int, int],
    chosen: int | None,
    is_alone: bool,
) -> list[Line]:
    width, height = size
    has_heading = not is_alone or (bool(layout.y_title(plot) or group.title) and height >= 5)
    rows = height - _x_axis_rows(height)
    if has_heading:
        rows -= 1
    if rows < 1 or width < 12:
        return []
    named = [curve for curve in group.curves if layout.end_label(curve)]
    at_minima = layout.is_labelled_at_minima(plot, group) and rows >= _ROOMY and width >= 60
    keys, legend = ([], []) if at_minima else _keys(palette, named, chosen, width, rows)
    margin = max((1 + width_of(key) for key in keys), default=0)
    rows -= len(legend)

    y = y_axis_in_rows(plot, rows)
    gutter = min(2 + max((len(text) for _, text in y.ticks), default=0), width // 2)
    columns = max(1, width - gutter - margin)
    x = x_axis(plot, max(2, columns // (6 if plot.is_sweep else 8)))
    if at_minima:
        x = layout.with_room_for_minima(group, x, y, 1 / columns)
    area = PlotArea(palette, x, y, columns, rows)
    _fill(area, plot, group, chosen)
    beside: dict[int, Line] = {}
    if at_minima:
        for curve in layout.highest_minimum_first(named):
            label = _key(palette, curve, curve.label, chosen)
            area.add_label(label, *layout.minimum_of(curve.series, x, y))
    elif keys:
        beside = dict(zip(_end_rows(named, y, rows), keys, strict=True))

    ticks = {area.row_of(y.share(value)): text for value, text in y.ticks if len(text) < gutter}
    lines = []
    for row, line in enumerate(area.lines()):
        tick = ticks.get(row, "")
        left = [palette.dim(tick.rjust(gutter - 1)), palette.frame("┤" if tick else "│")]
        right = [palette.text(" "), *beside[row]] if row in beside else []
        lines.append([*left, *line, *right])
    edges = [*_x_axis_lines(area, plot, gutter, width, height >= _ROOMY), *legend]
    heading: list[Line] = []
    if not is_alone:
        heading.append([palette.text(" " * gutter), palette.bold(group.title)])
    elif has_heading:
        heading.append(_heading(palette, plot, group.title, y, width, at_minima))
    return [
        *(clipped(line, width) for line in heading),
        *lines,
        *(clipped(line, width) for line in edges),
    ]


def _end_rows(curves: list[Curve], y: Axis, rows: int) -> list[int]:
    """Gives each curve a row of its own for its label, near the height at which it ends."""
    ends = [(1 - layout.last_share(curve.series, y)) * rows - 0.5 for curve in curves]
    places = layout.spread_out(ends, 1, 0, rows - 1)
    # `round` takes halves to even numbers, which could put two neighbours on one row.
    return [int(place + 0.500001) for place in places]


def _fill(area: PlotArea, plot: Plot, group: Group, chosen: int | None) -> None:
    x, y, dim = area.x, area.y, area.palette.dim
    levels = [(name, value) for name, value in plot.levels if y.low <= value <= y.high]
    events = [(name, value) for name, value in plot.events if x.low <= value <= x.high]
    for _, value in levels:
        area.add_level(value)
    for _, value in events:
        area.add_event(value)
    for curve in group.curves:
        if curve.number == chosen:
            area.add_band(curve)
    area.add_curves(group.curves, chosen, plot.is_sweep)
    for name, value in levels:
        if name:
            area.add_label([dim(printable(name))], 0, y.share(value), reach=int(area.height > 8))
    for name, value in events:
        if name:
            area.add_label([dim(printable(name))], x.share(value), 1)


def _keys(
    palette: Palette, curves: list[Curve], chosen: int | None, width: int, rows: int
) -> tuple[list[Line], list[Line]]:
    """Returns a label for the end of each curve, and a legend if the names do not fit there."""
    keys = [_key(palette, curve, layout.end_label(curve), chosen) for curve in curves]
    widest = int(0.4 * width)
    if len(keys) <= rows and all(width_of(key) < widest for key in keys):
        return keys, []
    legend = packed(keys, palette.text("  "), width)
    if len(legend) > rows // 3:
        if len(keys) <= rows:
            return [clipped(key, widest) for key in keys], []
        legend = legend[: rows // 3]
        if legend:
            legend[-1] = [*legend[-1], palette.dim(" …")]
    shapes = [_key(palette, curve, "", chosen) for curve in curves]
    if len(shapes) > rows - len(legend):
        return [], legend
    return shapes, legend


def _key(palette: Palette, curve: Curve, text: str, chosen: int | None) -> Line:
    """Writes a curve's shape and `text` in the curve's colour."""
    look = "bold underline" if curve.number == chosen else ""
    pen = palette.pen(layout.style_colour(palette, curve.style), "", look)
    return [pen(f"{layout.style_shape(curve.style)} {text}".rstrip())]


def _heading(
    palette: Palette, plot: Plot, title: str, y: Axis, width: int, names_diverged: bool = False
) -> Line:
    """Says what the y axis shows, and what it leaves out."""
    name = [palette.dim(" " + ": ".join(filter(None, (title, layout.y_title(plot)))))]
    notes = layout.cut_off_notes(plot, y)
    if names_diverged:
        notes += layout.divergence_notes(plot, layout.one_group(plot))
    if width_of(name) + sum(len(note) + 3 for note in notes) > width:
        notes = [
            note.partition(",")[0] if "diverged" not in note else "some diverged" for note in notes
        ]
    note_line = joined(palette.text("   "), ([palette.dim(note)] for note in notes))
    if not note_line:
        return name
    return [
        *clipped(name, max(width // 2, width - width_of(note_line) - 3)),
        palette.text("   "),
        *note_line,
    ]


def _x_axis_rows(height: int) -> int:
    return 2 if height >= _ROOMY else 1


def _x_axis_lines(
    area: PlotArea, plot: Plot, gutter: int, width: int, has_rule: bool
) -> list[Line]:
    palette, name = area.palette, layout.x_title(plot)
    end = width if has_rule else width - text_width(name) - 1
    rule = ["─"] * area.width
    numbers = ""
    for value, text in area.x.ticks:
        text = printable(text)
        column = area.column_of(area.x.share(value))
        start = min(gutter + column - text_width(text) // 2, width - text_width(text))
        if start > text_width(numbers) and start + text_width(text) <= end:
            numbers += " " * (start - text_width(numbers)) + text
            rule[column] = "┬"
    if not has_rule:
        gap = max(1, min(gutter + area.width + 3, end + 1) - text_width(numbers))
        return [[palette.dim(numbers), palette.faint(" " * gap + name)]]
    line = "└".rjust(gutter) + "".join(rule)
    line = line[: max(gutter, width - text_width(name) - 1)]
    return [[palette.frame(line), palette.dim(f" {name}")], [palette.dim(numbers)]]
