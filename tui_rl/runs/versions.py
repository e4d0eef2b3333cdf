"""Undo and redo for a session, and which of the user's work is not saved.

A version is a recipe: a world, a seed, agents and forks. Every change makes a new version.
Two rules protect the user's work:

1. A bookmark belongs to one version. It follows the user to another version only if it shows the
   same moment there. Otherwise it stays behind.
2. A version is never forgotten while it holds a bookmark, or moves made by hand that no other
   version has.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from tui_rl.runs.clocks import BY_STEP, Place
from tui_rl.runs.jobs import finish
from tui_rl.runs.recipe import Recipe
from tui_rl.runs.session import Bookmark, Session
from tui_rl.runs.timeline import Fork
from tui_rl.td.learner import NEVER

MOST_UNDOS = 1_000
NOWHERE = Place(-1, -1)
EVERYWHERE = Place(NEVER, NEVER)


class Versions:
    """The versions other than the current one, which is the session that is being played."""

    def __init__(self, earlier: Iterable[Recipe] = ()) -> None:
        self._earlier = list(earlier)  # undo takes the last
        self._undone: list[Recipe] = []  # redo takes the last
        self._saved: dict[str, Recipe] = {}  # by the name of the file

    def previous(self, current: Recipe) -> Recipe | None:
        """Where undo leads. Forks that came with a saved run can be undone too."""
        if self._earlier:
            return self._earlier[-1]
        if any(forks for _, forks in current.runs):
            return replace(current.without_last_fork(), bookmarks=())
        return None

    def following(self) -> Recipe | None:
        """Where redo leads."""
        return self._undone[-1] if self._undone else None

    def change(self, current: Recipe, new: Recipe, shared: Place) -> list[Bookmark]:
        """Leave `current` for a new version, and return the bookmarks that this has."""
        bookmarks = self.move(current, new, shared)
        self._undone = _holding_work(self._undone, [current, new])
        if len(self._earlier) > MOST_UNDOS:
            old, recent = self._earlier[:-MOST_UNDOS], self._earlier[-MOST_UNDOS:]
            self._earlier = _holding_work(old, recent[:1]) + recent
        return bookmarks

    def move(
        self, current: Recipe, target: Recipe, shared: Place, is_undo: bool = False
    ) -> list[Bookmark]:
        """Leave `current` for `target`, and return the bookmarks that `target` now has.

        `shared` is the last place at which both show the same moment: see `shared_until`.
        """
        self._earlier = [version for version in self._earlier if version is not target]
        self._undone = [version for version in self._undone if version is not target]
        staying = tuple(mark for mark in current.bookmarks if mark.place > shared)
        following = [mark for mark in current.bookmarks if mark.place <= shared]
        stack = self._undone if is_undo else self._earlier
        stack.append(replace(current, bookmarks=staying))
        return sorted({*target.bookmarks, *following})

    def others_with_work(self, current: Recipe) -> list[Recipe]:
        return _holding_work([*self._earlier, *reversed(self._undone)], [current])

    def mark_saved(self, file: str, recipe: Recipe) -> None:
        """Whatever that file held before is no longer saved."""
        self._saved[file] = recipe

    def unsaved_in(self, version: Recipe) -> list[str]:
        """The kinds of work that `version` has and no file has."""
        saved = [file for file in self._saved.values() if file.same_start(version)]
        kinds = []
        marks = set(version.bookmarks)
        for file in saved:
            if file.clock is version.clock:
                shared = _shared_until_by_recipe(file, version)
                marks -= {mark for mark in file.bookmarks if mark.place <= shared}
        if marks:
            kinds.append("bookmarks")
        if version.moves and not any(_has_moves_of(file, version) for file in saved):
            kinds.append("your moves")
        return kinds

    def unsaved(self, current: Recipe) -> list[Recipe]:
        """Every version with work that no file has. The current one comes last."""
        candidates = [*self.others_with_work(current), current]
        return [version for version in candidates if self.unsaved_in(version)]


def shared_until(session: Session, other: Recipe) -> Place:
    """The last place at which `other` is known to show the same moment as the session."""
    current = Recipe.of(session)
    if not current.same_start(other) or current.clock is not other.clock:
        return NOWHERE
    if session.clock is BY_STEP or not session.bookmarks:
        return _shared_until_by_recipe(current, other)
    places = []
    steps = _last_shared_steps(current, other)
    for lane, moment, step in zip(session.lanes, session.moments, steps, strict=True):
        if step == NEVER:
            places.append(EVERYWHERE)
        elif step >= moment.step:  # looking further ahead could take any amount of time
            places.append(session.place)
        else:
            record = finish(lane.moment(step)).record
            places.append(session.clock.place_of(record.row) if record else session.clock.origin)
    return min(places)


def _shared_until_by_recipe(one: Recipe, other: Recipe) -> Place:
    """This runs neither version, so on the episode clock it cannot tell where a fork falls."""
    step = min(_last_shared_steps(one, other))
    if step == NEVER:
        return EVERYWHERE
    return Place(0, step) if one.clock is BY_STEP else NOWHERE


def _last_shared_steps(one: Recipe, other: Recipe) -> list[int]:
    """The last step that each lane shares, in two versions that start alike."""
    steps = []
    for (agent, forks), (_, other_forks) in zip(one.runs, other.runs, strict=True):
        last = min((fork.step for fork in set(forks) ^ set(other_forks)), default=NEVER)
        moves_differ = _move_after(last, forks) != _move_after(last, other_forks)
        if last > 0 and moves_differ and agent.algorithm.chooses_ahead:
            last -= 1  # the move is the A′ of the step before it, and so changes that update
        steps.append(last)
    return steps


def _move_after(step: int, forks: Sequence[Fork]) -> int | None:
    return next((fork.move for fork in forks if fork.step == step), None)


def _has_moves_of(holder: Recipe, version: Recipe) -> bool:
    """Does `holder` have every move of `version`, in the same run up to the last of them?"""
    if not holder.same_start(version):
        return False
    for (_, forks), (_, held) in zip(version.runs, holder.runs, strict=True):
        moves = [index for index, fork in enumerate(forks) if fork.move is not None]
        if moves:
            last = moves[-1]
            is_same_before = forks[:last] == held[:last]
            has_last_move = _move_after(forks[last].step, held) == forks[last].move
            if not (is_same_before and has_last_move):
                return False
    return True


def _holding_work(versions: Sequence[Recipe], kept: Sequence[Recipe]) -> list[Recipe]:
    """Those of `versions` that must be kept as well as `kept`, in their order."""
    holders = list(kept)
    for version in sorted(versions, key=lambda each: each.moves, reverse=True):
        has_own_moves = version.moves and not any(_has_moves_of(each, version) for each in holders)
        if version.bookmarks or has_own_moves:
            holders.append(version)
    return [version for version in versions if any(version is each for each in holders)]
