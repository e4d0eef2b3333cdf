"""Settings that one key turns up or down, through the values that people usually try."""

import math
from collections.abc import Mapping

from tui_rl.paint.lines import Line
from tui_rl.paint.palette import Palette
from tui_rl.td.agent import SYMBOLS
from tui_rl.text import setting

LADDERS = {
    "alpha": (0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9, 1),
    "gamma": (0, 0.5, 0.8, 0.9, 0.95, 0.99, 1),
    "epsilon": (0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 1),
    "n": (1, 2, 3, 5, 10, 25, 50, 100, math.inf),
}


def turned(name: str, value: float, direction: int) -> float:
    beyond = [rung for rung in LADDERS[name] if (rung > value if direction > 0 else rung < value)]
    return (beyond[0] if direction > 0 else beyond[-1]) if beyond else value


def next_knob(current: str, names: list[str]) -> str:
    return names[(names.index(current) + 1) % len(names)] if current in names else names[0]


def knob_line(ink: Palette, settings: Mapping[str, float | str], chosen: str = "") -> Line:
    line: Line = []
    for name, value in settings.items():
        text = value if isinstance(value, str) else setting(value).replace("inf", "∞")
        pen = ink.pen("text", look="underline") if name == chosen else ink.dim
        line += [ink.text(" "), pen(f"{SYMBOLS[name]} {text}")]
    return line
