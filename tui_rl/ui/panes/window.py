"""n-step SARSA's waiting pairs, and the oldest one's target term by term."""

from collections.abc import Callable

from tui_rl.paint.lines import Line, width_of
from tui_rl.paint.palette import Palette
from tui_rl.runs.moment import StepRecord
from tui_rl.td.rules import N_STEP_SARSA
from tui_rl.text import fixed, raised, setting, short
from tui_rl.world.model import ARROWS, World


def pairs(ink: Palette, world: World, record: StepRecord, width: int) -> Line:
    """Oldest first. In a flush, each pair shows its target; otherwise its reward."""
    made = len(record.updates)
    flush = made and (record.row.terminated or record.row.truncated) and not record.remark

    def pair(index: int) -> Line:
        state, action, reward = record.window[index].item()[:3]
        pen = ink.series(N_STEP_SARSA, "bold") if index < made else ink.text
        shown = flush and index < made
        figure = (
            f"G={short(record.updates['target'][index], world.decimals)}"
            if shown
            else short(reward)
        )
        gap = "  " if index + 1 < len(record.window) else ""
        return [pen(f"{world.label(state)}{ARROWS[action]}"), ink.dim(f" {figure}{gap}")]

    head = [ink.dim("   flushed    " if flush else "   waiting    ")]
    return head + _elided(ink, pair, len(record.window), width - width_of(head), "… {:,} more  ")


def terms(ink: Palette, world: World, record: StepRecord, width: int) -> Line:
    gamma, count, pen = record.agent.gamma, len(record.window), ink.series(N_STEP_SARSA, "bold")

    def discount(power: int) -> str:
        return f"{setting(gamma)}{raised(power)}×"

    def term(index: int) -> Line:
        weight = discount(index) if index and gamma != 1 else ""
        return [ink.text(f"{weight}{short(record.window['reward'][index])}"), ink.dim(" + ")]

    head = [pen(" ▸ n-step     "), ink.text("G = ")]
    if len(record.updates):
        future = "0" if record.row.terminated else fixed(record.row.bootstrap, world.decimals)
        total = fixed(record.updates["target"][0], world.decimals)
        tail = [ink.text(discount(count)), pen(future), ink.text(" = "), pen(total)]
    else:
        tail = [ink.dim("… still to come")]
    room = width - width_of(head) - width_of(tail)
    return head + _elided(ink, term, count, room, "({:,} more) + ") + tail


def _elided(ink: Palette, item: Callable[[int], Line], count: int, width: int, gap: str) -> Line:
    """All the items, or the first few and the last."""
    if count <= width // 4:
        whole = [part for index in range(count) for part in item(index)]
        if width_of(whole) <= width or count <= 2:
            return whole
    line, last, shown = item(0), item(count - 1), 1
    room = width - width_of(last) - len(gap.format(count))
    while shown < count - 2 and width_of(line) + width_of(item(shown)) <= room:
        line, shown = line + item(shown), shown + 1
    return [*line, ink.faint(gap.format(count - shown - 1)), *last]
