"""Changing what is being played: the agent, its settings, the world and the seed."""

import secrets
from collections.abc import Sequence
from dataclasses import replace

from tui_rl.errors import BadInput
from tui_rl.runs.jobs import Job
from tui_rl.runs.recipe import Recipe
from tui_rl.runs.session import Session
from tui_rl.runs.simulation import Simulation
from tui_rl.runs.timeline import Fork
from tui_rl.td.agent import Agent
from tui_rl.td.state import NEVER
from tui_rl.text import plural
from tui_rl.ui import choices
from tui_rl.ui.keys import keys
from tui_rl.ui.knobs import knob_line, next_knob, turned
from tui_rl.ui.screens.debugging import DebuggingScreen
from tui_rl.world.model import World


class SettingUpScreen(DebuggingScreen):
    BINDINGS = keys(
        "Set up",
        ("a", "pick_agent", "Another agent"),
        ("w", "pick_world", "Another world, or wind"),
        ("s", "type_settings", "Type α, γ, ε or n"),
        ("tab", "next_knob", "Choose α, γ, ε or n"),
        ("right_square_bracket", "turn(1)", "Raise the chosen setting"),
        ("left_square_bracket", "turn(-1)", "Lower the chosen setting"),
        ("u", "undo", "Undo the last change"),
        ("r", "restart", "Restart"),
        ("R", "new_seed", "Restart with a new seed"),
    )
    knob = "alpha"
    lane = 0  # the one that these keys change
    changed = False  # by the user, since it was last saved
    left_behind: tuple[Recipe, ...] = ()  # earlier runs, with bookmarks that were not saved
    _undo: tuple[Recipe, ...] = ()

    @property
    def agents(self) -> list[Agent]:
        return [moment.agent for moment in self.session.moments]

    def start_over(
        self, agents: Sequence[Agent] = (), world: World | None = None, seed: int | None = None
    ) -> None:
        old = self.session
        episodes = old.episodes
        if world and episodes == old.world.defaults.episodes:
            episodes = world.defaults.episodes
        seed = old.seed if seed is None else seed
        self._remember()
        new = Session.of(world or old.world, agents or self.agents, seed, episodes, old.clock)
        new.breakpoints = old.breakpoints
        if Recipe.of(new).same_runs(self._undo[-1]):
            new.bookmarks = old.bookmarks
        elif old.bookmarks:
            self.say("A new run. u brings back the old one and its bookmarks.")
            self.left_behind += self._undo[-1:] if self.changed else ()
        self.load(new)

    def fork(self, agent: Agent | None = None, move: int | None = None) -> None:
        """New settings from here on, or a chosen move, which is then taken."""
        self._require_simulated()
        self.do(self._forking(self.lane, agent, move))

    def _forking(self, index: int, agent: Agent | None, move: int | None) -> Job[str]:
        session = self.session
        lane, step = session.lanes[index], session.moments[index].step
        assert isinstance(lane, Simulation)
        self._remember()
        lanes = list(session.lanes)
        lanes[index] = lane.forked(Fork(step, agent, move))
        place = yield from session.clock.shift(lanes, session.place, int(move is not None), NEVER)
        yield from session.go(place, lanes)
        session.furthest, self.changed = place, True
        if dropped := sum(each.step > step for each in lane.forks):
            return f"This fork replaces {plural(dropped, 'later fork')}. u undoes that."
        if agent and step:
            settings = "".join(part.text for part in knob_line(self.ink, agent.settings))
            return f"Forked after step {step:,}:{settings}. u undoes it; r restarts."
        return ""

    def change_settings(self, agent: Agent) -> None:
        if agent != self.agents[self.lane]:
            self.fork(agent)

    def _require_simulated(self) -> None:
        if not self.session.is_simulated:
            raise BadInput("a recording of your own agent cannot be changed.")

    def _remember(self) -> None:
        self._require_simulated()
        self._undo = (*self._undo[-999:], Recipe.of(self.session))

    def action_undo(self) -> None:
        session = self.session
        if self.left_behind and self._undo and self.left_behind[-1] is self._undo[-1]:
            self.left_behind, self.changed = self.left_behind[:-1], True
        if self._undo:
            self._undo, recipe = self._undo[:-1], self._undo[-1]
        elif any(lane.forks for lane in session.lanes):  # forks that came with a saved run
            recipe = Recipe.of(session).less_last_fork()
        else:
            self.say("Nothing to undo.")
            return
        self.player.stop()
        if lanes := recipe.lanes_from(session):
            self.do(session.go(recipe.place, lanes))
        else:
            self.load(recipe.session())
            self.do(self.session.go(recipe.place))
        self.say("Undone.")

    def action_pick_agent(self) -> None:
        def picked(rule: int) -> None:
            agents = self.agents
            agents[self.lane] = replace(agents[self.lane], rule=rule)
            self.start_over(agents)

        choices.ask_rule(self, self.agents[self.lane].rule, picked)

    def action_pick_world(self) -> None:
        def picked(world: World) -> None:
            old = self.session.world
            self.start_over([agent.moved(old, world) for agent in self.agents], world)

        choices.ask_world(self, self.session.world, picked)

    def action_type_settings(self) -> None:
        choices.ask_settings(self, self.agents[self.lane], self.change_settings)

    def action_next_knob(self) -> None:
        self.knob = next_knob(self.knob, list(self.agents[self.lane].settings))

    def action_turn(self, direction: int) -> None:
        agent = self.agents[self.lane]
        if self.knob not in agent.settings:
            self.action_next_knob()
        value = turned(self.knob, agent.settings[self.knob], direction)
        self.change_settings(agent.changed({self.knob: value}))

    def action_restart(self) -> None:
        self.start_over()

    def action_new_seed(self) -> None:
        self.start_over(seed=(self.session.seed + 1 + secrets.randbelow(9_999)) % 10_000)
