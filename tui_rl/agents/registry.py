"""Finds every algorithm. This is the only module that imports them."""

import pkgutil
from importlib import import_module

from tui_rl import algorithms
from tui_rl.errors import unknown
from tui_rl.td.algorithm import Algorithm
from tui_rl.text import slug


def _discover() -> tuple[Algorithm, ...]:
    modules = pkgutil.iter_modules(algorithms.__path__, f"{algorithms.__name__}.")
    found = [import_module(module.name).ALGORITHM for module in modules]
    return tuple(sorted(found, key=lambda each: [int(part) for part in each.section.split(".")]))


ALGORITHMS = _discover()  # in the order of the book


def find_algorithm(name: str) -> Algorithm:
    wanted = _plain(name)
    for algorithm in ALGORITHMS:
        if wanted in map(_plain, (algorithm.name, algorithm.title, *algorithm.nicknames)):
            return algorithm
    raise unknown("agent", name, (algorithm.name for algorithm in ALGORITHMS))


def _plain(name: str) -> str:
    return slug(name.lower().replace("+", "plus").replace("λ", "lambda"))


# What a command shows when it is given no agent.
LINE_UP = tuple(map(find_algorithm, ("sarsa", "q-learning", "expected-sarsa", "n-step-sarsa")))
DEFAULT = LINE_UP[0]
