"""Someone's own agent as a timeline, so that the debugger and the race can play it."""

from typing import Any

import numpy as np

from tui_rl.agents.agent import Agent
from tui_rl.agents.specs import read_agent
from tui_rl.arrays import Array
from tui_rl.check.rules import NAMES
from tui_rl.runs.moment import Remark
from tui_rl.runs.timeline import Timeline
from tui_rl.td.inspection import action_chances
from tui_rl.td.log import ALL_PAIRS, NO_ACTION, READS_ACTION, READS_NOTHING, Log, StepRow, UpdateRow
from tui_rl.td.memory.window import Window
from tui_rl.td.scores import score_episode
from tui_rl.td.storage import Storage, find_all
from tui_rl.world.catalogue import load_world


class Recording(Timeline):
    def __init__(self, name: str, played: dict[str, Any]) -> None:
        steps, writes = np.array(played["steps"], float), np.array(played["writes"], float)
        world = load_world(played["world"], max_steps=max(100_000, len(steps)))
        self.name, self.length, self.note = name, len(steps), played["note"]
        self.remarks = {step: Remark(*texts) for step, texts in played["remarks"]}
        nearest = np.searchsorted(writes[:, 0], np.arange(1, len(steps) + 2))
        self._settings = np.nan_to_num(writes[nearest.clip(0, len(writes) - 1), 5:]).clip(0, 1)
        self.agent = read_agent(NAMES[played["rule"]], world).changed({"n": played["n"]}, False)
        agent, first_q = self.agent_after(0), np.array(played["table"])
        origin = Storage.new(world, agent.algorithm, agent.settings, 0, first_q=first_q)
        super().__init__(world, agent, origin)
        self._steps, self._updates = self._step_rows(steps), _update_rows(writes)
        self._firsts = np.searchsorted(self._updates["step"], np.arange(1, len(steps) + 2))
        self._fill_in_values(first_q, played["rule"] % 3)
        self._ends = np.flatnonzero(self._steps["terminated"] | self._steps["truncated"]) + 1
        self.episodes = len(self._ends)

    def agent_after(self, step: int) -> Agent:
        settings = self._settings[min(step, self.length)].round(6).tolist()
        return self.agent.changed(dict(zip(("alpha", "gamma", "epsilon"), settings, strict=True)))

    def _upcoming(self, storage: Storage) -> tuple[int, float, float]:
        row = self._steps[min(storage.current.step, self.length - 1)]
        return int(row.state), float(row.alpha), float(row.epsilon)

    def _run(self, storage: Storage, step: int, episode: int, log: Log | None) -> None:
        current, parts, after = storage.current, storage.parts, int(storage.current.step)
        until = min(step, self._ends[episode - 1] if episode <= self.episodes else self.length)
        if until <= after:
            return
        rows = self._steps[after:until]
        updates = self._updates[self._firsts[after] : self._firsts[until]]
        for state, action, new in updates[["state", "action", "new_q"]].tolist():
            parts.q[state, action] = new
        np.add.at(parts.visits, (rows["state"], rows["action"]), 1)
        for end in self._ends[(self._ends > after) & (self._ends <= until)]:
            self._stand_at(storage, end)
            score_episode(parts.scores, current)
            current.episodes += 1
        self._stand_at(storage, until)
        if log is not None:
            if log.notes.only_pair != ALL_PAIRS:
                pairs = updates["state"].astype(int) * self.world.action_count + updates["action"]
                updates = updates[pairs == log.notes.only_pair]
            log.steps[:], log.notes.steps, log.notes.updates = rows, len(rows), len(updates)
            log.updates[: len(updates)] = updates[: len(log.updates)]

    def _stand_at(self, storage: Storage, step: int) -> None:
        current, last = storage.current, self._steps[step - 1]
        episode = self._steps[step - last.episode_step : step]
        current.step, current.episode_is_over = step, last.terminated or last.truncated
        current.episode_step, current.episode_return = last.episode_step, last.episode_return
        current.episode_falls = episode["fell"].sum()
        for (items, span), _ in find_all(storage.parts.memory, Window):
            span.first = int(max(0, len(episode) + 1 - self.agent.settings.n))
            span.end = len(episode)
            for name in ("state", "action", "reward"):
                items[name][: len(episode)] = episode[name]

    def _step_rows(self, steps: Array) -> Array:
        rows, table, first = StepRow.array(len(steps)), self.world.transitions, steps[:, 5] > 0
        for column, name in enumerate(("state", "action", "reward", "next_state", "terminated")):
            rows[name] = steps[:, column]
        rows["step"], rows["episode"] = np.arange(1, len(rows) + 1), first.cumsum()
        begun = np.flatnonzero(first)[rows["episode"] - 1]
        rows["episode_step"], rows["start"] = rows["step"] - begun, rows["state"][begun]
        earned = np.append(0, rows["reward"].cumsum())
        rows["episode_return"] = earned[1:] - earned[begun]
        rows["truncated"] = np.append(first[1:], True) & ~rows["terminated"]
        rows["next_action"] = np.where(rows["terminated"], NO_ACTION, np.roll(rows["action"], -1))
        moves = slice(None), rows["state"], rows["action"]
        arrives = np.where(table.restarts[moves], rows["start"], table.landing[moves])
        fits = (arrives == rows["next_state"]) & (table.reward[moves] == rows["reward"])
        outcome = fits.argmax(axis=0), rows["state"], rows["action"]
        rows["fell"], rows["gust"] = table.falls[outcome], table.gust[outcome]
        rows["landing"] = np.where(rows["fell"], table.landing[outcome], rows["next_state"])
        rows["alpha"], _, rows["epsilon"] = self._settings[:-1].T
        rows["wrong"][[step - 1 for step in self.remarks]] = True
        return rows

    def _fill_in_values(self, q: Array, reads: int) -> None:
        """Whether they meant to explore cannot be seen, so a non-greedy move counts as that."""
        for index, row in enumerate(self._steps):
            gamma, values, ahead = self._settings[index, 1], q[row.state], q[row.next_state]
            row.explored = values[row.action] < values.max()
            futures = (0.0, 0.0, 0.0)
            if not row.terminated:
                row.next_explored = ahead[row.next_action] < ahead.max()
                expected = action_chances(ahead, self.agent.settings, row.epsilon) @ ahead
                futures = (ahead[row.next_action], ahead.max(), expected)
            row.next_value, row.next_max, row.next_expected = futures
            targets = (row.reward + gamma * future for future in futures)
            row.sarsa_target, row.max_target, row.expected_target = targets
            for update in self._updates[self._firsts[index] : self._firsts[index + 1]]:
                update.reward_count = min(self.agent.used.get("n", 1), row.episode_step)
                update.future, update.discount = futures[reads], gamma**update.reward_count
                update.rewards = update.target - update.discount * update.future
                update.reads = READS_NOTHING if row.terminated else reads
                update.read_state = row.next_state
                update.read_action = row.next_action if reads == READS_ACTION else ahead.argmax()
                values = q[update.state]
                was_greedy, values[update.action] = values == values.max(), update.new
                update.flipped = not (was_greedy & (values == values.max())).any()


def _update_rows(writes: Array) -> Array:
    rows = UpdateRow.array(len(writes))
    for column, name in enumerate(("step", "state", "action", "old", "new", "step_size")):
        rows[name] = writes[:, column]
    rows["old_q"], rows["new_q"], rows["eligibility"] = rows["old"], rows["new"], 1
    with np.errstate(all="ignore"):
        rows["target"] = rows["old"] + (rows["new"] - rows["old"]) / rows["step_size"]
    return rows
