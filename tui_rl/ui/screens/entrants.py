"""A race's entrants and its clock, and finding where two lanes parted."""

from tui_rl.agents.agent import Agent
from tui_rl.agents.specs import read_agents
from tui_rl.runs import race
from tui_rl.runs.clocks import BY_EPISODE, BY_STEP
from tui_rl.runs.jobs import Job
from tui_rl.runs.session import Session
from tui_rl.ui import choices
from tui_rl.ui.dialogs.pick import Pick
from tui_rl.ui.dialogs.prompt import Prompt
from tui_rl.ui.keys import keys
from tui_rl.ui.screens.saving import SavingScreen
from tui_rl.ui.screens.watch import WatchScreen


class EntrantsScreen(SavingScreen):
    BINDINGS = keys(
        "Lanes",
        ("L,pagedown", "next_lane(1)", "Choose the next lane"),
        ("H,pageup", "next_lane(-1)", "Choose the previous lane"),
        ("enter", "open_lane", "Open it on the watch screen"),
        ("A", "add_entrant", "Add an entrant"),
        ("delete,backspace", "remove_entrant", "Remove the chosen entrant"),
        ("K", "switch_clock", "Clock: by episode or by step"),
        ("U", "find_difference(False)", "First difference in updates"),
        ("O", "find_difference(True)", "First difference in moves"),
    )
    view = "board"

    def load(self, session: Session) -> None:
        super().load(session)
        self.lane = min(self.lane, len(session.lanes) - 1)

    def action_next_lane(self, change: int) -> None:
        self.lane = (self.lane + change) % len(self.session.lanes)

    def action_open_lane(self) -> None:
        self.player.stop()
        race, step = self.session, self.session.moments[self.lane].step
        alone = Session([race.lanes[self.lane]], race.seed, race.episodes)
        alone.breakpoints = race.breakpoints
        screen = WatchScreen(alone, place=BY_STEP.origin._replace(step=step))
        screen.overlays = set(self.overlays)
        self.main.visit(screen)

    def action_add_entrant(self) -> None:
        def read(text: str) -> list[Agent]:
            agents = self.agents + read_agents(text.split() or [""], self.session.world)
            race.check_entrants(agents)
            return agents

        self.ask(Prompt("Add to the race", read, choices.AGENTS_NOTE), self.start_over)

    def action_remove_entrant(self) -> None:
        agents = self.agents
        del agents[self.lane]
        race.check_entrants(agents)
        self.start_over(agents)

    def action_switch_clock(self) -> None:
        by_step = self.session.clock is BY_EPISODE
        self.do(self.session.switch_clock(BY_STEP if by_step else BY_EPISODE, self.lane))
        if by_step:
            self.say("Step by step: every lane has the same amount of experience.")
        else:
            self.say("Episode by episode: all set off together, and the first home waits.")

    def action_find_difference(self, in_moves: bool) -> None:
        if not self.session.is_simulated:
            self.pause_and_do(self._first_departure())
            return

        def find(rival: int) -> None:
            self.pause_and_do(self._first_difference(self.lane, rival, in_moves), "Comparing")

        names = self.session.names
        rivals = [(index, name, "") for index, name in enumerate(names) if index != self.lane]
        if len(rivals) == 1:
            find(rivals[0][0])
        else:
            self.ask(Pick(f"{names[self.lane]} against", rivals), find)

    def _first_departure(self) -> Job[str]:
        """A recording has its own random numbers, so it is compared only with the textbook."""
        name, remarks = self.session.names[0], self.session.lanes[0].remarks
        if not remarks:
            return f"{name} has its own random numbers, but no update leaves the textbook."
        yield from self.session.to_step(min(remarks))
        self.lane, self.view, self.cursor = 0, "sums", None
        return f"{name} first leaves the textbook here. Enter shows how."

    def _first_difference(self, one: int, other: int, in_moves: bool) -> Job[str]:
        session, what = self.session, "moves" if in_moves else "updates"
        pair = f"{session.names[one]} and {session.names[other]}"
        step = yield from race.first_difference(
            session.lanes[one], session.lanes[other], in_moves, session.episodes
        )
        if step is None:
            return f"{pair} make the same {what} throughout."
        yield from session.to_step(step, one)
        self.view, self.cursor = "sums", None
        return f"The {what} of {pair} first differ here, on step {step:,}."
