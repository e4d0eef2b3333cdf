"""Someone's own agent as a timeline, so that the debugger and the race can play it."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from tui_rl.agents.agent import Agent
from tui_rl.agents.specs import read_agent
from tui_rl.arrays import Array
from tui_rl.check.estimated_worlds import estimated_world
from tui_rl.check.known_worlds import Placement, known_world, outcomes_that_fit
from tui_rl.check.recorded_rows import Values, step_rows, update_rows
from tui_rl.runs.live_measure import measurer_for
from tui_rl.runs.moment import Remark
from tui_rl.runs.timeline import Timeline
from tui_rl.td.algorithm import no_memory
from tui_rl.td.log import ALL_PAIRS, NO_ACTION, PLANNING, READS_ACTION, Log
from tui_rl.td.memory.window import Window
from tui_rl.td.scores import score_episode
from tui_rl.td.storage import Storage, find, find_all, starting_values
from tui_rl.world.model import World

_RATES = ("alpha", "gamma", "epsilon")
_LEAST_CAP = 1_000  # of an estimated world's episodes, where none of theirs was cut off
_RATE_DIGITS = 6  # rates are worked out from updates, and rounding must not look like a decay
_LEAST_SHARE = 0.001  # of its first value. A rate that falls to 0 has no factor of decay


class Recording(Timeline):
    def __init__(self, name: str, played: dict[str, Any]) -> None:
        steps = step_rows(played["steps"])
        if len(played["actions"]) == 1:  # a table of state values, whatever moves were made
            steps["action"] = 0
        updates, rates = update_rows(played["writes"], len(steps))
        written = np.stack([updates["state"], updates["action"]], axis=1)
        placed = known_world(played, steps, written) or estimated_world(played, steps, written)
        world = _with_their_cap(placed.world, steps)
        self.name, self.length = name, len(steps)
        self.remarks = {step: Remark(*texts) for step, texts in played["remarks"]}
        self._steps, self._updates = _placed_rows(placed, steps, updates)
        self._steps["wrong"] = np.isin(steps["step"], list(self.remarks))
        self._first_updates = np.searchsorted(updates["step"], np.arange(1, len(steps) + 2))
        self._last_steps = np.flatnonzero(steps["terminated"] | steps["truncated"]) + 1
        self.episodes = len(self._last_steps)

        agent = read_agent(played["algorithm"], world)
        first_q = starting_values(world, 0)
        first_q[np.ix_(placed.states, placed.actions)] = played["table"]
        first_q[~world.transitions.available] = -np.inf
        self._fill_in_values(Values(world, agent.algorithm, first_q), agent, rates)
        own = {"n": played["n"] or None, "planning": self._most_planning()}
        self.agent = agent.changed(own | played.get("settings", {}), strict=False)
        super().__init__(world, self.agent_after(0), _origin(world, self.agent_after(0), first_q))

        notes = []
        if world.is_estimated:
            notes.append("This world is estimated from your steps.")
        if world.action_count > 1 and np.isnan(rates[:, 2]).all():
            notes.append(f"Your ε was not seen: {self.agent.epsilon} stands in.")
        if self._updates["read_table"].any():
            notes.append("Q is the mean of your two tables.")
        self.note = " ".join(filter(None, [*notes, played["note"]]))
        self._initial = float(np.median(first_q[world.transitions.available]))

    def rival(self) -> Agent:
        """Returns the built-in agent with their settings.

        Its α and ε fall as far and as soon as theirs.
        """
        settings = {"initial": self._initial if np.isfinite(self._initial) else None}
        beginnings = self._rates[:-1][self._steps["episode_step"] == 1]
        for name, rates in (("alpha", beginnings[:, 0]), ("epsilon", beginnings[:, 2])):
            if rates[-1] < rates[0]:
                episodes = int((rates <= rates[-1]).argmax())
                decay = (max(rates[-1], _LEAST_SHARE * rates[0]) / rates[0]) ** (1 / episodes)
                settings |= {f"{name}_decay": decay, f"{name}_min": rates[-1]}
        return self.agent.changed(settings, strict=False)

    def agent_after(self, step: int) -> Agent:
        return self.agent.changed(dict(zip(_RATES, self._rates_after(step), strict=True)))

    def _rates_after(self, step: int) -> list[float]:
        return self._rates[min(step, self.length)].round(_RATE_DIGITS).tolist()

    def _fill_in_values(self, values: Values, agent: Agent, rates: Array) -> None:
        """A step takes its α, γ and ε from the nearest write that shows them."""
        self._rates = np.tile([agent.values[name] for name in _RATES], (self.length + 1, 1))
        for column, given in enumerate(rates.T):
            seen = np.flatnonzero(~np.isnan(given))
            if len(seen):
                nearest = np.searchsorted(seen, self._first_updates).clip(0, len(seen) - 1)
                self._rates[:, column] = given[seen[nearest]].clip(0, 1)
        self._steps["alpha"], gammas, self._steps["epsilon"] = self._rates[:-1].T
        # The fields of plain rows are several times quicker to reach than those of records.
        steps, updates = (rows.view((np.void, rows.dtype)) for rows in (self._steps, self._updates))
        with np.errstate(all="ignore"):  # their values may diverge
            for index, (first, end) in enumerate(pairwise(self._first_updates)):
                values.fill_in(steps[index], updates[first:end], gammas[index])

    def _most_planning(self) -> int:
        planned = self._updates["step"][self._updates["kind"] == PLANNING]
        return int(np.bincount(planned, minlength=1).max())

    def _upcoming(self, storage: Storage) -> tuple[int, float, float]:
        row = self._steps[min(storage.current.step, self.length - 1)]
        alpha, _, epsilon = self._rates_after(min(storage.current.step, self.length - 1))
        return int(row.state), alpha, epsilon

    def _run(self, storage: Storage, step: int, episode: int, log: Log | None) -> None:
        current, parts = storage.current, storage.parts
        after = int(current.step)
        episode_end = self._last_steps[episode - 1] if episode <= self.episodes else self.length
        until = min(step, episode_end)
        if until <= after:
            return
        rows = self._steps[after:until]
        updates = self._updates[self._first_updates[after] : self._first_updates[until]]
        learner = storage.learner()
        for end in self._last_steps[(self._last_steps > after) & (self._last_steps <= until)]:
            self._go_on_to(storage, end)
            with np.errstate(all="ignore"):  # their values may diverge
                score_episode(parts.scores, learner)
            current.episodes += 1
        self._go_on_to(storage, until)
        if log is not None:
            if log.notes.only_pair != ALL_PAIRS:
                pairs = updates["state"].astype(int) * self.world.action_count + updates["action"]
                updates = updates[pairs == log.notes.only_pair]
            log.steps[:] = rows
            log.notes.steps = len(rows)
            log.notes.updates = len(updates)
            log.updates[: len(updates)] = updates[: len(log.updates)]

    def _go_on_to(self, storage: Storage, step: int) -> None:
        current, last = storage.current, self._steps[step - 1]
        rows = self._steps[current.step : step]
        updates = self._updates[self._first_updates[current.step] : self._first_updates[step]]
        for state, action, new in updates[["state", "action", "new_q"]].tolist():
            storage.parts.q[state, action] = new
        np.add.at(storage.parts.visits, (rows["state"], rows["action"]), 1)
        current.reached_goal = last.terminated and not last.fell
        episode = self._steps[step - last.episode_step : step]
        current.step, current.episode_is_over = step, last.terminated or last.truncated
        current.episode_step, current.episode_return = last.episode_step, last.episode_return
        current.episode_falls = episode["fell"].sum()
        for (items, span), _ in find_all(storage.parts.memory, Window):
            span.first = int(max(0, len(episode) + 1 - self.agent.used.get("n", np.inf)))
            span.end = len(episode)
            for name in ("state", "action", "reward"):
                items[name][: len(episode)] = episode[name]


def _with_their_cap(world: World, steps: Array) -> World:
    """Sets the world's cap, so that the built-in agent's episodes are cut off where theirs were."""
    longest = int(steps["episode_step"].max())
    if steps["truncated"][:-1].any():
        return replace(world, max_steps=longest)
    usual_cap = _LEAST_CAP if world.is_estimated else world.max_steps
    return replace(world, max_steps=max(longest, usual_cap))


def _placed_rows(placed: Placement, steps: Array, updates: Array) -> tuple[Array, Array]:
    """Puts the rows in the world's numbering, and adds what its transitions say about each step."""
    steps, table = placed.renumbered(steps), placed.world.transitions
    for state, action in (("state", "action"), ("read_state", "read_action")):
        updates[state] = placed.states[updates[state]]
        updates[action] = placed.actions[updates[action]]
    outcome = outcomes_that_fit(placed.world, steps).argmax(axis=0), steps["state"], steps["action"]
    steps["fell"], steps["gust"] = table.falls[outcome], table.gust[outcome]
    steps["slipped"] = table.slipped[outcome]
    steps["landing"] = np.where(steps["fell"], table.landing[outcome], steps["next_state"])
    steps["next_action"] = np.roll(steps["action"], -1)
    # Where an episode is cut off, A′ is never taken, and only an update can tell it.
    last = updates[steps["truncated"][updates["step"] - 1] & (updates["reads"] == READS_ACTION)]
    steps["next_action"][last["step"] - 1] = last["read_action"]
    steps["next_action"][steps["terminated"]] = NO_ACTION
    return steps, updates


def _origin(world: World, agent: Agent, first_q: Array) -> Storage:
    """Their model or traces were not recorded, and empty ones would be shown as theirs."""
    algorithm = agent.algorithm
    if not find(algorithm.new_memory(first_q, 1), Window):
        algorithm = replace(algorithm, new_memory=no_memory)
    measurer = measurer_for(world, agent.settings.gamma)
    return Storage.new(world, algorithm, agent.settings, 0, first_q=first_q, measurer=measurer)
