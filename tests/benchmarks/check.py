"""`tui-rl check` on single programs, on one submission, and on 150."""

import random
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.measure import show, timed
from tests.support.corpus import MISTAKES, RULES, STYLES, VARIANTS, write_submission

PROGRAMS = Path(__file__).parent.parent / "cases" / "programs"


def check(*paths):
    return timed(
        subprocess.run, [sys.executable, "-m", "tui_rl", "check", *paths], capture_output=True
    )


def run():
    choose = random.Random(0)
    seconds = sorted(map(check, PROGRAMS.glob("*.py")))
    show("one program, the median of tests/cases", seconds[len(seconds) // 2], "s", "< 3")
    show("one program, the slowest", seconds[-1], "s", "< 3")
    with tempfile.TemporaryDirectory() as scratch:
        for style in ("train", "experiment"):
            write_submission(Path(scratch, style), style, [(rule, []) for rule in RULES])
            show(f"four classes, through their {style}", check(Path(scratch, style)), "s", "≤ 5")
        folders = [Path(scratch, str(number)) for number in range(150)]
        for folder in folders:
            pools = [
                [case[:2] for case in choose.choice([MISTAKES, VARIANTS]) if case[0] == rule]
                for rule in RULES
            ]
            write_submission(folder, choose.choice(list(STYLES)), map(choose.choice, pools))
        show("150 submissions of four classes, half faulty", check(*folders), "s", "< 120")
