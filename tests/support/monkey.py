"""Presses, clicks, types and resizes at random, all over the app."""

import random
from contextlib import chdir
from dataclasses import replace
from functools import partial
from pathlib import Path

from rich.cells import cell_len
from textual import events

from tests.support.app import User
from tests.test_check_replay import CASES
from tui_rl.agents.agent import Agent
from tui_rl.agents.registry import ALGORITHMS
from tui_rl.check.recording import Recording
from tui_rl.lessons.homework.hand_in import HandIn
from tui_rl.lessons.homework.seeds import LESSONS_OWN
from tui_rl.lessons.homework.session import Homework, hand_in_name
from tui_rl.lessons.lesson_session import LessonSession
from tui_rl.lessons.reader import course
from tui_rl.runs.clocks import BY_EPISODE, BY_STEP
from tui_rl.runs.session import MOST_LANES, Session
from tui_rl.studies.book import BOOK, book_study
from tui_rl.studies.editing import usual_experiment, with_runs
from tui_rl.ui.screens.base import BaseScreen
from tui_rl.ui.screens.edit import EditScreen
from tui_rl.ui.screens.homework import HomeworkScreen
from tui_rl.ui.screens.learn import LearnScreen
from tui_rl.ui.screens.pages import LessonPage, page_for
from tui_rl.ui.screens.race import RaceScreen
from tui_rl.ui.screens.study import StudyScreen
from tui_rl.ui.screens.watch import WatchScreen
from tui_rl.world.catalogue import BUILT_IN, load_world

SIZES = [
    (80, 24),
    (80, 24),
    (81, 25),
    (100, 30),
    (120, 40),
    (160, 50),
    (250, 70),
    (20, 5),
    (200, 24),
    (80, 60),
]
TABLE = """
version = 2
view = "{view}"
start = "home"
ends = ["work", "ditch"]
transitions = '''
state,   action, next,    chance, reward, deviation, falls
home,    walk,   station, 1,      -5,     ,
home,    cycle,  work,    0.9,    -15,    ,
home,    cycle,  ditch,   0.1,    -60,    ,          yes
home,    wait,   home,    1,      -1,     ,
station, train,  work,    2/3,    -10,    2,
station, train,  station, 1/3,    -10,    ,
'''
"""
TABLE_FILES = {"listed.toml": "general", "cards.toml": "diagram"}
WORLDS = [*BUILT_IN, *TABLE_FILES, "gym:Taxi-v4", "gym:FrozenLake-v1"]
ANSWER_KEYS = [*"0123456789-.", "backspace", "enter", "enter", "up", "down", "left", "right"]
TYPED = [
    *("lambda=1 traces=accumulating alpha=1", "planning=50", "kappa=1", "theta=0", "alpha=1/n"),
    *("temperature=0.5", "initial=5", "dyna-q-plus", "double-q", "q-lambda"),
    *(
        "",
        "0",
        "1",
        "3000",
        "e 5",
        "1e4",
        "-1",
        "nan",
        "3x5",
        "1x2",
        "30x30",
        "[/]\x1b[2J漢字",
        "file",
        "a/b",
    ),
    *(
        "alpha=1 gamma=0",
        "epsilon=0",
        "epsilon=1",
        "n=inf",
        "n=1 ties=first",
        "up:1",
        "left:0.3",
        "none",
    ),
    *(
        "fell",
        "abs(td_error) > 1",
        "sarsa:alpha=.2,.3",
        "n-step:n=inf",
        "step=1 slip=1",
        "max_steps=1",
        "goal=1e6",
    ),
]


def watch(algorithm, world_name, choose):
    world = load_world(world_name)
    agents = [Agent.with_world_defaults(algorithm, world)]
    return WatchScreen(Session.of(world, agents, choose.randrange(100), world.defaults.episodes))


def race(world_name, choose):
    """It is short, so that the walk often gets to its result."""
    world = load_world(world_name)
    agents = some_agents(world, choose.randint(2, MOST_LANES), choose)
    clock = choose.choice([BY_EPISODE, BY_STEP])
    return RaceScreen(Session.of(world, agents, choose.randrange(100), 20, clock))


def study(world_name, choose):
    """It is small, since some agents take a minute over a usual study."""
    world = load_world(world_name)
    experiment = usual_experiment(world, some_agents(world, 2, choose), seed=0, runs=3)
    entries = tuple(entry._replace(length=30) for entry in experiment.entries)
    return StudyScreen(replace(experiment, entries=entries))


