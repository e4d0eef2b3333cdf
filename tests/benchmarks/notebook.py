"""How long a notebook waits for a result's picture and table, an animation and `%%check`."""

from unittest.mock import patch

import tui_rl
from tests.benchmarks.measure import best_of, show
from tests.test_notebook_check import LOOP, WORLD
from tui_rl.check.submission import Request
from tui_rl.notebook import display
from tui_rl.notebook.checking.cell_check import check_cell
from tui_rl.notebook.checking.history import Cell

LARGE = ["S" + "." * 199, *["." * 200] * 198, "." * 199 + "G"]


def run():
    runs = {
        "a run on the cliff": tui_rl.train("q-learning", "cliff"),
        "a run in ShortCut": tui_rl.train(),
        "a run on a 200×200 map": tui_rl.train("q-learning", LARGE, episodes=50),
        "a run of 1,500,000 episodes": tui_rl.train("sarsa", "tiny", episodes=1_500_000),
    }
    results = runs | {
        "Taxi, solved": tui_rl.solve("gym:Taxi"),
        "a windy 200×200 map, solved": tui_rl.solve(tui_rl.load_world(LARGE, wind="down:0.2")),
        "the usual study": tui_rl.study(),
        "a study of 1,000,000 episodes": tui_rl.study("sarsa", "tiny", runs=2, episodes=10**6),
        "figure 12.6": tui_rl.book("figure-12.6", runs=2),
    }
    with patch.object(display, "display"):
        for name, result in results.items():
            show(f"showing {name}", best_of(3, result._ipython_display_), "s", "≤ 1")
    for name, result in runs.items():
        show(f"animating {name}", best_of(1, result.animation), "s", "≤ 5")

    for count in (1, 1000):
        sources = [WORLD, *(LOOP.replace("60", str(rounds)) for rounds in range(1, count))]
        earlier = [Cell(number, text, was_watched=True) for number, text in enumerate(sources, 1)]
        for name, code in (("a loop", LOOP), ("a definition", "def unused(): pass")):
            cell = Cell(count + 1, f"%%check\n{code}")
            seconds = best_of(2, check_cell, cell, earlier, {}, Request())
            show(f"%%check of {name}, with {count:,} earlier", seconds, "s", "≤ 2")
