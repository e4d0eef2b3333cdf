"""The learner's own episodes, told in words and with no symbols."""

from tui_rl.lessons.hand_drive import HandDrive, HandStep
from tui_rl.paint.lines import Line, Panel, wrapped
from tui_rl.paint.palette import Palette
from tui_rl.runs.timeline import TRAIL
from tui_rl.text import plural, short
from tui_rl.ui.views.scene import AGENT, Scene
from tui_rl.world.grid import ACTION_NAMES, GOAL, GridWorld

MOST_RETURNS = 6  # the latest are listed
STORY_ROWS = 4  # so that what is under the story holds still


def add_drive(scene: Scene, drive: HandDrive) -> None:
    """Marks the agent, and a fading trail behind it."""
    recent = drive.steps[-TRAIL:]
    for index, step in enumerate(recent):
        age = len(recent) - 1 - index
        scene.mark(step.state, tint="trail", strength=0.36 * (1 - age / TRAIL))
    scene.mark(drive.state, tint="agent", strength=1, glyph=AGENT)
    scene.focus = drive.state


def drive_panel(palette: Palette, drive: HandDrive, width: int) -> Panel:
    def figure(name: str, value: str) -> Line:
        return [palette.dim(f" {name:<22}"), palette.bold(f"{value:>7}")]

    def sentences(words: Line) -> list[Line]:
        return [[palette.text(" "), *line] for line in wrapped(words, width - 1)]

    reward = short(drive.steps[-1].reward) if drive.steps else "none"
    story = sentences(_story(palette, drive))
    while len(story) < STORY_ROWS:
        story.append([])
    lines = [
        figure("Reward for this step", reward),
        figure("Return" if drive.is_over else "Return so far", short(drive.return_so_far)),
        [],
        *story,
    ]
    if drive.returns:
        listed = ", ".join(map(short, drive.returns[-MOST_RETURNS:]))
        earlier = "…, " if len(drive.returns) > MOST_RETURNS else ""
        lines.append([palette.dim(" Returns of finished episodes")])
        lines += sentences([palette.bold(earlier + listed)])
    episode = len(drive.returns) + (0 if drive.is_over else 1)
    title = [palette.bold(f"Your episode {episode}")]
    return Panel(lines, title, [palette.dim(plural(len(drive.steps), "step"))])


def _story(palette: Palette, drive: HandDrive) -> Line:
    if not drive.steps:
        return [palette.key("Press an arrow key to move.")]
    step = drive.steps[-1]
    told = f"You moved {ACTION_NAMES[step.action]} {_outcome(drive, step)}."
    if not drive.is_over:
        return [palette.text(told)]
    if not step.terminated:
        told = "The episode ran out of steps."
    return [palette.text(f"{told} "), palette.key("Press an arrow key to go back to the start.")]


def _outcome(drive: HandDrive, step: HandStep) -> str:
    world = drive.world
    assert isinstance(world, GridWorld)
    if step.fell:
        return "and fell off the cliff, back to the start"
    if step.terminated:
        return "to the goal" if world.cells[step.next_state] == GOAL else "into a hole"
    if step.next_state == step.state:
        return "but stayed where you were"
    return f"and reached {world.label(step.next_state)}"
