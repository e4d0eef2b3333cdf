"""`tui-rl check` as a command: its reports, its limits, and the debugger on a recording."""

import csv
import json
from pathlib import Path
from threading import Event

import pytest

from tests.support.app import User, in_app
from tests.support.corpus import NO_FLUSH, RESET, write_submission
from tests.support.runs import moment_at
from tui_rl.check.gathering.finding import Submission
from tui_rl.check.recording import Recording
from tui_rl.check.submission import Request, check
from tui_rl.cli.check import EXAMPLE
from tui_rl.runs.clocks import BY_EPISODE, Place
from tui_rl.runs.conditions import Condition
from tui_rl.runs.session import Session
from tui_rl.runs.simulation import Simulation
from tui_rl.ui.screens.race import RaceScreen
from tui_rl.ui.screens.watch import WatchScreen

GYMNASIUM = """
import gymnasium as gym, numpy as np
from collections import defaultdict

def {name}(env, episodes=500, lr=0.5, discount=0.9):
    table = defaultdict(lambda: np.zeros(4))
    for _ in range(episodes):
        s, _ = env.reset()
        while True:
            a = env.action_space.sample() if np.random.rand() < 0.1 else int(table[s].argmax())
            s2, r, ended, cut, _ = env.step(a)
            table[s][a] += lr * (r + discount * table[s2].max() * (not ({stop})) - table[s][a])
            s = s2
            if ended or cut:
                break

{name}(gym.make("CliffWalking-v1", max_episode_steps=150))
"""
CORRIDOR = """
class ShortcutEnvironment:
    at = 0
    def reset(self): self.at = 0
    def state(self): return self.at
    def done(self): return self.at == 5
    def state_size(self): return 6
    def action_size(self): return 4
    def step(self, action):
        self.at = max(0, self.at + [-1, 0, 0, 1][action])
        return -1
"""
HOOKED = """
import random
from tui_rl import check_step
q = [[0.0, 0.0] for _ in range(6)]
for _ in range(900):
    s = 0
    while s < 5:
        a = random.randrange(2)
        t = max(0, s + 2 * a - 1)
        check_step(q, s, a, -1, t, t == 5, rule="q-learning", alpha=0.2, gamma=0.9)
        q[s][a] += 0.2 * (-1 + 0.9 * {pick}(q[t]) - q[s][a])
        s = t
"""


@pytest.fixture
def verdicts(command):
    def run(*arguments):
        status, out, _ = command("check", "--json", *arguments)
        rows = json.loads(out)
        assert status == any(row["verdict"] == "mistake" for row in rows)
        return [(row["verdict"], *(each["kind"] for each in row["findings"])) for row in rows]

    return run


def test_the_example_shows_both_sums_and_the_line_every_time(command):
    status, out, _ = command("check", "--example")
    assert (
        status == 1 and "✓ ok        QLearningAgent" in out and "That is Q-learning's rule" in out
    )
    (finding,) = json.loads(command("check", EXAMPLE, "--json", "--class", "sarsaagent")[1])[0][
        "findings"
    ]
    assert "np.max(self.Q[next_state])" in EXAMPLE.read_text().split("\n")[finding["line"] - 1]
    unwrapped = " ".join(out.split())
    assert finding["textbook"] in unwrapped and finding["theirs"] in unwrapped
    _, working, result = finding["textbook"].replace("×", "*").split(" = ")
    assert eval(working) == pytest.approx(float(result))


@pytest.mark.parametrize(
    ("edit", "expected", "line"),
    [
        (
            ("row = list(self.Q[state])", "while True:\n            sorted(range(9999))"),
            ("unchecked", "endless-loop"),
            12,
        ),
        (("row = list(self.Q[state])", "row = (1 +"), ("mistake", "syntax-error"), 12),
        (
            ("row = list(self.Q[state])", "import no_such_thing"),
            ("unchecked", "missing-import"),
            12,
        ),
        (("old = self.Q", "np.ones(10**10); old = self.Q"), ("unchecked", "out-of-memory"), 20),
        (("old = self.Q", "import os; os._exit(3); old = self.Q"), ("unchecked", "not-run"), None),
    ],
)
def test_code_that_cannot_run_gets_its_own_message(tmp_path, edit, expected, line):
    write_submission(tmp_path, "train", [("QLearning", [edit])])
    (verdict,) = check(Submission.at(tmp_path), Request(), Event())
    assert (verdict.verdict, verdict.findings[0].kind, verdict.findings[0].line) == (
        *expected,
        line,
    )


