"""Declares keys once, for the key handler, the help, the command palette and the footer.

A key means one thing on every screen, which tests/test_keys.py checks. docs/keys.md lists them.
"""

from textual.binding import Binding

Keys = list[Binding]

AUTOMATIC_PACE_KEY = "0"  # no screen may use it for anything else

_NAMES = {
    "full_stop": ".",
    "comma": ",",
    "plus": "+",
    "asterisk": "*",
    "exclamation_mark": "!",
    "semicolon": ";",
    "percent_sign": "%",
    "dollar_sign": "$",
    "tilde": "~",
    "vertical_line": "|",
    "quotation_mark": '"',
    "left_curly_bracket": "{",
    "right_curly_bracket": "}",
    "minus": "-",
    "question_mark": "?",
    "number_sign": "#",
    "slash": "/",
    "at": "@",
    "equals_sign": "=",
    "apostrophe": "'",
    "delete": "del",
    "colon": ":",
    "greater_than_sign": ">",
    "less_than_sign": "<",
    "left_square_bracket": "[",
    "right_square_bracket": "]",
    "escape": "esc",
    "up": "↑",
    "down": "↓",
    "left": "←",
    "right": "→",
    "shift+up": "shift+↑",
    "shift+down": "shift+↓",
    "shift+left": "shift+←",
    "shift+right": "shift+→",
    "pageup": "PgUp",
    "pagedown": "PgDn",
}


def keys(group: str, *rows: tuple[str, str, str]) -> Keys:
    """Each row is (keys, action, description). The first of the keys is the one shown."""
    bindings = []
    for names, action, description in rows:
        first = names.split(",")[0]
        shown = _NAMES.get(first, first)
        bindings.append(
            Binding(names, action, description, key_display=shown, group=Binding.Group(group))
        )
    return bindings
