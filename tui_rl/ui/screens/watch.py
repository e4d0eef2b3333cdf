"""One agent learning, with every pane live."""

from collections.abc import Iterator
from functools import partial

from textual.geometry import Region

from tui_rl.agents.registry import DEFAULT
from tui_rl.errors import BadInput
from tui_rl.paint.lines import Line, Panel, clipped, width_of
from tui_rl.runs.clocks import Place
from tui_rl.runs.jobs import Job
from tui_rl.runs.moment import Moment, Returns
from tui_rl.runs.session import Session
from tui_rl.td.settings import SETTINGS
from tui_rl.text import fixed
from tui_rl.ui.background import BackgroundTask
from tui_rl.ui.dialogs.pick import Pick
from tui_rl.ui.keys import keys
from tui_rl.ui.knobs import knob_line
from tui_rl.ui.layout import WatchLayout, inside
from tui_rl.ui.panes import (
    activity,
    exact_values,
    memory_layers,
    pseudocode,
    timeline,
    world_changes,
)
from tui_rl.ui.panes import scene as scenes
from tui_rl.ui.panes.bars import Hint
from tui_rl.ui.panes.rewards import episode_at, return_charts, with_figures
from tui_rl.ui.panes.update import update_panel
from tui_rl.ui.panes.values import cell_values, step_values
from tui_rl.ui.screens.asking_why import AskingWhyScreen
from tui_rl.ui.screens.base import Setup
from tui_rl.ui.stage import Piece, Pointer
from tui_rl.ui.throttled import Throttled
from tui_rl.ui.views.choose import fit_view
from tui_rl.world.grid import ARROWS
from tui_rl.world.solver import Solution


