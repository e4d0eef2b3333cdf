"""The layers of exact values, which the solver works out in the background."""

from tui_rl.errors import BadInput
from tui_rl.ui.background import BackgroundTask
from tui_rl.ui.keys import keys
from tui_rl.ui.panes import exact_values
from tui_rl.ui.panes.bars import Hint
from tui_rl.ui.parts.layers import Layers
from tui_rl.ui.parts.playback import Playback, SessionPart
from tui_rl.world.solver import Solution


class ExactLayer(SessionPart):
    NAME = "exact values"
    KEYS = keys(
        "Layers",
        ("o", "next_exact_layer", "Exact values, or their error"),
        ("O", "next_start", "Exact values: another start"),
    )

    def __init__(self, playback: Playback, layers: Layers) -> None:
        super().__init__(playback)
        self.layers = layers
        self.start: int | None = None  # None follows the episode
        self._solution: BackgroundTask[tuple[exact_values.SolveRequest, Solution]] = (
            self.screen.background_task()
        )

    @property
    def problem(self) -> str:
        return self._solution.problem

    def hints(self) -> list[Hint]:
        return [("o", "exact", "next_exact_layer")]

    def solution(self) -> Solution | None:
        if not self.layers.exact:
            return None
        question = self.question()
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

    def question(self) -> exact_values.SolveRequest:
        moment = self.playback.moment
        start = moment.start
        if self.start is not None and self.start in moment.world.starts:
            start = self.start
        return exact_values.SolveRequest.behind(self.layers.exact, moment, start)

    def _require_exact_world(self) -> None:
        if self.session.world.is_estimated:
            raise BadInput("this world is estimated from your steps, so it has no exact values.")

    def action_next_exact_layer(self) -> None:
        self._require_exact_world()
        layers = exact_values.layers_for(self.playback.moment)
        index = layers.index(self.layers.exact) if self.layers.exact in layers else 0
        self.layers.exact = layers[(index + 1) % len(layers)]

    def action_next_start(self) -> None:
        self._require_exact_world()
        starts = self.playback.moment.world.starts
        self.start = starts[(starts.index(self.question().start) + 1) % len(starts)]
        self.layers.exact = self.layers.exact or "optimal"
        if not exact_values.names_start(self.playback.moment.world):
            self.screen.say("In this world the exact values are the same from every start.")
