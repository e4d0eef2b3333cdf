"""Turns a route on a grid into a line: the sides by which it enters and leaves each cell."""

from collections import defaultdict
from functools import lru_cache
from itertools import pairwise

from tui_rl.ui.views.scene import Mark
from tui_rl.world.grid import DOWN, GOAL, LEFT, OFFSETS, RIGHT, UP, GridWorld

_HEADS = "▲▼◀▶"
_OPPOSITE = {UP: DOWN, DOWN: UP, LEFT: RIGHT, RIGHT: LEFT}
_CORNERS = {1 << upright | 1 << level for upright in (UP, DOWN) for level in (LEFT, RIGHT)}
_LIKELY = 0.25  # the line leaves out the outcomes of a move that are rarer than this


@lru_cache(maxsize=64)
def path_line(
    world: GridWorld, cells: tuple[int, ...], greedy: bytes, colour: str
) -> dict[int, Mark]:
    """Returns the mark of each cell that the line crosses.

    `cells` are the routes', and `greedy` holds the best actions of each, as bits.
    """
    sides = defaultdict[int, int](int)
    heads = {}
    on_route = set(cells)
    for state, best in zip(cells, greedy, strict=True):
        if not world.stands[state]:
            continue
        best_actions = [action for action in range(4) if best >> action & 1]
        for action in best_actions:
            likely = _likely_landings(world, state, action)
            landings = {cell for cell in likely if cell in on_route or world.cells[cell] == GOAL}
            if not landings:
                continue
            heads[state] = _HEADS[action]
            for landing in landings:
                for here, there in pairwise(_places_between(world, state, action, landing)):
                    side = OFFSETS.index((there[0] - here[0], there[1] - here[1]))
                    sides[here[0] * world.width + here[1]] |= 1 << side
                    sides[there[0] * world.width + there[1]] |= 1 << _OPPOSITE[side]
            break  # of tied actions, only the first that stays on the route is drawn
    if world.is_certain:  # the line itself then shows which way a corner goes
        heads = {state: head for state, head in heads.items() if sides[state] not in _CORNERS}
    return {
        state: Mark(path=colour, sides=sides[state], heading=heads.get(state, ""))
        for state in on_route | set(sides)
    }


def _likely_landings(world: GridWorld, state: int, action: int) -> set[int]:
    table, pair = world.transitions, (slice(None), state, action)
    return set(table.landing[pair][table.chance[pair] >= _LIKELY].tolist())


def _places_between(
    world: GridWorld, state: int, action: int, landing: int
) -> list[tuple[int, int]]:
    """Goes first along the move, and then across it, as a wind carries the agent."""
    place, end = list(divmod(state, world.width)), divmod(landing, world.width)
    places = [(place[0], place[1])]
    for axis in (0, 1) if action in (UP, DOWN) else (1, 0):
        while place[axis] != end[axis]:
            place[axis] += 1 if end[axis] > place[axis] else -1
            places.append((place[0], place[1]))
    return places
