"""Takes a map, a study or a lesson out of the Markdown fence with which it was pasted."""

import re

from tui_rl.tables import Source
from tui_rl.world.titles import could_be_row

_FENCE = re.compile(r"^[ \t]*```++[ \t]*+[\w-]*+[ \t]*$", re.M)
_LINE = re.compile(r"[^\n]+")
_VERSION_KEY = re.compile(r"^[ \t]*version[ \t]*=", re.I | re.M)
_SECTION_HEADING = re.compile(r"[ \t]*+\[\[?[a-z.]++\]\]?[ \t]*+", re.I)


def unfenced(source: Source, kind: str, may_hold_fences: bool = False) -> Source:
    """Returns what is inside the fence, on the same lines so that messages can point at them.

    `kind` is "map", "study" or "lesson". If its texts `may_hold_fences` of their own, the first
    and the last fence are the ones that surround it.
    """
    text = source.text
    fences = list(_FENCE.finditer(text))
    if not fences:
        return source
    opening = fences[0]
    closing = fences[-1]
    before = text[: opening.start()]
    if _VERSION_KEY.search(before):
        return source  # the fence is a part of the TOML, as when a map's legend makes ` a letter
    if may_hold_fences and ('"""' in before or "'''" in before):
        return source  # the fence is inside one of its texts

    one_pair = f"a {kind} goes between one pair of ``` lines."
    if len(fences) == 1:
        raise source.problem(opening.start(), one_pair)
    if len(fences) > 2 and not may_hold_fences:
        raise source.problem(fences[2].start(), one_pair)
    for line in [*_LINE.finditer(before), *_LINE.finditer(text, closing.end())]:
        _check_outside_line(source, line, kind)
    blank_lines = "\n" * before.count("\n")
    return Source(source.name, blank_lines + text[opening.end() : closing.start()])


def _check_outside_line(source: Source, line: re.Match[str], kind: str) -> None:
    """Prose around the fence is skipped, but skipping a row or a section would lose it."""
    advice = "and is outside the ``` lines. Move or delete it."
    if kind == "map" and could_be_row(line[0]):
        raise source.problem(line.start(), f"this line could be a row, {advice}")
    if _SECTION_HEADING.fullmatch(line[0]):
        raise source.problem(line.start(), f"this line begins a section, {advice}")
