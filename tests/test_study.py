import csv
import json
import subprocess
import sys

import numpy as np
import pytest
from scipy import stats

import tui_rl
from tests.support import reference
from tests.support.app import User, in_app
from tests.support.runs import moment_at, read_log, simulate
from tui_rl.studies import blocks
from tui_rl.studies.outcome import estimate
from tui_rl.ui.screens.base import Setup
from tui_rl.ui.screens.study import StudyScreen


@pytest.mark.parametrize("row", reference.CURVES, ids=lambda row: f"{row[0]}-{row[1]}")
def test_learning_curves_match_a_separate_simulator(row):
    world, agent, episodes, first, first_sd, last, last_sd = row
    (outcome,) = tui_rl.study(agent, world, runs=500, episodes=episodes)
    for ours, mean, sd in ((outcome.early, first, first_sd), (outcome.late, last, last_sd)):
        error = np.sqrt(ours.var(ddof=1) / len(ours) + sd**2 / reference.RUNS)
        assert abs(ours.mean() - mean) < 4 * error


def test_threads_and_interruptions_change_no_bit(monkeypatch):
    def numbers(threads):
        outcomes = tui_rl.study(
            world="windy", runs=31, episodes=700, gamma=0.99, smoothing=9, threads=threads
        )
        return [(each.mean_return.tobytes(), each.smoothed_margin.tobytes()) for each in outcomes]

    alone = numbers(1)
    monkeypatch.setattr(blocks, "_FIRST_TURNS", 1001)
    assert numbers(2) == alone == numbers(7)


@pytest.mark.parametrize("agent", ["sarsa", "q-learning", "expected-sarsa", "nstep", "nstep:n=inf"])
def test_run_k_is_the_seed_that_watch_replays(agent):
    world = tui_rl.load_world("shortcut", max_steps=500)
    (outcome,) = tui_rl.study(agent, world, runs=5, episodes=4000, seed=40, smoothing=20)
    returns = []
    for k in range(5):
        run = simulate(agent, world, 40 + k)
        trained = tui_rl.train(agent, world, seed=40 + k, episodes=4000)
        steps, _ = read_log(run, min(trained.steps, 50_000))
        ended = steps["episode_return"][steps["terminated"] | steps["truncated"]]
        assert ended.tolist() == trained.returns[: len(ended)].tolist()
        assert moment_at(run, trained.steps).q.tobytes() == trained.q.tobytes()
        assert outcome.policies[k].tolist() == trained.policy.tolist()
        returns.append(trained.returns)
    np.testing.assert_allclose(outcome.mean_return, np.mean(returns, axis=0))
    t = stats.t.ppf(0.975, 4)
    np.testing.assert_allclose(outcome.margin, 5 * t * stats.sem(returns), atol=1e-9)
    window = np.average(np.array(returns)[:, 89:110], axis=1, weights=[1, *[2] * 19, 1])
    assert (outcome.smoothed[99], outcome.smoothed_margin[99]) == pytest.approx(
        (window.mean(), 5 * t * stats.sem(window))
    )
    assert estimate(outcome.overall).margin == pytest.approx(
        5 * t * stats.sem(np.mean(returns, axis=1))
    )


def test_greedy_figures():
    settled, unlearned = tui_rl.study("expected-sarsa", alpha=[0.5, 0], runs=4, episodes=900)
    assert settled.greedy.steps.tolist() == [14, 21]
    assert (settled.greedy.failing, settled.greedy.gap) == pytest.approx((0, (2 + 14) / 2))
    assert unlearned.greedy.failing == 1


