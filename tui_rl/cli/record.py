"""`--record`: the automatic show, as an animation."""

from argparse import Namespace
from pathlib import Path

from tui_rl.cli.output import console, progress_bar
from tui_rl.errors import BadInput
from tui_rl.files import output_path, writing
from tui_rl.paint.camera import write_gif
from tui_rl.runs.session import Session
from tui_rl.text import printable
from tui_rl.ui.filming import film
from tui_rl.ui.screens.race import RaceScreen
from tui_rl.ui.screens.watch import WatchScreen


def record(session: Session, arguments: Namespace) -> int:
    if arguments.paused or arguments.step is not None or getattr(arguments, "at_episode", None):
        raise BadInput(
            "--record plays the whole show, so it cannot go with --paused, --step or --at-episode."
        )
    if not arguments.record.lower().endswith(".gif"):
        raise BadInput("--record writes a GIF, so give a name that ends in .gif.")
    path = output_path(arguments.record, [".gif"], [Path(session.world.source)])
    screen = RaceScreen(session) if len(session.lanes) > 1 else WatchScreen(session)
    with progress_bar("Recording") as progress:
        frames = film(screen, screen.player, lambda share: progress(share / 2))
        with writing(path) as file:
            write_gif(file, frames, lambda share: progress((1 + share) / 2))
    seconds = sum(frame.milliseconds for frame in frames) / 1000
    console(stderr=True).print(
        printable(f"Wrote {path}, which lasts {seconds:.0f} seconds."), soft_wrap=True
    )
    return 0
