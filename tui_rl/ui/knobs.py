"""Settings that one key turns up or down, through the values that people usually try."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from tui_rl.agents.agent import Agent
from tui_rl.paint.lines import Line
from tui_rl.paint.palette import Palette
from tui_rl.runs.moment import Moment
from tui_rl.td.settings import SETTINGS

Number = TypeVar("Number", int, float)


def next_value(values: Iterable[Number], value: Number, direction: int) -> Number:
    """The nearest of `values` above or below `value`. If there is none, `value` stays."""
    if direction > 0:
        return min((other for other in values if other > value), default=value)
    return max((other for other in values if other < value), default=value)


def turned(agent: Agent, name: str, direction: int) -> Agent:
    """The agent with that setting at its next usual value, if it uses it and there is one."""
    if name not in agent.used:
        return agent
    setting = SETTINGS[name]
    usual = list(setting.usual)
    if name != "alpha":  # 1/n restarts the run, so one key too many must not land on it
        usual += setting.words.values()
    new = next_value(usual, agent.values[name], direction)
    return agent.changed({name: setting.written(new)})


def next_knob(current: str, names: list[str]) -> str:
    if current not in names:
        return names[0]
    return names[(names.index(current) + 1) % len(names)]


def knob_line(
    palette: Palette, agent: Agent, chosen: str = "", moment: Moment | None = None
) -> Line:
    """The notable settings and the chosen one. With a moment, α and ε are as they have decayed."""
    notable = agent.notable
    texts = {name: agent.written(name) for name in agent.used if name in notable or name == chosen}
    if moment:
        for name, now in (("alpha", moment.alpha), ("epsilon", moment.epsilon)):
            if name in texts and agent.values[name] >= 0 and now != agent.values[name]:
                texts[name] = f"now {now:.2g}"
                for detail in {f"{name}_decay", f"{name}_min"} - {chosen}:
                    texts.pop(detail, None)
    return settings_line(palette, texts, chosen)


def settings_line(palette: Palette, texts: Mapping[str, str], chosen: str = "") -> Line:
    if chosen in list(texts)[3:] and len(texts) > 4:  # a narrow title loses its end
        texts = {chosen: texts[chosen], **texts}
    line: Line = []
    for name, text in texts.items():
        pen = palette.pen("text", look="underline") if name == chosen else palette.dim
        line += [palette.text(" "), pen(f"{SETTINGS[name].symbol} {text.replace('inf', '∞')}")]
    return line
