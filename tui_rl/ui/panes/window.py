"""The steps that wait for their rewards, and the longest target term by term."""

from collections.abc import Callable

from tui_rl.paint.lines import Line, width_of
from tui_rl.paint.palette import Palette
from tui_rl.runs.moment import StepRecord
from tui_rl.td.log import READS_NOTHING, UpdateRow
from tui_rl.text import raised, setting
from tui_rl.ui.panes.numbers import brief, number
from tui_rl.world.model import World


def main_update(record: StepRecord) -> UpdateRow | None:
    """Returns the update that stands for the step: the first whose target has the most rewards."""
    if not len(record.updates):
        return None
    return UpdateRow.plain(record.updates[record.updates["reward_count"].argmax()])


def step_name(world: World, state: int, action: int) -> str:
    if world.action_count == 1:
        return world.label(state)
    sign = world.action_signs(state)[action]
    return world.label(state) + (f" {sign}" if sign.isalnum() else sign)


def pairs(palette: Palette, world: World, record: StepRecord, width: int) -> Line:
    """Lists the pairs, oldest first, with their rewards, or their targets once the episode ends."""
    count, counts = len(record.window), record.updates["reward_count"]
    is_over = record.row.terminated or record.row.truncated
    shows_targets = bool(len(counts)) and is_over and not record.remark

    def pair(index: int) -> Line:
        state, action, reward = record.window[index].item()[:3]
        targets = record.updates["target"][counts == count - index]
        pen = palette.text
        if len(targets):
            pen = palette.series(record.agent.algorithm.series, "bold")
        figure = brief(reward)
        if shows_targets:
            figure = f"G={brief(targets[0], world.decimals)}" if len(targets) else "revisit"
        gap = "  " if index + 1 < count else ""
        return [pen(step_name(world, state, action)), palette.dim(f" {figure}{gap}")]

    head = [palette.dim("   updated    " if shows_targets else "   waiting    ")]
    return head + elided(palette, pair, count, width - width_of(head), "… {:,} more  ")


def terms(palette: Palette, world: World, record: StepRecord, width: int) -> Line:
    gamma, update = record.agent.settings.gamma, main_update(record)
    pen = palette.series(record.agent.algorithm.series, "bold")
    rewards = record.window["reward"]
    if update:
        rewards = rewards[-update.reward_count :]

    def discount(power: int) -> str:
        return f"{setting(gamma)}{raised(power)}×"

    def term(index: int) -> Line:
        weight = discount(index) if index and gamma != 1 else ""
        plus = " + " if index + 1 < len(rewards) else ""
        return [palette.text(f"{weight}{brief(rewards[index])}"), palette.dim(plus)]

    head = [pen(" ▸ n-step     " if "n" in record.agent.used else " ▸ return     ")]
    head.append(palette.text("G = "))
    tail = [palette.dim(" + … still to come")]
    if update:
        tail = [palette.text(" = "), pen(number(update.target, world.decimals))]
        if update.reads != READS_NOTHING:
            future = pen(number(update.future, world.decimals))
            tail = [palette.dim(" + "), palette.text(discount(len(rewards))), future, *tail]
    room = width - width_of(head) - width_of(tail)
    return head + elided(palette, term, len(rewards), room, "({:,} more) + ") + tail


def elided(palette: Palette, item: Callable[[int], Line], count: int, width: int, gap: str) -> Line:
    """Writes all the items, or the first few and the last."""
    if count <= max(2, width // 4):
        whole = [part for index in range(count) for part in item(index)]
        if width_of(whole) <= width or count <= 2:
            return whole
    line, last = item(0), item(count - 1)
    shown = 1
    room = width - width_of(last) - len(gap.format(count))
    while shown < count - 2 and width_of(line) + width_of(item(shown)) <= room:
        line = line + item(shown)
        shown += 1
    return [*line, palette.faint(gap.format(count - shown - 1)), *last]
