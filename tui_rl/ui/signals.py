"""Hears the signals that ask the app to end, whatever its main thread is doing."""

import signal
import socket
import threading
from collections.abc import Callable

_NAMES = ("SIGTERM", "SIGHUP", "SIGINT")


def on_ending_signal(leave: Callable[[int], None]) -> None:
    """`leave` is called with the signal's number, on another thread.

    Python runs a signal's handler only when the main thread next wakes. An idle app sleeps with no
    timeout, so it would miss a signal that came just as it fell asleep, or went to another thread.
    The wakeup socket is written to at once.
    """
    numbers = [getattr(signal, name) for name in _NAMES if hasattr(signal, name)]
    reader, writer = socket.socketpair()
    writer.setblocking(False)

    def listen() -> None:
        with reader, writer:
            while True:
                number = reader.recv(1)[0]
                if number in numbers:
                    leave(number)

    signal.set_wakeup_fd(writer.fileno())
    for number in numbers:
        signal.signal(number, lambda *_: None)
    threading.Thread(target=listen, daemon=True).start()
