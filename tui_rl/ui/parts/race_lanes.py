"""Draws a race's lanes: each agent's name, its world, its episodes and its latest target."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from tui_rl.paint.lines import Line, centred, first_fit, fitted
from tui_rl.runs.moment import Moment
from tui_rl.ui.knobs import knob_line
from tui_rl.ui.layout import RaceLayout
from tui_rl.ui.panes import scene as scenes
from tui_rl.ui.panes.lanes import Lane, sparklines, target_line
from tui_rl.ui.panes.memory_layers import Picture
from tui_rl.ui.parts.layers import Layers
from tui_rl.ui.parts.playback import Playback, SessionPart
from tui_rl.ui.parts.settings import Settings
from tui_rl.ui.stage import Piece, Pointer
from tui_rl.ui.views.base import View
from tui_rl.ui.views.choose import fit_view
from tui_rl.ui.views.scene import Scene

LEAST_WIDTH_WITH_SETTINGS = 38


class RaceLanes(SessionPart):
    NAME = "race lanes"

    def __init__(self, playback: Playback, layers: Layers, settings: Settings) -> None:
        super().__init__(playback)
        self._layers = layers
        self._settings = settings

    def pieces(self, lanes: list[Lane], layout: RaceLayout, shows_result: bool) -> Iterator[Piece]:
        palette, layers = self.screen.palette, self._layers
        width, height = next(iter(layout.lanes.values())).size  # All lanes have the same size.
        learned = self._learned_scenes(lanes)
        sparks = sparklines(palette, lanes, layers.chart_scale, width, layout.spark_rows)
        for index, region in layout.lanes.items():
            lane, scene = lanes[index], learned[index]
            moment = lane.moment
            picture = layers.memory_picture(moment)
            if picture:
                scene = picture.scene
            elif scene.counts is None:
                scene.exact = layers.true_values(moment, index)
            paths = layers.lay_over(
                scene, moment, index, moment.policy, lane.series, width, bool(picture)
            )
            view = fit_view(moment.world, width, layout.grid_rows, scene.focus, numbered=False)
            padded_grid = view.draw(palette, scene) + [[]] * height
            note = self._note(lane, picture, width)
            if shows_result and not picture and not moment.diverged:
                # The length of one last, exploring episode could seem to contradict the result.
                note = [] if layout.captions else paths
            lines = [centred(palette, self._title(lane, width), width)]
            lines += padded_grid[: layout.grid_rows]
            if layout.captions:
                lines.append(centred(palette, paths, width))
            lines += sparks[index]
            lines.append(centred(palette, note, width))
            on_pointer = partial(self._point_at_lane, index, view)
            yield Piece(region, [fitted(palette, line, width) for line in lines], on_pointer)

    def _learned_scenes(self, lanes: list[Lane]) -> list[Scene]:
        """The scenes share one span of values, so that a shade means the same in every lane."""
        learned = [scenes.learned(lane.moment) for lane in lanes]
        if "disagree" in self._layers.overlays:
            scenes.add_disagreement(learned)
        if "visits" in self._layers.overlays:
            for scene, lane in zip(learned, lanes, strict=True):
                scenes.add_visits(scene, lane.moment)
        span = scenes.span_of(np.array([scene.span for scene in learned]))
        for scene in learned:
            scene.span = span
        return learned

    def _title(self, lane: Lane, width: int) -> Line:
        palette, moment = self.screen.palette, lane.moment
        title = lane.tag(palette)
        has_plain_name = lane.name == moment.agent.title_in(moment.world)
        if has_plain_name and width >= LEAST_WIDTH_WITH_SETTINGS:
            knob = self._settings.knob if lane.chosen else ""
            title += knob_line(palette, moment.agent, knob, moment)
        return first_fit(width, title, lane.tag(palette), lane.tag(palette, width))

    def _note(self, lane: Lane, picture: Picture | None, width: int) -> Line:
        """A lane's last line. It names the layer if the lane does not show its values."""
        palette, layer = self.screen.palette, self._layers.memory_layer
        if lane.moment.diverged:
            return [palette.warn("diverged")]
        if not picture or not layer:
            return target_line(palette, lane, width, self._waits_for_others(lane.moment))
        title, name = palette.bold(picture.title), palette.bold(layer.name)
        if picture.warning:
            warning = palette.warn(f" {picture.warning}")
            return first_fit(width, [title, warning], [name, warning], [warning])
        return first_fit(width, [title], [name])

    def _waits_for_others(self, moment: Moment) -> bool:
        if not moment.record or not moment.episode_over:
            return False
        return self.session.clock.place_of(moment.record.row) < self.session.place

    def _point_at_lane(self, index: int, view: View, pointer: Pointer) -> None:
        if pointer.kind == "press":
            self.playback.lane = index
        # The cursor allows for a frame, and a lane has none on its left.
        self._layers.cursor.point_at_grid(view, pointer._replace(x=pointer.x + 1))
