"""How far the learner has got. Nothing that goes wrong here may hold up a lesson."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from platformdirs import user_data_path

from tui_rl.errors import BadInput
from tui_rl.files import read_text, write_text
from tui_rl.lessons.model import Lesson

VERSION = 1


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
        with suppress(BadInput, OSError):
            _path().parent.mkdir(parents=True, exist_ok=True)
            write_text(_path(), json.dumps(stored, indent=1))


def _path() -> Path:
    return Path(os.environ.get("TUI_RL_DATA") or user_data_path("tui-rl")) / "progress.json"


def _stored() -> dict[str, Any]:
    with suppress(BadInput, ValueError, RecursionError):
        match json.loads(read_text(_path())):
            case {"version": int(), "lessons": dict()} as stored:
                return dict(stored)
            case {"version": int(version)} if version > VERSION:
                return {"version": version, "lessons": {}}
    return {"version": VERSION, "lessons": {}}
