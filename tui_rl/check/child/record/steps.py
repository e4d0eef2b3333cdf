"""The hooks for calls that may be an environment's step() or reset(), and for random draws.

A call's name only makes it a candidate. It counts as a step if its result has the right shape, and
which part of that is the reward is told later, by what flows into the updates.
"""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING, Any, Callable

from ..names import DONE_METHODS, STATE_METHODS
from .records import DONE_PLACE, KEPT_DRAWS, OUTPUT, REWARD_PLACE, Step, Term
from .shadows import VALUE_RANK, is_number
from .tables import flat

if TYPE_CHECKING:
    from .recorder import Recorder
    from .records import Where

LEAST_OUTPUTS, MOST_OUTPUTS = 2, 6  # from a state and a reward, up to Gymnasium's five and one more
# Different states that a function must be given back, to count as a step. By the last trial, fewer
# will do, since a world may be very small.
CHAINED_STATES, FEWEST_CHAINED_STATES = 3, 2
LAST_ARGUMENTS = 3  # the state and the action are among these. Earlier ones may be a whole map
TRIALS = 12  # calls, in which an agent visits three states of nearly any world


class Steps:
    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self._reset: tuple[Any, Where] | None = None
        self._loop: object = None  # the innermost one at the last step
        self._is_in_step = False
        self._environments: set[Any] = set()  # functions that have proved to be steps
        self._others: set[Any] = set()  # and those that learn, or that never give a step
        self._was_done = False  # at the last step
        self._trials: dict[Any, list[tuple[Any, Any]]] = {}  # arguments and outputs, by function
        self._trial_steps: dict[Any, int] = {}

    def step(self, function: Callable[..., Any], where: Where, /, *args: Any, **named: Any) -> Any:
        recorder, code = self.recorder, getattr(function, "__func__", function)
        if self._is_in_step or code in self._others:
            return function(*args, **named)
        if code not in self._environments:
            if isinstance(function, type):
                return function(*args, **named)
            return self._first_call(function, code, where, args, named)
        has_new_episode = self._begin()
        environment = getattr(function, "__self__", None)
        was_on = recorder.switch.on
        recorder.switch.on = False
        self._is_in_step = True
        try:
            arguments = tuple(map(flat, (*args, *named.values()) if named else args))
            # Otherwise the step before gives the state, and asking takes time.
            must_ask = was_on or has_new_episode or self._reset
            before = _ask(environment, STATE_METHODS) if must_ask else None
            result = function(*args, **named)
            outputs = self._outputs(environment, result)
        finally:
            recorder.switch.on = was_on
            self._is_in_step = False
        return self._record(where, environment, arguments, before, outputs, result)

    def unnamed_step(
        self, function: Callable[..., Any], where: Where, /, *args: Any, **named: Any
    ) -> Any:
        """A function with no telling name must first show that it behaves like a step."""
        code, recorder = getattr(function, "__func__", function), self.recorder
        if code in self._environments or code in self._others:
            return self.step(function, where, *args, **named)
        count, updates = len(recorder.steps), recorder.loops.updates
        result = function(*args, **named)
        outputs = tuple(map(flat, result)) if isinstance(result, (tuple, list)) else ()
        calls = self._trials.setdefault(code, [])
        arguments = tuple(map(flat, args[-LAST_ARGUMENTS:])) if recorder.switch.on else ()
        calls.append((arguments, outputs))
        has_value = bool(outputs) and any(map(self._is_from_table, result[:DONE_PLACE]))
        is_around = count != len(recorder.steps) or updates != recorder.loops.updates
        is_beside = count != self._trial_steps.setdefault(code, count)  # a step is known already
        if not outputs or has_value or is_around or is_beside or len(calls) > TRIALS:
            self._others.add(code)
        elif args and _behaves_like_a_step(calls):
            self._environments.add(code)
        return result

    def reset(self, function: Callable[..., Any], where: Where, /, *args: Any, **named: Any) -> Any:
        result = function(*args, **named)
        environment = getattr(function, "__self__", None)
        steps = self.recorder.steps
        is_its_own = not steps or type(steps[-1].environment) is type(environment)
        if not self._is_in_step and (is_its_own or result is not None):
            is_pair = type(result) is tuple and len(result) == 2 and isinstance(result[1], dict)
            self._reset = flat(result[0] if is_pair else result), where
            self.recorder.begin_episode()
        return result

    def told(self, where: Where, state: Any, action: Any, outcome: tuple[Any, ...]) -> None:
        """Records a step that their code reported with `check_step`."""
        self._begin()
        self._record(
            where, None, (flat(state), flat(action)), None, self._outputs(None, outcome), None
        )

    def _is_from_table(self, number: Any) -> bool:
        terms = self.recorder.shadows.terms_of(number) or ()
        return any(term.table and term.rank == VALUE_RANK for term in terms)

    def _first_call(self, function: Any, code: Any, where: Where, args: Any, named: Any) -> Any:
        """The function may be a step, a part of one, or something around one that also learns."""
        recorder, environment = self.recorder, getattr(function, "__self__", None)
        count, updates = len(recorder.steps), recorder.loops.updates
        reset, draws, was_done = self._reset, list(recorder.draws), self._was_done
        arguments = tuple(map(flat, (*args, *named.values()) if named else args))
        before = _ask(environment, STATE_METHODS)
        result = function(*args, **named)
        outputs = self._outputs(environment, result)
        inner = recorder.steps[count:]
        has_flag = any(type(output) is bool for step in inner for output in step.outputs)
        run = recorder.runs.learning()
        is_model = run and not inner and any(term.kind == OUTPUT for term in run.writes[-1].terms)
        is_around = updates != recorder.loops.updates or (inner and (has_flag or not arguments))
        is_early = run and recorder.runs.episode <= run.first_episode
        if not outputs or is_around or (is_model and is_early):
            self._others.add(code)
            return result
        del recorder.steps[count:]
        self._was_done = was_done
        self._environments.add(code)
        self._reset, recorder.draws = reset, draws
        self._begin()
        return self._record(where, environment, arguments, before, outputs, result)

    def _begin(self) -> bool:
        """Tells the recorder that a step is coming, and returns whether it begins an episode."""
        recorder, active = self.recorder, self.recorder.loops.active
        loop = active[-1] if active else None
        has_ended = loop is not self._loop and self._loop not in active
        is_in_a_new_loop = has_ended and loop and (loop.is_long or not loop.round)
        has_new_episode = bool(self._was_done or is_in_a_new_loop)
        if has_new_episode:
            recorder.begin_episode()
        self._loop = loop
        recorder.before_step()
        return has_new_episode

    def _outputs(self, environment: Any, result: Any) -> tuple[Any, ...]:
        if isinstance(result, (tuple, list)) and LEAST_OUTPUTS <= len(result) <= MOST_OUTPUTS:
            return tuple(map(flat, result))
        state = _ask(environment, STATE_METHODS) if is_number(result) else None
        if state is None:
            return ()
        return state, flat(result), _ask(environment, DONE_METHODS) is True

    def _record(
        self, where: Where, environment: Any, arguments: Any, before: Any, outputs: Any, result: Any
    ) -> Any:
        recorder, is_traced = self.recorder, self.recorder.switch.on
        if not outputs:
            return result
        episode, draws = recorder.runs.episode, recorder.draws[-KEPT_DRAWS:]
        step = Step(
            where, environment, arguments, outputs, before, episode, self._reset, draws, is_traced
        )
        self._reset = None
        # A state or a reward of 1 equals True, but is not True.
        self._was_done = True in outputs and any(output is True for output in outputs)
        recorder.stepped(step)
        if not is_traced or result is None:
            return result
        return self._followed(result, len(recorder.steps) - 1, where)

    def _followed(self, result: Any, number: int, where: Where) -> Any:
        """Returns the result of step `number`, with each of its numbers followed from here on."""

        def tagged(place: int, value: Any) -> Any:
            term = Term(OUTPUT, value, where, VALUE_RANK, key=(number, place))
            return self.recorder.shadows.followed(value, {term: 1.0}) if is_number(value) else value

        if is_number(result):
            return tagged(REWARD_PLACE, result)
        # In gym's form, with a dict after the flags, only the reward needs following.
        is_gym = len(result) > DONE_PLACE + 1 and isinstance(result[-1], dict)
        parts = [
            output if is_gym and place != REWARD_PLACE else tagged(place, output)
            for place, output in enumerate(result)
        ]
        return result._make(parts) if hasattr(result, "_make") else type(result)(parts)


def _behaves_like_a_step(calls: list[tuple[Any, Any]]) -> bool:
    """`calls` has the arguments and the outputs of each call of one function so far."""
    _, outputs = calls[-1]
    has_flag = len(outputs) > DONE_PLACE and type(outputs[DONE_PLACE]) is bool
    if has_flag and is_number(outputs[REWARD_PLACE]) and len(calls) > 1:
        return True
    chained = set()  # the states that it gave, and was then given
    for (_, outputs), (arguments, _) in zip(calls, calls[1:]):
        for output in outputs[:DONE_PLACE]:
            if output in arguments and type(output) not in (bool, float) and output is not None:
                chained.add(output)
    return len(chained) >= (FEWEST_CHAINED_STATES if len(calls) == TRIALS else CHAINED_STATES)


def _ask(environment: Any, names: tuple[str, ...]) -> Any:
    """Asks an environment for its state, or whether it is done, if it has such a method."""
    kind: type = type(environment)
    name = _method_among(kind, names)
    try:
        return flat(getattr(environment, name)()) if name else None
    except Exception:
        return None


@lru_cache(maxsize=None)
def _method_among(kind: type, names: tuple[str, ...]) -> str:
    return next((name for name in names if callable(getattr(kind, name, None))), "")
