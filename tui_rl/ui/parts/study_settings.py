"""Changes a study's experiment, and undoes the changes."""

from collections.abc import Sequence
from dataclasses import replace

from tui_rl.agents.agent import Agent
from tui_rl.agents.specs import read_agents
from tui_rl.errors import BadInput
from tui_rl.studies import editing
from tui_rl.studies.experiment import EPISODE, STEP, Experiment
from tui_rl.studies.measures import MEASURES, Measure, find_measure
from tui_rl.td.settings import SETTINGS
from tui_rl.ui import choices, study_knobs
from tui_rl.ui.dialogs.pick import Pick
from tui_rl.ui.dialogs.prompt import Prompt
from tui_rl.ui.keys import keys
from tui_rl.ui.knobs import next_knob
from tui_rl.ui.panes.bars import Hint
from tui_rl.ui.parts.part import Part
from tui_rl.ui.parts.study_figure import StudyFigure
from tui_rl.ui.study_knobs import symbol_of
from tui_rl.world.measure_names import ACTION_FORM
from tui_rl.world.model import World

SMOOTHINGS = (1, 5, 20, 50)
MOST_TYPED_CURVES = 12
CHANGED = " (changed)"


class StudySettings(Part):
    NAME = "study settings"
    KEYS = keys(
        "Set up",
        ("I", "pick_measure", "Choose what to measure"),
        ("at", "pick_x", "Change the clock or the x axis"),
        ("semicolon", "switch_view", "Show the next view"),
        ("tab", "next_knob", "Choose the next setting"),
        ("right,l,right_square_bracket", "turn(1)", "Raise the chosen setting"),
        ("left,h,left_square_bracket", "turn(-1)", "Lower the chosen setting"),
        ("s", "type_settings", "Type any setting"),
        ("percent_sign", "switch_scope", "Change all curves, or only one"),
        ("a", "type_agents", "Choose the agents"),
        ("w", "pick_world", "Another world, or wind"),
        ("ctrl+t", "next_smoothing", "More or less smoothing"),
        ("u", "undo", "Undo the last change"),
        ("Y", "redo", "Redo the last change"),
    )

    def __init__(self, figure: StudyFigure) -> None:
        super().__init__(figure.screen)
        self.figure = figure
        self._earlier: list[Experiment] = []
        self._undone: list[Experiment] = []
        # The latest sweep, and the curves that it was made from.
        self._sweep: tuple[Experiment, Experiment] | None = None

    def hints(self) -> list[Hint]:
        experiment, knob = self.figure.experiment, self.figure.knob
        verb = "choose" if knob == experiment.x else "change"
        return [
            ("←→", f"{verb} {symbol_of(experiment, knob)}", "turn(1)"),
            ("tab", "setting", "next_knob"),
            ("I", "measure", "pick_measure"),
            ("@", "x axis", "pick_x"),
            (";", "curves" if knob == experiment.x else "sweep", "switch_view"),
            ("w", "world", "pick_world"),
            ("a", "agents", "type_agents"),
        ]

    def change_to(self, experiment: Experiment) -> None:
        """A title says when the curves under it are no longer those that it was written for."""
        old = self.figure.experiment
        if experiment == old:
            return
        if experiment.title and _subject(experiment) != _subject(old):
            experiment = replace(experiment, title=experiment.title.removesuffix(CHANGED) + CHANGED)
        self._advance(experiment)

    def open_study(self, experiment: Experiment) -> None:
        self._advance(experiment)
        self.figure.begin(experiment)

    def _advance(self, experiment: Experiment) -> None:
        experiment.check_size()
        self._earlier.append(self.figure.experiment)
        self._undone.clear()
        self.figure.show(experiment)

    def action_undo(self) -> None:
        if not self._earlier:
            raise BadInput("there is no change to undo.")
        self._undone.append(self.figure.experiment)
        self.figure.show(self._earlier.pop())

    def action_redo(self) -> None:
        if not self._undone:
            raise BadInput("there is no change to redo.")
        self._earlier.append(self.figure.experiment)
        self.figure.show(self._undone.pop())

    def action_next_knob(self) -> None:
        self.figure.knob = next_knob(self.figure.knob, study_knobs.knobs_of(self.figure.experiment))

    def action_turn(self, direction: int) -> None:
        figure = self.figure
        if figure.knob == figure.experiment.x:  # The setting on the axis moves the chosen point.
            figure.point = max(0, figure.point + direction)
            figure.show(figure.experiment)
        else:
            self.change_to(
                study_knobs.with_knob_turned(figure.experiment, figure.knob, direction, figure.only)
            )

    def action_switch_scope(self) -> None:
        self.figure.changes_one = not self.figure.changes_one

    def action_type_settings(self) -> None:
        def read(text: str) -> Experiment:
            changed = study_knobs.with_typed(self.figure.experiment, self.figure.only, text)
            changed.check_size()
            return changed

        whose = "all curves"
        if self.figure.changes_one:
            whose = self.figure.experiment.labels[self.figure.chosen]
        length = symbol_of(self.figure.experiment, study_knobs.LENGTH)
        note = f"Such as alpha=0.3 runs=50 {length}=200\nWhat you leave out stays as it is."
        self.screen.ask(Prompt(f"Settings of {whose}", read, note), self.change_to)

    def action_next_smoothing(self) -> None:
        if self.figure.experiment.is_sweep:
            raise BadInput("a sweep's points are means of whole runs, so they are not smoothed.")
        longer = [length for length in SMOOTHINGS if length > self.figure.experiment.smoothing]
        smoothing = longer[0] if longer else SMOOTHINGS[0]
        self.change_to(replace(self.figure.experiment, smoothing=smoothing))

    def action_pick_measure(self) -> None:
        def measured(measure: Measure) -> None:
            self.change_to(editing.with_measure(self.figure.experiment, measure))

        def picked(name: str) -> None:
            if name in MEASURES:
                measured(MEASURES[name])
                return
            world = self.figure.experiment.world
            start = int(world.starts[0])
            example = f"{world.action_names(start)[0]}@{world.label(start)}"
            prompt = Prompt(
                "Count an action in a state",
                lambda text: find_measure(f"action:{text.removeprefix('action:')}", world),
                f"An action and a state, such as {example}",
                example,
            )
            self.screen.ask(prompt, measured)

        rows = [(name, measure.title, "") for name, measure in MEASURES.items()]
        rows.append((ACTION_FORM, "how often an action is taken in a state…", ""))
        name = self.figure.experiment.measure.name
        current = list(MEASURES).index(name) if name in MEASURES else len(MEASURES)
        self.screen.ask(Pick("Measure", rows, current), picked)

    def action_pick_x(self) -> None:
        rows = [(EPISODE, EPISODE, "learning curves"), (STEP, STEP, "learning curves")]
        rows += [
            (name, name.replace("_", " "), f"a sweep of {SETTINGS[name].symbol}")
            for name in editing.used_settings(self.figure.experiment)
        ]
        current = [name for name, _, _ in rows].index(self.figure.experiment.x)
        self.screen.ask(Pick("Plot against", rows, current), self._plot_against)

    def action_switch_view(self) -> None:
        experiment, knob = self.figure.experiment, self.figure.knob
        if knob in SETTINGS and knob != experiment.x:
            self._plot_against(knob)
        elif experiment.is_sweep:
            self._plot_against(editing.unit_of(experiment))
        else:
            raise BadInput("only an agent's setting can be swept. Press Tab to choose one.")

    def _curves(self) -> Experiment:
        """The learning curves that a sweep was made from, or else those of its chosen point."""
        experiment = self.figure.experiment
        if self._sweep:
            sweep, curves = self._sweep
            if sweep is experiment:
                return curves
        return editing.against_time(experiment, editing.unit_of(experiment), self.figure.point)

    def _plot_against(self, x: str) -> None:
        if x == self.figure.experiment.x:
            return
        curves = self._curves()
        self.figure.zoomed = False
        if x not in SETTINGS:
            self.change_to(editing.against_time(curves, x))
            return
        value = self.figure.agent.values[x]
        self.change_to(editing.swept(curves, x))
        self._sweep = (self.figure.experiment, curves)
        self.figure.knob = x
        swept_agents = self.figure.experiment.entries[0].agents
        distances = [abs(agent.values[x] - value) for agent in swept_agents]
        self.figure.point = distances.index(min(distances))
        if any(entry.agents[0].why_unused(x) for entry in curves.entries):
            self.screen.say(f"The agents that have no {x} are left out of the sweep.")

    def action_type_agents(self) -> None:
        def read(text: str) -> Experiment:
            agents = _unless_too_many(
                read_agents(text.split() or [""], self.figure.experiment.world)
            )
            changed = editing.with_agents(self._curves(), agents)
            changed.check_size()
            return changed

        names = dict.fromkeys(entry.agents[0].name for entry in self.figure.experiment.entries)
        prompt = Prompt("Curves to draw", read, choices.AGENTS_NOTE, " ".join(names))
        self.screen.ask(prompt, self.open_study)

    def action_pick_world(self) -> None:
        def picked(world: World) -> None:
            old = self._curves()
            agents = dict.fromkeys(
                agent.moved(old.world, world) for agent in editing.agents_in(old)
            )
            runs = old.entries[0].runs
            self.open_study(editing.usual_experiment(world, agents, old.seed, runs))

        choices.ask_world(self.screen, self.figure.experiment.world, picked)


def _subject(experiment: Experiment) -> object:
    """What a title and a caption are about. More runs or smoothing leave that as it is."""
    lines = [(entry.agents, entry.length) for entry in experiment.entries]
    return experiment.measure, experiment.x, lines


def _unless_too_many(agents: Sequence[Agent]) -> Sequence[Agent]:
    if len(agents) > MOST_TYPED_CURVES:
        raise BadInput(
            f"the screen draws up to {MOST_TYPED_CURVES} curves, and that is {len(agents)}."
        )
    return agents