def test_an_unfilled_template(verdicts, tmp_path):
    (tmp_path / "agents.py").write_text(
        "class SARSAAgent:\n"
        "    def select_action(self, state):\n        return None\n"
        "    def update(self, state, action, reward):\n        pass\n"
        "    def train(self, n_episodes):\n        return []\n"
    )
    assert verdicts(tmp_path) == [("unchecked", "unfilled-template")]


def test_a_class_with_no_training_run_is_driven_and_says_so(command, tmp_path):
    write_submission(
        tmp_path, "experiment", [("SARSA", [RESET]), ("SARSA", [("row[next_action]", "max(row)")])]
    )
    (tmp_path / "ShortCutExperiment.py").unlink()
    (tmp_path / "unrelated.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    right, wrong = json.loads(command("check", "--json", tmp_path / "ShortCutAgents.py")[1])
    assert right["verdict"] == "ok" and "loop, which was not seen" in " ".join(right["not_checked"])
    assert [finding["kind"] for finding in wrong["findings"]] == ["max-target"]
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("episodes", "expected"),
    [((3, 3, 3), ("ok",)), ((1, 500), ("ok",)), ((1, 1, 1, 1), ("unchecked", "too-little-seen"))],
)
def test_a_fresh_table_between_runs_is_no_mistake(verdicts, tmp_path, episodes, expected):
    write_submission(tmp_path, "experiment", [("SARSA", [])])
    script = tmp_path / "ShortCutExperiment.py"
    script.write_text(
        script.read_text().split("for n in")[0] + "agent = SARSAAgent0(4, 144)\n"
        f"for count in {episodes}:\n"
        "    agent.q_table.fill(0)\n"
        "    run_SARSAAgent0(agent, ShortcutEnvironment(), count)\n"
    )
    assert verdicts(tmp_path) == [expected]


def test_a_schedule_is_no_mistake_but_a_fixed_factor_is(verdicts, tmp_path):
    counted = [("self.Q =", "self.k = 0; self.Q ="), ("    pass", "    agent.k += 1")]
    hidden = ("self.alpha * (", "self.alpha * 0.9**self.k * (")
    halved = ("self.alpha * (", "self.alpha * 0.47 * (")
    write_submission(tmp_path, "train", [("SARSA", [*counted, hidden]), ("SARSA", [halved])])
    assert verdicts(tmp_path) == [("ok",), ("mistake", "wrong-setting")]


def test_settings_swapped_in_the_constructor(tmp_path):
    write_submission(tmp_path, "train", [("SARSA", [("= epsilon, alpha,", "= alpha, epsilon,")])])
    (found,) = check(Submission.at(tmp_path), Request(), Event())[0].findings
    assert (found.kind, found.textbook) == ("wrong-setting", "alpha = 0.3")
    assert "α 0.15" in found.theirs


def test_a_class_is_driven_in_its_own_copy_of_the_environment(verdicts, tmp_path):
    write_submission(tmp_path, "experiment", [("SARSA", [("row[next_action]", "max(row)")])])
    (tmp_path / "ShortCutExperiment.py").unlink()
    (tmp_path / "ShortCutEnvironment.py").write_text(CORRIDOR)
    assert verdicts(tmp_path) == [("mistake", "max-target")]


def test_the_numbers_in_a_prompt_are_tried(command, tmp_path):
    write_submission(tmp_path, "experiment", [("SARSA", [])])
    (tmp_path / "ShortCutEnvironment.py").write_text(CORRIDOR)
    script = tmp_path / "ShortCutExperiment.py"
    script.write_text(
        script.read_text().split("for n in")[0]
        + "episodes = [0, 0, 200][int(input('1) no 2) yes'))]\n"
        "run_SARSAAgent0(SARSAAgent0(4, 144, alpha=0.25), ShortcutEnvironment(), episodes)\n"
    )
    assert "α 0.25" in command("check", tmp_path)[1]


def test_a_train_that_takes_no_step_is_pointed_out(command, tmp_path):
    write_submission(tmp_path, "train", [("SARSA", [("not env.done():", "not env.done:")])])
    assert "returned without taking a step" in command("check", tmp_path)[1]


