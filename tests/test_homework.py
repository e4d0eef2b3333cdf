"""Homework: each student's own numbers, a hand-in that is saved at once, and its marking."""

import csv
import io
import json
import shutil
import sys
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.app import User, in_app
from tests.support.homework import hand_in
from tests.support.lessons import lesson_from, read_to_the_end, words
from tui_rl.errors import BadInput
from tui_rl.lessons.homework import collecting
from tui_rl.lessons.homework.collecting import Collected
from tui_rl.lessons.homework.hand_in import parse_hand_in
from tui_rl.lessons.homework.scores import mark_class
from tui_rl.lessons.homework.seeds import LESSONS_OWN, choose_offset, reseeded, student_id
from tui_rl.lessons.homework.session import begin_homework
from tui_rl.lessons.progress import progress_in
from tui_rl.lessons.reader import course, read_lesson
from tui_rl.lessons.staging import stage, validate
from tui_rl.ui.screens.homework import HomeworkScreen
from tui_rl.ui.screens.learn import LearnScreen

GOLDEN = Path(__file__).parent / "golden"
FILE = GOLDEN / "version-1.homework.toml"
LESSON = read_lesson(FILE)


def quietly(share):
    pass


@pytest.fixture
def worked_out(command):
    """A student's step, found in what `tui-rl trace` prints, and so without the lesson's code."""

    def find(student):
        seed = choose_offset(LESSON, student, quietly)
        agent = "sarsa:alpha=0.5,gamma=0.9"
        out = command("trace", agent, "--world", "cliff", "--seed", seed, "--steps", 4000)[1]
        for row in map(json.loads, out.splitlines()):
            update = row["updates"][0]
            next_value = (update["target"] - row["reward"]) / 0.9
            is_telling = update["target"] < -2.8 and abs(update["target"] - update["old"]) > 0.5
            if row["episode"] > 10 and row["reward"] == -1 and is_telling:
                return update["target"], next_value, "1" if update["new"] > update["old"] else "2"
        raise AssertionError("the step was not found")

    return find


def marks(command, *paths, table):
    status, out, err = command("mark", FILE, *paths, "--csv", table)
    assert (status, err) == (0, "")
    with table.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file)), out


def test_students_get_different_numbers_and_the_same_ones_again():
    example = read_lesson(Path(__file__).parents[1] / "docs" / "week3.toml")

    def answers(student):
        offset = choose_offset(example, student_id(student), quietly)
        return [stage(page).key.answer for page in reseeded(example, offset).pages[:4]]

    by_question = zip(*(answers(f"s{number}") for number in range(6)), strict=True)
    assert [len(set(each)) for each in by_question] == [6, 6, 6, 6]
    assert answers(" S3 ") == answers("s3")


def test_a_seed_is_passed_over_unless_the_claims_hold(tmp_path):
    text = FILE.read_text("utf-8").replace("show =", 'claims = ["target < -5.5"]\nshow =', 1)
    lesson = lesson_from(tmp_path, text)
    offsets = [choose_offset(lesson, f"s{number}", quietly) for number in range(8)]
    assert offsets != [choose_offset(LESSON, f"s{number}", quietly) for number in range(8)]
    assert all(stage(reseeded(lesson, offset).pages[0]).key.answer < -5.5 for offset in offsets)


def test_a_lesson_that_holds_only_for_its_own_seed_is_still_homework(tmp_path):
    target = stage(LESSON.pages[0]).key.answer
    claim = f'claims = ["abs(target - ({target:.12f})) < 0.000000001"]\nshow ='
    lesson = lesson_from(tmp_path, FILE.read_text("utf-8").replace("show =", claim, 1))
    assert choose_offset(lesson, "s1", quietly) == LESSONS_OWN


@pytest.mark.slow
@pytest.mark.parametrize("lesson", course(), ids=lambda lesson: lesson.key)
def test_each_built_in_lesson_can_be_set_and_gets_full_marks_for_its_answers(lesson, tmp_path):
    homework = begin_homework(lesson, "s1", tmp_path / "work.json", quietly)
    assert homework.hand_in.offset != LESSONS_OWN
    validate(homework.lesson)
    for homework.index in lesson.question_pages:
        key = stage(homework.page).key
        homework.submit(max(key.answer, -1e9), f"{key.answer:.6f}")
    (row,) = mark_class(lesson, [Collected("work", homework.hand_in)], quietly)
    assert row.score == len(lesson.question_pages)


