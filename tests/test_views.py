"""Each kind of world is drawn within its room, shows the right things, and answers clicks."""

import numpy as np
import pytest
from textual.geometry import Region

from tests.support.app import User, in_app
from tui_rl.paint.lines import width_of
from tui_rl.paint.palette import palette_for
from tui_rl.ui.layout import WatchLayout
from tui_rl.ui.screens.edit import EditScreen
from tui_rl.ui.views.choose import beside, fit_view
from tui_rl.ui.views.scene import Scene
from tui_rl.world.catalogue import built_in, load_world
from tui_rl.world.grid import DOWN, LEFT, RIGHT, UP
from tui_rl.world.table import Action, State, TableWorld, Transition

SIZES = [(16, 9), (19, 12), (36, 12), (56, 16), (94, 34), (158, 48)]


def ring(states, actions, view="general", name="s{}"):
    """Action k leads k + 1 states on. Odd states have only the first action."""

    def state(number):
        moves = tuple(
            Action(f"go [b]{k}", (Transition(1, (number + k + 1) % states, -1, False),))
            for k in range(1 if number % 2 else actions)
        )
        return State(name.format(number), moves, float(number == 0))

    return TableWorld(f"ring {states} {actions}", tuple(map(state, range(states))), view)


def taxi():
    pytest.importorskip("gymnasium")
    return load_world("gym:Taxi")


WORLDS = {
    "grid": lambda: built_in("cliff"),
    "walk": lambda: built_in("random-walk"),
    "walk of 19": lambda: built_in("random-walk-19"),
    "row of 60": lambda: ring(60, 1, "row"),
    "max-bias": lambda: built_in("max-bias"),
    "diagram of 8": lambda: ring(8, 12, "diagram", "状態 {}"),
    "taxi": taxi,
    "three states": lambda: ring(3, 2),
    "long names": lambda: ring(700, 100, name="a state with a very long name, 状態 {}"),
}


def scene_of(world, focus, q=None):
    if q is None:
        q = np.random.default_rng(0).normal(size=(world.state_count, world.action_count))
    q = np.where(world.transitions.available, q, -np.inf)
    best = q.max(axis=1)
    return Scene(world, q, world.stands, best, (best.min(), best.max()), focus)


def picture(scene, width, height, depth="truecolor"):
    view = fit_view(scene.world, width, height, scene.focus)
    lines = view.draw(palette_for(depth=depth), scene)
    assert len(lines) <= height
    assert max(map(width_of, lines)) <= width
    return view, ["".join(segment.text for segment in line) for line in lines]


def places_of(sign, rows):
    return [
        (row.index(sign), y) for y, row in enumerate(rows) if sign in row and "● agent" not in row
    ]


