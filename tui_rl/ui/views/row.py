"""A row of states with one action each, such as a random walk: bars against the true values."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from textual.geometry import Region

from tui_rl.paint.lines import Line, text_width
from tui_rl.paint.palette import Palette
from tui_rl.text import squeezed
from tui_rl.ui.views.bars import AXIS_WIDTH, Bars, bar_area, bar_colour, extremes
from tui_rl.ui.views.base import View, visible
from tui_rl.ui.views.canvas import Canvas, cut_middle, first_that_fits
from tui_rl.ui.views.patches import draw_patch, number, patch_ground, reward_text, signs_of
from tui_rl.ui.views.scene import PLAIN, Mark, Scene
from tui_rl.world.model import World

_END_WIDTH = 4
_WIDEST_SLOT = 20
_NARROWEST_NUMBER = 5


class End(NamedTuple):
    state: int
    reward: float  # for the step into it from the state beside it


class Row(NamedTuple):
    left: End | None
    states: tuple[int, ...]
    right: End | None


@lru_cache(maxsize=8)
def row_of(world: World) -> Row:
    """Puts the states in the order of their numbers, between the ends that they lead to."""
    table, states = world.transitions, np.flatnonzero(world.stands).tolist()

    def ends_beside(state: int) -> list[End]:
        landing, reward, chance = (
            column[:, state, 0] for column in (table.landing, table.reward, table.chance)
        )
        found = []
        for end in np.unique(landing[(chance > 0) & world.is_end[landing]]).tolist():
            found.append(End(end, float(np.average(reward, weights=chance * (landing == end)))))
        return found

    left, right = ends_beside(states[0]), ends_beside(states[-1])
    return Row(left[0] if left else None, tuple(states), right[-1] if right else None)


def row_order(world: World) -> list[int]:
    left, states, right = row_of(world)
    order = list(states)
    if left:
        order.insert(0, left.state)
    if right:
        order.append(right.state)
    return order


class RowView(View):
    def __init__(self, world: World, width: int, height: int, focus: int) -> None:
        self.world, self.width, self.height = world, width, height
        self.row = row_of(world)
        left, states, right = self.row
        self.has_axis = width >= len(states) + AXIS_WIDTH + _END_WIDTH or width >= 34
        margins = AXIS_WIDTH + _END_WIDTH if self.has_axis else 0
        self.slot_width = min(max(1, (width - margins) // len(states)), _WIDEST_SLOT)
        if focus in states:
            place = states.index(focus)
        else:
            place = 0 if left and focus == left.state else len(states) - 1
        shown = visible(len(states), (width - margins) // self.slot_width, place)
        self.states = states[shown.start : shown.stop]
        self.x = (width - margins - len(shown) * self.slot_width) // 2
        if self.has_axis:
            self.x += AXIS_WIDTH
        self.right = self.x + len(shown) * self.slot_width

        # Under the names come the estimates and the true values, or else the agent and the ends.
        self.has_numbers = self.slot_width >= _NARROWEST_NUMBER and self.has_axis
        patch_height = 3 if height >= 24 and self.slot_width >= 4 else 1
        self.names_y = height - patch_height - (2 if self.has_numbers or not self.has_axis else 1)
        self.slots = [
            Region(self.x + index * self.slot_width, self.names_y, self.slot_width, patch_height)
            for index in range(len(shown))
        ]
        if self.has_axis:
            areas = [
                Region(x, self.names_y, _END_WIDTH, patch_height)
                for x in (self.x - AXIS_WIDTH, self.right)
            ]
        else:
            areas = [Region(x, height - 1, 5, 1) for x in (self.x, self.right - 5)]
        is_in_view = (shown.start == 0, shown.stop == len(states))
        self.ends = [
            (end, area)
            for end, area, is_shown in zip((left, right), areas, is_in_view, strict=True)
            if end and is_shown
        ]
        self.cut_ends = [
            area for area, is_shown in zip(areas, is_in_view, strict=True) if not is_shown
        ]

    def state_at(self, x: int, y: int) -> int | None:
        for end, area in self.ends:
            if area.contains(x, y):
                return end.state
        if self.x <= x < self.right and 0 <= y < self.height:
            return self.states[(x - self.x) // self.slot_width]
        return None

    def draw(self, palette: Palette, scene: Scene) -> list[Line]:
        canvas = Canvas(palette, self.width, self.height)
        if self.names_y >= 3 and scene.shows_values:
            self._draw_bars(canvas, scene)
        self._draw_states(canvas, scene)
        if scene.focus in self.states:
            self._name_focus(canvas, scene.focus)
        if self.has_numbers and scene.numbers:
            self._draw_numbers(canvas, scene)
        for end, area in self.ends:
            ground = palette.tint(_reward_colour(end.reward))
            text = first_that_fits(area.width, reward_text(end.reward))
            mark = scene.marks.get(end.state, PLAIN)
            draw_patch(canvas, area, ground, mark, text or squeezed(end.reward, area.width))
        for area in self.cut_ends:
            canvas.centre(area, 0, "…", palette.dim)
        return canvas.lines()

    def _draw_bars(self, canvas: Canvas, scene: Scene) -> None:
        palette, everywhere = canvas.palette, list(self.row.states)
        limits = [end.reward for end in (self.row.left, self.row.right) if end]
        if scene.counts is None and scene.errors is None:
            limits += scene.span  # the lanes of a race share it, and so they share an axis
        exact = np.zeros(0) if scene.exact is None else scene.exact[everywhere]
        top = 2 if self.height >= 18 else 1
        rows = self.names_y - top
        bars = Bars(canvas, top, rows, *extremes(scene.q[everywhere, 0], exact, limits))
        bars.zero_line(self.x, self.right - self.x)
        if self.has_axis:
            bars.axis(self.x - AXIS_WIDTH)
        centres = []
        for state, slot in zip(self.states, self.slots, strict=True):
            x, width = bar_area(slot)
            colour = _marked_colour(palette, scene.marks.get(state, PLAIN))
            bars.bar(x, width, float(scene.q[state, 0]), colour)
            centres.append(x + width / 2)

        # The layer of exact values puts those in the bars, which are then no estimates.
        is_exact = len(exact) > 0 and np.allclose(scene.q[everywhere, 0], exact)
        name = " true value" if is_exact else " estimate"
        key = [("■", palette.pen(bar_colour(palette))), (name, palette.dim)]
        if scene.exact is not None and not is_exact:
            bars.line(centres, scene.exact[list(self.states)].tolist(), "text")
            words = " true value" if self.width >= 28 else " true"
            key += [("  ⠒⠒", palette.bold), (words, palette.dim)]
        x = max(0, (self.width - sum(len(text) for text, _ in key)) // 2)
        for text, pen in key:
            x = canvas.write(x, 0, text, pen)

    def _draw_states(self, canvas: Canvas, scene: Scene) -> None:
        palette = canvas.palette
        grounds = scene.grounds(palette, np.array(self.states))
        for state, slot, ground in zip(self.states, self.slots, grounds, strict=True):
            x, width = bar_area(slot) if self.slot_width >= 4 else (slot.x, slot.width)
            area, mark = slot._replace(x=x, width=width), scene.marks.get(state, PLAIN)
            name = self.world.label(state)
            if text_width(name) > width and width < 3:
                name = "·"  # the first letter alone could be another state's name
            if not self.has_numbers:  # the glyph goes under the name, which then stays in view
                below = area._replace(y=area.bottom)
                sign = first_that_fits(width, signs_of(mark), mark.glyph)
                if not sign and mark.cursor:
                    sign = "^"
                canvas.centre(below, 0, sign, palette.pen(mark.tint or "accent", look="bold"))
                mark = mark._replace(glyph="", before="", after="")
            draw_patch(canvas, area, patch_ground(ground), mark, name)

    def _name_focus(self, canvas: Canvas, focus: int) -> None:
        """Where the names do not fit under the bars, the state in focus is still named."""
        slot, name = self.slots[self.states.index(focus)], self.world.label(focus)
        if text_width(name) > slot.width and slot.width < 3:
            name = cut_middle(name, self.width // 2 - 3)
            is_on_left = slot.x < self.width // 2
            x = slot.right + 1 if is_on_left else slot.x - 1 - text_width(name)
            canvas.write(x, slot.bottom, name, canvas.palette.bold)

    def _draw_numbers(self, canvas: Canvas, scene: Scene) -> None:
        palette, room = canvas.palette, self.slot_width - 1
        y = self.slots[0].bottom
        values = scene.state_numbers(np.array(self.states)).tolist()
        if scene.counts is not None:
            label = "n"
        elif scene.errors is not None:
            label = "err"
        else:
            label = "V"
        canvas.write(self.x - AXIS_WIDTH, y, label.rjust(4), palette.dim)
        if scene.exact is not None:
            canvas.write(self.x - AXIS_WIDTH, y + 1, "true", palette.dim)
        for state, slot, value in zip(self.states, self.slots, values, strict=True):
            area = slot._replace(y=y, width=self.slot_width - max(1, self.slot_width // 3) % 2)
            is_written = scene.marks.get(state, PLAIN).written is not None
            pen = palette.pen("text", look="bold underline") if is_written else palette.text
            text = number(value, room)
            if scene.counts is not None:
                text, pen = squeezed(int(scene.counts[state]), room), palette.text
            canvas.centre(area, 0, text, pen)
            if scene.exact is not None:
                canvas.centre(area, 1, number(float(scene.exact[state]), room), palette.dim)


def _reward_colour(reward: float) -> str:
    if reward == 0:
        return "dim"
    return "good" if reward > 0 else "warn"


def _marked_colour(palette: Palette, mark: Mark) -> str:
    colour = bar_colour(palette)
    if mark.cursor:
        return "accent"
    if not mark.tint or mark.tint == "trail":  # a walk's trail would soon cover every bar
        return colour
    if not palette.blends:
        return mark.tint
    return palette.mix(colour, mark.tint, round(min(mark.strength, 0.55), 2))
