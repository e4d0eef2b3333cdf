"""Results as notebooks show them, and maps that are given in place."""

import json
import subprocess
import sys
from html.parser import HTMLParser
from io import BytesIO
from pathlib import Path

import gymnasium
import matplotlib.style
import nbclient
import nbformat
import numpy as np
import pandas as pd
import pytest
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from PIL import Image

import tui_rl
from tui_rl import BadInput, load_world
from tui_rl.notebook import display

EXAMPLE = Path(__file__).parents[1] / "docs" / "example.ipynb"
HOSTILE = r"<b>$\x{$"
HOSTILE_WORLD = f"""
version = 2
name = '{HOSTILE}'
start = '$a^$'
ends = ["end"]
transitions = '''
state, action, next, reward
$a^$, <i>, end, 1
$a^$, $_$, end, 0
'''
"""


def axes():
    return Figure(figsize=(8, 5)).subplots()


def texts(drawn):
    return {text.get_position(): text.get_text() for text in drawn.texts}


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.rows, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        if tag == "tr":
            self.rows.append([])

    def handle_data(self, data):
        self.text += data
        if self.lasttag in ("td", "th"):
            self.rows[-1].append(data)


@pytest.fixture
def shown(monkeypatch):
    def show(result):
        outputs = []
        monkeypatch.setattr(display, "display", lambda output, **_: outputs.append(output))
        result._ipython_display_()
        picture, table = outputs
        assert len(picture.data) < 600_000 and len(table["text/html"]) < 150_000
        return Image.open(BytesIO(picture.data)), Page(table["text/html"])

    return show


def test_maps_are_read_as_files_are(tmp_path):
    (path := tmp_path / "lake.txt").write_text("SFFF\nFHFH\nFFFH\nHFFG\n")
    rows = path.read_text().split()
    indented = "\n" + "".join(f"    {row}\r\n" for row in rows) + "    "
    desc = gymnasium.make("FrozenLake-v1").unwrapped.desc
    for given in (rows, tuple(rows), [list(row) for row in rows], desc, indented):
        assert load_world(given).rows == load_world(path).rows
    assert tui_rl.solve("S..G").returns.tolist() == [-3]
    assert tui_rl.train("q-learning", ["S.", "#G"], episodes=50).paths == {(0, 0): "2 steps"}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("clif", "Did you mean cliff?"),
        ("SHORTCUTT", "Did you mean shortcut?"),
        ("maze.txt", "cannot read maze.txt"),
        (["S..", ".ZG"], "your map, line 2, column 2: unknown letter 'Z'"),
        (["S..", "", "..G"], "row 2 of your map is empty"),
        (["Maze", "S..G"], "no title"),
        (["S."] * 10_000, "too large"),
        ([], "the map is empty"),
        (None, "of type NoneType"),
    ],
)
def test_a_bad_world_is_explained(given, message):
    with pytest.raises(BadInput) as problem:
        tui_rl.solve(given)
    assert message in str(problem.value)


def test_a_map_shows_each_value_and_arrow_in_its_cell():
    drawn = tui_rl.solve(["S.#", "#.#", "G.#"]).plot(given := axes())
    assert drawn is given
    numbers = {(x, round(y)): text for (x, y), text in texts(drawn).items() if "−" in text}
    assert numbers == {(0, 0): "−4.00", (1, 0): "−3.00", (1, 1): "−2.00", (1, 2): "−1.00"}
    arrows = {}
    for collection in filter(lambda each: isinstance(each, PolyCollection), drawn.collections):
        for path in collection.get_paths():
            tail, tip = path.vertices[[0, 6]].mean(axis=0), path.vertices[3]
            arrows[tuple(np.round((tail + tip) / 2))] = tuple(np.sign(np.round(tip - tail, 6)))
    assert arrows == {(0, 0): (1, 0), (1, 0): (0, 1), (1, 1): (0, 1), (1, 2): (-1, 0)}
    assert drawn.yaxis_inverted()


