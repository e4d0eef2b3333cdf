"""The Study screen: any measure of many runs, redrawn as the settings change.

`study_figure` draws it and `study_setup` changes it. This module opens, saves and exports it.
"""

from dataclasses import replace
from functools import cache, partial

from tui_rl.agents.registry import line_up_in
from tui_rl.export.study import write_figure, write_findings
from tui_rl.files import user_path, write_text
from tui_rl.studies import editing
from tui_rl.studies.book import BOOK, book_study
from tui_rl.studies.study_file import read_study, study_text
from tui_rl.ui import choices
from tui_rl.ui.destinations import path_to_save
from tui_rl.ui.dialogs.pick import Pick
from tui_rl.ui.dialogs.prompt import Prompt
from tui_rl.ui.keys import keys
from tui_rl.ui.panes.bars import Hint
from tui_rl.ui.screens.base import Setup
from tui_rl.ui.screens.study_setup import StudySetupScreen
from tui_rl.ui.study_knobs import symbol_of


class StudyScreen(StudySetupScreen):
    KEYS = StudySetupScreen.KEYS + keys(
        "Open and keep",
        ("B", "pick_study", "A book figure, or a study file"),
        ("S", "save", "Save to a file"),
        ("x", "export", "Export the curves or the screen"),
    )

    @classmethod
    def fresh(cls, setup: Setup) -> "StudyScreen":
        agents = setup.agents(line_up_in(setup.world))
        return cls(editing.usual_experiment(setup.world, agents, setup.seed))

    def hints(self) -> list[Hint]:
        experiment = self.experiment
        verb = "choose" if self.knob == experiment.x else "change"
        return [
            ("←→", f"{verb} {symbol_of(experiment, self.knob)}", "turn(1)"),
            ("tab", "setting", "next_knob"),
            ("enter", "debug", "open_run"),
            ("I", "measure", "pick_measure"),
            ("B", "book", "pick_study"),
            ("↑↓", "curve", "choose(1)"),
            ("@", "x axis", "pick_x"),
            ("Z", "scale", "switch_scale"),
            ("v", "curves" if self.knob == experiment.x else "sweep", "switch_view"),
            ("w", "world", "pick_world"),
            ("a", "agents", "type_agents"),
            ("S", "save", "save"),
            ("x", "export", "export"),
            ("z", "zoom", "zoom"),
        ]

    def action_pick_study(self) -> None:
        def picked(name: str) -> None:
            if name in BOOK:
                self.open_study(book_study(name))
            else:
                self._ask_for_file()

        rows = [*_book_rows(), ("file", "file…", "a study file of your own")]
        self.ask(Pick("Figures of Sutton & Barto", rows, numbered=range(len(BOOK))), picked)

    def _ask_for_file(self) -> None:
        prompt = Prompt(
            "Open a study file", lambda text: read_study(user_path(text)), "The name of the file."
        )
        self.ask(prompt, self.open_study)

    def action_save(self) -> None:
        read = partial(path_to_save, kind="study file", read=read_study)
        write = partial(write_text, text=study_text(self.as_shown))
        choices.ask_to_write(self, "Save the study", "study.toml", read, write)

    def action_export(self) -> None:
        findings = replace(self.ready_findings(), experiment=self.as_shown)
        write_picture = partial(write_figure, findings=findings)
        write_table = partial(write_findings, findings=findings)
        formats: dict[str, tuple[str, str, choices.Writer]] = {
            "study.png": ("A figure", ".png, .svg or .pdf", write_picture),
            "study.csv": ("The curves, CSV", "not smoothed", write_table),
        }
        choices.ask_to_export(self, formats)


@cache
def _book_rows() -> list[tuple[str, str, str]]:
    titles = {name: book_study(name).title.partition(": ") for name in BOOK}
    return [(name, number, about) for name, (number, _, about) in titles.items()]
