"""Which files make up a submission, and who gets a row."""

import io
import json
import re
import zipfile
from pathlib import Path

import pytest

from tui_rl.check.gathering import archives, canvas, copying
from tui_rl.check.gathering.finding import find_submissions

AGENT = """
import numpy as np
class SARSAAgent:
    def __init__(self, n_states, n_actions, alpha, gamma, epsilon):
        self.Q = np.zeros((n_states, n_actions))
        self.alpha, self.gamma, self.epsilon = alpha, gamma, epsilon
    def select_action(self, state):
        if np.random.random() < self.epsilon:
            return np.random.randint(4)
        return int(np.argmax(self.Q[state]))
    def train(self, env, n_episodes):
        for _ in range(n_episodes):
            env.reset()
            s = env.state()
            a = self.select_action(s)
            while not env.done():
                r = env.step(a)
                s2 = env.state()
                a2 = self.select_action(s2)
                self.Q[s, a] += self.alpha * (r + self.gamma * value(self.Q[s2], a2) - self.Q[s, a])
                s, a = s2, a2
"""
RIGHT, WRONG = "def value(row, a): return row[a]\n", "def value(row, a): return row.max()\n"


def notebook(*cells):
    sources = [cell.splitlines(keepends=True) for cell in cells]
    return json.dumps({"cells": [{"cell_type": "code", "source": each} for each in sources]})


NOTEBOOK = notebook(RIGHT, AGENT)


def work(helper=RIGHT):
    return {"ShortCutAgents.py": "from Helper import value" + AGENT, "Helper.py": helper}


def flattened(tree, prefix=""):
    """A dict is a folder, or a zip if its name says so."""
    for name, content in tree.items():
        if not isinstance(content, dict):
            yield prefix + name, content if isinstance(content, bytes) else content.encode()
        elif name.endswith(".zip"):
            with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
                for member in flattened(content):
                    archive.writestr(*member)
            yield prefix + name, packed.getvalue()
        else:
            yield from flattened(content, f"{prefix}{name}/")


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(tree):
        for name, content in flattened(tree):
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content)

    return run


@pytest.fixture
def found(write, tmp_path_factory):
    def run(tree, name="top"):
        write({name: tree})
        submissions = find_submissions([Path(name)], tmp_path_factory.mktemp("workspace"))
        return {each.shown.relative_to(name).as_posix(): each.problem for each in submissions}

    return run


@pytest.fixture
def rows(command):
    def run(*arguments):
        return [
            (
                Path(row["submission"]).as_posix(),
                row["verdict"],
                *(each["kind"] for each in row["findings"]),
            )
            for row in json.loads(command("check", "--json", *arguments)[1])
        ]

    return run


@pytest.mark.parametrize(
    ("backup", "mine", "old", "expected"),
    [
        ("Old", RIGHT, WRONG, ("ok",)),
        ("Old", WRONG, RIGHT, ("mistake", "max-target")),
        ("First try", RIGHT, WRONG, ("ok",)),
    ],
    ids=["right", "wrong", "unnamed"],
)
def test_no_helper_comes_from_a_backup(write, rows, backup, mine, old, expected):
    write({"ann": work(mine) | {backup: work(old)}})
    assert rows("ann") == [("ann", *expected)]


def test_a_package_that_repeats_a_name_is_no_backup(write, tmp_path):
    write(
        {"ann": work() | {"main.py": "import tools.Helper", "tools/Helper.py": "", "a.ipynb": ""}}
    )
    assert copying.copy_submission(Path("ann"), tmp_path / "copy") == []
    assert (tmp_path / "copy/tools/Helper.py").exists() and (tmp_path / "copy/a.ipynb").exists()


def test_a_stray_script_does_not_merge_the_students(write, rows):
    write({"class": {"ann": work(), "bob": work(WRONG), "unzip_all.py": "import zipfile"}})
    assert rows("class") == [("class/ann", "ok"), ("class/bob", "mistake", "max-target")]


@pytest.mark.parametrize(
    "tree",
    [
        work() | {"Old": work(), "backup 2": work(), "report.pdf": "", "submission.zip": work()},
        {"sarsa_hills.py": AGENT, "qlearning_hills.py": AGENT},
        {"part1.py": AGENT, "part2.py": AGENT},
        {"smart/a.py": AGENT, "clever/b.py": AGENT, "go.py": "import smart.a, clever.b"},
        {"src": work(), "trials/go.py": "import ShortCutAgents\nenv.step(0)", "figures/a.png": ""},
    ],
)
def test_one_persons_folder_stays_whole(found, tree):
    assert list(found(tree)) == ["."]


