"""Lessons and studies that were pasted with a Markdown fence around them."""

from pathlib import Path

import pytest

from tui_rl.errors import BadInput
from tui_rl.lessons.reader import read_lesson
from tui_rl.studies.study_file import parse_study
from tui_rl.tables import Source
from tui_rl.world.catalogue import load_world

LESSON = '''version = 2
[[page]]
title = "First"
text = """
The rule:

```
Q ← Q + α δ
```
"""
[[page]]
title = "Second"
text = "The end."
'''


def pages_of(tmp_path, text):
    path = tmp_path / "lesson.toml"
    path.write_text(text, encoding="utf-8")
    return [(page.title, page.text) for page in read_lesson(path).pages]


@pytest.mark.parametrize(
    "text",
    [
        f"```toml\n{LESSON}```\n",
        f"# Hi\n\n````toml\n{LESSON}````\nGood luck.",
        LESSON.replace("version", '"version"'),
    ],
)
def test_a_lesson_keeps_its_own_fenced_formula(tmp_path, text):
    pages = pages_of(tmp_path, text)
    assert pages == pages_of(tmp_path, LESSON)
    assert [title for title, _ in pages] == ["First", "Second"]
    assert "Q ← Q + α δ" in repr(pages[0])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"```toml\n{LESSON}colour = 1\n```", "line 15, column 1: unknown key"),
        (f"```toml\n{LESSON}```\n[[page]]\n", "line 16, column 1: this line begins a section"),
        ("```toml\nversion = 2\n", "a lesson goes between one pair"),
        (LESSON.removeprefix("version = 2"), "a lesson begins with `version = 2`"),
    ],
)
def test_a_mistake_in_a_fenced_lesson_is_named(tmp_path, text, message):
    with pytest.raises(BadInput, match=message):
        pages_of(tmp_path, text)


def test_a_section_after_a_maps_fence_is_not_dropped():
    with pytest.raises(BadInput, match="line 5, column 1: this line begins a section"):
        load_world('```\nversion = 1\nmap = "S.G"\n```\n[wind]\ndirection = "up"')


def test_a_study_is_not_called_a_map():
    with pytest.raises(BadInput, match="a study goes between one pair"):
        parse_study(Source("study", "```toml\nversion = 1\n"), Path())
