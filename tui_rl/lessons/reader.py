"""Reads lesson files. docs/lessons.md describes the format."""

from functools import cache
from pathlib import Path
from typing import Any

from tui_rl.agents.specs import read_agents
from tui_rl.errors import BadInput, unknown
from tui_rl.files import read_text, user_path
from tui_rl.lessons.figures import FIGURES
from tui_rl.lessons.model import KINDS, Lesson, LessonScene, Option, Page, Question
from tui_rl.lessons.scene_reader import SCENE_KEYS, VERSION_2_KEYS, read_scene
from tui_rl.lessons.text import Text
from tui_rl.lessons.text_reader import read_markdown, read_paragraph
from tui_rl.runs.expressions import Expression
from tui_rl.tables import REQUIRED, Source, Table
from tui_rl.text import printable, slug
from tui_rl.values import REWARD, Range
from tui_rl.world.catalogue import built_in
from tui_rl.world.fences import unfenced

VERSION = 2
FOLDER = Path(__file__).parent / "course"
MOST_PAGES = 200
ANSWER_KEYS = ("answer", "within", "choice", "wrong", "hint")
QUESTION_KEYS = ("ask", "kind", *ANSWER_KEYS, "explain", "then", "explore")
LONGEST_TEXT = {1: 700, 2: 3000}  # in characters, by the file's version


@cache
def course() -> tuple[Lesson, ...]:
    paths = sorted(FOLDER.glob("[0-9]*.toml"), key=lambda path: int(path.stem.split("-")[0]))
    return tuple(read_lesson(path, key=path.stem) for path in paths)


def find_lesson(name: str) -> Lesson:
    """Finds a built-in lesson by its number or its name, or else reads a file."""
    for lesson in course():
        number, _, topic = lesson.key.partition("-")
        if "." not in name and slug(name) in (slug(lesson.key), slug(number), slug(topic)):
            return lesson
    looks_like_path = any(sign in name for sign in "./\\")
    if looks_like_path or user_path(name).exists():
        return read_lesson(user_path(name))
    keys = [lesson.key for lesson in course()]
    raise BadInput(f"{unknown('lesson', name, keys)} Or give a file.")


def read_lesson(path: Path, key: str = "") -> Lesson:
    source = unfenced(Source(str(path), read_text(path)), "lesson", may_hold_fences=True)
    table = Table.parse(source, "lesson", VERSION)
    page_tables = table.only("version", "title", "about", "page").tables("page")
    if not 1 <= len(page_tables) <= MOST_PAGES:
        raise table.problem("page", f"a lesson has 1 to {MOST_PAGES} [[page]] sections.")
    reader = _PageReader(table.count("version", Range(1, VERSION, whole=True)), path.parent)
    world = built_in("shortcut")
    scene = LessonScene(world, tuple(read_agents(["sarsa"], world)))
    pages = []
    for page_table in page_tables:
        page = reader.page(page_table, scene)
        pages.append(page)
        scene = page.question.then if page.question else page.scene
    title = printable(table.text("title", path.stem))
    about = printable(table.text("about", ""))
    return Lesson(key or str(path.resolve()), title, about, tuple(pages))


class _PageReader:
    def __init__(self, version: int, folder: Path) -> None:
        """The files that a lesson names are looked for in `folder`."""
        self.version, self.folder = version, folder

    def page(self, table: Table, scene_before: LessonScene) -> Page:
        table.only("title", "text", "question", "claims", *SCENE_KEYS)
        scene = self._scene(table, scene_before)
        question = None
        if "question" in table.data:
            question = self._question(table.table("question"), scene)
        with table.at("claims"):
            claims = [Expression(text, FIGURES, is_test=True) for text in table.texts("claims")]
        place = str(table.problem("title", "")).removesuffix(": ")
        title = printable(table.text("title"))
        return Page(title, self._text(table, "text"), scene, question, tuple(claims), place)

    def _scene(self, table: Table, before: LessonScene) -> LessonScene:
        for key in VERSION_2_KEYS:
            if key in table.data and self.version < 2:
                raise table.problem(key, f"`{key}` needs `version = 2` at the top of the file.")
        return read_scene(table, before, self.folder)

    def _question(self, table: Table, scene: LessonScene) -> Question:
        table.only(*QUESTION_KEYS)
        kind = table.choice("kind", KINDS, "choice" if "choice" in table.data else "number")
        if kind == "text":
            for key in ANSWER_KEYS:
                if key in table.data:
                    raise table.problem(key, f"free text is not marked, so leave out `{key}`.")
        then = scene
        if "then" in table.data:
            then = self._scene(table.table("then").only(*SCENE_KEYS), scene)
        if kind == "choice":
            options = [self._choice(choice) for choice in table.tables("choice")]
            if not 2 <= len(options) <= 6:
                raise table.problem("choice", "a question has 2 to 6 choices.")
        else:
            options = [self._wrong_answer(wrong) for wrong in table.tables("wrong")]
        _require_answerable(table, kind, scene)
        needs_answer = kind in ("number", "cell", "move")
        has_answer = needs_answer or (kind == "drive" and "answer" in table.data)
        return Question(
            kind=kind,
            ask=self._text(table, "ask"),
            answer=_expression(table, "answer") if has_answer else None,
            within=abs(table.number("within", REWARD)) if "within" in table.data else None,
            options=tuple(options),
            hint=self._text(table, "hint", ""),
            explain=self._text(table, "explain", ""),
            then=then,
            explore=table.get("explore", bool, "true or false", False),
        )

    def _choice(self, table: Table) -> Option:
        table.only("text", "when", "feedback")
        when = _expression(table, "when", is_test=True)
        return Option(when, self._text(table, "text"), self._text(table, "feedback", ""))

    def _wrong_answer(self, table: Table) -> Option:
        table.only("value", "feedback")
        return Option(_expression(table, "value"), (), self._text(table, "feedback"))

    def _text(self, table: Table, key: str, default: Any = REQUIRED) -> Text:
        written = table.text(key, default)
        longest = LONGEST_TEXT[self.version]
        # In version 1 a text is one paragraph, and its line breaks and indents are not counted.
        counted = " ".join(written.split()) if self.version == 1 else written
        with table.at(key):
            if len(counted) > longest:
                raise BadInput(f"{key} has at most {longest:,} characters. Start another page.")
            return read_paragraph(written) if self.version == 1 else read_markdown(written)


def _require_answerable(table: Table, kind: str, scene: LessonScene) -> None:
    """Refuses a question whose scene gives the learner no way to answer it."""
    if kind in ("cell", "move"):
        if "grid" not in scene.show and "lanes" not in scene.show:
            raise table.problem("kind", f"a {kind} question needs the grid or the lanes on show.")
        if scene.drive:
            raise table.problem(
                "kind", f"a {kind} question needs the arrow keys, so set `drive = false`."
            )
    if kind == "drive" and not scene.drive:
        raise table.problem("kind", "a drive question needs `drive = true` on its page.")


def _expression(table: Table, key: str, is_test: bool = False) -> Expression:
    with table.at(key):
        return Expression(str(table.get(key, object, "")), FIGURES, is_test)
