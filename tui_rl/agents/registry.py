"""Finds every algorithm. This is the only module that imports them."""

import pkgutil
from importlib import import_module

from tui_rl import algorithms
from tui_rl.errors import unknown
from tui_rl.td.algorithm import Algorithm
from tui_rl.text import slug
from tui_rl.world.model import World


def _discover(declared_as: str) -> tuple[Algorithm, ...]:
    found = []
    for module_info in pkgutil.iter_modules(algorithms.__path__, f"{algorithms.__name__}."):
        module = import_module(module_info.name)
        if hasattr(module, declared_as):
            found.append(getattr(module, declared_as))
    return tuple(sorted(found, key=_section_numbers))


def _section_numbers(algorithm: Algorithm) -> list[int]:
    return [int(part) for part in algorithm.section.split(".")]


ALGORITHMS = _discover("ALGORITHM")  # in the order of the book
# These have a mistake for a learner to find. No list offers them, but their names are understood,
# so that a lesson can show one and a run of it can be saved and opened.
FAULTY_ALGORITHMS = _discover("FAULTY_ALGORITHM")


def find_algorithm(name: str) -> Algorithm:
    wanted = _lookup_key(name)
    for algorithm in ALGORITHMS + FAULTY_ALGORITHMS:
        if wanted in map(_lookup_key, (algorithm.name, algorithm.title, *algorithm.nicknames)):
            return algorithm
    raise unknown("agent", name, (algorithm.name for algorithm in ALGORITHMS))


def _lookup_key(name: str) -> str:
    return slug(name.lower().replace("+", "plus").replace("λ", "lambda"))


# What a command shows when it is given no agent.
LINE_UP = tuple(map(find_algorithm, ("sarsa", "q-learning", "expected-sarsa", "n-step-sarsa")))
DEFAULT = LINE_UP[0]
_PREDICTORS = tuple(map(find_algorithm, ("sarsa", "n-step-sarsa", "sarsa-lambda", "monte-carlo")))


def line_up_in(world: World) -> tuple[Algorithm, ...]:
    """With one action the three one-step rules are the same, so other agents are compared."""
    return _PREDICTORS if world.action_count == 1 else LINE_UP