class WatchScreen(AskingWhyScreen):
    BINDINGS = keys(
        "Layers",
        ("m", "layer('moves')", "All moves from a cell"),
        ("o", "next_exact_layer", "Exact: optimal, ε-greedy, error"),
        ("O", "next_start", "Exact values for another start"),
        ("i", "inside", "Inside one step, slowly"),
        ("Z", "switch_scale", "Chart: linear or compressed"),
    ) + keys(
        "What if",
        ("d", "drive", "Drive with the arrow keys"),
        ("W", "pick_move", "Pick the next action by name"),
        ("K,shift+up", "move(0)", "Make the next move up"),
        ("J,shift+down", "move(1)", "Make the next move down"),
        ("H,shift+left", "move(2)", "Make the next move left"),
        ("L,shift+right", "move(3)", "Make the next move right"),
    )
    TAB = "Watch"
    LEGEND = scenes.LEGEND + activity.LEGEND + memory_layers.LEGEND + timeline.LEGEND

    def __init__(self, session: Session, playing: bool = False, place: Place | None = None) -> None:
        super().__init__(session, playing, place)
        self.exact_layer = ""
        self.exact_start: int | None = None  # None follows the episode
        self.driving = self.slow = False
        self._part_way: tuple[Moment, str] | None = None
        self._solution: BackgroundTask[tuple[exact_values.SolveRequest, Solution]] = (
            self.background_task()
        )
        self._charts: Throttled[Panel] = Throttled()
        self.player.advance = self._advance

    @classmethod
    def fresh(cls, setup: Setup) -> "WatchScreen":
        episodes = setup.world.defaults.episodes
        return cls(Session.of(setup.world, setup.agents([DEFAULT]), setup.seed, episodes), True)

    @property
    def moment(self) -> Moment:
        return self.session.moments[0]

    @property
    def phase(self) -> str:
        """How far through its step the picture is."""
        if self.slow and self._part_way and self._part_way[0] is self.moment:
            return self._part_way[1]
        return pseudocode.phases_of(self.moment.agent)[-1]

    @property
    def shown_moment(self) -> Moment:
        if self.phase == pseudocode.phases_of(self.moment.agent)[-1]:
            return self.moment
        return pseudocode.part_way(self.moment, self.phase)

    def hints(self) -> list[Hint]:
        if self.driving:
            return [
                ("←↑↓→", "move the agent", ""),
                ("W", "any action", "pick_move"),
                ("u", "undo", "undo"),
                ("Y", "redo", "redo"),
                ("d", "stop driving", "drive"),
            ]
        if self.asking_why:
            return [
                ("enter", "to the write", "to_write"),
                ("f", "follow", "follow"),
                ("A", "action", "next_action"),
                ("y", "close", "why"),
                ("←↑↓→", "cell", ""),
                ("PgDn", "earlier", "choose_update(1)"),
            ]
        *first, episode, speed = super().hints()
        return [
            *first,
            *self.memory_hints(),
            episode,
            speed,
            ("a", "agent", "pick_agent"),
            ("p", "paths", "layer('paths')"),
            ("b", "break", "list_breakpoints"),
            ("y", "why", "why"),
            ("i", "inside", "inside"),
            ("o", "exact", "next_exact_layer"),
            ("w", "world", "pick_world"),
            ("s", "settings", "type_settings"),
            ("d", "drive", "drive"),
        ]

    def pieces(self, body: Region) -> Iterator[Piece]:
        at = WatchLayout.of(body, self.moment.world)
        yield self.grid_piece(at.grid)
        if self.asking_why:
            yield self.history_piece(at.values.union(at.rewards), self.series)
        else:
            if at.cell:
                yield self.boxed(at.cell, self.cell_panel(at.cell))
            yield self.values_piece(at.values, has_cell_pane=bool(at.cell))
            yield self.rewards_piece(at.rewards)
        yield from self.over_timeline(at.update, self.update_panel(at.update))

    @property
    def series(self) -> int:
        return self.moment.agent.algorithm.series

    def grid_piece(self, region: Region) -> Piece:
        palette, (width, height) = self.palette, inside(region)
        moment, room = self.shown_moment, width - 2
        policy, name, tags = moment.policy, "max Q", []
        if moment.world.action_count == 1:
            name = "V"
        picture = None if self.exact_layer else self.memory_picture(moment)
        scene = picture.scene if picture else scenes.learned(moment)
        title = self._agent_title(moment, room)
        if picture:
            title, name = [palette.bold(picture.title)], picture.quantity
            tags = [(picture.warning, "warn")] if picture.warning else []
        elif solution := self.solution():
            scene = exact_values.exact_layer_scene(self.exact_layer, moment, solution)
            title = exact_values.exact_layer_title(
                palette, self.exact_layer, self._question(), room
            )
            if self.exact_layer == "error":
                name = "|error|"
            else:
                policy = solution.policy
        elif self.exact_layer:
            problem = self._solution.problem
            title = [palette.warn("No finite values") if problem else palette.dim("Solving…")]
        elif "visits" in self.overlays:
            scenes.add_visits(scene, moment)
            name = "visits"
        if scene.errors is None and scene.counts is None and scene.ramp == "high":
            scene.exact = self.true_values(moment)
        key = scenes.ramp_key(palette, scene, name)
        paths = self.lay_over(scene, moment, 0, policy, self.series, room, bool(picture))
        if "moves" in self.overlays:
            scenes.add_moves(scene, moment.position if self.inspected is None else self.inspected)
        view = fit_view(moment.world, width, height, scene.focus)
        tags += world_changes.change_tags(self.session.world, moment.step)
        panel = Panel(view.draw(palette, scene), title, [], paths, key)
        tag = scenes.event_tag(palette, moment, room, tags)
        if width >= 56 and width_of(title) + width_of(tag) + 4 <= room:
            panel.corner = tag
        elif paths and not moment.diverged:
            panel.footnote = tag
        elif not picture or tags or moment.diverged:  # otherwise a layer's key matters more
            panel.footer = tag
        return self.boxed(region, panel, partial(self.point_at_grid, view))

    def _agent_title(self, moment: Moment, width: int) -> Line:
        name = [self.palette.series(self.series, "bold")(self.session.names[0])]
        knobs = knob_line(self.palette, moment.agent, self.knob, moment)
        for spare in _least_telling(moment):
            if width_of(name) + width_of(knobs) > width and spare != self.knob:
                knobs = _without(knobs, SETTINGS[spare].symbol)
        return clipped(clipped(name, max(14, width - width_of(knobs))) + knobs, width)

    def values_piece(self, region: Region, has_cell_pane: bool = False) -> Piece:
        if not has_cell_pane and (self.inspected is not None or self.exact_layer):
            return self.boxed(region, self.cell_panel(region))
        moment = self.shown_moment
        return self.boxed(region, step_values(self.palette, moment, *inside(region)))

    def cell_panel(self, region: Region) -> Panel:
        moment, solution = self.shown_moment, self.solution()
        ended = moment.record and moment.record.row.terminated  # there are no values at the goal
        state = moment.record.row.state if moment.record and ended else moment.position
        state = state if self.inspected is None else self.inspected
        width, height = inside(region)
        exact = solution.q if solution else None
        return cell_values(self.palette, moment, state, width, exact, height)

    def rewards_piece(self, region: Region) -> Piece:
        palette, returns, size = self.palette, self.moment.returns, inside(region)
        charts = self._charts.get(
            (palette, size, self.session.lanes, returns.count > 0, self.chart_scale),
            returns.count,
            bool(self.player.direction),
            partial(return_charts, palette, self.moment, self.series, self.chart_scale, *size),
        )
        panel = with_figures(palette, charts, self.moment, *size)
        return self.boxed(region, panel, partial(self._point_at_rewards, returns, charts, region))

    def update_panel(self, region: Region) -> Panel:
        if self.slow and self.moment.record:
            return pseudocode.pseudocode_panel(
                self.palette, self.moment, self.phase, *inside(region)
            )
        return update_panel(self.palette, self.moment, *inside(region))

    def solution(self) -> Solution | None:
        if not self.exact_layer:
            return None
        question = self._question()
        self._solution.get(question, lambda: (question, question.solve()))
        if not self._solution.answer:
            return None
        answered, solution = self._solution.answer
        # A decaying ε asks anew with every episode. While it plays, that would only flicker.
        is_close = (
            self.player.direction
            and min(answered.epsilon, question.epsilon) > 0
            and answered._replace(epsilon=question.epsilon) == question
        )
        return solution if answered == question or is_close else None

    def _question(self) -> exact_values.SolveRequest:
        start = self.exact_start if self.exact_start in self.moment.world.starts else None
        return exact_values.SolveRequest.behind(
            self.exact_layer, self.moment, self.moment.start if start is None else start
        )

    def _point_at_rewards(
        self, returns: Returns, charts: Panel, region: Region, pointer: Pointer
    ) -> None:
        episode = episode_at(returns, charts, inside(region), pointer.x - 1, pointer.y - 1)
        if episode and pointer.kind in ("press", "drag"):
            self.scrub(self.session.to_episode(episode))

    def _advance(self, ticks: int) -> Job[str]:
        """In slow mode a tick is one phase of a step."""
        if not self.slow:
            return (yield from self.session.play(ticks))
        phases = pseudocode.phases_of(self.moment.agent)
        steps, index = divmod(phases.index(self.phase) + ticks, len(phases))
        reason = (yield from self.session.play(steps)) if steps else ""
        self._part_way = None if reason or not self.moment.record else (self.moment, phases[index])
        return reason

    def action_step(self, ticks: int) -> None:
        self.pause_and_do(self._advance(ticks) if self.slow else self.session.step(ticks))

    def action_inside(self) -> None:
        self.slow = not self.slow
        if self.slow:
            first = pseudocode.phases_of(self.moment.agent)[0]
            self._part_way = (self.moment, first) if self.moment.record else None
            self.player.speed = 1
            self.say("Inside one step: . and , now go a phase at a time. i leaves.")

    def _require_exact_world(self) -> None:
        if self.session.world.is_estimated:
            raise BadInput("this world is estimated from your steps, so it has no exact values.")

    def action_next_exact_layer(self) -> None:
        self._require_exact_world()
        layers = exact_values.layers_for(self.moment)
        index = layers.index(self.exact_layer) if self.exact_layer in layers else 0
        self.exact_layer = layers[(index + 1) % len(layers)]

    def action_next_memory_layer(self) -> None:
        super().action_next_memory_layer()
        self.exact_layer = ""

    def action_next_start(self) -> None:
        self._require_exact_world()
        starts = self.moment.world.starts
        self.exact_start = starts[(starts.index(self._question().start) + 1) % len(starts)]
        self.exact_layer = self.exact_layer or "optimal"
        if not exact_values.names_start(self.moment.world):
            self.say("In this world the exact values are the same from every start.")

    def action_drive(self) -> None:
        if not self.driving:
            self._require_choice()
        self.player.stop()
        self.driving = not self.driving
        if self.driving and self.moment.agent.algorithm.chooses_ahead:
            self.say("Drive with the arrows. A move is the last step's A′, so redoes its update.")

    def action_move(self, direction: int) -> None:
        self._require_choice()
        self._require_simulated()
        self.pause_and_do(self._moving(ARROWS[direction]))

    def action_pick_move(self) -> None:
        self._require_choice()
        self._require_simulated()
        self.pause_and_do(self._offering_moves())

    def _require_choice(self) -> None:
        if self.session.world.action_count == 1:
            raise BadInput("this world has one action, so there is no choice to make.")

    def _moving(self, arrow: str) -> Job[str]:
        session = self.session
        state = yield from session.lanes[0].next_state(self.moment.step)
        signs = session.world.action_signs(state)
        if arrow not in signs:
            return f"{session.world.label(state)} has no action {arrow}. W lists its actions."
        return (yield from self._forking(session, 0, None, signs.index(arrow)))

    def _offering_moves(self) -> Job[str]:
        moment, world = self.moment, self.session.world
        state = yield from self.session.lanes[0].next_state(moment.step)
        names = world.action_names(state)
        if len(names) == 1:
            return f"{world.label(state)} has one action, so there is no choice to make."
        choices = [
            (action, name, f"Q = {fixed(moment.q[state, action], world.decimals)}")
            for action, name in enumerate(names)
        ]
        dialog = Pick(f"The next action, from {world.label(state)}", choices)
        self.ask(dialog, lambda action: self.fork(move=action))
        return ""

    def action_cursor(self, action: int) -> None:
        (self.action_move if self.driving else super().action_cursor)(action)

    def action_escape(self) -> None:
        if not self.is_busy and (self.driving or self.asking_why):
            self.driving = self.asking_why = False
        else:
            super().action_escape()


def _least_telling(moment: Moment) -> list[str]:
    """The settings that a narrow title can lose: those in the agent's name, and then defaults."""
    algorithm, defaults = moment.agent.algorithm, moment.world.defaults
    names = [name for name in algorithm.settings if f"{{{name}}}" in algorithm.title]
    if moment.agent.gamma == defaults.gamma:
        names.append("gamma")
    if moment.epsilon == moment.agent.epsilon == defaults.epsilon:
        names.append("epsilon")
    return names


def _without(knobs: Line, symbol: str) -> Line:
    """A line of knobs is a space and then a setting, for each setting."""
    pairs = zip(knobs[::2], knobs[1::2], strict=True)
    return [part for pair in pairs if not pair[1].text.startswith(f"{symbol} ") for part in pair]
