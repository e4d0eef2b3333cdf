"""The editor's brushes, and the rest of the world's settings."""

from tui_rl.paint.lines import Panel, joined
from tui_rl.paint.palette import Palette
from tui_rl.text import sentence, setting, short
from tui_rl.ui.panes.bars import Bar
from tui_rl.ui.panes.cells import PLAIN, draw_cell
from tui_rl.world.model import CLIFF, FLOOR, GOAL, HOLE, KINDS, START, WALL, World

BRUSHES = {FLOOR: "f", START: "s", GOAL: "g", CLIFF: "c", WALL: "x", HOLE: "o"}
_ADVICE = "A letter paints at the cursor. The mouse paints with the underlined brush."


def brushes(ink: Palette, chosen: str) -> Bar:
    bar = Bar([], [])
    for kind, key in BRUSHES.items():
        (swatch,) = draw_cell(ink, (3, 1), kind, ink.shade(8), 0, None, PLAIN)
        name = ink.pen("text", look="bold underline") if kind == chosen else ink.dim
        label = [ink.key(f"{key} "), *swatch, ink.text(" "), name(KINDS[kind]), ink.text("  ")]
        bar.add(label, f"brush('{kind}')")
    return bar


def panel(ink: Palette, world: World, brushes: Bar, cursor: int, problem: str) -> Panel:
    facts = {
        "rewards": world.reward_key,
        "wind": world.wind.sign,
        "slip": short(world.slip, 2),
        "γ": setting(world.defaults.gamma),
    }
    listed = ([ink.dim(f"{name} "), ink.text(text)] for name, text in facts.items())
    last = ink.warn(sentence(problem)) if problem else ink.dim(_ADVICE)
    lines = [brushes.line[:-1], [], joined(ink.text("  "), listed), [last]]
    corner = [ink.dim(f"cell {world.label(cursor)}")]
    return Panel([[ink.text(" "), *line] for line in lines], [ink.bold("Brushes")], corner)
