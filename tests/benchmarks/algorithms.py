"""Each algorithm's speed: against release 0.2.0, against NumPy, and with nothing compiled yet.

Rates on one core go by the processor's time, so other work on the machine changes them little.
Rates on all cores go by the clock, and need an idle machine.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import tui_rl
from tests.benchmarks import numpy_agents
from tests.benchmarks.measure import best_of, show, timed

RELEASE = "85e3578"  # 0.2.0
REPOSITORY = Path(__file__).parents[2]
RATES = """
import json, time, tui_rl
def rate(agent):
    began = time.process_time()
    (outcome,) = tui_rl.study(agent, runs=300, threads=1)
    return outcome.steps / (time.process_time() - began)
agents = ("sarsa", "q-learning", "expected-sarsa", "n-step-sarsa")
print(json.dumps({agent: max(rate(agent) for _ in range(4)) for agent in agents}))
"""


def python(folder, *arguments, **variables):
    """The package in `folder` is the one that it imports."""
    command, environment = [sys.executable, *arguments], os.environ | variables
    return subprocess.check_output(command, cwd=folder, env=environment)


def against_the_release():
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", RELEASE, "tui_rl"], cwd=REPOSITORY)
        subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
        before = json.loads(python(folder, "-c", RATES, TUI_RL_CACHE=f"{folder}/cache"))
    for agent, rate in json.loads(python(REPOSITORY, "-c", RATES)).items():
        show(f"{agent}, one core", rate / 1e6, "million/s")
        show("  against release 0.2.0", 100 * rate / before[agent], "%", "≥ 80")


def study_rate(name, world, episodes, threads, clock):
    began = clock()
    (outcome,) = tui_rl.study(name, world, runs=100, episodes=episodes, threads=threads)
    return outcome.steps / (clock() - began)


def against_numpy(episodes=300):
    world = tui_rl.load_world("shortcut", max_steps=numpy_agents.MAX_STEPS)
    for name in numpy_agents.AGENTS:
        tui_rl.study(name, world, runs=2, episodes=1)
        one_core = max(study_rate(name, world, episodes, 1, time.process_time) for _ in range(3))
        all_cores = max(
            study_rate(name, world, episodes, None, time.perf_counter) for _ in range(3)
        )
        baseline = max(numpy_agents.steps_a_second(name, episodes) for _ in range(3))
        show(f"{name}, one core", one_core / 1e6, "million/s")
        show("  one core against NumPy", one_core / baseline, "times")
        show("  all cores against NumPy", all_cores / baseline, "times", "≥ 300")


def first_study():
    with tempfile.TemporaryDirectory() as empty:
        arguments = ("-m", "tui_rl", "study", "sarsa", "--runs", "10")
        seconds = timed(python, REPOSITORY, *arguments, TUI_RL_CACHE=empty)
    show("the first small study, with nothing compiled yet", seconds, "s", "< 3")


def other_worlds():
    for world in ("gym:Taxi", "random-walk", "random-walk-19"):
        for function in (tui_rl.study, tui_rl.train):
            seconds = best_of(2, function, "sarsa", world)
            show(f"{world}: {function.__name__}", 1000 * seconds, "ms")
        for command in (["solve"], ["study", "sarsa"]):
            seconds = timed(python, REPOSITORY, "-m", "tui_rl", *command, "--world", world)
            show(f"{world}: the {command[0]} command", seconds, "s")


def run():
    against_the_release()
    against_numpy()
    first_study()
    other_worlds()
