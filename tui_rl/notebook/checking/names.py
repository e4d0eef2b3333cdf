"""Reads from a statement's syntax which names it uses, sets and changes."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
DEFINITIONS = (*FUNCTIONS, ast.ClassDef)
_Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@dataclass
class Names:
    reads: set[str] = field(default_factory=set)  # as it runs, before it has set them itself
    reads_later: set[str] = field(default_factory=set)  # when one of its functions is called
    sets: set[str] = field(default_factory=set)  # whichever way it goes
    may_set: set[str] = field(default_factory=set)  # those, and the ones that a branch sets


def names_of(statement: ast.AST) -> Names:
    names = Names()
    _visit(statement, names)
    return names


def _visit(node: ast.AST, names: Names) -> None:
    """Visits the node's parts in the order in which Python evaluates them."""
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
        if node.id not in names.sets:
            names.reads.add(node.id)
    elif isinstance(node, ast.Name):
        _set(node.id, names)
    elif isinstance(node, ast.alias):
        _set(node.asname or node.name.partition(".")[0], names)
    elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
        _visit_all([ast.Name(node.target.id, ast.Load()), node.value, node.target], names)
    elif isinstance(node, ast.Assign):
        _visit_all([node.value, *node.targets], names)
    elif isinstance(node, ast.AnnAssign):
        _visit(node.annotation, names)
        if node.value:  # an annotation alone sets nothing
            _visit_all([node.value, node.target], names)
    elif isinstance(node, ast.NamedExpr):
        _visit_all([node.value, node.target], names)
    elif isinstance(node, ast.For | ast.comprehension):
        others = [
            child for child in ast.iter_child_nodes(node) if child not in (node.iter, node.target)
        ]
        _visit_all([node.iter, node.target, *others], names)
    elif isinstance(node, ast.If):
        _visit(node.test, names)
        one, other = _inside(node.body, names), _inside(node.orelse, names)
        names.sets |= one.sets & other.sets
        names.may_set |= one.may_set | other.may_set
    elif isinstance(node, _COMPREHENSIONS):
        results = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        _inside([*node.generators, *results], names)
    elif isinstance(node, (*FUNCTIONS, ast.Lambda)):
        _visit_function(node, names)
    elif isinstance(node, ast.ClassDef):
        _visit_all([*node.decorator_list, *node.bases, *node.keywords], names)
        _inside(node.body, names)
        _set(node.name, names)
    else:
        _visit_all(ast.iter_child_nodes(node), names)


def _visit_all(nodes: Iterable[ast.AST | None], names: Names) -> None:
    for node in filter(None, nodes):
        _visit(node, names)


def _inside(nodes: Iterable[ast.AST], names: Names) -> Names:
    """Visits a branch or a scope, whose own assignments are left to the caller."""
    inner = Names(names.reads, names.reads_later, set(names.sets))
    _visit_all(nodes, inner)
    return inner


def _set(name: str, names: Names) -> None:
    names.sets.add(name)
    names.may_set.add(name)


def _visit_function(node: _Function, names: Names) -> None:
    _visit(node.args, names)  # the defaults and the annotations
    body = _names_in_body(node)
    names.reads_later |= (body.reads | body.reads_later) - _local_names(node)
    if not isinstance(node, ast.Lambda):
        _visit_all([*node.decorator_list, node.returns], names)
        _set(node.name, names)


def _names_in_body(function: _Function) -> Names:
    body = Names()
    _visit_all(function.body if isinstance(function.body, list) else [function.body], body)
    return body


def _local_names(function: _Function) -> set[str]:
    parameters = {node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)}
    return (_names_in_body(function).may_set | parameters) - _declared_global(function)


def _declared_global(function: ast.AST) -> set[str]:
    declarations = [node for node in ast.walk(function) if isinstance(node, ast.Global)]
    return {name for declaration in declarations for name in declaration.names}


def nodes_that_run(node: ast.AST) -> Iterator[ast.AST]:
    """The node and all that it holds, but for the bodies of the functions that it defines."""
    yield node
    if not isinstance(node, (*FUNCTIONS, ast.Lambda)):
        for child in ast.iter_child_nodes(node):
            yield from nodes_that_run(child)


def last_name(node: ast.AST) -> str:
    """Returns `alpha` for both `alpha` and `self.alpha`, and "" for any other expression."""
    if isinstance(node, ast.Name):
        return node.id
    return node.attr if isinstance(node, ast.Attribute) else ""


def called_name(call: ast.Call) -> str:
    """Returns `step` for both `step()` and `env.step()`."""
    return last_name(call.func)


def root_name(node: ast.AST) -> str:
    """`agent` for `agent.q[state]`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def stored_into(nodes: Iterable[ast.AST]) -> set[str]:
    """The names of the objects whose items or attributes are assigned."""
    parts = [node for node in nodes if isinstance(node, ast.Attribute | ast.Subscript)]
    return {root_name(part) for part in parts if not isinstance(part.ctx, ast.Load)}


def globals_changed_by(function: ast.FunctionDef | ast.AsyncFunctionDef) -> set[str]:
    changed = stored_into(ast.walk(function)) - _local_names(function)
    return changed | _declared_global(function)
