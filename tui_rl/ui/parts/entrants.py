"""A race's entrants and its clock, and finding where two lanes first differ."""

from collections.abc import Callable

from tui_rl.agents.agent import Agent
from tui_rl.agents.specs import read_agents
from tui_rl.runs import race
from tui_rl.runs.clocks import BY_EPISODE, BY_STEP
from tui_rl.runs.jobs import Job
from tui_rl.ui import choices
from tui_rl.ui.dialogs.pick import Pick
from tui_rl.ui.dialogs.prompt import Prompt
from tui_rl.ui.keys import keys
from tui_rl.ui.panes.bars import Hint
from tui_rl.ui.parts.playback import Playback, SessionPart
from tui_rl.ui.parts.settings import Settings


class Entrants(SessionPart):
    NAME = "entrants"
    KEYS = keys(
        "Lanes",
        ("right_curly_bracket,pagedown", "next_lane(1)", "Choose the next lane"),
        ("left_curly_bracket,pageup", "next_lane(-1)", "Choose the previous lane"),
        ("ctrl+n,insert", "add_entrant", "Add an entrant"),
        ("delete,backspace", "remove_entrant", "Remove the chosen entrant"),
        ("at", "switch_clock", "Change the clock or the x axis"),
        ("U", "find_difference(False)", "First difference in updates"),
        ("ctrl+u", "find_difference(True)", "First difference in moves"),
    )

    def __init__(
        self, playback: Playback, settings: Settings, show_updates: Callable[[], None]
    ) -> None:
        """`show_updates` makes the screen show each lane's latest update."""
        super().__init__(playback)
        self.settings = settings
        self._show_updates = show_updates

    def hints(self) -> list[Hint]:
        return [
            ("}", "lane", "next_lane(1)"),
            ("U", "first difference", "find_difference(False)"),
            ("@", "clock", "switch_clock"),
            ("ctrl+n", "add", "add_entrant"),
        ]

    def action_next_lane(self, change: int) -> None:
        self.playback.lane = (self.playback.lane + change) % len(self.session.lanes)

    def action_add_entrant(self) -> None:
        def read(text: str) -> list[Agent]:
            agents = self.playback.agents + read_agents(text.split() or [""], self.session.world)
            race.check_entrants(agents)
            return agents

        self.screen.ask(
            Prompt("Add to the race", read, choices.AGENTS_NOTE), self.settings.start_over
        )

    def action_remove_entrant(self) -> None:
        agents = self.playback.agents
        del agents[self.playback.lane]
        race.check_entrants(agents)
        self.settings.start_over(agents)

    def action_switch_clock(self) -> None:
        by_step = self.session.clock is BY_EPISODE
        clock = BY_STEP if by_step else BY_EPISODE
        self.playback.do(self.session.switch_clock(clock, self.playback.lane))
        if by_step:
            self.screen.say(
                "The race now goes step by step, so every agent has the same experience."
            )
        else:
            self.screen.say(
                "The race now goes episode by episode. An agent that finishes early waits."
            )

    def action_find_difference(self, in_moves: bool) -> None:
        if not self.session.is_simulated:
            self.playback.pause_and_do(self._first_departure())
            return

        def find(rival: int) -> None:
            self.playback.pause_and_do(
                self._first_difference(self.playback.lane, rival, in_moves), "Comparing"
            )

        names = self.session.names
        rivals = [
            (index, name, "") for index, name in enumerate(names) if index != self.playback.lane
        ]
        if len(rivals) == 1:
            find(rivals[0][0])
        else:
            self.screen.ask(Pick(f"{names[self.playback.lane]} against", rivals), find)

    def _first_departure(self) -> Job[str]:
        """A recording has its own random numbers, so it is compared only with the textbook."""
        name, remarks = self.session.names[0], self.session.lanes[0].remarks
        if not remarks:
            return f"{name} has its own random numbers, but no update leaves the textbook."
        yield from self.session.to_step(min(remarks))
        self.playback.lane = 0
        self._show_updates()
        return f"{name} first leaves the textbook here. Press Enter to see how."

    def _first_difference(self, one: int, other: int, in_moves: bool) -> Job[str]:
        session = self.session
        what = "moves" if in_moves else "updates"
        pair = f"{session.names[one]} and {session.names[other]}"
        step = yield from race.first_difference(
            session.lanes[one], session.lanes[other], in_moves, session.episodes
        )
        if step is None:
            return f"{pair} make the same {what} throughout."
        yield from session.to_step(step, one)
        self._show_updates()
        return f"The {what} of {pair} first differ here, on step {step:,}."
