"""Mean curves of many runs, redrawn as the settings change."""

from collections.abc import Iterator, Sequence
from functools import partial

from textual.geometry import Region

from tui_rl.agents.agent import Agent
from tui_rl.agents.registry import line_up_in
from tui_rl.agents.specs import labels, read_agents
from tui_rl.errors import BadInput
from tui_rl.export.study import write_curves, write_plot
from tui_rl.paint import study as paint
from tui_rl.paint import study_table
from tui_rl.paint.lines import Line, Panel, centred, first_fit
from tui_rl.paint.palette import SERIES, series_for
from tui_rl.runs.session import Session
from tui_rl.studies import study_cache
from tui_rl.studies.outcome import Outcome, Plan
from tui_rl.studies.size import check_size
from tui_rl.studies.study import programs_for, usual_episodes, usual_smoothing
from tui_rl.td import engine
from tui_rl.td.settings import SETTINGS
from tui_rl.text import fixed
from tui_rl.ui import choices
from tui_rl.ui.dialogs.pick import Pick
from tui_rl.ui.dialogs.prompt import Prompt
from tui_rl.ui.keys import keys
from tui_rl.ui.knobs import ladder, next_knob, settings_line, turned
from tui_rl.ui.layout import inside
from tui_rl.ui.panes.bars import Hint
from tui_rl.ui.screens.base import BaseScreen, Setup
from tui_rl.ui.screens.watch import WatchScreen
from tui_rl.ui.stage import Piece, Pointer
from tui_rl.ui.studies import Studies
from tui_rl.world.model import World

# Other settings are swept through all their usual values.
SWEEPS = {
    "alpha": (0.01, 0.05, 0.1, 0.3, 0.5, 0.7, 0.9),
    "gamma": (0.9, 0.95, 0.99, 1),
    "epsilon": (0, 0.01, 0.05, 0.1, 0.2, 0.3),
    "n": (1, 2, 3, 5, 10, 25),
}
SMOOTHINGS = (1, 5, 20, 50)


