"""Reads the code cells of a saved notebook as plain Python."""

from __future__ import annotations

import json
import re
import tokenize
from pathlib import Path

_RUN_THEIR_BODY = ("%%time", "%%capture", "%%check")
_COMMAND = re.compile(
    r"[%!?]"
    r"|[\w.,\s]+=\s*[%!]"  # files = !ls
    r"|[\w.]+\?\??\s*$"  # env.step?
    r"|(pip3?|conda|apt|apt-get) +(install|uninstall|list|show|update)\b"
)


def cells_of(path: Path) -> list[str]:
    """Returns one string for each code cell. Every line keeps its number within its cell."""
    try:
        cells = json.loads(path.read_bytes())["cells"]
        sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise ValueError(f"{path.name} is not a notebook in Jupyter's format 4.") from None
    return [_as_python(source) for source in sources]


def _as_python(cell: str) -> str:
    lines = re.split(r"\r\n?|\n", cell)
    first = next((number for number, line in enumerate(lines) if line.strip()), 0)
    if lines[first].lstrip().startswith("%%"):
        magic, *options = lines[first].split()
        if magic == "%%writefile" and options:
            return _writing(options, "\n".join(lines[first + 1 :]) + "\n")
        if magic not in _RUN_THEIR_BODY:
            return ""
        lines[first] = ""
    number = 0
    while number < len(lines):
        text = lines[number].lstrip()
        indent = lines[number][: -len(text)]
        statement = re.sub(r"^([\w.,\s]+=\s*)?%time\s+(?=\S)", r"\1", text)
        if _COMMAND.match(statement):
            last = number
            while lines[last].endswith("\\") and last + 1 < len(lines):
                last += 1
            lines[number : last + 1] = [indent + "pass"] + [""] * (last - number)
        else:
            lines[number] = indent + statement
        number += _statement_length(lines[number:])
    return "\n".join(lines)


def _writing(options: list[str], text: str) -> str:
    mode = "a" if {"-a", "--append"} & set(options) else "w"
    name = options[-1].strip("'\"")
    return f"with open({name!r}, {mode!r}, encoding='utf-8') as _file: _file.write({text!r})"


def _statement_length(lines: list[str]) -> int:
    """Counts the lines of the first statement. A `%` on a later one of them is no command."""
    if not lines[0].strip() or lines[0].lstrip().startswith("#"):
        return 1
    tokens = tokenize.generate_tokens((line + "\n" for line in lines).__next__)
    try:
        return next((token.start[0] for token in tokens if token.type == tokenize.NEWLINE), 1)
    except (tokenize.TokenError, SyntaxError):  # compiling the cell will report it
        return 1
