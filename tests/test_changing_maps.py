"""Maps whose walls change during a run."""

import re

import gymnasium
import pytest

import tui_rl.gym  # noqa: F401
from tui_rl.errors import BadInput
from tui_rl.tables import Source
from tui_rl.world import editing
from tui_rl.world.catalogue import load_world
from tui_rl.world.grid import DOWN, RIGHT, UP
from tui_rl.world.map_writing import write_map
from tui_rl.world.mapfile import parse_map
from tui_rl.world.solver import solve

CHANGE = "[[change]]\nafter = 5  # soon\nmap = '''\nS.G\n.#.\n...\n'''\n"
TEXT = f"version = 2\nmap = '''\nS#G\n...\n...\n'''\n{CHANGE}"


def parsed(text):
    return parse_map(Source("mine.toml", text), "mine")


@pytest.mark.parametrize(
    ("name", "step", "shortest"),
    [
        ("dyna-maze", 1, 14),
        ("blocking-maze", 1000, 10),
        ("blocking-maze", 1001, 16),
        ("shortcut-maze", 3000, 16),
        ("shortcut-maze", 3001, 10),
    ],
)
def test_the_mazes_have_the_books_shortest_paths(name, step, shortest):
    world = load_world(name).at(step)
    start = world.starts[0]
    assert solve(world, 0.95, 0, start).q[start].max() == pytest.approx(0.95 ** (shortest - 1))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TEXT.replace(".#.", ".C."), "line 11, column 2: (1,1) changes from floor to cliff"),
        (TEXT.replace(".#.", "###").replace("S.G", "S#G"), "start (0,0) after step 5"),
        (TEXT.replace(".#.\n", ""), "line 10, column 1: this map is 2×3"),
        (TEXT.replace("after = 5", "after = 0"), "line 8, column 1: after must be"),
        (TEXT + CHANGE, "line 15, column 1: changes go in order"),
        (TEXT + CHANGE * 10, "at most 10 changes"),
    ],
)
def test_a_mistake_in_a_change_is_named(text, message):
    with pytest.raises(BadInput, match=re.escape(message)):
        parsed(text)


def test_edits_reach_every_stage_and_the_file_keeps_its_comments(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(TEXT)
    world = editing.resized(editing.painted(load_world(path), 8, "H"), "3x4")
    assert world.rows == ("S#G.", "....", "..H.")
    assert world.changes == ((5, ("S.G.", ".#..", "..H.")),)
    write_map(path, world)
    assert load_world(path) == world and "# soon" in path.read_text()


def test_an_edit_that_would_lose_a_change_is_refused():
    world = parsed(TEXT)
    with pytest.raises(BadInput, match=r"\(0,1\) changes after step 5"):
        editing.painted(world, 1, ".")
    with pytest.raises(BadInput, match=r"\(1,1\) changes after step 5"):
        editing.resized(world, "1x3")


def test_every_stage_must_be_playable():
    world = editing.painted(load_world("blocking-maze"), 18, "#")  # above the later gap
    with pytest.raises(BadInput, match="after step 1,000"):
        editing.require_playable(world)


def test_a_version_1_file_that_gains_an_initial_value_becomes_version_2(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text('version = 1\nmap = "SG"\n[defaults]\nalpha = 0.5\n')
    for initial in (-3, 0):
        world = editing.with_numbers(load_world(path), f"initial={initial}")
        write_map(path, world)
        assert load_world(path) == world and f"version = {2 if initial else 1}" in path.read_text()


def test_an_environment_counts_steps_across_resets():
    environment = gymnasium.make("tui_rl/ShortCut-v0", world=parsed(TEXT))
    landings = []
    for _ in range(3):
        environment.reset()
        landings.append([environment.step(action)[0] for action in (DOWN, RIGHT, UP)])
    assert landings == [[3, 4, 4], [3, 4, 1], [3, 3, 0]]
