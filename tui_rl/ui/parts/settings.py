"""Changing what is being played: the agent, its settings, the world and the seed."""

import os
import secrets
from collections.abc import Sequence
from dataclasses import replace

from tui_rl.agents.agent import Agent
from tui_rl.errors import BadInput
from tui_rl.runs.clocks import Place
from tui_rl.runs.jobs import Job
from tui_rl.runs.recipe import Recipe
from tui_rl.runs.session import Session
from tui_rl.runs.simulation import Simulation
from tui_rl.runs.timeline import Fork
from tui_rl.runs.versions import Versions, shared_until
from tui_rl.td.algorithm import Algorithm
from tui_rl.td.learner import NEVER
from tui_rl.td.settings import SETTINGS
from tui_rl.text import plural
from tui_rl.ui import choices
from tui_rl.ui.keys import keys
from tui_rl.ui.knobs import knob_line, next_knob, turned
from tui_rl.ui.panes.bars import Hint
from tui_rl.ui.parts.playback import Playback, SessionPart
from tui_rl.world.model import World

SEED_COUNT = 10_000  # A new seed is below this, so that it is short enough to copy.


class Settings(SessionPart):
    NAME = "settings"
    KEYS = keys(
        "Set up",
        ("a", "pick_agent", "Choose the agents"),
        ("w", "pick_world", "Another world, or wind"),
        ("s", "type_settings", "Type any setting"),
        ("tab", "next_knob", "Choose the next setting"),
        ("right_square_bracket", "turn(1)", "Raise the chosen setting"),
        ("left_square_bracket", "turn(-1)", "Lower the chosen setting"),
        ("u", "undo", "Undo the last change"),
        ("Y,ctrl+y", "redo", "Redo the last change"),
        ("r", "restart", "Restart"),
        ("R", "new_seed", "Restart with a new seed"),
    )

    def __init__(self, playback: Playback) -> None:
        super().__init__(playback)
        self.knob = "alpha"
        self.opened_from("")

    def hints(self) -> list[Hint]:
        return [
            ("a", "agent", "pick_agent"),
            ("w", "world", "pick_world"),
            ("s", "settings", "type_settings"),
        ]

    def opened_from(self, file: str) -> None:
        """What came from a file, or from a command, can be had again, so it counts as saved."""
        self.file = file
        self.versions = Versions()
        if self.session.is_simulated:
            path = os.path.realpath(file) if file else ""
            self.versions.mark_saved(path, Recipe.of(self.session))

    def count_as_unsaved(self, earlier: Sequence[Recipe]) -> None:
        """Marks recovered work as unsaved. Undo leads to the `earlier` versions."""
        self.versions = Versions(earlier)

    def start_over(
        self, agents: Sequence[Agent] = (), world: World | None = None, seed: int | None = None
    ) -> None:
        old = self.session
        episodes = old.episodes
        if world and episodes == old.world.defaults.episodes:
            episodes = world.defaults.episodes
        seed = old.seed if seed is None else seed
        self.require_simulated()
        new = Session.of(
            world or old.world, agents or self.playback.agents, seed, episodes, old.clock
        )
        new.breakpoints = old.breakpoints
        before, after = Recipe.of(old), Recipe.of(new)
        new.bookmarks = self.versions.change(before, after, shared_until(old, after))
        if not set(before.bookmarks) <= set(new.bookmarks):
            self.screen.say(
                "This is a new run. Press u to bring back the old one and its bookmarks."
            )
        elif before.moves:
            self.screen.say("This is a new run. Press u to bring back the old one and your moves.")
        self.player.play(max(0, self.player.direction))
        self.playback.load(new)

    def fork(self, agent: Agent | None = None, move: int | None = None) -> None:
        """New settings from here on, or a chosen move, which is then taken."""
        self.require_simulated()
        self.playback.do(self.forking(self.session, self.playback.lane, agent, move))

    def forking(
        self, session: Session, index: int, agent: Agent | None, move: int | None
    ) -> Job[str]:
        if session is not self.session:  # an undo that was asked for first has replaced it
            return ""
        lane, step = session.lanes[index], session.moments[index].step
        assert isinstance(lane, Simulation)
        if move is not None:
            state = yield from lane.next_state(step)
            if move >= session.world.transitions.action_counts[state]:
                return f"There is no such move from {session.world.label(state)}."
        lanes = list(session.lanes)
        lanes[index] = lane.forked(Fork(step, agent, move))
        before = Recipe.of(session)
        runs = tuple((run.agent, run.forks) for run in lanes)
        after = replace(before, runs=runs, bookmarks=())
        shared = shared_until(session, after)
        ticks = 0 if move is None else 1  # A chosen move is taken at once.
        place = yield from session.clock.shift(lanes, session.place, ticks, NEVER)
        yield from session.go(place, lanes)
        session.furthest = place
        before = replace(before, bookmarks=tuple(session.bookmarks))
        session.bookmarks = self.versions.change(before, after, shared)
        if note := _bookmarks_left(before, session):
            return f"The run forks here. {note}"
        if dropped := sum(fork.step > step for fork in lane.forks):
            return f"This fork replaces {plural(dropped, 'later fork')}. Press u to undo that."
        if agent and step:
            line = knob_line(self.screen.palette, agent, self.knob)
            settings = "".join(part.text for part in line)
            return f"The run forks after step {step:,}, with{settings}. Press u to undo."
        return ""

    def change_settings(self, agent: Agent) -> None:
        agents = self.playback.agents
        if reason := agents[self.playback.lane].needs_restart_for(agent):
            agents[self.playback.lane] = agent
            self.start_over(agents)
            self.screen.say(f"The run restarted: {reason}. Press u to undo.")
        elif agent != agents[self.playback.lane]:
            self.fork(agent)

    def require_simulated(self) -> None:
        if not self.session.is_simulated:
            raise BadInput("a recording of your own agent cannot be changed.")

    def go_to_version(self, version: Recipe, place: Place) -> None:
        self.player.stop()
        self.playback.do(self._changing_to(version, place, is_undo=False))

    def _changing_to(self, version: Recipe, place: Place, is_undo: bool) -> Job[str]:
        """Nothing changes until the job ends, so that Escape can cancel it."""
        old = self.session
        before, shared = Recipe.of(old), shared_until(old, version)
        lanes = version.lanes_from(old)
        new = old if lanes else version.session()
        yield from new.go(place, lanes)
        before = replace(before, bookmarks=tuple(old.bookmarks))
        new.bookmarks = self.versions.move(before, version, shared, is_undo)
        new.breakpoints = old.breakpoints
        self.playback.load(new)
        return _bookmarks_left(before, new)

    def _undoing(self) -> Job[str]:
        version = self.versions.previous(Recipe.of(self.session))
        if version is None:
            return "There is nothing to undo."
        note = yield from self._changing_to(version, version.place, is_undo=True)
        return f"The change is undone. {note or 'Press Y to redo it.'}".strip()

    def _redoing(self) -> Job[str]:
        version = self.versions.following()
        if version is None:
            return "There is nothing to redo."
        note = yield from self._changing_to(version, version.place, is_undo=False)
        return f"The change is redone. {note}".strip()

    def action_undo(self) -> None:
        self.require_simulated()
        self.playback.pause_and_do(self._undoing())

    def action_redo(self) -> None:
        self.playback.pause_and_do(self._redoing())

    def action_pick_agent(self) -> None:
        def picked(algorithm: Algorithm) -> None:
            agents = self.playback.agents
            agents[self.playback.lane] = agents[self.playback.lane].with_algorithm(algorithm)
            self.start_over(agents)

        choices.ask_algorithm(self.screen, self.playback.moment.agent, self.session.world, picked)

    def action_pick_world(self) -> None:
        def picked(world: World) -> None:
            old = self.session.world
            self.start_over([agent.moved(old, world) for agent in self.playback.agents], world)

        choices.ask_world(self.screen, self.session.world, picked)

    def action_type_settings(self) -> None:
        agent = self.playback.moment.agent
        choices.ask_settings(self.screen, agent, self.session.world, self.change_settings)

    def action_next_knob(self) -> None:
        agent = self.playback.moment.agent
        self.knob = next_knob(self.knob, list(agent.used))
        setting = SETTINGS[self.knob]
        self.screen.say(f"{setting.symbol}: {setting.meaning}.")

    def action_turn(self, direction: int) -> None:
        agent = self.playback.moment.agent
        if self.knob not in agent.used:
            self.action_next_knob()
        self.change_settings(turned(agent, self.knob, direction))

    def action_restart(self) -> None:
        self.start_over()

    def action_new_seed(self) -> None:
        offset = 1 + secrets.randbelow(SEED_COUNT - 1)  # It is never 0, so the seed does change.
        self.start_over(seed=(self.session.seed + offset) % SEED_COUNT)


def _bookmarks_left(before: Recipe, now: Session) -> str:
    count = len(set(before.bookmarks) - set(now.bookmarks))
    return f"{plural(count, 'bookmark')} stayed in the other run (press ')." if count else ""