@pytest.mark.parametrize("name", ["top", "top.zip"])
@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        ({"ann": work(), "bob": work(), "template.py": AGENT}, "ann bob template.py"),
        ({"ann/a.py": AGENT, "bob/b.py": AGENT, "cy/report.pdf": ""}, "ann bob cy"),
        ({"ann.zip": work(), "bob.zip": work(), "marks.csv": ""}, "ann.zip bob.zip"),
        ({"ann/w.zip": work(), "bob/w.ipynb": NOTEBOOK}, "ann/w.zip bob"),
        (
            {"all": {"ann": work(), "bob": work()}, "solution.py": AGENT},
            "all/ann all/bob solution.py",
        ),
        ({"s1.py": AGENT, "s2.py": AGENT}, "s1.py s2.py"),
        (
            {
                "ann_11_sarsa.py": "import ShortCutEnvironment" + AGENT,
                "bob_12_sarsa.py": "",
                "cy_13_sarsa.ipynb": NOTEBOOK,
                "dee_14.pdf": "",
                "ShortCutEnvironment.py": "def step(self): ...",
            },
            "ann_11_sarsa.py bob_12_sarsa.py cy_13_sarsa.ipynb dee_14.pdf",
        ),
    ],
)
def test_every_student_is_found(found, tree, expected, name):
    assert found(tree, name) == dict.fromkeys(expected.split(), "")


@pytest.mark.parametrize("name", ["top", "top.zip"])
def test_the_files_that_canvas_renamed_are_checked_together(write, rows, name):
    agents = work()["ShortCutAgents.py"]
    download = {
        "ann_11_5001_ShortCutAgents.py": agents,
        "ann_11_5002_Helper.py": RIGHT,
        "ann_11_5003_report.pdf": "",
        "bob_12_5004_work.zip": work(),
        "müllerzoë_LATE_13_5005_ShortCutAgents-1.py": agents,
        "müllerzoë_LATE_13_5006_Helper-2.py": WRONG,
        "index.html": "",
    }
    write({name: download})
    assert rows(name) == [
        (f"{name}/ann_11", "ok"),
        (f"{name}/bob_12_5004_work.zip", "ok"),
        (f"{name}/müllerzoë_LATE_13", "mistake", "max-target"),
    ]


def test_no_upload_replaces_another(write, tmp_path):
    names = ["ann_1_5001_task-1.py", "ann_1_5002_task-2.py", "ann_1_5003_task-2.py"]
    write({name: name for name in names})
    (uploads,) = canvas.uploads_by_student(map(Path, names)).values()
    folder = canvas.restore(uploads, tmp_path)
    assert sorted(file.read_text("utf-8") for file in folder.iterdir()) == names


def test_checking_again_keeps_a_column_that_was_added(write, refusal):
    write({"ann": work(), "marks.csv": "submission,file,class,verdict,grade\nann,,,ok,8\n"})
    assert '"grade" would be lost' in refusal("check", "ann", "--csv", "marks.csv")


def test_a_class_zip_gives_verdicts_reasons_and_lines(write, command, rows):
    students = {
        "ann.zip": {"work": work(WRONG), "__MACOSX/work/Helper.py": b"\0"},
        "bob.zip": b"cut short",
        "cy.ipynb": NOTEBOOK,
        "dee.rar": "",
        "eve/report.pdf": "",
    }
    write({"class.zip": students, "ann.zip": students["ann.zip"]})
    listing = command("check", "class.zip")[1].partition("\n\n")[0]
    entries = re.split(r"\n(?! )", listing)  # a submission's classes are indented beneath it
    expected = ["max-target", "damaged", "ok", "Unpack it first", "only report.pdf"]
    for entry, name, reason in zip(entries, students, expected, strict=True):
        assert entry.startswith(str(Path("class.zip", Path(name).parts[0])))
        assert reason in " ".join(entry.split())
    out = command("check", "ann.zip")[1]
    assert str(Path("ann.zip/work/ShortCutAgents.py")) in out
    assert "Helper.py line 1" in out and "return row.max()" in out


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ({"../a.py": ""}, "leads outside"),
        ({"..\\a.py": ""}, "leads outside"),
        ({"a/C:a.py": ""}, "leads outside"),
        ({"d/" * 20 + "a.py": ""}, "nested more than 20"),
        ({"a.zip": {"b.zip": {"c.zip": work()}}}, "nested more than 3"),
        ({f"{number}.txt": "" for number in range(11)}, "more than 10 files"),
        ({"large.txt": "0" * 10_001}, "unpacks to more than"),
    ],
)
def test_a_zip_past_a_limit_is_listed_with_the_reason(found, monkeypatch, content, reason):
    monkeypatch.setattr(archives, "MOST_MEMBERS", 10)
    monkeypatch.setattr(archives, "MOST_BYTES", 10_000)
    ann, bob = found({"ann.zip": work(), "bob.zip": content}).values()
    assert ann == "" and reason in bob


