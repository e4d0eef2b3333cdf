"""Gymnasium's Taxi: its streets, for the passenger and the destination of one state."""

from typing import NamedTuple

import numpy as np
from textual.geometry import Region

from tui_rl.paint.lines import Line
from tui_rl.paint.palette import Palette
from tui_rl.text import squeezed
from tui_rl.ui.views.base import View
from tui_rl.ui.views.canvas import Canvas, first_that_fits
from tui_rl.ui.views.cell_styles import Look
from tui_rl.ui.views.patches import (
    draw_cursor,
    greedy_text,
    look_for,
    number,
    patch_ground,
    signs_of,
)
from tui_rl.ui.views.scene import PLAIN, Mark, Scene
from tui_rl.world.grid import OFFSETS
from tui_rl.world.model import World
from tui_rl.world.taxi import EAST, IN_TAXI, SIDE, STANDS, STATE_SHAPE

PASSENGER, DESTINATION = "@", "★"
_SIGNS = "↓↑→←PD"
_WORDS = {"P": ("pick up", "pick", "P"), "D": ("drop off", "drop", "D")}
_STAND_COLOURS = {"R": "warn", "G": "good", "Y": "series4", "B": "accent"}


class Trip(NamedTuple):
    """The parts of a state."""

    row: int
    column: int
    passenger: int
    destination: int

    @classmethod
    def of(cls, state: int) -> "Trip":
        return cls(*map(int, np.unravel_index(state, STATE_SHAPE)))

    def state_with_taxi_at(self, row: int, column: int) -> int:
        _, _, passenger_places, destinations = STATE_SHAPE
        street = row * SIDE + column
        return (street * passenger_places + self.passenger) * destinations + self.destination


def street_beside(state: int, direction: int) -> int:
    trip = Trip.of(state)
    row_offset, column_offset = OFFSETS[direction]
    row, column = trip.row + row_offset, trip.column + column_offset
    if 0 <= row < SIDE and 0 <= column < SIDE:
        return trip.state_with_taxi_at(row, column)
    return state


