"""Sends a result to the notebook: its picture, and then its tables."""

from collections.abc import Sequence
from io import BytesIO

from IPython.display import Image, display
from matplotlib.figure import Figure

from tui_rl.export.style import background
from tui_rl.notebook.tables import TextTable, as_html

_PIXELS_PER_INCH = 88  # on the page. The picture has more, so that it is sharp on a dense screen
_MOST_TEXT = 20_000  # characters, for programs that show no HTML


def show(figure: Figure, tables: list[TextTable], text: str, notes: Sequence[str] = ()) -> None:
    """The picture has its own background, so that it reads on a light page and a dark one."""
    picture = BytesIO()
    figure.savefig(
        picture,
        format="png",
        dpi=figure.dpi,
        facecolor=background(figure.axes[0]),
        transparent=False,
    )
    display(Image(picture.getvalue(), width=round(figure.get_figwidth() * _PIXELS_PER_INCH)))
    if len(text) > _MOST_TEXT:
        text = f"{text[:_MOST_TEXT]}…"
    display({"text/html": as_html(tables, list(notes)), "text/plain": text}, raw=True)
