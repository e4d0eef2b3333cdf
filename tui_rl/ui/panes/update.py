"""This step's update: the three targets, with the real numbers filled in."""

from collections.abc import Callable
from functools import partial

from tui_rl.paint.lines import Line, Panel, first_fit, hanging, joined, width_of
from tui_rl.paint.palette import Palette, shape
from tui_rl.runs import explain
from tui_rl.runs.moment import Moment, StepRecord
from tui_rl.td.log import UpdateRow
from tui_rl.td.rules import EXPECTED_SARSA, N_STEP_SARSA, Q_LEARNING, RULES, SARSA, bootstrap
from tui_rl.text import fixed, printable, setting, short
from tui_rl.ui.panes import window
from tui_rl.world.model import ARROWS, World

COMPARED = (SARSA, Q_LEARNING, EXPECTED_SARSA)


def update_panel(ink: Palette, moment: Moment, width: int, height: int) -> Panel:
    record, world = moment.record, moment.world
    if not record:
        first = [ink.dim(" No step yet. Press "), ink.key("."), ink.dim(" to take one, or ")]
        return Panel([[], [*first, ink.key("space"), ink.dim(" to play.")]], [ink.bold("Update")])
    rule = record.agent.rule
    told = f" {explain.what_happened(world, record)}"
    happened = [
        ink.text(told if len(told) <= width else told.replace(explain.OUTDATED, "was greedy"))
    ]
    why = [ink.pen("text", look="italic")(f" {explain.why(world, record)}")]
    targets = target_lines(ink, world, record, width)
    written = update_line(ink, world, record, width)
    blocks = [[happened], targets, [written], [why]]
    if rule == N_STEP_SARSA:
        if height < 8:
            targets = [_targets_in_brief(ink, world, record)]
        sums = [window.pairs(ink, world, record, width), window.terms(ink, world, record, width)]
        blocks = [[happened], targets, [*sums, written], [why]]
        if height >= 9 and record.agent.n > 1:
            blocks[1] = [*targets, [ink.dim(f"   {explain.why_targets_differ(world, record)}")]]
    if record.remark:
        blocks = _departure(ink, world, record, happened, width, height)
    spare = height - sum(map(len, blocks))
    for index in (1, 0, 2)[: max(0, spare)]:
        blocks[index] += [[]] if blocks[index] else []
    title = [ink.bold("Update"), ink.dim(f" step {moment.step:,}")]
    title += [ink.pen("warn", look="bold")(" ✕ not the textbook's")] if record.remark else []
    corner = [ink.dim(f"episode {moment.episode:,}, step {record.row.episode_step:,}")]
    return Panel([line for block in blocks for line in block], title, corner)


def _departure(
    ink: Palette, world: World, record: StepRecord, happened: Line, width: int, height: int
) -> list[list[Line]]:
    """The pane's four blocks, on a step where someone's own agent leaves the textbook."""
    assert record.remark
    transition, textbook, theirs, cause = map(printable, record.remark)
    context = target_lines(ink, world, record, width)
    if record.agent.rule == N_STEP_SARSA:
        context = [window.pairs(ink, world, record, width)]
        if transition:  # the pair at fault is not this step's
            happened = first_fit(
                width, [ink.text(f" For {transition}.")], [ink.text(f" {transition}")]
            )
    sums = []
    if textbook:  # a crash has none
        sums = hanging(ink, ink.good(" textbook "), ink.text(textbook), width + 1)
        sums += hanging(ink, ink.warn(" yours    "), ink.bold(theirs), width + 1)
    reason = hanging(ink, ink.text(" "), ink.pen("text", look="italic")(cause), width + 1)
    room = height - len(sums + reason)
    return [[happened] if room > 0 else [], context if room > len(context) else [], sums, reason]


