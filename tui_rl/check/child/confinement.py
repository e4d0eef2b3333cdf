"""Keeps the program that is being checked from changing anything outside one folder.

This guards against accidents, such as a script that saves over its author's real results. It is no
security sandbox: code that means to get out can do so.

The module imports only the standard library and runs on Python 3.8 and later, so that it can be
loaded into the learner's own interpreter.
"""

from __future__ import annotations

import builtins
import errno
import functools
import io
import os
import struct
import sys
import tempfile
from contextlib import suppress
from typing import Any, NoReturn
from urllib.parse import parse_qs, unquote, urlsplit

_WRITE_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_APPEND | os.O_CREAT | os.O_TRUNC

# For each audit event, where its arguments hold a path that it changes and that path's dir_fd.
# These events act on a name, so they do not follow a symbolic link at the end of the path.
_CHANGES_A_NAME: dict[str, list[tuple[int, int | None]]] = {
    "os.mkdir": [(0, 2)],
    "os.remove": [(0, 1)],
    "os.rmdir": [(0, 1)],
    "os.rename": [(0, 2), (1, 3)],
    "os.symlink": [(1, 2)],
    "_winapi.CreateJunction": [(1, None)],
}
_CHANGES_A_FILE: dict[str, list[tuple[int, int | None]]] = {
    "os.chflags": [(0, None)],
    "os.chmod": [(0, 2)],
    "os.chown": [(0, 3)],
    "os.link": [(0, 2), (1, 3)],  # the source too, which could be written through its new name
    "os.removexattr": [(0, None)],
    "os.setxattr": [(0, None)],
    "os.truncate": [(0, None)],
    "os.utime": [(0, 3)],
    "_winapi.CopyFile2": [(1, None)],
}
_USES_THE_NETWORK = {
    "socket.bind",
    "socket.connect",
    "socket.getaddrinfo",
    "socket.gethostbyaddr",
    "socket.gethostbyname",
    "socket.getnameinfo",
    "socket.sendmsg",
    "socket.sendto",
}
_STARTS_A_PROCESS = {
    "os.exec",
    "os.fork",
    "os.forkpty",
    "os.posix_spawn",
    "os.spawn",
    "os.startfile",
    "os.system",
    "subprocess.Popen",
    "_winapi.CreateProcess",
}
_INSTALLERS = ("pip._internal", "ensurepip")
_HOME_FOLDERS = {
    "HOME": "",
    "USERPROFILE": "",
    "APPDATA": "AppData/Roaming",
    "LOCALAPPDATA": "AppData/Local",
    "XDG_CACHE_HOME": ".cache",
    "XDG_CONFIG_HOME": ".config",
    "XDG_DATA_HOME": ".local/share",
    "XDG_STATE_HOME": ".local/state",
    "XDG_RUNTIME_DIR": ".run",
    "TMPDIR": ".tmp",
    "TEMP": ".tmp",
    "TMP": ".tmp",
}

# These numbers are from linux/landlock.h, linux/prctl.h and the table of system calls.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_FOR_VERSION = 1
_PATH_BENEATH = 1
_NO_NEW_PRIVILEGES = 38
_WRITE_FILE = 1 << 1
_MAKE_AND_REMOVE = 0x1FF0
_MOVE = 1 << 13
_TRUNCATE = 1 << 14
_VERSION_WITH_MOVE, _VERSION_WITH_TRUNCATE = 2, 3


class Refused(PermissionError):
    """The program tried something that a check does not allow. That is no mistake of its own."""


def confine(folder: str) -> None:
    """From now on this process can change only what is inside `folder`. It cannot be undone.

    Call it before any thread is started.
    """
    rules = _Rules(os.path.realpath(folder))
    sys.dont_write_bytecode = True
    _move_home(rules.home)
    _discard_writes_outside(rules)
    _guard_calls_without_events(rules)
    _guard_sqlite(rules)
    _restrict_with_landlock(rules.folder)
    sys.addaudithook(rules.audit)


