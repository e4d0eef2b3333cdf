"""The grid can be read: paths are lines, values stand apart, and nothing hides the goal."""

import re

import numpy as np
import pytest
from textual.geometry import Region

from tui_rl.paint.palette import palette_for
from tui_rl.ui.layout import WatchLayout, inside
from tui_rl.ui.panes.numbers import number
from tui_rl.ui.panes.scene import add_routes
from tui_rl.ui.views.cells import draw_cell, shown_values
from tui_rl.ui.views.grid import GridView
from tui_rl.ui.views.scene import PLAIN, Mark, Scene
from tui_rl.world.catalogue import built_in
from tui_rl.world.routes import routes
from tui_rl.world.solver import solve_finite


def text_of(lines):
    return ["".join(part.text for part in line) for line in lines]


def solved(name):
    world = built_in(name)
    solution = solve_finite(world, 1.0, 0.0, world.starts[0])
    q = np.nan_to_num(solution.q, neginf=0).round(9)
    scene = Scene(world, q, world.stands, q.max(axis=1), (-15, 0), world.starts[0])
    return scene, routes(world, q.argmax(axis=1))


def backgrounds(lines):
    return [[part.style.bgcolor for part in line for _ in part.text] for line in lines]


def test_the_path_is_a_line_that_leaves_the_shading_and_outlasts_the_trail():
    scene, found = solved("cliff")
    view = GridView(scene.world, 36, 4, scene.focus, numbered=False)
    before = view.draw(palette_for(), scene)
    add_routes(scene, found, "series0")
    assert backgrounds(view.draw(palette_for(), scene)) == backgrounds(before)
    scene.mark(29, tint="trail", strength=0.3)
    assert text_of(view.draw(palette_for(), scene))[2] == " ┏━" + "━▶━" * 10 + "━┓ "


def test_the_line_is_unbroken_where_the_wind_carries_the_agent():
    scene, found = solved("windy-gridworld")
    add_routes(scene, found, "series0")
    ends = {state for state, mark in scene.marks.items() if mark.sides.bit_count() < 2}
    assert {scene.world.cells[state] for state in ends} == {"S", "G"} and len(ends) == 2


@pytest.mark.parametrize("size", [(1, 1), (2, 1), (4, 1), (8, 1), (6, 2), (17, 6)])
def test_the_agent_does_not_hide_the_goal(size):
    lines = draw_cell(palette_for(), size, "G", "page", 0, None, Mark("agent", 1, "●"))
    assert "G" in "".join(text_of(lines))


@pytest.mark.parametrize("width", range(13, 26))
def test_each_of_four_values_follows_its_own_arrow(width):
    lines = draw_cell(palette_for(), (width, 4), ".", "page", 1, (-1.5, -2.5, -3.5, -4.5), PLAIN)
    found = re.findall(r"(?<!\d)([↑↓←→]) ?(-[\d.]+)", "\n".join(text_of(lines)))
    values = {arrow: float(value) for arrow, value in found}
    assert values == {"↑": -1.5, "↓": -2.5, "←": -3.5, "→": -4.5}


@pytest.mark.parametrize("size", [(5, 2), (8, 1), (9, 3)])
@pytest.mark.parametrize("value", [0.04, -0.04, 0.003, -0.003, 0.0002])
def test_a_small_value_is_not_written_as_zero(size, value):
    (shown,) = shown_values(np.full((1, 4), value), np.array([value]), size)
    text = "".join(text_of(draw_cell(palette_for(), size, ".", "page", 8, shown, PLAIN)))
    assert float(text.replace("→", "")) == pytest.approx(value)
    assert float(number(value, 2)) == pytest.approx(value)


@pytest.mark.parametrize(
    ("value", "written"), [(-0.001, "-.001"), (-0.0007, "-.001"), (-0.0001, "≈0"), (2e-7, "≈0")]
)
def test_a_small_value_has_no_exponent_on_the_grid(value, written):
    assert float(number(value, 2)) == pytest.approx(value, rel=0.5)  # a sum keeps its digits
    (shown,) = shown_values(np.full((1, 4), value), np.array([value]), (8, 1))
    text = "".join(text_of(draw_cell(palette_for(), (8, 1), ".", "page", 8, shown, PLAIN)))
    assert text.replace("→", "").strip() == written


@pytest.mark.parametrize("name", ["cliff", "windy-gridworld", "frozen-lake", "dyna-maze"])
def test_the_grid_fills_its_pane_and_shows_values_at_100_by_30(name):
    scene, _ = solved(name)
    width, height = inside(WatchLayout.of(Region(0, 1, 100, 28), scene.world).grid)
    view = GridView(scene.world, width, height, scene.focus)
    across, down = view.cell
    assert across * down * scene.world.state_count >= 0.7 * width * height
    assert shown_values(scene.q, scene.shading, view.cell)[0]
