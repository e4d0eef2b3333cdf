"""The layout of Gymnasium's Taxi, which its table of transitions does not spell out."""

from typing import NamedTuple

SIDE = 5
STATE_SHAPE = (SIDE, SIDE, 5, 4)  # row, column, passenger, destination
IN_TAXI = 4  # the passenger's number, when that is not the number of a stand
SOUTH, NORTH, EAST, WEST, PICK_UP, DROP_OFF = range(6)


class Stand(NamedTuple):
    letter: str
    place: tuple[int, int]  # row, column


STANDS = (Stand("R", (0, 0)), Stand("G", (0, 4)), Stand("Y", (4, 0)), Stand("B", (4, 3)))
