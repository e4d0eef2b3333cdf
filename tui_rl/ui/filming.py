"""Plays a screen's automatic show with no terminal, and keeps what it draws."""

import asyncio
from collections.abc import Callable

from textual.geometry import Region

from tui_rl.paint.camera import Frame, Screen
from tui_rl.runs.jobs import finish
from tui_rl.runs.player import Player
from tui_rl.runs.show import SECONDS, show_for
from tui_rl.td import engine
from tui_rl.ui.app import TuiRL
from tui_rl.ui.screens.base import BaseScreen

COLUMNS, ROWS = 100, 30
FRAME_MILLISECONDS = 200
LAST_FRAME_MILLISECONDS = 9_000  # time to read the result, before the animation starts again


def film(screen: BaseScreen, player: Player, progress: Callable[[float], None]) -> list[Frame]:
    """The frames depend on the run, and not on how fast the machine is."""
    algorithms = [lane.agent.algorithm for lane in player.session.lanes]
    programs = [program for algorithm in algorithms for program in engine.to_watch(algorithm)]
    engine.compile_now(programs)
    # The player stays paused, since charts may lag behind while it plays.
    player.show = show_for(player.session)
    player.is_filmed = True
    return asyncio.run(_film(screen, player, progress))


async def _film(
    screen: BaseScreen, player: Player, progress: Callable[[float], None]
) -> list[Frame]:
    show = player.show
    assert show
    if show.preparation:
        finish(show.preparation)
    app = TuiRL(screen)
    app.no_color = False  # NO_COLOR is about the terminal
    frames: list[Frame] = []
    async with app.run_test(size=(COLUMNS, ROWS)):
        while not show.is_over:
            finish(player.play_show(show, FRAME_MILLISECONDS / 1000))
            shown = await _drawn(screen)
            if frames and frames[-1].screen == shown:
                frames[-1] = Frame(shown, frames[-1].milliseconds + FRAME_MILLISECONDS)
            else:
                frames.append(Frame(shown, FRAME_MILLISECONDS))
            progress(min(1.0, show.seconds / SECONDS))
    frames[-1] = Frame(frames[-1].screen, LAST_FRAME_MILLISECONDS)
    return frames


async def _drawn(screen: BaseScreen) -> Screen:
    """The screen, once everything that it works out in the background is on it."""
    screen.draw()
    while screen.is_busy:
        await asyncio.sleep(0.005)
        if not screen.is_busy:
            screen.draw()
    return [list(strip) for strip in screen.stage.render_lines(Region(0, 0, COLUMNS, ROWS))]
