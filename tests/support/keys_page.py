"""`python -m tests.support.keys_page` writes docs/keys.md from the screens' own bindings."""

from collections import defaultdict
from pathlib import Path

from tui_rl.ui.screens.asking_why import AskingWhyScreen
from tui_rl.ui.screens.base import BaseScreen
from tui_rl.ui.screens.debugging import DebuggingScreen
from tui_rl.ui.screens.edit import EditScreen
from tui_rl.ui.screens.entrants import EntrantsScreen
from tui_rl.ui.screens.narrated import Narrated
from tui_rl.ui.screens.playing import PlayingScreen
from tui_rl.ui.screens.race import RaceScreen
from tui_rl.ui.screens.saving import SavingScreen
from tui_rl.ui.screens.setting_up import SettingUpScreen
from tui_rl.ui.screens.study import StudyScreen
from tui_rl.ui.screens.study_figure import StudyFigureScreen
from tui_rl.ui.screens.study_setup import StudySetupScreen
from tui_rl.ui.screens.watch import WatchScreen

PATH = Path(__file__).parents[2] / "docs" / "keys.md"
SECTIONS = {
    "Every screen": [BaseScreen],
    "Watch and Race": [PlayingScreen, DebuggingScreen, SettingUpScreen, SavingScreen],
    "Watch": [WatchScreen, AskingWhyScreen],
    "Race": [RaceScreen, EntrantsScreen],
    "Study": [StudyFigureScreen, StudySetupScreen, StudyScreen],
    "Lessons": [Narrated],
    "Edit": [EditScreen],
}
INTRODUCTION = """# Keys

`?` shows the current screen's keys, and `:` searches them. ctrl+c and ctrl+q quit like `q`. The
mouse hovers over cells and clicks cells, tabs, the footer and the timeline; over a grid, its wheel
steps. `NO_COLOR` is honoured, and nothing is told by colour alone.
"""


def page():
    text = INTRODUCTION
    for title, screens in SECTIONS.items():
        groups = defaultdict(list)
        for key in (key for screen in screens for key in screen.BINDINGS):
            groups[key.group.description].append(f"| `{key.key_display}` | {key.description} |\n")
        text += f"\n## {title}\n"
        for group, rows in groups.items():
            text += f"\n| key | {group} |\n|---|---|\n{''.join(rows)}"
    symbols = "".join(f"| `{sign}` | {meaning} |\n" for sign, meaning in RaceScreen.LEGEND)
    return f"{text}\n## Symbols\n\n| symbol | |\n|---|---|\n{symbols}"


if __name__ == "__main__":
    PATH.write_text(page(), "utf-8")
