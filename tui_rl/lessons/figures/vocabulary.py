"""Gathers the names that a lesson's expressions can use."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from tui_rl.lessons.figures import of_a_run, of_a_step, of_a_study, of_the_solution
from tui_rl.lessons.figures.reading import Reading
from tui_rl.runs.conditions import OF_A_STEP
from tui_rl.runs.expressions import Word

# Expressions have Python's syntax, in which `lambda` cannot be a name.
_SETTINGS = ("gamma", "epsilon", "n", "lambda_", "planning", "kappa", "initial", "temperature")


def _of_the_step(value: Callable[..., Any], reading: Reading, *arguments: Any) -> Any:
    """A breakpoint's names are worked out for many steps at once, and here there is one."""
    return np.ravel(value(reading.facts, *arguments))[0]


def _setting(name: str, reading: Reading) -> Any:
    return reading.scene.agents[0].values[name]


def _word(figure: Callable[..., Any]) -> Word:
    """A lesson calls a figure as Python would, but without the reading."""
    signature = inspect.signature(figure)
    parameters = tuple(signature.parameters)[1:]
    return Word(figure, signature.return_annotation is bool, parameters)


def _vocabulary() -> dict[str, Word]:
    words = {}
    for name, word in OF_A_STEP.items():
        words[name] = word._replace(value=partial(_of_the_step, word.value))
    for name in _SETTINGS:
        words[name] = Word(partial(_setting, name.removesuffix("_")))
    figures: tuple[Callable[..., Any], ...] = (
        *of_a_step.FIGURES,
        *of_a_run.FIGURES,
        *of_a_study.FIGURES,
        *of_the_solution.FIGURES,
    )
    for figure in figures:
        words[figure.__name__] = _word(figure)
    return words


FIGURES = _vocabulary()
