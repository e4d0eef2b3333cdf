"""Reads a lesson's texts: Markdown, or the single paragraphs of version 1."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from tui_rl.errors import BadInput
from tui_rl.lessons.figures import FIGURES
from tui_rl.lessons.text import (
    BOLD,
    CODE,
    FIGURE,
    FORMULA,
    ITEM,
    PARAGRAPH,
    PLAIN,
    TERM,
    Blank,
    Block,
    Span,
    Text,
)
from tui_rl.runs.expressions import Expression
from tui_rl.text import printable

DEEPEST_LIST = 3
# It stands for a figure while the text is parsed, so that the stars in {a * b * c} are not taken
# for emphasis. An author cannot type it, since control characters are removed first.
_PLACEHOLDER = "\x01"
_VERSION_1_TERM = re.compile(rf"(?<![\w*])\*(\w[^*{_PLACEHOLDER}]*)(?<! )\*")


class _OpenList(NamedTuple):
    indent: int  # the column of its markers
    marker_width: int


def read_paragraph(written: str) -> Text:
    """Reads a text of a version 1 file: one paragraph, in which only *terms* are marked."""
    source, blanks = _without_figures(printable(" ".join(written.split())))
    spans: list[Span] = []
    # Splitting by a pattern with a group puts its matches at the odd indices.
    for index, part in enumerate(_VERSION_1_TERM.split(source)):
        spans += _spans(part, TERM if index % 2 else PLAIN, blanks)
    return (Block(tuple(spans)),) if spans else ()


def read_markdown(written: str) -> Text:
    lines = [printable(line.expandtabs(4)) for line in written.splitlines()]
    source, blanks = _without_figures("\n".join(lines))
    return tuple(_blocks(_parser().parse(source), blanks))


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("zero").enable(["list", "emphasis", "backticks", "code", "fence"])


def _blocks(tokens: Sequence[Token], blanks: Iterator[Blank]) -> Iterator[Block]:
    lists: list[_OpenList] = []
    next_numbers: list[int] = []  # of each open list
    marker = ""  # of an item that has begun, until it is written
    for token in tokens:
        indent = lists[-1].indent + lists[-1].marker_width if lists else 0
        if token.type in ("bullet_list_open", "ordered_list_open"):
            if len(lists) == DEEPEST_LIST:
                raise BadInput(f"lists go at most {DEEPEST_LIST} deep.")
            lists.append(_OpenList(indent, 0))
            next_numbers.append(int(token.attrs.get("start", 1)))
        elif token.type in ("bullet_list_close", "ordered_list_close"):
            lists.pop()
            next_numbers.pop()
        elif token.type == "list_item_open":
            is_numbered = bool(token.info)
            marker = f"{next_numbers[-1]}. " if is_numbered else "• "
            next_numbers[-1] += 1
            lists[-1] = lists[-1]._replace(marker_width=len(marker))
        elif token.type == "list_item_close" and marker:  # the item was empty
            yield Block((), ITEM, lists[-1].indent, marker)
            marker = ""
        elif token.type == "inline":
            spans = tuple(_inline_spans(token.children or [], blanks))
            if marker:
                yield Block(spans, ITEM, lists[-1].indent, marker)
            else:
                yield Block(spans, PARAGRAPH, indent)
            marker = ""
        elif token.type in ("code_block", "fence"):
            if _PLACEHOLDER in token.info:
                raise BadInput("a formula begins on the line after its ```.")
            for line in token.content.splitlines():
                yield Block(tuple(_spans(line, PLAIN, blanks)), FORMULA, indent)


def _inline_spans(tokens: Sequence[Token], blanks: Iterator[Blank]) -> Iterator[Span]:
    styles = [PLAIN]
    for token in tokens:
        if token.type in ("strong_open", "em_open"):
            styles.append(BOLD if token.type == "strong_open" else TERM)
        elif token.type in ("strong_close", "em_close"):
            styles.pop()
        else:
            style = CODE if token.type == "code_inline" else styles[-1]
            yield from _spans(re.sub(r"[ \n]+", " ", token.content), style, blanks)


def _spans(text: str, style: str, blanks: Iterator[Blank]) -> Iterator[Span]:
    """Puts the figures back where their placeholders are."""
    for index, part in enumerate(text.split(_PLACEHOLDER)):
        if index:
            yield Span("…", FIGURE, next(blanks))
        if part:
            yield Span(part, style)


def _without_figures(text: str) -> tuple[str, Iterator[Blank]]:
    """Returns the text with a placeholder for each figure, and those figures in order."""
    kept, blanks = [], []
    for index, part in enumerate(re.split(r"(\{\{|\}\}|\{[^{}]*\})", text)):
        if part in ("{{", "}}"):
            kept.append(part[0])
        elif index % 2:  # the pattern's matches are at the odd indices
            kept.append(_PLACEHOLDER)
            blanks.append(_blank(part[1:-1]))
        elif "{" in part or "}" in part:
            raise BadInput("a brace has no partner. Write {{ or }} for the brace itself.")
        else:
            kept.append(part)
    return "".join(kept), iter(blanks)


def _blank(written: str) -> Blank:
    expression, _, form = " ".join(written.split()).partition(":")
    form = form.strip()
    if not re.fullmatch(r"|cell|move|\d", form):
        raise BadInput(f"after the colon comes cell, move or a number of decimals, not {form!r}.")
    return Blank(Expression(expression, FIGURES), form)
