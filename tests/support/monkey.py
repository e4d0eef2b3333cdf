"""Presses, clicks, types and resizes at random, all over the app."""

import random
from contextlib import chdir

from rich.cells import cell_len
from textual import events

from tests.support.app import User
from tests.support.runs import session_of
from tui_rl.agents.agent import Agent
from tui_rl.agents.registry import ALGORITHMS
from tui_rl.ui.screens.base import BaseScreen
from tui_rl.ui.screens.session import SessionScreen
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
WORLDS = [*BUILT_IN, "gym:Taxi-v4", "gym:FrozenLake-v1"]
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


async def random_walk(count, seed, folder):
    """Returns the kinds of screen that it met. Anything that goes wrong is raised."""
    choose, met = random.Random(seed), set()
    with chdir(folder):
        async with User(WatchScreen(session_of())) as user:
            user.app.exit = lambda *_, **__: None
            for _ in range(count):
                screen, roll = user.screen, choose.random()
                met.add(type(screen).__name__)
                if roll < 0.01:
                    await user.pilot.resize_terminal(*choose.choice(SIZES))
                elif not isinstance(screen, BaseScreen):
                    for field in screen.query("Input"):
                        field.value = choose.choice(TYPED)
                    user.send(
                        choose.choice(
                            ["enter", "enter", "escape", "down", choose.choice("12345678")]
                        )
                    )
                elif roll < 0.04 and isinstance(screen, SessionScreen):
                    change_algorithms_and_world(user, choose)
                elif roll < 0.15:
                    point_somewhere(user, choose)
                else:
                    keys = [
                        key.key.split(",")[0]
                        for key in screen.commands()
                        if "tab(" not in key.action
                    ]
                    user.send(choose.choice("12345" if roll < 0.175 else keys))
                await user.breathe()
                assert len(user.app.screen_stack) > 1 or user.app._exception
                if user.app._exception:
                    raise user.app._exception
                if isinstance(screen, BaseScreen) and screen is user.screen and screen.stage.text:
                    assert len({cell_len(row) for row in screen.stage.text.split("\n")}) == 1
            del user.app.exit
    return met


def change_algorithms_and_world(user, choose):
    """The dialogs alone would seldom get to the end of their lists."""
    world = load_world(choose.choice(WORLDS))
    algorithms = choose.sample(ALGORITHMS, len(user.screen.playback.agents))
    with user.app._context():
        user.screen.settings.start_over(
            [Agent.with_world_defaults(each, world) for each in algorithms], world
        )
        user.screen.redraw()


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
