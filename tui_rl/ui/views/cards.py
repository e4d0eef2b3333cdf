"""A small world of any shape: under each state, its actions with arrows to where they lead."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from textual.geometry import Region

from tui_rl.paint.lines import Line, text_width
from tui_rl.paint.palette import Palette
from tui_rl.text import percent, squeezed
from tui_rl.ui.views.base import View
from tui_rl.ui.views.canvas import Canvas, cut
from tui_rl.ui.views.links import ActionOutcome, outcomes_of
from tui_rl.ui.views.patches import draw_patch, number, patch_ground, reward_text
from tui_rl.ui.views.scene import PLAIN, Scene
from tui_rl.world.model import World

_VALUE_WIDTH = 6
_WIDEST = 72
_LEAST_WIDTH_FOR_ARROWS = 30


class CardLine(NamedTuple):
    """One line: a state's name if it has no action, or else one outcome of an action."""

    state: int
    action: int | None = None
    outcome: ActionOutcome | None = None
    is_first: bool = True


@lru_cache(maxsize=16)
def _entries(world: World, has_arrows: bool, is_spaced: bool) -> list[CardLine | None]:
    entries: list[CardLine | None] = []
    for state, actions in enumerate(outcomes_of(world)):
        if is_spaced and state > 0:
            entries.append(None)  # a blank line
        entries.append(CardLine(state))
        for action, outcomes in enumerate(actions):
            if has_arrows:
                for index, outcome in enumerate(outcomes):
                    entries.append(CardLine(state, action, outcome, is_first=index == 0))
            else:
                entries.append(CardLine(state, action))
    return entries


class CardsView(View):
    def __init__(self, world: World, width: int, height: int, focus: int) -> None:
        self.world, self.width, self.height = world, width, height
        has_arrows = width >= _LEAST_WIDTH_FOR_ARROWS
        entries = _entries(world, has_arrows, is_spaced=True)
        if len(entries) > height:
            entries = _entries(world, has_arrows, is_spaced=False)
        room = height
        if len(entries) > height:  # a last line says that there is more
            room -= 1
        first = max(0, min(entries.index(CardLine(focus)), len(entries) - room))
        self.shown = range(first, min(first + room, len(entries)))
        self.entries = entries[self.shown.start : self.shown.stop]
        self.total = len(entries)
        inner = min(width, _WIDEST)
        top = (room - len(self.entries)) // 2
        self.area = Region((width - inner) // 2, top, inner, len(self.entries))
        names = (name for state in range(world.state_count) for name in world.action_names(state))
        most = inner // 4 if has_arrows else inner - _VALUE_WIDTH - 3
        self.name_width = min(max(map(text_width, names)), most)

    def state_at(self, x: int, y: int) -> int | None:
        entry = self.entries[y - self.area.y] if self.area.contains(x, y) else None
        return entry.state if entry else None

    def draw(self, palette: Palette, scene: Scene) -> list[Line]:
        canvas, world = Canvas(palette, self.width, self.height), self.world
        states = np.arange(world.state_count)
        grounds, greedy = scene.grounds(palette, states), scene.greedy(states)
        values = scene.action_numbers(states)
        for y, entry in enumerate(self.entries, self.area.y):
            if not entry:
                continue
            state, action, outcome, is_first = entry
            mark = scene.marks.get(state, PLAIN)
            if action is None:
                name = world.label(state)
                if world.is_end[state]:
                    name += " ■"
                elif scene.counts is not None:
                    name += f" ×{squeezed(int(scene.counts[state]), 5)}"
                ground = patch_ground(grounds[state])
                name = cut(name, self.area.width - 4)
                draw_patch(canvas, self.area._replace(y=y, height=1), ground, mark, name)
                continue
            is_greedy = bool(greedy[state, action])
            pen = palette.key if is_greedy else palette.dim
            x = self.area.x + self.name_width + 3
            if is_first:
                name = cut(world.action_names(state)[action], self.name_width)
                canvas.write(self.area.x, y, ("▸ " if is_greedy else "  ") + name, pen)
            if is_first and scene.numbers:
                text = number(float(values[state, action]), _VALUE_WIDTH)
                look = "bold underline" if action == mark.written else ""
                canvas.write(x + _VALUE_WIDTH - len(text), y, text, palette.pen("text", look=look))
            if outcome:
                self._draw_arrow(canvas, x + _VALUE_WIDTH + 1, y, outcome, is_greedy)
        if len(self.entries) < self.total:
            up = "↑ " if self.shown.start > 0 else ""
            down = "↓ " if self.shown.stop < self.total else ""
            note = f"{up}{down}more"
            canvas.centre(self.area, self.area.height, note, palette.faint)
        return canvas.lines()

    def _draw_arrow(
        self, canvas: Canvas, x: int, y: int, outcome: ActionOutcome, is_greedy: bool
    ) -> None:
        palette, room = canvas.palette, self.area.right - x
        pen, shaft = (palette.accent, "━") if is_greedy else (palette.faint, "─")
        label = reward_text(outcome.reward, outcome.deviation)
        if room >= 40:
            label = f" reward {label} "
        chance = f" {percent(outcome.chance)}" if outcome.chance < 1 else ""
        x = canvas.write(x, y, shaft, pen)
        x = canvas.write(x, y, label, palette.dim)
        x = canvas.write(x, y, shaft * max(0, room // 2 - 4 - len(label)) + "▶ ", pen)
        name = cut(self.world.label(outcome.landing), self.area.right - x - len(chance))
        x = canvas.write(x, y, name, palette.text)
        canvas.write(x, y, chance, palette.dim)
