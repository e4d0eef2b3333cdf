"""Short numbers for the ends of a scale."""

from tui_rl.text import short


def axis_number(value: float) -> str:
    for size, suffix in ((1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(value) >= size:
            return short(value / size, 2) + suffix
    return short(value)
