"""The changes that a user can make to an experiment. Each returns a new one."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from tui_rl.agents.agent import Agent
from tui_rl.errors import BadInput
from tui_rl.studies.curves import STEPS_PER_EPISODE
from tui_rl.studies.experiment import EPISODE, STEP, Entry, Experiment, entries_of
from tui_rl.studies.measures import Measure, usual_measure
from tui_rl.studies.plot import LINEAR, LOGARITHMIC, Axes
from tui_rl.studies.study import usual_episodes, usual_smoothing
from tui_rl.td.settings import SETTINGS
from tui_rl.text import plural
from tui_rl.values import USUAL_RUNS
from tui_rl.world.model import World

_HIGHEST_FIRST_SEED = 2**62  # it leaves room for the seeds of all the runs that follow
# Other settings are swept through all their usual values.
_SWEEPS = {
    "alpha": (0.01, 0.05, 0.1, 0.3, 0.5, 0.7, 0.9),
    "gamma": (0.9, 0.95, 0.99, 1),
    "epsilon": (0, 0.01, 0.05, 0.1, 0.2, 0.3),
    "n": (1, 2, 3, 5, 10, 25),
    "planning": (0, 1, 2, 5, 10, 20, 50),
    "kappa": (0.0001, 0.001, 0.01, 0.1),
    "theta": (0.0001, 0.001, 0.01, 0.1),
}
_LOGARITHMIC = ("n", "kappa", "theta", "temperature")


def experiment_of(
    world: World, agents: Iterable[Agent], measure: Measure, runs: int, episodes: int, seed: int
) -> Experiment:
    entries = entries_of(list(agents), world, EPISODE, runs, episodes)
    smoothing = _smoothing_for(measure, episodes)
    return Experiment(world, entries, measure, seed=seed, smoothing=smoothing)


def usual_experiment(
    world: World, agents: Iterable[Agent], seed: int, runs: int = USUAL_RUNS
) -> Experiment:
    measure, episodes = usual_measure(world), usual_episodes(world)
    return experiment_of(world, agents, measure, runs, episodes, min(seed, _HIGHEST_FIRST_SEED))


def agents_in(experiment: Experiment) -> list[Agent]:
    return [agent for entry in experiment.entries for agent in entry.agents]


def unit_of(experiment: Experiment) -> str:
    """Returns the unit in which a run's length is given."""
    return STEP if experiment.is_by_step else EPISODE


def used_settings(experiment: Experiment) -> list[str]:
    used = {name for entry in experiment.entries for name in entry.agents[0].used}
    return [name for name in SETTINGS if name in used]


def with_agents(experiment: Experiment, agents: Sequence[Agent]) -> Experiment:
    """Replaces the agents of an experiment that is not a sweep."""
    first = experiment.entries[0]
    entries = entries_of(agents, experiment.world, experiment.x, first.runs, first.length)
    return replace(
        experiment, entries=entries, axes=_axes_without_y_range(experiment), title="", caption=""
    )


def with_measure(experiment: Experiment, measure: Measure) -> Experiment:
    if measure == experiment.measure:
        return experiment
    smoothing = _smoothing_for(measure, experiment.entries[0].length)
    return replace(
        experiment, measure=measure, smoothing=smoothing, axes=_axes_without_y_range(experiment)
    )


def with_settings(
    experiment: Experiment, change: Callable[[Agent], Agent], only: int | None
) -> Experiment:
    """Changes the agents of every entry, or of only one."""
    entries = _changed_entries(
        experiment, only, lambda entry: entry._replace(agents=tuple(map(change, entry.agents)))
    )
    changed = replace(experiment, entries=entries)
    if experiment.is_sweep:
        for old, new in zip(agents_in(experiment), agents_in(changed), strict=True):
            if new.used.get(experiment.x) != old.used[experiment.x]:
                raise BadInput(f"{experiment.x} is on the axis, so it cannot be changed here.")
    if _labels_may_be_wrong(experiment, changed):
        return _relabelled(changed)
    return changed


def with_runs(experiment: Experiment, change: Callable[[int], int], only: int | None) -> Experiment:
    entries = _changed_entries(
        experiment, only, lambda entry: entry._replace(runs=change(entry.runs))
    )
    return replace(experiment, entries=entries)


