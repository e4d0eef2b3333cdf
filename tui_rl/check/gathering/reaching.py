"""Finds what code takes from the folders above its own: a library on `sys.path`, and data."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from tui_rl.check.gathering.reading import CODE, read_code, suffix_of, walk

MOST_LEVELS_UP = 3  # a project's root is near its scripts. What is further up is not its own
_DEEPEST_PACKAGE = 4  # folders, so that a large folder with a module's name is not searched
_UPWARD_PATH = re.compile(r"""["']/?(\.\.(?:[/\\][^"'\n]*)?)["']""")
_COMPUTED_PARENT = re.compile(r"\.parent|dirname\(|pardir")
_QUOTED_NAME = re.compile(r"""["']/?([\w-]+)/?["']""")


def files_above(folder: Path, files: list[Path], visitor: Path | None = None) -> list[Path]:
    """Returns what the code among `files` imports or names outside `folder`, as absolute paths.

    `visitor` is one of the files, which lies elsewhere and is to run in `folder`.
    """
    folder = _absolute(folder)
    limit = _absolute(folder.joinpath(*[".."] * MOST_LEVELS_UP))
    waiting = [_absolute(file) for file in files if suffix_of(file) in CODE]
    found: set[Path] = set()
    searched: set[Path] = set()
    imported: set[str] = set()
    while waiting:
        named: list[Path] = []
        for file in waiting:
            code = read_code(file)
            place_of_file = folder / file.name if file == visitor else file
            imported |= code.imports
            paths = _UPWARD_PATH.findall(code.text)
            named += [_absolute(place_of_file.parent / path.replace("\\", "/")) for path in paths]
            if "sys.path" in code.text:
                searched.update(
                    filter(os.path.isdir, named), _computed_folders(place_of_file, code.text)
                )
        for place in searched:
            if place.is_relative_to(limit):
                named += _modules(place, imported, folder)
        new = {
            file
            for file in set(named) - found
            if limit in file.parents and folder not in file.parents and os.path.isfile(file)
        }
        found |= new
        waiting = [file for file in new if suffix_of(file) in CODE]
    return sorted(found)


def _computed_folders(file: Path, text: str) -> Iterator[Path]:
    """A path that is put together is taken to be the folder above, or one that it names there."""
    lines = [line for line in text.splitlines() if re.search("sys.path|__file__|cwd", line)]
    for line in lines:
        if _COMPUTED_PARENT.search(line) or _UPWARD_PATH.search(line):
            above = file.parent.parent
            yield from (above, *(above / name for name in _QUOTED_NAME.findall(line)))


def _modules(place: Path, names: set[str], own_folder: Path) -> Iterator[Path]:
    for name in names:
        yield place / f"{name}.py"
        if not own_folder.is_relative_to(place / name):
            package = walk(place / name, _DEEPEST_PACKAGE)
            yield from (file for file in package if suffix_of(file) == ".py")


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))
