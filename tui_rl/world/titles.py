"""Tells a title from a row with a mistake or a remark in it. In doubt, a line is a row."""

import re
from collections.abc import Collection

from tui_rl.world.letters import LETTERS, SEPARATORS

_TOKEN = re.compile(rf"[^\s{re.escape(SEPARATORS)}]+")
_WORD = re.compile(r"(?:\*\*)?\w+\.?(?:\*\*)?")  # with its full stop, or Markdown's bold
_HEADING = re.compile(r"\s*(#{1,3}) +(?=\w)")


def could_be_row(line: str) -> bool:
    """Is the line made of little else than the letters of a map?"""
    cells = "".join(_TOKEN.findall(line))
    return 2 * _count_known(cells, LETTERS) > len(cells) and not _has_word(line, LETTERS)


def is_title(line: str, width: int, letters: Collection[str]) -> bool:
    """Is the line safe to skip, above a map that is `width` cells wide?"""
    if re.fullmatch(r"sep=.", line):  # names the separator, for Excel
        return True
    heading = _HEADING.match(line)
    if heading and len(heading[1]) != width:
        line = line[heading.end() :]
    if not _has_word(line, letters):
        return False

    # A row with a remark beside it leaves its cells when the words are taken away.
    rest = _WORD.sub(lambda word: word[0] if _is_cells(word[0], letters) else "", line)
    if _count_known(rest, letters) >= min(width, max(2, width / 2)):
        return False

    fields = [field for field in re.split(r"[,;|\t]", line) if field.strip()]
    if len(fields) == width > 1:
        return False

    # A row in letters that are unknown here looks like a word, but is all in one case.
    first, *others = _TOKEN.findall(line)
    if first.istitle() and not others:
        return True
    fits = len(first) == width
    is_half_known = 2 * _count_known(first, letters) >= len(first)
    if others:
        return first.istitle() or not (fits and is_half_known)
    nearly_fits = abs(len(first) - width) <= 1
    return not fits and not (nearly_fits and is_half_known)


def _has_word(line: str, letters: Collection[str]) -> bool:
    """A word needs two letters that are unknown, since one is more likely a typing mistake."""
    unknown = {letter for letter in "".join(_TOKEN.findall(line)).upper() if letter not in letters}
    return len(unknown) >= 2 and re.search(r"[^\W\d]{3}", line) is not None


def _is_cells(word: str, letters: Collection[str]) -> bool:
    """Is the word all cells, or cells with a remark stuck to them, as in `FFFFsafe`?"""
    capitals = re.match(r"[A-Z]{3,}(?=[a-z])", word)
    cells = capitals[0] if capitals else word
    return _count_known(cells, letters) == len(cells)


def _count_known(text: str, letters: Collection[str]) -> int:
    return sum(letter.upper() in letters for letter in text)
