"""What all Matplotlib figures share: how they are made, their colours and their headings."""

import textwrap

import matplotlib
from matplotlib.axes import Axes
from matplotlib.colors import to_hex, to_rgb, to_rgba
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.typing import ColorType

from tui_rl.paint.palette import Palette, palette_for
from tui_rl.text import printable

_DETAILS = "tui-rl-details"  # names the text under a title
_LONGEST_NAME = 18
_TITLE_LETTERS_PER_INCH = 12
_DETAIL_LETTERS_PER_INCH = 16


def new_figure(width: float, height: float) -> Figure:
    """Makes a figure that pyplot does not know of, so it is never shown by itself."""
    return Figure(figsize=(width, height), dpi=160, layout=_layout())


def pyplot_axes(width: float, height: float) -> Axes:
    """Makes axes that `pyplot.show()` opens, and that a notebook shows when its cell ends."""
    from matplotlib import pyplot

    return pyplot.figure(figsize=(width, height), layout=_layout()).subplots()


def _layout() -> ConstrainedLayoutEngine:
    return ConstrainedLayoutEngine(w_pad=0.12, h_pad=0.12)


def inches(axes: Axes) -> tuple[float, float]:
    """Roughly the panel's width and height, since the final layout comes later."""
    return axes.bbox.width / axes.figure.dpi, axes.bbox.height / axes.figure.dpi


def background(axes: Axes) -> str:
    """Transparent axes are taken to lie on a background that suits the style's text."""
    _, _, _, opacity = to_rgba(axes.get_facecolor())
    if opacity > 0:
        return to_hex(axes.get_facecolor())
    return "white" if _is_dark(matplotlib.rcParams["text.color"]) else "black"


def palette_of(axes: Axes) -> Palette:
    """The dark theme's colours for dark axes, as in Matplotlib's `dark_background` style."""
    return palette_for(dark=_is_dark(background(axes)))


def _is_dark(colour: ColorType) -> bool:
    return sum(to_rgb(colour)) < 1.5


def set_heading(axes: Axes, title: str, details: list[str], gap: float = 7) -> None:
    """Each of `details` begins a line under the title. `gap` is in points above the axes."""
    width = max(inches(axes)[0], 2.5)
    colours = palette_of(axes).colours
    lines = []
    for detail in details:
        lines += textwrap.wrap(
            printable(detail), round(width * _DETAIL_LETTERS_PER_INCH), max_lines=3
        )
    axes.set_title(
        textwrap.fill(printable(title), round(width * _TITLE_LETTERS_PER_INCH), max_lines=4),
        loc="left",
        fontsize=12,
        color=colours["text"],
        pad=gap + 3 + 11.5 * len(lines),
        parse_math=False,
    )
    for earlier in [text for text in axes.texts if text.get_gid() == _DETAILS]:
        earlier.remove()
    axes.annotate(
        "\n".join(lines),
        (0, 1),
        (0, gap),
        xycoords="axes fraction",
        textcoords="offset points",
        color=colours["dim"],
        fontsize=9,
        gid=_DETAILS,
        parse_math=False,
    )


def short_name(name: str, longest: int = _LONGEST_NAME) -> str:
    """A user's name for a state or an action, cut to fit beside a picture."""
    name = printable(name)
    return name if len(name) <= longest else f"{name[: longest - 1]}…"


def number_text(text: str) -> str:
    """Gives a number the minus sign that Matplotlib's own numbers have."""
    return text.replace("-", "−")
