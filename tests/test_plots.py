"""Plots in the terminal and in files, read back as a person would read them."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest

from tui_rl.export.figures import save_plot
from tui_rl.paint.axis import x_axis, y_axis
from tui_rl.paint.lines import width_of
from tui_rl.paint.palette import palette_for
from tui_rl.paint.plot import draw_plot
from tui_rl.paint.plot_layout import spread_out, style_colour, style_shape
from tui_rl.studies.plot import COMPRESSED, LOGARITHMIC, Axes, Plot, Series

EPISODES = np.arange(1.0, 501)
ALPHAS = np.linspace(0, 1, 11)
PLUNGE = Series("SARSA", EPISODES, -25 - 2000 * np.exp(-EPISODES / 5))
BRAILLE = "[\u2801-\u28ff]"


def plot_of(*series, **options):
    return Plot(series, "episode", "sum of rewards", **options)


def flat(label, value, **options):
    return Series(label, EPISODES, np.full(500, float(value)), **options)


def rows_of(plot, width=100, height=24, depth="truecolor"):
    lines = draw_plot(palette_for(depth=depth), plot, width, height)
    return ["".join(segment.text for segment in line) for line in lines]


def ticks_of(rows):
    """The value on each row that has a tick."""
    found = {at: row.partition("┤")[0] for at, row in enumerate(rows) if "┤" in row}
    return {at: float(text.replace(",", "")) for at, text in found.items()}


def test_an_early_plunge_is_cut_off_and_marked():
    rows = rows_of(plot_of(PLUNGE, flat("Q-learning", -50)))
    assert "↓ cut off, down to -1,660" in rows[0]
    assert "↓" in rows[-3]
    ticks = ticks_of(rows)
    assert min(ticks.values()) >= -100
    assert all(value % 5 == 0 for value in ticks.values())
    assert len(set(np.diff(list(ticks)))) == len(set(np.diff(list(ticks.values())))) == 1


def test_an_axis_of_nothing_but_zeros_runs_from_zero_to_one():
    ticks = ticks_of(rows_of(plot_of(flat("no goal yet", 0))))
    assert (min(ticks.values()), max(ticks.values())) == (0, 1)


def test_steady_growth_is_not_cut_off():
    assert "cut off" not in rows_of(plot_of(Series("a", EPISODES, EPISODES**2)))[0]


def test_the_compressed_scale_shows_the_whole_plunge():
    rows = rows_of(plot_of(PLUNGE, axes=Axes(y_scale=COMPRESSED)))
    assert "compressed scale" in rows[0]
    assert "cut off" not in rows[0]
    assert {-1000, -100, -50} <= set(ticks_of(rows).values())


@pytest.mark.parametrize("height", [8, 13, 24, 47])
def test_a_curve_and_its_label_are_at_the_height_of_its_value(height):
    rows = rows_of(plot_of(flat("top", 100), flat("it", 37), flat("bottom", 0)), height=height)
    ticks = ticks_of(rows)
    slope, start = np.polyfit(list(ticks), list(ticks.values()), 1)
    (row,) = [at for at, text in enumerate(rows) if text.endswith(" it")]
    assert abs(start + slope * row - 37) <= abs(slope) / 2 + 1e-9
    assert len(re.findall(BRAILLE, rows[row])) > 60


def test_a_sweeps_axis_is_truly_linear_or_logarithmic():
    values = np.array([0.01, 0.1, 1])
    sweep = plot_of(Series("a", values, values), is_sweep=True)
    assert x_axis(sweep, 8).share(0.1) == pytest.approx(0.09 / 0.99)
    logarithmic = x_axis(sweep._replace(axes=Axes(x_scale=LOGARITHMIC)), 8)
    assert logarithmic.share(0.1) == pytest.approx(0.5)
    assert [text for _, text in logarithmic.ticks] == ["0.01", "0.1", "1"]


def test_curves_that_coincide_share_the_cells():
    palette = palette_for()
    lines = draw_plot(palette, plot_of(flat("a", 1), flat("b", 1), flat("c", 1)), 100, 24)
    for style in range(3):
        own = palette.pen(style_colour(palette, style))("").style
        text = "".join(each.text for line in lines for each in line if each.style == own)
        assert len(re.findall(BRAILLE, text)) > 20


@pytest.mark.parametrize("dark", [True, False])
@pytest.mark.parametrize("depth", ["truecolor", "standard"])
def test_ten_curves_have_ten_colours(dark, depth):
    assert len({style_colour(palette_for(dark, depth), style) for style in range(10)}) == 10


def test_without_colour_each_of_ten_curves_carries_its_own_shape():
    rows = rows_of(plot_of(*(flat(f"n={n}", n) for n in range(10))), depth=None)
    for n in range(10):
        (row,) = [text for text in rows if text.endswith(f"n={n}")]
        assert row.count(style_shape(n)) > 5
    assert len({style_shape(n) for n in range(10)}) == 10


def test_labels_move_apart_as_little_as_they_can():
    assert spread_out([5, 5, 5, 9], 1, 0, 20) == [4, 5, 6, 9]
    assert spread_out([0, 20, 0, 20], 1, 0, 20) == [0, 19, 1, 20]


def test_u_shaped_sweeps_are_labelled_near_their_minima():
    series = [Series(f"n={n}", ALPHAS, (ALPHAS - n / 10) ** 2 + n / 10) for n in (2, 5, 8)]
    rows = rows_of(plot_of(*series, is_sweep=True))
    for n in (2, 5, 8):
        (column,) = [row.index(f"n={n}") for row in rows if f"n={n}" in row]
        assert abs(column - 10 * n) < 12


def test_several_families_get_a_panel_each():
    series = [
        flat(f"{name} α 0.{k}", k, family=family)
        for family, name in enumerate(["SARSA", "Q-learning", "Dyna-Q"])
        for k in range(1, 5)
    ]
    text = "\n".join(rows_of(plot_of(*series), height=28))
    assert text.count("α 0.3") == 3
    assert [text.count(name) for name in ("SARSA", "Q-learning", "Dyna-Q")] == [1, 1, 1]


def test_missing_values_leave_a_gap_and_divergence_is_named():
    y = np.where((EPISODES > 200) & (EPISODES < 400), np.nan, 1)
    (row,) = [
        row
        for row in rows_of(plot_of(Series("TD", EPISODES, y, has_diverged=True)))
        if "TD diverged" in row
    ]
    assert re.search(f"{BRAILLE} {{28,36}}{BRAILLE}", row)


def test_a_diverging_series_does_not_flatten_the_others():
    wild = Series("wild", ALPHAS, 0.3 * 10 ** (30 * ALPHAS**4), has_diverged=True)
    assert (
        y_axis(plot_of(wild, Series("calm", ALPHAS, 0.5 - ALPHAS / 5), is_sweep=True), 8).high < 3
    )


def test_a_level_is_a_labelled_dotted_line():
    rows = rows_of(plot_of(PLUNGE, levels=(("best possible", -13),)))
    assert "best possible" in "".join(rows)
    assert max(row.count("┈") for row in rows) > 60


ODD = [
    plot_of(),
    plot_of(Series("none", np.zeros(0), np.zeros(0))),
    plot_of(Series("one", np.ones(1), np.zeros(1))),
    plot_of(flat("missing", np.nan, has_diverged=True), flat("infinite", np.inf)),
    plot_of(flat("huge", 1e308), flat("low", -1e308), axes=Axes(LOGARITHMIC, COMPRESSED)),
    plot_of(flat("huge", 1e308)),
    plot_of(flat("tiny", 1e-300), flat("zero", 0), axes=Axes(y_scale=COMPRESSED)),
    plot_of(*(flat("迷路" * k, k, family=k % 3) for k in range(40))),
    plot_of(PLUNGE, levels=(("迷路" * 40, -13),), events=(("change", 500),)),
    plot_of(Series("a", np.arange(2.0), np.ones(2)), is_sweep=True, x_words=("first", "random")),
]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("plot", ODD)
def test_any_plot_fits_any_size(plot):
    for width, height in [(0, 0), (5, 1), (12, 2), (14, 4), (30, 6), (80, 12), (160, 50)]:
        lines = draw_plot(palette_for(), plot, width, height, chosen=0)
        assert len(lines) == height
        assert all(width_of(line) <= width for line in lines)


def test_users_text_stays_text(tmp_path):
    text = r"[red]$\bad{$ <b>"
    plot = Plot((flat(text + "\x1b[2J", 1),), text, text, title=text, levels=((text, 2),))
    shown = "".join(rows_of(plot))
    assert shown.count(text) == 4
    assert "\x1b" not in shown
    save_plot(plot, tmp_path / "plot.svg")
    assert ElementTree.parse(tmp_path / "plot.svg").getroot().tag.endswith("svg")
