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
    last_name,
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
        """Returns those nodes, and the nodes of all the functions that they lead to."""
        reached = list(nodes)
        followed: set[str] = set()
        for node in reached:  # it grows as calls are followed
            if not _may_call_own_code(node):
                continue
            name = called_name(node)
            if name not in followed:
                followed.add(name)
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
        takes_steps = has_loop and STEP_CALL.match(name) is not None
        return is_trainer or takes_steps or (self._is_method(call) and plain(name) in TRAINERS)

    def _is_method(self, call: ast.Call) -> bool:
        """`agent.train()` calls a method, and `np.zeros()` does not."""
        return isinstance(call.func, ast.Attribute) and root_name(call.func) not in self._modules

    def defines_a_loop_of_steps(self, statement: Statement) -> bool:
        loops = [node for node in ast.walk(statement.node) if isinstance(node, ast.For | ast.While)]
        nodes = self._reached(node for loop in loops for node in ast.walk(loop))
        return any(isinstance(node, ast.Call) and called_name(node) == "step" for node in nodes)

    def is_costly(self, statement: Statement) -> bool:
        """A statement is costly if it trains, or if it may be what made its cell slow."""
        if self.trains(statement):
            return True
        if statement.cell.seconds < _SLOW_SECONDS or self._cell_trains(statement.cell.number):
            return False
        nodes = self._reached(nodes_that_run(statement.node))
        return any(isinstance(node, ast.For | ast.While) for node in nodes)

    def _any_trains(self, cell: int) -> bool:
        return any(self.trains(each) for each in self._statements if each.cell.number == cell)

    def _changes(self, statement: Statement) -> set[str]:
        """Returns the names of the objects that the statement may change in place."""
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
        """The call's result is not used, so it is made for its effect."""
        name = called_name(call)
        changed = set()
        if name == "seed" or (self._is_method(call) and name not in _ONLY_SHOWING):
            changed.add(root_name(call.func))
        functions = self._functions.get(name, ())
        if name in ("shuffle", "setattr") or any(
            stored_into(ast.walk(function)) for function in functions
        ):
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
        called_name(call) in _SETTING_UP or ast.unparse(call.func).startswith("sys.path.")
        for call in nodes_that_run(node)
        if isinstance(call, ast.Call)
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
    if not isinstance(target, ast.Subscript):
        return False
    factors = []
    for part in ast.walk(node.value):
        if isinstance(part, ast.BinOp) and isinstance(part.op, ast.Mult):
            factors += [part.left, part.right]
    return any(role_of(last_name(factor)) == "alpha" for factor in factors)
