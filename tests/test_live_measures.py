"""The measures of the watch chart and the race, against sums made from `trace`."""

import json
from dataclasses import replace

import numpy as np
import pytest

from tests.support.app import User, in_app
from tests.support.runs import moment_at, session_of, simulate, world_of
from tui_rl.agents.specs import read_agent
from tui_rl.cli import main
from tui_rl.runs import race
from tui_rl.runs.clocks import BY_EPISODE
from tui_rl.runs.jobs import finish
from tui_rl.runs.other_seeds import Trial, try_seeds
from tui_rl.runs.recipe import Recipe
from tui_rl.runs.runfile import load_run, save_run
from tui_rl.runs.timeline import Fork
from tui_rl.studies.measures import MEASURES
from tui_rl.ui.screens.race import RaceScreen
from tui_rl.ui.screens.watch import WatchScreen


def walk_values(gamma):
    """Bellman's equations for the five states, of which only the right end pays."""
    moves = (np.eye(5, k=1) + np.eye(5, k=-1)) / 2
    return np.linalg.solve(np.eye(5) - gamma * moves, [0, 0, 0, 0, 0.5])


def traced(capsys, world, steps, *options, gamma_at=lambda step: 1.0):
    """The last step of each episode, and its measure."""
    main(["trace", "q-learning", "--world", world, "--steps", str(steps), *options])
    values, episode, found = np.full(5, 0.5), [], []
    for row in map(json.loads, capsys.readouterr().out.splitlines()):
        episode.append(row)
        for update in row["updates"] if world == "random-walk" else ():
            values[update["state"]] = update["new"]
        if row["terminated"] or row["truncated"]:
            errors = values - walk_values(gamma_at(row["step"]))
            measures = {
                "shortcut": sum(each["reward"] for each in episode),
                "dyna-maze": len(episode),
                "frozen-lake": row["reward"] > 0,
                "random-walk": np.sqrt(np.mean(errors**2)),
                "max-bias": sum((each["state"], each["action"]) == (0, 0) for each in episode),
            }
            found.append((row["step"], measures[world]))
            episode = []
    return np.array(found, float).T


def assert_agrees(moment, ends, measures):
    wanted, returns = measures[ends <= moment.step], moment.returns
    size = returns.bucket_size
    means = [wanted[first : first + size].mean() for first in range(0, len(wanted), size)]
    assert returns.means == pytest.approx(means)
    assert returns.measured_mean == pytest.approx(wanted.mean())
    assert returns.rolling_mean == pytest.approx(wanted[-20:].mean())


@pytest.mark.parametrize(
    "world", ["shortcut", "dyna-maze", "frozen-lake", "random-walk", "max-bias"]
)
def test_each_worlds_measure_is_right_after_seeking_and_stepping_back(capsys, world):
    ends, measures = traced(capsys, world, 6000)
    assert len(set(measures)) > 1
    run = simulate("q-learning", world)
    for step in (6000, 5999, int(ends[1]), int(ends[1]) - 1, int(ends[-2]) + 1):
        assert_agrees(moment_at(run, step), ends, measures)


def test_after_a_fork_the_error_is_against_the_new_discount_also_in_a_saved_run(capsys, tmp_path):
    options = ("--fork", "200:gamma=0.5")
    ends, measures = traced(
        capsys, "random-walk", 600, *options, gamma_at=lambda step: 0.5 if step > 200 else 1.0
    )
    session = session_of("q-learning", world="random-walk")
    finish(session.step(600))
    (run,) = session.lanes
    forked = run.forked(Fork(200, run.agent.changed({"gamma": 0.5})))
    finish(session.go(session.place, [forked]))
    save_run(tmp_path / "run", Recipe.of(session))
    opened = load_run(tmp_path / "run").session()
    for step in (600, 150, 230):
        assert_agrees(moment_at(forked, step), ends, measures)
        assert_agrees(moment_at(opened.lanes[0], step), ends, measures)


def test_other_seeds_are_compared_by_the_same_measure(capsys):
    world = world_of("random-walk")
    spread = try_seeds(Trial(world, read_agent("q-learning", world), 3, 10, 20))
    _, measures = traced(capsys, "random-walk", 300, "--seed", "5")
    assert spread.overall[2] == pytest.approx(measures[:10].mean())


@pytest.mark.parametrize(
    ("figures", "better", "leads"),
    [
        ([3, 1, 2], -1, [False, True, False]),
        ([3, 3, 2], 1, [True, True, False]),
        ([2, 2, 2], 1, [False, False, False]),
        ([np.nan, 9, np.inf], -1, [False, True, False]),
        ([np.nan, np.nan], 1, [False, False]),
    ],
)
def test_who_leads(figures, better, leads):
    assert race.leaders(race.merits(np.array(figures, float), better)).tolist() == leads


def racing(world, *agents, episode=40):
    session = session_of(*agents, world=world, clock=BY_EPISODE)
    finish(session.to_episode(episode))
    return User(RaceScreen(session))


def standings(user):
    """The learning half and the greedy half of each row."""
    return [row.split("│")[1:3] for row in user.text.split("\n")[20:22]]


@in_app
async def test_the_fewest_steps_get_the_star_and_neither_side_of_max_bias_does():
    async with racing("dyna-maze", "q-learning", "dyna-q") as user:
        (first, _), (second, _) = standings(user)
        assert "Dyna-Q" in first and "★" in first and "★" not in second
    async with racing("max-bias", "q-learning", "double-q-learning") as user:
        assert not any("★" in learning for learning, _ in standings(user))
    async with racing("random-walk", "sarsa:alpha=0.1", "sarsa:alpha=0.9") as user:
        assert "".join(map("".join, standings(user))).count("★") == 1


@pytest.mark.parametrize("name", MEASURES)
@in_app
async def test_a_world_may_name_any_measure(name):
    world = world_of("tiny")
    world = replace(world, defaults=replace(world.defaults, measure=name))
    is_shown = name in ("sum-of-rewards", "steps", "goal-share", "rms-error")
    async with User(WatchScreen(session_of(world=world))) as user:
        assert (f"not {name}" in await user.press("e", "e")) != is_shown
        assert user.screen.moment.returns.measure.name == (name if is_shown else "sum-of-rewards")
    async with racing(world, "sarsa", "q-learning") as user:
        assert (f"not {name}" in await user.press(";")) != is_shown


@in_app
async def test_the_early_plunge_is_cut_off_until_the_scale_is_compressed():
    async with racing("shortcut", "sarsa", "q-learning", episode=60) as user:
        assert "↓ cut off" in await user.press(";")
        text = await user.press("Z")
        assert "compressed scale" in text and "↓ cut off" not in text
