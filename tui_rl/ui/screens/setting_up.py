"""Changing what is being played: the agent, its settings, the world and the seed."""

import secrets
from collections.abc import Sequence
from dataclasses import replace

from tui_rl.runs.session import Session
from tui_rl.runs.simulation import Simulation
from tui_rl.runs.timeline import Fork
from tui_rl.td.agent import Agent
from tui_rl.ui import choices
from tui_rl.ui.keys import keys
from tui_rl.ui.knobs import next_knob, turned
from tui_rl.ui.screens.playing import PlayingScreen
from tui_rl.world.model import World


class SettingUpScreen(PlayingScreen):
    BINDINGS = keys(
        "Set up",
        ("a", "pick_agent", "Another agent"),
        ("w", "pick_world", "Another world, or wind"),
        ("s", "type_settings", "Type α, γ, ε or n"),
        ("tab", "next_knob", "Choose α, γ, ε or n"),
        ("right_square_bracket", "turn(1)", "Raise the chosen setting"),
        ("left_square_bracket", "turn(-1)", "Lower the chosen setting"),
        ("r", "restart", "Restart"),
        ("R", "new_seed", "Restart with a new seed"),
    )
    knob = "alpha"
    lane = 0  # the one that these keys change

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
        self.load(Session.of(world or old.world, agents or self.agents, seed, episodes, old.clock))

    def change_settings(self, agent: Agent) -> None:
        lane = self.session.lanes[self.lane]
        assert isinstance(lane, Simulation)
        lanes = list(self.session.lanes)
        lanes[self.lane] = lane.forked(Fork(self.session.moments[self.lane].step, agent))
        self.do(self.session.go(self.session.place, lanes))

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
