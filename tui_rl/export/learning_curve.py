"""What the chart of one run shows."""

from typing import NamedTuple

import numpy as np

from tui_rl.agents.agent import Agent
from tui_rl.arrays import Array
from tui_rl.runs.live_measure import live_measure
from tui_rl.studies.experiment import EPISODE
from tui_rl.studies.plot import Axes, Plot, Series
from tui_rl.studies.smoothing import centred_mean
from tui_rl.studies.study import usual_smoothing
from tui_rl.world.model import World

_MOST_POINTS = 20_000  # past this, each point is the mean of several episodes


class LearningCurve(NamedTuple):
    plot: Plot  # with one series
    raw: Series | None  # each episode by itself, if the plot is smoothed and they can be told apart


def learning_curve(
    world: World, agent: Agent, seed: int, measured: Array, smoothing: int | None = None
) -> LearningCurve:
    """`measured` has the world's own measure of each episode."""
    measure, count = live_measure(world).shown, len(measured)
    if smoothing is None:
        smoothing = usual_smoothing(count) if measure.is_of_episode else 1
    size = -(-count // _MOST_POINTS)
    firsts = np.arange(0, count, size)
    sizes = np.diff(firsts, append=count)
    episodes = firsts + (sizes + 1) / 2
    with np.errstate(all="ignore"):  # the error of values that diverge may be infinite
        means = np.add.reduceat(measured, firsts) / sizes
        smoothed = centred_mean(means, smoothing // size) if smoothing > size else means

    method = f"seed {seed}"
    if max(smoothing, size) > 1:
        method += f", smoothed over {max(smoothing // size, 1) * size:,}"
    line = Series(agent.title_in(world), episodes, smoothed, style=agent.algorithm.series)
    # The window narrows at the end, where one lucky episode would look like a leap in learning.
    settled = slice(len(episodes) - min(smoothing // size // 2, len(episodes) // 7))
    axes = Axes(x_range=(1, count) if count > 1 else None)
    shown = line._replace(x=episodes[settled], y=smoothed[settled])
    plot = Plot((shown,), EPISODE, measure.title, axes, method=method)
    has_raw = smoothing > 1 and count <= 2_000
    return LearningCurve(plot, line._replace(y=means) if has_raw else None)
