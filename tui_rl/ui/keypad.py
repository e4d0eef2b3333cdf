"""Makes the keys of the kitty keyboard protocol act as they do in other terminals."""

from textual.events import Key

_KEYPAD = {
    "add": "+",
    "subtract": "-",
    "multiply": "*",
    "divide": "/",
    "equal": "=",
    "decimal": ".",
    "separator": ",",
}
_NAMES = {
    "+": "plus",
    "-": "minus",
    "*": "asterisk",
    "/": "slash",
    "=": "equals_sign",
    ".": "full_stop",
    ",": "comma",
}
_SIDED_MODIFIERS = ("shift", "control", "alt", "super", "hyper", "meta")
_MODIFIERS = {
    *(f"left_{name}" for name in _SIDED_MODIFIERS),
    *(f"right_{name}" for name in _SIDED_MODIFIERS),
    *("caps_lock", "num_lock", "scroll_lock", "iso_level3_shift", "iso_level5_shift"),
}


def is_modifier(event: Key) -> bool:
    """Other terminals send nothing when Shift, or a key like it, is pressed alone."""
    return event.key.split("+")[-1] in _MODIFIERS


def as_main_key(event: Key) -> Key:
    """For a key of the keypad, the key of the main block that types the same character."""
    if event.key not in _KEYPAD:
        return event
    # In some layouts the decimal key types a comma, and the terminal then says so.
    character = event.character if event.character in _NAMES else _KEYPAD[event.key]
    return Key(_NAMES[character], character)
