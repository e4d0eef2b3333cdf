"""Reads users' files, and writes files whole or not at all."""

import csv
import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from io import StringIO
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from platformdirs import user_data_path

from tui_rl.errors import BadInput


def user_path(text: str | os.PathLike[str]) -> Path:
    if not str(text).strip() or "\0" in str(text):
        raise BadInput("give the name of a file.")
    return Path(os.path.expanduser(text))


def data_folder() -> Path:
    """Where the little that is remembered between launches is kept."""
    return Path(os.environ.get("TUI_RL_DATA") or user_data_path("tui-rl"))


def keep_quietly(name: str, text: str) -> None:
    """In the data folder, if that can be written."""
    with suppress(BadInput, OSError):
        data_folder().mkdir(parents=True, exist_ok=True)
        write_text(data_folder() / name, text)


def output_path(text: str) -> Path:
    """Checked before the work that will fill it."""
    path = user_path(text)
    if os.path.isdir(path) or not os.path.isdir(path.parent):
        problem = "it is a folder" if os.path.isdir(path) else "its folder does not exist"
        raise BadInput(f"cannot write {path}: {problem}.")
    _require_writable(path)
    return path


def _require_writable(path: Path) -> None:
    """A file is replaced by a draft made beside it, which its own permissions would not stop."""
    if os.path.exists(path) and not os.access(path, os.W_OK):
        raise BadInput(f"cannot write {path}: it is read-only.")
    folder = Path(os.path.realpath(path)).parent
    if not _is_stream(path) and os.path.isdir(folder) and not os.access(folder, os.W_OK):
        raise BadInput(f"cannot write {path}: its folder is read-only.")


def _is_stream(path: Path) -> bool:
    """A pipe or a device, which cannot be replaced."""
    return os.path.exists(path) and not os.path.isfile(path)


def read_text(path: Path, megabytes: int = 2) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(megabytes * 1_000_000 + 1)
    except OSError as problem:
        raise BadInput(f"cannot read {path}: {problem.strerror}.") from None
    except UnicodeDecodeError:
        raise BadInput(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    if len(text) > megabytes * 1_000_000:
        raise BadInput(f"{path} is too large: the limit is {megabytes} MB.")
    return text


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """`path` is replaced only when the block ends well."""
    _require_writable(path)
    real = Path(os.path.realpath(path))
    draft = real.parent / f".{os.urandom(6).hex()}.part"
    try:
        if _is_stream(path):
            with path.open("wb") as file:
                yield file
            return
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if real.exists():
            shutil.copymode(real, draft)
        draft.replace(real)
    except OSError as problem:
        raise BadInput(f"cannot write {path}: {problem.strerror}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def write_text(path: Path, text: str) -> None:
    with writing(path) as file:
        file.write(text.encode(errors="replace"))


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with writing(path) as file:
        line = StringIO()
        table = csv.writer(line)
        for row in chain([header], rows):
            table.writerow(map(_inert, row))
            file.write(line.getvalue().encode(errors="replace"))
            line.seek(0)
            line.truncate()


def _inert(value: object) -> object:
    """A spreadsheet would run text that begins like a formula."""
    risky = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if risky else value
