"""How a state and its marks are written in every view but the grid's."""

from collections.abc import Sequence

from textual.geometry import Region

from tui_rl.paint.lines import text_width
from tui_rl.paint.palette import Palette
from tui_rl.text import fixed_within, short
from tui_rl.ui.views.canvas import Canvas, cut_middle, first_that_fits
from tui_rl.ui.views.cell_styles import Look, cursor_corners, look_of
from tui_rl.ui.views.cells import TIE
from tui_rl.ui.views.scene import Mark
from tui_rl.ui.views.small_numbers import never_zero
from tui_rl.world.grid import FLOOR


def look_for(palette: Palette, ground: str, mark: Mark) -> Look:
    return look_of(palette, FLOOR, ground, "→", mark.tint, mark.strength, mark.cursor, True)


def patch_ground(ground: str) -> str:
    """A patch in the page's own colour could not be seen."""
    return "bar" if ground == "page" else ground


def signs_of(mark: Mark) -> str:
    return mark.before + mark.glyph + mark.after


def draw_patch(canvas: Canvas, area: Region, ground: str, mark: Mark, name: str) -> None:
    """Draws a state as a coloured box with its name. The mark's glyph is kept before the name."""
    look = look_for(canvas.palette, ground, mark)
    canvas.fill(area, look.best)
    room = area.width - 2 if mark.cursor and area.width >= 3 else area.width
    text = cut_middle(name, room)
    if signs := signs_of(mark):
        wordings = (f"{signs} {name}", signs + name, mark.glyph + name, mark.glyph)
        text = first_that_fits(room, *wordings) or text
    canvas.centre(area, (area.height - 1) // 2, text, look.glyph)
    if mark.cursor:
        draw_cursor(canvas, area, look)


def draw_cursor(canvas: Canvas, area: Region, look: Look) -> None:
    if area.width < 3:
        return
    for row, ends in cursor_corners(area.height).items():
        canvas.write(area.x, area.y + row, ends[0], look.glyph)
        canvas.write(area.right - 1, area.y + row, ends[1], look.glyph)


def number(value: float, width: int) -> str:
    decimals = 3 if abs(value) < 1 and width >= 6 else 2
    return never_zero(fixed_within(value, decimals, width), value, width)


def reward_text(reward: float, deviation: float = 0.0) -> str:
    text = ("+" if reward > 0 else "") + short(reward)
    return f"{text}±{short(deviation)}" if deviation else text


def greedy_text(names: Sequence[str], greedy: Sequence[bool], width: int) -> str:
    """Names the greedy action, or those that are tied, or else says that there is a tie."""
    best = [name for name, is_best in zip(names, greedy, strict=False) if is_best]
    if len(best) <= 1:
        return cut_middle(best[0], width) if best else "·"
    if len(best) > 3:
        return first_that_fits(width, f"{len(best)} tied", "tie", TIE)
    gap = "" if all(text_width(name) == 1 and not name.isdigit() for name in best) else "/"
    return first_that_fits(width, gap.join(best), f"{len(best)} tied", "tie", TIE)