def with_length(
    experiment: Experiment, change: Callable[[int], int], only: int | None
) -> Experiment:
    entries = _changed_entries(
        experiment, only, lambda entry: entry._replace(length=change(entry.length))
    )
    if entries == experiment.entries:
        return experiment
    changed = replace(experiment, entries=entries, axes=_axes_without_y_range(experiment))
    if _has_mixed_lengths(experiment) or _has_mixed_lengths(changed):
        return _relabelled(changed)
    return changed


def against_time(experiment: Experiment, x: str, point: int = 0) -> Experiment:
    """Plots against EPISODE or STEP. Each line of a sweep becomes the curve of that point."""
    if x == experiment.x:
        return experiment
    entries = tuple(
        entry._replace(agents=(entry.agents[min(point, len(entry.agents) - 1)],))
        for entry in experiment.entries
    )
    axes = Axes(LINEAR, experiment.axes.y_scale)
    changed = replace(experiment, entries=entries, x=x, is_by_step=x == STEP, axes=axes)
    if x == STEP and not experiment.is_by_step:
        changed = with_length(changed, lambda episodes: episodes * STEPS_PER_EPISODE, None)
    elif x == EPISODE and experiment.is_by_step:
        changed = with_length(changed, lambda steps: max(1, steps // STEPS_PER_EPISODE), None)
    return changed


def swept(experiment: Experiment, name: str) -> Experiment:
    """Makes a sweep of an experiment that is not one. Agents without the setting are dropped."""
    texts = [SETTINGS[name].written(value) for value in _SWEEPS.get(name, SETTINGS[name].usual)]
    lines: dict[tuple[tuple[Agent, ...], int], Entry] = {}
    for entry in experiment.entries:
        if name in entry.agents[0].used:
            agents = tuple(entry.agents[0].changed({name: text}) for text in texts)
            lines.setdefault((agents, entry.length), entry._replace(agents=agents))
    if not lines:
        raise BadInput(f"none of these agents has the setting {name}.")
    axes = Axes(LOGARITHMIC if name in _LOGARITHMIC else LINEAR, experiment.axes.y_scale)
    changed = replace(experiment, entries=tuple(lines.values()), x=name, axes=axes)
    return _relabelled(changed) if _labels_depend_on(experiment, name) else changed


def _changed_entries(
    experiment: Experiment, only: int | None, change: Callable[[Entry], Entry]
) -> tuple[Entry, ...]:
    """Changes the entry with the index `only`, or every entry if that is None."""
    entries = list(experiment.entries)
    for index, entry in enumerate(entries):
        if only is None or index == only:
            entries[index] = change(entry)
    return tuple(entries)


def _smoothing_for(measure: Measure, length: int) -> int:
    return usual_smoothing(length) if measure.is_of_episode else 1


def _axes_without_y_range(experiment: Experiment) -> Axes:
    """A range that was chosen for other curves could hide the new ones."""
    return experiment.axes._replace(y_range=None)


def _has_mixed_lengths(experiment: Experiment) -> bool:
    return len({entry.length for entry in experiment.entries}) > 1


def _relabelled(experiment: Experiment) -> Experiment:
    """Makes the labels afresh from the settings, and from the runs' lengths if those differ."""
    entries = tuple(entry._replace(label="") for entry in experiment.entries)
    if _has_mixed_lengths(experiment):
        labels = replace(experiment, entries=entries).labels
        entries = tuple(
            entry._replace(label=f"{label}, {plural(entry.length, unit_of(experiment))}")
            for entry, label in zip(entries, labels, strict=True)
        )
    return replace(experiment, entries=entries)


def _labels_may_be_wrong(before: Experiment, after: Experiment) -> bool:
    pairs = list(zip(before.entries, after.entries, strict=True))
    for name in SETTINGS:
        has_changed = any(
            old.agents[0].values[name] != new.agents[0].values[name] for old, new in pairs
        )
        if has_changed and (_labels_depend_on(before, name) or _labels_depend_on(after, name)):
            return True
    return False


def _labels_depend_on(experiment: Experiment, name: str) -> bool:
    """Does that setting tell the lines apart, or does one of their own labels speak of it?"""
    first_agents = [entry.agents[0] for entry in experiment.entries]
    values = {agent.used[name] for agent in first_agents if name in agent.used}
    words = "|".join([name, SETTINGS[name].symbol, *map(SETTINGS[name].written, values)])
    labels = " ".join(entry.label for entry in experiment.entries)
    return len(values) > 1 or bool(re.search(rf"\b({words})\b", labels))
