"""Any world, as a list of its states in columns, which scrolls to keep one state in view."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from textual.geometry import Region

from tui_rl.paint.lines import Line, text_width
from tui_rl.paint.palette import Palette
from tui_rl.text import squeezed
from tui_rl.ui.views.base import View, visible
from tui_rl.ui.views.canvas import Canvas, cut, cut_middle, first_that_fits
from tui_rl.ui.views.patches import draw_cursor, greedy_text, look_for, number, signs_of
from tui_rl.ui.views.scene import PLAIN, Scene
from tui_rl.world.model import World

_VALUE_WIDTH = 6
_MOST_ENTRIES = 160  # more could not be read, nor drawn within a frame


class Names(NamedTuple):
    state_width: int
    action_width: int  # 0 if no state has a choice
    shared: tuple[str, ...]  # the actions, if every state has the same ones


@lru_cache(maxsize=8)
def _names(world: World) -> Names:
    states = max(text_width(world.label(state)) for state in range(world.state_count))
    kinds = set(map(world.action_signs, np.flatnonzero(world.stands).tolist()))
    if world.action_count == 1:
        return Names(max(states, 3), 0, ())
    actions = max(text_width(name) for names in kinds for name in names)
    return Names(max(states, 3), max(actions, 4), kinds.pop() if len(kinds) == 1 else ())


@lru_cache(maxsize=8)
def _ends(world: World) -> frozenset[int]:
    """Finds the states in which an episode can end. Others without actions are never reached."""
    table = world.transitions
    is_ending = table.terminated & (table.chance > 0) & world.stands[:, None]
    return frozenset(table.landing[is_ending].tolist())


class ListView(View):
    """An entry is the mark's glyph, the name, the greedy action, and one value or all of them."""

    def __init__(self, world: World, width: int, height: int, focus: int) -> None:
        self.world, self.width, self.height = world, width, height
        count, names = world.state_count, _names(world)
        self.name_width, self.action_width = names.state_width, names.action_width
        while self._entry_width(1) > width and self.name_width > 1:
            if self.name_width > 2 * self.action_width or self.action_width <= 3:
                self.name_width -= 1
            else:
                self.action_width -= 1

        def columns_for(values: int) -> int:
            return (width + 1) // (self._entry_width(values) + 1)

        # Every action's value is shown if that costs no state its place.
        rows = max(1, height - 1)
        needed = min(math.ceil(count / rows), columns_for(1))
        self.actions = names.shared if columns_for(len(names.shared)) >= max(1, needed) else ()
        columns = max(1, needed)
        if count > columns * rows:
            rows = max(1, rows - 1)  # the last line says which states these are
            columns = min(columns, max(1, _MOST_ENTRIES // rows))
        self.states = visible(count, columns * rows, focus)
        self.rows = math.ceil(len(self.states) / columns)
        self.entry_height = 3 if 3 * self.rows <= rows else 1
        least = self._entry_width(len(self.actions) or 1)
        self.column_width = min((width + 1) // columns, least + 25)
        self.name_width += max(0, self.column_width - 1 - least)
        top = 1 + (rows - self.rows * self.entry_height) // 2
        list_width = columns * self.column_width
        self.area = Region(
            (width + 1 - list_width) // 2, top, list_width, self.rows * self.entry_height
        )

    @property
    def _action_room(self) -> int:
        """The greedy action takes a space before it too, unless no state has a choice."""
        return self.action_width + 1 if self.action_width else 0

    def _entry_width(self, values: int) -> int:
        return 3 + self.name_width + self._action_room + values * (_VALUE_WIDTH + 1) + 1

    def _entry(self, index: int) -> Region:
        column, row = divmod(index, self.rows)
        x, y = self.area.x + column * self.column_width, self.area.y + row * self.entry_height
        return Region(x, y, self.column_width - 1, self.entry_height)

    def state_at(self, x: int, y: int) -> int | None:
        if not self.area.contains(x, y):
            return None
        index = (x - self.area.x) // self.column_width * self.rows + (
            y - self.area.y
        ) // self.entry_height
        return self.states[index] if index < len(self.states) else None

    def draw(self, palette: Palette, scene: Scene) -> list[Line]:
        canvas, world = Canvas(palette, self.width, self.height), self.world
        states = np.array(self.states)
        grounds, greedy = scene.grounds(palette, states), scene.greedy(states).tolist()
        figures = self._figures(scene)
        self._draw_headings(canvas, scene)
        for index, state in enumerate(self.states):
            area = self._entry(index)
            mark = scene.marks.get(state, PLAIN)
            look = look_for(palette, grounds[index], mark)
            is_known = any(greedy[index])
            canvas.fill(area, look.best)
            y = area.y + self.entry_height // 2
            signs = first_that_fits(2, signs_of(mark), mark.glyph + mark.after, mark.glyph)
            canvas.write(area.x + 1, y, signs, look.glyph)
            name = cut_middle(world.label(state), self.name_width)
            canvas.write(area.x + 3, y, name, look.best if is_known else look.rest)
            x = area.x + 3 + self.name_width
            if not world.stands[state]:
                canvas.write(x + 1, y, "end" if state in _ends(world) else "unused", look.rest)
            elif self.action_width:
                action = greedy_text(world.action_signs(state), greedy[index], self.action_width)
                canvas.write(x + 1, y, action, look.glyph if is_known else look.rest)
            x += self._action_room
            for column, text in enumerate(figures[index] if is_known else ()):
                x += _VALUE_WIDTH + 1
                is_only = len(figures[index]) == 1
                pen = look.best if is_only or greedy[index][column] else look.rest
                if mark.written is not None and (is_only or column == mark.written):
                    pen = look.written
                canvas.write(x - len(text), y, text, pen)
            if mark.cursor:
                draw_cursor(canvas, area, look)
        if len(self.states) < world.state_count:
            share = f"{len(self.states):,} of {world.state_count:,}"
            above, below = self.states.start, world.state_count - self.states.stop
            note = first_that_fits(
                self.width, f"{share} states · ↑ {above:,} · ↓ {below:,}", f"{share} states", share
            )
            canvas.centre(Region(0, self.height - 1, self.width, 1), 0, note, palette.faint)
        return canvas.lines()

    def _figures(self, scene: Scene) -> list[list[str]]:
        states = np.array(self.states)
        if scene.counts is not None:
            return [[squeezed(count, _VALUE_WIDTH)] for count in scene.counts[states].tolist()]
        if not scene.numbers:
            return [[] for _ in states]
        values = scene.action_numbers(states) if self.actions else scene.state_numbers(states)
        rows = values.reshape(len(states), -1).tolist()
        return [[_written(value) for value in row] for row in rows]

    def _value_headings(self, scene: Scene) -> tuple[str, ...]:
        if scene.counts is not None:
            return ("visits",)
        if self.actions:
            return self.actions
        if scene.errors is not None:
            return ("error",)
        return ("max Q",) if self.action_width else ("V",)

    def _draw_headings(self, canvas: Canvas, scene: Scene) -> None:
        pen, y = canvas.palette.dim, self.area.y - 1
        overhang = 2 if self.name_width < len("state") else 0
        for index in range(0, len(self.states), self.rows):
            x = self._entry(index).x + 3 + self.name_width
            canvas.write(x - self.name_width - overhang, y, "state", pen)
            canvas.write(x + 1, y, first_that_fits(self.action_width, "greedy", "best"), pen)
            x += self._action_room
            for heading in self._value_headings(scene):
                x += _VALUE_WIDTH + 1
                text = cut(heading, _VALUE_WIDTH)
                canvas.write(x - text_width(text), y, text, pen)


@lru_cache(maxsize=4096)
def _written(value: float) -> str:
    return number(value, _VALUE_WIDTH)
