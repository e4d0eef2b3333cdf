"""The layers of a lesson's page, which can leave the values or the arrows out of the picture."""

from collections.abc import Collection

from tui_rl.arrays import Array
from tui_rl.paint.lines import Line
from tui_rl.runs.moment import Moment
from tui_rl.ui.parts.layers import Layers
from tui_rl.ui.views.scene import Scene


class HidingLayers(Layers):
    def __init__(self, usual: Layers, hidden: Collection[str]) -> None:
        """It stands in for `usual`, and draws the same layers."""
        super().__init__(usual.playback, usual.cursor)
        self.overlays, self.exact = usual.overlays, usual.exact
        self._hidden = hidden

    def lay_over(
        self,
        scene: Scene,
        moment: Moment,
        lane: int,
        policy: Array,
        series: int,
        width: int,
        shows_memory: bool = False,
    ) -> Line:
        caption = super().lay_over(scene, moment, lane, policy, series, width, shows_memory)
        scene.hide(self._hidden)
        return caption
