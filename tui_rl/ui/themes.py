"""The light and dark themes, and which one the app opens with."""

import os
from contextlib import suppress

from textual.theme import Theme

from tui_rl.errors import BadInput
from tui_rl.files import data_folder, keep_quietly, read_text
from tui_rl.paint.palette import palette_for

NAMES = ("dark", "light")
_FILE = "theme.txt"


def preferred() -> str:
    """The last one chosen, or else the one that suits the terminal."""
    with suppress(BadInput):
        name = read_text(data_folder() / _FILE).strip()
        if name in NAMES:
            return name
    # Terminals that export COLORFGBG end it with their background: 7 and 15 are white.
    return "light" if os.environ.get("COLORFGBG", "").endswith((";7", ";15")) else "dark"


def prefer(name: str) -> None:
    keep_quietly(_FILE, name)


def theme_named(name: str) -> Theme:
    colours = palette_for(dark=name == "dark").colours
    return Theme(
        name,
        dark=name == "dark",
        primary=colours["accent"],
        accent=colours["accent"],
        foreground=colours["text"],
        background=colours["page"],
        surface=colours["page"],
        panel=colours["bar"],
        error=colours["warn"],
        success=colours["good"],
        variables={"block-cursor-foreground": colours["page"]},
    )
