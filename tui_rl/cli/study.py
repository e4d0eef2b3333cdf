"""`tui-rl study` and `tui-rl report`."""

import json
from argparse import Namespace
from itertools import groupby
from pathlib import Path
from textwrap import fill

from tui_rl.cli.options import agents_of, world_of
from tui_rl.cli.output import console, describe_world, print_lines, printed_ink, progress_bar
from tui_rl.errors import BadInput
from tui_rl.export.study import as_json, write_curves
from tui_rl.files import output_path, user_path
from tui_rl.paint import study as paint
from tui_rl.paint import study_table
from tui_rl.paint.lines import wrapped
from tui_rl.paint.palette import SERIES
from tui_rl.runs import study as studies
from tui_rl.runs.outcome import Outcome, Plan
from tui_rl.runs.study_size import check_size
from tui_rl.td.agent import SYMBOLS
from tui_rl.text import setting

PICTURES = (".png", ".svg", ".pdf")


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
    table, picture = (name and output_path(name) for name in (arguments.csv, arguments.plot))
    if picture and picture.suffix.lower() not in PICTURES:
        raise BadInput(
            f"--plot takes a file ending in {', '.join(PICTURES)}, not {picture.name!r}."
        )
    with progress_bar("Learning") as progress:
        outcomes = studies.study(plan, agents, progress, arguments.threads)
    if table:
        write_curves(table, outcomes)
    if picture:
        _plot(picture, outcomes)
    if arguments.json:
        print(json.dumps([as_json(outcome) for outcome in outcomes]))
    else:
        _print(outcomes)
    return 0


def report(arguments: Namespace) -> None:
    from tui_rl.export.report import write_report

    with progress_bar("Writing the report") as progress:
        page = write_report(user_path(arguments.folder), arguments.runs, arguments.seed, progress)
    print(page)


def _heading(outcomes: list[Outcome]) -> str:
    """The world, and the settings that all the agents share."""
    values = {
        name: {getattr(each.agent, name) for each in outcomes}
        for name in ("alpha", "gamma", "epsilon")
    }
    shared = [
        f"{SYMBOLS[name]} {setting(*found)}" for name, found in values.items() if len(found) == 1
    ]
    return ", ".join([describe_world(outcomes[0].plan.world), *shared])


def _plot(path: Path, outcomes: list[Outcome]) -> None:
    from tui_rl.export import figures

    figures.save(figures.curves_figure(paint.entries(outcomes), _heading(outcomes)), path)


def _print(outcomes: list[Outcome]) -> None:
    ink, width = printed_ink(), max(60, min(120, console().width))
    groups = [outcomes]
    if len(outcomes) > SERIES:  # too many for one chart: one for each rule
        by_rule = [list(group) for _, group in groupby(outcomes, lambda each: each.agent.rule)]
        groups = [
            group[at : at + SERIES] for group in by_rule for at in range(0, len(group), SERIES)
        ]
    names = {outcome: label for outcome, label, _ in paint.entries(outcomes)}
    charts = [
        [each._replace(label=names[each.outcome]) for each in paint.entries(group)]
        for group in groups
    ]
    lines = [[ink.bold(_heading(outcomes)), ink.dim(f": {paint.method(outcomes[0].plan)}")]]
    for shown in charts:
        lines += [
            [],
            *paint.curves_chart(ink, shown, width, 14),
            *wrapped(paint.legend(ink, shown), width),
        ]
    table_width = width if console().is_terminal else 120
    lines += [
        [],
        *study_table.table(ink, [entry for shown in charts for entry in shown], table_width),
        [],
    ]
    key = "  ".join(f"{term}: {meaning}." for term, meaning in study_table.TABLE_KEY)
    print_lines(lines + [[ink.dim(line)] for line in fill(key, width).split("\n")])
