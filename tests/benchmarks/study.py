"""Studies, through Python, the command line and the app."""

import signal
import statistics
import subprocess
import sys
import tempfile
import time

import tui_rl
from tests.benchmarks import baselines
from tests.benchmarks.measure import LARGE, best_of, settle, show, timed
from tests.support.terminal import Terminal

PEAK = "from tui_rl.cli import main; main(); print(open('/proc/self/status').read())"

ALPHAS = "alpha=0.01,0.1,0.5,0.9"
COURSE = (
    *(f"{name}:{ALPHAS}" for name in ("q-learning", "sarsa", "expected-sarsa")),
    "n-step-sarsa:n=1,2,5,10,25",
)


def rate(agent, world="shortcut", runs=1000):
    began = time.perf_counter()
    (outcome,) = tui_rl.study(agent, world, runs=runs)
    return outcome.steps / (time.perf_counter() - began)


def command(*arguments):
    """Seconds and peak megabytes."""
    began = time.perf_counter()
    words = [sys.executable, "-c", PEAK, *map(str, arguments)]
    status = subprocess.run(words, capture_output=True, text=True, check=True).stdout
    return time.perf_counter() - began, int(status.split("VmHWM:")[1].split()[0]) / 1000


def one_core_rate():
    began = time.process_time()
    (outcome,) = tui_rl.study("q-learning", runs=1000, threads=1)
    return outcome.steps / (time.process_time() - began)


def against_loops():
    """All take turns, five times, and medians are compared. Returns Q-learning's rate."""
    loops = [*baselines.NUMPY_LOOPS.values(), baselines.with_lists]
    rate("q-learning", runs=2)
    rounds = [
        (rate("q-learning"), one_core_rate(), *map(baselines.steps_a_second, loops))
        for _ in range(5)
    ]
    all_cores, one_core, *with_numpy, with_lists = map(statistics.median, zip(*rounds, strict=True))
    for style, baseline in zip(baselines.NUMPY_LOOPS, with_numpy, strict=True):
        show(f"NumPy loop: {style}", baseline, "steps/s")
    show("a loop with Python's lists in place of NumPy", with_lists, "steps/s")
    for cores, ours in (("all cores", all_cores), ("one core", one_core)):
        goal = "≥ 1,000" if cores == "all cores" else ""
        show(f"Q-learning, 1,000 runs, {cores}", ours / 1e6, "million/s")
        show("  against the quickest NumPy loop", ours / max(with_numpy), "times")
        show("  against the median NumPy loop", ours / statistics.median(with_numpy), "times", goal)
        show("  against the slowest NumPy loop", ours / min(with_numpy), "times")
        show("  against the loop with lists", ours / with_lists, "times")
    return all_cores


def run():
    ours = against_loops()
    for agent, runs in (
        ("sarsa", 1000),
        ("expected-sarsa", 1000),
        ("n-step:n=25", 1000),
        ("n-step:n=inf", 40),
    ):
        show(f"{agent}, against Q-learning", rate(agent, runs=runs) / ours, "", "≥ 0.33")
    show("Q-learning in windy", rate("q-learning", "windy") / 1e6, "million/s")
    library = baselines.table_rl_on_gymnasium()
    show("table-rl on Gymnasium's CliffWalking", library, "steps/s")
    show("  tui-rl in cliff, against that", rate("q-learning", "cliff", 10_000) / library, "times")
    show("the 17-setting study, from Python", best_of(3, tui_rl.study, COURSE), "s", "≤ 2")
    show("  as a command, start-up and table included", command("study", *COURSE)[0], "s")
    few, many = (timed(tui_rl.study, "sarsa", runs=runs) for runs in (1000, 10_000))
    show("ten times the runs: time", many / few, "times", "10")
    few, many = (command("study", "sarsa", "--runs", runs)[1] for runs in (1000, 10_000))
    show("ten times the runs: peak memory", many / few, "times", "about 1")
    with tempfile.TemporaryDirectory() as folder:
        show("tui-rl report", command("report", folder)[0], "s")

    with Terminal("study", "sarsa", "--app", size=LARGE) as terminal:
        settle(terminal)
        delays = []
        for _ in range(5):
            terminal.send("]")
            delays.append(terminal.await_bytes("(?s)learning.*runs\x1b"))
            terminal.drain(0.2)
        show("one 100-run curve, key to redrawn, worst of 5", 1000 * max(delays), "ms", "≤ 100")
    with Terminal("study", "--runs", 10**5) as terminal:
        terminal.await_bytes("Learning")
        terminal.process.send_signal(signal.SIGINT)
        show("ctrl+c to exit", 1000 * timed(terminal.process.wait), "ms")
