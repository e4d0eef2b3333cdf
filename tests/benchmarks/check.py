"""`tui-rl check` on one submission, and on thirty."""

import random
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.measure import show, timed
from tests.support.corpus import MISTAKES, RULES, STYLES, VARIANTS, write_submission


def check(*paths):
    return timed(
        subprocess.run, [sys.executable, "-m", "tui_rl", "check", *paths], capture_output=True
    )


def run():
    choose = random.Random(0)
    with tempfile.TemporaryDirectory() as scratch:
        for style in ("train", "experiment"):
            write_submission(Path(scratch, style), style, [(rule, []) for rule in RULES])
            show(f"four classes, through their {style}", check(Path(scratch, style)), "s", "≤ 5")
        folders = [Path(scratch, str(number)) for number in range(30)]
        for folder in folders:
            pools = [
                [case[:2] for case in choose.choice([MISTAKES, VARIANTS]) if case[0] == rule]
                for rule in RULES
            ]
            write_submission(folder, choose.choice(list(STYLES)), map(choose.choice, pools))
        show("thirty submissions, half their classes faulty", check(*folders), "s", "≤ 90")
