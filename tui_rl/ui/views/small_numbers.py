"""Keeps a value that is small from being read as one that is still 0."""


def never_zero(text: str, value: float, width: int) -> str:
    """`text` is the value as usually written. If that shows only zeros, an exponent is used."""
    if value == 0 or text.strip("-0."):
        return text
    with_exponent = f"{value:.0e}".replace("e-0", "e-")
    if len(with_exponent) <= width:
        return with_exponent
    return ">0" if value > 0 else "<0"
