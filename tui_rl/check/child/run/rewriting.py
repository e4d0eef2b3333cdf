"""Adds hooks to their code as it loads. The files are not touched, and line numbers are kept.

Each statement gets two forms, and a switch chooses between them as it runs. The traced form hands
its indexing and arithmetic to hooks. The plain form reports only steps, resets and loops.
"""

from __future__ import annotations

import ast
from typing import Any

from ..names import RESET_CALL, STEP_CALL, is_n_step, role_of
from ..record.calls import DRAWS, FOLLOWED
from ..record.records import GYMNASIUM_OUTPUTS
from ..record.steps import LEAST_OUTPUTS

HOOKS = "__tui_rl__"
_ARITHMETIC = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.MatMult: "@"}
_COMPARISONS: dict[type, str] = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_SIMPLE = (ast.Assign, ast.AugAssign, ast.Expr, ast.Return)
_NEVER_GUARDED = (ast.Global, ast.Nonlocal, ast.Pass, ast.Break, ast.Continue)
_GUARD = f"try: pass\nexcept BaseException:\n if not {HOOKS}.survives(): raise"
_DEEPEST = 5  # Python allows only so many nested blocks


class Rewriter:
    def __init__(self, file: str, functions: set[str]) -> None:
        """`functions` are the names of all that they define."""
        self.file, self.functions = file, functions
        self._hooks_added = 0
        self._class = ""

    def module(self, tree: ast.Module) -> ast.Module:
        tree.body = self._block(tree.body, depth=0)
        return ast.fix_missing_locations(tree)

    def _block(self, body: list[Any], depth: int) -> list[Any]:
        """Up to some depth, a statement that fails can be stepped over, if a hook says so."""
        block = []
        for original in body:
            statement = self._statement(original, depth)
            is_future = getattr(original, "module", "") == "__future__"
            is_text = isinstance(original, ast.Expr) and isinstance(original.value, ast.Constant)
            must_stay = is_future or is_text or isinstance(original, _NEVER_GUARDED)
            if depth < _DEEPEST and not must_stay:
                guard = _parsed(_GUARD, original)
                guard.body = [statement]
                statement = guard
            block.append(statement)
        return block

    def _statement(self, node: Any, depth: int) -> Any:
        if isinstance(node, _SIMPLE):
            return self._both_forms(node, ast.If)
        if isinstance(node, ast.ClassDef):
            self._class = node.name
            for member in node.body:
                if isinstance(member, (ast.FunctionDef, ast.ClassDef)):
                    self._statement(member, depth)
            node.decorator_list.insert(0, _parsed(f"{HOOKS}.defined", node).value)
            return node
        if isinstance(node, ast.FunctionDef):
            # Compiling would hide the function's numbers, and cannot take the hooks.
            node.decorator_list = [
                decorator for decorator in node.decorator_list if "jit'" not in ast.dump(decorator)
            ]
            depth = -1  # so that its body is at depth 0
        elif isinstance(node, (ast.While, ast.Try)):
            depth = _DEEPEST  # a loop could then never end, and their own handlers must still run
        for part in (node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())):
            for name in ("body", "orelse", "finalbody"):
                if getattr(part, name, None):
                    setattr(part, name, self._block(getattr(part, name), depth + 1))
        for name in ("test", "value", "iter"):
            if getattr(node, name, None):
                setattr(
                    node, name, self._both_forms(getattr(node, name), ast.IfExp, name == "iter")
                )
        if isinstance(node, ast.For):
            node.iter = self._hook("over", node, node.iter)
        elif isinstance(node, ast.While) and not node.orelse:
            return self._while_as_for(node)
        elif getattr(node, "name", "") == "__init__":
            node.body[:0] = self._constructor_hooks(node)
        return node

    def _while_as_for(self, node: Any) -> Any:
        """`while test:` becomes `for _ in repeat(): if not test: break`, which a hook can end."""
        loop = _parsed("for __round__ in (): \n if not 0: break", node)
        loop.iter = self._hook("repeat", node)
        loop.body[0].test.operand = node.test
        loop.body += node.body
        return loop

    def _constructor_hooks(self, node: Any) -> list[Any]:
        names = [parameter.arg for parameter in (*node.args.args, *node.args.kwonlyargs)]
        discounts = [name for name in names if role_of(name) == "gamma" and is_n_step(self._class)]
        lines = [f"{name} = {HOOKS}.discount({name}, {self.file!r})" for name in discounts]
        if names:
            arguments = ", ".join(f"{name!r}: {name}" for name in names[1:])
            lines.append(f"{HOOKS}.constructed({names[0]}, {{{arguments}}})")
        return [_parsed(line, node) for line in lines]

    def _both_forms(self, node: Any, choice: Any, is_looped_over: bool = False) -> Any:
        """Returns an `if` or a conditional expression that chooses between the node's two forms."""
        before = self._hooks_added
        plain = self._copy(node, is_traced=False)
        between = self._hooks_added
        traced = self._copy(node, is_traced=True)
        if is_looped_over:
            traced = self._hook("iterable", node, traced)
        if self._hooks_added - between == between - before:
            return plain  # tracing adds no hook to it
        forms = ([traced], [plain]) if choice is ast.If else (traced, plain)
        return ast.copy_location(choice(_parsed(f"{HOOKS}.on", node).value, *forms), node)

    def _copy(self, node: Any, is_traced: bool) -> Any:
        if isinstance(node, list):
            return [self._copy(item, is_traced) for item in node]
        if not isinstance(node, ast.AST) or not node._fields or isinstance(node, ast.JoinedStr):
            return node
        if isinstance(node, ast.Lambda):
            body = self._both_forms(node.body, ast.IfExp)
            return ast.copy_location(ast.Lambda(node.args, body), node)
        traces_parts = is_traced and not _is_only_compared(node)
        fields = {name: self._copy(value, traces_parts) for name, value in ast.iter_fields(node)}
        new: Any = ast.copy_location(type(node)(**fields), node)
        if isinstance(node, ast.Call):
            return self._call(new, _name_of(node.func), is_traced)
        if hasattr(node, "generators"):
            self._hook_comprehension(node, new, is_traced)
        if isinstance(node, ast.Assign) and self._may_unpack_a_step(node, new.value):
            new.value = self._hooked_call("unnamed_step", node, new.value)
        return self._traced(node, new) if is_traced else new

    def _may_unpack_a_step(self, node: Any, new_value: Any) -> bool:
        """Is it `a, b = their_function(x)`, with no other hook?"""
        name = _name_of(node.value.func) if isinstance(node.value, ast.Call) else ""
        if name not in self.functions or STEP_CALL.search(name) or RESET_CALL.search(name):
            return False
        has_hook = _name_of(new_value.func) != name
        unpacked = len(getattr(node.targets[0], "elts", ()))
        return not has_hook and LEAST_OUTPUTS <= unpacked <= GYMNASIUM_OUTPUTS

    def _hook_comprehension(self, node: Any, new: Any, is_traced: bool) -> None:
        calls = [_name_of(part.func) for part in ast.walk(node) if isinstance(part, ast.Call)]
        for loop in new.generators:
            if is_traced:
                loop.iter = self._hook("iterable", node, loop.iter)
            if self.functions.intersection(calls):  # it may repeat their training
                loop.iter = self._hook("over", node, loop.iter)

    def _call(self, call: Any, name: str, is_traced: bool) -> Any:
        if name in ("int", "float") and isinstance(call.func, ast.Name) and not call.keywords:
            call.func = _parsed(f"{HOOKS}.to_{name}", call).value
        if RESET_CALL.search(name):
            hook = "reset"
        elif STEP_CALL.search(name) and name not in ("remove", "check_step"):
            hook = "step"
        elif is_traced and name in FOLLOWED:
            hook = "call"
        else:
            return call
        return self._hooked_call(hook, call, call)

    def _hooked_call(self, hook: str, place: Any, call: Any) -> Any:
        """`function(x)` becomes `hook(function, where, x)`."""
        hooked = self._hook(hook, place, call.func)
        hooked.args += call.args
        hooked.keywords = call.keywords
        return hooked

    def _traced(self, node: Any, new: Any) -> Any:
        symbol = _ARITHMETIC.get(type(getattr(node, "op", None)))  # type: ignore[arg-type]
        if _is_plain_read(node):
            return self._hook("get", node, new.value, new.slice)
        if isinstance(node, ast.Subscript):
            new.value = self._hook("at", node, new.value)
        elif isinstance(node, ast.BinOp) and symbol:
            return self._hook("compute", node, ast.Constant(symbol), new.left, new.right)
        elif isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
            if not isinstance(node.operand, ast.Constant):
                return self._hook("negative", node, new.operand)
        elif isinstance(node, ast.Compare):
            sign = _COMPARISONS.get(type(node.ops[0]))
            if sign and len(node.ops) == 1:
                return self._hook("compare", node, ast.Constant(sign), new.left, *new.comparators)
        elif isinstance(node, ast.AugAssign) and symbol and symbol != "@":
            return ast.copy_location(self._change(new, ast.Constant(symbol + "=")), node)
        elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Subscript):
            new.target.value = new.target.value.args[0]  # the target goes without its hook
        return new

    def _change(self, new: Any, sign: Any) -> Any:
        target = new.target
        if isinstance(new.target, ast.Subscript):
            index = ast.Subscript(_parsed(f"{HOOKS}.index", new).value, target.slice, ast.Load())
            return ast.Expr(self._hook("change", new, target.value.args[0], index, sign, new.value))
        if any(isinstance(part, ast.Call) for part in ast.walk(target)):
            return new  # it must not be evaluated twice
        old = type(target)(**{**dict(ast.iter_fields(target)), "ctx": ast.Load()})
        return ast.Assign([target], self._hook("compute", new, sign, old, new.value))

    def _hook(self, name: str, place: Any, *arguments: Any) -> Any:
        self._hooks_added += 1
        where: Any = (self.file, place.lineno)
        function = ast.Attribute(ast.Name(HOOKS, ast.Load()), name, ast.Load())
        return ast.copy_location(ast.Call(function, [*arguments, ast.Constant(where)], []), place)


def _is_only_compared(node: Any) -> bool:
    """Numbers that are only tested for equality cannot reach a table, so they are not followed."""
    if not isinstance(node, ast.Compare) or not isinstance(node.ops[0], (ast.Eq, ast.NotEq)):
        return False
    for part in ast.walk(node):
        is_draw = isinstance(part, ast.Call) and _name_of(part.func) in DRAWS
        # A slice shows which way round a table is.
        if is_draw or isinstance(part, (ast.NamedExpr, ast.Slice)):
            return False
    return True


def _is_plain_read(node: Any) -> bool:
    """Is it a read whose index is an ordinary expression, which a hook can take as it is?"""
    if not isinstance(node, ast.Subscript) or not isinstance(node.ctx, ast.Load):
        return False
    has_slices = any(isinstance(part, ast.Slice) for part in ast.walk(node.slice))
    return isinstance(node.slice, ast.expr) and not has_slices  # before Python 3.9, none is


def _name_of(function: Any) -> str:
    return str(getattr(function, "attr", None) or getattr(function, "id", ""))


def _parsed(code: str, place: Any) -> Any:
    statement = ast.parse(code).body[0]
    for node in ast.walk(statement):
        ast.copy_location(node, place)
    return statement
