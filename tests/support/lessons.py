"""Plays lessons as a learner would."""

from tui_rl.lessons.reader import read_lesson
from tui_rl.lessons.text import plain
from tui_rl.world.grid import ACTION_NAMES

LEDGE_ROUTE = ("up", "right", "right", "right", "down")  # the best one in the first lesson


def lesson_from(folder, text):
    path = folder / "own.toml"
    path.write_text(text, "utf-8")
    return read_lesson(path)


def words(text):
    """What is on the screen, without its frames, bullets and line breaks."""
    return " ".join(text.replace("│", " ").replace("•", " ").split())


def shows(user, text):
    """Is the whole of that lesson text on the screen?"""
    return all(words(plain((block,))) in words(user.text) for block in text)


async def read_to_the_end(user):
    """Scrolls to the end of the page, and returns each of its lines once."""
    scroll, lines = user.screen.narration.scroll, {}
    title = user.screen.lesson_session.page.title
    while True:
        rows = user.text.split("\n")
        first = max(y for y, row in enumerate(rows) if f" {title} " in row and "╭" in row) + 1
        lines |= dict(enumerate(rows[first:-2], scroll.top))
        if not scroll.lines_below:
            return words(" ".join(lines.values()))
        await user.press("pagedown")


async def give(user, key, value):
    """Answers the open question. A drive is only for the first lesson's world."""
    if key.kind == "number":
        for letter in f"{value:.4f}":
            user.send(letter)
        return await user.press("enter")
    if key.kind == "cell":
        user.screen.cursor.state = int(value)
        return await user.press("enter")
    if key.kind == "drive":
        return await user.press(*LEDGE_ROUTE)
    return await user.press(ACTION_NAMES[int(value)] if key.kind == "move" else str(int(value) + 1))
