"""`python -m tests.support.keys_page` writes docs/keys.md from the screens' own bindings."""

from collections import defaultdict
from pathlib import Path

from tests.support.runs import session_of
from tui_rl.ui.parts.narration import Narration
from tui_rl.ui.parts.pane_view import PaneView
from tui_rl.ui.screens.base import BaseScreen, Setup
from tui_rl.ui.screens.edit import EditScreen
from tui_rl.ui.screens.learn import LearnScreen
from tui_rl.ui.screens.race import RaceScreen
from tui_rl.ui.screens.study import StudyScreen
from tui_rl.ui.screens.watch import WatchScreen

PATH = Path(__file__).parents[2] / "docs" / "keys.md"
INTRODUCTION = """# Keys

`?` shows the current screen's keys, and `:` searches them. ctrl+c and ctrl+q quit like `q`. The
mouse hovers over cells and clicks cells, tabs, the footer and the timeline; over a grid, its wheel
steps. `NO_COLOR` is honoured, and nothing is told by colour alone.

A key means the same on every screen that has it. The arrows, PgUp, PgDn, Enter and Space move,
choose and confirm whatever the screen shows. In the editor, the letters of a map paint. Elsewhere,
`S` saves as ctrl+s does.
"""


def sections():
    """Every key of the app, under the screens that have it."""
    everywhere = PaneView.KEYS + BaseScreen.EVERYWHERE
    setup = Setup(session_of().world, 0)
    watch, race, study, edit = (
        [key for key in kind.fresh(setup).commands() if key not in everywhere]
        for kind in (WatchScreen, RaceScreen, StudyScreen, EditScreen)
    )
    return {
        "Every screen": everywhere,
        "Watch and Race": [key for key in watch if key in race],
        "Watch": [key for key in watch if key not in race],
        "Race": [key for key in race if key not in watch],
        "Study": study,
        "Lessons": LearnScreen.KEYS + Narration.KEYS,
        "Edit": edit,
    }


def page():
    text = INTRODUCTION
    for title, keys in sections().items():
        groups = defaultdict(list)
        for key in keys:
            shown = key.key_display.replace("|", "\\|")
            groups[key.group.description].append(f"| `{shown}` | {key.description} |\n")
        text += f"\n## {title}\n"
        for group, rows in groups.items():
            text += f"\n| key | {group} |\n|---|---|\n{''.join(rows)}"
    symbols = "".join(f"| `{sign}` | {meaning} |\n" for sign, meaning in RaceScreen.LEGEND)
    return f"{text}\n## Symbols\n\n| symbol | |\n|---|---|\n{symbols}"


if __name__ == "__main__":
    PATH.write_text(page(), "utf-8")
