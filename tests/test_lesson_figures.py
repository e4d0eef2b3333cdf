"""The figures that lessons quote, against values worked out by hand or by plain arithmetic."""

import math

import pytest

import tui_rl
from tui_rl.errors import BadInput
from tui_rl.lessons.figures import FIGURES, Reading
from tui_rl.lessons.reader import read_lesson
from tui_rl.runs.expressions import Expression

ROW = 'world = { map = ["S..G"], rewards = { step = 0, goal = 1 }, defaults = { gamma = 0.9 } }'
STUDY = 'version = 1\nworld = "random-walk"\nagents = ["td"]\nruns = 3\nepisodes = 4'


@pytest.fixture
def figures(tmp_path):
    """Takes a scene's keys, and returns a function that evaluates an expression there."""

    def of_scene(*keys):
        (tmp_path / "study.toml").write_text(STUDY)
        lines = ["version = 2", "[[page]]", 'title = "Title"', 'text = "Text"', *keys]
        (tmp_path / "lesson.toml").write_text("\n".join(lines))
        reading = Reading(read_lesson(tmp_path / "lesson.toml").pages[0].scene)
        return lambda text: float(Expression(text, FIGURES)(reading))

    return of_scene


def test_the_error_of_a_random_walk_after_one_episode(figures):
    figure = figures('world = "random-walk"', 'agents = ["td"]', "episode = 1")
    # Either A has gone from 0.5 to 0.45, or E to 0.55. The true values are 1/6 to 5/6.
    errors = [0.45 - 1 / 6, 1 / 6, 0, 1 / 6, 1 / 3]
    assert figure("error(1)") == pytest.approx(math.sqrt(sum(each**2 for each in errors) / 5))
    assert figure("learned(1)") == figure("changed") == 1
    assert figure("exact_value(1, 0, 0, 3)") == pytest.approx(4 / 6)
    assert figure("length(1)") == figure("step")


def test_the_changes_that_traces_make(figures):
    figure = figures(ROW, 'agents = ["sarsa-lambda:alpha=0.5,lambda=0.5"]', "episode = 1")
    assert figure("change(1)") == figure("v(1, 0, 2)") == 0.5
    assert figure("change(2)") == pytest.approx(0.5 * 0.9 * 0.5)
    assert figure("mean_q(1, 0, 0)") > 0
    assert figure("visited(1)") == 3
    assert figure("lambda_") == 0.5


def test_chances_follow_the_decayed_epsilon(figures):
    figure = figures(ROW, 'agents = ["q-learning:epsilon=0.8,epsilon_decay=0.5"]', "episode = 1")
    assert figure("epsilon_now(1)") == 0.4
    assert figure("chance(1, 0, 2, right)") == pytest.approx(0.7)
    assert figure("chance(1, 0, 2, left)") == pytest.approx(0.1)


def test_the_value_that_a_target_read(figures):
    figure = figures(ROW, "episode = 3", 'until = "target > 0 and not terminated"')
    assert figure("future") == figure("next_value") > 0
    assert figure("future_action") == figure("next_action")


def test_the_chance_of_a_fall_counts_slips(figures):
    figure = figures('world = "frozen-lake"')
    assert figure("fall_chance(cell(1, 2), up)") == pytest.approx(2 / 3, abs=1e-6)
    assert figure("fall_chance(cell(0, 0), up)") == 0


def test_paths_are_measured_in_the_world_as_it_has_become(figures):
    assert figures('world = "shortcut-maze"', "step = 10")("exact_path(1, 0)") == 16
    assert figures('world = "shortcut-maze"', "step = 3001")("exact_path(1, 0)") == 10


def test_points_are_those_of_the_study(figures):
    figure = figures('study = "study.toml"')
    (line,) = tui_rl.study("td", world="random-walk", runs=3, episodes=4, measure="rms-error")
    assert figure("point(1, 3)") == pytest.approx(line.y[2])
    assert figure("average(1, 2, 4)") == pytest.approx(sum(line.y[1:]) / 3)
    assert figure("lowest_at(1)") == line.y.argmin() + 1
    assert figure("highest_at(1)") == line.y.argmax() + 1


@pytest.mark.parametrize(
    ("scene", "expression", "message"),
    [
        ('study = "study.toml"', "point(1, 5)", "curve 1 has no point at 5"),
        ('study = "study.toml"', "point(2, 1)", "there is no curve 2"),
        ("step = 1", "point(1, 1)", "the page shows none"),
        ("step = 1", "length(1)", "an episode that has ended"),
        ("step = 1", "change(2)", "there is no rank 2"),
        ("episode = 1", "error(1)", "whose measure is rms-error"),
    ],
)
def test_a_figure_that_the_scene_does_not_have_is_refused(figures, scene, expression, message):
    with pytest.raises(BadInput, match=message):
        figures(scene)(expression)