def targets_of(record: StepRecord) -> dict[int, float]:
    row = record.row
    targets = dict(
        zip(COMPARED, (row.sarsa_target, row.max_target, row.expected_target), strict=True)
    )
    if record.agent.rule != N_STEP_SARSA:  # a rule that was added later joins the three
        targets.setdefault(record.agent.rule, row.reward + record.agent.gamma * row.bootstrap)
    return targets


def target_lines(ink: Palette, world: World, record: StepRecord, width: int) -> list[Line]:
    row, agent, number = record.row, record.agent, _number(world)
    targets = targets_of(record)
    futures = {
        rule: "0"
        if row.terminated
        else number(bootstrap(rule, row.next_values, row.next_action, agent.epsilon))
        for rule in targets
    }
    future_width = max(7, *map(len, futures.values()))
    target_width = max(7, *(len(number(target)) for target in targets.values()))
    low = min(*targets.values(), row.values[row.action])
    high = max(*targets.values(), row.values[row.action])
    lines = []
    for rule, target in targets.items():
        running = rule == agent.rule
        pen, plain = ink.series(rule, "bold" if running else ""), ink.text if running else ink.dim
        name = RULES[rule].title if width >= 96 else RULES[rule].title.split()[0]
        mark = shape(rule)
        line = [
            pen(f" {'▸' if running else ' '} {name:<{16 if width >= 96 else 11}}"),
            plain(
                f"R + γ {RULES[rule].formula:<12}= {short(row.reward)} + {setting(agent.gamma)} × "
            ),
            pen(futures[rule].rjust(future_width)),
            plain(" = "),
            pen(number(target).rjust(target_width)),
        ]
        track = min(48, width - width_of(line) - 3)
        if track >= 5:
            place = partial(_place, low, high, track)
            rail = ["─"] * track
            rail[place(row.values[row.action])] = "┼"
            at = place(target)
            line += [
                ink.frame("  " + "".join(rail[:at])),
                pen(mark),
                ink.frame("".join(rail[at + 1 :])),
            ]
        lines.append(line)
    if width - width_of(lines[0]) >= 16:
        lines[0].append(ink.faint("  ┼ is old Q(S,A)"))
    return lines


def update_line(ink: Palette, world: World, record: StepRecord, width: int) -> Line:
    """Q ← old + α × (target - old) = new, for the first pair updated."""
    if not len(record.updates):
        return [ink.dim(" No value changes on this step.")]
    update, number = UpdateRow.plain(record.updates[0]), _number(world)
    pen = ink.series(record.agent.rule, "bold")
    pair = [ink.bold(f" Q({world.label(update.state)},{ARROWS[update.action]})")]
    less_old = f"{'+' if update.old < 0 else '-'} {number(abs(update.old))}"
    arithmetic = [
        ink.text(f" ← {number(update.old)} + {setting(record.agent.alpha)} × ("),
        pen(number(update.target)),
        ink.text(f" {less_old}) = "),
        ink.bold(number(update.new)),
    ]
    error = [ink.dim("   δ = "), ink.bold(number(update.target - update.old))]
    change = [ink.text(f"   {number(update.old)} → "), ink.bold(number(update.new))]
    more = [ink.dim(f"  and {len(record.updates) - 1:,} more")] if len(record.updates) > 1 else []
    full = pair + arithmetic + error
    return first_fit(width, full + change + more, full + more, full, pair + change + error)


def _targets_in_brief(ink: Palette, world: World, record: StepRecord) -> Line:
    parts = [
        [ink.series(rule)(f"{RULES[rule].title.split()[0]} {fixed(target, world.decimals)}")]
        for rule, target in targets_of(record).items()
    ]
    return [ink.dim("   one step   "), *joined(ink.text("   "), parts)]


def _number(world: World) -> Callable[[float], str]:
    return partial(fixed, decimals=world.decimals)


def _place(low: float, high: float, track: int, value: float) -> int:
    share = (value - low) / (high - low) if high - low > 1e-9 else 0.5
    return round(share * (track - 1)) if 0 <= share <= 1 else 0
