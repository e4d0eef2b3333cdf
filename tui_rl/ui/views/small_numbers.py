"""Keeps a value that is small from being read as one that is still 0."""

NEARLY_ZERO = "≈0"
_WIDTH_OF_A_SUM = 8  # the panes that work out an update have this much room for a number


def never_zero(text: str, value: float, width: int) -> str:
    """Returns `text`, the value as usually written, unless that shows only zeros.

    The value then gets more decimals, up to its first digit. A beginner cannot read an exponent,
    so a value that is too small for a cell is written as nearly zero. Only the panes that work out
    an update use an exponent, since a sum cannot be checked without its numbers.
    """
    if value == 0 or not _is_all_zeros(text):
        return text
    exponent = int(f"{value:.0e}".partition("e")[2])
    # With one decimal fewer, 0.0007 still rounds to 0.001.
    for decimals in (-exponent, -exponent - 1):
        longer = f"{value:.{max(decimals, 0)}f}"
        if len(longer) > width:
            longer = longer.replace("0.", ".", 1)
        if len(longer) <= width and not _is_all_zeros(longer):
            return longer
    if width >= _WIDTH_OF_A_SUM:
        return f"{value:.0e}".replace("e-0", "e-")
    return NEARLY_ZERO


def _is_all_zeros(text: str) -> bool:
    return not text.strip("-0.")
