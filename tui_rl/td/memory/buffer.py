"""A list with a fixed capacity. Checkpoints copy only the part that is in use."""

from typing import NamedTuple

import numpy as np

from tui_rl.arrays import Array
from tui_rl.td.records import Record


class Span(Record):
    first: int
    end: int


class Buffer(NamedTuple):
    items: Array
    span: Span  # items[first:end] are in use


def new_buffer(record: type[Record], capacity: int) -> Buffer:
    return Buffer(np.empty(capacity, record.dtype), Span.one())
