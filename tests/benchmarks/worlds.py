"""Larger maps, the solver and the editor."""

import random
import tempfile
from pathlib import Path

import tui_rl
from tests.benchmarks.measure import (
    LARGE,
    frames_a_second,
    key_to_paint,
    megabytes,
    settle,
    show,
    steps_a_second,
    timed,
)
from tests.support.terminal import Terminal
from tui_rl.world.grid import GridWorld


def random_map(folder, side, seed, extra="", starts=1, cliffs=4):
    choose = random.Random(seed)
    rows = ["".join(choose.choices(".#C", (90 - cliffs, 10, cliffs), k=side)) for _ in range(side)]
    rows[:2] = ["S.." + rows[0][3:], "..." + rows[1][3:]]
    rows[-2:] = [rows[-2][:-3] + "...", rows[-1][:-3] + "..G"]
    if starts > 1:
        floor = GridWorld("", tuple(rows))
        connected = sorted(floor.transitions.can_reach_goal())
        cells = list(floor.cells)
        for state in choose.sample([at for at in connected if cells[at] == "."], starts - 1):
            cells[state] = "S"
        rows = ["".join(cells[at : at + side]) for at in range(0, len(cells), side)]
    path = Path(folder, f"{side}-{seed}.toml")
    path.write_text('version = 1\nmap = """\n' + "\n".join(rows) + f'\n"""\n{extra}')
    return path


def flat_out(world):
    terminal = Terminal("--paused", "--world", world, "--episodes", 10**9, size=LARGE)
    settle(terminal)
    terminal.send(*"+" * 7, "space")
    terminal.drain(1)
    return terminal


def run():
    with tempfile.TemporaryDirectory() as folder:
        with flat_out("shortcut") as terminal:
            usual = steps_a_second(terminal)
        with flat_out(random_map(folder, 40, 1)) as terminal:
            show("40×40 flat out: frames", frames_a_second(terminal), "a second", "60")
            show(
                "40×40 flat out: steps, against ShortCut's",
                steps_a_second(terminal) / usual,
                "",
                "≥ 0.5",
            )
        with flat_out(random_map(folder, 200, 2)) as terminal:
            show("200×200 flat out: frames", frames_a_second(terminal, 4), "a second")
            show("200×200 flat out: key to paint", key_to_paint(terminal), "ms", "≤ 35")
            terminal.send("o", "o")
            terminal.await_bytes("Exact: best")
            terminal.send(",")
            terminal.drain(0.5)
            terminal.send(",")
            show(
                "200×200: step back to paint", 1000 * terminal.await_bytes("[mH] step [0-9]"), "ms"
            )
            show("200×200: peak memory, with a solve", megabytes(terminal), "MB", "< 500")
        tui_rl.solve("tiny")
        for name, extra in (
            ("calm", ""),
            ("windy and slippery", 'slip = 0.2\n[wind]\ndirection = "left"\nchance = 0.2'),
        ):
            world = tui_rl.load_world(random_map(folder, 200, 3 + len(extra), extra))
            seconds = sum(timed(tui_rl.solve, world, epsilon=epsilon) for epsilon in (0, 0.1))
            show(f"200×200, {name}: optimal and ε-greedy", seconds, "s", "≤ 5")
        for name, cliffs, epsilon in (("no cliffs", 0, 0.1), ("cliffs", 4, 0), ("cliffs", 4, 0.1)):
            world = tui_rl.load_world(random_map(folder, 200, 5, starts=200, cliffs=cliffs))
            seconds = timed(tui_rl.solve, world, epsilon=epsilon)
            show(f"200×200, 200 starts, {name}: ε {epsilon}", seconds, "s", "≤ 15")
    for world in ("shortcut", "windy"):
        with Terminal("edit", "--world", world, size=LARGE) as terminal:
            settle(terminal)
            delays = []
            for _ in range(8):
                terminal.send("right")
                terminal.drain(0.1)
                terminal.send("c")
                delays.append(terminal.await_bytes("(?s)solving.*exact "))
            show(f"editing {world}: key to re-solved, worst of 8", 1000 * max(delays), "ms", "≤ 50")
