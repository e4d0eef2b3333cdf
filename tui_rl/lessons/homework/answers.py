"""An answer as a hand-in stores it, which is always text."""

from tui_rl.lessons.model import Page
from tui_rl.lessons.text import plain
from tui_rl.text import printable, setting
from tui_rl.values import ANY_NUMBER, Range


def stored(kind: str, given: float, typed: str) -> str:
    """A number is kept as it was typed, since its decimals tell how far it was rounded."""
    if kind in ("number", "text"):
        return typed
    if kind == "choice":
        return str(int(given) + 1)
    return setting(given)


def value_of(page: Page, answer: str) -> float:
    """Returns what the question's key marks. Raises BadInput if the question has no such answer."""
    assert page.question
    world, kind = page.scene.world, page.question.kind
    if kind == "choice":
        return Range(1, len(page.question.options), whole=True).count("a choice", answer) - 1
    if kind in ("cell", "move"):
        count = world.state_count if kind == "cell" else world.action_count
        return Range(0, count - 1, whole=True).count(f"a {kind}", answer)
    return ANY_NUMBER.read("the answer", answer)


def in_words(page: Page, answer: str) -> str:
    assert page.question
    world, kind = page.scene.world, page.question.kind
    if kind == "text":
        return " ".join(printable(answer).split())
    value = value_of(page, answer)
    if kind == "choice":
        return f"{int(value) + 1}, {plain(page.question.options[int(value)].text)}"
    if kind == "cell":
        return world.label(int(value))
    if kind == "move":
        return world.move_name(int(value))
    return f"a return of {value:g}" if kind == "drive" else printable(answer).strip()
