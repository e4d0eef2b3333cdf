"""Plain definitions of the course's terms, which are kept in glossary.toml."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tui_rl.lessons.text import Text, plain, terms_in

FILE = Path(__file__).with_name("glossary.toml")


class Entry(NamedTuple):
    name: str
    also: tuple[str, ...]  # other words and symbols for the same thing
    means: str

    @property
    def spellings(self) -> tuple[str, ...]:
        return (self.name, *self.also)


@cache
def glossary() -> tuple[Entry, ...]:
    """Returns the entries in alphabetical order."""
    entries = (
        Entry(term["name"], tuple(term.get("also", ())), term["means"])
        for term in tomllib.loads(FILE.read_text("utf-8"))["term"]
    )
    return tuple(sorted(entries, key=lambda entry: entry.name.lower()))


def look_up(term: str) -> Entry | None:
    """Case and a plural s do not matter."""
    by_spelling = _by_spelling()
    return by_spelling.get(term.lower()) or by_spelling.get(term.lower().removesuffix("s"))


def entries_for(texts: Sequence[Text]) -> list[Entry]:
    """The terms that these texts mark, and then the others that they use."""
    marked = [term for text in texts for term in terms_in(text)]
    used = _any_spelling().findall(" ".join(map(plain, texts)))
    entries = [look_up(term) for term in marked + used]
    return list(dict.fromkeys(entry for entry in entries if entry))


def search(typed: str) -> list[Entry]:
    """Entries with such a name come before those that only mention it."""
    wanted = typed.strip().lower()
    exact = look_up(wanted)
    named = [entry for entry in glossary() if wanted in " ".join(entry.spellings).lower()]
    mentioning = [entry for entry in glossary() if wanted in entry.means.lower()]
    found = named + mentioning
    if exact:
        found.insert(0, exact)
    return list(dict.fromkeys(found))


@cache
def _by_spelling() -> dict[str, Entry]:
    return {spelling.lower(): entry for entry in glossary() for spelling in entry.spellings}


@cache
def _any_spelling() -> re.Pattern[str]:
    longest_first = sorted(_by_spelling(), key=len, reverse=True)
    alternatives = "|".join(map(re.escape, longest_first))
    return re.compile(rf"(?<!\w)({alternatives})s?(?!\w)", re.IGNORECASE)
