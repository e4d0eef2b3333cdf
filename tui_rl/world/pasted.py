"""Finds the rows in a map's text, which may be a list that was pasted from Python."""

import re
from collections.abc import Callable, Iterator

from tui_rl.errors import BadInput

Problem = Callable[[int, str], BadInput]  # from an offset in the text, and a message
Span = tuple[int, int]
BLANK = "a blank is not a cell. Write . for floor."

_LINE = re.compile(r"[^\n]+")
_STRING = r"""(?:"[^"\n]*"|'[^'\n]*')"""
_INNER_LIST = r"\[[^\[\]]*\]"
_LIST_START = re.compile(r"""\[\s*+(?:#[^\n"'\[\]]*+\n\s*+)?(?:\[|b?["'])""")
# What may come before a list on its line: `desc = `, `"4x4": ` or `grid = np.array(`.
_ASSIGNMENT = re.compile(r"""\s*+(?:["']?\w[\w.]*+["']?\s*+[=:]\s*+)?(?:[\w.]*array\(\s*+)?""")
_STRING_OR_SYNTAX = re.compile(
    rf"""(?P<string>{_STRING})
    | \bb(?=["'])                       # NumPy prints Gymnasium's cells as bytes
    | \#(?=[ \t]*+(?:\w\w|["']))[^\n]*  # a comment
    | (?:dtype={_STRING})?\)""",
    re.X,
)


def row_spans(text: str, problem: Problem) -> tuple[str, Iterator[Span]]:
    """Cuts the text into pieces of at most one row: its lines, or the items of a list.

    The text that is returned has spaces in place of Python's syntax, so offsets still hold.
    """
    opening = _LIST_START.search(text)
    if not opening:
        return text, (line.span() for line in _LINE.finditer(text))
    start = opening.start()
    line_start = text.rfind("\n", 0, start) + 1
    before = text[:start]
    listed = text[start:]
    if _ASSIGNMENT.fullmatch(text, line_start, start):
        before = text[:line_start] + " " * (start - line_start)
    if re.search(_STRING, listed):
        listed = _STRING_OR_SYNTAX.sub(_blank_unless_string, listed)
    text = before + listed
    return text, _list_spans(text, start, problem)


def _blank_unless_string(match: re.Match[str]) -> str:
    if match["string"]:
        return match["string"]
    return " " * len(match[0])


def _list_spans(text: str, start: int, problem: Problem) -> Iterator[Span]:
    longest_string = 0
    for string in re.compile(_STRING).finditer(text, start):
        content = string[0][1:-1]
        if not content or content != content.strip():
            raise problem(string.start() + 1, BLANK)
        longest_string = max(longest_string, len(content))
    list_count = text.count("[", start)
    if list_count > 2 or (list_count == 2 and longest_string <= 1):
        pieces = rf"{_INNER_LIST}|[^\n\[\]]+"  # each inner list is a row
    elif longest_string > 1:
        pieces = rf"""{_STRING}|[^\n"']+"""  # each string is a row
    else:
        pieces = _LINE.pattern
    yield from (line.span() for line in _LINE.finditer(text, 0, start))
    for piece in re.compile(pieces).finditer(text, start):
        if re.fullmatch(r"\[[\s,]*\]", piece[0]):
            raise problem(piece.start(), "this row is empty.")
        if piece[0].strip(" \t,[]"):  # the commas between rows are not blank cells
            yield piece.span()
