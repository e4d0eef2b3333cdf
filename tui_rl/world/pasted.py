"""Finds a map's rows in what surrounds them when pasted: a Markdown fence or a Python list."""

import re
from collections.abc import Callable, Iterator

from tui_rl.errors import BadInput
from tui_rl.tables import Source
from tui_rl.world.titles import could_be_row

Problem = Callable[[int, str], BadInput]  # from an offset in the text, and a message
Span = tuple[int, int]
BLANK = "a blank is not a cell. Write . for floor."

_FENCE = re.compile(r"^[ \t]*```++[ \t]*+[\w-]*+[ \t]*$", re.M)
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


def unfenced(source: Source) -> Source:
    """What is inside a Markdown fence, on the same lines so that messages can point at them."""
    fences = list(_FENCE.finditer(text := source.text))
    if not fences or re.search(r"^[ \t]*version[ \t]*=", text[: fences[0].start()], re.I | re.M):
        return source  # a TOML map's legend may make ` a letter
    if len(fences) != 2:
        unpaired = fences[min(2, len(fences) - 1)]
        raise source.problem(unpaired.start(), "a map goes between one pair of ``` lines.")
    start, end = fences[0].end(), fences[1].start()
    for line in (
        *_LINE.finditer(text, 0, fences[0].start()),
        *_LINE.finditer(text, fences[1].end()),
    ):
        if could_be_row(line[0]):
            outside = "this line could be a row, and is outside the ``` lines. Move or delete it."
            raise source.problem(line.start(), outside)
    return Source(source.name, "\n" * text.count("\n", 0, start) + text[start:end])


def row_spans(text: str, problem: Problem) -> tuple[str, Iterator[Span]]:
    """Cuts the text into pieces of at most one row: its lines, or the items of a list.

    The text that is returned has spaces in place of Python's syntax, so offsets still hold.
    """
    opening = _LIST_START.search(text)
    if not opening:
        return text, (line.span() for line in _LINE.finditer(text))
    start = opening.start()
    line_start = text.rfind("\n", 0, start) + 1
    before, listed = text[:start], text[start:]
    if _ASSIGNMENT.fullmatch(text, line_start, start):
        before = text[:line_start] + " " * (start - line_start)
    if re.search(_STRING, listed):
        listed = _STRING_OR_SYNTAX.sub(lambda found: found["string"] or " " * len(found[0]), listed)
    text = before + listed
    return text, _list_spans(text, start, problem)


def _list_spans(text: str, start: int, problem: Problem) -> Iterator[Span]:
    longest = 0
    for string in re.compile(_STRING).finditer(text, start):
        content = string[0][1:-1]
        if not content or content != content.strip():
            raise problem(string.start() + 1, BLANK)
        longest = max(longest, len(content))
    lists = text.count("[", start)
    if lists > 2 or (lists == 2 and longest <= 1):
        pieces = rf"{_INNER_LIST}|[^\n\[\]]+"
    elif longest > 1:
        pieces = rf"""{_STRING}|[^\n"']+"""
    else:
        pieces = _LINE.pattern
    yield from (line.span() for line in _LINE.finditer(text, 0, start))
    for piece in re.compile(pieces).finditer(text, start):
        if re.fullmatch(r"\[[\s,]*\]", piece[0]):
            raise problem(piece.start(), "this row is empty.")
        if piece[0].strip(" \t,[]"):  # the commas between rows are not blank cells
            yield piece.span()
