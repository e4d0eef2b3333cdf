"""What the name and the text of a file say about it."""

import json
import os
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

CODE = (".py", ".ipynb")
MOST_CODE_BYTES = 2_000_000  # in one Python file
MOST_FILE_BYTES = 20_000_000  # in one notebook or data file

_NOT_THEIRS = {"__pycache__", "__MACOSX", "site-packages", "node_modules", "venv"}
_NOT_THEIRS |= {"Thumbs.db", "desktop.ini"}
_BACKUP_WORDS = {"old", "older", "backup", "backups", "bak", "copy", "archive", "archived"}
_BACKUP_WORDS |= {"previous", "prev", "orig", "original", "deprecated", "unused", "trash"}
_IMPORT = re.compile(r"(?m)(?:^|;)[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+([\w., \t]*)")
_AGENT = re.compile(r"(?i)\bclass \w*(agent|sarsa|q_?learn)|\bdef (select|choose)_action\b")
_STEPS = re.compile(r"\.step\(|\bcheck_step\(")
_UPDATE = re.compile(r"(?i)\] *\+?=.*\b(alpha|lr|learning_rate|step_size) *\*")


class Code(NamedTuple):
    text: str
    imports: frozenset[str]  # every part of every imported name
    has_agent: bool
    learns: bool  # it has an agent or a training loop, which an environment or a tool has not


def read_code(path: Path) -> Code:
    """A file that cannot be read is taken to be someone's work, so that it gets reported."""
    try:
        status = path.stat()
        return _read_code(path.absolute(), status.st_mtime_ns, status.st_size)
    except OSError:
        return Code("", frozenset(), has_agent=False, learns=True)


@lru_cache(maxsize=1024)  # each loose file of a class looks at all the others
def _read_code(path: Path, _modified: int, _size: int) -> Code:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        text = file.read(size_limit(path))
    if suffix_of(path) == ".ipynb":
        try:
            cells = [cell for cell in json.loads(text)["cells"] if cell["cell_type"] == "code"]
            text = "\n".join("".join(cell["source"]) for cell in cells)
        except (ValueError, LookupError, TypeError, RecursionError):
            return Code("", frozenset(), has_agent=False, learns=True)
    names = " ".join(" ".join(groups) for groups in _IMPORT.findall(text))
    has_agent = bool(_AGENT.search(text))
    has_loop = bool(_STEPS.search(text)) and ("def step(" not in text or "gamma" in text)
    learns = has_agent or has_loop or bool(_UPDATE.search(text))
    return Code(text, frozenset(re.findall(r"\w+", names)), has_agent, learns)


def suffix_of(path: Path) -> str:
    return path.suffix.lower()


def size_limit(path: Path) -> int:
    return MOST_CODE_BYTES if suffix_of(path) == ".py" else MOST_FILE_BYTES


def words_in(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\W_]", name)]


def is_backup(name: str) -> bool:
    return not _BACKUP_WORDS.isdisjoint(words_in(name))


def is_ignored(name: str) -> bool:
    return name.startswith(".") or name in _NOT_THEIRS


def entries_of(folder: Path) -> list[Path]:
    """Lists the folder without hidden files, caches and virtual environments."""
    return [
        entry
        for entry in sorted(folder.iterdir())
        if not is_ignored(entry.name) and not os.path.exists(entry / "pyvenv.cfg")
    ]


def walk(top: Path, depth: int) -> Iterator[Path]:
    """The nearest files come first. Links to folders are not followed."""
    waiting = deque([(top, depth)])
    while waiting:
        folder, levels = waiting.popleft()
        with suppress(OSError):
            for entry in entries_of(folder):
                if entry.is_file():
                    yield entry
                elif levels and entry.is_dir() and not entry.is_symlink():
                    waiting.append((entry, levels - 1))
