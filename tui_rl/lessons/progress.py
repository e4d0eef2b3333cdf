"""How far the learner has got. Nothing that goes wrong here may hold up a lesson."""

import json
from collections import Counter
from contextlib import suppress
from typing import Any, NamedTuple

from tui_rl.errors import BadInput
from tui_rl.files import data_folder, keep_quietly, read_text
from tui_rl.lessons.model import Lesson

VERSION = 2
FILE = "progress.json"

# Version 1 kept a page's number. These were the titles of the built-in pages at that time.
VERSION_1_TITLES = {
    "1-update": (
        "A very small world",
        "One step",
        "A step towards the target",
        "Learning from a guess",
        "When does it learn?",
        "After many episodes",
    ),
    "2-targets": (
        "ShortCut",
        "SARSA reads what happens next",
        "Q-learning reads the best",
        "Expected SARSA reads them all",
        "Usually they nearly agree",
    ),
    "3-corridor": (
        "Two ways to the goal",
        "The same world, on-policy",
        "The price of learning",
        "Where the corridor stops paying",
    ),
    "4-alpha": (
        "One run is an anecdote",
        "What one draw does",
        "Which value was hit?",
        "Averaging is what α is for",
    ),
    "5-wind": ("A gust from above", "Both go round", "Turn the wind round", "A wind from behind"),
    "6-n-step": (
        "One reward, far away",
        "Waiting for n rewards",
        "All the way: Monte Carlo",
        "So is more always better?",
    ),
    "7-which": ("When every fall is real", "When only the result counts", "In short"),
}


class Progress(NamedTuple):
    """Pages are counted from 0 here. The file names them by title, which survives a rewrite."""

    page: int = 0
    answered: frozenset[int] = frozenset()  # the pages whose questions were answered right
    done: bool = False


def progress_in(lesson: Lesson) -> Progress:
    match _stored()["lessons"].get(lesson.key):
        case {"page": str() | int() as page, "answered": list(answered), "done": bool(done)}:
            names = _page_names(lesson)
            right = (index for index in lesson.question_pages if names[index] in answered)
            return Progress(_page_index(page, names), frozenset(right), done)
    return Progress()


def remember(lesson: Lesson, progress: Progress) -> None:
    stored = _stored()
    names = _page_names(lesson)
    if stored["version"] == VERSION:  # a newer release's file is left as it is
        stored["lessons"][lesson.key] = {
            # The beginning has no title, so that it stays the beginning if a page is put first.
            "page": names[progress.page] if progress.page else 0,
            "answered": [names[index] for index in sorted(progress.answered)],
            "done": progress.done,
        }
        keep_quietly(FILE, json.dumps(stored, indent=1))


def _page_names(lesson: Lesson) -> list[str]:
    """Returns the pages' titles. A title that is used again gets a number."""
    uses: Counter[str] = Counter()
    names = []
    for page in lesson.pages:
        uses[page.title] += 1
        names.append(page.title if uses[page.title] == 1 else f"{page.title} #{uses[page.title]}")
    return names


def _page_index(page: str | int, names: list[str]) -> int:
    """A page that is no longer there leads to the beginning."""
    if isinstance(page, str):
        return names.index(page) if page in names else 0
    return page if 0 <= page < len(names) else 0


def _stored() -> dict[str, Any]:
    with suppress(BadInput, ValueError, RecursionError):
        match json.loads(read_text(data_folder() / FILE)):
            case {"version": 1, "lessons": dict(lessons)}:
                return {"version": VERSION, "lessons": _from_version_1(lessons)}
            case {"version": int(version), "lessons": dict(lessons)} if version == VERSION:
                return {"version": VERSION, "lessons": lessons}
            case {"version": int(version)} if version > VERSION:
                return {"version": version, "lessons": {}}
    return {"version": VERSION, "lessons": {}}


def _from_version_1(lessons: dict[str, Any]) -> dict[str, Any]:
    """A lesson from someone's own file keeps its page number, since its titles are unknown here."""
    migrated: dict[str, Any] = {}
    for key, entry in lessons.items():
        match entry:
            case {"page": int(number), "done": bool(done)}:
                titles = VERSION_1_TITLES.get(key, ())
                page = titles[number] if 0 < number < len(titles) else number
                migrated[key] = {"page": page, "answered": [], "done": done}
    return migrated
