"""The submission's scripts and notebooks: what reading them tells, and running them with hooks."""

from __future__ import annotations

import ast
import importlib
import re
import sys
from importlib.machinery import SourceFileLoader
from importlib.util import decode_source
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import TYPE_CHECKING, Any, Iterator

from ..names import CHOOSERS, TRAINERS, UPDATERS, plain, reads_named, role_of
from .notebooks import cells_of
from .rewriting import Rewriter

if TYPE_CHECKING:
    from ..record.records import Where

LONGEST_LINE = 160  # characters of their code that a finding quotes
_LOOPS = (ast.For, ast.While)


class Sources:
    """A part is a script, or one cell of a notebook, such as "lake.ipynb#3"."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.texts: dict[str, str] = {}  # by part
        self.broken: dict[str, tuple[str, int]] = {}  # why Python cannot read a part, and where
        self.parts: dict[str, list[str]] = {}  # by file
        self._nodes: dict[str, list[Any]] = {}
        self._compiled: dict[str, CodeType] = {}
        for path in sorted(root.rglob("*")):
            if path.suffix.lower() in (".py", ".ipynb") and path.is_file():
                self._read(path, path.relative_to(root).as_posix())
        self._names = {str(root / part): part for part in self.texts}
        self.words = {file: self._words_of(file) for file in self.parts}
        functions = list(self.nodes(ast.FunctionDef))
        self.functions = {node.name for node in functions}
        self.looping = {node.name for node in functions if has_loop(node)}
        self._agents = {node.name for node in self.nodes(ast.ClassDef) if _looks_like_agent(node)}

    def install(self) -> None:
        """From now on their modules get hooks when they are imported."""
        plain_get_code = SourceFileLoader.get_code

        def get_code(loader: Any, name: str) -> Any:
            part = self._names.get(str(Path(loader.path).resolve()))
            return self._code_of(part) if part else plain_get_code(loader, name)

        SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]
        folders = dict.fromkeys([self.root, *(Path(path).parent for path in self._names)])
        sys.path += [*map(str, folders), str(Path(__file__).parent / "course")]

    def load(self, file: str) -> ModuleType:
        path = self.root / file
        known = sys.modules.get(path.stem)
        if known and getattr(known, "__file__", None) == str(path):
            return known
        return self.execute(file, f"their_{path.stem}" if known else path.stem)

    def execute(self, file: str, as_name: str, *arguments: str) -> ModuleType:
        path = self.root / file
        module = sys.modules[as_name] = ModuleType(as_name)
        module.__file__, sys.argv = str(path), [str(path), *arguments]
        if "/" in file and any(node.level for node in self.nodes(ast.ImportFrom, file)):
            module.__package__ = file.rpartition("/")[0].replace("/", ".")
            importlib.import_module(module.__package__)
        sys.path.insert(0, str(path.parent))
        for part in self.parts[file]:
            exec(self._code_of(part), vars(module))
        return module

    def nodes(self, kind: Any, *files: str) -> Iterator[Any]:
        """Gives the syntax nodes of this kind in these files or parts, or else in all of them."""
        for file in files or self.parts:
            for part in self.parts.get(file, [file]):
                for node in self._nodes.get(part, ()):
                    if isinstance(node, kind):
                        yield node

    def is_agent(self, class_name: str) -> bool:
        return class_name in self._agents

    def file_of(self, code: CodeType) -> str:
        """Returns the part that it comes from, if it is theirs."""
        return self._names.get(code.co_filename, "")

    def file_defining(self, cls: type) -> str:
        for member in vars(cls).values():
            code = getattr(member, "__code__", None)
            if code and self.file_of(code):
                return self.file_of(code).partition("#")[0]
        for file in self.parts:  # a class with no method of its own is found by its name
            if any(node.name == cls.__name__ for node in self.nodes(ast.ClassDef, file)):
                return file.partition("#")[0]
        return ""

    def their_frames(self, frame: FrameType | None) -> list[FrameType]:
        frames = []
        while frame:
            if self.file_of(frame.f_code):
                frames.append(frame)
            frame = frame.f_back
        return frames

    def line(self, where: Where) -> str:
        lines = self.texts.get(where[0], "").split("\n")
        return "".join(lines[where[1] - 1 : where[1]]).strip()[:LONGEST_LINE]

    def while_around(self, where: Where) -> Where:
        """Returns the innermost `while` that holds `where`, or else `where` itself."""
        part, line = where
        return part, max((node.lineno for node in self._around(where, ast.While)), default=line)

    def is_inside(self, where: Where, loop: Where) -> bool:
        part, first_line = loop
        if not part or where[0] != part:
            return False
        return any(node.lineno == first_line for node in self._around(where, _LOOPS))

    def definitions_around(self, where: Where) -> list[str]:
        return [node.name for node in self._around(where, (ast.ClassDef, ast.FunctionDef))]

    def is_in_step_loop(self, where: Where) -> bool:
        return any(map(_mentions_step, self._around(where, _LOOPS)))

    def has_step_loop(self) -> bool:
        return any(map(_mentions_step, self.nodes(_LOOPS)))

    def counts_episodes(self, loop: Where) -> bool:
        words = re.findall(r"\w+", self.line(loop).partition("#")[0])
        return any(role_of(word) == "episodes" for word in words)

    def discounts_outside(self, part: str) -> bool:
        """Does a loop in another file discount with a γ of its own?"""
        others = [other for other in self.texts if other != part]
        if not others:
            return False
        for node in self.nodes(ast.BinOp, *others):
            for side in (node.left, node.right):
                if role_of(getattr(side, "id", "")) == "gamma":
                    return True
        return False

    def _around(self, where: Where, kind: Any) -> list[Any]:
        """Returns the nodes of this kind whose lines include `where`."""
        part, line = where
        return [node for node in self.nodes(kind, part) if node.lineno <= line <= node.end_lineno]

    def _read(self, path: Path, file: str) -> None:
        try:
            if path.suffix.lower() == ".py":
                texts = {file: decode_source(path.read_bytes())}
            else:
                texts = {f"{file}#{number}": text for number, text in enumerate(cells_of(path), 1)}
        except (SyntaxError, ValueError) as error:
            self.broken[file] = str(error), 1
            return
        for part, text in texts.items():
            self.texts[part] = text
            try:
                tree = ast.parse(text)
                compile(
                    tree, part, "exec", dont_inherit=True
                )  # it finds errors that parsing does not
            except (SyntaxError, ValueError, RecursionError) as error:
                line = getattr(error, "lineno", None) or 1
                self.broken[part] = getattr(error, "msg", str(error)), line
                continue
            self._nodes[part] = list(ast.walk(tree))
            self.parts.setdefault(file, []).append(part)

    def _code_of(self, part: str) -> CodeType:
        if part not in self._compiled:
            path = str(self.root / part)
            tree = Rewriter(part, self.functions).module(ast.parse(self.texts[part], path))
            self._compiled[part] = compile(tree, path, "exec", dont_inherit=True)
        return self._compiled[part]

    def _words_of(self, file: str) -> set[str]:
        """Returns the names that it uses or imports."""
        words = {node.id for node in self.nodes(ast.Name, file)}
        words |= {node.attr for node in self.nodes(ast.Attribute, file)}
        imported = [node.name for node in self.nodes(ast.alias, file)]
        imported += [node.module or "" for node in self.nodes(ast.ImportFrom, file)]
        return words | {part for name in imported for part in name.split(".")}


def has_loop(node: ast.AST) -> bool:
    return any(isinstance(part, _LOOPS) for part in ast.walk(node))


def _mentions_step(node: ast.AST) -> bool:
    return any(getattr(part, "attr", "") == "step" for part in ast.walk(node))


def _looks_like_agent(node: ast.ClassDef) -> bool:
    methods = {plain(member.name) for member in node.body if isinstance(member, ast.FunctionDef)}
    learners = {*UPDATERS, *TRAINERS} - {"step"}  # an environment has a step() too
    if methods & set(CHOOSERS) and methods & learners:
        return True
    is_named = node.name.lower().endswith(("agent", "learner")) or reads_named(node.name)
    return bool(is_named and (node.bases or methods & {*CHOOSERS, *UPDATERS, *TRAINERS}))
