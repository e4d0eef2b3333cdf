"""One agent learning, with every pane live."""

from collections.abc import Iterator
from functools import partial

from textual.geometry import Region

from tui_rl.paint.lines import Panel, clipped, width_of
from tui_rl.runs.clocks import Place
from tui_rl.runs.jobs import Job
from tui_rl.runs.moment import Moment, Returns
from tui_rl.runs.session import Session
from tui_rl.td.rules import SARSA, commits_early
from tui_rl.ui.aside import Aside
from tui_rl.ui.keys import keys
from tui_rl.ui.knobs import knob_line
from tui_rl.ui.layout import WatchLayout, inside
from tui_rl.ui.panes import pseudocode, timeline, truth
from tui_rl.ui.panes import scene as scenes
from tui_rl.ui.panes.bars import Hint
from tui_rl.ui.panes.grid import Viewport, draw_grid
from tui_rl.ui.panes.pseudocode import PHASES, UPDATE
from tui_rl.ui.panes.rewards import episode_at, return_charts, with_figures
from tui_rl.ui.panes.update import update_panel
from tui_rl.ui.panes.values import cell_values, step_values
from tui_rl.ui.screens.asking_why import AskingWhyScreen
from tui_rl.ui.screens.base import Setup
from tui_rl.ui.stage import Piece, Pointer
from tui_rl.ui.steady import Steady
from tui_rl.world.solver import Solution


