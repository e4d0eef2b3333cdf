"""The commands that open the app."""

import os
import sys
from argparse import Namespace

from tui_rl.check.verdicts import Verdict
from tui_rl.cli.options import agents_of, episodes_of, run_of, world_of
from tui_rl.errors import BadInput
from tui_rl.files import user_path
from tui_rl.runs.clocks import BY_EPISODE, BY_STEP, CLOCKS, Place
from tui_rl.runs.conditions import Condition
from tui_rl.runs.race import check_entrants
from tui_rl.runs.session import Session
from tui_rl.runs.simulation import Simulation
from tui_rl.studies.experiment import Experiment
from tui_rl.text import printable


def watch(arguments: Namespace) -> int:
    run = run_of(arguments)
    session = Session([run], arguments.seed, episodes_of(arguments, run.world))
    if arguments.record is not None:
        from tui_rl.cli.record import record

        return record(session, arguments)
    place = None if arguments.step is None else Place(0, arguments.step)
    return open_session(session, place, playing=not arguments.paused and place is None)


def race(arguments: Namespace) -> int:
    world = world_of(arguments)
    step, episode = arguments.step, arguments.at_episode
    agents = agents_of(arguments, world)
    check_entrants(agents)
    if arguments.clock:
        clock = CLOCKS[arguments.clock]
    elif step is not None and not episode:
        clock = BY_STEP
    else:
        clock = BY_EPISODE
    if episode and clock is BY_STEP:
        raise BadInput("--at-episode goes with the episode clock.")
    session = Session.of(world, agents, arguments.seed, episodes_of(arguments, world), clock)
    if arguments.record is not None:
        from tui_rl.cli.record import record

        return record(session, arguments)
    place = None
    if episode or step is not None:
        place = Place(episode or clock.origin.episode, 1 if step is None else step)
    return open_session(session, place, playing=not arguments.paused and place is None)


def learn(arguments: Namespace) -> int:
    from tui_rl.lessons.reader import course, find_lesson
    from tui_rl.lessons.staging import validate

    practise = (arguments.lesson or "").lower() in ("practice", "practise")
    if arguments.student is not None:
        if practise or not arguments.lesson:
            raise BadInput("--student needs the lesson that was set: a file, or its number.")
        return _homework(arguments.lesson, arguments.student)
    lesson = find_lesson(arguments.lesson) if arguments.lesson and not practise else None
    if lesson and lesson not in course():
        validate(lesson)
    require_terminal()
    from tui_rl.ui.app import launch
    from tui_rl.ui.screens.learn import LearnScreen

    return launch(LearnScreen(lesson, practise))


def _homework(name: str, typed_id: str) -> int:
    from tui_rl.cli.output import progress_bar
    from tui_rl.lessons.homework.seeds import student_id
    from tui_rl.lessons.homework.session import begin_homework, hand_in_name
    from tui_rl.lessons.reader import find_lesson

    lesson, student = find_lesson(name), student_id(typed_id)
    require_terminal()
    path = user_path(hand_in_name(lesson, student)).absolute()
    with progress_bar("Choosing your numbers") as progress:
        homework = begin_homework(lesson, student, path, progress)
    from tui_rl.ui.app import launch
    from tui_rl.ui.screens.homework import HomeworkScreen

    return launch(HomeworkScreen(homework))


def edit(arguments: Namespace) -> int:
    if arguments.file and os.path.exists(user_path(arguments.file)):
        arguments.world = str(user_path(arguments.file).absolute())
    world = world_of(arguments)
    require_terminal()
    from tui_rl.ui.app import launch
    from tui_rl.ui.screens.edit import EditScreen

    return launch(EditScreen(world, arguments.file or ""))


def reopen(arguments: Namespace) -> int:
    from tui_rl.runs.runfile import load_run

    path = user_path(arguments.file)
    recipe = load_run(path)
    return open_session(recipe.session(), recipe.place, file=str(path))


def open_session(
    session: Session, place: Place | None, playing: bool = False, file: str = "", note: str = ""
) -> int:
    require_terminal()
    from tui_rl.ui.app import launch
    from tui_rl.ui.screens.race import RaceScreen
    from tui_rl.ui.screens.watch import WatchScreen

    screen_class = RaceScreen if len(session.lanes) > 1 else WatchScreen
    screen = screen_class(session, playing, place)
    screen.settings.opened_from(file)
    screen.message = note
    if playing and session.is_simulated:
        screen.with_show()
    return launch(screen)


def open_recording(verdicts: list[Verdict], as_race: bool) -> int:
    from tui_rl.check.recording import Recording

    playable = [verdict for verdict in verdicts if verdict.replay and verdict.replay["steps"]]
    if not playable:
        raise BadInput("there is nothing to open: no steps of an agent were recorded.")
    verdict = next((verdict for verdict in playable if verdict.findings), playable[0])
    theirs = Recording(printable(verdict.name), verdict.replay or {})
    if as_race:
        ours = Simulation(theirs.world, theirs.rival(), 0)
        ours.name = f"Built-in {ours.agent.title_in(ours.world)}"
        session = Session([theirs, ours], 0, theirs.episodes, BY_EPISODE)
        return open_session(session, None, playing=True, note=theirs.note)
    session = Session([theirs], 0, theirs.episodes)
    session.breakpoints = [Condition("wrong")] if theirs.remarks else []
    return open_session(session, Place(0, min(theirs.remarks, default=0)), note=theirs.note)


def open_study_file(experiment: Experiment) -> int:
    require_terminal()
    from tui_rl.ui.app import launch
    from tui_rl.ui.screens.study import StudyScreen

    return launch(StudyScreen(experiment))


def require_terminal() -> None:
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr)):
        raise BadInput(
            "the app needs a terminal, and its input or output is not one. "
            "To print steps instead, try `tui-rl trace --steps 10`."
        )
