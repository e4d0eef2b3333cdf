"""What a map whose walls change must satisfy."""

from tui_rl.errors import BadInput
from tui_rl.world.grid import GridWorld

MOST_CHANGES = 10
MOST_CELLS = 120_000  # in the first map and its changes together


def require_room(cells: int, changes: int) -> None:
    if changes > MOST_CHANGES:
        raise BadInput(f"a map has at most {MOST_CHANGES} changes.")
    if cells * (changes + 1) > MOST_CELLS:
        raise BadInput(f"a map and its changes have at most {MOST_CELLS:,} cells together.")


def changing_cells(world: GridWorld) -> dict[int, int]:
    """The states where a wall comes or goes, each with the step after which it first does."""
    first_changes: dict[int, int] = {}
    for after, rows in world.changes:
        for state, cell in enumerate("".join(rows)):
            if cell != world.cells[state]:
                first_changes.setdefault(state, after)
    return first_changes


def unreachable_goal(world: GridWorld, start: int, after: int) -> str:
    """The message for a start that is cut off from every goal."""
    when = f" after step {after:,}" if after else ""
    return f"no goal can be reached from the start {world.label(start)}{when}."
