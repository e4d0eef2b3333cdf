import pytest

from tests.support.app import User, in_app
from tui_rl.lessons import progress
from tui_rl.lessons.marking import Key
from tui_rl.lessons.practice import Practice
from tui_rl.lessons.reader import course, find_lesson, read_lesson
from tui_rl.lessons.staging import stage
from tui_rl.ui.screens.learn import LearnScreen
from tui_rl.world.grid import ACTION_NAMES

LESSONS = pytest.mark.parametrize("lesson", course(), ids=lambda lesson: lesson.key)
OWN = """version = 1
title = "Mine [b]"
[[page]]
title = "First"
world = "cliff"
step = 3
text = "At {next_state:cell}, Q* and V* [red]\\u001b[2J"
[page.question]
ask = "New?"
answer = "new"
"""


async def give(user, key, value):
    if key.kind == "number":
        return await user.press(*f"{value:.4f}", "enter")
    if key.kind == "cell":
        user.screen.cursor.state = int(value)
        return await user.press("enter")
    return await user.press(ACTION_NAMES[int(value)] if key.kind == "move" else str(int(value) + 1))


def words(text):
    return " ".join(text.replace("│", " ").split())


def said(pieces):
    return words("".join(text for text, _ in pieces).replace("*", ""))


@LESSONS
@in_app
async def test_it_plays_to_its_end_at_80x24_with_wrong_and_right_answers(lesson):
    async with User(LearnScreen(lesson)) as user:
        for page in lesson.pages:
            staged = user.screen.lesson_session.staged
            assert page.title in user.text and said(staged.text) in words(user.text)
            assert user.find(f"─ {page.title} ─")[1] >= 1 + user.screen.narration.least_rows
            if key := staged.key:
                value, feedback = key.wrong[0] if key.wrong else ((key.answer + 2) % 4, key.hint)
                assert f"Not quite. {said(feedback)}" in words(await give(user, key, value))
                text = await give(user, key, key.answer)
                assert "✓ Right" in text and said(key.explain) in words(text)
                assert user.find(f"─ {page.title} ─")[1] >= 1 + user.screen.narration.least_rows
            assert "…│" not in user.text
            await user.press("pagedown")
        assert "✓ done" in user.text and progress.progress_in(lesson).done


@pytest.mark.parametrize(
    ("typed", "right"),
    [
        ("-1,5", True),
        ("−1.5", True),
        ("-1.52", True),
        ("-1.53", True),
        ("-1.6", False),
        ("-2", False),
        ("1.52", False),
    ],
)
def test_typed_answers_are_forgiving_but_not_lax(typed, right):
    key = Key("number", -1.5234, "", None, 0.011, (), (), ())
    assert key.mark(float(typed.replace(",", ".").replace("−", "-")), typed).right == right


@in_app
async def test_exploring_comes_back_to_the_page_and_a_clicker_reveals_answers():
    async with User(LearnScreen(course()[1])) as user:
        page = await user.press("pagedown")
        assert "Update" in await user.press("x", "e", "F", "n")
        assert await user.press("escape") == page
        answer = f"{user.screen.lesson_session.staged.key.answer:.1f}".replace(".", ",").replace(
            "-", "−"
        )
        assert "✓ Right" in await user.press(*answer, "enter")
        assert "Answer: " in await user.press("pagedown", "pagedown")
        assert "2 of 5" in await user.press("pageup")
        assert "page 2 of 5" in await user.press("escape")
        assert "2 of 5" in await user.press("enter")


@in_app
async def test_practice_goes_on_and_hides_the_rule():
    for index in range(60):
        key = stage(Practice(index).page_at(index // 7)).key
        assert key.mark(round(key.answer, 2), "0.00").right
        assert not any(key.mark(round(value, 2), "0.00").right for value, _ in key.wrong)
    async with User(LearnScreen(practise=True)) as user:
        for number in range(1, 7):
            key = user.screen.lesson_session.staged.key
            assert "Update" not in user.text and (
                key.kind != "choice" or user.text.count("Q-learning") == 1
            )
            assert f"{number} right first time" in await give(user, key, key.answer)
            await user.press("enter")


@pytest.mark.parametrize(
    "content",
    [
        "{",
        "[1]",
        '{"version": 1, "lessons": {"1-update": {"page": 99, "done": 3}}}',
        '{"version": 9}',
        None,
    ],
)
def test_a_damaged_or_unwritable_progress_file_blocks_nothing(data_folder, content):
    path = data_folder / "progress.json"
    path.mkdir() if content is None else path.write_text(content)
    assert progress.progress_in(course()[0]) == (0, False)
    progress.remember(course()[0], progress.Progress(2))
    assert progress.progress_in(course()[0]).page == (
        0 if content in (None, '{"version": 9}') else 2
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('answer = "new"', 'answer = "nwe"', "line 10, column 1: unknown name 'nwe'"),
        (
            'answer = "new"',
            'answer = "path(2, 1)"',
            "line 4, column 1: on this page, there is no agent 2",
        ),
        ('"new"', "\"__import__('os')\"", "cannot be used"),
        ("step = 3", 'until = "reward > 5"', "does not come true"),
        (
            "step = 3",
            'show = ["grid", "curves"]',
            "line 6, column 1: show panes from one of these groups",
        ),
        ("step = 3", "stpe = 3", "line 6, column 1: unknown key 'stpe'. Did you mean step?"),
        ("step = 3", 'step = 3\nclaims = ["goal"]', "the claim `goal` does not hold"),
        (":cell}", ":cell", "line 7, column 1: a brace has no partner"),
        ("version = 1", "version = 2", "Upgrade tui-rl"),
    ],
)
def test_a_mistake_in_a_lesson_is_reported_before_it_starts(refusal, tmp_path, old, new, message):
    (tmp_path / "own.toml").write_text(OWN.replace(old, new))
    assert message in refusal("learn", tmp_path / "own.toml")


@in_app
async def test_a_lecturers_text_stays_text(tmp_path):
    (tmp_path / "own.toml").write_text(OWN)
    async with User(LearnScreen(find_lesson(str(tmp_path / "own.toml")))) as user:
        assert (
            "Q* and V* [red] [2J" in user.text
            and "Mine [b]" in user.text
            and "\x1b" not in user.text
        )


def test_a_doubled_brace_is_a_brace(tmp_path):
    text = 'version = 1\n[[page]]\ntitle = "Sets"\ntext = "A = {{up, down}}, α = {{{alpha}}}"'
    (tmp_path / "own.toml").write_text(text, "utf-8")
    (page,) = read_lesson(tmp_path / "own.toml").pages
    assert "".join(words for words, _ in stage(page).text) == "A = {up, down}, α = {0.1}"
