"""Reads forks as the command line takes them: `500:alpha=0.5` or `500:left`."""

from collections.abc import Iterable

from tui_rl.errors import BadInput
from tui_rl.runs.simulation import Simulation
from tui_rl.runs.timeline import Fork
from tui_rl.td.specs import with_settings
from tui_rl.values import STEP
from tui_rl.world.model import ACTION_NAMES


def with_typed_forks(run: Simulation, typed: Iterable[str]) -> Simulation:
    changes = []
    for text in typed:
        step, _, change = text.partition(":")
        if not change:
            raise BadInput(f"write a fork like 500:alpha=0.5 or 500:left, not {text[:40]!r}.")
        changes.append((STEP.count("a fork's step", step), change.strip().lower()))
    for after, change in sorted(changes, key=lambda pair: pair[0]):
        if change in ACTION_NAMES:
            run = run.forked(Fork(after, move=ACTION_NAMES.index(change)))
        else:
            run = run.forked(Fork(after, with_settings(run.agent_after(after), change)))
    return run