class StudyScreen(BaseScreen):
    BINDINGS = keys(
        "Study",
        ("tab", "next_knob", "Choose the next setting"),
        ("right,l,right_square_bracket", "turn(1)", "Raise the chosen setting"),
        ("left,h,left_square_bracket", "turn(-1)", "Lower the chosen setting"),
        ("v", "switch_view", "Curves, or sweep that setting"),
        ("down,j", "choose(1)", "Next curve"),
        ("up,k", "choose(-1)", "Previous curve"),
        ("enter", "open_run", "Debug a run of that curve"),
        ("a,s", "type_agents", "Type agents and settings"),
        ("w", "pick_world", "Another world, or wind"),
        ("m", "next_smoothing", "More or less smoothing"),
        ("z", "zoom", "Zoom to the late episodes"),
        ("x,S", "export", "Export the curves or the screen"),
    )
    TAB = "Study"
    LEGEND = study_table.TABLE_KEY

    def __init__(self, plan: Plan, agents: Sequence[Agent]) -> None:
        super().__init__()
        self.plan, self.agents = plan, _few(agents)
        self.knob, self.chosen = "alpha", 0
        self.sweeping = self.zoomed = False
        self._studies = Studies(self.background_task(), self.redraw)
        self._shown: dict[int, paint.Entry] = {}

    @classmethod
    def fresh(cls, setup: Setup) -> "StudyScreen":
        agents = setup.agents(line_up_in(setup.world))
        return cls(_plan_for(setup.world, 100, setup.seed), agents)

    @property
    def setup(self) -> Setup:
        return Setup(self.plan.world, self.plan.seed, self.agents[self.chosen])

    def hints(self) -> list[Hint]:
        return [
            ("←→", f"change {SETTINGS[self.knob].symbol}", "turn(1)"),
            ("tab", "setting", "next_knob"),
            ("v", "curves" if self.sweeping else "sweep", "switch_view"),
            ("enter", "debug", "open_run"),
            ("w", "world", "pick_world"),
            ("↑↓", "curve", "choose(1)"),
            ("a", "agents", "type_agents"),
            ("z", "zoom", "zoom"),
            ("m", "smoothing", "next_smoothing"),
            ("x", "export", "export"),
        ]

    def status(self, width: int) -> Line:
        palette, share = self.palette, self._studies.progress
        state = (
            palette.dim(f"{self.plan.runs:,} runs")
            if share is None
            else palette.key(f"learning {share:.0%}")
        )
        return first_fit(width, [palette.text(f"{self.plan.world.name} · "), state], [state])

    def pieces(self, body: Region) -> Iterator[Piece]:
        return self.study_pieces(body, with_table=True)

    def study_pieces(self, body: Region, with_table: bool) -> Iterator[Piece]:
        palette, count = self.palette, len(self.agents)
        upper, lower = body.split_horizontal(-count - 3 if with_table else body.height)
        swept = [agent for line in self._sweep() for agent in line.values()]
        found = self._studies.get(self.plan, self.agents + swept)
        series = series_for([agent.algorithm.series for agent in self.agents])
        for index, (outcome, label) in enumerate(
            zip(found, labels(self.agents, self.plan.world), strict=False)
        ):
            if outcome:  # until then the old curve stays, so that the change can be seen
                self._shown[index] = paint.Entry(outcome, label, series[index])
        shown = [entry for _, entry in sorted(self._shown.items())]
        knobs = settings_line(palette, self._knobs(), self.knob)
        legend = [] if with_table else paint.legend(palette, shown, upper.width - 4)
        if self.sweeping:
            yield from self._sweep_pieces(
                upper, dict(zip(swept, found[count:], strict=True)), series, legend or knobs[1:]
            )
        else:
            waiting: list[Line] = [[]] * (upper.height // 2 - 1) + [
                centred(
                    palette,
                    [palette.dim("Learning…" if self._is_compiled() else engine.FIRST_WAIT)],
                    upper.width,
                )
            ]
            lines = (
                paint.curves_chart(palette, shown, *inside(upper), self.zoomed)
                if shown
                else waiting
            )
            yield self.boxed(
                upper, Panel(lines, knobs[1:], [palette.dim(paint.method(self.plan))], legend)
            )
        if not with_table:
            return
        table = study_table.table(palette, shown, lower.width - 2, self.chosen) if shown else []
        for index, outcome in enumerate(found[: len(shown)], 1):
            table[index] = (
                table[index] if outcome else [palette.faint(part.text) for part in table[index]]
            )
        panel = Panel(table, study_table.captions(palette, table[0]) if table else [])
        yield self.boxed(lower, panel, self._point_at_table)

    def _sweep(self) -> list[dict[int, Agent]]:
        """For each curve, its agent at each place on the swept axis."""
        values = self._swept_values() if self.sweeping else []
        texts = [SETTINGS[self.knob].written(value) for value in values]
        return [
            {at: agent.changed({self.knob: text}, strict=False) for at, text in enumerate(texts)}
            for agent in self.agents
        ]

    def _swept_values(self) -> list[float]:
        return list(SWEEPS.get(self.knob) or ladder(self.knob))

    def _is_compiled(self) -> bool:
        return all(map(engine.is_cached, programs_for(self.plan, self.agents)))

    def _sweep_pieces(
        self, region: Region, found: dict[Agent, Outcome | None], series: list[int], knobs: Line
    ) -> Iterator[Piece]:
        palette, edge = self.palette, self.plan.edge
        halves = region.split_vertical(region.width // 2)
        for half, span, which in zip(halves, ("early", "late"), ("first", "last"), strict=True):
            lines = [
                (
                    index,
                    {at: getattr(found[agent], span) for at, agent in line.items() if found[agent]},
                )
                for index, line in zip(series, self._sweep(), strict=True)
            ]
            chart = paint.sweep_chart(palette, lines, self.knob, self._swept_values(), inside(half))
            title = [palette.bold(f"Mean reward, {which} {edge} episodes")]
            footer = (
                knobs
                if span == "early"
                else [palette.dim(f"{self.plan.runs:,} runs a point, ± standard error")]
            )
            yield self.boxed(half, Panel(chart, title, footer=footer))

    def _used_settings(self) -> list[str]:
        used = {name for agent in self.agents for name in agent.used}
        return [name for name in SETTINGS if name in used]

    def _knobs(self) -> dict[str, str]:
        """The notable settings and the chosen one, as they are written."""
        shown = {self.knob, *(name for agent in self.agents for name in agent.notable)}
        knobs = {}
        for name in self._used_settings():
            if name in shown:
                found = {agent.written(name) for agent in self.agents if not agent.why_unused(name)}
                knobs[name] = found.pop() if len(found) == 1 else "varies"
        return knobs

    def _point_at_table(self, pointer: Pointer) -> None:
        if pointer.kind == "press" and 0 <= pointer.y - 2 < len(self.agents):
            self.chosen = pointer.y - 2
            self.redraw()

    def on_screen_suspend(self) -> None:
        self._studies.stop()

    def on_unmount(self) -> None:
        self._studies.stop()

    def action_next_knob(self) -> None:
        self.knob = next_knob(self.knob, self._used_settings())

    def action_turn(self, direction: int) -> None:
        self.agents = [turned(agent, self.knob, direction) for agent in self.agents]

    def action_switch_view(self) -> None:
        self.sweeping = not self.sweeping

    def action_choose(self, change: int) -> None:
        self.chosen = (self.chosen + change) % len(self.agents)

    def action_zoom(self) -> None:
        self.zoomed = not self.zoomed

    def action_next_smoothing(self) -> None:
        longer = [length for length in SMOOTHINGS if length > self.plan.smoothing]
        self.plan = self.plan._replace(smoothing=(longer or SMOOTHINGS)[0])

    def action_type_agents(self) -> None:
        def read(text: str) -> list[Agent]:
            return _few(read_agents(text.split() or [""], self.plan.world))

        def typed(agents: list[Agent]) -> None:
            self.agents, self.chosen, self.knob, self._shown = agents, 0, "alpha", {}

        note = choices.AGENTS_NOTE
        self.ask(
            Prompt("Curves to draw", read, note, " ".join(agent.name for agent in self.agents)),
            typed,
        )

    def action_pick_world(self) -> None:
        def picked(world: World) -> None:
            plan = _plan_for(world, self.plan.runs, self.plan.seed)
            check_size(plan, 1)
            self.agents = [agent.moved(self.plan.world, world) for agent in self.agents]
            self.plan, self._shown = plan, {}

        choices.ask_world(self, self.plan.world, picked)

    def action_export(self) -> None:
        outcomes = [
            each for agent in self.agents if (each := study_cache.if_ready(self.plan, agent))
        ]
        if len(outcomes) < len(self.agents):
            raise BadInput("the curves are not ready yet.")
        formats: dict[str, tuple[str, str, choices.Writer]] = {
            "study.png": ("A figure", ".png, .svg or .pdf", partial(write_plot, outcomes=outcomes)),
            "study.csv": (
                "The curves, CSV",
                "not smoothed",
                partial(write_curves, outcomes=outcomes),
            ),
        }
        choices.ask_to_export(self, formats)

    def action_open_run(self) -> None:
        if self.chosen not in self._shown:
            raise BadInput("that curve is not ready yet.")
        outcome, label, _ = self._shown[self.chosen]
        plan = outcome.plan

        def picked(seed: int) -> None:
            screen = WatchScreen(Session.of(plan.world, [outcome.agent], seed, plan.episodes))
            screen.overlays.add("paths")
            screen.player.do(screen.session.to_episode(plan.episodes))
            self.main.visit(screen)

        def mean(seed: int) -> str:
            return fixed(outcome.overall[seed - plan.seed], plan.world.decimals)

        runs = [
            (
                seed,
                f"the {name} run",
                f"seed {seed}, mean sum of rewards {mean(seed)}",
            )
            for name, seed in outcome.ranked_seeds.items()
        ]
        self.ask(Pick(f"Debug {label}", runs), picked)


def _plan_for(world: World, runs: int, seed: int) -> Plan:
    episodes = usual_episodes(world)
    return Plan(world, runs, episodes, min(seed, 2**62), usual_smoothing(episodes))


def _few(agents: Sequence[Agent]) -> list[Agent]:
    if len(agents) > SERIES:
        raise BadInput(f"the screen draws up to {SERIES} curves, and that is {len(agents)}.")
    return list(agents)
