"""Runs the real command in a real pseudo-terminal."""

import fcntl
import os
import re
import select
import signal
import struct
import subprocess
import sys
import termios
import time

import pyte

KEYS = {
    "space": " ",
    "enter": "\r",
    "escape": "\x1b",
    "tab": "\t",
    "up": "\x1b[A",
    "down": "\x1b[B",
    "right": "\x1b[C",
    "left": "\x1b[D",
    "home": "\x1b[H",
    "end": "\x1b[F",
    "pageup": "\x1b[5~",
    "pagedown": "\x1b[6~",
    "shift+down": "\x1b[1;2B",
    "ctrl+c": "\x03",
}


def _as_a_shell_would():
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # a background job inherits it ignored


class Terminal:
    def __init__(self, *arguments, size=(80, 24), python=("-m", "tui_rl"), cwd=None, **environment):
        self.master, self.slave = os.openpty()
        self.screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self.screen)
        self._set_size(size)
        # The modes are read from the master, since macOS revokes the slave when the app exits.
        self.modes_before = termios.tcgetattr(self.master)
        self.output = bytearray()
        self._parsed = 0
        inherited = {
            k: v for k, v in os.environ.items() if k not in ("NO_COLOR", "COLUMNS", "LINES")
        }
        self.began = time.perf_counter()
        self.process = subprocess.Popen(
            [sys.executable, *python, *map(str, arguments)],
            stdin=self.slave,
            stdout=self.slave,
            stderr=self.slave,
            cwd=cwd,
            env=inherited | {"TERM": "xterm-256color", "COLORTERM": "truecolor"} | environment,
            start_new_session=True,
            preexec_fn=_as_a_shell_would,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.poll() is None:
            os.killpg(self.process.pid, 9)
        self.process.wait()
        os.close(self.master)
        os.close(self.slave)

    def _set_size(self, size):
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("HHHH", size[1], size[0], 0, 0))

    def resize(self, size):
        self.text()
        self.screen.resize(size[1], size[0])
        self._set_size(size)

    def send(self, *keys):
        for key in keys:
            os.write(self.master, KEYS.get(key, key).encode())

    def read(self, timeout, most=1 << 20):
        if select.select([self.master], [], [], max(0, timeout))[0]:
            self.output += os.read(self.master, most)

    def drain(self, seconds):
        """Read for a while, and return what came."""
        begin, end = len(self.output), time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            self.read(left)
        return bytes(self.output[begin:])

    def await_bytes(self, pattern, timeout=60):
        """Seconds until new output matches. Cheap enough to time the app with."""
        began, searched = time.perf_counter(), len(self.output)
        floor, regex = searched, re.compile(pattern.encode())
        while not regex.search(
            self.output, max(floor, searched - 100_000 * ("(?s)" in pattern) - 200)
        ):
            assert time.perf_counter() - began < timeout, f"no {pattern!r} in:\n{self.text()}"
            searched = len(self.output)
            self.read(0.05)
        return time.perf_counter() - began

    def text(self, until=None):
        until = max(self._parsed, until or len(self.output))
        self._stream.feed(bytes(self.output[self._parsed : until]))
        self._parsed = until
        return "\n".join(self.screen.display)

    def await_text(self, wanted, timeout=25):
        end = time.perf_counter() + timeout
        while wanted not in self.text():
            assert time.perf_counter() < end, f"no {wanted!r} in:\n{self.text()}"
            self.drain(0.03)
        return self.text()

    def exit_status(self, timeout=30):
        end = time.perf_counter() + timeout
        while self.process.poll() is None and time.perf_counter() < end:
            self.read(0.02)
        self.drain(0.05)
        return self.process.poll()

    def is_restored(self):
        def undone(on, off):
            return self.output.rfind(off) > self.output.rfind(on) >= 0

        return (
            termios.tcgetattr(self.master) == self.modes_before
            and undone(b"\x1b[?1049h", b"\x1b[?1049l")
            and undone(b"\x1b[?25l", b"\x1b[?25h")
            and undone(b"\x1b[?1003h", b"\x1b[?1003l")
        )
