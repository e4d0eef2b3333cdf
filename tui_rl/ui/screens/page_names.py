"""Keeps the agents' names and settings off a lesson's page that hides them."""

from dataclasses import replace
from itertools import cycle
from string import ascii_uppercase

from tui_rl.paint.lines import Line
from tui_rl.studies.experiment import Experiment
from tui_rl.ui.panes.numbers import has_symbols

# The colours of agents whose algorithm is hidden. An algorithm's own colour would give it away.
UNNAMED_SERIES = (4, 5, 3, 2, 1, 0)


def names_to_show(names: list[str], titles: list[str], hidden: tuple[str, ...]) -> list[str]:
    """`names` tell the agents apart, by their settings if need be. `titles` have no settings."""
    if "algorithm" in hidden:
        titles = ["Agent"] * len(names)
    elif "symbols" not in hidden:
        return names
    if len(set(titles)) == len(titles):
        return titles
    letters = cycle(ascii_uppercase)
    return [f"{title} {next(letters)}" for title in titles]


def relabelled(experiment: Experiment, hidden: tuple[str, ...]) -> Experiment:
    """The experiment with its curves named as the page shows them."""
    entries, world = experiment.entries, experiment.world
    titles = [entry.label or entry.agents[0].title_in(world) for entry in entries]
    names = names_to_show(list(experiment.labels), titles, hidden)
    if names == list(experiment.labels):
        return experiment
    renamed = (entry._replace(label=name) for entry, name in zip(entries, names, strict=True))
    return replace(experiment, entries=tuple(renamed))


def unless_settings(caption: Line) -> Line:
    return [] if any(has_symbols(part.text) for part in caption) else caption
