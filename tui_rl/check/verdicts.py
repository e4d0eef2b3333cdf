"""What a check concludes."""

from dataclasses import asdict, dataclass, field
from typing import Any

OK, MISTAKE, UNCHECKED = "ok", "mistake", "unchecked"
NOT_RUN = "not-run"  # the kind of finding that says why a submission was not checked


@dataclass
class Finding:
    kind: str
    message: str
    step: int | None = None  # the first on which it shows, counted from 1
    mild: bool = False
    file: str = ""
    line: int | None = None
    episode: int | None = None
    transition: str = ""
    settings: str = ""  # under which it was seen
    terms: str = ""  # of an n-step target
    textbook: str = ""
    theirs: str = ""
    code: str = ""  # the text of the line
    cell: int | None = None  # a notebook's code cell, counted from 1. `line` is then within it
    formula: str = ""  # the textbook's
    their_formula: str = ""
    term: str = ""  # the part of `formula` that differs, if any
    their_term: str = ""
    consequences: list[str] = field(default_factory=list)  # sentences. This finding is their cause


@dataclass
class Verdict:
    file: str
    name: str  # of the class or function
    verdict: str
    findings: list[Finding] = field(default_factory=list)
    rule: str = ""
    checked: str = ""  # how much was seen, and by which loop
    notes: list[str] = field(default_factory=list)
    replay: dict[str, Any] | None = None  # for the debugger, if it was asked for
    submission: str = ""
    saw: str = ""  # the algorithm and its settings, as read from the updates
    not_checked: list[str] = field(default_factory=list)  # sentences
    python: str = ""  # which interpreter ran the code

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Verdict":
        data["findings"] = [Finding(**finding) for finding in data["findings"]]
        return cls(**data)

    def public(self) -> dict[str, Any]:
        shown = {key: value for key, value in asdict(self).items() if key not in ("name", "replay")}
        return {"file": self.file, "class": self.name} | shown
