"""The real command in a real pty."""

import signal
import sys

import pytest

if sys.platform == "win32":
    pytest.skip("needs a pty", allow_module_level=True)

from tests.support.terminal import Terminal

CRASH = """
import sys
from tui_rl.cli import main
from tui_rl.ui.screens.watch import WatchScreen
WatchScreen.action_step = lambda *_: 1 / 0
sys.exit(main([]))
"""


def test_it_opens_playing_with_nothing_compiled_and_quits_cleanly(tmp_path):
    with Terminal(TUI_RL_CACHE=str(tmp_path)) as terminal:
        text = terminal.await_text("step 3 ")
        assert all(
            word in text for word in ("SARSA", "Q-values", "Return per episode", "speeds up")
        )
        terminal.send("q")
        assert terminal.exit_status() == 0 and terminal.is_restored()


@pytest.mark.parametrize(
    ("how", "status"), [("ctrl+c", 0), (signal.SIGTERM, 143), (signal.SIGHUP, 129)]
)
def test_the_terminal_is_restored(how, status):
    with Terminal() as terminal:
        terminal.await_text("step 2 ")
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
        terminal.drain(0.2)
        patched = terminal.text()
        terminal.resize((100, 30))
        terminal.drain(0.4)
        assert terminal.text().split("\n")[29].startswith(" space")
        terminal.resize((120, 40))
        terminal.await_text(patched, timeout=5)
