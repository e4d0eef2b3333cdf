"""How the panes write values, which can be of any size once they diverge."""

import math

from tui_rl.td.inspection import DIVERGED
from tui_rl.td.log import READS_NOTHING, UpdateRow
from tui_rl.text import fixed, fixed_within, setting, short
from tui_rl.ui.views.small_numbers import never_zero
from tui_rl.world.model import World

_LARGE = 1e7
_ROUNDING_ERROR = 1e-12


def number(value: float, decimals: int) -> str:
    if math.isfinite(value) and abs(value) >= _LARGE:
        return f"{value:.1e}"
    return _visible(fixed(value, decimals), value, 8)


def brief(value: float, decimals: int = 4) -> str:
    """Writes a value without trailing zeros."""
    return short(value, decimals) if abs(value) < _LARGE else number(value, decimals)


def within(value: float, decimals: int, width: int) -> str:
    """Writes a value for a column of that width."""
    if not abs(value) < DIVERGED:
        return "diverged" if width >= 8 else "div."
    return _visible(fixed_within(value, decimals, width), value, width)


def _visible(text: str, value: float, width: int) -> str:
    return text if abs(value) < _ROUNDING_ERROR else never_zero(text, value, width)


def factor(value: float) -> str:
    """Writes a step size, a discount or a trace: every digit if it has few, and otherwise four."""
    exact = setting(value)
    return exact if len(exact) <= 7 else f"{value:.4g}"


def table_name(table: int) -> str:
    """Names one of two tables."""
    return "Q" + "₁₂"[table]


def entry_name(world: World, state: int, action: int, table: int | None) -> str:
    """Names an entry in the book's notation. `table` is None unless there are two."""
    if table is None:
        return world.value_label(state, action)
    return f"{table_name(table)}({world.pair_label(state, action)})"


def entry_in_words(world: World, state: int, action: int, table: int | None) -> str:
    """Names an entry, as in "value of ← at (4,8)". `table` is None unless there are two."""
    noun = "value" if table is None else table_name(table)
    if world.action_count == 1:
        return f"{noun} of {world.label(state)}"
    return f"{noun} of {world.action_signs(state)[action]} at {world.label(state)}"


def working(update: UpdateRow, decimals: int) -> str:
    """Writes the terms of an update's target: rewards + bonus + discount × future."""
    terms = [brief(update.rewards, max(4, decimals))]
    if update.bonus:
        terms.append(f"bonus {brief(update.bonus, max(4, decimals))}")
    if update.reads != READS_NOTHING:
        terms.append(f"{factor(update.discount)} × {number(update.future, decimals)}")
    elif update.discount:
        terms.append(f"{factor(update.discount)} × 0")
    return " + ".join(terms)


def has_symbols(words: str) -> bool:
    """Do they hold one of the letters that a lesson hides until it has introduced them?"""
    return any(symbol in words for symbol in "αγεδ")