def book_figure(name, choose):
    return StudyScreen(with_runs(book_study(name), lambda runs: 2, only=None))


def editor(world_name, choose):
    return EditScreen(load_world(world_name))


def recording(case, choose):
    recorded = Recording("mine", CASES[case]())
    return WatchScreen(Session([recorded], 0, recorded.episodes))


def course_list(choose):
    return LearnScreen()


def practice(choose):
    return LearnScreen(practise=True)


def lesson_page(lesson, choose):
    lesson_session = LessonSession(lesson)
    lesson_session.index = choose.randrange(len(lesson.pages))
    return page_for(lesson_session)


def homework(lesson, choose):
    """It has the lesson's own seeds, since finding a student's takes seconds."""
    blank = HandIn.blank(lesson, "s1", LESSONS_OWN)
    path = Path(hand_in_name(lesson, "s1")).absolute()
    path.write_text(blank.written(), "utf-8")
    return HomeworkScreen(Homework(lesson, blank, path))


def some_agents(world, count, choose):
    return [Agent.with_world_defaults(each, world) for each in choose.sample(ALGORITHMS, count)]


def starting_points():
    """By kind. Each is a function from a random generator to a screen."""
    return {
        "watch": [partial(watch, each, world) for each in ALGORITHMS for world in WORLDS],
        "race": [partial(race, world) for world in WORLDS],
        "study": [partial(study, world) for world in WORLDS],
        "book": [partial(book_figure, name) for name in BOOK],
        "edit": [partial(editor, world) for world in WORLDS],
        "recording": [partial(recording, case) for case in CASES],
        "course": [course_list],
        "practice": [practice],
        "lesson": [partial(lesson_page, lesson) for lesson in course()],
        "homework": [partial(homework, lesson) for lesson in course() if lesson.question_pages],
    }


async def random_walk(start, count, seed, folder):
    """Returns the kinds of screen that it met. Anything that goes wrong is raised."""
    choose, met = random.Random(seed), set()
    with chdir(folder):
        for name, view in TABLE_FILES.items():
            Path(name).write_text(TABLE.format(view=view), "utf-8")
        screen = start(choose)
        is_page = isinstance(screen, LessonPage)  # leaving a page goes back to the list
        async with User(LearnScreen() if is_page else screen, choose.choice(SIZES[:5])) as user:
            if is_page:
                await user.app.push_screen(screen)
            user.app.exit = lambda *_, **__: None
            for _ in range(count):
                screen = user.screen
                met.add(type(screen).__name__)
                await do_something(user, choose)
                await user.breathe()
                if user.app._exception:
                    raise user.app._exception
                assert len(user.app.screen_stack) > 1
                if isinstance(screen, BaseScreen) and screen is user.screen and screen.stage.text:
                    assert len({cell_len(row) for row in screen.stage.text.split("\n")}) == 1
            del user.app.exit
    return met


async def do_something(user, choose):
    screen, roll = user.screen, choose.random()
    if roll < 0.02:
        await user.pilot.resize_terminal(*choose.choice(SIZES))
    elif not isinstance(screen, BaseScreen):
        for field in screen.query("Input"):
            field.value = choose.choice(TYPED)
        user.send(choose.choice(["enter", "enter", "escape", "down", choose.choice("12345678")]))
    elif roll < 0.03:
        user.send(choose.choice("12345"))
    elif roll < 0.15:
        point_somewhere(user, choose)
    elif roll < 0.35 and isinstance(screen, LessonPage):
        user.send(choose.choice(ANSWER_KEYS))
    elif roll < 0.5 and isinstance(screen, LessonPage):
        user.send("pagedown")
    else:
        keys = [key.key.split(",")[0] for key in screen.commands() if "tab(" not in key.action]
        user.send(choose.choice(keys))


def point_somewhere(user, choose):
    kinds = (
        events.MouseDown,
        events.MouseDown,
        events.MouseMove,
        events.MouseUp,
        events.MouseScrollUp,
    )
    x, y = (choose.randrange(side) for side in user.app.size)
    user.app.post_message(
        choose.choice(kinds)(None, x, y, 0, 0, choose.randrange(2), False, False, False)
    )