@pytest.mark.parametrize("depth", ["truecolor", None])
@pytest.mark.parametrize("name", WORLDS)
def test_the_agent_is_in_view_and_a_click_on_it_finds_its_state(name, depth):
    world = WORLDS[name]()
    standing = np.flatnonzero(world.stands).tolist()
    for size in SIZES:
        for state in (standing[0], standing[len(standing) // 2], standing[-1]):
            scene = scene_of(world, state)
            scene.mark(state, tint="agent", strength=1, glyph="●", written=0)
            view, rows = picture(scene, *size, depth)
            ((x, y),) = places_of("●", rows)
            x += rows[y][:x].count("状") * 2
            assert view.state_at(x, y) == state, (size, state)


@pytest.mark.parametrize("name", WORLDS)
def test_counts_errors_and_values_that_overflowed_are_drawn(name):
    world = WORLDS[name]()
    start = world.starts[0]
    counted = scene_of(world, start)
    counted.counts = np.full(world.state_count, 77)
    wrong = scene_of(world, start)
    wrong.errors, wrong.best = np.full(wrong.q.shape, 88.0), np.full(world.state_count, 88.0)
    if name != "row of 60":  # its bars are too narrow for numbers
        assert "77" in "".join(picture(counted, 158, 48)[1])
        assert "88" in "".join(picture(wrong, 158, 48)[1])
    for value in (0.0, 1e300, np.inf, np.nan):
        scene = scene_of(world, start, np.full(wrong.q.shape, value))
        scene.mark(start, cursor=True)
        for size in SIZES:
            picture(scene, *size)


def test_the_bars_of_a_walk_are_as_tall_as_its_estimates():
    world = built_in("random-walk")
    q = np.array([0.25, 0.5, 0.75, 1, 0.125, 0, 0])[:, None]
    _, rows = picture(scene_of(world, 2, q), 60, 12)
    names = next(row for row in rows if "+1" in row)
    assert names.split() == ["0", "A", "B", "C", "D", "E", "+1"]
    heights = [[row[names.index(name)] for row in rows].count("█") for name in "ABCDE"]
    assert heights == [2, 4, 6, 8, 1]


def test_a_walk_shows_its_true_values():
    scene = scene_of(built_in("random-walk"), 2, np.zeros((7, 1)))
    scene.exact = np.array([1, 2, 3, 4, 5, 0, 0]) / 6
    _, rows = picture(scene, 36, 12)
    assert rows[-1].split() == ["true", "0.17", "0.33", "0.50", "0.67", "0.83"]
    assert "estimate" in rows[0]
    scene.q = scene.exact[:, None]
    assert "estimate" not in picture(scene, 36, 12)[1][0]


@pytest.mark.parametrize("size", [(19, 12), (36, 12), (94, 34)])
def test_max_bias_shows_the_maximum_beside_the_mean(size):
    world = built_in("max-bias")
    q = np.zeros((4, 10))
    q[1] = [0.4, *[-0.2] * 7, 0, 0]
    text = "\n".join(picture(scene_of(world, 0, q), *size)[1])
    assert "max 0.40" in text
    assert "mean -0.10" in text


def test_a_diagram_that_is_no_line_shows_every_outcome():
    search = Action("search", (Transition(0.7, 0, 3, False), Transition(0.3, 1, -3, False)))
    wait = Action("wait", (Transition(1, 0, 0, False),))
    world = TableWorld(
        "robot", (State("high", (search, wait), 1), State("low", (wait,))), "diagram"
    )
    _, rows = picture(scene_of(world, 0, np.array([[2.5, 1], [4, 0]])), 70, 12)
    ((_, y),) = places_of("▸ search", rows)
    assert all(part in rows[y] for part in ("2.50", "+3", "▶ high 70%"))
    assert all(part in rows[y + 1] for part in ("-3", "▶ low 30%"))


def test_the_taxis_streets_are_gymnasiums():
    world = taxi()
    from gymnasium.envs.toy_text.taxi import MAP, TaxiEnv

    environment = TaxiEnv()
    focus = environment.encode(2, 2, 2, 1)
    view, rows = picture(scene_of(world, focus), 60, 20)
    cells = {}
    for y, row in enumerate(rows):
        for x, character in enumerate(row):
            if (state := view.state_at(x, y)) is not None:
                *place, passenger, destination = environment.decode(state)
                assert (passenger, destination) == (2, 1)
                cells[tuple(place)] = cells.get(tuple(place), "") + character
    assert len(cells) == 25
    for (row, column), text in cells.items():
        letter, east = MAP[row + 1][2 * column + 1 : 2 * column + 3]
        assert set(text) & set("RGYB") == set(letter.strip())
        assert ("┃" in text) == (east == "|" and column < 4)
        assert ("@" in text) == ((row, column) == environment.locs[2])
        assert ("★" in text) == ((row, column) == environment.locs[1])
    assert "is at Y and wants to go to G" in rows[-1] + rows[-2] + rows[-3]


def test_the_taxis_arrows_point_where_gymnasium_drives():
    world = taxi()
    from gymnasium.envs.toy_text.taxi import TaxiEnv

    environment = TaxiEnv()
    focus = environment.encode(2, 2, 4, 0)
    signs = {(1, 2): "↑", (3, 2): "↓", (2, 1): "←", (2, 3): "→"}
    for action in range(6):
        q = np.zeros((500, 6))
        q[:, action] = 1
        ((_, landing, _, _),) = environment.P[focus][action]
        place = tuple(environment.decode(landing))[:2]
        expected = signs.get(place) or ("pick up" if action == 4 else "drop off")
        assert "".join(picture(scene_of(world, focus, q), 94, 34)[1]).count(expected) == 25
    assert beside(world, focus, UP) == environment.encode(1, 2, 4, 0)


def test_the_cursor_follows_the_picture():
    def path(name, direction):
        world = built_in(name)
        states = [world.starts[0]]
        while (state := beside(world, states[-1], direction)) != states[-1]:
            states.append(state)
        return [world.label(state) for state in states]

    assert path("random-walk", LEFT) == ["C", "B", "A", "left end"]
    assert path("random-walk", RIGHT) == ["C", "D", "E", "right end"]
    assert path("max-bias", LEFT) == ["A", "B", "left end"]
    assert beside(ring(3, 2), 1, DOWN) == beside(ring(3, 2), 2, DOWN) == 2


def test_the_values_pane_has_a_row_for_each_action_where_there_is_room():
    world = built_in("max-bias")
    assert WatchLayout.of(Region(0, 1, 160, 48), world).values.height == 13
    assert WatchLayout.of(Region(0, 1, 80, 22), world).values.height == 7


@in_app
async def test_the_editor_starts_from_shortcut_when_the_world_is_a_table():
    async with User(EditScreen(built_in("max-bias"), "table.toml")) as user:
        assert "Only maps can be edited" in user.text
        assert user.screen.world == built_in("shortcut")
        assert not user.screen.file


@in_app
async def test_the_editor_shows_and_keeps_the_changes_of_a_map():
    async with User(EditScreen(built_in("blocking-maze"))) as user:
        assert "These walls change after step 1,000" in await user.press("up", "#")
        (change,) = user.screen.world.changes
        assert change.rows[3:5] == (".########", "...#.....")
        await user.press(".")
        assert "would be lost" in await user.click("*")
