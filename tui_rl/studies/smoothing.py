"""Smooths a learning curve without moving it.

A mean of the last few episodes lags behind, and jumps when the first, very long, episodes drop out
of it. So each episode gets the mean of a window that is centred on it. Early on, while the curve is
steep, that window is narrow, and it widens gradually.
"""

import numpy as np

from tui_rl.arrays import Array


def window_widths(episodes: Array, longest: int) -> Array:
    return np.clip(episodes / 3, 1, longest)


def centred_mean(returns: Array, longest: int) -> Array:
    """Along the last axis. The last windows are cut short by the end of the run.

    Narrowing them on both sides would leave the last episode unsmoothed, as a spike.
    """
    count = returns.shape[-1]
    episodes = np.arange(1, count + 1)
    widths = window_widths(episodes, longest)
    sums = returns.cumsum(axis=-1)

    def sum_up_to(ends: Array) -> Array:
        """An episode that is only partly in the window counts in part."""
        last = np.minimum(ends.astype(int), count - 1)
        return sums[..., last] - (last + 1 - ends) * returns[..., last]

    middles = episodes - 0.5
    first, last = middles - widths / 2, np.minimum(middles + widths / 2, count)
    return (sum_up_to(last) - sum_up_to(first)) / (last - first)


def live_mean(ends: Array, totals: Array, longest: int) -> tuple[Array, Array]:
    """The same for a run that is under way, whose episodes are summed in buckets up to `ends`.

    Returns episodes and their means. The newest are left out until their windows are complete.
    """
    edges = np.append(0, ends)
    sums = np.append(0, np.cumsum(totals))
    middles = (edges[:-1] + edges[1:]) / 2
    widths = np.maximum(window_widths(middles + 0.5, longest), np.diff(edges))
    first, last = middles - widths / 2, middles + widths / 2
    means = (np.interp(last, edges, sums) - np.interp(first, edges, sums)) / widths
    complete = last <= edges[-1]
    return middles[complete] + 0.5, means[complete]
