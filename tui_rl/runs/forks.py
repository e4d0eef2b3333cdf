"""Reads forks as the command line takes them: `500:alpha=0.5` or `500:left`."""

from collections.abc import Iterable

from tui_rl.agents.specs import with_settings
from tui_rl.errors import BadInput
from tui_rl.runs.simulation import Simulation
from tui_rl.runs.timeline import Fork
from tui_rl.values import STEP


def with_typed_forks(run: Simulation, typed: Iterable[str]) -> Simulation:
    changes = []
    for text in typed:
        step, _, change = text.partition(":")
        if not change:
            raise BadInput(f"write a fork like 500:alpha=0.5 or 500:left, not {text[:40]!r}.")
        changes.append((STEP.count("a fork's step", step), change))
    for after, change in sorted(changes, key=lambda pair: pair[0]):
        if "=" not in change:
            run = run.forked(Fork(after, move=run.world.find_move(change)))
            continue
        before = run.agent_after(after)
        changed = with_settings(before, change)
        if reason := before.needs_restart_for(changed):
            raise BadInput(f"a fork cannot make that change: {reason}.")
        run = run.forked(Fork(after, changed))
    return run