@in_app
async def test_answers_are_saved_at_once_can_be_changed_and_are_never_shown(tmp_path):
    path = tmp_path / "work.json"

    def saved():
        return json.loads(path.read_text("utf-8"))["answers"]

    homework = begin_homework(LESSON, "s1", path, quietly)
    shown = stage(homework.lesson.pages[0]).key.shown
    async with User(HomeworkScreen(homework), size=(100, 30)) as user:
        assert "0 of 3 answered" in user.text
        seen = [await user.press("enter", "7", "enter")]
        assert "Your answer is saved: 7" in seen[0] and saved() == {"1": "7"}
        assert "debugger is off" in await user.press("x")
        seen.append(await user.press("-", "2", ",", "5", "pagedown"))  # typed, but not entered
        assert saved() == {"1": "-2,5"} and "the target was [answer 1]" in seen[-1]
        seen += [await user.press(".", "x"), await user.press("pagedown", "2", "1")]
        assert "saved: 1, up" in seen[-1]
        await user.press("pagedown", "enter", *"[b]é", "space", "q")
        assert saved()["3"] == "[b]é q"  # before the dialog is closed
        seen.append(await user.press("enter"))
        assert "saved: [b]é q" in seen[-1]
        assert "3 of 3 answered" in await user.press("pagedown")
    for screen in seen:
        assert not any(each in screen for each in (shown, "The answer", "That is right", "quite"))
    again = begin_homework(LESSON, "s1", path, quietly)
    assert [again.saved_answer_at(index) for index in range(4)] == ["-2,5", "", "1, up", "[b]é q"]
    assert not progress_in(LESSON).answered


@in_app
async def test_an_answer_that_cannot_be_written_is_not_called_saved(tmp_path):
    (tmp_path / "gone").mkdir()
    homework = begin_homework(LESSON, "s1", tmp_path / "gone" / "work.json", quietly)
    shutil.rmtree(tmp_path / "gone")
    async with User(HomeworkScreen(homework)) as user:
        text = await user.press("enter", "7", "enter")
    assert "Cannot write" in text and "is saved" not in text


@in_app
async def test_free_text_in_a_lesson_is_shown_beside_the_authors_answer(tmp_path):
    page = FILE.read_text("utf-8").split("[[page]]")[-1]
    lesson = lesson_from(tmp_path, f"version = 2\n[[page]]{page}")
    async with User(LearnScreen(lesson)) as user:
        await user.press("enter", *"risk", "enter")
        text = await read_to_the_end(user)
    assert words("You wrote: risk Compare your answer with this one. It explores.") in text
    assert progress_in(lesson).done


@pytest.mark.parametrize("content", ["{", '{"format": "tui-rl hand-in", "version": 2}', None])
def test_a_file_in_the_way_is_never_replaced(tmp_path, content):
    path = hand_in(LESSON, "someone else", tmp_path)
    if content:
        path.write_text(content)
    before = path.read_bytes()
    with pytest.raises(BadInput, match="cannot go on with"):
        begin_homework(LESSON, "s1", path, quietly)
    assert path.read_bytes() == before


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pty")
def test_the_real_command_writes_the_hand_in_and_says_where(tmp_path, monkeypatch):
    from tests.support.terminal import Terminal

    monkeypatch.chdir(tmp_path)
    with Terminal("learn", str(FILE), "--student", "../S 1") as terminal:
        terminal.await_text("0 of 3 answered")
        terminal.send("enter")
        terminal.await_text("SARSA's target?")
        terminal.send("4", "q")
        terminal.await_bytes("Hand in")
    (path,) = tmp_path.iterdir()
    assert parse_hand_in(path.read_text("utf-8")).answers == {1: "4"}


def test_marks_follow_each_students_own_numbers(command, worked_out, tmp_path):
    folder = tmp_path / "class"
    folder.mkdir()
    target, _, way = worked_out("ann")
    hand_in(LESSON, "ann", folder, {1: f"{target:.2f}", 2: way, 3: "=1+1 [red]\x1b[2J"})
    hand_in(LESSON, "bob", folder, {1: f"{target:.2f}"})  # copied from her
    for student in ("cy", "di"):
        _, next_value, way = worked_out(student)
        hand_in(LESSON, student, folder, {1: f"{next_value - 1:.2f}".replace(".", ","), 2: way})
    rows, out = marks(command, folder, table=tmp_path / "marks.csv")
    scores = [(row["student"], row["score"], row["out of"]) for row in rows]
    assert scores == [("ann", "2", "2"), ("bob", "0", "2"), ("cy", "1", "2"), ("di", "1", "2")]
    assert float(rows[0]["1 expected"]) == pytest.approx(target, abs=0.005)
    assert float(rows[3]["1 given"]) == pytest.approx(next_value - 1, abs=0.005)  # had a comma
    assert rows[0]["3 given"].startswith("'=1+1")
    assert "2 gave reward + next_value" in out and "practice marks" in out
    printed = command("mark", FILE, folder)[1]
    assert "=1+1 [red] [2J" in printed and "\x1b" not in printed


