"""All that one run remembers, laid out in one block of memory so that copying it is quick."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np

from tui_rl.arrays import Array
from tui_rl.td.algorithm import Algorithm
from tui_rl.td.learner import Learner, RunState
from tui_rl.td.log import Log
from tui_rl.td.loop import seed_run
from tui_rl.td.measuring import Measurements
from tui_rl.td.memory.buffer import Buffer
from tui_rl.td.packing import environment_of
from tui_rl.td.scores import BUCKETS, LATEST, Score, Scores, new_measurer
from tui_rl.td.settings import ONE_OVER_N, Settings
from tui_rl.world.model import World

T = TypeVar("T")
_SETTINGS = np.dtype((np.record, [(name, np.float64) for name in Settings._fields]))


class Parts(NamedTuple):
    current: RunState
    settings: Settings
    q: Array
    visits: Array
    update_counts: Array
    scores: Scores
    memory: Any


class _Slot(NamedTuple):
    """Where an array, or a single record, lies in the block."""

    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    offset: int


class _Items(NamedTuple):
    """A buffer's items, which are kept outside the block."""

    number: int
    capacity: int


class Storage:
    """A run's tables and records, which are views of one block, and its buffers.

    A frozen copy holds only the used part of each buffer, and must be thawed before it runs.
    """

    def __init__(self, world: World, layout: Any, block: Array, buffers: list[Array]) -> None:
        self.world = world
        self.block = block
        self._layout = layout  # the same tree as `parts`, with a _Slot or _Items for each array
        self._buffers = buffers

    @classmethod
    def new(
        cls,
        world: World,
        algorithm: Algorithm,
        settings: Settings,
        seed: int,
        buckets: int = BUCKETS,
        first_q: Array | None = None,
        measurer: Measurements | None = None,
    ) -> "Storage":
        q = starting_values(world, settings.initial) if first_q is None else first_q
        current = RunState.one()
        current.alpha, current.epsilon = settings.alpha, settings.epsilon
        current.episode_is_over = True  # so that the first step begins one
        with np.errstate(over="ignore"):
            seed_run(current, np.uint64(seed))
        # Updates are counted only for α = 1/n, and an algorithm may have two tables.
        counted_tables = 2 if settings.alpha == ONE_OVER_N else 0
        scores = Scores(
            buckets=Score.array(buckets),
            latest=Score.array(min(buckets, LATEST)),
            measurer=measurer or new_measurer(),
        )
        parts = Parts(
            current=current,
            settings=np.array([tuple(settings)], _SETTINGS)[0],
            q=q,
            visits=np.zeros(q.shape, np.int64),
            update_counts=np.zeros((counted_tables, *q.shape), np.int64),
            scores=scores,
            memory=algorithm.new_memory(q, world.max_steps),
        )
        layout, block, buffers = _packed(parts)
        return cls(world, layout, block, buffers)

    @cached_property
    def parts(self) -> Parts:
        return _mapped(self._layout, self._view)

    @cached_property
    def current(self) -> RunState:
        return self._view(self._layout.current)

    @property
    def size(self) -> int:
        return self.block.nbytes + sum(items.nbytes for items in self._buffers)

    def learner(self, log: Log | None = None) -> Learner:
        current, settings, q, visits, update_counts, _, _ = self.parts
        environment = environment_of(self.world)
        return Learner(
            environment, settings, current, q, visits, update_counts, log, is_simple=False
        )

    def frozen(self) -> "Storage":
        used = [items[span.first : span.end] for items, span in find_all(self.parts.memory, Buffer)]
        return Storage(self.world, self._layout, self.block.copy(), list(map(_copy, used)))

    def thawed(self) -> "Storage":
        buffers = []
        for used, (items, span) in zip(self._buffers, find_all(self._layout, Buffer), strict=True):
            whole = np.empty(items.capacity, used.dtype)  # type: ignore[attr-defined]
            first = self._view(span).first
            whole[first : first + len(used)].view(np.uint8)[:] = used.view(np.uint8)
            buffers.append(whole)
        return Storage(self.world, self._layout, self.block.copy(), buffers)

    def _view(self, place: Any) -> Any:
        if isinstance(place, _Items):
            return self._buffers[place.number]
        if isinstance(place, _Slot):
            array = np.ndarray(place.shape, place.dtype, self.block, place.offset)
            return array if place.shape else array[()]
        return place


def starting_values(world: World, initial: float) -> Array:
    values = np.where(world.is_end[:, None], 0.0, float(initial))
    return np.where(world.transitions.available, values, -np.inf)


def find_all(memory: Any, kind: type[T]) -> Iterator[T]:
    """Yields the parts of an algorithm's memory that are of that kind, such as Traces."""
    if isinstance(memory, kind):
        yield memory
    elif isinstance(memory, tuple) and not isinstance(memory, _Slot | _Items):
        for part in memory:
            yield from find_all(part, kind)


def find(memory: Any, kind: type[T]) -> T | None:
    return next(find_all(memory, kind), None)


def _packed(parts: Parts) -> tuple[Any, Array, list[Array]]:
    """Copies the parts into one block. Returns the layout, the block and the buffers."""
    buffers = [buffer.items for buffer in find_all(parts, Buffer)]
    block = bytearray()

    def place(part: Any) -> Any:
        for number, items in enumerate(buffers):
            if part is items:
                return _Items(number, len(items))
        if not isinstance(part, np.ndarray | np.void):
            return part
        slot = _Slot(part.shape, part.dtype, len(block))
        padding = bytes(-part.nbytes % 8)  # so that each part begins on a 64-bit word
        block.extend(part.tobytes() + padding)
        return slot

    layout = _mapped(parts, place)
    return layout, np.frombuffer(block, np.uint64), buffers


def _mapped(tree: Any, change: Callable[[Any], Any]) -> Any:
    """Returns the same tree of named tuples, with `change` applied to each leaf."""
    if isinstance(tree, tuple) and not isinstance(tree, _Slot | _Items):
        return type(tree)(*[_mapped(part, change) for part in tree])
    return change(tree)


def _copy(records: Array) -> Array:
    """Copies raw bytes, because NumPy copies records field by field, ten times slower."""
    return records.view(np.uint8).copy().view(records.dtype)
