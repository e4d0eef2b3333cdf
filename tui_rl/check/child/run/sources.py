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
        parts = (part for file in files or self.parts for part in self.parts.get(file, [file]))
        return (
            node for part in parts for node in self._nodes.get(part, ()) if isinstance(node, kind)
        )

    def is_agent(self, class_name: str) -> bool:
        return class_name in self._agents

    def file_of(self, code: CodeType) -> str:
        """The part that it comes from, if it is theirs."""
        return self._names.get(code.co_filename, "")

    def file_defining(self, cls: type) -> str:
        codes = (getattr(each, "__code__", None) for each in vars(cls).values())
        parts = [self.file_of(code) for code in codes if code]
        parts += [
            file
            for file in self.parts
            for node in self.nodes(ast.ClassDef, file)
            if node.name == cls.__name__
        ]
        return next(filter(None, parts), "").partition("#")[0]

    def their_frames(self, frame: FrameType | None) -> list[FrameType]:
        frames = []
        while frame:
            frames += [frame] if self.file_of(frame.f_code) else []
            frame = frame.f_back
        return frames

    def line(self, where: Where) -> str:
        lines = self.texts.get(where[0], "").split("\n")
        return "".join(lines[where[1] - 1 : where[1]]).strip()[:160]

    def while_around(self, where: Where) -> Where:
        """The innermost `while` that holds `where`, or else `where` itself."""
        loops = self.nodes(ast.While, where[0])
        lines = [node.lineno for node in loops if node.lineno <= where[1] <= node.end_lineno]
        return where[0], max(lines, default=where[1])

    def is_inside(self, where: Where, loop: Where) -> bool:
        loops = self.nodes((ast.For, ast.While), loop[0]) if where[0] == loop[0] != "" else ()
        return any(node.lineno == loop[1] <= where[1] <= node.end_lineno for node in loops)

    def definitions_around(self, where: Where) -> list[str]:
        nodes = self.nodes((ast.ClassDef, ast.FunctionDef), where[0])
        return [node.name for node in nodes if node.lineno <= where[1] <= node.end_lineno]

    def is_in_step_loop(self, where: Where) -> bool:
        loops = self.nodes((ast.For, ast.While), where[0])
        around = [node for node in loops if node.lineno <= where[1] <= node.end_lineno]
        return any(
            getattr(each, "attr", "") == "step" for node in around for each in ast.walk(node)
        )

    def counts_episodes(self, loop: Where) -> bool:
        words = re.findall(r"\w+", self.line(loop).partition("#")[0])
        return any(role_of(word) == "episodes" for word in words)

    def discounts_outside(self, part: str) -> bool:
        """Does a loop in another file discount with a γ of its own?"""
        others = [each for each in self.texts if each != part]
        sides = (
            side for node in self.nodes(ast.BinOp, *others) for side in (node.left, node.right)
        )
        return bool(others) and any(role_of(getattr(side, "id", "")) == "gamma" for side in sides)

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
                compile(tree := ast.parse(text), part, "exec", dont_inherit=True)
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
        """The names that it uses or imports."""
        words = {node.id for node in self.nodes(ast.Name, file)}
        words |= {node.attr for node in self.nodes(ast.Attribute, file)}
        imported = [node.name for node in self.nodes(ast.alias, file)]
        imported += [node.module or "" for node in self.nodes(ast.ImportFrom, file)]
        return words | {part for each in imported for part in each.split(".")}


def has_loop(node: ast.AST) -> bool:
    return any(isinstance(each, (ast.For, ast.While)) for each in ast.walk(node))


def _looks_like_agent(node: ast.ClassDef) -> bool:
    methods = {plain(each.name) for each in node.body if isinstance(each, ast.FunctionDef)}
    if methods & set(CHOOSERS) and methods & {*UPDATERS, *TRAINERS} - {"step"}:
        return True
    is_named = node.name.lower().endswith(("agent", "learner")) or reads_named(node.name)
    return bool(is_named and (node.bases or methods & {*CHOOSERS, *UPDATERS, *TRAINERS}))
