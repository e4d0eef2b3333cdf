"""The panes that compare a race's lanes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tui_rl.paint import chart
from tui_rl.paint.lines import Line, Panel, centred, first_fit, fitted
from tui_rl.paint.palette import Palette, series_role, shape
from tui_rl.paint.scale import Scale
from tui_rl.runs.moment import ROLLING, Moment
from tui_rl.runs.outcome import Outcome
from tui_rl.runs.race import Quality
from tui_rl.td.log import UpdateRow
from tui_rl.td.policy import MEMBERS, greedy_set
from tui_rl.td.rules import N_STEP_SARSA
from tui_rl.text import fixed, plural, short, squeezed
from tui_rl.ui.panes.rewards import Columns, smoothed
from tui_rl.world.model import ACTIONS, ARROWS


class Lane(NamedTuple):
    moment: Moment
    name: str
    series: int
    chosen: bool

    def tag(self, ink: Palette, width: int = 0) -> Line:
        text = f"{'▸' if self.chosen else ' '}{shape(self.series)} "
        pen = ink.series(self.series, "bold" if self.chosen else "")
        names = (
            self.name,
            self.name.replace(" SARSA", ""),
            self.name.replace(" SARSA", "").replace("-learning", "").replace(" 0.", " ."),
        )
        line = first_fit(width or 99, *([pen(text + name)] for name in names))
        return fitted(ink, line, width) if width else line


def sparklines(ink: Palette, lanes: Sequence[Lane], width: int, height: int) -> list[list[Line]]:
    """One for each lane, all on one scale."""
    means = [Columns.of(lane.moment.returns, width).means for lane in lanes]
    scale = Scale.around(means)
    pens = [ink.pen(ink.mix(series_role(lane.series), "page", 0.3)) for lane in lanes]
    return [
        chart.bars(scale.share(each), pen, height) for each, pen in zip(means, pens, strict=True)
    ]


def target_line(ink: Palette, lane: Lane, width: int, waits: bool) -> Line:
    record, decimals = lane.moment.record, lane.moment.world.decimals
    if not record:
        return []
    if waits:
        ending = "cut off at" if record.row.truncated else "done in"
        steps = record.row.episode_step
        return first_fit(
            width,
            [ink.good(f"{ending} {plural(steps, 'step')}")],
            [ink.good(f"{ending} {steps:,}")],
        )
    if not len(record.updates):
        return [ink.dim("no update yet")]
    target = ink.series(lane.series, "bold")(fixed(record.updates["target"][0], decimals))
    working = ink.text(f"{_sum(lane.moment, decimals)} = ")
    return first_fit(
        width - 3,
        [ink.dim("target "), working, target],
        [working, target],
        [ink.dim("target "), target],
    )


def leaderboard(
    ink: Palette, lanes: Sequence[Lane], greedy: Sequence[Quality] | None, width: int
) -> list[Line]:
    """In order of reward earned. A star marks the leader of each half."""
    decimals, room = lanes[0].moment.world.decimals - 1, _name_room(lanes, width - 59)
    earned = [
        each.buckets["total"].sum() / each.count if each.count else -np.inf
        for each in (lane.moment.returns for lane in lanes)
    ]
    values = [quality.value for quality in greedy or ()]

    def starred(value: float, rivals: Sequence[float], size: int) -> Line:
        if not np.isfinite(value):
            return [ink.faint((fixed(value) if rivals is values else "-").rjust(size) + "  ")]
        leads = value >= max(rivals) - 1e-9
        text = fixed(value, decimals)
        text = text if len(text) < size else squeezed(float(value), size - 1)
        return [
            (ink.bold if leads else ink.text)(text.rjust(size)),
            ink.good(" ★" if leads else "  "),
        ]

    lines = [
        [
            ink.dim(f"{'':{room}}{'mean':>8}  {'last 20':>8}{'falls':>7}{'steps':>7}"),
            ink.frame(" │"),
            ink.dim(f"{'value':>7}   path length"),
        ]
    ]
    for index in sorted(range(len(lanes)), key=lambda index: -earned[index]):
        moment = lanes[index].moment
        recent = (
            squeezed(round(moment.returns.rolling_mean, decimals), 5 + 2 * (decimals > 1))
            if moment.returns.count
            else "-"
        )
        line = [
            *lanes[index].tag(ink, room),
            *starred(earned[index], earned, 8),
            ink.text(
                f"{recent:>8}{squeezed(moment.returns.falls, 6):>7}{squeezed(moment.step, 6):>7}"
            ),
            ink.frame(" │"),
        ]
        if greedy:
            verdicts = greedy[index].verdicts
            pen = ink.text if all("step" in each for each in verdicts) else ink.warn
            line += [
                *starred(values[index], values, 7),
                pen(" " + " / ".join(verdicts).replace(" steps", "")),
            ]
        lines.append(line)
    return lines


def sums(ink: Palette, lanes: Sequence[Lane], width: int) -> list[Line]:
    """This step's first update in each lane, with enough digits to see a small difference."""
    world, room = lanes[0].moment.world, _name_room(lanes, width - 57)
    decimals = world.decimals + 2
    lines = [[ink.dim(f"{'':{room}}{'move':>8}{'updates':>9}{'target':>28}{'new Q':>11}")]]
    for lane in lanes:
        record, line = lane.moment.record, lane.tag(ink, room)
        if record:
            line.append(ink.text(f"{world.label(record.row.state):>7}{ARROWS[record.row.action]}"))
        if record and len(record.updates):
            update = UpdateRow.plain(record.updates[0])
            target = short(update.target, decimals)
            line += [
                ink.text(f"{world.label(update.state):>8}{ARROWS[update.action]}"),
                ink.text(f" {_sum(lane.moment, decimals)} = ".rjust(28 - len(target))),
                ink.series(lane.series, "bold")(target),
                ink.text(f" {short(update.new, decimals):>10}"),
            ]
        else:
            line.append(ink.dim(f"{'no update yet':>33}"))
        lines.append(line)
    return lines