class TaxiView(View):
    def __init__(self, world: World, width: int, height: int, focus: int) -> None:
        self.world, self.width, self.height = world, width, height
        self.trip = Trip.of(focus)
        self.cell_height = max(1, min((height - 1) // SIDE, 7))
        spare = height - SIDE * self.cell_height
        self.has_border = spare >= 3 and width >= 21
        border = 1 if self.has_border else 0
        streets = width - (SIDE - 1) - 2 * border  # walls take a column each
        self.cell_width = max(1, min(streets // SIDE, 2 * self.cell_height + 4))
        size = SIDE * (self.cell_width + 1) - 1, SIDE * self.cell_height
        spare -= 2 * border
        self.caption_rows = min(2, spare)
        top = (spare - self.caption_rows) // 2 + border
        self.area = Region((width - size[0]) // 2, top, *size)

    def _cell(self, row: int, column: int) -> Region:
        x, y = self.area.x + column * (self.cell_width + 1), self.area.y + row * self.cell_height
        return Region(x, y, self.cell_width, self.cell_height)

    def state_at(self, x: int, y: int) -> int | None:
        if not self.area.contains(x, y):
            return None
        row, column = (
            (y - self.area.y) // self.cell_height,
            (x - self.area.x) // (self.cell_width + 1),
        )
        return self.trip.state_with_taxi_at(row, column)

    def draw(self, palette: Palette, scene: Scene) -> list[Line]:
        canvas = Canvas(palette, self.width, self.height)
        places = [divmod(index, SIDE) for index in range(SIDE * SIDE)]
        states = np.array([self.trip.state_with_taxi_at(*place) for place in places])
        grounds, greedy = scene.grounds(palette, states), scene.greedy(states).tolist()
        values = scene.state_numbers(states).tolist()
        for index, state in enumerate(states.tolist()):
            cell, mark = self._cell(*places[index]), scene.marks.get(state, PLAIN)
            ground = patch_ground(grounds[index])
            look = look_for(palette, ground, mark)
            canvas.fill(cell, look.best)
            if cell.right < self.area.right:  # an empty column would look like a wall
                canvas.fill(cell._replace(x=cell.right, width=1), palette.pen("text", ground))
            room = min(6, self.cell_width - 1) if self.cell_width > 4 else self.cell_width
            figure = number(values[index], room) if scene.numbers else ""
            if scene.counts is not None:
                figure = squeezed(int(scene.counts[state]), room)
            self._draw_street(canvas, cell, look, mark, greedy[index], figure)
        self._draw_stands(canvas)
        self._draw_walls(canvas)
        self._draw_caption(canvas)
        return canvas.lines()

    def _draw_street(
        self, canvas: Canvas, cell: Region, look: Look, mark: Mark, greedy: list[bool], figure: str
    ) -> None:
        middle = (self.cell_height - 1) // 2
        # A stand takes the corners of the top row.
        top_row = Region(cell.x + 1, cell.y, max(1, self.cell_width - 2), 1)
        area = cell if middle else top_row
        room = area.width
        action = greedy_text(_SIGNS, greedy, min(3, room))
        wordings: tuple[str, ...] = _WORDS.get(action, (action,))
        if signs := signs_of(mark):
            wordings = (*(f"{signs} {text}" for text in wordings), signs + action, mark.glyph)
        has_stand = any(self._cell(*stand.place) == cell for stand in STANDS)
        if has_stand and not middle and action in _WORDS:
            room = max(1, room - 2)  # a word would run into the stand's letter and sign
        text = first_that_fits(room, *wordings) or action
        canvas.centre(area, middle, text, look.glyph if any(greedy) or signs else look.rest)
        if any(greedy) and self.cell_height > 1:
            pen = look.rest if mark.written is None else look.written
            canvas.centre(cell, middle + 1, figure, pen)
        if mark.cursor:
            draw_cursor(canvas, cell, look)

    def _draw_stands(self, canvas: Canvas) -> None:
        for index, stand in enumerate(STANDS):
            cell = self._cell(*stand.place)
            pen = canvas.palette.block("page", _STAND_COLOURS[stand.letter])
            sign = PASSENGER if index == self.trip.passenger else ""
            if index == self.trip.destination:
                sign = DESTINATION
            if self.cell_height >= 3:
                canvas.write(cell.x, cell.y, f" {stand.letter} {sign}".rstrip() + " ", pen)
            else:
                canvas.write(cell.x, cell.y, stand.letter, pen)
                if self.cell_width >= 3:
                    canvas.write(cell.right - 1, cell.y, sign, pen)

    def _draw_walls(self, canvas: Canvas) -> None:
        """A wall is where the world's own table lets no move to the east through."""
        pen, area, table = canvas.palette.pen("dim"), self.area, self.world.transitions
        if self.has_border:
            canvas.write(area.x - 1, area.y - 1, "┏" + "━" * area.width + "┓", pen)
            canvas.write(area.x - 1, area.bottom, "┗" + "━" * area.width + "┛", pen)
            for y in area.line_range:
                canvas.write(area.x - 1, y, "┃", pen)
                canvas.write(area.right, y, "┃", pen)
        carrying = Trip(0, 0, IN_TAXI, 0)  # such a state is never an end
        for row in range(SIDE):
            for column in range(SIDE - 1):
                here, east = (carrying.state_with_taxi_at(row, column + step) for step in (0, 1))
                reached = table.landing[:, here, EAST][table.chance[:, here, EAST] > 0]
                if east not in reached.tolist():
                    cell = self._cell(row, column)
                    for y in cell.line_range:
                        canvas.write(cell.right, y, "┃", canvas.palette.bold)

    def _draw_caption(self, canvas: Canvas) -> None:
        _, _, passenger, destination = self.trip
        goal = f"{STANDS[destination].letter} {DESTINATION}"
        place = "in the taxi" if passenger == IN_TAXI else f"at {STANDS[passenger].letter}"
        who = "passenger" if passenger == IN_TAXI else f"passenger {PASSENGER}"
        brief = place.replace("the ", "")
        wordings = [
            [f"The {who} is {place} and wants to go to {goal}."],
            [f"The {who} is {place}", f"and wants to go to {goal}."],
            [f"Passenger {place}, going to {goal}"],
            [f"Passenger {brief},", f"going to {goal}"],
            [f"{PASSENGER} {brief}, to {goal}"],
        ]
        if passenger == destination:
            wordings = [[f"The passenger has arrived at {goal}."], [f"Arrived at {goal}"]]
        below = Region(0, self.area.bottom + int(self.has_border), self.width, 2)
        for lines in wordings:
            if len(lines) <= self.caption_rows and max(map(len, lines)) <= self.width:
                for row, text in enumerate(lines):
                    canvas.centre(below, row, text, canvas.palette.text)
                return
