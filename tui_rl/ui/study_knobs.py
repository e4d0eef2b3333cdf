"""What the Study screen can turn up or down: the agents' settings, the runs and their length."""

from functools import partial

from tui_rl.agents.specs import read_settings
from tui_rl.errors import BadInput
from tui_rl.paint.lines import Line, first_fit, joined
from tui_rl.paint.palette import Palette
from tui_rl.studies import editing
from tui_rl.studies.experiment import Entry, Experiment
from tui_rl.td.settings import SETTINGS
from tui_rl.ui.knobs import next_value, turned
from tui_rl.values import EPISODES, RUNS

RUN_COUNT, LENGTH = "runs", "length"
_ROUND_COUNTS = [digit * 10**power for power in range(10) for digit in (1, 2, 5)]


def knobs_of(experiment: Experiment) -> list[str]:
    """In the order of the tab key: those that are always on show come first."""
    used = editing.used_settings(experiment)
    notable = [name for name in used if name in _notable(experiment)]
    return [*notable, RUN_COUNT, LENGTH, *(name for name in used if name not in notable)]


def symbol_of(experiment: Experiment, knob: str) -> str:
    if knob == LENGTH:
        return f"{editing.unit_of(experiment)}s"
    return SETTINGS[knob].symbol if knob in SETTINGS else knob


def with_knob_turned(
    experiment: Experiment, knob: str, direction: int, only: int | None
) -> Experiment:
    def next_count(count: int) -> int:
        return next_value(_ROUND_COUNTS, count, direction)

    if knob == RUN_COUNT:
        return editing.with_runs(experiment, next_count, only)
    if knob == LENGTH:
        return editing.with_length(experiment, next_count, only)
    return editing.with_settings(experiment, lambda agent: turned(agent, knob, direction), only)


def with_typed(experiment: Experiment, only: int | None, text: str) -> Experiment:
    """`text` is such as "alpha=0.3 runs=50 episodes=200"."""
    without_spaces_round_equals = "=".join(part.strip() for part in text.split("="))
    words = without_spaces_round_equals.replace(",", " , ").split()
    length_name = symbol_of(experiment, LENGTH)
    settings = []
    for word in words:
        name, _, value = word.lower().partition("=")
        if name == RUN_COUNT:
            count = int(RUNS.read(name, value))
            experiment = editing.with_runs(experiment, partial(_instead, count), only)
        elif name == length_name:
            count = int(EPISODES.read(name, value))
            experiment = editing.with_length(experiment, partial(_instead, count), only)
        elif name in ("episodes", "steps"):
            raise BadInput(
                f"these runs have their length in {length_name}. The key @ changes that."
            )
        else:
            settings.append(word)
    values = _one_value_each(" ".join(settings))
    agents = [entry.agents[0] for entry in _entries(experiment, only)]
    for name in values:
        if all(agent.changed(values, strict=False).why_unused(name) for agent in agents):
            agents[0].changed(values)  # raises, and gives the reason
    return editing.with_settings(
        experiment, lambda agent: agent.changed(values, strict=False), only
    )


def _instead(new: int, old: int) -> int:
    return new


def _one_value_each(text: str) -> dict[str, str]:
    typed = read_settings(text)
    for name, values in typed.items():
        if len(values) > 1:
            raise BadInput(f"give {name} one value, with a point for decimals.")
    return {name: values[0] for name, values in typed.items()}


def knobs_line(
    palette: Palette, experiment: Experiment, chosen: str, only: int | None, width: int
) -> Line:
    """The notable settings, the size, and the chosen setting. The chosen one is never cut off."""
    shown = {chosen, RUN_COUNT, LENGTH, *_notable(experiment)}
    if experiment.world.action_count == 1 and chosen != "epsilon":  # there is nothing to explore
        shown.discard("epsilon")
    parts = {}
    for knob in knobs_of(experiment):
        if knob in shown:
            pen = palette.pen("text", look="underline") if knob == chosen else palette.dim
            parts[knob] = [pen(f"{symbol_of(experiment, knob)} {_value(experiment, knob, only)}")]
    gap = palette.text("  ")
    chosen_first = sorted(parts, key=lambda knob: knob != chosen)
    return first_fit(
        width,
        joined(gap, parts.values()),
        joined(palette.text(" "), parts.values()),
        joined(gap, [parts[knob] for knob in chosen_first]),
    )


def _value(experiment: Experiment, knob: str, only: int | None) -> str:
    entries = _entries(experiment, only)
    if knob == experiment.x:
        return "swept"
    if knob == RUN_COUNT:
        found = {f"{entry.runs:,}" for entry in entries}
    elif knob == LENGTH:
        found = {f"{entry.length:,}" for entry in entries}
    else:
        agents = [entry.agents[0] for entry in entries]
        found = {agent.written(knob) for agent in agents if not agent.why_unused(knob)}
    if not found:
        return "not used"
    if len(found) > 1:
        return "varies" if knob in SETTINGS else "vary"
    return found.pop().replace("inf", "∞")


def _entries(experiment: Experiment, only: int | None) -> tuple[Entry, ...]:
    return experiment.entries if only is None else (experiment.entries[only],)


def _notable(experiment: Experiment) -> set[str]:
    notable = {experiment.x}
    for entry in experiment.entries:
        notable.update(entry.agents[0].notable)
    return notable
