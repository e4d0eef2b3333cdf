"""Every colour, by its role, for each theme and each depth of terminal."""

from collections.abc import Callable
from functools import cache, lru_cache, partial
from typing import TypeAlias

from rich.color import Color, blend_rgb
from rich.segment import Segment
from rich.style import Style

# role: (dark theme, light theme, 16 colours on dark, 16 colours on light)
ROLES = {
    "page": ("#10141c", "#fbfaf7", "black", "bright_white"),
    "bar": ("#1c2330", "#e9e7e1", "black", "bright_white"),
    "text": ("#dde3ee", "#1f2530", "bright_white", "black"),
    "dim": ("#94a0b5", "#5b6472", "white", "bright_black"),
    "faint": ("#5d6980", "#959ba6", "bright_black", "bright_black"),
    "frame": ("#39445a", "#c3c5c9", "bright_black", "white"),
    "accent": ("#8ab4ff", "#2456c4", "bright_blue", "blue"),
    "warn": ("#ff7a85", "#c21f33", "bright_red", "red"),
    "good": ("#5fdc96", "#13753f", "bright_green", "green"),
    "white": ("#ffffff", "#ffffff", "bright_white", "bright_white"),
    "start": ("#2f66d8", "#2f66d8", "blue", "blue"),
    "goal": ("#22b866", "#487835", "green", "green"),
    "cliff": ("#e2505f", "#d23345", "red", "red"),
    "chasm": ("#4a1520", "#f7cfd2", "black", "bright_white"),
    "wall": ("#697386", "#7d8490", "white", "bright_black"),
    "agent": ("#ffe680", "#33291a", "bright_white", "black"),
    "trail": ("#e6cf7a", "#e8b320", "yellow", "black"),
    "explore": ("#c9a2ff", "#7a3fd1", "bright_magenta", "magenta"),
    "low": ("#161a2c", "#f3f0e6", "", ""),
    "middle": ("#223a5e", "#cfe3df", "", ""),
    "high": ("#2a6f78", "#8cc4d6", "", ""),
    "error": ("#96502a", "#f0a070", "", ""),
    "series0": ("#ffb454", "#b85c00", "bright_yellow", "red"),
    "series1": ("#2fb0f5", "#254eb5", "bright_cyan", "blue"),
    "series2": ("#8cf7da", "#42855a", "bright_green", "green"),
    "series3": ("#e668a3", "#8b2461", "bright_magenta", "magenta"),
    "series4": ("#e9e26b", "#777000", "bright_white", "black"),
    "series5": ("#a9a1ff", "#5a4bd1", "bright_blue", "cyan"),
}
SERIES = 6  # an algorithm declares its own
SHAPES = "●▲◆■○◇"  # so that no series is told by colour alone
SHADES = 24


Pen: TypeAlias = Callable[[str], Segment]  # writes text in one style


class Palette:
    """`depth` is Rich's colour system ("truecolor", "256", "standard"), or None for no colour."""

    def __init__(self, dark: bool, depth: str | None, page: bool) -> None:
        self.dark, self.depth = dark, depth
        self.blends = depth in ("truecolor", "256")
        self.colours = {role: self.colour_from(row) for role, row in ROLES.items()}
        if depth == "256":  # Rich would round these to the few, garish, dark colours that there are
            for role in ("page", "bar", "text", "dim", "faint", "frame"):
                green = self.colours[role][3:5]
                self.colours[role] = f"#{green}{green}{green}"
        self._page = "page" if page else ""
        if not page:
            self.colours |= {"text": "", "dim": ""}  # the terminal's own, whatever its background
        self.pen = lru_cache(maxsize=None)(self._pen)
        self.mix = lru_cache(maxsize=None)(self._mix)
        self.text = self.pen("text")
        self.dim = self.pen("dim")
        self.faint = self.pen("faint")
        self.bold = self.pen("text", look="bold")
        self.frame = self.pen("frame")
        self.accent = self.pen("accent")
        self.key = self.pen("accent", look="bold")
        self.warn = self.pen("warn")
        self.good = self.pen("good")

    def colour_from(self, choices: tuple[str, str, str, str]) -> str:
        """Picks this palette's colour from four that are in the order of a row of `ROLES`."""
        if not self.depth:
            return ""
        dark, light, basic_on_dark, basic_on_light = choices
        if self.blends:
            return dark if self.dark else light
        return basic_on_dark if self.dark else basic_on_light

    def series(self, index: int, look: str = "") -> Pen:
        return self.pen(series_role(index), look=look)

    def shade(self, level: int, top: str = "high") -> str:
        """Returns the colour of a level of the value ramp, from 0 to SHADES - 1."""
        share = level / (SHADES - 1)
        if self.depth == "256":  # its few dark colours make a lumpy ramp, but its greys are even
            grey = round(28 + 70 * share if self.dark else 246 - 52 * share)
            return "#" + f"{grey:02x}" * 3
        if top != "high":
            return self.mix("low", top, share)
        if share < 0.5:
            return self.mix("low", "middle", share * 2)
        return self.mix("middle", "high", share * 2 - 1)

    def tint(self, colour: str) -> str:
        """Returns a faint background. Among 256 colours, only greys are faint enough."""
        if self.depth == "256":
            return self.mix("page", "faint", 0.3)
        return self.mix("page", colour, 0.2) if self.blends else ""

    def _mix(self, under: str, over: str, share: float) -> str:
        if not self.blends:
            return under
        under_rgb = Color.parse(self.colours.get(under, under)).get_truecolor()
        over_rgb = Color.parse(self.colours.get(over, over)).get_truecolor()
        return blend_rgb(under_rgb, over_rgb, share).hex

    def _pen(self, colour: str, on: str = "", look: str = "") -> Pen:
        """`colour` and `on` are roles or hex codes; `look` is such as "bold underline"."""
        if self.depth is None and colour in ("faint", "frame"):
            look += " dim"
        page = self.colours.get(self._page, "")
        front = self.colours.get(colour, colour)
        back = self.colours.get(on, on) or page
        # Many terminals show a basic colour in bold as its bright twin, which is pale on white.
        if front == "black" or (self.depth and not self.blends and not self.dark):
            look = look.replace("bold", "")
        style = Style(color=front or None, bgcolor=back or None) + Style.parse(look.strip())
        return lru_cache(maxsize=256)(partial(Segment, style=style))

    def block(self, colour: str, on: str) -> Pen:
        """Returns a pen that stands out as a solid patch, even with no colour."""
        return self.pen(colour, on, "bold" if self.depth else "bold reverse")


def series_role(index: int) -> str:
    return f"series{index % SERIES}"


def shape(index: int) -> str:
    return SHAPES[index % SERIES]


def series_for(wanted: list[int]) -> list[int]:
    """An algorithm keeps its own colour. A later entrant that wants the same takes a spare one."""
    preferred = (4, 5, 0, 1, 2, 3, *range(SERIES, SERIES + len(wanted)))
    spare = [series for series in preferred if series not in wanted]
    given: list[int] = []
    for series in wanted:
        given.append(spare.pop(0) if series in given else series)
    return given


@cache
def palette_for(dark: bool = True, depth: str | None = "truecolor", page: bool = True) -> Palette:
    return Palette(dark, depth, page)
