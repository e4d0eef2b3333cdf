"""Settings that one key turns up or down, through the values that people usually try."""

from collections.abc import Mapping

from tui_rl.agents.agent import Agent
from tui_rl.paint.lines import Line
from tui_rl.paint.palette import Palette
from tui_rl.runs.moment import Moment
from tui_rl.td.settings import SETTINGS


def ladder(name: str) -> list[float]:
    """In order. A word such as 1/n lies below the numbers."""
    setting = SETTINGS[name]
    return sorted({*setting.usual, *setting.words.values()})


def turned(agent: Agent, name: str, direction: int) -> Agent:
    """With that setting at its next usual value, if the agent uses it and there is one."""
    if name not in agent.used:
        return agent
    value = agent.values[name]
    rungs = ladder(name)
    if name == "alpha":  # 1/n restarts the run, so one key too many must not land on it
        rungs = list(SETTINGS[name].usual)
    if direction > 0:
        new = min((rung for rung in rungs if rung > value), default=value)
    else:
        new = max((rung for rung in rungs if rung < value), default=value)
    return agent.changed({name: SETTINGS[name].written(new)})


def next_knob(current: str, names: list[str]) -> str:
    return names[(names.index(current) + 1) % len(names)] if current in names else names[0]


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
