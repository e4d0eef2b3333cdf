"""The tables under a race: the leaderboard, this step's sums, and one cell in every lane."""

from collections.abc import Sequence

import numpy as np

from tui_rl.paint.lines import Line, Panel, fitted, spread, width_of
from tui_rl.paint.palette import Palette
from tui_rl.runs.live_measure import measure_decimals
from tui_rl.runs.race import Quality, decimals_to_tell_apart, leaders, merits, route_merit
from tui_rl.td.inspection import greedy_actions
from tui_rl.td.log import PLANNING
from tui_rl.text import fixed_within, setting, squeezed
from tui_rl.ui.panes.lanes import Lane, departure, working_of
from tui_rl.ui.panes.measure_text import standings_title
from tui_rl.ui.panes.numbers import number, within
from tui_rl.ui.panes.window import main_update, step_name
from tui_rl.ui.views.canvas import first_that_fits
from tui_rl.world.grid import GridWorld
from tui_rl.world.model import World

HALF = 80  # the leaderboard's width beside another table
BOTH = 156  # the least width for the two tables
_FIGURES_WIDTH = 59  # what a table keeps for its figures, however long the names are


def leaderboard_panel(
    palette: Palette,
    lanes: Sequence[Lane],
    greedy: Sequence[Quality] | None,
    gamma: float,
    clock: str,
    width: int,
    beside: Panel | None,
) -> Panel:
    lines = _leaderboard(palette, lanes, greedy, HALF - 1 if beside else width)
    room = width_of(lines[0][:2]) - 3
    heading = standings_title(palette, lanes[0].moment.world, room - len(clock) - 6)
    learning = [palette.frame("─ "), *heading, palette.frame(" ──")]
    is_estimated = lanes[0].moment.world.is_estimated
    title = [
        *spread([palette.dim(f"{clock} ")], learning, room, palette.frame, "─"),
        palette.frame("┬"),
        palette.bold(" Greedy, estimated" if is_estimated else " Without exploring"),
        palette.dim(f" γ {setting(gamma)}"),
    ]
    if not beside:
        return Panel(lines, title)
    pairs = zip(lines, beside.lines, strict=True)
    side_by_side = [fitted(palette, left, HALF) + right for left, right in pairs]
    return Panel(side_by_side, title, beside.title)


def _leaderboard(
    palette: Palette, lanes: Sequence[Lane], greedy: Sequence[Quality] | None, width: int
) -> list[Line]:
    """The best learner comes first. A star marks the leaders of each half."""
    world = lanes[0].moment.world
    name_width = _name_room(lanes, width - _FIGURES_WIDTH)
    measure = lanes[0].moment.returns.measure
    means = np.array([lane.moment.returns.measured_mean for lane in lanes])
    merit = merits(means, measure.better) if measure.better else np.zeros(len(lanes))
    leads = leaders(merit)
    decimals = decimals_to_tell_apart(means, leads, measure_decimals(measure, world))
    values = np.full(len(lanes), np.nan)
    greedy_merit = np.full(len(lanes), -np.inf)
    for index, quality in enumerate(greedy or ()):
        # A loop's return mostly measures the step cap, so the row says only that it loops.
        if quality.arrives or "loops" not in quality.verdicts or not world.is_end.any():
            values[index] = quality.value
        greedy_merit[index] = route_merit(quality, lanes[index].moment.diverged)
    # With one action there is only one policy, so there is nothing to win.
    greedy_leads = leaders(greedy_merit) & (world.action_count > 1)
    greedy_decimals = decimals_to_tell_apart(values, greedy_leads, world.decimals - 1)

    def starred(value: float, is_leader: bool, decimals: int, size: int) -> Line:
        if not np.isfinite(value):
            return [palette.faint("-".rjust(size) + "  ")]
        text = fixed_within(value, decimals, size - 1)
        pen = palette.bold if is_leader else palette.text
        return [pen(text.rjust(size)), palette.good(" ★" if is_leader else "  ")]

    route = "steps to goal"
    if len(world.starts) > 1 and width - name_width >= 61:
        route = "steps by start" if width - name_width < 68 else "steps from each start"
    lines = [
        [
            palette.dim(f"{'':{name_width}}{'average':>8}  {'behind':>8}{'falls':>7}{'steps':>7}"),
            palette.frame(" │"),
            palette.dim(f"{'reward':>7}   {route}"),
        ]
    ]
    for index in sorted(range(len(lanes)), key=lambda index: -merit[index]):
        moment = lanes[index].moment
        behind = ""
        if leads.any() and not leads[index] and np.isfinite(merit[index]):
            gap = round(float(merit.max()), decimals) - round(float(merit[index]), decimals)
            behind = fixed_within(gap, decimals, 7)
        line = [
            *lanes[index].tag(palette, name_width),
            *starred(means[index], leads[index], decimals, 8),
            palette.text(f"{behind:>8}{squeezed(moment.falls, 6):>7}{squeezed(moment.step, 6):>7}"),
            palette.frame(" │"),
        ]
        if moment.diverged:
            line.append(palette.warn(f"{'-':>7}   diverged"))
        elif greedy:
            verdicts = greedy[index].verdicts
            pen = palette.text if all("step" in verdict for verdict in verdicts) else palette.warn
            line += starred(values[index], greedy_leads[index], greedy_decimals, 7)
            line.append(pen(" " + _path_lengths(verdicts, width - width_of(line) - 1)))
        lines.append(line)
    return lines