def is_from_surroundings(error: BaseException) -> bool:
    """Could `error` be due to the confinement, or to a file that the copy does not have?"""
    causes = (error, error.__cause__, error.__context__)
    is_database = type(error).__module__ == "sqlite3" and "authoriz" in str(error)
    return isinstance(error, OSError) or is_database or any(type(e) is Refused for e in causes)


def _refuse(action: str) -> NoReturn:
    raise Refused(errno.EACCES, f"a check does not let a program {action}")


class _Rules:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.home = os.path.join(folder, "home")

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            path, _, flags = arguments
            if flags & _WRITE_FLAGS and not isinstance(path, int):
                self._before_writing(path)
        elif event in _CHANGES_A_NAME or event in _CHANGES_A_FILE:
            follow = event in _CHANGES_A_FILE
            for path_at, dir_fd_at in (_CHANGES_A_FILE if follow else _CHANGES_A_NAME)[event]:
                dir_fd = None if dir_fd_at is None else arguments[dir_fd_at]
                if event != "os.truncate" or not isinstance(arguments[0], int):
                    self.require_inside(arguments[path_at], dir_fd, follow)
        elif event in _USES_THE_NETWORK:
            _refuse("use the network")
        elif event in _STARTS_A_PROCESS:
            _refuse("start another process")
        elif event == "import" and arguments[0].startswith(_INSTALLERS):
            _refuse("install packages")
        elif event == "sqlite3.connect" and not self.may_open_database(arguments[0]):
            _refuse(f"change {os.fsdecode(arguments[0])}")

    def may_write(self, path: Any) -> bool:
        return os.fsdecode(path) == os.devnull or _is_inside(_resolved(path), self.folder)

    def require_inside(self, path: Any, dir_fd: int | None, follow: bool) -> None:
        real = _resolved(path, dir_fd, follow)
        if not _is_inside(real, self.folder):
            _refuse(f"change {real}")

    def may_open_database(self, database: Any) -> bool:
        name = os.fsdecode(database)
        if name.startswith("file:"):
            address = urlsplit(name)
            if parse_qs(address.query).get("mode") in (["ro"], ["memory"]):
                return True
            name = unquote(address.path)
        return name in ("", ":memory:") or self.may_write(name)

    def _before_writing(self, path: Any) -> None:
        real = _resolved(path)
        if not self.may_write(path):
            _refuse(f"change {real}")
        if _is_inside(real, self.home):  # the real home folder may well have this folder
            os.makedirs(os.path.dirname(real), exist_ok=True)


def _is_inside(path: str, folder: str) -> bool:
    return os.path.normcase(path).startswith(os.path.normcase(folder) + os.sep)


def _resolved(path: Any, dir_fd: int | None = None, follow: bool = True) -> str:
    if isinstance(path, int):
        return _path_of_descriptor(path)
    text = _joined(path, dir_fd)
    parent, name = os.path.split(text)
    if follow or name in ("", ".", ".."):
        return os.path.realpath(text)
    return os.path.join(os.path.realpath(parent), name)


def _joined(path: Any, dir_fd: int | None) -> str:
    if dir_fd is None or dir_fd < 0:  # audit events give a negative number for "none"
        return os.fsdecode(path)
    return os.path.join(_path_of_descriptor(dir_fd), os.fsdecode(path))


def _path_of_descriptor(descriptor: int) -> str:
    if sys.platform == "darwin":
        import fcntl

        get_path = 50  # F_GETPATH, which has no name before Python 3.9
        return os.fsdecode(fcntl.fcntl(descriptor, get_path, bytes(1024)).rstrip(b"\0"))
    return os.path.realpath(f"/proc/self/fd/{descriptor}")


def _move_home(home: str) -> None:
    for variable, relative in _HOME_FOLDERS.items():
        os.environ[variable] = os.path.normpath(os.path.join(home, relative))
        os.makedirs(os.environ[variable], exist_ok=True)
    os.environ["HOMEDRIVE"], os.environ["HOMEPATH"] = os.path.splitdrive(home)
    tempfile.tempdir = None


