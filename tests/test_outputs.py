"""What commands write: it replaces nothing of the user's, and other programs can read it."""

import codecs
import os
import re
import subprocess
import sys

import pytest

from tui_rl.cli.output import console
from tui_rl.errors import BadInput
from tui_rl.export import report
from tui_rl.files import output_path, write_csv

MAP = "S,.\n.,G\n"
STUDY = ("study", "sarsa", "--runs", "2", "--episodes", "3")
needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs links and /dev/stdout")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@needs_posix
@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--csv", "map.csv"), "it is an input"),
        (("--csv", "soft.csv"), "it is an input"),
        (("--csv", "hard.csv"), "it is an input"),
        (("--plot", "soft.png"), "it is an input"),
        (("--csv", "other.csv"), "a table that this command did not write"),
        (("--csv", "agent.py"), "is not a .csv file"),
        (("--csv", "script.csv"), "is not a .csv file"),
        (("--csv", "out.png", "--plot", "./out.png"), "--csv and --plot both name"),
    ],
)
def test_a_study_replaces_nothing_of_the_users(refusal, folder, options, message):
    for name in ("map.csv", "other.csv", "agent.py"):
        (folder / name).write_text(MAP)
    os.link("map.csv", "hard.csv")
    os.symlink("map.csv", "soft.csv")
    os.symlink("map.csv", "soft.png")
    os.symlink("agent.py", "script.csv")
    before = contents(folder)
    assert message in refusal(*STUDY, "--world", "map.csv", *options)
    assert contents(folder) == before


def test_a_study_replaces_its_own_table(command, folder):
    for episodes in (3, 5):
        assert command(*STUDY, "--episodes", episodes, "--csv", "curves.CSV")[0] == 0
        assert len((folder / "curves.CSV").read_bytes().splitlines()) == 1 + episodes


@needs_posix
def test_a_pipe_is_a_fine_output(folder):
    os.mkfifo("pipe")
    assert output_path("pipe", [".csv"]).is_fifo()


@needs_posix
def test_redirected_output_is_added_to_and_is_utf_8(folder):
    (log := folder / "log.txt").write_text("earlier\n")
    arguments = [sys.executable, "-m", "tui_rl", *STUDY, "--csv", "/dev/stdout"]
    with log.open("ab") as file:
        environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
        subprocess.run(arguments, stdout=file, env=environment, check=True)
    written = log.read_text("utf-8")
    assert written.startswith("earlier\nagent,alpha,") and "α 0.1" in written


@pytest.mark.parametrize(("name", "mark"), [("Zoe", b""), ("Zoë", codecs.BOM_UTF8)])
def test_only_a_table_with_accents_has_a_byte_order_mark(folder, name, mark):
    write_csv(folder / "marks.csv", ["name"], [["Ann"], [name]])
    assert (folder / "marks.csv").read_bytes() == mark + f"name\r\nAnn\r\n{name}\r\n".encode()


@pytest.mark.parametrize(("value", "is_plain"), [("", False), ("1", True)])
def test_an_empty_no_color_keeps_colour(monkeypatch, command, value, is_plain):
    for name, setting in {"NO_COLOR": value, "FORCE_COLOR": "1", "TERM": "xterm"}.items():
        monkeypatch.setenv(name, setting)
    printed = command(*STUDY)[1]
    assert console().is_terminal
    assert (re.search(r"\x1b\[(\d;)?[39][1-6]m", printed) is None) == is_plain


@pytest.fixture
def write_report(monkeypatch, folder):
    """Writes a report of three small files. `meanwhile` is called while it is being drafted."""

    def write(seed, meanwhile=lambda: None):
        def draft(drafts, *_):
            for name in ("report.md", "sarsa.png", "sarsa-q.csv"):
                (drafts / name).write_text(f"seed {seed}")
            meanwhile()

        monkeypatch.setattr(report, "_draft", draft)
        report.write_report(folder, 2, seed, print)

    return write


def test_a_report_replaces_an_unchanged_one(write_report, folder):
    write_report(0)
    (folder / "sarsa-notes.md").write_text("mine")
    (folder / "report.md").unlink()
    write_report(1)
    assert (folder / "sarsa.png").read_text() == (folder / "report.md").read_text() == "seed 1"
    assert (folder / "sarsa-notes.md").read_text() == "mine"


@pytest.mark.parametrize("name", ["report.md", "sarsa.png", "sarsa-q.csv"])
def test_a_report_keeps_what_the_user_changed(write_report, folder, name):
    write_report(0)
    (folder / name).write_text("seed 0, and my conclusions")
    before = contents(folder)
    with pytest.raises(BadInput, match=f"{name} has been changed"):
        write_report(1, lambda: pytest.fail("the work began"))
    assert contents(folder) == before


def test_a_report_keeps_a_file_that_was_saved_while_it_ran(write_report, folder):
    with pytest.raises(BadInput, match="may hold your own work"):
        write_report(0, lambda: (folder / "report.md").write_text("mine"))
    assert contents(folder) == {"report.md": b"mine"}


def test_an_interrupted_report_leaves_the_earlier_one(write_report, folder):
    write_report(0)
    before = contents(folder)
    with pytest.raises(SystemExit):
        write_report(1, sys.exit)
    assert contents(folder) == before
