"""Reads users' files, and writes files whole or not at all."""

import codecs
import csv
import glob
import os
import shutil
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from io import StringIO
from itertools import chain
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import BinaryIO

from platformdirs import user_data_path

from tui_rl.errors import BadInput

_LARGEST_IN_MEMORY = 50_000_000  # bytes of a CSV file that is being written


def user_path(text: str | os.PathLike[str]) -> Path:
    if not str(text).strip() or "\0" in str(text):
        raise BadInput("give the name of a file.")
    return Path(os.path.expanduser(text))


def expanded(paths: Iterable[Path]) -> list[Path]:
    """Windows shells leave `submissions/*` for the program to expand."""
    found: list[Path] = []
    for path in paths:
        matches = [str(path)] if os.path.lexists(path) else sorted(glob.glob(str(path)))
        if not matches:
            raise BadInput(f"there is no file or folder {path}.")
        found += map(Path, matches)
    return list(dict.fromkeys(found))


def data_folder() -> Path:
    """Where the little that is remembered between launches is kept."""
    return Path(os.environ.get("TUI_RL_DATA") or user_data_path("tui-rl"))


def keep_quietly(name: str, text: str) -> None:
    """Writes a file in the data folder, and does nothing if that cannot be written."""
    with suppress(BadInput, OSError):
        data_folder().mkdir(parents=True, exist_ok=True)
        write_text(data_folder() / name, text)


def output_path(text: str, suffixes: Collection[str], inputs: Iterable[Path] = ()) -> Path:
    """Checks an output's path before the work that will fill it.

    The output may replace a file that ends in one of `suffixes`, such as ".csv", unless that file
    is one of the command's `inputs`.
    """
    path = user_path(text)
    if os.path.isdir(path):
        raise BadInput(f"cannot write {path}: it is a folder.")
    if not os.path.isdir(path.parent):
        raise BadInput(f"cannot write {path}: its folder does not exist.")
    if os.path.isfile(path) and any(is_same_file(path, source) for source in inputs):
        raise BadInput(f"cannot write {path}: it is an input of this command. Choose another name.")
    # A link is followed when the output is written, so its target's kind is what counts.
    if _would_replace(path) and Path(os.path.realpath(path)).suffix.lower() not in suffixes:
        raise BadInput(
            f"cannot write {path}: it exists, and is not a {' or '.join(suffixes)} file. "
            "Choose another name."
        )
    _require_writable(path)
    return path


def require_same_table(path: Path, first_columns: Sequence[str]) -> None:
    """Refuses to replace a CSV file that holds something else, such as a map or a class list."""
    if not _would_replace(path):
        return
    expected = ",".join(first_columns).encode()
    with path.open("rb") as file:
        found = file.read(len(codecs.BOM_UTF8 + expected)).removeprefix(codecs.BOM_UTF8)
    if found and not found.startswith(expected):
        raise BadInput(
            f"cannot write {path}: it holds a table that this command did not write. "
            "Choose another name, or delete it first."
        )


def is_same_file(one: Path, other: Path) -> bool:
    """Follows links, and also compares files that do not exist yet."""
    if os.path.exists(one) and os.path.exists(other):
        return os.path.samefile(one, other)
    return os.path.normcase(os.path.realpath(one)) == os.path.normcase(os.path.realpath(other))


def _would_replace(path: Path) -> bool:
    return os.path.exists(path) and not _is_stream(path)


def _require_writable(path: Path) -> None:
    """A file is replaced by a draft made beside it, which its own permissions would not stop."""
    if os.path.exists(path) and not os.access(path, os.W_OK):
        raise BadInput(f"cannot write {path}: it is read-only.")
    folder = Path(os.path.realpath(path)).parent
    if not _is_stream(path) and os.path.isdir(folder) and not os.access(folder, os.W_OK):
        raise BadInput(f"cannot write {path}: its folder is read-only.")


def _is_stream(path: Path) -> bool:
    """A pipe, a device or this program's own output, which is written to and never replaced."""
    if _standard_descriptor(path) is not None:
        return True
    return os.path.exists(path) and not os.path.isfile(path)


def _standard_descriptor(path: Path) -> int | None:
    """Finds the stream behind a name like /dev/stdout when the shell has sent it to a file."""
    for descriptor in (1, 2):
        with suppress(OSError):
            if os.path.isfile(path) and os.path.samestat(os.stat(path), os.fstat(descriptor)):
                return descriptor
    return None


def read_text(path: Path, megabytes: int = 2) -> str:
    longest = megabytes * 1_000_000
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(longest + 1)
    except OSError as problem:
        raise BadInput(f"cannot read {path}: {problem.strerror}.") from None
    except UnicodeEncodeError:
        raise BadInput(f"cannot read {str(path)!r}: no file can have that name.") from None
    except UnicodeDecodeError:
        raise BadInput(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    if len(text) > longest:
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
            # Opening a redirected /dev/stdout by its name would empty the file behind it.
            descriptor = _standard_descriptor(path)
            with open(descriptor or path, "wb", closefd=descriptor is None) as file:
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
    """Excel needs a byte-order mark to read accents. Programs that use the csv module would take
    the mark for a part of the first heading, so a table that is all ASCII has none."""
    with SpooledTemporaryFile(_LARGEST_IN_MEMORY) as content, writing(path) as file:
        is_ascii = True
        for line in _csv_lines(chain([header], rows)):
            is_ascii = is_ascii and line.isascii()
            content.write(line.encode(errors="replace"))
        if not is_ascii:
            file.write(codecs.BOM_UTF8)
        content.seek(0)
        shutil.copyfileobj(content, file)


def _csv_lines(rows: Iterable[Sequence[object]]) -> Iterator[str]:
    line = StringIO()
    table = csv.writer(line)
    for row in rows:
        table.writerow(map(_escape_formula, row))
        yield line.getvalue()
        line.seek(0)
        line.truncate()


def _escape_formula(value: object) -> object:
    """A spreadsheet would run text that begins like a formula."""
    looks_like_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if looks_like_formula else value
