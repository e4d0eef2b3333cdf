"""Where the watch screen's panes go, at any size."""

from typing import NamedTuple

from textual.geometry import Region

from tui_rl.ui.panes.grid import cell_size
from tui_rl.world.model import World

VALUES_HEIGHT = 7


class WatchLayout(NamedTuple):
    grid: Region
    values: Region
    cell: Region | None  # with no room for it, the cell takes the place of the values when asked
    rewards: Region
    update: Region

    @classmethod
    def of(cls, body: Region, world: World) -> "WatchLayout":
        update_height = 8 if body.height < 26 else 10 if body.height < 51 else 12
        top, update = body.split_horizontal(-update_height)
        least_side = 42 if body.width < 130 else 48
        across, _ = cell_size(world, body.width - least_side - 2, top.height - 2)
        wanted = max(world.width * across + 8, body.width * 2 // 5)
        grid, side = top.split_vertical(max(38, min(wanted, body.width - least_side)))
        values, rest = side.split_horizontal(VALUES_HEIGHT)
        if rest.height < VALUES_HEIGHT + 15:
            return cls(grid, values, None, rest, update)
        return cls(grid, values, *rest.split_horizontal(VALUES_HEIGHT), update)


def inside(region: Region) -> tuple[int, int]:
    """The room within a frame."""
    return region.width - 2, region.height - 2