class WatchScreen(AskingWhyScreen):
    BINDINGS = keys(
        "Layers",
        ("m", "layer('moves')", "All moves from a cell"),
        ("o", "next_truth", "Exact: optimal, ε-greedy, error"),
        ("O", "next_start", "Exact values for another start"),
        ("i", "inside", "Inside one step, slowly"),
    ) + keys(
        "What if",
        ("d", "drive", "Drive with the arrow keys"),
        ("K,shift+up", "move(0)", "Make the next move up"),
        ("J,shift+down", "move(1)", "Make the next move down"),
        ("H,shift+left", "move(2)", "Make the next move left"),
        ("L,shift+right", "move(3)", "Make the next move right"),
    )
    TAB = "Watch"
    LEGEND = scenes.LEGEND + timeline.LEGEND

    def __init__(self, session: Session, playing: bool = False, place: Place | None = None) -> None:
        super().__init__(session, playing, place)
        self.truth = ""
        self.truth_start: int | None = None  # None follows the episode
        self.driving = self.slow = False
        self._part_way = (self.moment, UPDATE)
        self._solution: Aside[Solution] = self.aside()
        self._charts: Steady[Panel] = Steady()
        self.player.advance = self._advance

    @classmethod
    def fresh(cls, setup: Setup) -> "WatchScreen":
        episodes = setup.world.defaults.episodes
        return cls(Session.of(setup.world, setup.agents([SARSA]), setup.seed, episodes), True)

    @property
    def moment(self) -> Moment:
        return self.session.moments[0]

    @property
    def phase(self) -> int:
        moment, phase = self._part_way
        return phase if self.slow and moment is self.moment else UPDATE

    def hints(self) -> list[Hint]:
        if self.driving:
            return [
                ("←↑↓→", "move the agent", ""),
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
        return [
            *super().hints(),
            ("a", "agent", "pick_agent"),
            ("p", "paths", "layer('paths')"),
            ("b", "break", "list_breakpoints"),
            ("y", "why", "why"),
            ("i", "inside", "inside"),
            ("o", "exact", "next_truth"),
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
        return self.moment.agent.rule

    def grid_piece(self, region: Region) -> Piece:
        ink, (width, height) = self.ink, inside(region)
        moment = pseudocode.part_way(self.moment, self.phase)
        agent, scene, policy, name = moment.agent, scenes.learned(moment), moment.policy, "max Q"
        knobs = knob_line(ink, agent.settings, self.knob)
        named = clipped(
            [ink.series(agent.rule, "bold")(self.session.names[0])],
            max(8, width - 2 - width_of(knobs)),
        )
        title = named + knobs
        if solution := self.solution():
            scene = truth.truth_scene(self.truth, moment, solution)
            title = truth.truth_title(ink, self.truth, self._question(), width - 2)
            name, policy = ("|error|", policy) if self.truth == "error" else (name, solution.policy)
        elif self.truth:
            title = [
                ink.warn("No finite values") if self._solution.problem else ink.dim("Solving…")
            ]
        elif "visits" in self.overlays:
            scenes.add_visits(scene, moment)
            name = "visits"
        key = scenes.ramp_key(ink, scene, name)
        paths = self.lay_over(scene, moment, 0, policy, self.series, width - 2)
        if "moves" in self.overlays:
            scenes.add_moves(scene, moment.position if self.inspected is None else self.inspected)
        view = Viewport.fit(moment.world, width, height, scene.focus)
        tag = scenes.event_tag(ink, moment)
        panel = Panel(draw_grid(ink, scene, view), title, tag, paths, key)
        if width < 56:
            panel.corner = []
            panel.footer, panel.footnote = (paths, tag) if paths else (tag, key)
        return self.boxed(region, panel, partial(self.point_at_grid, view))

    def values_piece(self, region: Region, has_cell_pane: bool = False) -> Piece:
        if not has_cell_pane and (self.inspected is not None or self.truth):
            return self.boxed(region, self.cell_panel(region))
        moment = pseudocode.part_way(self.moment, self.phase)
        return self.boxed(region, step_values(self.ink, moment, region.width - 2))

    def cell_panel(self, region: Region) -> Panel:
        moment, solution = pseudocode.part_way(self.moment, self.phase), self.solution()
        ended = moment.record and moment.record.row.terminated  # there are no values at the goal
        state = moment.record.row.state if moment.record and ended else moment.position
        state = state if self.inspected is None else self.inspected
        return cell_values(
            self.ink, moment, state, region.width - 2, solution.q if solution else None
        )

    def rewards_piece(self, region: Region) -> Piece:
        ink, returns, size = self.ink, self.moment.returns, inside(region)
        charts = self._charts.get(
            (ink, size, self.session.lanes, returns.count > 0),
            returns.count,
            bool(self.player.direction),
            partial(return_charts, ink, returns, self.series, *size),
        )
        panel = with_figures(ink, charts, self.moment, *size)
        return self.boxed(region, panel, partial(self._point_at_rewards, returns, region))

    def update_panel(self, region: Region) -> Panel:
        if self.slow and (record := self.moment.record):
            return pseudocode.pseudocode_panel(
                self.ink, self.moment.world, record, self.phase, region.height - 2
            )
        return update_panel(self.ink, self.moment, *inside(region))

    def solution(self) -> Solution | None:
        if not self.truth:
            return None
        question = self._question()
        return self._solution.get(question, question.solve)

    def _question(self) -> truth.Question:
        start = self.truth_start if self.truth_start in self.moment.world.starts else None
        return truth.Question.behind(
            self.truth, self.moment, self.moment.start if start is None else start
        )

    def _point_at_rewards(self, returns: Returns, region: Region, pointer: Pointer) -> None:
        episode = episode_at(returns, inside(region), pointer.x - 1, pointer.y - 1)
        if episode and pointer.kind in ("press", "drag"):
            self.scrub(self.session.to_episode(episode))

    def _advance(self, ticks: int) -> Job[str]:
        """In slow mode a tick is one phase of a step."""
        if not self.slow:
            return (yield from self.session.play(ticks))
        steps, phase = divmod(self.phase + ticks, len(PHASES))
        reason = (yield from self.session.play(steps)) if steps else ""
        self._part_way = self.moment, UPDATE if reason or not self.moment.record else phase
        return reason

    def action_step(self, ticks: int) -> None:
        self.pause_and_do(self._advance(ticks) if self.slow else self.session.step(ticks))

    def action_inside(self) -> None:
        self.slow = not self.slow
        if self.slow:
            self._part_way = self.moment, pseudocode.CHOOSE if self.moment.record else UPDATE
            self.player.speed = 1
            self.say("Inside one step: . and , now go a phase at a time. i leaves.")

    def action_next_truth(self) -> None:
        self.truth = truth.LAYERS[(truth.LAYERS.index(self.truth) + 1) % len(truth.LAYERS)]

    def action_next_start(self) -> None:
        starts = self.moment.world.starts
        self.truth_start = starts[(starts.index(self._question().start) + 1) % len(starts)]
        self.truth = self.truth or truth.LAYERS[1]

    def action_drive(self) -> None:
        self.player.stop()
        self.driving = not self.driving
        if self.driving and commits_early(self.moment.agent.rule):
            self.say(
                "Drive with the arrows. Each move is the last step's A′, so redoes its update."
            )

    def action_move(self, action: int) -> None:
        self.player.direction = 0
        self.fork(move=action)

    def action_cursor(self, action: int) -> None:
        (self.action_move if self.driving else super().action_cursor)(action)

    def action_escape(self) -> None:
        if not self.is_busy and (self.driving or self.asking_why):
            self.driving = self.asking_why = False
        else:
            super().action_escape()
