"""The object that their rewritten code calls."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

from ..record.calls import Calls
from ..record.recorder import Recorder
from ..record.steps import Steps
from ..record.tracer import Tracer
from . import old_libraries
from .failures import Failures

if TYPE_CHECKING:
    from ..record.records import Where
    from .sources import Sources

GAMMA = 0.98  # in place of 1, which would hide a wrong power of γ


class Indexed:
    """Stands in for a container for one indexing, so that Python builds the index as usual."""

    __slots__ = ("holder", "where")
    tracer: Tracer

    def __init__(self, holder: Any, where: Where) -> None:
        self.holder, self.where = holder, where

    def __getitem__(self, index: Any) -> Any:
        return self.tracer.as_read(self.holder, index, self.holder[index], self.where)

    def __setitem__(self, index: Any, value: Any) -> None:
        self.tracer.set(self.holder, index, value, self.where)


class Index:
    """`index[a, :]` gives the index itself, so that it can be passed to a hook."""

    def __getitem__(self, index: Any) -> Any:
        return index


class Hooks:
    def __init__(self, sources: Sources, is_for_replay: bool) -> None:
        self.on = True
        self.sources = sources
        recorder = Recorder(sources, self, is_for_replay)
        self.recorder = recorder
        self.failures = Failures(sources, recorder)
        self.classes: list[type] = []
        self.told: dict[str, Any] = {}  # by check_step: the rule and its settings, for each file
        self._steps = Steps(recorder)
        tracer = Tracer(recorder)
        calls = Calls(tracer)
        Indexed.tracer = tracer

        # `rewriting` makes their code call these. They are attributes, which saves a call each.
        self.at = Indexed
        self.index = Index()
        self.get = tracer.get
        self.compute = tracer.compute
        self.change = tracer.change
        self.negative = tracer.negative
        self.call = calls.call
        self.compare = calls.compare
        self.iterable = calls.iterable
        self.step = self._steps.step
        self.unnamed_step = self._steps.unnamed_step
        self.reset = self._steps.reset
        self.over = recorder.loops.over
        self.repeat = recorder.loops.repeat
        self.survives = self.failures.survives
        self.to_int = old_libraries.to_int
        self.to_float = old_libraries.to_float

    def defined(self, cls: type) -> type:
        self.classes.append(cls)
        return cls

    def constructed(self, instance: Any, arguments: dict[str, Any]) -> None:
        if self.sources.is_agent(type(instance).__name__):
            self.recorder.runs.given.setdefault(id(instance), (instance, arguments))

    def discount(self, gamma: Any, file: str) -> Any:
        is_one = type(gamma) in (int, float) and gamma == 1
        return GAMMA if is_one and not self.sources.discounts_outside(file) else gamma

    def check_step(
        self,
        q: Any,
        state: Any,
        action: Any,
        reward: float,
        next_state: Any,
        terminated: bool,
        truncated: bool = False,
        **rule_and_settings: Any,
    ) -> None:
        frame = sys._getframe(1)
        where = self.sources.file_of(frame.f_code), frame.f_lineno
        self.told[where[0]] = rule_and_settings
        outcome = next_state, reward, bool(terminated), bool(truncated), None
        self._steps.told(where, state, action, outcome)
