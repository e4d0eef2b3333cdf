"""A small world whose states lie in one line: arrows above, and the actions' values as bars."""

import numpy as np
from textual.geometry import Region

from tui_rl.paint.lines import Line, text_width
from tui_rl.paint.palette import Palette
from tui_rl.paint.scale import axis_number
from tui_rl.text import squeezed
from tui_rl.ui.views.bars import AXIS_WIDTH, Bars, bar_area, bar_colour, extremes
from tui_rl.ui.views.base import View
from tui_rl.ui.views.canvas import Canvas, cut, first_that_fits
from tui_rl.ui.views.links import Chain, outcomes_of
from tui_rl.ui.views.patches import draw_patch, number, patch_ground, reward_text
from tui_rl.ui.views.scene import PLAIN, Scene
from tui_rl.world.model import World

_LEAST_HEIGHT = 8
_NARROWEST_NUMBER = 5
_WIDEST_SLOT = 12


class ChainView(View):
    @staticmethod
    def fits(world: World, width: int, height: int) -> bool:
        counts = [len(actions) for actions in outcomes_of(world) if actions]
        has_room_for_bars = sum(max(count, 7) + 1 for count in counts) - 1 <= width
        return has_room_for_bars and 5 * world.state_count - 2 <= width and height >= _LEAST_HEIGHT

    def __init__(self, world: World, chain: Chain, width: int, height: int) -> None:
        self.world, self.chain, self.width, self.height = world, chain, width, height
        is_tall = height >= 22
        self.nodes = self._place_nodes(3 if is_tall else 1)
        self.has_axis = width >= 50
        if is_tall:
            top = 5
        elif height >= 14:
            top = 4
        else:
            top = 3
        self.charts = self._place_charts(top, height - top)

    def _place_nodes(self, height: int) -> dict[int, Region]:
        states = self.chain.states
        names = [text_width(self.world.label(state)) + 4 for state in states]
        arrows = len(states) - 1
        if sum(names) + 12 * arrows <= self.width:
            widths = [max(name, 2 * height + 1) for name in names]
        else:
            share = max(3, min(12, (self.width - 8 * arrows) // len(states)))
            end = 3 if self.width >= 8 * len(states) else 1
            widths = [
                min(name, share) if self.world.stands[state] else end
                for state, name in zip(states, names, strict=True)
            ]
        gap = min(24, (self.width - sum(widths)) // arrows)
        x = (self.width - sum(widths) - gap * arrows) // 2
        nodes = {}
        for state, width in zip(states, widths, strict=True):
            nodes[state] = Region(x, 1, width, height)
            x += width + gap
        return nodes

    def _place_charts(self, top: int, height: int) -> dict[int, Region]:
        """Each chart is widened in turn. Those with few actions get wider bars."""
        outcomes = outcomes_of(self.world)
        counts = {state: len(outcomes[state]) for state in self.chain.states if outcomes[state]}
        if self.has_axis:
            axis_width, gap = AXIS_WIDTH, 4
        else:
            axis_width = 0
            gap = 2 if self.width >= 30 else 1
        room = self.width - axis_width - gap * (len(counts) - 1)
        widths = dict(counts)

        def can_grow(state: int) -> bool:
            has_room = sum(widths.values()) + counts[state] <= room
            return has_room and widths[state] < counts[state] * _WIDEST_SLOT

        while growing := list(filter(can_grow, counts)):
            state = min(growing, key=lambda state: widths[state] / counts[state] ** 0.45)
            widths[state] += counts[state]
        x = axis_width + (room - sum(widths.values())) // 2
        charts = {}
        for state, width in widths.items():
            charts[state] = Region(x, top, width, height)
            x += width + gap
        return charts

    def state_at(self, x: int, y: int) -> int | None:
        for state, area in (*self.nodes.items(), *self.charts.items()):
            if area.contains(x, y):
                return state
        return None

    def draw(self, palette: Palette, scene: Scene) -> list[Line]:
        canvas = Canvas(palette, self.width, self.height)
        states = np.arange(self.world.state_count)
        greedy, values = scene.greedy(states), scene.action_numbers(states)
        self._draw_arrows(canvas, greedy.tolist())
        grounds = scene.grounds(palette, states)
        for state, area in self.nodes.items():
            name = self.world.label(state)
            if self.world.is_end[state]:
                name = first_that_fits(area.width, name, "end", "■")
            ground = patch_ground(grounds[state])
            draw_patch(canvas, area, ground, scene.marks.get(state, PLAIN), name)
        if not scene.shows_values:
            return canvas.lines()

        # Noise sets the least size of the axis, so that it holds still and lanes can be compared.
        noise = [link.outcome.deviation * 0.3 for link in self.chain.links]
        low, high = extremes(values[self.world.stands], noise, np.negative(noise))
        if low < 0 < high:
            low, high = min(low, -high), max(high, -low)
        first = next(iter(self.charts.values()))
        bars = Bars(canvas, first.y + 1, first.height - 3, low, high)
        if self.has_axis:
            bars.axis(first.x - AXIS_WIDTH)
        for state, area in self.charts.items():
            count = len(self.world.action_names(state))
            state_values = values[state, :count].tolist()
            self._draw_chart(bars, scene, state, area, state_values, greedy[state].tolist())
        return canvas.lines()

    def _draw_arrows(self, canvas: Canvas, greedy: list[list[bool]]) -> None:
        palette, states = canvas.palette, self.chain.states
        for left, right, link in zip(states, states[1:], self.chain.links, strict=False):
            start, stop = self.nodes[left].right, self.nodes[right].x
            y = 1 + self.nodes[left].height // 2
            is_greedy = any(greedy[link.origin][action] for action in link.actions)
            shaft = ("━" if is_greedy else "─") * (stop - start - 1)
            arrow = shaft + "▶" if link.origin == left else "◀" + shaft
            canvas.write(start, y, arrow, palette.key if is_greedy else palette.faint)

            # On a single row of states, the words may reach over the states on both sides.
            reach = int(self.nodes[left].height == 1)
            area = Region(start - reach, y, stop - start + 2 * reach, 1)
            count = len(link.actions)
            name = self.world.action_names(link.origin)[link.actions[0]]
            if count > 1:
                name = first_that_fits(area.width, f"{count} actions", f"×{count}")
            canvas.centre(area, -1, name, palette.text if is_greedy else palette.dim)
            reward = reward_text(link.outcome.reward, link.outcome.deviation)
            wordings = (f"reward {reward}" if self.has_axis else reward, reward)
            shortest = reward.replace("0.", ".", 1) if abs(link.outcome.reward) < 1 else reward
            canvas.centre(area, 1, first_that_fits(area.width, *wordings, shortest), palette.dim)

    def _direction(self, state: int, action: int) -> str:
        (outcome,) = outcomes_of(self.world)[state][action]
        return "←" if self.nodes[outcome.landing].x < self.nodes[state].x else "→"

    def _draw_chart(
        self,
        bars: Bars,
        scene: Scene,
        state: int,
        area: Region,
        values: list[float],
        greedy: list[bool],
    ) -> None:
        canvas, palette = bars.canvas, bars.canvas.palette
        names, slot_width = self.world.action_signs(state), area.width // len(values)
        written = scene.marks.get(state, PLAIN).written
        has_numbers = slot_width >= _NARROWEST_NUMBER
        bars.zero_line(area.x, area.width)
        for action, value in enumerate(values):
            slot = Region(area.x + action * slot_width, area.bottom - 2, slot_width, 2)
            colour = "accent" if greedy[action] else bar_colour(palette)
            bars.bar(*bar_area(slot), value, colour)
            pen = palette.key if greedy[action] else palette.dim
            look = "bold underline" if action == written else ""
            value_pen = palette.pen("accent" if greedy[action] else "text", look=look)
            if has_numbers:
                is_only_best = greedy[action] and sum(greedy) == 1
                marked = f"▸{names[action]}" if is_only_best else names[action]
                canvas.centre(slot, 0, first_that_fits(slot_width, marked) or names[action], pen)
                if scene.numbers:
                    canvas.centre(slot, 1, number(value, slot_width - 1), value_pen)
            elif len(values) <= 2:
                text = number(value, 5) if scene.numbers else ""
                y = area.bottom - 2 + action
                name = first_that_fits(area.width - 6, names[action])
                canvas.write(area.x, y, name or self._direction(state, action), pen)
                canvas.write(area.right - len(text), y, text, value_pen)
        self._draw_heading_and_mean(bars, scene, state, area, values, has_numbers)

    def _draw_heading_and_mean(
        self,
        bars: Bars,
        scene: Scene,
        state: int,
        area: Region,
        values: list[float],
        has_numbers: bool,
    ) -> None:
        canvas, palette = bars.canvas, bars.canvas.palette
        heading = f"in {self.world.label(state)}"
        if scene.counts is not None:
            heading += f" ×{squeezed(int(scene.counts[state]), 4)}"
        x = canvas.write(area.x, area.y, cut(heading, area.width), palette.bold)
        if not self.has_axis and bars.above * 2 == bars.rows and len(values) > 2:
            scale = first_that_fits(area.right - x - 1, f"±{axis_number(bars.highest)}")
            canvas.write(x + 1, area.y, scale, palette.faint)
        if len(values) <= 2:
            return
        mean = sum(values) / len(values)
        bars.line([area.x + 0.5, area.right - 0.75], [mean, mean], "text")
        highest, average = f"max {number(max(values), 5)}", f"mean {number(mean, 5)}"
        average = first_that_fits(area.width, f"⠒⠒ {average}", average)
        if not scene.numbers:
            return
        if not has_numbers:
            canvas.centre(area, area.height - 2, first_that_fits(area.width, highest), palette.key)
            canvas.centre(area, area.height - 1, average, palette.text)
        elif x + len(highest + average) + 6 <= area.right:
            x = canvas.write(x + 3, area.y, highest, palette.key)
            canvas.write(x + 3, area.y, average, palette.text)