def cell_rows(ink: Palette, lanes: Sequence[Lane], state: int, width: int) -> list[Line]:
    room = _name_room(lanes, width - 58)
    lines = [
        [ink.dim(" " * room + "".join(f"{arrow:>11} " for arrow in ARROWS) + f"{'visits':>9}")]
    ]
    for lane in lanes:
        values, line = lane.moment.q[state], lane.tag(ink, room)
        best = MEMBERS[greedy_set(values)]
        for action in ACTIONS:
            text = f"{fixed(values[action], lane.moment.world.decimals):>11}"
            line.append(
                ink.series(lane.series, "bold")(f"{text}*")
                if action in best
                else ink.dim(f"{text} ")
            )
        lines.append([*line, ink.text(f"{squeezed(int(lane.moment.visits[state].sum()), 7):>9}")])
    return lines


def smoothing(lanes: Sequence[Lane]) -> int:
    """Longer as the race goes on, in whole buckets of every lane."""
    longest = max((lane.moment.returns for lane in lanes), key=lambda returns: returns.count)
    return ROLLING if longest.bucket_size == 1 else 16 * longest.bucket_size


def chart_panel(
    ink: Palette,
    lanes: Sequence[Lane],
    optimum: float | None,
    typical: Sequence[Outcome],
    width: int,
    height: int,
) -> Panel:
    length, episodes = smoothing(lanes), max(lane.moment.returns.count for lane in lanes)
    title = [ink.bold("Return per episode"), ink.dim(f" mean of {length:,}")]
    if not episodes:
        waiting = centred(ink, [ink.dim("The curves begin when the first episode ends.")], width)
        return Panel([*[[]] * (height // 2), waiting], title)
    span = (1, max(ROLLING, episodes))
    curves = [
        chart.Curve(
            moment.returns.ends,
            smoothed(moment.returns, length)[0],
            series_role(series),
            shape(series),
        )
        for moment, _, series, _ in lanes
    ]
    corner: Line = []
    if optimum is not None and np.isfinite(optimum):
        curves.insert(0, chart.Curve(np.array(span), np.full(2, optimum), "dim", dashed=True))
        corner = [ink.dim(f"⠉ ⠉ optimal return {short(optimum, 2)}")]
    bands = [
        chart.Band(
            np.arange(1, each.plan.episodes + 1),
            each.smoothed - each.smoothed_sd,
            each.smoothed + each.smoothed_sd,
            series_role(lane.series),
        )
        for each, lane in zip(typical, lanes, strict=False)
    ]
    # Later on, the first plunge would leave the rest no room.
    settled = 2 * length if min(lane.moment.returns.count for lane in lanes) > 10 * length else 0
    scale = Scale.around(curve.y[(curve.x > settled)] for curve in curves)
    lines = [
        *chart.plot(ink, (width, height - 1), span, scale, curves, bands),
        chart.x_axis(ink, width, span, "episode"),
    ]
    title += [ink.dim(", log-like scale" if scale.logarithmic else "")]
    return Panel(lines, title, corner)


def _sum(moment: Moment, decimals: int) -> str:
    """The working of the step's first target."""
    assert moment.record
    if moment.record.remark:
        return "not the textbook's"
    row, agent, window = moment.record.row, moment.record.agent, moment.record.window
    rewards, discount = row.reward, agent.gamma
    if agent.rule == N_STEP_SARSA and len(window):
        rewards = window["reward"] @ agent.gamma ** np.arange(len(window))
        discount = agent.gamma ** len(window)
    return f"{short(rewards, decimals)} + {short(discount, 3)}×{short(row.bootstrap, decimals)}"


def _name_room(lanes: Sequence[Lane], most: int) -> int:
    return min(most, 4 + max(len(lane.name) for lane in lanes))
