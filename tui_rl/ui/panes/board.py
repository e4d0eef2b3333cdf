"""The tables under a race: the leaderboard, this step's sums, and one cell in every lane."""

from collections.abc import Sequence

import numpy as np

from tui_rl.paint.lines import Line, Panel, fitted, spread, width_of
from tui_rl.paint.palette import Palette
from tui_rl.runs.race import TIE, Quality
from tui_rl.td.log import UpdateRow
from tui_rl.td.policy import MEMBERS, greedy_set
from tui_rl.text import fixed, fixed_within, setting, squeezed
from tui_rl.ui.panes.lanes import Lane, departure, working_of
from tui_rl.world.grid import ACTIONS
from tui_rl.world.grid import ARROWS

HALF, BOTH = 80, 156  # the leaderboard's width beside another table, and the least for the two


def leaderboard_panel(
    palette: Palette,
    lanes: Sequence[Lane],
    greedy: Sequence[Quality] | None,
    gamma: float,
    clock: str,
    width: int,
    beside: Panel | None,
) -> Panel:
    lines = _leaderboard(palette, lanes, greedy, HALF if beside else width)
    learning = [palette.frame("─"), palette.bold(" Reward while learning "), palette.frame("──")]
    title = [
        *spread([palette.dim(f"{clock} ")], learning, width_of(lines[0][:2]) - 3, palette.frame, "─"),
        palette.frame("┬"),
        palette.bold(" Greedy policy"),
        palette.dim(f" γ {setting(gamma)}"),
    ]
    if not beside:
        return Panel(lines, title)
    pairs = zip(lines, beside.lines, strict=True)
    return Panel([fitted(palette, left, HALF) + right for left, right in pairs], title, beside.title)


def _leaderboard(
    palette: Palette, lanes: Sequence[Lane], greedy: Sequence[Quality] | None, width: int
) -> list[Line]:
    """In order of reward earned. A star marks the leaders of each half."""
    decimals, room = lanes[0].moment.world.decimals - 1, _name_room(lanes, width - 59)
    earned = [lane.moment.returns.mean if lane.moment.returns.count else -np.inf for lane in lanes]
    # A policy that never arrives gets no star, whatever it earns.
    values = [quality.value for quality in greedy or () if quality.arrives]

    def starred(value: float, rivals: Sequence[float], size: int) -> Line:
        if not np.isfinite(value):
            return [palette.faint("-".rjust(size) + "  ")]
        leads = bool(rivals) and value >= max(rivals) - TIE
        text = fixed_within(value, decimals, size - 1)
        return [
            (palette.bold if leads else palette.text)(text.rjust(size)),
            palette.good(" ★" if leads else "  "),
        ]

    lines = [
        [
            palette.dim(f"{'':{room}}{'mean':>8}  {'last 20':>8}{'falls':>7}{'steps':>7}"),
            palette.frame(" │"),
            palette.dim(f"{'value':>7}   path length"),
        ]
    ]
    for index in sorted(range(len(lanes)), key=lambda index: -earned[index]):
        moment = lanes[index].moment
        recent = (
            fixed_within(moment.returns.rolling_mean, decimals, 7) if moment.returns.count else "-"
        )
        line = [
            *lanes[index].tag(palette, room),
            *starred(earned[index], earned if max(earned) > min(earned) + TIE else [], 8),
            palette.text(f"{recent:>8}{squeezed(moment.falls, 6):>7}{squeezed(moment.step, 6):>7}"),
            palette.frame(" │"),
        ]
        if greedy:
            verdicts = greedy[index].verdicts
            pen = palette.text if all("step" in each for each in verdicts) else palette.warn
            line += [
                *starred(greedy[index].value, values if greedy[index].arrives else [], 7),
                pen(" " + " / ".join(verdicts).replace(" steps", "")),
            ]
        lines.append(line)
    return lines


def sums_panel(palette: Palette, lanes: Sequence[Lane], width: int) -> Panel:
    """This step's first update in each lane, with enough digits to see a small difference."""
    world, room = lanes[0].moment.world, _name_room(lanes, width - 59)
    decimals = world.decimals + 2
    sum_room = min(34, width - room - 29)
    heads = f"{'':{room}}{'move':>8}{'updates':>9}{'target':>{sum_room}}{'new Q':>11}"
    lines = [[palette.dim(heads)]]
    for lane in lanes:
        record, line = lane.moment.record, lane.tag(palette, room)
        if record:
            line.append(palette.text(f"{world.label(record.row.state):>7}{ARROWS[record.row.action]}"))
        if record and record.remark:
            line += [palette.text("   "), *departure(palette, sum_room + 16)]
        elif record and len(record.updates):
            update = UpdateRow.plain(record.updates[0])
            target = fixed(update.target, decimals)
            left = sum_room - len(target)
            workings = (f" {working_of(lane.moment, each)} = " for each in (decimals, decimals - 2))
            line += [
                palette.text(f"{world.label(update.state):>8}{ARROWS[update.action]}"),
                palette.text(next((each for each in workings if len(each) <= left), "").rjust(left)),
                palette.series(lane.series, "bold")(target),
                palette.text(f" {fixed_within(update.new, decimals, 10):>10}"),
            ]
        else:
            line.append(palette.dim("no update yet".rjust(9 + sum_room + 8 * (not record))))
        lines.append(line)
    return Panel(lines, [palette.bold("This step's update")])


def cell_panel(palette: Palette, lanes: Sequence[Lane], state: int, width: int) -> Panel:
    room = _name_room(lanes, width - 58)
    lines = [
        [palette.dim(" " * room + "".join(f"{arrow:>11} " for arrow in ARROWS) + f"{'visits':>9}")]
    ]
    for lane in lanes:
        values, line = lane.moment.q[state], lane.tag(palette, room)
        best = MEMBERS[greedy_set(values)]
        for action in ACTIONS:
            text = f"{fixed(values[action], lane.moment.world.decimals):>11}"
            line.append(
                palette.series(lane.series, "bold")(f"{text}*")
                if action in best
                else palette.dim(f"{text} ")
            )
        lines.append([*line, palette.text(f"{squeezed(int(lane.moment.visits[state].sum()), 7):>9}")])
    place = lanes[0].moment.world.label(state)
    return Panel(lines, [palette.bold(f"Q-values at {place}"), palette.dim(" * greedy")])


def _name_room(lanes: Sequence[Lane], most: int) -> int:
    return min(most, 4 + max(len(lane.name) for lane in lanes))
