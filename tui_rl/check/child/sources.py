"""The submission's Python files: what can be told by reading them, and loading them with hooks."""

import ast
import importlib
import sys
import traceback
from collections.abc import Iterator
from functools import cache
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import Any

from tui_rl.check.child.rewrite import rewritten
from tui_rl.check.names import CHOOSERS, TRAINERS, UPDATERS, role_of, rule_named
from tui_rl.check.trace import Problem, Where

COURSE = Path(__file__).parent / "course"


class Sources:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.trees: dict[str, ast.Module] = {}
        self.broken: dict[str, Problem] = {}
        self._names: dict[str, str] = {}  # by absolute path
        for path in sorted(root.rglob("*.py")):
            name = self._names[str(path)] = path.relative_to(root).as_posix()
            try:
                compile(tree := ast.parse(path.read_bytes(), str(path)), str(path), "exec")
                self.trees[name] = tree
            except (SyntaxError, ValueError, RecursionError) as error:
                message = f"Python cannot read this file: {getattr(error, 'msg', error)}."
                self.broken[name] = Problem(
                    "syntax-error", message, Where(name, getattr(error, "lineno", 1) or 1)
                )
        numbers = (node.value for node in self.nodes(ast.Constant) if type(node.value) is float)
        self.constants = tuple(dict.fromkeys(number for number in numbers if 0 < number <= 1))[:16]
        self.words = cache(self._words)
        self.computes_with_gamma = cache(self._computes_with_gamma)

    def install(self) -> None:
        original = SourceFileLoader.source_to_code

        def with_hooks(loader: Any, data: Any, path: Any, *more: Any, **options: Any) -> CodeType:
            if str(path) in self._names or Path(path).parent == COURSE:
                data = rewritten(ast.parse(data, path))
            return original(loader, data, path, *more, **options)

        SourceFileLoader.source_to_code = with_hooks  # type: ignore[method-assign, assignment]
        SourceFileLoader.get_code = lambda loader, name, plain=SourceFileLoader.get_code: (  # type: ignore[method-assign, misc]
            with_hooks(loader, loader.get_data(loader.path), loader.path)
            if Path(loader.path).parent == COURSE  # never from a cache, which would have no hooks
            else plain(loader, name)
        )
        folders = dict.fromkeys([self.root, *(Path(path).parent for path in self._names)])
        sys.path += [*map(str, folders), str(COURSE)]

    def load(self, name: str) -> ModuleType:
        path = self.root / name
        known = sys.modules.get(path.stem)
        if known and getattr(known, "__file__", None) == str(path):
            return known
        is_relative = any(node.level for node in self.nodes(ast.ImportFrom, name))
        if is_relative and "/" in name:
            return importlib.import_module(name.removesuffix(".py").replace("/", "."))
        return self.execute(name, f"their_{path.stem}" if known else path.stem)

    def execute(self, name: str, as_name: str, *arguments: str) -> ModuleType:
        path = self.root / name
        module = sys.modules[as_name] = ModuleType(as_name)
        module.__file__, sys.argv = str(path), [str(path), *arguments]
        sys.path.insert(0, str(path.parent))
        loader = SourceFileLoader(as_name, str(path))
        exec(loader.source_to_code(path.read_bytes(), str(path)), vars(module))
        return module

    def nodes(self, kind: type, *names: str) -> Iterator[Any]:
        trees = (self.trees[name] for name in names or self.trees)
        return (node for tree in trees for node in ast.walk(tree) if isinstance(node, kind))

    def _words(self, name: str) -> set[str]:
        """The names that a file uses or imports."""
        words = {node.id for node in self.nodes(ast.Name, name)}
        words |= {node.attr for node in self.nodes(ast.Attribute, name)}
        imported = [node.name for node in self.nodes(ast.alias, name)]
        imported += [node.module or "" for node in self.nodes(ast.ImportFrom, name)]
        return words | {part for each in imported for part in each.split(".")}

    def menu(self, name: str) -> list[str]:
        """What a script that asks for a choice compares the answer with."""
        if not self.words(name) & {"input", "argv"}:
            return []
        tests = [
            node
            for kind in (ast.Compare, ast.MatchValue, ast.Dict)
            for node in self.nodes(kind, name)
        ]
        values = (
            each.value
            for node in tests
            for each in ast.walk(node)
            if isinstance(each, ast.Constant)
        )
        choices = (
            str(value) for value in values if type(value) in (str, int) and value != "__main__"
        )
        return list(dict.fromkeys(choices))[:16]

    def agent_classes(self, name: str) -> list[ast.ClassDef]:
        def is_agent(node: ast.ClassDef) -> bool:
            methods = {each.name for each in node.body if isinstance(each, ast.FunctionDef)}
            return looks_like_agent(node.name, methods, bool(node.bases))

        return [node for node in self.nodes(ast.ClassDef, name) if is_agent(node)]

    def _computes_with_gamma(self, but: str) -> bool:
        """Does a loop outside the file `but` discount with a γ of its own?"""
        sums = self.nodes(ast.BinOp, *(name for name in self.trees if name != but))
        sides = (side for node in sums for side in (node.left, node.right))
        return len(self.trees) > 1 and any(
            isinstance(side, ast.Name) and role_of(side.id) == "gamma" for side in sides
        )

    def loop_round(self, where: Where, kinds: tuple[type, ...] = (ast.For, ast.While)) -> range:
        """The lines of the innermost loop that holds `where`."""
        loops = [loop for kind in kinds for loop in self.nodes(kind, where.file)]
        spans = [range(loop.lineno, loop.end_lineno + 1) for loop in loops]
        return min((span for span in spans if where.line in span), key=len, default=range(0))

    def where(self, frame: FrameType | None) -> Where | None:
        name = frame and self._names.get(frame.f_code.co_filename)
        return Where(name, frame.f_lineno) if frame and name else None

    def place_of(self, function: Any) -> Where | None:
        code = getattr(getattr(function, "__wrapped__", function), "__code__", None)
        name = code and self._names.get(code.co_filename)
        return Where(name, code.co_firstlineno) if code and name else None

    def assignment(self, cls: type, attribute: str) -> Where | None:
        """Where a constructor of `cls` sets `attribute`."""
        for base in cls.__mro__:
            if place := self.place_of(vars(base).get("__init__")):
                functions = self.nodes(ast.FunctionDef, place.file)
                for node in (
                    each for f in functions if f.lineno == place.line for each in ast.walk(f)
                ):
                    if isinstance(node, ast.Attribute) and node.attr == attribute:
                        return Where(place.file, node.lineno)
        return None

    def passed_through(self, error: BaseException) -> list[tuple[FrameType, Where]]:
        """Their frames in a traceback, outermost first."""
        frames = traceback.walk_tb(error.__traceback__)
        return [
            (frame, Where(at.file, line)) for frame, line in frames if (at := self.where(frame))
        ]


def looks_like_agent(name: str, methods: set[str], inherits: bool) -> bool:
    if {"step", "reset"} <= methods:
        return False
    if methods & set(CHOOSERS) and methods & {*UPDATERS, *TRAINERS}:
        return True
    named = name.lower().endswith("agent") or rule_named(name) is not None
    return named and bool(inherits or methods & {*CHOOSERS, *UPDATERS, "train"})