def test_taxi_shows_the_trip_of_its_start():
    start = gymnasium.make(load_world("gym:Taxi").name).unwrapped.encode(2, 2, 2, 3)  # Y to B
    exact = tui_rl.solve("gym:Taxi")
    drawn = exact.plot(axes(), start=start)
    words = {text: (x, round(y)) for (x, y), text in texts(drawn).items()}
    assert (words["pick up"], words["drop off"], words["20.0"]) == ((0, 4), (9, 4), (9, 4))
    with pytest.raises(BadInput, match="no episode starts in state 0"):
        exact.plot(axes(), start=0)


def test_a_walk_is_drawn_beside_its_exact_values():
    run = tui_rl.train("sarsa", "random-walk", episodes=30)
    exact, learned = run.plot(axes()).lines
    assert exact.get_ydata() == pytest.approx(np.arange(1, 6) / 6)
    assert learned.get_ydata().tolist() == run.q[run.world.stands, 0].tolist()


def test_a_chart_is_drawn_in_its_own_units_and_keeps_the_extremes_of_a_long_curve():
    (outcome,) = study = tui_rl.study("sarsa", "tiny", runs=2, episodes=20_000)
    x, y = study.plot(axes()).lines[0].get_data()
    assert len(x) < 2_100 and (x[0], x[-1]) == (1, 20_000)
    assert y.tolist() == outcome.mean_return[x.astype(int) - 1].tolist()
    assert (y.min(), y.max()) == (outcome.mean_return.min(), outcome.mean_return.max())


def test_a_chart_follows_a_range_that_its_user_sets():
    drawn = tui_rl.study("sarsa", "cliff", runs=2, episodes=300).plot(axes())
    assert any("cut off" in text for text in texts(drawn).values())
    drawn.set(xlim=(0, 10), ylim=(-5000, 0))
    assert {"−5,000", "0"} <= {label.get_text() for label in drawn.get_yticklabels()}
    assert 4 in drawn.get_xticks()
    assert not any("cut off" in text for text in texts(drawn).values())


@pytest.mark.parametrize("world", ["tiny", pytest.param("random-walk", marks=pytest.mark.slow)])
def test_a_study_prints_the_command_lines_table(command, shown, world):
    study = tui_rl.study(["sarsa", "q-learning"], world, runs=4, episodes=20)
    _, out, _ = command(
        "study", "sarsa", "q-learning", "--world", world, "--runs=4", "--episodes=20"
    )
    table = str(study).split("\n", 1)[1]
    assert " ".join(out.split()).endswith(" ".join(table.split()))
    rows = shown(study)[1].rows
    assert len(rows) == (3 if world == "tiny" else 6)
    assert all(" ".join(row[1:]) in " ".join(table.split()) for row in rows)


def test_records_make_a_data_frame():
    study = tui_rl.study("sarsa", "tiny", alpha=[0.1, 0.5], runs=3, episodes=7)
    frame = pd.DataFrame(study.records())
    assert frame[frame.alpha == 0.5].y.tolist() == study[1].mean_return.tolist()
    assert frame.x.tolist() == [*range(1, 8)] * 2
    sweep = tui_rl.study("sarsa", "tiny", alpha=[0.1, 0.5], x="alpha", runs=3, episodes=7)
    assert pd.DataFrame(sweep.records()).x.tolist() == [0.1, 0.5]


def test_users_text_stays_text(shown):
    """Matplotlib would fail on these names if it read them as mathematics."""
    _, page = shown(tui_rl.solve(HOSTILE_WORLD))
    assert "$a^$" in page.text
    shown(tui_rl.train("sarsa", HOSTILE_WORLD, episodes=5))
    study = tui_rl.study("sarsa", HOSTILE_WORLD, runs=2, episodes=5, measure="action:<i>@$a^$")
    _, page = shown(study)
    assert "takes <i> in $a^$" in page.text and page.tags.isdisjoint("bi")


