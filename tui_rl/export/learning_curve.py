"""What the chart of one run shows."""

import math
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
_MOST_RAW_EPISODES = 2_000  # more cannot be told apart


class LearningCurve(NamedTuple):
    plot: Plot  # with one series
    raw: Series | None  # each episode by itself, if the plot is smoothed and they can be told apart


def learning_curve(
    world: World, agent: Agent, seed: int, measured: Array, smoothing: int | None = None
) -> LearningCurve:
    """`measured` has the world's own measure of each episode."""
    measure = live_measure(world).shown
    count = len(measured)
    if smoothing is None:
        smoothing = usual_smoothing(count) if measure.is_of_episode else 1
    episodes_per_point = math.ceil(count / _MOST_POINTS)
    window = max(1, smoothing // episodes_per_point)  # in points
    first_episodes = np.arange(0, count, episodes_per_point)
    sizes = np.diff(first_episodes, append=count)
    episodes = first_episodes + (sizes + 1) / 2
    with np.errstate(all="ignore"):  # the error of values that diverge may be infinite
        means = np.add.reduceat(measured, first_episodes) / sizes
        smoothed = centred_mean(means, window) if smoothing > episodes_per_point else means

    method = f"seed {seed}"
    if window * episodes_per_point > 1:
        method += f", smoothed over {window * episodes_per_point:,}"
    line = Series(agent.title_in(world), episodes, smoothed, style=agent.algorithm.series)
    # The window narrows at the end, where one lucky episode would look like a leap in learning.
    # Those points are left out, up to a seventh of the curve.
    shown_count = len(episodes) - min(window // 2, len(episodes) // 7)
    shown = line._replace(x=episodes[:shown_count], y=smoothed[:shown_count])
    axes = Axes(x_range=(1, count) if count > 1 else None)
    plot = Plot((shown,), EPISODE, measure.title, axes, method=method)
    has_raw = smoothing > 1 and count <= _MOST_RAW_EPISODES
    return LearningCurve(plot, line._replace(y=means) if has_raw else None)
