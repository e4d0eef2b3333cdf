"""`tui-rl study` and `tui-rl report`."""

import gc
import json
from argparse import Namespace
from itertools import groupby
from pathlib import Path
from textwrap import fill

from tui_rl.agents.agent import Agent
from tui_rl.cli.options import agents_of, world_of
from tui_rl.cli.output import console, print_lines, printed_palette, progress_bar
from tui_rl.errors import BadInput
from tui_rl.export.study import (
    PICTURES,
    as_json,
    heading,
    require_picture,
    write_curves,
    write_plot,
)
from tui_rl.files import is_same_file, output_path, require_same_table, user_path
from tui_rl.paint import study as paint
from tui_rl.paint import study_table
from tui_rl.paint.lines import packed
from tui_rl.paint.palette import SERIES
from tui_rl.studies import study as studies
from tui_rl.studies.outcome import Outcome, Plan
from tui_rl.studies.size import check_size
from tui_rl.td import engine
from tui_rl.world.catalogue import file_of
from tui_rl.world.model import World


def study(arguments: Namespace) -> int:
    world = world_of(arguments)
    agents = agents_of(arguments, world)
    episodes = arguments.episodes or studies.usual_episodes(world)
    smoothing = arguments.smooth or studies.usual_smoothing(episodes)
    plan = Plan(world, arguments.runs, episodes, arguments.seed, smoothing)
    check_size(plan, len(agents))
    if arguments.app:
        from tui_rl.cli.screens import open_study

        return open_study(plan, agents)
    table, picture = _outputs(arguments, world)
    _explain_first_wait(plan, agents)
    with progress_bar("Learning") as progress:
        _compile(plan, agents)
        outcomes = studies.study(plan, agents, progress, arguments.threads)
    if table:
        write_curves(table, outcomes)
    if picture:
        write_plot(picture, outcomes)
    if arguments.json:
        print(json.dumps([as_json(outcome) for outcome in outcomes]))
    else:
        _print(outcomes)
    return 0


def _outputs(arguments: Namespace, world: World) -> tuple[Path | None, Path | None]:
    """The files of --csv and --plot, checked before the study runs."""
    inputs = [file] if (file := file_of(world)) else []
    table = picture = None
    if arguments.csv:
        table = output_path(arguments.csv, [".csv"], inputs)
        require_same_table(table, ["agent", "alpha", "gamma", "epsilon"])
    if arguments.plot:
        require_picture(user_path(arguments.plot))
        picture = output_path(arguments.plot, PICTURES, inputs)
    if table and picture and is_same_file(table, picture):
        raise BadInput(f"--csv and --plot both name {picture}. Give each its own file.")
    return table, picture


def report(arguments: Namespace) -> None:
    from tui_rl.export.report import write_report

    with progress_bar("Writing the report") as progress:
        page = write_report(user_path(arguments.folder), arguments.runs, arguments.seed, progress)
    print(page)


def _explain_first_wait(plan: Plan, agents: list[Agent]) -> None:
    is_cached = all(map(engine.is_cached, studies.programs_for(plan, agents)))
    if console(stderr=True).is_terminal and not is_cached:
        console(stderr=True).print(engine.FIRST_WAIT)


def _compile(plan: Plan, agents: list[Agent]) -> None:
    """numba's many objects all stay. Freezing them spares the collector half a second's search."""
    programs = studies.programs_for(plan, agents)
    if all(map(engine.is_compiled, programs)):
        return
    gc.disable()
    try:
        engine.compile_now(programs)
        gc.freeze()
    finally:
        gc.enable()


def _print(outcomes: list[Outcome]) -> None:
    palette, width = printed_palette(), max(60, min(120, console().width))
    groups = [outcomes]
    if len(outcomes) > SERIES:  # too many for one chart: one for each rule
        by_rule = [list(group) for _, group in groupby(outcomes, lambda each: each.agent.algorithm)]
        groups = [
            group[at : at + SERIES] for group in by_rule for at in range(0, len(group), SERIES)
        ]
    names = {outcome: label for outcome, label, _ in paint.entries(outcomes)}
    charts = [
        [each._replace(label=names[each.outcome]) for each in paint.entries(group)]
        for group in groups
    ]
    lines = [[palette.bold(heading(outcomes)), palette.dim(f": {paint.method(outcomes[0].plan)}")]]
    for shown in charts:
        lines += [
            [],
            *paint.curves_chart(palette, shown, width, 14),
            *packed((paint.legend(palette, [each]) for each in shown), palette.text("  "), width),
        ]
    table_width = width if console().is_terminal else 120
    lines += [
        [],
        *study_table.table(palette, [entry for shown in charts for entry in shown], table_width),
        [],
    ]
    key = "  ".join(f"{term}: {meaning}." for term, meaning in study_table.TABLE_KEY)
    print_lines(lines + [[palette.dim(line)] for line in fill(key, width).split("\n")])
