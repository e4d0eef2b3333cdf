"""Where the panes of the watch screen and of the race go, at any size."""

from functools import lru_cache
from typing import NamedTuple

from textual.geometry import Region

from tui_rl.ui.views.grid import cell_size, labelled_cell_size, labelled_size
from tui_rl.world.grid import GridWorld
from tui_rl.world.model import World

VALUES_HEIGHT = 7  # for four actions
LEAST_CHART = 10
NARROWEST_LANE = 16
_LEAST_REWARDS = 8
_UNDER_CAPTION = 21  # rows that the automatic show leaves on the smallest screen
_TALLEST_LANE_VIEW = 24
_MOST_SPARK_ROWS = 6


class WatchLayout(NamedTuple):
    grid: Region
    values: Region
    cell: Region | None  # with no room for it, the cell takes the place of the values when asked
    rewards: Region
    update: Region

    @property
    def history(self) -> Region:
        """A value's history takes the place of the chart, and of the values if they adjoin it."""
        both = self.values.union(self.rewards)
        return self.rewards if both.overlaps(self.grid) else both

    @classmethod
    @lru_cache(maxsize=8)
    def of(cls, body: Region, world: World) -> "WatchLayout":
        update_height = _update_height(body)
        top, update = body.split_horizontal(-update_height)
        least_side = 42 if body.width < 130 else 48
        if isinstance(world, GridWorld):
            cell = labelled_cell_size(world, body.width - least_side - 2, top.height - 2)
            if stacked := cls._stacked(body, world, update_height, least_side + 2, cell):
                return stacked
            map_width, map_height = labelled_size(world, cell)
            spare_rows = top.height - map_height - 3  # after its frame and the gap above its key
            needed = map_width + 2
            padded = min(needed + 4, body.width - least_side - 2)
            wanted = max(needed, padded, body.width * 2 // 5)
        else:
            wanted = body.width // 2 if world.view == "taxi" else body.width * 3 // 5
            spare_rows = 0
        grid, side = top.split_vertical(max(38, min(wanted, body.width - least_side)))
        if spare_rows >= VALUES_HEIGHT and grid.width >= 2 * least_side:
            grid, under = grid.split_horizontal(-VALUES_HEIGHT)
            values, cell_region = under.split_vertical(under.width // 2)
            return cls(grid, values, cell_region, side, update)
        rows = values_height(world, side.height - _LEAST_REWARDS)
        values, rest = side.split_horizontal(rows)
        if rest.height < rows + 15:
            return cls(grid, values, None, rest, update)
        cell_region, rewards = rest.split_horizontal(rows)
        return cls(grid, values, cell_region, rewards, update)

    @classmethod
    def _stacked(
        cls, body: Region, world: GridWorld, update_height: int, side: int, usual: tuple[int, int]
    ) -> "WatchLayout | None":
        """A wide map takes the whole width, if its cells are then much larger than `usual`."""
        room = body.height - VALUES_HEIGHT - (update_height - 1)
        if room - 2 < 2 * world.height:
            return None
        cell = labelled_cell_size(world, body.width - 2, room - 2)
        if cell[0] * cell[1] < 1.5 * usual[0] * usual[1]:
            return None
        grid, rest = body.split_horizontal(min(room, labelled_size(world, cell)[1] + 2))
        middle, update = rest.split_horizontal(max(VALUES_HEIGHT, rest.height - update_height))
        values, rewards = middle.split_vertical(side)
        if values.height < 2 * VALUES_HEIGHT:
            return cls(grid, values, None, rewards, update)
        values, cell_region = values.split_horizontal(VALUES_HEIGHT)
        return cls(grid, values, cell_region, rewards, update)


def _update_height(body: Region) -> int:
    if body.height == _UNDER_CAPTION:
        return 7  # so that a map of 12 rows still fits
    if body.height < 26:
        return 8
    return 10 if body.height < 51 else 12


class RaceLayout(NamedTuple):
    lanes: dict[int, Region]  # those that there is room for
    grid_rows: int
    spark_rows: int
    captions: bool  # a row for the greedy paths' lengths
    chart: Region | None

    @classmethod
    def above_board(
        cls,
        top: Region,
        world: World,
        count: int,
        chosen: int,
        wants_chart: bool,
        may_chart: bool = True,
    ) -> "RaceLayout":
        shown = min(count, top.width // NARROWEST_LANE)
        first = max(0, chosen - shown + 1)
        pitch = (top.width + 1) // shown  # a lane, and the gap after it
        is_roomy = top.height >= 29
        captions = top.height >= 17
        spark_rows = 0
        other_rows = 2  # A lane's rows other than its grid begin with its title and its note.
        if captions:
            spark_rows = 3 if is_roomy else 2  # the bars and their label
            other_rows += 1 + spark_rows
        chart_rows = LEAST_CHART if is_roomy and may_chart else 0
        grid_rows = _lane_view_height(world, pitch - 1, top.height - other_rows - chart_rows)
        row, chart = top.split_horizontal(grid_rows + other_rows)
        has_chart = may_chart and chart.height >= LEAST_CHART - 3
        if not has_chart:
            if wants_chart:
                return cls({}, grid_rows=0, spark_rows=0, captions=False, chart=top)
            row = top
            spark_rows = min(_MOST_SPARK_ROWS, spark_rows + chart.height)
        margin = (top.width + 1 - shown * pitch) // 2
        lanes = {
            first + column: Region(margin + column * pitch, row.y, pitch - 1, row.height)
            for column in range(shown)
        }
        return cls(lanes, grid_rows, spark_rows, captions, chart if has_chart else None)


def values_height(world: World, room: int) -> int:
    """A row for each action, up to ten. With little room, the pane still gets its usual height."""
    return min(3 + min(world.action_count, 10), max(room, VALUES_HEIGHT))


def _lane_view_height(world: World, width: int, room: int) -> int:
    if isinstance(world, GridWorld):
        _, cell_height = cell_size(world, width, room)
        wind_rows = 1 if world.wind.columns else 0
        return min(room, world.height * cell_height + wind_rows)
    return min(room, _TALLEST_LANE_VIEW, max(12, width * 2 // 3))


def inside(region: Region) -> tuple[int, int]:
    """The room within a frame."""
    return region.width - 2, region.height - 2