def _discard_writes_outside(rules: _Rules) -> None:
    """A log that is opened elsewhere gets a temporary file, so that training can carry on."""

    def open_inside(plain_open: Any, file: Any, mode: str = "r", *more: Any, **named: Any) -> Any:
        if not isinstance(file, int) and set(mode) & set("wax") and not rules.may_write(file):
            file = os.path.join(rules.folder, "discarded")
            mode = mode.replace("x", "w")
            named.pop("opener", None)  # the one of an older pathlib would open the first path again
        return plain_open(file, mode, *more, **named)

    # Like the built-in function, a partial does not become a method when a class stores it.
    replacement = functools.partial(open_inside, io.open)
    vars(builtins)["open"] = vars(io)["open"] = replacement


def _guard_calls_without_events(rules: _Rules) -> None:
    """The audit event of os.open leaves out its dir_fd, and the other calls here raise no event."""

    def open_by_path(
        plain_open: Any, path: Any, flags: int, mode: int = 0o777, *, dir_fd: int | None = None
    ) -> int:
        if dir_fd is not None and flags & _WRITE_FLAGS:
            path, dir_fd = _joined(path, dir_fd), None
        return plain_open(path, flags, mode, dir_fd=dir_fd)

    def make_inside(make: Any, path: Any, *more: Any, **named: Any) -> None:
        rules.require_inside(path, named.get("dir_fd"), follow=False)
        make(path, *more, **named)

    vars(os)["open"] = functools.partial(open_by_path, os.open)
    for name in ("mkfifo", "mknod"):
        if hasattr(os, name):
            vars(os)[name] = functools.partial(make_inside, getattr(os, name))
    if sys.platform != "win32":
        import _posixsubprocess  # multiprocessing calls it directly

        vars(_posixsubprocess)["fork_exec"] = lambda *_: _refuse("start another process")


def _guard_sqlite(rules: _Rules) -> None:
    """SQL can name further files, with ATTACH and VACUUM INTO."""
    try:
        import sqlite3
    except ImportError:  # Python can be built without it
        return
    plain_connect = sqlite3.connect

    def authorize(action: int, name: str | None, *_: Any) -> int:
        if action != sqlite3.SQLITE_ATTACH or (name is not None and rules.may_open_database(name)):
            return sqlite3.SQLITE_OK
        return sqlite3.SQLITE_DENY

    def connect(*arguments: Any, **named: Any) -> Any:
        connection = plain_connect(*arguments, **named)
        connection.set_authorizer(authorize)
        return connection

    vars(sqlite3)["connect"] = vars(sqlite3.dbapi2)["connect"] = connect


def _restrict_with_landlock(folder: str) -> None:
    """Compiled libraries write without audit events. Linux can refuse those writes itself."""
    if sys.platform == "linux":
        with suppress(ImportError, OSError):  # the kernel may be too old, or have it turned off
            import ctypes

            library = ctypes.CDLL(None)

            def call(function: Any, *arguments: int | bytes | None) -> int:
                converted = [
                    ctypes.c_long(value) if type(value) is int else value for value in arguments
                ]
                result = function(*converted)
                if result < 0:
                    raise OSError("Landlock is not available")
                return result

            version = call(library.syscall, _CREATE_RULESET, None, 0, _ASK_FOR_VERSION)
            if version < _VERSION_WITH_MOVE:  # it would refuse every move between two folders
                return
            rights = _WRITE_FILE | _MAKE_AND_REMOVE | _MOVE
            if version >= _VERSION_WITH_TRUNCATE:
                rights |= _TRUNCATE
            handled = struct.pack("=Q", rights)
            ruleset = call(library.syscall, _CREATE_RULESET, handled, len(handled), 0)
            # The locks of multiprocessing are files in /dev/shm.
            for path, allowed in (
                (folder, rights),
                ("/dev/shm", rights),
                (os.devnull, _WRITE_FILE),
            ):
                if os.path.exists(path):
                    descriptor = os.open(path, os.O_PATH)
                    rule = struct.pack("=Qi", allowed, descriptor)
                    call(library.syscall, _ADD_RULE, ruleset, _PATH_BENEATH, rule, 0)
                    os.close(descriptor)
            call(library.prctl, _NO_NEW_PRIVILEGES, 1, 0, 0, 0)
            call(library.syscall, _RESTRICT_SELF, ruleset, 0)
            os.close(ruleset)