def test_the_command_prints_and_writes(command, tmp_path):
    options = (
        "study",
        "sarsa",
        "--alpha",
        "0.1,0.9",
        "nstep:n=inf,alpha=0.5",
        "--world",
        "tiny",
        "--runs",
        3,
    )
    rows = json.loads(
        command(*options, "--json", "--csv", tmp_path / "c.csv", "--plot", tmp_path / "p.SVG")[1]
    )
    assert [(row["agent"], row["alpha"], row["n"], row["runs"]) for row in rows] == [
        ("sarsa", 0.1, None, 3),
        ("sarsa", 0.9, None, 3),
        ("n-step-sarsa", 0.5, "inf", 3),
    ]
    assert rows[0]["steps"] == sum(tui_rl.train("sarsa", "tiny", seed=k).steps for k in range(3))
    with open(tmp_path / "c.csv", encoding="utf-8-sig") as file:
        assert [float(row["mean_return"]) for row in csv.DictReader(file)] == [
            x for row in rows for x in row["mean_return"]
        ]
    assert "<svg" in (tmp_path / "p.SVG").read_text("utf-8")
    out = command(*options)[1]
    assert "SARSA α 0.9" in out and f"{rows[1]['overall']['mean']:.3f} ±" in out
    assert (
        json.loads(command("study", "--runs", 1, "--episodes", 1, "--json")[1])[0]["late"]["ci95"]
        is None
    )


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (("--runs", "1e9"), "4 × 1,000,000,000 runs × 1,000 episodes"),
        (("--runs", 1, "--episodes", "1e8"), "GB"),
        (("--plot", "x.bmp"), ".png, .svg, .pdf"),
        (("--csv", "no/such/folder.csv"), "its folder does not exist"),
    ],
)
def test_refusals_come_before_the_work(refusal, options, words):
    assert words in refusal("study", *options)


def test_the_report(command, refusal, tmp_path):
    (tmp_path / "sarsa.png").write_text("mine")
    assert "sarsa.png" in refusal("report", tmp_path)
    assert command("report", tmp_path / "new", "--runs", 20)[0] == 0
    page = (tmp_path / "new" / "report.md").read_text("utf-8")
    written = {path.name for path in (tmp_path / "new").glob("[!.]*")} - {"report.md"}
    assert all(f"]({name})" in page for name in written) and len(written) == 21
    assert page.count(" ±") == 3 * 17
    assert float(page.strip(" |\n").split("| ")[-1]) == pytest.approx(0.988, abs=0.001)


def test_the_python_names_load_no_textual_or_matplotlib():
    code = "import sys, tui_rl; print(tui_rl.solve(), {'textual', 'matplotlib'} & {*sys.modules})"
    out = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert out == "<Exact: starts [26, 110], returns [-12.0, -7.0]> set()\n"


def test_python_refuses_bad_settings_by_name():
    with pytest.raises(tui_rl.BadInput, match="alpha must be a number from 0 to 1"):
        tui_rl.train(alpha=2)
    assert tui_rl.train("q-learning").paths == {(2, 2): "12 steps", (9, 2): "7 steps"}


@in_app
async def test_the_study_screen():
    world = tui_rl.load_world("cliff")
    async with User(StudyScreen.fresh(Setup(world, 0))) as user:
        assert "100 runs, smoothed over 20, ± standard error" in user.text
        (faster,) = tui_rl.study("q-learning", world, alpha=0.7)
        assert f"{faster.late.mean():.1f}" in await user.press("]")
        await user.press("down", "enter")
        assert f"seed {faster.overall.argmin()}" in await user.press("3")
        assert user.screen.moment.returns.buckets["total"].mean() == pytest.approx(
            faster.overall.min()
        )
        assert "last 100 episodes" in await user.press("escape", ";", "ctrl+l")
        await user.press(";", "a")
        assert "up to 12 curves" in await user.type("sarsa:alpha=.1,.2,.3,.4,gamma=.7,.8,.9,1")
        assert "α varies" in await user.type("sarsa:alpha=0.1,0.9")
        assert "Tiny" in await user.press("w", "4")
        assert "100 runs, smoothed over 20" in user.text and "episodes 300" in user.text


@in_app
async def test_the_study_screen_exports_what_the_command_does(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with User(StudyScreen.fresh(Setup(tui_rl.load_world("tiny"), 0))) as user:
        assert "Wrote study.csv" in await user.press("ctrl+x", "2", "enter")
        await user.press("ctrl+x", "1")
        assert ".png, .svg, .pdf" in await user.type("curves.doc")
        await user.press("ctrl+x", "1", "enter")
    command("study", "--world", "tiny", "--csv", "printed.csv")
    assert (tmp_path / "study.csv").read_bytes() == (tmp_path / "printed.csv").read_bytes()
    assert (tmp_path / "study.png").read_bytes().startswith(b"\x89PNG")
