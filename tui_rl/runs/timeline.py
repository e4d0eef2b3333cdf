"""A run that can be read at any step, by restoring a checkpoint and replaying from it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from tui_rl.runs.checkpoints import Checkpoints
from tui_rl.runs.jobs import Job
from tui_rl.runs.moment import Moment, Remark, Returns, StepRecord
from tui_rl.td import engine
from tui_rl.td.agent import Agent
from tui_rl.td.learners import thawed
from tui_rl.td.log import Log, StepRow, empty_log
from tui_rl.td.rules import N_STEP_SARSA
from tui_rl.td.state import NEVER, Learner
from tui_rl.world.model import World

TRAIL = 8
_LOG_ROWS = 16_384  # small enough to stay in the processor's cache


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

    def __init__(self, world: World, agent: Agent, origin: Learner) -> None:
        self.world, self.agent = world, agent
        self.checkpoints = Checkpoints(origin)
        self.fork_episodes: dict[int, int] = {}  # by the fork's step
        self._episode_ends = {0: 0}

    @abstractmethod
    def _run(self, learner: Learner, step: int, episode: int, log: Log | None) -> None:
        """Take `learner` on to `step`, or to the end of `episode` if that comes first."""

    def agent_after(self, step: int) -> Agent:
        """The settings in force once `step` steps have been taken."""
        changes = (fork.agent for fork in reversed(self.forks) if fork.agent and fork.step <= step)
        return next(changes, self.agent)

    def locate_forks(self, until: int) -> Job[None]:
        """Fills in `fork_episodes`, for the forks that the run has come to."""
        for fork in self.forks:
            if fork.step <= until and fork.step not in self.fork_episodes:
                self.fork_episodes[fork.step] = (yield from self.moment(fork.step)).episode

    def reach(self, step: int = NEVER, episode: int = NEVER) -> Job[int]:
        """`step`, or the last step of `episode` or of the run if that comes first."""
        if episode not in self._episode_ends:
            # Passing a little before the goal leaves a checkpoint from which `moment` is quick.
            yield from self._replay(min(step, self.length) - TRAIL, episode)
            now = (yield from self._replay(step, episode)).now
            if now.episodes < episode:
                return int(now.step)
            if len(self._episode_ends) > 256:
                self._episode_ends = {0: 0}
            self._episode_ends[episode] = int(now.step)
        return min(step, self._episode_ends[episode])

    def moment(self, step: int) -> Job[Moment]:
        step = min(step, self.length)
        learner = thawed((yield from self._replay(step - TRAIL, NEVER)), self.world)
        log, record = self._logged(learner, step - 1), None
        rows = list(map(StepRow.plain, log.steps))
        if step:
            oldest = learner.now.oldest
            log = self._logged(learner, step)
            rows.append(row := StepRow.plain(log.steps[0]))
            agent = self.agent_after(step - 1)
            moves = {fork.step for fork in self.forks if fork.move is not None}
            window = learner.window[oldest : row.episode_step * (agent.rule == N_STEP_SARSA)]
            forced, next_forced = step - 1 in moves, step in moves and not row.truncated
            record = StepRecord(
                row, agent, log.updates, window, forced, next_forced, self.remarks.get(step)
            )
        returns = Returns.of(learner)
        return Moment(
            world=self.world,
            agent=self.agent_after(step),
            step=step,
            start=rows[-1].start if rows else int(learner.now.start),
            position=rows[-1].next_state if rows else int(learner.now.state),
            record=record,
            trail=tuple(row for row in rows if row.episode == rows[-1].episode),
            q=learner.q,
            visits=learner.visits,
            returns=returns,
            falls=int(returns.buckets["falls"].sum() + learner.now.episode_falls),
        )

    def logs(self, after: int, until: int) -> Iterator[Log | int]:
        """The steps past `after` up to `until`, in pieces. Bare numbers report the seek there."""
        learner = thawed((yield from self._replay(after, NEVER)), self.world)
        until = min(until, self.length)
        while learner.now.step < until:
            rows = min(engine.stride(), _LOG_ROWS)
            yield self._logged(learner, min(until, _next_multiple(learner.now.step, rows)))
            if learner.now.step % self.checkpoints.spacing == 0 or learner.now.step == until:
                self.checkpoints.keep(learner)

    def _replay(self, step: int, episode: int) -> Job[Learner]:
        """The learner there, frozen."""
        step = max(0, min(step, self.length))
        kept = self.checkpoints.nearest(step, episode)
        if kept.step == step or kept.learner.now.episodes == episode:
            return kept.learner
        learner = thawed(kept.learner, self.world)
        while True:
            # Copying a big table costs as much as many steps, so big worlds stop less often.
            stride = engine.stride() << (engine.is_compiled() and len(learner.q) > 10_000)
            self._run(learner, min(step, _next_multiple(learner.now.step, stride)), episode, None)
            kept = self.checkpoints.keep(learner)
            yield kept.step
            if kept.step == step or learner.now.episodes == episode:
                return kept.learner

    def _logged(self, learner: Learner, until: int) -> Log:
        steps = max(0, until - learner.now.step)
        log = empty_log(steps, self._most_updates(learner, steps))
        self._run(learner, until, NEVER, log)
        return log._replace(updates=log.updates[: log.used[1]])

    def _most_updates(self, learner: Learner, steps: int) -> int:
        return steps + len(learner.window[learner.now.oldest : learner.now.episode_step])


def _next_multiple(step: int, stride: int) -> int:
    return int(step // stride + 1) * stride
