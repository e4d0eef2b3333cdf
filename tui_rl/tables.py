"""Reads TOML key by key, so that a mistake is reported with its line and column."""

import re
import tomllib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from tui_rl.errors import BadInput, unknown
from tui_rl.values import Range

REQUIRED: Any = object()
# tomllib takes time and memory as the square of a dotted key's parts.
_ENDLESS_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+){300}""")
_ANY_VERSION = Range(1, 10**6, whole=True)
_LONGEST_KEY = 200  # characters of a key that are searched for in the source
_PASTED_SIGNS = {
    "\N{NO-BREAK SPACE}": "this is a no-break space. Type an ordinary space in its place.",
    "\N{MINUS SIGN}": "this is a typeset minus sign. Type - in its place.",
    **dict.fromkeys("“”‘’„", 'this is a curly quote. Type " in its place.'),
}


class Source(NamedTuple):
    name: str
    text: str

    def problem(self, offset: int, message: object) -> BadInput:
        line = self.text.count("\n", 0, offset) + 1
        column = offset - self.text.rfind("\n", 0, offset)
        return BadInput(f"{self.name}, line {line}, column {column}: {message}")


def _refuse_pasted_sign(source: Source, complaint: str) -> None:
    """Names the cause if tomllib stopped at a sign from a word processor, such as a curly quote."""
    place = re.search(r"at line (\d+), column (\d+)", complaint)
    if not place:
        return
    line_number, column = map(int, place.groups())
    earlier_lines = source.text.split("\n")[: line_number - 1]
    offset = sum(len(line) + 1 for line in earlier_lines) + column - 1
    sign = source.text[offset : offset + 1]
    if sign in _PASTED_SIGNS:
        raise source.problem(offset, _PASTED_SIGNS[sign]) from None


class Table:
    """Keys may be in any case. `offset` is where the table begins in the source."""

    def __init__(self, data: dict[str, Any], source: Source, offset: int = 0) -> None:
        self.source = source
        self._offset = offset
        self.data = {key.lower(): value for key, value in data.items()}
        if len(self.data) < len(data):
            raise source.problem(offset, "a key is given twice here, in different case.")

    @classmethod
    def parse(cls, source: Source, kind: str, version: int) -> "Table":
        """`kind` names the format for messages; `version` is the newest that can be read."""
        if endless_key := _ENDLESS_KEY.search(source.text):
            raise source.problem(endless_key.start(), "this key has too many parts.")
        try:
            table = cls(tomllib.loads(source.text), source)
        except (ValueError, RecursionError) as problem:
            _refuse_pasted_sign(source, str(problem))
            raise BadInput(f"{source.name} is not a readable {kind}: {problem}.") from None
        if "version" not in table.data:
            raise source.problem(0, f"a {kind} begins with `version = {version}`.")
        file_version = table.count("version", _ANY_VERSION)
        if file_version > version:
            raise table.problem(
                "version",
                f"this {kind} has version {file_version}, and this tui-rl reads up to {version}. "
                "Upgrade tui-rl to open it.",
            )
        return table

    def locate(self, key: str) -> int:
        """Finds a key's offset in the source by searching, since tomllib keeps no positions."""
        name = re.escape(key[:_LONGEST_KEY])
        at_line_start = (
            rf"""^[ \t]*(["']?{name}["']?[ \t]*[=.]|\[+[ \t]*(?:\w+\.)*{name}[ \t]*\])"""
        )
        within_line = rf"""[{{,.][ \t]*(["']?{name}["']?[ \t]*=)"""
        for pattern in (at_line_start, within_line):
            match = re.compile(pattern, re.I | re.M).search(self.source.text, self._offset)
            if match:
                return match.start(1)
        return self._offset

    def problem(self, key: str, message: object) -> BadInput:
        return self.source.problem(self.locate(key), message)

    @contextmanager
    def at(self, key: str) -> Iterator[None]:
        """Gives the place of `key` to any bad input found in the block."""
        try:
            yield
        except BadInput as problem:
            if str(problem).startswith(f"{self.source.name}, line"):
                raise
            raise self.problem(key, problem) from None

    def only(self, *keys: str) -> "Table":
        """Refuses any other key, and returns the table."""
        for key in self.data:
            if key not in keys:
                raise self.problem(key, unknown("key", key, keys))
        return self

    def get(self, key: str, kind: type, what: str, default: Any = REQUIRED) -> Any:
        """Reads a value of the type `kind`, which `what` describes in a message."""
        if key not in self.data:
            if default is REQUIRED:
                raise self.source.problem(self._offset, f"`{key}` is missing.")
            return default
        if not isinstance(self.data[key], kind):
            raise self.problem(key, f"{key} must be {what}.")
        return self.data[key]

    def text(self, key: str, default: Any = REQUIRED) -> str:
        return self.get(key, str, "text in quotes", default)

    def texts(self, key: str) -> list[str]:
        items = self.get(key, list, "a list of texts", [])
        if not all(isinstance(item, str) for item in items):
            raise self.problem(key, f"{key} must be a list of texts.")
        return items

    def choice(
        self, key: str, options: Collection[str], default: Any = REQUIRED, what: str = ""
    ) -> str:
        """`what` names the choice in a message, where its key would not."""
        chosen = self.text(key, default)
        if chosen is default:
            return chosen
        chosen = chosen.strip().lower()
        if chosen not in options:
            raise self.problem(key, unknown(what or key, chosen, options))
        return chosen

    def number(self, key: str, allowed: Range, default: Any = REQUIRED) -> float:
        given = self.get(key, object, "", default)
        if key not in self.data:
            return given
        with self.at(key):
            return allowed.read(key, given)

    def count(self, key: str, allowed: Range, default: Any = REQUIRED) -> int:
        return int(self.number(key, allowed, default))

    def table(self, key: str) -> "Table":
        return Table(self.get(key, dict, f"a [{key}] section", {}), self.source, self.locate(key))

    def tables(self, key: str) -> list["Table"]:
        items = self.get(key, list, f"[[{key}]] sections", [])
        if not all(isinstance(item, dict) for item in items):
            raise self.problem(key, f"{key} must be [[{key}]] sections.")
        heading = re.compile(rf"^[ \t]*\[\[[ \t]*(?:\w+\.)*{key}[ \t]*\]\]", re.I | re.M)
        offsets = (match.start() for match in heading.finditer(self.source.text, self._offset))
        # Inline tables have no headings, so their mistakes are reported at the key.
        key_offset = self.locate(key) if items else 0
        return [Table(item, self.source, next(offsets, key_offset)) for item in items]
