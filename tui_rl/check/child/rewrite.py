"""Adds hooks to their code as it loads. The files are not touched, and line numbers are kept.

Each class is announced, and so is each assignment to an element. Outside agents and environments,
a statement that fails is stepped over, and long loops can be cut short: that is how a script is
taken past its repetitions and its plots to its next agent.
"""

import ast
from typing import Any

from tui_rl.check.names import CHOOSERS, UPDATERS

HOOKS = "__tui_rl__"
_NEVER_WRAPPED = (ast.Global, ast.Nonlocal, ast.FunctionDef, ast.Pass, ast.Break, ast.Continue)
_DEEPEST = 6  # Python allows only so many nested blocks


def rewritten(tree: ast.Module) -> ast.Module:
    tree.body = _block(tree.body, tolerant=True, depth=0)
    return ast.fix_missing_locations(tree)


def _block(body: list[ast.stmt], tolerant: bool, depth: int) -> list[ast.stmt]:
    result: list[ast.stmt] = []
    for statement in body:
        _descend(statement, tolerant, depth)
        statements = [statement]
        if assigns_element(statement):
            statements.append(_at(statement, f"{HOOKS}.wrote()"))
        if tolerant and depth < _DEEPEST and _may_wrap(statement):
            guard = _at(
                statement, f"try: pass\nexcept BaseException:\n if not {HOOKS}.survives(): raise"
            )
            guard.body, statements = statements, [guard]
        result += statements
    return result


def _descend(statement: Any, tolerant: bool, depth: int) -> None:
    if isinstance(statement, ast.ClassDef):
        statement.decorator_list.insert(0, _at(statement, f"{HOOKS}.defined").value)
        methods = {each.name for each in statement.body if isinstance(each, ast.FunctionDef)}
        learns = methods & {*CHOOSERS, *UPDATERS, "step"} or "agent" in statement.name.lower()
        tolerant = tolerant and not learns
    elif isinstance(statement, ast.FunctionDef):
        depth = -1
    elif isinstance(statement, ast.While | ast.Try):
        tolerant = False  # a loop could then never end, and their own handlers must still run
    elif tolerant:
        simple = not hasattr(statement, "body")
        for loop in ast.walk(statement) if simple else [statement]:
            if isinstance(loop, ast.For | ast.comprehension):
                call = _at(loop.iter, f"{HOOKS}.loop()").value
                call.args, loop.iter = [loop.iter], call
    for owner in (statement, *getattr(statement, "handlers", ()), *getattr(statement, "cases", ())):
        for name in ("body", "orelse", "finalbody"):
            if body := getattr(owner, name, None):
                setattr(owner, name, _block(body, tolerant, depth + 1))


def assigns_element(statement: ast.AST) -> bool:
    if not isinstance(statement, ast.Assign | ast.AugAssign):
        return False
    targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
    return any(isinstance(node, ast.Subscript) for each in targets for node in ast.walk(each))


def _may_wrap(statement: ast.stmt) -> bool:
    is_future = isinstance(statement, ast.ImportFrom) and statement.module == "__future__"
    is_docstring = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return not (is_future or is_docstring or isinstance(statement, _NEVER_WRAPPED))


def _at(place: ast.AST, code: str) -> Any:
    statement = ast.parse(code).body[0]
    for node in ast.walk(statement):
        ast.copy_location(node, place)
    return statement
