"""A run of a built-in agent: a pure function of world, agent, seed and the user's forks."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import replace

from tui_rl.runs.timeline import Fork, Timeline
from tui_rl.td import engine, window
from tui_rl.td.agent import Agent
from tui_rl.td.learners import new_learner
from tui_rl.td.log import Log
from tui_rl.td.rules import N_STEP_SARSA
from tui_rl.td.state import NO_ACTION, Learner
from tui_rl.world.dynamics import dynamics
from tui_rl.world.model import World


class Simulation(Timeline):
    def __init__(self, world: World, agent: Agent, seed: int, forks: Iterable[Fork] = ()) -> None:
        self.seed = seed
        self.forks = tuple(sorted(forks, key=_step))
        self._dynamics = dynamics(world)
        origin = new_learner(world, agent, seed)
        if self.forks and self.forks[0].step == 0:
            _apply(self.forks[0], origin)
        super().__init__(world, agent, origin)

    def forked(self, fork: Fork) -> "Simulation":
        """The same past, and a new future: forks that came later are dropped."""
        earlier = [each for each in self.forks if each.step < fork.step]
        for same in (each for each in self.forks if each.step == fork.step):
            move = same.move if fork.move is None else fork.move
            fork = replace(fork, agent=fork.agent or same.agent, move=move)
        return self.with_forks([*earlier, fork])

    def with_forks(self, forks: Iterable[Fork]) -> "Simulation":
        other = Simulation(self.world, self.agent, self.seed, forks)
        differences = set(self.forks) ^ set(other.forks)
        if not differences:
            return self
        other.checkpoints.inherit(self.checkpoints, before=min(map(_step, differences)))
        return other

    def _run(self, learner: Learner, step: int, episode: int, log: Log | None) -> None:
        now = learner.now
        learner = learner._replace(agent=self.agent_after(now.step).for_loop)
        for fork in self.forks[bisect_right(self.forks, now.step, key=_step) :]:
            if fork.step > step:
                break
            engine.learn(self._dynamics, learner, fork.step - 1, episode, log)
            # A chosen move is the A′ of the step before it, and SARSA's target must read that.
            now.forced = NO_ACTION if fork.move is None else fork.move
            engine.learn(self._dynamics, learner, fork.step, episode, log)
            now.forced = NO_ACTION
            if now.step < fork.step:
                return
            learner = _apply(fork, learner)
        engine.learn(self._dynamics, learner, step, episode, log)


def _apply(fork: Fork, learner: Learner) -> Learner:
    if fork.move is not None:
        learner.now.action, learner.now.explored = fork.move, False
    if fork.agent:
        learner = learner._replace(agent=fork.agent.for_loop)
        if fork.agent.rule == N_STEP_SARSA:
            window.fold(learner)  # its sums were discounted with the old γ
    return learner


def _step(fork: Fork) -> int:
    return fork.step
