"""Tells a folder of several people's work from one person's folder."""

import os
from collections import Counter
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from tui_rl.check.gathering.reading import (
    CODE,
    entries_of,
    is_backup,
    read_code,
    suffix_of,
    words_in,
)
from tui_rl.errors import BadInput

MOST_ENTRIES = 100_000  # so that a home folder that is given by mistake is refused quickly
DEEPEST = 10  # folders: enough for a download, a student and a project with packages
ARCHIVES = (".zip", ".rar", ".7z", ".tar", ".gz", ".tgz")
_SHARED_DATA = (".csv", ".json", ".toml", ".yaml", ".yml", ".ini", ".cfg", ".md", ".npy", ".xlsx")
# A name made only of these words names a part of an assignment, and not a person.
_TOPICS = """
    agent agents algorithm algorithms analysis and assignment base carlo cliff code control cut
    data double dyna env environment evaluate ex exercise expected experiment experiments final
    frozen frozenlake grid gridworld lab lake lambda learn learning main model models monte my n
    new notebook notebooks nstep part plot plots policy q qlearning question report results rl run
    sarsa script scripts short shortcut solution src step tabular task td test tests train
    training utils v version walk walking windy world
"""
_LONGEST_PART_NUMBER = 2  # digits. A student's number has more


@dataclass
class Entry:
    """A file, or a folder with a summary of all that is below it."""

    path: Path
    is_folder: bool = False
    children: list["Entry"] = field(default_factory=list)
    modules: set[str] = field(default_factory=set)  # the names of its Python files
    imports: set[str] = field(default_factory=set)
    has_agent: bool = False
    learns: bool = False
    has_archive: bool = False

    @property
    def name(self) -> str:
        return self.path.name if self.is_folder else self.path.stem

    @property
    def is_work(self) -> bool:
        return self.learns or self.has_archive


def survey(folder: Path) -> Entry:
    seen = count()

    def visit(path: Path, above: tuple[str, ...]) -> Entry:
        if next(seen) > MOST_ENTRIES:
            raise BadInput(f"it has more than {MOST_ENTRIES:,} files. Give a smaller folder.")
        if not os.path.isdir(path):
            return _file_entry(path)
        entry, real = Entry(path, is_folder=True), os.path.realpath(path)
        if real in above or len(above) > DEEPEST:
            return entry
        try:
            entry.children = [visit(child, (*above, real)) for child in entries_of(path)]
        except OSError:
            entry.learns = True  # it may be someone's work, and then it must get a row
        for child in entry.children:
            entry.modules |= child.modules
            entry.imports |= child.imports
            entry.has_agent |= child.has_agent
            entry.learns |= child.learns
            entry.has_archive |= child.has_archive
        return entry

    return visit(folder, ())


def _file_entry(path: Path) -> Entry:
    entry = Entry(path, has_archive=suffix_of(path) in ARCHIVES)
    if suffix_of(path) in CODE and os.path.isfile(path):
        code = read_code(path)
        entry.imports = set(code.imports)
        entry.has_agent = code.has_agent
        entry.learns = code.learns
        if suffix_of(path) == ".py" and path.stem != "__init__":
            entry.modules = {path.stem}
    return entry


def is_class(folder: Entry) -> bool:
    """Does it hold programs that must be checked apart?"""
    separate = [entry for entry in _separate(folder) if not is_backup(entry.name)]
    folders = [entry for entry in separate if entry.is_folder]
    modules = Counter(name.lower() for entry in folders for name in entry.modules)
    works = [entry for entry in separate if entry.is_work]
    return (
        any(times > 1 for times in modules.values())
        or _count_people([entry.name for entry in works]) > 1
        or (len(works) > 1 and not any(entry.learns for entry in works))
        or any(map(is_class, folders))
    )


def members_of(folder: Entry) -> list[Entry]:
    """Returns the entries of a class's folder that each get a row."""
    children = folder.children
    folders = sum(child.is_folder for child in children)
    loose_works = sum(child.is_work and not child.is_folder for child in children)
    has_mostly_folders = folders >= loose_works
    imported = set().union(*(entry.imports for entry in children))

    def is_member(entry: Entry) -> bool:
        if entry.is_folder or entry.is_work:
            return True
        if suffix_of(entry.path) == ".py":  # the course's environment, or the marker's own script
            return not has_mostly_folders and entry.name not in imported
        if entry.path.name == "index.html":  # Brightspace's list of the submissions
            return False
        return suffix_of(entry.path) not in _SHARED_DATA

    return list(filter(is_member, children))


def _separate(folder: Entry) -> list[Entry]:
    """Returns its entries, without those that imports join to another entry."""
    children = folder.children
    offered = Counter(name for entry in children for name in {entry.name, *entry.modules})
    wanted = {name for entry in children for name in entry.imports - entry.modules - {entry.name}}
    # A name that several entries offer joins none of them: one student has only left a file out.
    joining = {name for name in wanted if offered[name] == 1}
    agents = {name for entry in children if entry.has_agent for name in entry.modules} & joining

    def is_separate(entry: Entry) -> bool:
        is_imported = entry.name in joining
        runs_other_agents = not entry.has_agent and bool(entry.imports & agents - entry.modules)
        return not is_imported and not runs_other_agents

    return list(filter(is_separate, children))


def _numbers_a_part(word: str) -> bool:
    """Beside a topic, a short number or a letter counts the parts: "part2", "task_b"."""
    return len(word) == 1 or (word.isdigit() and len(word) <= _LONGEST_PART_NUMBER)


def _count_people(names: list[str]) -> int:
    """How many of the names may be a person's name or number."""
    all_words = [set(words_in(name)) for name in names]
    topics, people = set(_TOPICS.split()), 0
    for words in all_words:
        own = words.difference(topics, set.intersection(*all_words))
        if words.isdisjoint(topics) or not all(map(_numbers_a_part, own)):
            people += 1
    return people
