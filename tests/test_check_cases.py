"""Programs in many styles get the verdicts that their labels state, however they are run."""

import ast
import json
import re
import venv
from functools import cache
from pathlib import Path
from threading import Event

import pytest

from tests.support.app import User, in_app
from tests.support.runs import moment_at
from tui_rl.check.child.explain.kinds import CAUSES
from tui_rl.check.gathering.finding import Submission
from tui_rl.check.recording import Recording
from tui_rl.check.submission import UNCONFIRMED, Request, check
from tui_rl.runs.clocks import BY_EPISODE
from tui_rl.runs.session import Session
from tui_rl.runs.simulation import Simulation
from tui_rl.ui.screens.race import RaceScreen
from tui_rl.ui.screens.watch import WatchScreen

CASES = Path(__file__).parent / "cases"
PROGRAMS = {path.stem: path for path in sorted((CASES / "programs").glob("*.py"))}
SOME = ["lake_argmax_for_max", "own_env_tiny", "own_env_tuple_states"]
SLOW = pytest.mark.slow
VARIED = [pytest.param(name, marks=[] if name in SOME else [SLOW]) for name in PROGRAMS]
ROOM = PROGRAMS["own_env_tuple_states"].read_text()
CLASSES = ("QLearningAgent", "SARSAAgent")
SAYS = {"lake_four_values": "five", "lake_reset_pair": "pair", "lake_stays_zero": "reward"}
DOUBLE_IN_A_LIST = """
import random
from collections import defaultdict

def step(state, move):
    following = max(0, state + move)
    return following, float(following == 5), following == 5

tables, epsilon = [defaultdict(float), defaultdict(float)], 0.1
for episode in range(500):
    s, done = 0, False
    while not done:
        a = max((-1, 1), key=lambda k: (tables[0][s, k] + tables[1][s, k], random.random()))
        if random.random() < epsilon:
            a = random.choice((-1, 1))
        t, r, done = step(s, a)
        one, other = random.sample(tables, 2)
        best = max((-1, 1), key=lambda k: one[t, k])
        one[s, a] += 0.2 * (r + 0.9 * other[t, best] - one[s, a])
        s = t
"""


@cache
def checked(path, **request):
    return check(Submission.at(path), Request(**request), Event())


def kinds(verdicts):
    return [(each.verdict, *(found.kind for found in each.findings)) for each in verdicts]


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_gets_its_stated_verdict(name):
    label, verdicts = PROGRAMS[name].read_text().split("\n")[0], checked(PROGRAMS[name])
    findings = [found for verdict in verdicts for found in verdict.findings]
    if label.startswith("# ok"):
        assert set(kinds(verdicts)) == {("ok",)}
        return
    assert "mistake" in [verdict.verdict for verdict in verdicts]
    (found,) = findings
    assert set(re.findall(r"[\w-]+", label)) & set(CAUSES) <= {found.kind}
    assert SAYS.get(name, "") in found.message


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("right_with_wrong_backup", []),
        ("wrong_with_right_backup", [("wrong_with_right_backup", "SARSAAgent", "max-target")]),
        ("class_with_a_script", [("bob", "SARSAAgent", "max-target")]),
        ("saves_to_home", []),
        ("reads_a_data_file", []),
        ("wipes_table_late", [("wipes_table_late", each, "table-reset") for each in CLASSES]),
    ],
)
def test_a_submission_gets_its_stated_verdict(command, tmp_path, monkeypatch, name, expected):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    rows = json.loads(command("check", "--json", CASES / "submissions" / name)[1])
    findings = [(row, found) for row in rows for found in row["findings"]]
    named = [(Path(row["submission"]).name, row["class"], found["kind"]) for row, found in findings]
    assert rows and named == expected
    assert all(row["verdict"] == ("mistake" if row["findings"] else "ok") for row in rows)
    assert all("episode 100" in found["theirs"] for _, found in findings if "wipes" in name)
    assert all(found["episode"] == 100 for _, found in findings if "wipes" in name)
    assert not (tmp_path / "rl").exists()


@pytest.mark.parametrize("name", VARIED)
def test_another_seed_gives_the_same_verdict(name):
    assert kinds(checked(PROGRAMS[name], seed=1)) == kinds(checked(PROGRAMS[name]))


