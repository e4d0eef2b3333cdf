"""Listens to their environments and agents, and keeps a session for each agent worth recording."""

import sys
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import wraps
from inspect import BoundArguments, signature
from types import FrameType, FunctionType
from typing import Any

from tui_rl.check.child import environments, seeding
from tui_rl.check.child.environments import whole
from tui_rl.check.child.owners import Owner, is_in_use
from tui_rl.check.child.scopes import Made, attributes, setting_in
from tui_rl.check.child.session import LONG_WINDOW, Session
from tui_rl.check.child.sources import Sources, looks_like_agent
from tui_rl.check.child.tables import Watched, tables_in
from tui_rl.check.names import CHOOSERS, role_of, rule_named
from tui_rl.check.rules import N_STEP_SARSA, find_rule
from tui_rl.check.trace import Step, Trace, Where

TRIES = 3  # sessions of one kind, when none of them gives enough
GAMMA = 0.98  # γ 1 would hide a wrong power of it


class Enough(BaseException):
    """Raised from step() into their loop. Not an Exception, so that they do not catch it."""


class Recorder:
    def __init__(self, sources: Sources, episodes: int) -> None:
        self.sources, self.episodes = sources, episodes
        self.classes: list[type] = []
        self.environments: list[type] = []
        self.sessions: list[Session] = []
        self.driver = "experiment"
        self.planned: int | None = None
        self.agent: Any = None  # the last whose code ran
        self.current: Session | None = None
        self.steps = 0
        self._by_owner: dict[int, tuple[object, Session | None]] = {}
        self._tries: Counter[tuple[str, int, int]] = Counter()
        self._inside = False  # an environment's own code, or a probe
        self._resets: dict[
            int, tuple[Any, Where | None]
        ] = {}  # by environment, until its next step
        self._states: dict[int, int | None] = {}
        self._asked: list[int] = []
        self._made: dict[int, Made] = {}  # by agent

    def defined(self, cls: type) -> type:
        methods = {name for name in dir(cls) if callable(getattr(cls, name, None))}
        if {"step", "reset"} <= methods and not methods & set(CHOOSERS):
            self.watch_environment(cls)
        elif looks_like_agent(cls.__name__, methods, len(cls.__mro__) > 2):
            self.classes.append(cls)
            for name in methods:
                owner = next((base for base in cls.__mro__ if name in vars(base)), object)
                if isinstance(
                    method := vars(owner).get(name), FunctionType
                ) and self.sources.place_of(method):
                    _wrap(owner, name, self._call_agent)
        return cls

    def watch_environment(self, cls: type) -> None:
        self.environments.append(cls)
        _wrap(cls, "step", self._step)
        _wrap(cls, "reset", self._reset)

    def wrote(self) -> None:
        if self.current and not self.current.over and not self._inside:
            frame = sys._getframe(1)
            self.current.look(frame, self.sources.where(frame))

    def hooked(
        self, q: Any, transition: tuple[Any, ...], rule: str, settings: Mapping[str, float]
    ) -> None:
        frame = sys._getframe(2)
        state, action, reward, next_state, terminated, truncated = transition
        if id(q) not in self._by_owner:
            size = (len(q), len(q[0]))
            trace = Trace(
                f"{frame.f_code.co_name} ({rule})",
                "hook",
                rule=find_rule(rule),
                n=settings.get("n"),
            )
            self._open(q, trace, None, list(tables_in(lambda: {"q": q}, size)))
        session = self.current = self._by_owner[id(q)][1]
        last = session.trace.steps[-1] if session and session.trace.steps else None
        first = not last or last.terminated or last.truncated or last.next_state != state
        if session:
            session.catch_up(frame)
        session = self._continue(session, frame, first)
        session.settings = settings
        outcome = (float(reward), int(next_state), bool(terminated), bool(truncated))
        session.add(Step(int(state), int(action), *outcome, first, self.sources.where(frame)))

    def finish(self, session: Session, by_itself: bool = False) -> None:
        if not session.over:
            session.look(None, None)
            session.trace.returned = self.sources.where(session.frame) if by_itself else None
        inside, self._inside = self._inside, True
        try:
            session.finish(self.sources, probe=session.agent is not None)
        finally:
            self._inside = inside
        seeding.restart(len(self.sessions))

    def rest(self, by_themselves: bool) -> None:
        """Their code has returned, or been stopped."""
        self._inside = False
        for session in self.sessions:
            self.finish(session, by_themselves)
        self.agent = self.current = None

    def forget(self, cls: type) -> None:
        self._tries = Counter(
            {
                key: count
                for key, count in self._tries.items()
                if not key[0].startswith(cls.__name__)
            }
        )

    def _call_agent(self, method: Any, agent: Any, *arguments: Any, **named: Any) -> Any:
        if self._inside:
            return method(agent, *arguments, **named)
        if agent is not self.agent:
            self.agent, self.current = agent, self._by_owner.get(id(agent), (None, None))[1]
        if method.__name__ in CHOOSERS and arguments and (state := whole(arguments[0])) is not None:
            self._asked = [*self._asked[-7:], state]
        result = method(agent, *arguments, **named)
        if method.__name__ == "__init__":
            bound = signature(method).bind(agent, *arguments, **named)
            self._made[id(agent)] = Made.of(agent, bound.arguments)
            if self.driver == "experiment":
                self._set_gamma(agent, method, bound)
        return result

    def _set_gamma(self, agent: Any, init: Any, bound: BoundArguments) -> None:
        """Make an n-step agent again with γ below 1, unless their loop has a γ of its own."""
        place = self.sources.place_of(init)
        names = [name for name in bound.signature.parameters if role_of(name) == "gamma"]
        is_last = getattr(type(agent).__init__, "__wrapped__", None) is init
        if not (names and is_last and place and rule_named(type(agent).__name__) == N_STEP_SARSA):
            return
        undiscounted = setting_in(attributes(agent), "gamma") == 1
        if undiscounted and not self.sources.computes_with_gamma(place.file):
            bound.arguments[names[0]] = GAMMA
            init(*bound.args, **bound.kwargs)

    def _reset(self, reset: Any, environment: Any, *arguments: Any, **named: Any) -> Any:
        if self._inside:
            return reset(environment, *arguments, **named)
        result = self._quietly(reset, environment, *arguments, **named)
        self._states[id(environment)] = environments.state_of(environment, result)
        self._resets[id(environment)] = result, self.sources.where(sys._getframe(2))
        return result

    def _step(self, step: Any, environment: Any, *arguments: Any, **named: Any) -> Any:
        if self._inside or self.driver == "hook":
            return step(environment, *arguments, **named)
        frame, key = sys._getframe(2), id(environment)
        session, reset = self._session_for(environment, frame), self._resets.pop(key, None)
        if session and self._ends_with_fresh_table(session, frame):
            session = self._session_for(environment, frame)
        first = bool(reset or not session or session.environment is not environment)
        session = self._continue(session, frame, first)
        session.environment = environment
        state = environments.state_of(environment, self._states.get(key))
        result = self._quietly(step, environment, *arguments, **named)
        reward, next_state, terminated, truncated = environments.outcome_of(environment, result)
        self._states[key] = next_state
        if state is None or next_state is None:
            session.tables = []
            self.finish(session)
            raise Enough
        value, reset_where = reset or (None, None)
        value = whole(value) if whole(value) != state else None
        action = int((*arguments, *named.values())[0])
        moved = (state, action, reward, next_state, terminated, truncated, first)
        session.add(Step(*moved, self.sources.where(frame), value, reset_where, tuple(self._asked)))
        self._asked = []
        return result

    def _ends_with_fresh_table(self, session: Session, frame: FrameType) -> bool:
        """Then another run begins with this step, and gets a session of its own."""
        session.catch_up(frame)
        if not session.trace.replaced:
            return False
        is_same_call = frame is session.frame or self.driver == "train"
        is_same_line = self.sources.where(frame) == session.trace.steps[-1].where
        session.trace.went_on = is_same_call and is_same_line
        self.finish(session)
        self._by_owner = {
            key: kept for key, kept in self._by_owner.items() if kept[1] is not session
        }
        return True

    def _continue(self, session: Session | None, frame: FrameType, first: bool) -> Session:
        """The session, ready for its next step, unless their loop should now be stopped."""
        if session and session.trace.steps and (session.over or session.has_enough(first)):
            self._tries[_kind(session.trace)] += TRIES * (not session.over)
            self.finish(session)
        if not session or session.over:
            raise Enough
        session.frame, self.steps = frame, self.steps + 1
        return session

    def _quietly(self, method: Any, *arguments: Any, **named: Any) -> Any:
        self._inside = True
        try:
            return method(*arguments, **named)
        finally:
            self._inside = False

    def _session_for(self, environment: Any, frame: FrameType) -> Session | None:
        if self.current and self.current.frame is frame and not self.current.over:
            return self.current
        size = environments.size_of(environment) or (0, 0)
        frames = list(self.their_frames(frame))
        at_work = self._asked or self.driver != "experiment" or is_in_use(self.agent, frames)
        is_agent = self.agent is not None and at_work
        owner = Owner.agent(self.agent) if is_agent else Owner.function(frames, size)
        if id(owner.thing) not in self._by_owner:
            trace = owner.new_trace(self.driver, environments.world_like(environment, size), frames)
            trace.planned = self.planned or trace.planned
            if is_agent and (made := self._made.get(id(self.agent))):
                trace.given, trace.n = made.given, made.meant_n(self.agent) or trace.n
            self._open(owner.thing, trace, self.agent if is_agent else None, owner.tables(size))
        self.current = self._by_owner[id(owner.thing)][1]
        return self.current

    def _open(self, owner: object, trace: Trace, agent: Any, tables: list[Watched]) -> None:
        session = None
        if self._tries[_kind(trace)] < TRIES and (tables or agent is not None):
            self._tries[_kind(trace)] += 1
            trace.constants = self.sources.constants
            self.sessions.append(session := Session(trace, agent, tables, self.episodes))
        self._by_owner[id(owner)] = owner, session  # holding `owner` keeps its id from being reused

    def their_frames(self, frame: FrameType | None) -> Iterator[FrameType]:
        while frame:
            if self.sources.where(frame):
                yield frame
            frame = frame.f_back


def _kind(trace: Trace) -> tuple[str, int, int]:
    """n of 1 hides most n-step mistakes, and some show only with a long window."""
    kept, given = (bisect((2, LONG_WINDOW), n or 0) for n in (trace.n, trace.given.get("n")))
    return f"{trace.name} {trace.home}", kept, given


def _wrap(cls: type, name: str, through: Callable[..., Any]) -> None:
    method = getattr(cls, name)
    if not hasattr(method, "watched"):

        @wraps(method)
        def watched(*arguments: Any, **named: Any) -> Any:
            return through(method, *arguments, **named)

        vars(watched)["watched"] = True
        setattr(cls, name, watched)