def test_data_files_are_copied_for_a_folder_and_for_one_file(write, rows, tmp_path):
    reads = AGENT.replace("= alpha, gamma, epsilon", "= np.loadtxt('data/settings.csv')")
    files = {"agent.py": RIGHT + reads, "data/settings.csv": "0.3 0.98 0.15", "holiday.jpg": ""}
    write({"ann": files})
    assert rows("ann", "ann/agent.py") == [("ann", "ok"), ("ann/agent.py", "ok")]
    assert copying.files_of(Path("ann/agent.py")) == [Path("ann", name) for name in files][:2]


def test_data_past_the_limit_is_named(write, tmp_path, monkeypatch):
    monkeypatch.setattr(copying, "MOST_DATA_BYTES", 10)
    write({"ann": work() | {"curves.npy": "0" * 10, "settings.csv": "0.1"}})
    (note,) = copying.copy_submission(Path("ann"), tmp_path / "copy")
    assert "curves.npy" in note and (tmp_path / "copy" / "settings.csv").exists()


def test_a_pattern_is_expanded_unless_it_names_a_file(write, rows, refusal):
    write({"a.ipynb": NOTEBOOK, "[a].ipynb": NOTEBOOK})
    assert [row[0] for row in rows("*.ipynb")] == ["[a].ipynb", "a.ipynb"]
    assert rows("[a].ipynb") == [("[a].ipynb", "ok")]
    assert "there is no file or folder" in refusal("check", "*.py")


def copied(path, root):
    copying.copy_submission(Path(path), root)
    return {file.relative_to(root).as_posix() for file in root.rglob("*") if file.is_file()}


def test_a_notebook_brings_what_it_imports_runs_and_names(write, tmp_path):
    cells = ("import maze\n%run tools.ipynb", 'open("walls.txt")')
    wanted = {"a.ipynb": notebook(*cells), "maze.py": "", "tools.ipynb": "", "walls.txt": ""}
    write({"ann": wanted | {"b.ipynb": NOTEBOOK, ".ipynb_checkpoints/a.ipynb": NOTEBOOK}})
    assert copied("ann/a.ipynb", tmp_path / "one") == set(wanted)
    assert copied("ann", tmp_path / "all") == {*wanted, "b.ipynb"}
    assert copying.locate(Path("ann/a.ipynb")) == (Path(), "a.ipynb")
    assert copying.locate(Path("ann")) == (Path(), "")


@pytest.mark.parametrize("name", ["a.py", "a.ipynb"])
@pytest.mark.parametrize("whole_folder", [False, True])
@pytest.mark.parametrize("above", ['".."', '"../"', "str(Path(__file__).parent.parent)"])
def test_a_library_in_the_folder_above_is_copied(write, tmp_path, name, whole_folder, above):
    code = f"import sys\nsys.path.append({above})\nfrom lib.envs import maze\nopen('../map.txt')"
    wanted = {
        f"TD/{name}": code if name == "a.py" else notebook(code),
        "lib/envs/maze.py": "import shared",
        "shared.py": "",
        "map.txt": "",
    }
    write({"course": wanted | {"MC/b.py": AGENT, "other.py": ""}})
    target = "TD" if whole_folder else f"TD/{name}"
    assert copied(f"course/{target}", tmp_path / "copy") == set(wanted)
    assert copying.locate(Path("course", target)) == (Path("TD"), target)


def test_loose_programs_with_plain_functions_are_a_class(found):
    code = "q[s][a] += alpha * (r - q[s][a])"
    assert list(found({"ann.py": code, "bob.ipynb": notebook(code)})) == ["ann.py", "bob.ipynb"]
