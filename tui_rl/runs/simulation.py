"""A run of a built-in agent: a pure function of world, agent, seed and the user's forks."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from tui_rl.agents.agent import Agent
from tui_rl.runs.live_measure import measurer_for
from tui_rl.runs.timeline import Fork, Timeline
from tui_rl.td import engine
from tui_rl.td.environment import next_start
from tui_rl.td.learner import NEVER
from tui_rl.td.log import NO_ACTION, NO_PAIRS, Log, empty_log
from tui_rl.td.memory.window import Window, fold
from tui_rl.td.packing import weather_of
from tui_rl.td.settings import Settings
from tui_rl.td.storage import Storage, find_all
from tui_rl.world.model import World


class Simulation(Timeline):
    def __init__(self, world: World, agent: Agent, seed: int, forks: Iterable[Fork] = ()) -> None:
        self.seed = seed
        self.forks = tuple(sorted(forks, key=_step))
        self._fork_at = {fork.step: fork for fork in self.forks}
        # A chosen move is the A′ of the step before it, and SARSA's target must read that. So a
        # fork touches both the step that leads to it and the one that follows.
        steps = {fork.step for fork in self.forks}
        self._touched = sorted({*steps, *(step + 1 for step in steps)} - {0})
        measurer = measurer_for(world, agent.settings.gamma)
        origin = Storage.new(world, agent.algorithm, agent.settings, seed, measurer=measurer)
        super().__init__(world, agent, origin)

    def forked(self, fork: Fork) -> "Simulation":
        """A run with the same past and a new future. Forks that came later are dropped."""
        earlier = [old for old in self.forks if old.step < fork.step]
        if same := self._fork_at.get(fork.step):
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

    def _run(self, storage: Storage, step: int, episode: int, log: Log | None) -> None:
        algorithm, current = self.agent.algorithm, storage.current
        for touched in self._touched[bisect_left(self._touched, current.step + 1) :]:
            if touched > step:
                break
            engine.learn(algorithm, storage, touched - 1, episode, log)
            if current.episodes == episode:
                return
            self._take_touched_step(storage, self._scratch_log() if log is None else log)
        engine.learn(algorithm, storage, step, episode, log)

    def _take_touched_step(self, storage: Storage, log: Log) -> None:
        step, notes = int(storage.current.step) + 1, log.notes
        before, after = self._fork_at.get(step - 1), self._fork_at.get(step)
        if before and before.move is not None:
            notes.given_action, notes.given_explored = before.move, False
        elif before:  # this step's action was chosen under the old settings
            trial = self._scratch_log()
            engine.learn(self.agent.algorithm, storage.frozen().thawed(), step, NEVER, trial)
            notes.given_action = trial.steps[0].action
            notes.given_explored = trial.steps[0].explored
        if before and before.agent:
            _change_settings(storage, before.agent.settings)
        if after and after.move is not None:
            notes.given_next_action = after.move
        engine.learn(self.agent.algorithm, storage, step, NEVER, log)
        notes.given_action = NO_ACTION

    def _scratch_log(self) -> Log:
        """The user's choices reach the loop through a log, even when nobody reads it."""
        return empty_log(1, 0, weather_of(self.world), NO_PAIRS)

    def _upcoming(self, storage: Storage) -> tuple[int, float, float]:
        current = storage.current
        with np.errstate(over="ignore"):
            state = next_start(storage.learner()) if current.episode_is_over else current.state
        return int(state), *_rates_under(storage, self.agent_after(current.step).settings)


def _rates_under(storage: Storage, new: Settings) -> tuple[float, float]:
    """α and ε go on from where they have decayed to, unless they are set anew."""
    current, old = storage.current, storage.parts.settings
    alpha = current.alpha if new.alpha == old.alpha else new.alpha
    epsilon = current.epsilon if new.epsilon == old.epsilon else new.epsilon
    return float(alpha), float(epsilon)


def _change_settings(storage: Storage, new: Settings) -> None:
    storage.current.alpha, storage.current.epsilon = _rates_under(storage, new)
    for name, value in new._asdict().items():
        setattr(storage.parts.settings, name, value)
    # The error is measured against the exact values under the γ that is in force.
    storage.parts.scores.measurer.exact[:] = measurer_for(storage.world, new.gamma).exact
    for window in find_all(storage.parts.memory, Window):
        fold(window, new.gamma)  # its sums were discounted with the old γ


def _step(fork: Fork) -> int:
    return fork.step