def test_the_debugger_opens_where_the_report_says(tmp_path):
    write_submission(tmp_path, "train", [("SARSA", [("row[next_action]", "max(row)")])])
    plain, opened = (
        check(Submission.at(tmp_path), Request(replay=each), Event())[0] for each in (False, True)
    )
    assert plain.findings == opened.findings
    assert min(dict(opened.replay["remarks"])) == plain.findings[0].step


def test_a_named_function_and_a_stated_rule(verdicts, tmp_path):
    write_submission(tmp_path, "experiment", [("SARSA", [])])
    options = (tmp_path, "--run", "ShortCutExperiment.py:run_SARSAAgent0", "--rule")
    assert verdicts(*options, "sarsa") == [("ok",)]
    assert verdicts(*options, "q-learning") == [("mistake", "sarsa-target")]


def test_plain_functions_on_gymnasium(verdicts, tmp_path):
    right, wrong = (
        GYMNASIUM.format(name=f"q_learning_{k}", stop=stop)
        for k, stop in enumerate(("ended", "ended or cut"))
    )
    (tmp_path / "cliff.py").write_text(right + wrong)
    assert verdicts(tmp_path / "cliff.py") == [("ok",), ("mistake", "truncation-as-termination")]


@pytest.mark.parametrize(
    ("pick", "expected"), [("max", ("ok",)), ("min", ("mistake", "min-for-max"))]
)
def test_the_hook(verdicts, tmp_path, pick, expected):
    (tmp_path / "chain.py").write_text(HOOKED.format(pick=pick))
    assert verdicts(tmp_path / "chain.py") == [expected]


def test_a_class_of_submissions_is_summed_up_and_left_as_it_was(command, tmp_path):
    folder = tmp_path / "class"
    write_submission(folder / "=ann", "experiment", [("QLearning", [])])
    write_submission(folder / "bo" / "src", "experiment", [("QLearning", [RESET])])
    (folder / "results").mkdir()
    (folder / "results" / "keep.txt").write_text("their experiment deletes ../results")
    before = {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}
    status, out, _ = command("check", folder, "--csv", tmp_path / "marks.csv")
    assert status == 1 and "1 ok, 1 mistake, 1 unchecked" in out
    assert {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")} == before
    with open(tmp_path / "marks.csv", encoding="utf-8-sig") as file:
        rows = [(Path(row["submission"]).name, row["kind"]) for row in csv.DictReader(file)]
    assert rows == [("=ann", ""), ("bo", "reset-as-state"), ("results", "not-run")]


def test_bad_paths(refusal, tmp_path):
    (tmp_path / "work.pdf").write_text("{}")
    assert "not a Python file" in refusal("check", tmp_path / "work.pdf")
    assert "there is no file or folder" in refusal("check", tmp_path / "missing")


@in_app
async def test_a_recording_in_the_debugger_and_in_a_race(tmp_path):
    write_submission(tmp_path, "train", [("nStepSARSA", [RESET, NO_FLUSH])])
    (verdict,) = check(Submission.at(tmp_path), Request(replay=True), Event())
    theirs, (first, second) = Recording("mine", verdict.replay), verdict.findings
    final = {(state, action): new for _, state, action, _, new, *_ in verdict.replay["writes"]}
    q = moment_at(theirs, theirs.length).q
    assert all(q[pair] == value for pair, value in final.items())

    session = Session([theirs], 0, theirs.episodes)
    session.breakpoints = [Condition("wrong")]
    async with User(WatchScreen(session, place=Place(0, min(theirs.remarks)))) as user:
        at_first = user.text
        assert first.textbook in at_first and first.theirs in at_first
        assert f"step {second.step:,} ✕" in await user.press("n") and "no update" in user.text
        assert first.textbook in await user.press("N")
        assert "G = -1 + 0.98×-1" in await user.press(".")
        assert "Why is" in await user.press("end", "y")
        assert "cannot be changed" in await user.press("]")
    lanes = [theirs, Simulation(theirs.world, theirs.agent, 0)]
    async with User(RaceScreen(Session(lanes, 0, theirs.episodes, BY_EPISODE))) as user:
        assert "mine" in await user.press("end", ".", "e", ">", ",", "U", "@", "end", ".")
        assert user.screen.session.moments[0].step == theirs.length
