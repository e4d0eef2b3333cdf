"""`tui-rl study`, `tui-rl book` and `tui-rl report`."""

import gc
import json
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from tui_rl.cli.options import agents_of, settings_of, world_of
from tui_rl.cli.output import console, print_lines, printed_palette, progress_bar
from tui_rl.cli.study_printing import print_findings
from tui_rl.errors import BadInput
from tui_rl.export.study import (
    PICTURES,
    findings_as_json,
    require_picture,
    write_figure,
    write_findings,
)
from tui_rl.files import is_same_file, output_path, require_same_table, user_path
from tui_rl.studies.book import BOOK, book_study
from tui_rl.studies.experiment import EPISODE, Experiment
from tui_rl.studies.findings import check_experiment, programs_needed, run_experiment
from tui_rl.studies.request import requested_experiment
from tui_rl.studies.study_file import read_study
from tui_rl.td import engine
from tui_rl.values import USUAL_RUNS
from tui_rl.world.catalogue import file_of

# The options that say what a study file says itself.
_SET_BY_FILE = ("world", "wind", "max_steps", "episodes", "steps", "measure", "x")
_NAME_WIDTH = 14  # of the column that names the book's experiments


def study(arguments: Namespace) -> int:
    if arguments.file is not None:
        _refuse_options_beside_file(arguments)
        path = user_path(arguments.file)
        experiment = _resized(read_study(path), arguments)
        experiment = replace(experiment, smoothing=arguments.smooth or experiment.smoothing)
        return _show(experiment, arguments, inputs=(path,))
    if arguments.world is None:
        arguments.world = "shortcut"
    world = world_of(arguments)
    experiment = requested_experiment(
        world,
        agents_of(arguments, world),
        runs=arguments.runs or USUAL_RUNS,
        episodes=arguments.episodes,
        steps=arguments.steps,
        seed=arguments.seed or 0,
        measure=arguments.measure,
        x=arguments.x,
        smoothing=arguments.smooth,
    )
    return _show(experiment, arguments, with_outcomes=experiment.x == EPISODE, with_table=True)


def book(arguments: Namespace) -> int:
    if arguments.name is not None:
        return _show(_resized(book_study(arguments.name), arguments), arguments)
    for option in ("csv", "plot", "app", "runs"):
        if getattr(arguments, option):
            raise BadInput(f"--{option} needs an experiment's name. `tui-rl book` lists them.")
    studies = {name: read_study(path) for name, path in BOOK.items()}
    if arguments.json:
        listed = [
            {"name": name, "title": each.title, "caption": each.caption, "file": str(BOOK[name])}
            for name, each in studies.items()
        ]
        print(json.dumps(listed))
        return 0
    palette = printed_palette()
    rows = [
        [palette.bold(name.ljust(_NAME_WIDTH)), palette.text(each.title.partition(": ")[2])]
        for name, each in studies.items()
    ]
    heading = "Experiments from Sutton & Barto, Reinforcement Learning: An Introduction"
    hint = "Try `tui-rl book figure-8.2`, and add --app to change its settings."
    print_lines([[palette.bold(heading)], [], *rows, [], [palette.dim(hint)]])
    return 0


def report(arguments: Namespace) -> None:
    from tui_rl.export.report import write_report

    with progress_bar("Writing the report") as progress:
        page = write_report(user_path(arguments.folder), arguments.runs, arguments.seed, progress)
    print(page)


def _refuse_options_beside_file(arguments: Namespace) -> None:
    given = [name for name in _SET_BY_FILE if getattr(arguments, name) is not None]
    options = [f"--{name.replace('_', '-')}" for name in (*given, *settings_of(arguments))]
    if clashing := [*options, *arguments.agents]:
        raise BadInput(f"{clashing[0]} cannot go with --file. Put it in the study file.")


def _resized(experiment: Experiment, arguments: Namespace) -> Experiment:
    if arguments.seed is not None:
        experiment = replace(experiment, seed=arguments.seed)
    return experiment.with_runs(arguments.runs) if arguments.runs else experiment


def _show(
    experiment: Experiment,
    arguments: Namespace,
    inputs: tuple[Path, ...] = (),
    with_outcomes: bool = False,
    with_table: bool = False,
) -> int:
    check_experiment(experiment, with_outcomes)
    if arguments.app:
        from tui_rl.cli.screens import open_study_file

        return open_study_file(experiment)
    world_file = file_of(experiment.world)
    if world_file:
        inputs = (*inputs, world_file)
    table, picture = _outputs(arguments, inputs)
    programs = programs_needed(experiment)
    if console(stderr=True).is_terminal and not all(map(engine.is_cached, programs)):
        console(stderr=True).print(engine.FIRST_WAIT)
    with progress_bar("Learning") as progress:
        _compile(programs)
        findings = run_experiment(experiment, with_outcomes, progress, arguments.threads)
    if table:
        write_findings(table, findings)
    if picture:
        write_figure(picture, findings)
    if arguments.json:
        print(json.dumps(findings_as_json(findings)))
    else:
        print_findings(findings, with_table)
    return 0


def _outputs(arguments: Namespace, inputs: tuple[Path, ...]) -> tuple[Path | None, Path | None]:
    """Returns the files of --csv and --plot, checked before the study runs."""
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


def _compile(programs: list[engine.Program]) -> None:
    """numba's many objects all stay. Freezing them spares the collector half a second's search."""
    if all(map(engine.is_compiled, programs)):
        return
    gc.disable()
    try:
        engine.compile_now(programs)
        gc.freeze()
    finally:
        gc.enable()
