"""The automatic show on a screen: its key, its caption, and the layer that it turns on."""

from tui_rl.errors import BadInput
from tui_rl.paint.lines import Line, clipped
from tui_rl.runs.show import Show
from tui_rl.ui.keys import AUTOMATIC_PACE_KEY, keys
from tui_rl.ui.panes.bars import Hint
from tui_rl.ui.parts.layers import Layers
from tui_rl.ui.parts.playback import Playback, SessionPart


class AutoPace(SessionPart):
    NAME = "auto pace"
    KEYS = keys("Play", (AUTOMATIC_PACE_KEY, "auto_pace", "Play at the automatic pace"))

    def __init__(self, playback: Playback, layers: Layers) -> None:
        super().__init__(playback)
        self._layers = layers
        self._paths_shown_for: Show | None = None

    def hints(self) -> list[Hint]:
        if self.player.show or not self.session.is_simulated:
            return []
        return [(AUTOMATIC_PACE_KEY, "auto", "auto_pace")]

    def show_paths_when_due(self) -> None:
        """Turns the paths on only once in a show, so that the user can turn them off again."""
        show = self.player.show
        if show and show.wants_paths and show is not self._paths_shown_for:
            self._layers.overlays.add("paths")
            self._paths_shown_for = show

    def caption(self, width: int) -> Line:
        show, palette = self.player.show, self.screen.palette
        if not show or not show.caption:
            return []
        if not palette.blends:
            pen = palette.block("page", "accent")
        elif show.is_at_highlight:
            pen = palette.pen("page", "accent", "bold")
        else:
            pen = palette.pen("accent", "bar", "bold")
        return clipped([pen(show.caption.center(width))], width)

    def action_auto_pace(self) -> None:
        if not self.session.is_simulated:
            raise BadInput("the automatic pace needs a built-in agent, and this is a recording.")
        self.player.start_show()
