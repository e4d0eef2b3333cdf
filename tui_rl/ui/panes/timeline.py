"""The timeline, set into the lower edge of the bottom pane: position, forks and bookmarks."""

from typing import NamedTuple

from tui_rl.paint.lines import Line, clipped, stretches, width_of
from tui_rl.paint.palette import Palette
from tui_rl.runs.clocks import Place
from tui_rl.runs.session import Session

LEGEND = (("▼ ⚑", "A fork, a bookmark"),)


class Track(NamedTuple):
    line: Line
    x: int  # where the bar begins
    width: int
    end: int  # the step or episode at its right end

    def at(self, x: int) -> int:
        return round(min(max((x - self.x) / (self.width - 1), 0), 1) * self.end)


def timeline(palette: Palette, session: Session, width: int) -> Track:
    marked = [place for place, _ in session.bookmarks]
    forks: list[Place] = []
    for lane in session.lanes:
        if session.place.episode:
            forks += [Place(episode, 1) for episode in lane.fork_episodes.values()]
        else:
            forks += [Place(0, fork.step) for fork in lane.forks]
    end = max(map(_distance, [session.furthest, *marked, *forks]))
    label = [palette.dim(f" {'episode' if session.place.episode else 'step'} {end:,} ")]
    if len(session.lanes) > 1 and end == _distance(session.place):
        # The leaderboard has the number, and during play it is a moment behind this one.
        label = [palette.dim(" now ")]
    if session.breakpoints:
        conditions = " | ".join(condition.text for condition in session.breakpoints)
        label += [
            palette.frame("─"),
            *clipped([palette.warn(f" break: {conditions}")], width // 3),
            palette.text(" "),
        ]
    length = width - 6 - width_of(label)

    def column(place: Place) -> int:
        return round(_distance(place) / max(1, end) * (length - 1))

    here = column(session.place)
    glyphs = ["━"] * here + ["─"] * (length - here)
    pens = [palette.accent] * here + [palette.faint] * (length - here)
    for places, glyph, pen in ((marked, "⚑", palette.good), (forks, "▼", palette.pen("explore"))):
        for place in places:
            glyphs[column(place)] = glyph
            pens[column(place)] = pen
    if glyphs[here] == "─":
        glyphs[here] = "●"
    pens[here] = palette.key
    bar = [pens[first]("".join(glyphs[first:last])) for first, last in stretches(pens)]
    line = [palette.frame("╰"), palette.dim(" 0 "), *bar, *label, palette.frame("─╯")]
    return Track(line, 4, length, end)


def _distance(place: Place) -> int:
    """Counts episodes on the episode clock, and steps on the step clock."""
    if place.step == 0:
        return 0
    return place.episode if place.episode else place.step
