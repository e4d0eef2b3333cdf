"""Paint a world, and see its exact routes change."""

import os
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import cast

from textual.geometry import Region

from tui_rl.errors import BadInput
from tui_rl.files import user_path
from tui_rl.paint.lines import Line, Panel, first_fit
from tui_rl.paint.palette import series_role
from tui_rl.runs.recovery import UnsavedMap, Work
from tui_rl.td.log import READS_ACTION, READS_MAX
from tui_rl.text import printable, setting, short
from tui_rl.ui import choices
from tui_rl.ui.background import BackgroundTask
from tui_rl.ui.destinations import path_to_save
from tui_rl.ui.dialogs.prompt import Prompt
from tui_rl.ui.host import Pane
from tui_rl.ui.keys import keys
from tui_rl.ui.layout import inside
from tui_rl.ui.panes import editor, tools
from tui_rl.ui.panes.bars import Hint
from tui_rl.ui.panes.scene import route_caption
from tui_rl.ui.screens.base import BaseScreen, Setup
from tui_rl.ui.screens.race import RaceScreen
from tui_rl.ui.screens.watch import WatchScreen
from tui_rl.ui.stage import Piece, Pointer
from tui_rl.ui.views.grid import GridView
from tui_rl.world import editing
from tui_rl.world.catalogue import BUILT_IN, built_in
from tui_rl.world.grid import ACTION_NAMES, CLIFF, FLOOR, GOAL, HOLE, KINDS, START, WALL, GridWorld
from tui_rl.world.map_writing import write_map
from tui_rl.world.mapfile import read_map
from tui_rl.world.model import World

# A small letter paints too, except for h, which moves the cursor.
BRUSH_KEYS = {
    FLOOR: "full_stop",
    START: "S,s",
    GOAL: "G,g",
    CLIFF: "C,c",
    WALL: "number_sign",
    HOLE: "H",
}
LETTER_KEYS = "kjhl"  # These move the cursor too, and come in the order of the actions.
MOST_VERSIONS = 1_000
LONGEST_NAME = 60
TOOLS_ROWS = 6
NUMBERS_NOTE = (
    "step, goal, cliff and hole are rewards. slip is the chance of veering.\n"
    "You can also set max_steps, and the defaults alpha, gamma and episodes."
)


def _built_in_map(name: str) -> GridWorld:
    return cast(GridWorld, built_in(name))