@pytest.mark.parametrize(("style", "ground"), [("default", 255), ("dark_background", 0)])
def test_a_picture_has_its_own_ground(shown, style, ground):
    with matplotlib.style.context([style, {"savefig.transparent": True}]):
        picture, page = shown(run := tui_rl.train("sarsa", "tiny", episodes=1))
    assert picture.getpixel((0, 0)) == (ground, ground, ground, 255)
    assert page.rows[1][1] == f"{run.returns[0]:.3f}"


@pytest.mark.slow
def test_every_kind_and_size_of_result_is_shown_within_bounds(shown):
    large = ["S" + "." * 199, *["." * 200] * 198, "." * 199 + "G"]
    worlds = ("max-bias", "blocking-maze", "random-walk-19", "gym:Taxi", "gym:CliffWalking", large)
    for world in (*worlds, large[0][:-1] + "G", list("S.G")):
        assert shown(tui_rl.train("sarsa", world, episodes=3))[1].rows
        assert shown(tui_rl.solve(world))[1].rows
    assert shown(tui_rl.train("sarsa", "tiny", episodes=500_000))[1].rows
    assert "details" in shown(tui_rl.book("figure-7.2", runs=1))[1].tags
    diverged = tui_rl.train(
        "sarsa-lambda", "random-walk-19", alpha=1, lambda_=1, traces="accumulating"
    )
    assert diverged.diverged and shown(diverged)
    assert any("diverged" in text for text in texts(diverged.plot(axes())).values())


def test_an_animation_ends_on_the_run_and_is_saved(tmp_path, monkeypatch):
    from tui_rl.notebook import animation

    pictures, draw = [], animation.draw_values
    monkeypatch.setattr(
        animation, "draw_values", lambda *given: pictures.append(given[1]) or draw(*given)
    )
    run = tui_rl.train("sarsa", "tiny", episodes=3, seed=4)
    film = run.animation()
    assert film.episodes == (1, 2, 3) and (pictures[-1].q == run.q).all()
    assert (pictures[-3].q == tui_rl.train("sarsa", "tiny", episodes=1, seed=4).q).all()
    film.save(tmp_path / "run.gif")
    with Image.open(tmp_path / "run.gif") as saved:
        assert saved.n_frames == 3 and saved.convert("RGB").getpixel((0, 0)) == (255, 255, 255)
    with pytest.raises(BadInput, match=r"ends in \.gif"):
        film.save(tmp_path / "run.mp4")


def test_results_load_no_library_for_drawing_until_they_are_drawn():
    code = "import sys, tui_rl; tui_rl.study, str(tui_rl.solve(['SG']));"
    code += "print({'textual', 'matplotlib', 'IPython'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_the_example_is_saved_without_outputs():
    assert not any(cell.get("outputs") for cell in json.loads(EXAMPLE.read_bytes())["cells"])


@pytest.mark.slow
def test_the_example_runs_in_a_real_kernel(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    monkeypatch.delenv("MPLBACKEND", raising=False)
    notebook = nbformat.read(EXAMPLE, 4)
    corrected = notebook.cells[-1].source.replace(
        "np.max(Q[next_state])", "Q[next_state, next_action]"
    )
    more = (corrected, "assert not Q.any()", "run.plot()")
    notebook.cells += map(nbformat.v4.new_code_cell, more)
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()

    outputs = [cell.outputs for cell in notebook.cells if cell.cell_type == "code"]
    pictures = [sum("image/png" in each.get("data", ()) for each in cell) for cell in outputs]
    assert pictures == [1, 0, 1, 0, 1, 0, 0, 0, 0, 1]
    assert "data:image/gif" in outputs[1][0].data["text/html"]
    faulty, right = ("".join(each.text for each in cell) for cell in outputs[6:8])
    assert "max-target" in faulty and "this cell, line 8" in faulty
    assert "✓ ok" in right
