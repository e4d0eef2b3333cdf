"""Runs a study's experiment, and draws its chart and its table."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from textual.geometry import Region

from tui_rl.agents.agent import Agent
from tui_rl.errors import BadInput
from tui_rl.paint.lines import Line, Panel, centred, first_fit, fitted, width_of, wrapped
from tui_rl.paint.palette import SERIES
from tui_rl.studies.curves import program_for
from tui_rl.studies.experiment import Experiment
from tui_rl.studies.findings import Findings
from tui_rl.studies.plot import COMPRESSED, LINEAR
from tui_rl.td import engine
from tui_rl.text import sentence
from tui_rl.ui.experimenting import Experimenter
from tui_rl.ui.host import Host, Pane
from tui_rl.ui.keys import keys
from tui_rl.ui.layout import inside
from tui_rl.ui.panes import study_chart
from tui_rl.ui.panes.bars import Hint
from tui_rl.ui.panes.study_chart import EARLY, LATE, WHOLE
from tui_rl.ui.parts.part import Part
from tui_rl.ui.stage import Piece, Pointer
from tui_rl.ui.study_knobs import knobs_line, knobs_of

LEAST_CHART_ROWS = 13
ROOMY_CHART_ROWS = 20  # a figure with a title gives up its table before it gets smaller than this


class StudyFigure(Part):
    NAME = "study figure"
    KEYS = keys(
        "Look",
        ("down,j", "choose(1)", "Next curve"),
        ("up,k", "choose(-1)", "Previous curve"),
        ("ctrl+l", "zoom", "Zoom to the late episodes"),
        ("Z", "switch_scale", "Linear or compressed scale"),
    )

    def __init__(self, screen: Host, experiment: Experiment) -> None:
        super().__init__(screen)
        self._experimenter = Experimenter(screen.background_task(), screen.redraw)
        self.begin(experiment)

    def hints(self) -> list[Hint]:
        return [
            ("↑↓", "curve", "choose(1)"),
            ("Z", "scale", "switch_scale"),
            ("ctrl+l", "zoom", "zoom"),
        ]

    def stop(self) -> None:
        self._experimenter.stop()

    def begin(self, experiment: Experiment) -> None:
        """Show another study, with nothing chosen yet."""
        self.experiment = experiment
        self.y_scale = experiment.axes.y_scale
        self.knob = experiment.x if experiment.is_sweep else knobs_of(experiment)[0]
        self.chosen = self.point = 0
        self.changes_one = self.zoomed = False

    def show(self, experiment: Experiment) -> None:
        """Show a changed study, and keep as much as possible of what is chosen."""
        self.experiment = experiment
        self.chosen = min(self.chosen, len(experiment.entries) - 1)
        self.point = min(self.point, len(experiment.entries[self.chosen].agents) - 1)
        if self.knob not in knobs_of(experiment):
            self.knob = knobs_of(experiment)[0]

    @property
    def only(self) -> int | None:
        """The curve that a change is for, unless it is for all of them."""
        return self.chosen if self.changes_one else None

    @property
    def agent(self) -> Agent:
        """The agent of the chosen curve, at the chosen point."""
        return self.experiment.entries[self.chosen].agents[self.point]

    @property
    def as_shown(self) -> Experiment:
        """The experiment with the scale that is on the screen."""
        axes = self.experiment.axes
        if self.y_scale != axes.y_scale:
            axes = axes._replace(y_scale=self.y_scale, y_range=None)
        return replace(self.experiment, axes=axes)

    def ready_findings(self) -> Findings:
        findings = self._experimenter.findings
        if not findings or findings.experiment is not self.experiment:
            raise BadInput(self._experimenter.problem or "the curves are not ready yet.")
        return findings

    def status(self, width: int) -> Line:
        palette, share = self.screen.palette, self._experimenter.progress
        world = palette.text(self.experiment.world.name)
        findings = self._experimenter.findings
        if share is not None:
            state = study_chart.progress_bar(palette, share)
        elif self._experimenter.problem or (findings and findings.experiment is self.experiment):
            runs = [entry.runs for entry in self.experiment.entries]
            state = [palette.dim(study_chart.counted(runs, "run"))]
        else:
            state = [palette.key("learning…")]
        return first_fit(width, [world, palette.text(" · "), *state], state)

    def panes(self, body: Region, with_caption: bool, with_table: bool | None) -> Iterator[Pane]:
        """With `with_table` None, the table is shown if there is room for it."""
        self._experimenter.want(self.experiment)
        findings = self._experimenter.findings
        if findings and self._experimenter.problem:  # the footer says why the change is undone
            self.show(findings.experiment)
        # The words belong to the curves that are drawn, which may still be the old ones.
        drawn = findings.experiment if findings else self.experiment
        caption = drawn.caption if with_caption else ""
        heading = study_chart.heading_lines(self.screen.palette, drawn.title, caption, body.width)
        heading = heading[: max(1, body.height - LEAST_CHART_ROWS - 3)]
        if heading:
            top, body = body.split_horizontal(len(heading))
            yield Pane("heading", top, partial(self._heading_piece, heading), can_enlarge=False)
        if not findings:
            yield Pane("study chart", body, self._waiting_piece)
            return
        table_rows = len(findings.outcomes) + 3
        if with_table is None:
            least = ROOMY_CHART_ROWS if heading else LEAST_CHART_ROWS
            with_table = body.height - table_rows >= least
        with_table = with_table and 0 < len(findings.outcomes) <= SERIES
        if with_table:
            chart, table = body.split_horizontal(-table_rows)
            draw_chart = partial(self._chart_pieces, findings, names_chosen=False)
            yield Pane("study chart", chart, draw_chart)
            yield Pane("study table", table, partial(self._table_piece, findings))
        else:
            draw_chart = partial(self._chart_pieces, findings, names_chosen=True)
            yield Pane("study chart", body, draw_chart)

    def _heading_piece(self, lines: list[Line], region: Region) -> Piece:
        return Piece(region, [fitted(self.screen.palette, line, region.width) for line in lines])

    def _waiting_piece(self, region: Region) -> Piece:
        return self.screen.boxed(region, Panel(self._waiting_lines(region), self._knobs(region)))

    def _table_piece(self, findings: Findings, region: Region) -> Piece:
        chosen = self._chosen_in(findings)
        table = study_chart.table_panel(self.screen.palette, findings, region.width - 2, chosen)
        return self.screen.boxed(region, table, self._point_at_table)

    def _chart_pieces(
        self, findings: Findings, region: Region, names_chosen: bool
    ) -> Iterator[Piece]:
        if findings.experiment.is_sweep and self.zoomed:
            yield from self._early_and_late_pieces(findings, region)
        else:
            yield self.screen.boxed(region, self._chart_panel(findings, region, names_chosen))

    def _knobs(self, region: Region) -> Line:
        scope = [self.screen.palette.key("chosen curve only: ")] if self.changes_one else []
        room = region.width - 6 - width_of(scope)
        return [
            *scope,
            *knobs_line(self.screen.palette, self.experiment, self.knob, self.only, room),
        ]

    def _waiting_lines(self, region: Region) -> list[Line]:
        programs = {program_for(plan, agent) for plan, agent in self.experiment.wanted}
        waiting = "Learning…" if all(map(engine.is_cached, programs)) else engine.FIRST_WAIT
        words = [self.screen.palette.dim(sentence(self._experimenter.problem) or waiting)]
        lines = [centred(self.screen.palette, line, region.width) for line in wrapped(words, 70)]
        blank: list[Line] = [[]] * (region.height // 2 - 1)
        return [*blank, *lines]

    def _chosen_in(self, findings: Findings) -> int:
        return min(self.chosen, len(findings.experiment.entries) - 1)

    def _chart(self, findings: Findings, span: int, region: Region) -> list[Line]:
        width, height = inside(region)
        size = (width - 1, height)  # so that no label touches the frame
        return study_chart.chart_lines(
            self.screen.palette,
            findings,
            span,
            self.y_scale,
            size,
            self._chosen_in(findings),
            self.point,
        )

    def _chosen_line(self, findings: Findings, region: Region) -> Line:
        chosen, room = self._chosen_in(findings), region.width - 6
        return study_chart.chosen_line(
            self.screen.palette, findings, chosen, self.point, not self.zoomed, room
        )

    def _chart_panel(self, findings: Findings, region: Region, names_chosen: bool) -> Panel:
        lines = self._chart(findings, LATE if self.zoomed else WHOLE, region)
        zoom = [self.screen.palette.key("zoomed")] if self.zoomed else []
        chosen = self._chosen_line(findings, region) if names_chosen else []
        how_made = [self.screen.palette.dim(study_chart.method_of(findings))]
        return Panel(lines, self._knobs(region), zoom, chosen, how_made)

    def _early_and_late_pieces(self, findings: Findings, region: Region) -> Iterator[Piece]:
        halves = region.split_vertical(region.width // 2)
        footers = (self._knobs(halves[0]), self._chosen_line(findings, halves[1]))
        for half, span, footer in zip(halves, (EARLY, LATE), footers, strict=True):
            title = [self.screen.palette.bold(study_chart.span_title(findings, span))]
            yield self.screen.boxed(
                half, Panel(self._chart(findings, span, half), title, footer=footer)
            )

    def _point_at_table(self, pointer: Pointer) -> None:
        row = pointer.y - 2  # The frame and the headings come first.
        if pointer.kind == "press" and 0 <= row < len(self.experiment.entries):
            self.chosen = row
            self.screen.redraw()

    def action_choose(self, change: int) -> None:
        self.chosen = (self.chosen + change) % len(self.experiment.entries)
        self.show(self.experiment)

    def action_zoom(self) -> None:
        self.zoomed = not self.zoomed

    def action_switch_scale(self) -> None:
        self.y_scale = LINEAR if self.y_scale == COMPRESSED else COMPRESSED
