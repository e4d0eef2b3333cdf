"""The manual's examples work, and its pages agree with the product."""

import re
import shlex
from pathlib import Path

from tests.support import keys_page
from tests.support.app import in_app
from tests.test_watch import watching
from tui_rl.cli.arguments import parse
from tui_rl.lessons.figures import FIGURES
from tui_rl.lessons.reader import read_lesson
from tui_rl.lessons.staging import validate
from tui_rl.studies.study_file import read_study
from tui_rl.world.catalogue import load_world

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text("utf-8") for path in (ROOT / "README.md", *ROOT.glob("docs/*.md"))}


def blocks(language):
    found = [
        code
        for text in PAGES.values()
        for code in re.findall(rf"(?s)```{language}\n(.*?)```", text)
    ]
    assert found
    return found


def test_the_python_examples_run(capsys):
    for code in blocks("python"):
        exec(code, {})
    assert "greedy path from (2,2) 12 steps, (9,2) 7 steps" in capsys.readouterr().out


def test_the_example_maps_and_lesson_load(tmp_path):
    for text in blocks("toml") + blocks("text"):
        (path := tmp_path / "example").write_text(text, "utf-8")
        if "[[page]]" in text:
            validate(read_lesson(path))
        elif "\nagents = " in path.read_text(encoding="utf-8"):
            assert read_study(path).entries
        else:
            assert load_world(path).starts == (0,)


def test_every_command_is_understood():
    lines = re.findall(
        r"(?m)(?:^|`)tui-rl (?!watch --seed`|trace`)([^`\n#[]+)", "\n".join(PAGES.values())
    )
    assert len(lines) > 25
    assert all(parse(shlex.split(line)).handler for line in lines)


def test_links_keys_and_names_are_current():
    for path, text in PAGES.items():
        for link in re.findall(r"\]\(([^)#]+)", text):
            assert (path.parent / link).exists(), link
    assert PAGES[keys_page.PATH] == keys_page.page()
    words = set(
        re.findall(r"`(\w+)", PAGES[ROOT / "docs/debugger.md"] + PAGES[ROOT / "docs/lessons.md"])
    )
    assert set(FIGURES) <= words


@in_app
async def test_the_investigation_goes_as_it_is_told():
    story = PAGES[ROOT / "docs/debugger.md"].split("An investigation")[1]
    steps = [re.findall(r"\*\*(.*?)\*\*", step) for step in re.split(r"\n\d\. ", story)[1:]]
    async with watching() as user:
        seen = [await user.press("end", "p"), await user.click((11, 11))]
        await user.press("/")
        await user.type(re.search(r"`(row .*?)`", story)[1])
        seen += [
            await user.press("N"),
            await user.press("f"),
            await user.press("escape", "end", *"ooO"),
        ]
        await user.press("s")
        seen.append(await user.type("epsilon=0.05"))
    for figures, screen in zip(steps, seen, strict=True):
        assert figures and all(figure in screen for figure in figures)
