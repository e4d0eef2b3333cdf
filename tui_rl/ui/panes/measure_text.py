"""How the watch chart and the race name a world's measure."""

from tui_rl.paint.lines import Line, first_fit
from tui_rl.paint.palette import Palette
from tui_rl.runs.live_measure import live_measure
from tui_rl.studies.measures import GOAL_SHARE, STEPS, SUM_OF_REWARDS
from tui_rl.world.model import World

_SHORT_TITLES = {SUM_OF_REWARDS: "Rewards", STEPS: "Steps per episode", GOAL_SHARE: "Goal share"}


def measure_title(palette: Palette, world: World, width: int) -> Line:
    """The title says so if the sum of rewards is shown in place of the world's own measure."""
    measure, replaced = live_measure(world)
    full = measure.title[0].upper() + measure.title[1:]
    brief = _SHORT_TITLES.get(measure, full.replace("Times an episode takes", "Takes"))
    note = [palette.warn(f", not {replaced.name}")] if replaced else []
    forms = [[palette.bold(title), *note] for title in (full, brief)]
    return first_fit(width, *forms)


def standings_title(palette: Palette, world: World, width: int) -> Line:
    measure, replaced = live_measure(world)
    if measure == SUM_OF_REWARDS and not replaced:
        return [palette.bold("Reward while learning")]
    return measure_title(palette, world, width)
