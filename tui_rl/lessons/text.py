"""A lesson's text, as paragraphs, list items and lines of a formula."""

from typing import NamedTuple

from tui_rl.runs.expressions import Expression

PLAIN, BOLD, TERM, CODE, FIGURE = "plain", "bold", "term", "code", "figure"
PARAGRAPH, ITEM, FORMULA = "paragraph", "item", "formula"


class Blank(NamedTuple):
    """`{expression}` or `{expression:form}` in a text."""

    expression: Expression
    form: str  # "", "cell", "move", or a number of decimals


class Span(NamedTuple):
    """Words in one style. A figure reads "…" until its blank has been filled in."""

    text: str
    style: str = PLAIN
    blank: Blank | None = None


class Block(NamedTuple):
    spans: tuple[Span, ...]
    kind: str = PARAGRAPH
    indent: int = 0  # in columns, inside a list
    marker: str = ""  # an item's bullet or number


Text = tuple[Block, ...]


def paragraph(words: str) -> Text:
    return (Block((Span(words),)),)


def plain(text: Text) -> str:
    """The words alone, on one line."""
    return " ".join("".join(span.text for span in block.spans) for block in text)


def terms_in(text: Text) -> list[str]:
    return [span.text for block in text for span in block.spans if span.style == TERM]
