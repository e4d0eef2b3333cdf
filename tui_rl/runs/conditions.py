"""Conditions on a step, such as `abs(td_error) > 20 and episode > 100`.

The text is parsed into a tree, and each allowed node becomes a NumPy operation on a whole log.
Nothing is ever handed to `eval`.
"""

import ast
import re
import warnings
from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from tui_rl.errors import BadInput, unknown
from tui_rl.runs.facts import NUMBERS, OF_UPDATES, TRUTHS, Facts, facts_of
from tui_rl.td.log import Log
from tui_rl.world.dynamics import Array
from tui_rl.world.model import ACTION_NAMES, World

LONGEST = 300
_ARITHMETIC = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Mod: np.mod,
}
_COMPARISONS: dict[type, Callable[..., Any]] = {
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
    ast.Eq: np.equal,
    ast.NotEq: lambda one, other: (one < other) | (one > other),  # false for a missing value
}
_FUNCTIONS: dict[str, tuple[int, Callable[..., Any]]] = {
    "abs": (1, np.abs),
    "min": (2, np.minimum),
    "max": (2, np.maximum),
}
_SPELLINGS = {
    "&&": " and ",
    "||": " or ",
    "−": "-",
    "≥": ">=",
    "≤": "<=",
    "≠": "!=",
    "δ": "td_error",
}


class Term(NamedTuple):
    value: Callable[[Facts], Any]
    is_truth: bool = False


class Condition:
    def __init__(self, typed: str) -> None:
        if len(typed) > LONGEST:
            raise BadInput(f"a condition has at most {LONGEST} characters.")
        text = reduce(lambda text, pair: text.replace(*pair), _SPELLINGS.items(), typed.lower())
        self.text = " ".join(re.sub(r"(?<![<>=!])=(?!=)", "==", text).split())
        self._reads_updates = False
        if foreign := re.search(r"[^\w <>=!()+\-*/%.,]", self.text, re.ASCII):
            raise self._mistake(foreign.start(), f"{foreign[0]!r} cannot be used in a condition.")
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(self.text, mode="eval").body
        except (SyntaxError, MemoryError, RecursionError) as problem:
            column = (getattr(problem, "offset", 0) or len(self.text) + 1) - 1
            unclosed = self.text.count("(") != self.text.count(")")
            reason = (
                "the brackets do not match." if unclosed else "something is missing or extra here."
            )
            raise self._mistake(column, reason) from None
        self._holds = self._truth(tree)

    def hits(self, world: World, log: Log) -> Array:
        """The indices of the steps on which it holds, for any of their updates. Ascending."""
        with np.errstate(all="ignore"):
            found = [
                facts.where(self._holds(facts))
                for facts in facts_of(world, log, self._reads_updates)
            ]
        return found[0] if len(found) == 1 else np.sort(np.concatenate(found))

    def _truth(self, node: ast.expr) -> Callable[[Facts], Any]:
        term = self._term(node)
        if not term.is_truth:
            raise self._mistake(
                node.col_offset, "this is a number. Compare it, as in `reward < -1`."
            )
        return term.value

    def _number(self, node: ast.expr) -> Callable[[Facts], Any]:
        value = self._term(node).value
        return lambda facts: np.asarray(value(facts), float)

    def _term(self, node: ast.expr) -> Term:
        match node:
            case ast.Constant(value=int() | float() as constant):
                return Term(lambda _: float(constant))
            case ast.Name(id=name):
                return self._name(name, node)
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return _call(np.logical_not, [self._truth(operand)], True)
            case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=operand):
                apply = np.negative if isinstance(sign, ast.USub) else np.positive
                return _call(apply, [self._number(operand)])
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _ARITHMETIC:
                return _call(_ARITHMETIC[type(op)], [self._number(left), self._number(right)])
            case ast.BoolOp(op=op, values=values):
                join = np.logical_and if isinstance(op, ast.And) else np.logical_or
                return _call(lambda *parts: reduce(join, parts), [*map(self._truth, values)], True)
            case ast.Compare(ops=ops) if all(type(op) in _COMPARISONS for op in ops):
                return self._comparison(node)
            case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
                return self._function(name, [*map(self._number, arguments)], node)
        raise self._mistake(node.col_offset, "a condition cannot use this.")

    def _name(self, name: str, node: ast.expr) -> Term:
        constants = {"false": 0, "true": 1} | {word: k for k, word in enumerate(ACTION_NAMES)}
        if name in constants:
            return Term(lambda _: constants[name])
        if name not in NUMBERS and name not in TRUTHS:
            message = str(unknown("name", name, [*NUMBERS, *TRUTHS])).split(" Choose")[0]
            raise self._mistake(node.col_offset, message)
        self._reads_updates |= name in OF_UPDATES
        return Term(NUMBERS.get(name) or TRUTHS[name], name in TRUTHS)

    def _comparison(self, node: ast.Compare) -> Term:
        def chained(*sides: Any) -> Any:
            links = (_COMPARISONS[type(op)](*sides[at : at + 2]) for at, op in enumerate(node.ops))
            return reduce(np.logical_and, links)

        return _call(chained, [*map(self._number, (node.left, *node.comparators))], True)

    def _function(self, name: str, arguments: list[Callable[[Facts], Any]], node: ast.expr) -> Term:
        if name == "enters" and len(arguments) == 2:
            return _call(Facts.enters, [lambda facts: facts, *arguments], True)
        if name in _FUNCTIONS and len(arguments) == _FUNCTIONS[name][0]:
            return _call(_FUNCTIONS[name][1], arguments)
        usage = "the functions are abs(x), min(x, y), max(x, y) and enters(row, column)."
        raise self._mistake(node.col_offset, usage)

    def _mistake(self, column: int, message: str) -> BadInput:
        first = max(0, column - 50)
        return BadInput(f"{message}\n{self.text[first : first + 66]}\n{' ' * (column - first)}^")


def _call(
    apply: Callable[..., Any], parts: list[Callable[[Facts], Any]], truth: bool = False
) -> Term:
    return Term(lambda facts: apply(*[part(facts) for part in parts]), truth)