def _path_lengths(verdicts: Sequence[str], room: int) -> str:
    """Writes a length for each start, or for as many of the first starts as fit."""
    lengths = [verdict.replace(" steps", "") for verdict in verdicts[:room]]
    text = " / ".join(lengths)
    while len(text) > room and len(lengths) > 1:
        lengths.pop()
        text = " / ".join(lengths) + " …"
    return text


def sums_panel(palette: Palette, lanes: Sequence[Lane], width: int) -> Panel:
    """Shows this step's main update in each lane, with enough digits to see a small difference."""
    world = lanes[0].moment.world
    name_width = _name_room(lanes, width - _FIGURES_WIDTH)
    decimals = world.decimals + 2
    size = 9 if isinstance(world, GridWorld) else 12  # of a column of pairs
    sum_room = min(34, width - name_width - 2 * size - 11)
    new = "new V" if world.action_count == 1 else "new Q"
    headings = (
        f"{'':{name_width}}{'move':>{size}}{'updates':>{size}}{'target':>{sum_room}}{new:>11}"
    )
    lines = [[palette.dim(headings)]]
    for lane in lanes:
        record, line = lane.moment.record, lane.tag(palette, name_width)
        if record:
            line.append(palette.text(_pair_cell(world, record.row.state, record.row.action, size)))
        if record and record.remark:
            line += [palette.text("   "), *departure(palette, sum_room + 16)]
        elif record and (update := main_update(record)):
            target = number(update.target, decimals)
            working_width = sum_room - len(target)
            kind = " planned" if update.kind == PLANNING else ""
            working = first_that_fits(
                working_width,
                f"{kind} {working_of(update, decimals)} = ",
                f"{kind} {working_of(update, world.decimals)} = ",
                f"{kind} ",
            )
            line += [
                palette.text(_pair_cell(world, update.state, update.action, size)),
                palette.text(working.rjust(working_width)),
                palette.series(lane.series, "bold")(target),
                palette.text(f" {within(update.new, decimals, 10):>10}"),
            ]
        else:
            empty_columns = 1 if record else 2
            line.append(palette.dim("no update yet".rjust(sum_room + empty_columns * size)))
        lines.append(line)
    return Panel(lines, [palette.bold("This step's update")])


def _pair_cell(world: World, state: int, action: int, width: int) -> str:
    name = step_name(world, state, action)
    if len(name) > width:
        name = f" {name[: width - 2]}…"
    return name.rjust(width)


def cell_panel(palette: Palette, lanes: Sequence[Lane], state: int, width: int) -> Panel:
    world, name_width = lanes[0].moment.world, _name_room(lanes, width - 58)
    signs = world.action_signs(state) if world.action_count > 1 else ("V",)
    size = max(8, min(12, (width - name_width - 9) // len(signs)))
    # If not all the actions fit, those that are greedy in some lane come first.
    favourites = [int(lane.moment.policy[state]) for lane in lanes]
    ranked = list(dict.fromkeys([*favourites, *range(len(signs))]))
    actions = sorted(ranked[: (width - name_width - 9) // size])
    headings = "".join(f"{signs[action][: size - 2]:>{size - 1}} " for action in actions)
    lines = [[palette.dim(" " * name_width + headings + f"{'visits':>9}")]]
    for lane in lanes:
        values, line = lane.moment.values_at(state), lane.tag(palette, name_width)
        best = greedy_actions(values) if len(values) > 1 and not lane.moment.diverged else []
        for action in actions:
            text = within(values[action], world.decimals, size - 1).rjust(size - 1)
            if action in best:
                line.append(palette.series(lane.series, "bold")(f"{text}*"))
            else:
                line.append(palette.dim(f"{text} "))
        visits = squeezed(int(lane.moment.visits[state].sum()), 7)
        lines.append([*line, palette.text(f"{visits:>9}")])
    if world.action_count == 1:
        return Panel(lines, [palette.bold(f"Values at {world.label(state)}")])
    title = [palette.bold(f"Q-values at {world.label(state)}"), palette.dim(" * greedy")]
    if len(actions) < len(signs):
        title.append(palette.dim(f", {len(actions)} of {len(signs)} actions"))
    return Panel(lines, title)


def _name_room(lanes: Sequence[Lane], most: int) -> int:
    return min(most, 4 + max(len(lane.name) for lane in lanes))
