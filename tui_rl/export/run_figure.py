"""Draws single runs: their learning curves, and one beside the values that it learned."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tui_rl.export.learning_curve import LearningCurve
from tui_rl.export.plot_figure import draw_plot_on
from tui_rl.export.style import new_figure
from tui_rl.export.value_figure import draw_values, panel_inches
from tui_rl.export.value_picture import ValuePicture
from tui_rl.world.model import World

_CURVE_INCHES = (4.8, 3.7)  # its width, and its least height


def draw_runs_on(axes: Axes, curves: Sequence[LearningCurve], title: str) -> None:
    """Each episode's own figure is a faint line behind the smoothed one."""
    series = tuple(curve.plot.series[0] for curve in curves)
    if len(series) == 1:
        series = (series[0]._replace(label=""),)
    raw = tuple(curve.raw for curve in curves if curve.raw)
    draw_plot_on(axes, curves[0].plot._replace(series=series, title=title), raw)


def run_panels(world: World, curve: LearningCurve) -> tuple[Figure, Axes, Axes]:
    """A figure with empty axes for the values, and axes on which the curve is drawn."""
    width, height = panel_inches(world)
    curve_width, curve_height = _CURVE_INCHES
    figure = new_figure(width + curve_width, max(height, curve_height))
    columns = figure.add_gridspec(1, 2, width_ratios=(width, curve_width), wspace=0.02)
    left, right = figure.add_subfigure(columns[0]), figure.add_subfigure(columns[1])
    values_axes = left.subplots()
    # Beside a long table, the curve keeps a usual shape.
    curve_axes = right.add_subplot(right.add_gridspec(max(1, round(height / 4.5)), 1)[0])
    draw_runs_on(curve_axes, [curve], "While learning")
    return figure, values_axes, curve_axes


def run_figure(picture: ValuePicture, curve: LearningCurve) -> Figure:
    figure, values_axes, _ = run_panels(picture.world, curve)
    draw_values(values_axes, picture)
    return figure