class EditScreen(BaseScreen):
    KEYS = keys(
        "Paint with the letters of a map",
        *((key, f"paint('{kind}')", f"Paint {KINDS[kind]}") for kind, key in BRUSH_KEYS.items()),
        ("space", "paint('')", "Paint the same again"),
        *(
            (f"{name},{LETTER_KEYS[action]}", f"move({action})", f"Cursor {name}")
            for action, name in enumerate(ACTION_NAMES)
        ),
        *(
            (f"shift+{name}", f"stroke({action})", f"Paint while moving {name}")
            for action, name in enumerate(ACTION_NAMES)
        ),
        ("u", "undo(-1)", "Undo the last change"),
        ("Y,ctrl+y", "undo(1)", "Redo the last change"),
    ) + keys(
        "World",
        ("vertical_line", "resize", "Resize"),
        ("tilde", "wind", "Wind"),
        ("dollar_sign", "numbers", "Rewards, slipping and ε"),
        ("quotation_mark", "rename", "Name"),
        ("w", "pick_world", "Another world, or wind"),
        ("ctrl+r", "race", "Race on it"),
        ("enter", "watch", "Watch SARSA learn it"),
        ("ctrl+s", "save", "Save to a file"),
    )
    MAIN_ACTIONS = (*(f"paint('{kind}')" for kind in KINDS), "watch", "save")
    TAB = "Edit"

    def __init__(self, world: World, file: str = "") -> None:
        super().__init__()
        if not isinstance(world, GridWorld):
            self.message = "Only maps can be edited, and that world is a table. This is ShortCut."
            world, file = _built_in_map("shortcut"), ""  # saving must not replace the table
        self.file = file
        if not file and world.source not in BUILT_IN:
            self.file = world.source
        self.cursor = world.starts[0]
        self.brush = CLIFF
        self._versions = [world]
        self._version_index = 0
        self._saved = world
        self._stroke: GridWorld | None = None  # what the drag under way has made so far
        self._solved: BackgroundTask[editor.Solved] = self.background_task()

    @classmethod
    def fresh(cls, setup: Setup) -> "EditScreen":
        return cls(setup.world)

    @classmethod
    def recovered(cls, world: GridWorld, file: str) -> "EditScreen":
        """`world` may lack a start or a goal, so it is opened as a change to a whole one."""
        screen = cls(_built_in_map("tiny"), file)
        screen.change(world)
        return screen

    @property
    def world(self) -> GridWorld:
        return self._versions[self._version_index]

    @property
    def setup(self) -> Setup:
        try:
            editing.require_playable(self.world)
        except BadInput:
            return Setup(self._saved, 0)
        return Setup(self.world, 0)

    @property
    def unsaved(self) -> str:
        return "your map" if self.world != self._saved else ""

    def work_to_recover(self) -> Work | None:
        if not self.unsaved:
            return None
        file = os.path.abspath(user_path(self.file)) if self.file else ""
        return UnsavedMap(self.world, file)

    def hints(self) -> list[Hint]:
        return [
            ("enter", "watch", "watch"),
            ("ctrl+s", "save", "save"),
            ("u", "undo", "undo(-1)"),
            ("|", "size", "resize"),
            ("ctrl+r", "race", "race"),
            ("~", "wind", "wind"),
            ("$", "rewards", "numbers"),
            ("w", "world", "pick_world"),
            ('"', "name", "rename"),
        ]

    def status(self, width: int) -> Line:
        world, palette = self.world, self.palette
        rest = [
            palette.dim(f"{world.height}×{world.width}"),
            palette.warn(" · not saved" if self.unsaved else ""),
        ]
        return first_fit(width, [palette.text(f"{world.name} · "), *rest], rest)

    def panes(self, body: Region) -> Iterator[Pane]:
        yield Pane("editor", body, self._pieces)

    def _pieces(self, body: Region) -> Iterator[Piece]:
        palette, world = self.palette, self.world
        self._solved.get(world, partial(editor.solve_both, world))
        # The last answer stays up while the next is worked out, if it still fits the map.
        solved = self._solved.answer
        answers = solved.answers if solved and solved.fits(world) else ()
        is_current = solved is not None and solved.world == world
        grids, below = body.split_horizontal(-TOOLS_ROWS)
        halves = grids.split_vertical(grids.width // 2)
        titles = {
            READS_MAX: "Optimal",
            READS_ACTION: f"Best with ε {setting(world.defaults.epsilon)}",
        }
        for index, (series, title) in enumerate(titles.items()):
            region = halves[index]
            answer = answers[index] if answers else None
            scene = editor.scene_of(world, answer, self.cursor, series_role(series))
            view = GridView(world, *inside(region), self.cursor)
            panel = Panel(view.draw(palette, scene), [palette.series(series, "bold")(title)])
            if answer and is_current:
                has_label = index == 0 or region.width > 46  # The second title is the longer.
                values = " / ".join(short(value, world.decimals - 1) for value in answer.returns)
                panel.corner = [palette.dim("value " if has_label else ""), palette.text(values)]
                room = region.width - 4
                panel.footer = route_caption(palette, world, answer.routes, room, "exact")
            elif self._solved.busy:
                panel.corner = [palette.dim("solving…")]
            yield self.boxed(region, panel, partial(self._point, view))
        yield from self._tools(below, solved.problem if solved and is_current else "")

    def _tools(self, region: Region, problem: str) -> Iterator[Piece]:
        brushes = tools.brushes(self.palette, self.brush)
        panel = tools.panel(self.palette, self.world, brushes, self.cursor, problem)
        yield self.boxed(region, panel)
        # The panel has drawn the brushes, so this adds only their buttons.
        yield from self.bar(region.x + 2, region.y + 1, brushes._replace(line=[]))

    def change(self, world: GridWorld) -> None:
        if world != self.world:
            row, column = self.world.place(self.cursor)
            self.cursor = min(row, world.height - 1) * world.width + min(column, world.width - 1)
            not_undone = self._versions[: self._version_index + 1]
            self._versions = [*not_undone, world][-MOST_VERSIONS:]
            self._version_index = len(self._versions) - 1

    def _change_to_map(self, world: World) -> None:
        if not isinstance(world, GridWorld):
            raise BadInput(f"only maps can be edited, and {world.name} is a table.")
        self.change(world)

    def _point(self, view: GridView, pointer: Pointer) -> None:
        state = view.state_at(pointer.x - 1, pointer.y - 1)
        if state is None or pointer.kind not in ("press", "drag"):
            return
        self.cursor = state
        before = self.world
        try:
            world = editing.painted(before, state, self.brush)
        except BadInput as problem:
            self.complain(problem)
            return
        if pointer.kind == "drag" and before is self._stroke:  # one undo takes back a stroke
            self._versions[self._version_index] = world
        else:
            self.change(world)
        self._stroke = world if self.world is world else None
        self.redraw()

    def action_brush(self, kind: str) -> None:
        self.brush = kind

    def action_paint(self, kind: str) -> None:
        self.brush = kind or self.brush
        self.change(editing.painted(self.world, self.cursor, self.brush))

    def action_move(self, action: int) -> None:
        self.cursor = self.world.beside(self.cursor, action)

    def action_stroke(self, action: int) -> None:
        self.action_move(action)
        self.action_paint("")

    def action_undo(self, direction: int) -> None:
        if 0 <= self._version_index + direction < len(self._versions):
            self._version_index += direction
            self.cursor = min(self.cursor, len(self.world.cells) - 1)
        else:
            self.say(f"There is nothing to {'undo' if direction < 0 else 'redo'}.")

    def action_resize(self) -> None:
        world = self.world
        note = "Rows and columns, up to 200 each. The top left corner stays."
        read = partial(editing.resized, world)
        self.ask(Prompt("Size", read, note, f"{world.height}x{world.width}"), self.change)

    def action_wind(self) -> None:
        choices.ask_wind(self, self.world, self._change_to_map)

    def action_numbers(self) -> None:
        read = partial(editing.with_numbers, self.world)
        self.ask(Prompt("Rewards", read, NUMBERS_NOTE, editing.numbers_of(self.world)), self.change)

    def action_rename(self) -> None:
        def read(name: str) -> GridWorld:
            return replace(self.world, name=printable(name)[:LONGEST_NAME])

        prompt = Prompt("Name", read, "Shown at the top of each screen.", self.world.name)
        self.ask(prompt, self.change)

    def action_pick_world(self) -> None:
        def picked(world: World) -> None:
            self._change_to_map(world)
            self.say("Press u to go back to the map that you had.")

        choices.ask_world(self, self.world, picked)

    def action_race(self) -> None:
        editing.require_playable(self.world)
        self.main.visit(RaceScreen.fresh(Setup(self.world, 0)))

    def action_watch(self) -> None:
        editing.require_playable(self.world)
        self.main.visit(WatchScreen.fresh(Setup(self.world, 0)))

    def action_save(self) -> None:
        def save(path: Path) -> None:
            world = self.world
            if world.source in BUILT_IN and world.name == built_in(world.source).name:
                # The map is the user's own now, so it must not keep a built-in map's name.
                world = replace(world, name=printable(path.stem)[:LONGEST_NAME])
            write_map(path, world)
            self._saved = replace(world, source=str(path), bare=False)
            self._versions[self._version_index] = self._saved
            self.file = str(path)

        editing.require_playable(self.world)
        name = os.path.splitext(self.file or "my-world")[0] + ".toml"
        read = partial(path_to_save, kind="map", read=read_map)
        choices.ask_to_write(self, "Save the map, for --world", name, read, save)
