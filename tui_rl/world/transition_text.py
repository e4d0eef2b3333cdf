"""Reads the text of a table of transitions: a line of headings, then a line for each outcome."""

import csv
from collections.abc import Iterator
from typing import NamedTuple

from tui_rl.errors import BadInput, unknown
from tui_rl.values import REWARD, SHARE, Range
from tui_rl.world.pasted import Problem
from tui_rl.world.table_rules import MOST_TRANSITIONS, read_name, require_at_most

COLUMNS = (
    "state",
    "action",
    "next",
    "chance",
    "reward",
    "deviation",
    "terminated",
    "falls",
    "sign",
)
ONLY_ACTION = "move"  # its name, where the table has no column of actions
DEVIATION = Range(0, REWARD.high)
_FRACTION_PART = Range(0, 10**15)
_ANSWERS = {"yes": True, "true": True, "no": False, "false": False, "": False}


class TransitionLine(NamedTuple):
    offset: int  # in the text
    state: str
    action: str
    next: str
    chance: float
    reward: float
    deviation: float
    terminated: bool
    falls: bool
    sign: str


def read_lines(text: str, problem: Problem) -> list[TransitionLine]:
    headings: list[str] = []
    separator = ","
    lines: list[TransitionLine] = []
    for offset, typed in _filled_lines(text):
        try:
            if headings:
                require_at_most(MOST_TRANSITIONS, len(lines) + 1, "transitions")
                lines.append(_line(offset, headings, _cells(typed, separator)))
            else:
                separator = "," if "," in typed else "\t"
                headings = _headings(_cells(typed, separator))
        except BadInput as mistake:
            raise problem(offset, str(mistake)) from None
    if not lines:
        raise problem(0, "the table has no transitions.")
    return lines


def read_chance(given: object) -> float:
    """Reads a number, or a fraction such as 1/3."""
    numerator, slash, denominator = str(given).partition("/")
    try:
        if not slash:
            return SHARE.read("chance", given)
        share = _FRACTION_PART.read("chance", numerator) / _FRACTION_PART.read(
            "chance", denominator
        )
        return SHARE.read("chance", share)
    except (BadInput, ZeroDivisionError):
        wanted = "from 0 to 1, like 0.25 or 1/3"
        raise BadInput(f"a chance must be {wanted}, not {str(given)[:40]!r}.") from None


def _filled_lines(text: str) -> Iterator[tuple[int, str]]:
    """Yields each line that is neither blank nor a comment, with its offset."""
    offset = 0
    for line in text.split("\n"):
        if line.strip() and not line.lstrip().startswith("#"):
            yield offset, line.lstrip(" ")
        offset += len(line) + 1


def _cells(typed: str, separator: str) -> list[str]:
    try:
        cells = next(csv.reader([typed], delimiter=separator, skipinitialspace=True))
    except csv.Error as mistake:
        raise BadInput(f"this line cannot be read: {mistake}.") from None
    return [cell.strip() for cell in cells]


def _headings(cells: list[str]) -> list[str]:
    headings = [cell.lower() for cell in cells]
    if "state" not in headings or "next" not in headings:
        raise BadInput(
            "the first line names the columns, with commas between them, and needs `state` and "
            "`next`. For example: state, action, next, chance, reward"
        )
    for heading in headings:
        if heading not in COLUMNS:
            raise unknown("column", heading, COLUMNS)
        if headings.count(heading) > 1:
            raise BadInput(f"the column `{heading}` is given twice.")
    return headings


def _line(offset: int, headings: list[str], cells: list[str]) -> TransitionLine:
    if len(cells) != len(headings):
        raise BadInput(
            f"the table has {len(headings)} columns, and this line has {len(cells)}. "
            "A blank cell still needs its comma."
        )
    given = dict(zip(headings, cells, strict=True))
    return TransitionLine(
        offset,
        state=read_name("a state's name", given["state"]),
        action=read_name("an action's name", given.get("action", ONLY_ACTION)),
        next=read_name("the next state's name", given["next"]),
        chance=read_chance(given["chance"]) if given.get("chance") else 1.0,
        reward=_number(given, "reward", REWARD),
        deviation=_number(given, "deviation", DEVIATION),
        terminated=_answer(given, "terminated"),
        falls=_answer(given, "falls"),
        sign=read_name("a sign", given["sign"]) if given.get("sign") else "",
    )


def _number(given: dict[str, str], column: str, allowed: Range) -> float:
    typed = given.get(column, "")
    if "," in typed:  # 1,000 is a thousand to some people, and one to others
        raise BadInput(f"write the {column} {typed[:40]!r} with no comma, like 1000 or 0.5.")
    return allowed.read(column, typed) if typed else 0.0


def _answer(given: dict[str, str], column: str) -> bool:
    typed = given.get(column, "")
    if typed.lower() not in _ANSWERS:
        raise BadInput(f"{column} must be yes, no or blank, not {typed[:40]!r}.")
    return _ANSWERS[typed.lower()]
