"""The Study screen: any measure of many runs, redrawn as the settings change."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial

from textual.geometry import Region

from tui_rl.agents.registry import line_up_in
from tui_rl.export.study import write_figure, write_findings
from tui_rl.files import user_path, write_text
from tui_rl.paint import study_table
from tui_rl.paint.lines import Line
from tui_rl.runs.session import Session
from tui_rl.studies import editing
from tui_rl.studies.book import BOOK, book_study
from tui_rl.studies.curves import RANKED_RUNS
from tui_rl.studies.experiment import Experiment
from tui_rl.studies.study_file import read_study, study_text
from tui_rl.text import fixed
from tui_rl.ui import choices
from tui_rl.ui.destinations import path_to_save
from tui_rl.ui.dialogs.pick import Pick
from tui_rl.ui.dialogs.prompt import Prompt
from tui_rl.ui.host import Pane
from tui_rl.ui.keys import keys
from tui_rl.ui.panes import study_chart
from tui_rl.ui.panes.bars import Hint
from tui_rl.ui.parts.study_figure import StudyFigure
from tui_rl.ui.parts.study_settings import StudySettings
from tui_rl.ui.screens.base import BaseScreen, Setup
from tui_rl.ui.screens.watch import WatchScreen


class StudyScreen(BaseScreen):
    KEYS = keys(
        "Open and keep",
        ("enter", "open_run", "Debug a run of that curve"),
        ("B", "pick_study", "A book figure, or a study file"),
        ("ctrl+s,S", "save", "Save to a file"),
        ("ctrl+x", "export", "Export the data or the screen"),
    )
    HINT_ORDER = (
        *("turn(1)", "next_knob", "open_run", "pick_measure", "pick_study", "enlarge"),
        *("choose(1)", "pick_x", "switch_scale", "switch_view", "pick_world", "type_agents"),
        *("save", "export", "zoom"),
    )
    MAIN_ACTIONS = (
        *("turn(1)", "turn(-1)", "next_knob", "choose(1)", "open_run", "pick_measure"),
        *("pick_study", "pick_world"),
    )
    TAB = "Study"
    LEGEND = study_table.TABLE_KEY

    def __init__(self, experiment: Experiment) -> None:
        super().__init__()
        self.figure = StudyFigure(self, experiment)
        self.settings = StudySettings(self.figure)
        self.parts += [self.figure, self.settings]

    @property
    def setup(self) -> Setup:
        experiment = self.figure.experiment
        return Setup(experiment.world, experiment.seed, self.figure.agent)

    def status(self, width: int) -> Line:
        return self.figure.status(width)

    def panes(self, body: Region) -> Iterator[Pane]:
        return self.figure.panes(body, with_caption=True, with_table=None)

    def hints(self) -> list[Hint]:
        return [
            ("enter", "debug", "open_run"),
            ("B", "book", "pick_study"),
            ("ctrl+s", "save", "save"),
            ("ctrl+x", "export", "export"),
        ]

    def on_screen_suspend(self) -> None:
        if self.main.top_screen is not self:  # behind a dialog, the work goes on
            self.figure.stop()

    def on_unmount(self) -> None:
        self.figure.stop()

    @classmethod
    def fresh(cls, setup: Setup) -> "StudyScreen":
        agents = setup.agents(line_up_in(setup.world))
        return cls(editing.usual_experiment(setup.world, agents, setup.seed))

    def action_pick_study(self) -> None:
        def picked(name: str) -> None:
            if name in BOOK:
                self.settings.open_study(book_study(name))
            else:
                self._ask_for_file()

        rows = [*_book_rows(), ("file", "file…", "a study file of your own")]
        self.ask(Pick("Figures of Sutton & Barto", rows, numbered=range(len(BOOK))), picked)

    def _ask_for_file(self) -> None:
        prompt = Prompt(
            "Open a study file", lambda text: read_study(user_path(text)), "The name of the file."
        )
        self.ask(prompt, self.settings.open_study)

    def action_save(self) -> None:
        read = partial(path_to_save, kind="study file", read=read_study)
        write = partial(write_text, text=study_text(self.figure.as_shown))
        choices.ask_to_write(self, "Save the study", "study.toml", read, write)

    def action_export(self) -> None:
        findings = replace(self.figure.ready_findings(), experiment=self.figure.as_shown)
        write_picture = partial(write_figure, findings=findings)
        write_table = partial(write_findings, findings=findings)
        formats: dict[str, tuple[str, str, choices.Writer]] = {
            "study.png": ("A figure", ".png, .svg or .pdf", write_picture),
            "study.csv": ("The curves, CSV", "not smoothed", write_table),
        }
        choices.ask_to_export(self, formats)

    def action_open_run(self) -> None:
        findings = self.figure.ready_findings()
        chosen, point = self.figure.chosen, self.figure.point
        curve = self.figure.experiment.by_entry(findings.curves)[chosen][point]
        plan = curve.plan

        def picked(seed: int) -> None:
            episodes = plan.world.defaults.episodes if plan.is_by_step else plan.length
            session = Session.of(plan.world, [curve.agent], seed, episodes)
            screen = WatchScreen(session)
            screen.overlay.overlays.add("paths")
            to_end = session.to_step if plan.is_by_step else session.to_episode
            screen.player.do(to_end(plan.length))
            self.main.visit(screen)

        def about(seed: int) -> str:
            if findings.outcomes:
                mean = findings.outcomes[chosen].overall[seed - plan.seed]
                return f"seed {seed}, mean sum of rewards {fixed(mean, plan.world.decimals)}"
            among = f", of the first {RANKED_RUNS:,}" if plan.runs > RANKED_RUNS else ""
            return f"seed {seed}{among}"

        # Neither more nor less of an action is better.
        words = {} if plan.measure.better else {"best": "highest", "worst": "lowest"}
        runs = [
            (seed, f"the {words.get(rank, rank)} run", about(seed))
            for rank, seed in curve.ranked_seeds.items()
        ]
        self.ask(Pick(f"Debug {study_chart.name_of(findings, chosen, point)}", runs), picked)


@cache
def _book_rows() -> list[tuple[str, str, str]]:
    rows = []
    for name in BOOK:
        number, _, about = book_study(name).title.partition(": ")
        rows.append((name, number, about))
    return rows
