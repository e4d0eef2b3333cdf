"""What if the agent had made another move? The user chooses its next actions."""

from textual import events

from tui_rl.errors import BadInput
from tui_rl.runs.jobs import Job
from tui_rl.text import fixed
from tui_rl.ui.dialogs.pick import Pick
from tui_rl.ui.keys import keys
from tui_rl.ui.panes.bars import Hint
from tui_rl.ui.parts.cursor import direction_of
from tui_rl.ui.parts.playback import Playback, SessionPart
from tui_rl.ui.parts.settings import Settings
from tui_rl.world.grid import ARROWS


class Driving(SessionPart):
    NAME = "what if"
    KEYS = keys(
        "What if",
        ("d", "drive", "Drive with the arrow keys"),
        ("W", "pick_move", "Pick the next action by name"),
        ("K,shift+up", "move(0)", "Make the next move up"),
        ("J,shift+down", "move(1)", "Make the next move down"),
        ("H,shift+left", "move(2)", "Make the next move left"),
        ("L,shift+right", "move(3)", "Make the next move right"),
    )

    def __init__(self, playback: Playback, settings: Settings) -> None:
        super().__init__(playback)
        self.settings = settings
        self.is_on = False

    def hints(self) -> list[Hint]:
        return [("d", "drive", "drive")]

    def mode_hints(self) -> list[Hint]:
        if not self.is_on:
            return []
        return [
            ("←↑↓→", "move the agent", ""),
            ("W", "any action", "pick_move"),
            ("u", "undo", "undo"),
            ("Y", "redo", "redo"),
            ("d", "stop driving", "drive"),
        ]

    def claims_key(self, event: events.Key) -> bool:
        """While the user drives, the cursor's keys move the agent."""
        direction = direction_of(event.key)
        if not self.is_on or direction is None:
            return False
        self.screen.perform(f"move({direction})")
        return True

    def escape(self) -> bool:
        was_on = self.is_on
        self.is_on = False
        return was_on

    def action_drive(self) -> None:
        if not self.is_on:
            self._require_choice()
        self.player.stop()
        self.is_on = not self.is_on
        if self.is_on and self.playback.moment.agent.algorithm.chooses_ahead:
            self.screen.say(
                "Drive with the arrows. The last update used the next move, so it is redone."
            )

    def action_move(self, direction: int) -> None:
        self._require_choice()
        self.settings.require_simulated()
        self.playback.pause_and_do(self._moving(ARROWS[direction]))

    def action_pick_move(self) -> None:
        self._require_choice()
        self.settings.require_simulated()
        self.playback.pause_and_do(self._offering_moves())

    def _require_choice(self) -> None:
        if self.session.world.action_count == 1:
            raise BadInput("this world has one action, so there is no choice to make.")

    def _moving(self, arrow: str) -> Job[str]:
        session = self.session
        state = yield from session.lanes[0].next_state(self.playback.moment.step)
        signs = session.world.action_signs(state)
        if arrow not in signs:
            return (
                f"{session.world.label(state)} has no action {arrow}. Press W to list its actions."
            )
        return (yield from self.settings.forking(session, 0, None, signs.index(arrow)))

    def _offering_moves(self) -> Job[str]:
        moment, world = self.playback.moment, self.session.world
        state = yield from self.session.lanes[0].next_state(moment.step)
        names = world.action_names(state)
        if len(names) == 1:
            return f"{world.label(state)} has one action, so there is no choice to make."
        choices = [
            (action, name, f"Q = {fixed(moment.q[state, action], world.decimals)}")
            for action, name in enumerate(names)
        ]
        dialog = Pick(f"The next action, from {world.label(state)}", choices)
        self.screen.ask(dialog, lambda action: self.settings.fork(move=action))
        return ""
