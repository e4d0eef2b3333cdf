"""Draws a race's learning curves, and tries other seeds to tell whether this one is typical."""

from dataclasses import replace
from functools import partial

from textual.geometry import Region

from tui_rl.errors import BadInput
from tui_rl.paint.lines import Line, Panel
from tui_rl.runs import race
from tui_rl.runs.clocks import BY_EPISODE
from tui_rl.runs.jobs import Job
from tui_rl.runs.other_seeds import RUNS, Spread, Trial
from tui_rl.runs.race_result import MOST_EPISODES_TO_REPEAT
from tui_rl.studies.measures import SUM_OF_REWARDS
from tui_rl.ui.background import BackgroundTask
from tui_rl.ui.layout import inside
from tui_rl.ui.panes import race_chart
from tui_rl.ui.panes.lanes import Lane
from tui_rl.ui.parts.layers import Layers
from tui_rl.ui.parts.playback import Playback, SessionPart
from tui_rl.ui.seed_trials import SeedTrials
from tui_rl.ui.throttled import Throttled
from tui_rl.world import solver


class RaceCurves(SessionPart):
    NAME = "race curves"

    def __init__(self, playback: Playback, layers: Layers) -> None:
        super().__init__(playback)
        self.asking_typical = False
        self._layers = layers
        self._optimum: BackgroundTask[float] = self.screen.background_task()
        self._trials = SeedTrials(self.screen.background_task(), self.screen.redraw)
        self._chart: Throttled[Panel] = Throttled()

    def stop(self) -> None:
        self._trials.stop()

    def panel(self, lanes: list[Lane], region: Region) -> Panel:
        palette, scale = self.screen.palette, self._layers.chart_scale
        optimum = self._optimal_sum(lanes)
        spreads, verdict = self._typical(lanes)
        setting = (
            palette,
            region.size,
            self.session.lanes,
            optimum,
            bool(spreads),
            self.playback.lane,
            scale,
        )
        counts = tuple(lane.moment.returns.count for lane in lanes)
        draw = partial(
            race_chart.chart_panel, palette, lanes, optimum, spreads, scale, *inside(region)
        )
        panel = self._chart.get(setting, counts, bool(self.player.direction), draw)
        panel = replace(panel, footer=verdict)
        if spreads:
            panel.corner = [palette.dim("band: the middle 80% of seeds in lane ▸")]
        return panel

    def _optimal_sum(self, lanes: list[Lane]) -> float | None:
        world = lanes[self.playback.lane].moment.world
        if lanes[0].moment.returns.measure != SUM_OF_REWARDS or world.is_estimated:
            return None
        return self._optimum.get(
            world, lambda: float(solver.best_sums(world) @ world.start_chances)
        )

    def _typical(self, lanes: list[Lane]) -> tuple[list[Spread], Line]:
        """Each lane's spread over the seeds, and a line about them, once the user has asked."""
        session, palette = self.session, self.screen.palette
        episodes = session.finished
        is_level = all(lane.moment.returns.count == episodes for lane in lanes)
        is_comparable = is_level and 0 < episodes <= MOST_EPISODES_TO_REPEAT and not self._has_forks
        if not self.asking_typical or self.player.active or not is_comparable:
            self._trials.stop()
            if not is_comparable and not self.screen.is_busy:  # A job may yet bring them level.
                self.asking_typical = False
            return [], []
        smoothing = race_chart.smoothing(lanes)
        trials = tuple(
            Trial(session.world, agent, session.seed, episodes, smoothing)
            for agent in self.playback.agents
        )
        spreads = self._trials.get(trials)
        if not spreads:
            return [], [palette.key(f"Trying {RUNS} seeds… {self._trials.progress:.0%}")]
        typical = race.how_typical(spreads, lanes[0].moment.returns.measure.better)
        return spreads, race_chart.typical_line(palette, lanes, typical, episodes)

    @property
    def _has_forks(self) -> bool:
        return any(run.forks for run in self.session.lanes)

    def toggle_typical(self) -> None:
        if not self.session.is_simulated or self._has_forks:
            raise BadInput("only built-in agents with no forks can be tried on other seeds.")
        if not self.session.finished:
            raise BadInput("finish an episode first: e finishes one, and > a hundred.")
        self.player.stop()
        self.asking_typical = not self.asking_typical
        if self.asking_typical:  # the ranking compared must be the one on the board
            self.playback.do(self._to_common_episode())

    def _to_common_episode(self) -> Job[None]:
        session = self.session
        episodes = min(session.finished, MOST_EPISODES_TO_REPEAT)
        if session.clock is not BY_EPISODE:
            yield from session.switch_clock(BY_EPISODE, self.playback.lane)
        yield from session.to_episode(episodes)
