"""The real command in a real pty."""

import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

if sys.platform == "win32":
    pytest.skip("needs a pty", allow_module_level=True)

from tests.support.terminal import Terminal
from tui_rl.errors import BadInput
from tui_rl.files import write_text

CRASH = """
import sys
from tui_rl.cli import main
from tui_rl.ui.parts.playback import Playback
Playback.action_step = lambda *_: 1 / 0
sys.exit(main([]))
"""
SIGNAL_TO_A_THREAD = """
import signal, sys, threading
from tui_rl.cli import main
from tui_rl.ui.screens.edit import EditScreen
def hang_up():
    signal.pthread_kill(threading.get_ident(), signal.SIGHUP)
EditScreen.action_switch_theme = lambda _: threading.Timer(1, hang_up).start()
sys.exit(main(["edit"]))
"""
MODULES_AT_THE_FIRST_FRAME = """
import sys
from tui_rl.cli import main
from tui_rl.ui import app
def report(running):
    heavy = {"numba", "scipy", "matplotlib", "gymnasium"} & set(sys.modules)
    running.parting_words = f"heavy modules: {sorted(heavy)}"
    running.exit()
app._after_first_frame = report
sys.exit(main([]))
"""


def test_an_idle_app_hears_a_signal_that_does_not_wake_its_main_thread():
    with Terminal(python=("-c", SIGNAL_TO_A_THREAD)) as terminal:
        terminal.await_text("Brushes")
        terminal.send("t")
        assert terminal.exit_status() == 129


def test_nothing_heavy_is_imported_before_the_first_frame():
    with Terminal(python=("-c", MODULES_AT_THE_FIRST_FRAME)) as terminal:
        assert terminal.exit_status() == 0
        assert b"heavy modules: []" in terminal.output


def test_it_opens_playing_with_nothing_compiled_and_quits_cleanly(tmp_path):
    with Terminal(TUI_RL_CACHE=str(tmp_path)) as terminal:
        for words in ("δ = ", "SARSA", "Q-values", "Sum of rewards", "speeds up"):
            terminal.await_text(words)
        terminal.send("q")
        assert terminal.exit_status() == 0 and terminal.is_restored()


@pytest.mark.parametrize(
    ("how", "status"), [("ctrl+c", 0), (signal.SIGTERM, 143), (signal.SIGHUP, 129)]
)
def test_the_terminal_is_restored(how, status):
    with Terminal() as terminal:
        terminal.await_text("δ = ")
        terminal.send(how) if isinstance(how, str) else terminal.process.send_signal(how)
        assert terminal.exit_status() == status and terminal.is_restored()


def test_a_crash_restores_the_terminal_and_fails():
    with Terminal(python=("-c", CRASH)) as terminal:
        terminal.await_text("quit")
        terminal.send(".")
        assert terminal.exit_status() == 1 and terminal.is_restored()


def test_painting_only_changes_leaves_the_same_picture_as_a_full_repaint():
    with Terminal("--paused", "--world", "windy", size=(120, 40)) as terminal:
        terminal.await_text("quit")
        terminal.send(*"ep...v..v?")
        terminal.await_text("esc closes")
        terminal.send(*"?e.....")
        terminal.await_text("episode 3, step 5 ")
        while terminal.drain(1.5):  # the paths are worked out in the background
            pass
        patched = terminal.text()
        terminal.resize((100, 30))
        terminal.drain(0.4)
        assert terminal.text().split("\n")[29].startswith(" space")
        terminal.resize((120, 40))
        terminal.await_text(patched, timeout=5)


@pytest.mark.parametrize(
    "environment", [{"NO_COLOR": "1"}, {"TERM": "xterm", "COLORTERM": ""}, {"COLORTERM": ""}]
)
def test_every_screen_in_a_poorer_terminal_and_through_a_resize(environment):
    with Terminal(**environment) as terminal:
        terminal.await_text("quit")
        terminal.resize((20, 5))
        terminal.await_text("Needs 80×24")
        terminal.resize((100, 30))
        for key, sign in zip(
            "23451", ("Without exploring", "smoothed over", "Practice", "Brushes", "░"), strict=True
        ):
            terminal.send(key)
            terminal.await_text(sign)
        assert b"38;2;" not in terminal.output
        assert (b"38;5;" in terminal.output) == (environment == {"COLORTERM": ""})


def run(*arguments, stdout=subprocess.PIPE, **environment):
    words = [sys.executable, "-m", "tui_rl", *arguments]
    return subprocess.Popen(
        words, stdout=stdout, stderr=subprocess.PIPE, env=os.environ | environment
    )


def test_a_home_that_cannot_be_written_holds_up_neither_lessons_nor_the_app(tmp_path):
    (tmp_path / "file").write_text("")
    homes = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME"), str(tmp_path / "file" / "x"))
    with Terminal("learn", "1", TUI_RL_CACHE="", TUI_RL_DATA="", **homes) as terminal:
        terminal.await_text("1 of ")
        terminal.send("pagedown")
        terminal.await_text("2 of ")
        terminal.send("pagedown", "1")
        terminal.await_text("δ = ")
        terminal.send("q")
        assert terminal.exit_status() == 0


def test_two_at_once_on_a_cold_cache_and_one_with_nowhere_to_keep_it(tmp_path):
    (tmp_path / "file").write_text("")
    caches = [tmp_path / "cache", tmp_path / "cache", tmp_path / "file" / "cache"]
    trace = ("trace", "--steps", "1", "--from", "1000000")
    copies = [run(*trace, TUI_RL_CACHE=str(cache)) for cache in caches]
    (first, errors), *others = [copy.communicate() for copy in copies]
    assert b'"step": 1000000' in first and errors == b"" and others == [(first, b"")] * 2
    assert run(*trace, TUI_RL_CACHE=str(caches[0])).communicate() == (first, b"")


def test_output_that_has_no_greek_letters():
    printed, errors = run("solve", PYTHONIOENCODING="cp1252").communicate()
    assert b"-16.753281" in printed and errors == b""


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk(refusal):
    assert "No space left" in refusal("study", "--world", "tiny", "--csv", "/dev/full")
    with open("/dev/full", "w") as full:
        process = run("trace", "--steps", "100", stdout=full)
        assert process.communicate()[1] == b"tui-rl: the output: No space left on device.\n"


@pytest.fixture
def shared_folder():
    """One in which permissions count, even when the tests run as root."""
    user = os.getuid()
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)
        os.setreuid(user or 65534, -1)
        yield Path(folder)
        os.setreuid(user, -1)


def test_a_read_only_file_is_kept(refusal, shared_folder):
    (marks := shared_folder / "marks.csv").write_text("final")
    marks.chmod(0o444)
    assert "it is read-only" in refusal("check", "--example", "--csv", marks)
    with pytest.raises(BadInput, match="it is read-only"):
        write_text(marks, "a save from the app")
    assert marks.read_text() == "final"


def test_a_read_only_folder_is_refused_before_the_work(refusal, shared_folder, monkeypatch):
    monkeypatch.setattr("tui_rl.studies.study.study", lambda *_: pytest.fail("the study began"))
    shared_folder.chmod(0o555)
    assert "its folder is read-only" in refusal("study", "--csv", shared_folder / "curves.csv")
