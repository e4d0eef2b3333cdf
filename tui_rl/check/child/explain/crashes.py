"""Says why their code stopped, and whether that can be its own fault."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from ..confinement import is_from_surroundings
from ..record.loops import Stuck

if TYPE_CHECKING:
    from ..record.records import Where
    from ..run.failures import Failure

LONGEST_MESSAGE = 200  # characters. An error's message may hold a whole table


class Stop(NamedTuple):
    kind: str
    message: str
    where: Where | None = None
    is_theirs: bool = False
    failure: Failure | None = None  # to be seen again without tracing, before they are told


def stop_of(failure: Failure) -> Stop:
    error, where, earlier = failure.error, failure.where, failure.earlier
    if earlier and isinstance(error, (NameError, AttributeError)) and not failure.explanation:
        return stop_of(earlier)  # a statement that was stepped over leaves its names undefined
    text = str(error)[:LONGEST_MESSAGE].rstrip(".")
    if isinstance(error, Stuck):
        message = (
            "This ran for a long time without a step or an update. "
            "If it is not meant to take so long, look for an endless loop."
        )
        return Stop("endless-loop", message, where)
    if isinstance(error, MemoryError):
        return Stop("out-of-memory", "This asks for more memory than a check allows.", where)
    if isinstance(error, ImportError) or type(error).__name__ == "DependencyNotInstalled":
        message = f"An import fails: {text.split(' (')[0]}. "
        message += "Install it, or name a Python that has it with --python."
        return Stop("missing-import", message, where)
    if isinstance(error, NotImplementedError):
        return Stop("unfilled-template", "This part of the template is not written yet.", where)
    if is_from_surroundings(error) or isinstance(error, EOFError):
        message = f"It needs something that it cannot have while it is checked: {text}."
        return Stop("blocked", message.replace("[Errno 13] ", ""), where)
    message = f"It crashes with {type(error).__name__}: {text}. {failure.explanation}".strip()
    # With arguments that we made up, only these are surely not due to them.
    is_certain = isinstance(error, (NameError, ZeroDivisionError)) and bool(failure.steps)
    is_as_written = failure.has_own_arguments and (not earlier or failure.run)
    if failure.explanation or is_certain or is_as_written:
        return Stop("crash", message, where, True, failure)
    advice = "That may be due to how the check ran it. Name the function that trains with --run."
    return Stop("not-reached", f"{message} {advice}", where)
