"""A valid sample with a few words changed is read, or refused in a short message."""

import random
import re
from pathlib import Path

import pytest

from tests.test_saving import GOLDEN
from tui_rl.errors import BadInput
from tui_rl.lessons import progress
from tui_rl.lessons.reader import read_lesson
from tui_rl.studies.study_file import parse_study
from tui_rl.tables import Source
from tui_rl.world.catalogue import load_world

PACKAGE = Path(__file__).parents[1] / "tui_rl"
WORDS = ["nan", "-1", "0", "1e999", "9" * 400, "1/0", "²", "[]", "{}", "", *"\0\t\n\"',[=#"]


def damaged(text, count):
    choose = random.Random(0)
    for _ in range(count):
        words = re.findall(r"[\w.]+|\W", text)
        for _ in range(choose.randint(1, 2)):
            words[choose.randrange(len(words))] = choose.choice([*WORDS, *choose.sample(words, 9)])
        yield "".join(words)


def read_study(text):
    return parse_study(Source("study", text), Path())


def read_rows(text):
    return load_world(text.split(" "))


def sample(name):
    return (PACKAGE / name).read_text("utf-8")


@pytest.mark.parametrize(
    ("text", "read"),
    [
        pytest.param(sample("world/maps/max-bias.toml"), load_world, id="table"),
        pytest.param(sample("world/maps/blocking-maze.toml"), load_world, id="changing map"),
        pytest.param('desc = [\n["S", "F"],\n["H", "G"]]', load_world, id="nested list"),
        pytest.param("S..C .#.. .#.. ..HG ....", read_rows, id="rows"),
        pytest.param(sample("studies/book_files/figure-6.3.toml"), read_study, id="study"),
    ],
)
def test_it_is_read_or_refused(text, read):
    messages = []
    for variant in damaged(text, 200):
        try:
            read(variant)
        except BadInput as problem:
            messages.append(str(problem))
    assert 0 < len(messages) < 200
    assert max(map(len, messages)) < 700


def test_a_damaged_progress_file_leads_to_a_page_that_exists(tmp_path, monkeypatch):
    monkeypatch.setenv("TUI_RL_DATA", str(tmp_path))
    lesson = read_lesson(PACKAGE / "lessons/course/1-update.toml", "1-update")
    for variant in damaged((GOLDEN / "version-1.progress.json").read_text("utf-8"), 200):
        (tmp_path / progress.FILE).write_text(variant, "utf-8")
        assert progress.progress_in(lesson).page in range(len(lesson.pages))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("slip =\N{NO-BREAK SPACE}0.1", "line 3, column 7: this is a no-break space"),
        ("name = “Ledge”", "line 3, column 8: this is a curly quote"),
        ("rewards.step = \N{MINUS SIGN}1", "line 3, column 16: this is a typeset minus sign"),
        ('legend.X = "clif"', "unknown kind of cell 'clif'"),
    ],
)
def test_a_message_names_the_cause(line, message):
    with pytest.raises(BadInput, match=message):
        load_world(f'version = 1\nmap = "SG"\n{line}')


def test_a_blank_name_is_no_name():
    assert load_world('version = 1\nmap = "SG"\nname = " "').name == "your map"


def test_a_long_line_that_is_no_map_is_not_quoted_whole():
    with pytest.raises(BadInput, match=r"^.{30,40} is too long"):
        load_world("x." * 5_000)


def test_a_path_with_a_lone_surrogate_is_refused():
    with pytest.raises(BadInput, match="cannot read"):
        load_world("\ud800.toml")
