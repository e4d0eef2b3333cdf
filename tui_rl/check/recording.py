"""Someone's own agent as a timeline, so that the debugger and the race can play it."""

from dataclasses import replace
from typing import Any

import numpy as np

from tui_rl.runs.moment import Remark
from tui_rl.runs.timeline import Timeline
from tui_rl.td.agent import Agent
from tui_rl.td.learners import new_learner
from tui_rl.td.log import Log, StepRow, UpdateRow, note_targets
from tui_rl.td.policy import greedy_set
from tui_rl.td.rules import N_STEP_SARSA, bootstrap
from tui_rl.td.scores import score_episode
from tui_rl.td.state import NO_ACTION, Learner
from tui_rl.world.catalogue import load_world
from tui_rl.world.dynamics import FALL, Array, dynamics


class Recording(Timeline):
    def __init__(self, name: str, played: dict[str, Any]) -> None:
        steps, writes = np.array(played["steps"], float), np.array(played["writes"], float)
        world = load_world(played["world"], max_steps=max(100_000, len(steps)))
        self.name, self.length, self.note = name, len(steps), played["note"]
        self.remarks = {step: Remark(*texts) for step, texts in played["remarks"]}
        nearest = np.minimum(
            np.searchsorted(writes[:, 0], np.arange(1, len(steps) + 2)), len(writes) - 1
        )
        self._settings = np.nan_to_num(writes[nearest, 5:])  # α, γ and ε for each step
        alpha, gamma, epsilon = self._settings[0].tolist()
        agent = Agent(played["rule"], alpha, gamma, epsilon, played["n"])
        origin = new_learner(world, agent, 0)
        origin.q[:] = played["table"]
        origin.now.state = origin.now.start = steps[0, 0]
        super().__init__(world, agent, origin)
        self._steps, self._updates = self._step_rows(steps), _update_rows(writes)
        self._firsts = np.searchsorted(self._updates["step"], np.arange(1, len(steps) + 2))
        self._fill_in_values(origin.q.copy())
        self._ends = np.flatnonzero(self._steps["terminated"] | self._steps["truncated"]) + 1
        self.episodes = len(self._ends)

    def agent_after(self, step: int) -> Agent:
        alpha, gamma, epsilon = self._settings[min(step, self.length)].round(6).tolist()
        return replace(self.agent, alpha=alpha, gamma=gamma, epsilon=epsilon)

    def _most_updates(self, learner: Learner, steps: int) -> int:
        return int(self._firsts[learner.now.step + steps] - self._firsts[learner.now.step])

    def _run(self, learner: Learner, step: int, episode: int, log: Log | None) -> None:
        now, after = learner.now, int(learner.now.step)
        until = min(step, self._ends[episode - 1] if episode <= self.episodes else self.length)
        if until <= after:
            return
        rows = self._steps[after:until]
        updates = self._updates[self._firsts[after] : self._firsts[until]]
        for state, action, new in updates[["state", "action", "new"]].tolist():
            learner.q[state, action] = new
        np.add.at(learner.visits, (rows["state"], rows["action"]), 1)
        for end in self._ends[(self._ends > after) & (self._ends <= until)]:
            last = self._steps[end - 1]
            now.episode_return = last.episode_return
            now.episode_falls = self._steps["fell"][end - last.episode_step : end].sum()
            score_episode(learner)
        last = rows[-1]
        now.step = until
        now.episode_step = 0 if last.terminated or last.truncated else last.episode_step
        now.episode_falls = self._steps["fell"][until - now.episode_step : until].sum()
        if self.agent.rule == N_STEP_SARSA:
            now.oldest = int(max(0, now.episode_step + 1 - self.agent.n))
            for name in ("state", "action", "reward"):
                learner.window[name][: last.episode_step] = self._steps[name][
                    until - last.episode_step : until
                ]
        if log is not None:
            log.steps[:], log.updates[:], log.used[:] = rows, updates, (len(rows), len(updates))

    def _step_rows(self, steps: Array) -> Array:
        rows, tables, first = StepRow.array(len(steps)), dynamics(self.world), steps[:, 5] > 0
        for column, name in enumerate(("state", "action", "reward", "next_state", "terminated")):
            rows[name] = steps[:, column]
        rows["step"], rows["episode"] = np.arange(1, len(rows) + 1), first.cumsum()
        begun = np.flatnonzero(first)[rows["episode"] - 1]
        rows["episode_step"], rows["start"] = rows["step"] - begun, rows["state"][begun]
        earned = np.append(0, rows["reward"].cumsum())
        rows["episode_return"] = earned[1:] - earned[begun]
        rows["truncated"] = np.append(first[1:], True) & ~rows["terminated"]
        rows["next_action"] = np.where(rows["terminated"], NO_ACTION, np.roll(rows["action"], -1))
        rows["fell"] = rows["reward"] == self.world.rewards.cliff
        landings = tables.landing[:, rows["state"], rows["action"]]
        into_cliff = landings[
            (tables.effect[landings] == FALL).argmax(axis=0), np.arange(len(rows))
        ]
        rows["landing"] = np.where(rows["fell"], into_cliff, rows["next_state"])
        rows["gust"] = rows["landing"] != landings[0]
        rows["wrong"][[step - 1 for step in self.remarks]] = True
        return rows

    def _fill_in_values(self, q: Array) -> None:
        """Whether they meant to explore cannot be seen, so a non-greedy move counts as that."""
        for index, row in enumerate(self._steps):
            _, gamma, epsilon = self._settings[index]
            values, ahead, action = q[row.state], q[row.next_state], row.next_action
            row.values, row.next_values = values, ahead
            row.explored = values[row.action] < values.max()
            if action != NO_ACTION:
                row.next_explored = ahead[action] < ahead.max()
                row.bootstrap = bootstrap(self.agent.rule, ahead, action, epsilon)
            note_targets(row, gamma, epsilon)
            for update in self._updates[self._firsts[index] : self._firsts[index + 1]]:
                values = q[update.state]
                was_greedy, values[update.action] = greedy_set(values), update.new
                update.flipped = not was_greedy & greedy_set(values)


def _update_rows(writes: Array) -> Array:
    rows = UpdateRow.array(len(writes))
    for column, name in enumerate(("step", "state", "action", "old", "new")):
        rows[name] = writes[:, column]
    with np.errstate(all="ignore"):
        rows["target"] = rows["old"] + (rows["new"] - rows["old"]) / writes[:, 5]
    return rows
