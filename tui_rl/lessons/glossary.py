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
    """In alphabetical order."""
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
    return list(dict.fromkeys(filter(None, map(look_up, marked + used))))


def search(typed: str) -> list[Entry]:
    """Entries with such a name come before those that only mention it."""
    wanted = typed.strip().lower()
    exact = look_up(wanted)
    named = [entry for entry in glossary() if wanted in " ".join(entry.spellings).lower()]
    mentioning = [entry for entry in glossary() if wanted in entry.means.lower()]
    return list(dict.fromkeys(([exact] if exact else []) + named + mentioning))


@cache
def _by_spelling() -> dict[str, Entry]:
    return {spelling.lower(): entry for entry in glossary() for spelling in entry.spellings}


@cache
def _any_spelling() -> re.Pattern[str]:
    longest_first = sorted(_by_spelling(), key=len, reverse=True)
    return re.compile(rf"(?<!\w)({'|'.join(map(re.escape, longest_first))})s?(?!\w)", re.I)