def test_each_bad_file_gets_a_row_and_stops_nothing(command, tmp_path):
    folder = tmp_path / "class"
    folder.mkdir()
    good = hand_in(LESSON, "ann", folder).read_text("utf-8")
    later = json.loads(good) | {"saved": "2999-01-01T00:00:00+00:00"}
    files = {
        "windows.json": ("\ufeff" + good.replace("\n", "\r\n"), "duplicate"),
        "cut.json": (good[:90], "damaged"),
        "empty.json": ("", "it is empty"),
        "deep.json": ("[" * 100_000, "not a hand-in"),
        "renamed.json": (good.replace('"ann"', '"bob"'), "not made for the student"),
        "other.json": (good.replace("Week 3", "Week 4"), "another lesson"),
        "reopened.json": (json.dumps(later | {"answers": {}}), "no answers"),
        "inner.zip": ("PK", "damaged"),
    }
    for name, (content, _) in files.items():
        (folder / name).write_bytes(content.encode())
    (folder / "report.pdf").write_bytes(b"%PDF\xff\xfe")
    edited = hand_in(LESSON, "eve", folder, {2: "9"}).name
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        for path in folder.iterdir():
            archive.write(path, f"download/{path.name}")
        archive.writestr("__MACOSX/._x", "")
    rows, _ = marks(command, tmp_path / "class.zip", table=tmp_path / "marks.csv")
    notes = {Path(row["file"]).name: row["note"] for row in rows}
    assert [row["student"] for row in rows if row["score"]] == ["ann"] and len(rows) == 11
    assert all(reason in notes[name] for name, (_, reason) in files.items())
    assert "not a hand-in" in notes["report.pdf"] and "question 2" in notes[edited]


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def test_a_students_own_zip_in_a_download_is_marked(command, refusal, tmp_path, monkeypatch):
    work = (GOLDEN / "version-1.hand-in.json").read_bytes()
    files = {
        "index.html": "<html>",
        "1-55 - Zoë Müller/work.zip": zipped({"a/work.json": work, "__MACOSX/a/._work.json": ""}),
        "deep.zip": zipped({"a.zip": zipped({"b.zip": zipped({"work.json": work})})}),
        "large.zip": bytes(1_000_001),
        "nothing.zip": zipped({}),
    }
    (download := tmp_path / "class.zip").write_bytes(zipped(files))
    monkeypatch.setattr(collecting, "MOST_INNER_ZIP_MEGABYTES", 1)
    (marked, *others), out = marks(command, download, table=tmp_path / "marks.csv")
    assert marked["score"] == "2" and "Zoë Müller" in marked["file"]
    for row, reason in zip(others, ("nested more than 3", "over 1 MB", "empty"), strict=True):
        assert reason in row["note"]
    assert "Not marked: 3 files" in words(out)
    monkeypatch.setattr(collecting, "MOST_GIGABYTES", 0.001)
    assert "GB" in refusal("mark", FILE, download)
    monkeypatch.setattr(collecting, "MOST_FILES", 3)
    assert "more than 3 files" in refusal("mark", FILE, download)


@pytest.mark.parametrize("column", ["3 points", "remarks"])
def test_marking_again_keeps_what_was_typed_into_the_table(command, refusal, tmp_path, column):
    work, table = GOLDEN / "version-1.hand-in.json", tmp_path / "marks.csv"
    (row,), _ = marks(command, work, table=table)
    assert marks(command, work, table=table)[0] == [row]
    row[column] = "1"
    with table.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([row.keys(), row.values()])
    before = table.read_bytes()
    assert f'"{column}" would be lost' in refusal("mark", FILE, work, "--csv", table)
    assert table.read_bytes() == before


def test_later_work_counts_and_corrected_wording_changes_no_mark(command, worked_out, tmp_path):
    first = hand_in(LESSON, "ann", tmp_path, {1: "5"})
    later = {"saved": "2999-01-01T00:00:00+00:00", "answers": {"2": worked_out("ann")[2]}}
    (tmp_path / "second.json").write_text(json.dumps(json.loads(first.read_text()) | later))
    text = FILE.read_text("utf-8")
    (tmp_path / "week.toml").write_text(text.replace("What is", "Give"), "utf-8")
    out = words(command("mark", tmp_path / "week.toml", tmp_path)[1])
    assert "ann 1/2" in out and "later work" in out and "week.toml" not in out
    (tmp_path / "week.toml").write_text(text.replace("episode = 10", "episode = 11"), "utf-8")
    assert "another version" in words(command("mark", tmp_path / "week.toml", first)[1])


def test_a_version_1_hand_in_keeps_its_marks(command, tmp_path):
    (row,), _ = marks(command, GOLDEN / "version-1.hand-in.json", table=tmp_path / "marks.csv")
    assert (row["student"], row["score"], row["3 given"]) == ("s1", "2", "It explores.")


def test_bad_commands_are_refused(refusal, tmp_path):
    (tmp_path / "names.csv").write_text("name,email\n")
    assert "needs the lesson" in refusal("learn", "--student", "s1")
    assert "ID" in refusal("learn", "1", "--student", " ")
    assert "no file or folder" in refusal("mark", FILE, tmp_path / "nowhere")
    assert "did not write" in refusal("mark", FILE, tmp_path, "--csv", tmp_path / "names.csv")


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from("123²x"), inner),
    max_leaves=4,
)


@given(st.sampled_from(["version", "lesson", "student", "offset", "saved", "answers"]), JSON)
def test_any_value_in_any_field_is_marked_or_explained(field, value):
    stored = json.loads((GOLDEN / "version-1.hand-in.json").read_text("utf-8"))
    try:
        work = parse_hand_in(json.dumps(stored | {field: value}))
    except BadInput:
        return
    (row,) = mark_class(LESSON, [Collected("file", work)], quietly)
    assert row.marks or row.note
