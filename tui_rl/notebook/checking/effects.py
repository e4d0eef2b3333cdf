"""Tells what running a statement would do: whether it trains, is slow, or changes an object."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import TypeGuard

from tui_rl.check.child.names import STEP_CALL, TRAINERS, plain, reads_named, role_of
from tui_rl.notebook.checking.names import (
    FUNCTIONS,
    called_name,
    globals_changed_by,
    nodes_that_run,
    root_name,
    stored_into,
)
from tui_rl.notebook.checking.statements import Statement

_SLOW_SECONDS = 2
_SETTING_UP = ("register", "register_envs")  # Gymnasium's
_ONLY_SHOWING = ("render", "close", "plot", "show", "animation")


class Effects:
    """A call is followed to each of the notebook's functions and methods that has its name."""

    def __init__(self, statements: Sequence[Statement]) -> None:
        self._statements = statements
        self._modules: set[str] = set()
        self._functions: dict[str, list[ast.FunctionDef | ast.AsyncFunctionDef]] = defaultdict(list)
        latest: dict[str, ast.stmt] = {}
        for statement in statements:
            if isinstance(statement.node, ast.Import):
                self._modules |= statement.names.sets
            latest |= dict.fromkeys(statement.names.sets, statement.node)
        for definition in set(latest.values()):
            for node in ast.walk(definition):
                if isinstance(node, FUNCTIONS):
                    is_constructor = node.name == "__init__"
                    name = getattr(definition, "name", "") if is_constructor else node.name
                    self._functions[name].append(node)
        self.trains = cache(self._trains)
        self.changes = cache(self._changes)
        self.prepares_imports = cache(_prepares_imports)
        self._cell_trains = cache(self._any_trains)

    def _reached(self, nodes: Iterable[ast.AST]) -> list[ast.AST]:
        """Those nodes, and the nodes of all the functions that they lead to."""
        reached, seen = list(nodes), set()
        for node in reached:  # it grows as calls are followed
            if _may_call_own_code(node) and (name := called_name(node)) not in seen:
                seen.add(name)
                for function in self._functions.get(name, ()):
                    reached += ast.walk(function)
        return reached

    def _trains(self, statement: Statement) -> bool:
        nodes = self._reached(nodes_that_run(statement.node))
        has_loop = any(isinstance(node, ast.For | ast.While) for node in nodes)
        for node in nodes:
            if _is_update(node) or (isinstance(node, ast.Call) and self._learns(node, has_loop)):
                return True
        return False

    def _learns(self, call: ast.Call, has_loop: bool) -> bool:
        name = called_name(call)
        if name == "step" or (name in ("update", "learn") and len(call.args) >= 3):
            return True
        if name in self._functions or name[:1].isupper():
            return False
        # It comes from a module, so only its name can tell.
        is_trainer = plain(name).startswith(("train", "runep", "runexp")) or bool(reads_named(name))
        is_method = (
            isinstance(call.func, ast.Attribute) and root_name(call.func) not in self._modules
        )
        takes_steps = has_loop and STEP_CALL.match(name) is not None
        return is_trainer or takes_steps or (is_method and plain(name) in TRAINERS)

    def defines_a_loop_of_steps(self, statement: Statement) -> bool:
        loops = [node for node in ast.walk(statement.node) if isinstance(node, ast.For | ast.While)]
        nodes = self._reached(node for loop in loops for node in ast.walk(loop))
        return any(isinstance(node, ast.Call) and called_name(node) == "step" for node in nodes)

    def is_costly(self, statement: Statement) -> bool:
        """It trains, or else it may be what made its cell slow."""
        if self.trains(statement):
            return True
        if statement.cell.seconds < _SLOW_SECONDS or self._cell_trains(statement.cell.number):
            return False
        nodes = self._reached(nodes_that_run(statement.node))
        return any(isinstance(node, ast.For | ast.While) for node in nodes)

    def _any_trains(self, cell: int) -> bool:
        return any(self.trains(each) for each in self._statements if each.cell.number == cell)

    def _changes(self, statement: Statement) -> set[str]:
        """The names of the objects that it may change in place."""
        nodes = list(nodes_that_run(statement.node))
        changed = stored_into(nodes)
        for node in nodes:
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
                changed |= self._changed_by_call(node.value)
        for node in self._reached(nodes):
            if isinstance(node, FUNCTIONS) and node not in nodes:
                changed |= globals_changed_by(node)
        return changed

    def _changed_by_call(self, call: ast.Call) -> set[str]:
        """Its result is not used, so it is made for its effect."""
        name, owner = called_name(call), root_name(call.func)
        changed = set()
        is_method = isinstance(call.func, ast.Attribute) and owner not in self._modules
        if name == "seed" or (is_method and name not in _ONLY_SHOWING):
            changed.add(owner)
        functions = self._functions.get(name, ())
        if name in ("shuffle", "setattr") or any(stored_into(ast.walk(each)) for each in functions):
            changed |= {root_name(argument) for argument in call.args}
        return changed


def _prepares_imports(statement: Statement) -> bool:
    """Any later statement may rely on it, without sharing a name with it."""
    node = statement.node
    if isinstance(node, ast.ImportFrom):
        return "*" in statement.names.sets
    if isinstance(node, ast.Import):  # importing tui_rl.gym, for one, registers environments
        return any("gym" in alias.name or "env" in alias.name.lower() for alias in node.names)
    return any(
        called_name(each) in _SETTING_UP or ast.unparse(each.func).startswith("sys.path.")
        for each in nodes_that_run(node)
        if isinstance(each, ast.Call)
    )


def _may_call_own_code(node: ast.AST) -> TypeGuard[ast.Call]:
    """`settings.update(...)` on a dict must not be taken for an agent's method of that name."""
    if not isinstance(node, ast.Call):
        return False
    return getattr(node.func, "attr", "") != "update" or len(node.args) > 1


def _is_update(node: ast.AST) -> bool:
    """Is it an assignment to a table that uses a step size?"""
    if not isinstance(node, ast.Assign | ast.AugAssign):
        return False
    target = node.targets[0] if isinstance(node, ast.Assign) else node.target
    products = [
        each
        for each in ast.walk(node.value)
        if isinstance(each, ast.BinOp) and isinstance(each.op, ast.Mult)
    ]
    factors = [side for product in products for side in (product.left, product.right)]
    words = [getattr(factor, "id", None) or getattr(factor, "attr", "") for factor in factors]
    return isinstance(target, ast.Subscript) and any(role_of(word) == "alpha" for word in words)
