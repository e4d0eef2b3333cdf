"""How the panes write values, which can be of any size once they diverge."""

import math

from tui_rl.td.inspection import DIVERGED
from tui_rl.td.log import READS_NOTHING, UpdateRow
from tui_rl.text import fixed, fixed_within, setting, short
from tui_rl.world.model import World

_LARGE = 1e7


def number(value: float, decimals: int) -> str:
    if math.isfinite(value) and abs(value) >= _LARGE:
        return f"{value:.1e}"
    return fixed(value, decimals)


def brief(value: float, decimals: int = 4) -> str:
    """Without trailing zeros."""
    return short(value, decimals) if abs(value) < _LARGE else number(value, decimals)


def within(value: float, decimals: int, width: int) -> str:
    """For a column of that width."""
    if not abs(value) < DIVERGED:
        return "diverged" if width >= 8 else "div."
    return fixed_within(value, decimals, width)


def factor(value: float) -> str:
    """A step size, a discount or a trace: every digit if it has few, and otherwise four."""
    exact = setting(value)
    return exact if len(exact) <= 7 else f"{value:.4g}"


def table_name(table: int) -> str:
    """Of one of two tables."""
    return "Q" + "₁₂"[table]


def entry_name(world: World, state: int, action: int, table: int | None) -> str:
    """`table` is None unless there are two."""
    if table is None:
        return world.value_label(state, action)
    return f"{table_name(table)}({world.pair_label(state, action)})"


def working(update: UpdateRow, decimals: int) -> str:
    """The terms of an update's target: rewards + bonus + discount × future."""
    terms = [brief(update.rewards, max(4, decimals))]
    if update.bonus:
        terms.append(f"bonus {brief(update.bonus, max(4, decimals))}")
    if update.reads != READS_NOTHING:
        terms.append(f"{factor(update.discount)} × {number(update.future, decimals)}")
    elif update.discount:
        terms.append(f"{factor(update.discount)} × 0")
    return " + ".join(terms)
