"""The editor's brushes, and the rest of the world's settings."""

from tui_rl.paint.lines import Line, Panel, joined
from tui_rl.paint.palette import Palette
from tui_rl.text import sentence, setting, short
from tui_rl.ui.panes.bars import Bar
from tui_rl.ui.views.cells import draw_cell
from tui_rl.ui.views.scene import PLAIN
from tui_rl.world.grid import KINDS, GridWorld

CHANGE_SIGN = "*"
_ADVICE = "A letter paints at the cursor. The mouse paints with the underlined brush."


def brushes(palette: Palette, chosen: str) -> Bar:
    bar = Bar([], [])
    for kind in KINDS:
        (swatch,) = draw_cell(palette, (3, 1), kind, palette.shade(8), 0, None, PLAIN)
        name = palette.pen("text", look="bold underline") if kind == chosen else palette.dim
        label = [
            palette.key(f"{kind} "),
            *swatch,
            palette.text(" "),
            name(KINDS[kind]),
            palette.text("  "),
        ]
        bar.add(label, f"brush('{kind}')")
    return bar


def panel(palette: Palette, world: GridWorld, brushes: Bar, cursor: int, problem: str) -> Panel:
    facts = {
        "rewards": world.reward_key,
        "wind": world.wind.sign,
        "slip": short(world.slip, 2),
        "γ": setting(world.defaults.gamma),
    }
    listed = ([palette.dim(f"{name} "), palette.text(text)] for name, text in facts.items())
    last = palette.warn(sentence(problem)) if problem else palette.dim(_ADVICE)
    lines = [
        brushes.line[:-1],
        _changes(palette, world),
        joined(palette.text("  "), listed),
        [last],
    ]
    corner = [palette.dim(f"cell {world.label(cursor)}")]
    return Panel([[palette.text(" "), *line] for line in lines], [palette.bold("Brushes")], corner)


def _changes(palette: Palette, world: GridWorld) -> Line:
    if not world.changes:
        return []
    first, count = world.changes[0].after, len(world.changes)
    when = f"after step {first:,}" if count == 1 else f"{count} times from step {first:,}"
    sign = palette.pen("explore", look="bold")(CHANGE_SIGN)
    return [sign, palette.text(f" These walls change {when}. The routes are for the first map.")]