@pytest.mark.parametrize("name", VARIED)
def test_renaming_the_variables_gives_the_same_verdict(name, tmp_path):
    tree = ast.parse(PROGRAMS[name].read_text())
    nodes = list(ast.walk(tree))
    variables = [node for node in nodes if isinstance(node, ast.Name)]
    parameters = [node for node in nodes if isinstance(node, ast.arg) and node.arg != "self"]
    names = {node.id for node in variables if isinstance(node.ctx, ast.Store)}
    names |= {node.arg for node in parameters}
    names -= {node.arg for node in nodes if isinstance(node, ast.keyword)}
    renamed = {name: f"v{number}" for number, name in enumerate(sorted(names))}
    for node in variables:
        node.id = renamed.get(node.id, node.id)
    for node in parameters:
        node.arg = renamed.get(node.arg, node.arg)
    (tmp_path / "program.py").write_text(ast.unparse(tree))
    assert kinds(checked(tmp_path / "program.py")) == kinds(checked(PROGRAMS[name]))


def test_a_notebook_gives_the_cell_and_the_line(tmp_path):
    world, training = ROOM.replace("gamma * max(", "gamma * min(").split("\n\n\nenv, q")
    sources = ["%matplotlib inline\n!pip install gym", world, "x = (", "1 / 0", "env, q" + training]
    cells = [{"cell_type": "code", "source": source} for source in sources]
    cells.insert(0, {"cell_type": "markdown", "source": "# Q-learning"})
    (tmp_path / "room.ipynb").write_text(json.dumps({"cells": cells}))
    (found,) = checked(tmp_path / "room.ipynb")[0].findings
    assert (found.kind, found.cell) == ("min-for-max", 5)
    assert "gamma * min(" in sources[4].split("\n")[found.line - 1]


def test_another_python_needs_no_tui_rl_and_lends_none_of_our_packages(command, tmp_path):
    venv.create(tmp_path / "bare")
    programs = PROGRAMS["own_env_tuple_states"], PROGRAMS["own_env_tiny"]
    plain, with_numpy = json.loads(
        command("check", "--json", "--python", tmp_path / "bare", *programs)[1]
    )
    assert plain["verdict"] == "ok" and "bare" in plain["python"]
    assert with_numpy["verdict"] == "unchecked"
    assert with_numpy["findings"][0]["kind"] == "missing-import"


def test_a_crash_that_only_tracing_causes_is_not_theirs(tmp_path):
    """A traced integer is of a subclass of int."""
    step = "env.step(action)\n"
    for name, test in (("traced", "is int"), ("always", "is str")):
        text = ROOM.replace(step, f"{step}        assert type(reward) {test}\n")
        (tmp_path / f"{name}.py").write_text(text)
    (traced,) = checked(tmp_path / "traced.py")
    assert traced.verdict == "unchecked" and UNCONFIRMED in traced.findings[0].message
    assert kinds(checked(tmp_path / "always.py")) == [("mistake", "crash")]


def test_a_crash_that_only_tracing_causes_is_no_mistake_beside_a_limit(tmp_path):
    step = "env.step(action)\n"
    text = ROOM.replace(step, f"{step}        assert episode < 2 or type(reward) is int\n")
    (tmp_path / "speedy.py").write_text(text)  # the name is that of an algorithm that is not judged
    assert kinds(checked(tmp_path / "speedy.py")) == [
        ("unchecked", "not-reached", "other-algorithm")
    ]


def test_two_tables_in_one_list_are_not_accused_of_ignoring_their_values(tmp_path):
    (tmp_path / "double.py").write_text(DOUBLE_IN_A_LIST)
    assert kinds(checked(tmp_path / "double.py")) == [("ok",)]


@pytest.mark.parametrize(
    ("name", "view", "algorithm"),
    [
        ("lake_argmax_for_max", "grid", "q-learning"),
        pytest.param("taxi_correct", "taxi", "q-learning", marks=SLOW),
        ("own_env_tuple_states", "grid", "q-learning"),
        ("cliff_dyna_unnamed", "grid", "dyna-q"),
        pytest.param("cliff_traces_unnamed", "grid", "sarsa-lambda", marks=SLOW),
    ],
)
@in_app
async def test_a_real_recording_opens_and_races(name, view, algorithm):
    replay = checked(PROGRAMS[name], replay=True)[0].replay
    theirs = Recording("mine", replay)
    assert (theirs.world.view, replay["algorithm"]) == (view, algorithm)
    final = {(state, action): new for _, state, action, _, new, *_ in replay["writes"]}
    assert set(final.values()) <= set(moment_at(theirs, theirs.length).q.ravel())
    async with User(WatchScreen(Session([theirs], 0, theirs.episodes))) as user:
        assert "mine" in await user.press(".", "end")
    lanes = [theirs, Simulation(theirs.world, theirs.rival(), 0)]
    async with User(RaceScreen(Session(lanes, 0, theirs.episodes, BY_EPISODE))) as user:
        assert "mine" in await user.press(".", ".")
