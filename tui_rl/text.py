"""How numbers and users' words are written, the same on every screen and in every command."""

import math
import re

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_UNITS: tuple[tuple[float, str], ...] = ((1, ""), (1e3, "k"), (1e6, "M"), (1e9, "G"), (1e12, "T"))


def printable(text: str) -> str:
    """Makes one line of the text, with no terminal escapes in it."""
    return _CONTROL.sub(" ", text)


def fixed(value: float, decimals: int = 2) -> str:
    if math.isfinite(value):
        return f"{value:z,.{decimals}f}"
    if math.isnan(value):
        return "?"
    return "∞" if value > 0 else "-∞"


def short(value: float, decimals: int = 4) -> str:
    """Writes a number without trailing zeros: -1, 0.95."""
    text = fixed(value, decimals)
    return text.rstrip("0").rstrip(".") if "." in text else text


def setting(value: float) -> str:
    """Writes every digit of a setting, so that it can be typed back."""
    return repr(float(value)).removesuffix(".0")


def squeezed(value: float, width: int) -> str:
    """Writes as many digits as fit in `width` characters."""
    if value == 0 or not math.isfinite(value):
        return short(value)
    units = _UNITS
    if isinstance(value, int):
        if len(f"{value:,}") <= width:
            return f"{value:,}"
        units = _UNITS[1:]  # a count is never written with decimals unless it has a suffix
    # The point takes a character, and so does the digit before it unless that is a 0.
    room_for_decimals = max(0, width - 1 if abs(value) < 1 else width - 2)
    for scale, suffix in units:
        if suffix in ("k", "M", "G") and abs(value) >= 999.5 * scale:
            continue  # it would round to a thousand or more, which the next suffix writes better
        most_decimals = 1 if suffix else 3
        for decimals in range(min(room_for_decimals, most_decimals), -1, -1):
            text = f"{value / scale:.{decimals}f}{suffix}"
            if len(text) > width and abs(value / scale) < 1:
                text = text.replace("0.", ".", 1)
            if len(text) <= width:
                return text
    return "…"


def fixed_within(value: float, decimals: int, width: int) -> str:
    """Writes a number as `fixed` does if that fits in `width`, and otherwise shortens it."""
    text = fixed(value, decimals)
    return text if len(text) <= width else squeezed(float(value), width)


def percent(share: float) -> str:
    """Only none is 0%, and only all is 100%."""
    if 1e-9 < share < 0.005:
        return "<1%"
    if 0.995 <= share < 1 - 1e-9:
        return ">99%"
    return f"{share:z.0%}"


def plural(count: float, noun: str) -> str:
    return f"{short(count, 1)} {noun}{'' if count == 1 else 's'}"


def raised(power: int) -> str:
    """Writes an exponent in superscript, or nothing if it is 1."""
    return "" if power == 1 else str(power).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def slug(name: str) -> str:
    """Drops a name's case and punctuation, for forgiving look-ups."""
    return re.sub(r"[\W_]", "", name.lower())
