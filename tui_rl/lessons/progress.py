"""How far the learner has got. Nothing that goes wrong here may hold up a lesson."""

import json
from contextlib import suppress
from typing import Any, NamedTuple

from tui_rl.errors import BadInput
from tui_rl.files import data_folder, keep_quietly, read_text
from tui_rl.lessons.model import Lesson

VERSION = 1
FILE = "progress.json"


class Progress(NamedTuple):
    page: int = 0
    done: bool = False


def progress_in(lesson: Lesson) -> Progress:
    match _stored()["lessons"].get(lesson.key):
        case {"page": int(page), "done": bool(done)}:
            return Progress(page if 0 <= page < len(lesson.pages) else 0, done)
    return Progress()


def remember(lesson: Lesson, progress: Progress) -> None:
    stored = _stored()
    if stored["version"] == VERSION:  # a newer release's file is left as it is
        stored["lessons"][lesson.key] = progress._asdict()
        keep_quietly(FILE, json.dumps(stored, indent=1))


def _stored() -> dict[str, Any]:
    with suppress(BadInput, ValueError, RecursionError):
        match json.loads(read_text(data_folder() / FILE)):
            case {"version": int(), "lessons": dict()} as stored:
                return dict(stored)
            case {"version": int(version)} if version > VERSION:
                return {"version": version, "lessons": {}}
    return {"version": VERSION, "lessons": {}}
