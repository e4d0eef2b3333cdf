"""A run that can be read at any step, by restoring a checkpoint and replaying from it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from tui_rl.agents.agent import Agent
from tui_rl.arrays import Array
from tui_rl.runs.checkpoints import Checkpoints
from tui_rl.runs.jobs import Job
from tui_rl.runs.live_measure import live_measure
from tui_rl.runs.moment import Moment, Remark, Returns, StepRecord
from tui_rl.runs.stride import Stride
from tui_rl.td.learner import NEVER
from tui_rl.td.log import ALL_PAIRS, NO_PAIRS, Log, StepRow, empty_log
from tui_rl.td.memory.window import Waiting, Window
from tui_rl.td.packing import weather_of
from tui_rl.td.storage import Storage, find
from tui_rl.world.model import World

TRAIL = 8
_LOG_ROWS = 16_384  # small enough to stay in the processor's cache
_LONGEST_STRIDE = 2**17
_MOST_EPISODE_ENDS = 256  # that a run remembers
_SPARE_UPDATE_ROWS = 256
_MOST_EXPECTED_UPDATES = 200.0  # in a step. One step with far more must not size the next log.


@dataclass(frozen=True)
class Fork:
    """What the user changed once `step` steps had been taken."""

    step: int
    agent: Agent | None = None  # new settings
    move: int | None = None  # the next action


class Timeline(ABC):
    """Subclasses say how to take steps: by learning them, or by reading a recording."""

    length = episodes = NEVER  # a recording has an end
    name = ""  # if its agent's title will not do
    forks: tuple[Fork, ...] = ()
    remarks: Mapping[int, Remark] = {}

    def __init__(self, world: World, agent: Agent, origin: Storage) -> None:
        self.world, self.agent = world, agent
        self.measure = live_measure(world).shown
        self.checkpoints = Checkpoints(origin)
        self.fork_episodes: dict[int, int] = {}  # by the fork's step
        self.stride = Stride(_LONGEST_STRIDE)
        # Logging every update makes a step far slower, so that has a stride of its own.
        self._log_stride = Stride(_LOG_ROWS)
        self._full_log_stride = Stride(_LOG_ROWS)
        self._updates_a_step = 1.0  # lately
        self._episode_ends = {0: 0}

    @abstractmethod
    def _run(self, storage: Storage, step: int, episode: int, log: Log | None) -> None:
        """Take `storage` on to `step`, or to the end of `episode` if that comes first."""

    @abstractmethod
    def _upcoming(self, storage: Storage) -> tuple[int, float, float]:
        """The state, α and ε with which the next step will be taken."""

    def agent_after(self, step: int) -> Agent:
        """The settings in force once `step` steps have been taken."""
        for fork in reversed(self.forks):
            if fork.agent and fork.step <= step:
                return fork.agent
        return self.agent

    def locate_forks(self, until: int) -> Job[None]:
        """Fills in `fork_episodes`, for the forks that the run has come to."""
        for fork in self.forks:
            if fork.step <= until and fork.step not in self.fork_episodes:
                moment = yield from self.moment(fork.step)
                self.fork_episodes[fork.step] = moment.episode

    def reach(self, step: int = NEVER, episode: int = NEVER) -> Job[int]:
        """`step`, or the last step of `episode` or of the run if that comes first."""
        if episode not in self._episode_ends:
            # Passing a little before the goal leaves a checkpoint from which `moment` is quick.
            yield from self._replay(min(step, self.length) - TRAIL, episode)
            storage = yield from self._replay(step, episode)
            current = storage.current
            if current.episodes < episode:
                return int(current.step)
            if len(self._episode_ends) > _MOST_EPISODE_ENDS:
                self._episode_ends = {0: 0}
            self._episode_ends[episode] = int(current.step)
        return min(step, self._episode_ends[episode])

    def next_state(self, step: int) -> Job[int]:
        """The state from which the step after `step` is taken."""
        storage = yield from self._replay(step, NEVER)
        state, _, _ = self._upcoming(storage)
        return state

    def moment(self, step: int) -> Job[Moment]:
        step = min(step, self.length)
        storage = (yield from self._replay(step - TRAIL, NEVER)).thawed()
        rows: list[StepRow] = []
        record = None
        while storage.current.step < step - 1:
            stop = min(step - 1, storage.current.step + self._log_stride.steps)
            storage, log = self._logged(storage, stop, NO_PAIRS)
            rows += map(StepRow.plain, log.steps)
            yield stop
        if step:
            before = storage.frozen().thawed()
            storage, log = self._logged(storage, step, ALL_PAIRS)
            record = self._record(before, storage, log)
            rows.append(record.row)
        current, returns = storage.current, Returns.of(storage, self.measure)
        next_state, alpha, epsilon = self._upcoming(storage)
        unscored_falls = 0 if current.episode_is_over else current.episode_falls
        return Moment(
            world=self.world.at(step),
            agent=self.agent_after(step),
            alpha=alpha,
            epsilon=epsilon,
            step=step,
            start=rows[-1].start if rows else next_state,
            position=rows[-1].next_state if rows else next_state,
            record=record,
            trail=tuple(row for row in rows if row.episode == rows[-1].episode),
            q=storage.parts.q,
            visits=storage.parts.visits,
            memory=storage.parts.memory,
            returns=returns,
            falls=int(returns.buckets["falls"].sum() + unscored_falls),
        )

    def _record(self, before: Storage, after: Storage, log: Log) -> StepRecord:
        row = StepRow.plain(log.steps[0])
        counts = self.world.transitions.action_counts
        moves = {fork.step: fork.move for fork in self.forks}
        return StepRecord(
            row=row,
            agent=self.agent_after(row.step - 1),
            updates=log.updates,
            values=before.parts.q[row.state, : counts[row.state]],
            next_values=before.parts.q[row.next_state, : counts[row.next_state]],
            window=_waiting_steps(before, after, row),
            memory_before=before.parts.memory,
            forced=moves.get(row.step - 1) == row.action,
            next_forced=moves.get(row.step) == row.next_action and not row.truncated,
            remark=self.remarks.get(row.step),
        )

    def logs(self, after: int, until: int, only_pair: int = ALL_PAIRS) -> Iterator[Log | int]:
        """The steps past `after` up to `until`, in pieces. Bare numbers report the seek there.

        Leaving out updates with `only_pair` is far quicker, where a step makes many.
        """
        storage = (yield from self._replay(after, NEVER)).thawed()
        until = min(until, self.length)
        stride = self._full_log_stride if only_pair == ALL_PAIRS else self._log_stride
        while storage.current.step < until:
            with stride.measuring(storage.current):
                stop = min(until, stride.next_stop(storage.current.step))
                storage, log = self._logged(storage, stop, only_pair)
            yield log
            if stop % self.checkpoints.spacing == 0 or stop == until:
                self.checkpoints.keep(storage)

    def _replay(self, step: int, episode: int) -> Job[Storage]:
        """The frozen storage at `step`, or at the end of `episode` if that comes first."""
        step = max(0, min(step, self.length))
        checkpoint = self.checkpoints.nearest(step, episode)
        if checkpoint.step == step or checkpoint.storage.current.episodes == episode:
            return checkpoint.storage
        storage = checkpoint.storage.thawed()
        current = storage.current
        while True:
            with self.stride.measuring(current):
                self._run(storage, min(step, self.stride.next_stop(current.step)), episode, None)
            checkpoint = self.checkpoints.keep(storage)
            yield checkpoint.step
            if checkpoint.step == step or current.episodes == episode:
                return checkpoint.storage

    def _logged(self, storage: Storage, until: int, only_pair: int) -> tuple[Storage, Log]:
        """Takes the steps up to `until`. If their updates do not fit, it takes them again."""
        steps = int(until - storage.current.step)
        before = None if only_pair == NO_PAIRS else storage.frozen()
        room = int(2 * steps * self._updates_a_step) + _SPARE_UPDATE_ROWS if before else 0
        while True:
            log = empty_log(steps, room, weather_of(self.world), only_pair)
            self._run(storage, until, NEVER, log)
            if not before or log.notes.updates <= room:
                break
            storage, room = before.thawed(), int(log.notes.updates)
        if only_pair == ALL_PAIRS:
            self._updates_a_step = min(max(1.0, log.notes.updates / steps), _MOST_EXPECTED_UPDATES)
        return storage, log._replace(updates=log.updates[: log.notes.updates])


def _waiting_steps(before: Storage, after: Storage, row: StepRow) -> Array:
    earlier, later = find(before.parts.memory, Window), find(after.parts.memory, Window)
    if not earlier or not later:
        return Waiting.array(0)
    first = earlier.steps.span.first if row.episode_step > 1 else 0
    return later.steps.items[first : row.episode_step]
