"""Small expressions, such as `abs(td_error) > 20 and episode > 100`.

The text is parsed into a tree, and each allowed node becomes a NumPy operation.
Nothing is ever handed to `eval`.
"""

import ast
import re
import warnings
from collections.abc import Callable, Mapping
from functools import reduce
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from tui_rl.errors import BadInput, unknown
from tui_rl.world.grid import ACTION_NAMES

LONGEST = 300
_QUOTED, _QUOTED_BEFORE = 66, 50  # characters that a message quotes: in all, and before the mistake
Value = Callable[[Any], Any]  # from the facts that an expression is about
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
    value: Value
    is_truth: bool = False


class Word(NamedTuple):
    """A name, or with parameters a function. `value` takes the facts, then the arguments."""

    value: Callable[..., Any]
    is_truth: bool = False
    parameters: tuple[str, ...] = ()


def _direction(name: str) -> Word:
    """Its number in the world that the facts are about, or NaN if that has no such action."""
    return Word(lambda facts: facts.world.move_names.get(name, np.nan))


COMMON = {
    **{name: _direction(name) for name in ACTION_NAMES},
    "true": Word(lambda _: True, is_truth=True),
    "false": Word(lambda _: False, is_truth=True),
    "abs": Word(lambda _, x: np.abs(x), parameters=("x",)),
    "min": Word(lambda _, x, y: np.minimum(x, y), parameters=("x", "y")),
    "max": Word(lambda _, x, y: np.maximum(x, y), parameters=("x", "y")),
}


class Expression:
    def __init__(self, typed: str, vocabulary: Mapping[str, Word], is_test: bool = False) -> None:
        if len(typed) > LONGEST:
            raise BadInput(f"an expression has at most {LONGEST} characters.")
        self.text = _as_python(typed)
        self.names: set[str] = set()
        self._vocabulary = {**vocabulary, **COMMON}
        if foreign := re.search(r"[^\w <>=!()+\-*/%.,]", self.text, re.ASCII):
            raise self._mistake(foreign.start(), f"{foreign[0]!r} cannot be used here.")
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
        self._value = self._truth(tree) if is_test else self._term(tree).value

    def __call__(self, facts: Any) -> Any:
        with np.errstate(all="ignore"):
            return self._value(facts)

    def _truth(self, node: ast.expr) -> Value:
        term = self._term(node)
        if not term.is_truth:
            raise self._mistake(
                node.col_offset, "this is a number. Compare it, as in `reward < -1`."
            )
        return term.value

    def _number(self, node: ast.expr) -> Value:
        value = self._term(node).value
        return lambda facts: np.asarray(value(facts), float)

    def _term(self, node: ast.expr) -> Term:
        match node:
            case ast.Constant(value=int() | float() as constant):
                return Term(lambda _: float(constant))
            case ast.Name(id=name):
                return self._word(name, [], node)
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return _call(np.logical_not, [self._truth(operand)], is_truth=True)
            case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=operand):
                apply = np.negative if isinstance(sign, ast.USub) else np.positive
                return _call(apply, [self._number(operand)])
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _ARITHMETIC:
                return _call(_ARITHMETIC[type(op)], [self._number(left), self._number(right)])
            case ast.BoolOp(op=op, values=values):
                join = np.logical_and if isinstance(op, ast.And) else np.logical_or
                truths = [self._truth(value) for value in values]
                return _call(lambda *parts: reduce(join, parts), truths, is_truth=True)
            case ast.Compare(ops=ops) if all(type(op) in _COMPARISONS for op in ops):
                return self._comparison(node)
            case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
                return self._word(name, [self._number(argument) for argument in arguments], node)
        raise self._mistake(node.col_offset, "an expression cannot use this.")

    def _word(self, name: str, arguments: list[Value], node: ast.expr) -> Term:
        word = self._vocabulary.get(name)
        if word is None:
            message = str(unknown("name", name, self._vocabulary)).split(" Choose")[0]
            raise self._mistake(node.col_offset, message)
        if len(arguments) != len(word.parameters):
            usage = f"({', '.join(word.parameters)})" if word.parameters else ""
            raise self._mistake(node.col_offset, f"write it as {name}{usage}.")
        self.names.add(name)
        return _call(word.value, [lambda facts: facts, *arguments], word.is_truth)

    def _comparison(self, node: ast.Compare) -> Term:
        def chained(*sides: Any) -> Any:
            links = (
                _COMPARISONS[type(op)](left, right)
                for op, (left, right) in zip(node.ops, pairwise(sides), strict=True)
            )
            return reduce(np.logical_and, links)

        numbers = [self._number(side) for side in (node.left, *node.comparators)]
        return _call(chained, numbers, is_truth=True)

    def _mistake(self, column: int, message: str) -> BadInput:
        """Under the message come the text around that column, and a caret that points at it."""
        first = max(0, column - _QUOTED_BEFORE)
        quoted = self.text[first : first + _QUOTED]
        caret = " " * (column - first) + "^"
        return BadInput(f"{message}\n{quoted}\n{caret}")


def _as_python(typed: str) -> str:
    """Rewrites the other usual spellings, such as `&&` and a single `=`, as Python has them."""
    text = typed.lower()
    for spelling, python in _SPELLINGS.items():
        text = text.replace(spelling, python)
    text = re.sub(r"(?<![<>=!])=(?!=)", "==", text)
    return " ".join(text.split())


def _call(apply: Callable[..., Any], parts: list[Value], is_truth: bool = False) -> Term:
    return Term(lambda facts: apply(*[part(facts) for part in parts]), is_truth)
