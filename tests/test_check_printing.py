"""What `tui-rl check` prints, and which Python it chooses."""

import os
import sys
import venv
from itertools import pairwise

import pytest

from tui_rl.check.interpreter import choose_python
from tui_rl.check.verdicts import Finding, Verdict
from tui_rl.check.wording import in_full, summary
from tui_rl.errors import BadInput
from tui_rl.paint.palette import palette_for

PALETTE = palette_for(True, None, page=False)
FINDING = Finding(
    "max-target",
    "The target reads the best action at S′. SARSA reads the action that it takes next.",
    step=1204,
    episode=7,
    file="work/lake.ipynb",
    cell=4,
    line=12,
    code="target = reward + gamma * np.max(Q[new_state])",
    formula="Q(S,A) ← Q(S,A) + α [R + γ Q(S′,A′) − Q(S,A)]",
    their_formula="Q(S,A) ← Q(S,A) + α [R + γ max Q(S′,·) − Q(S,A)]",
    term="Q(S′,A′)",
    their_term="max Q(S′,·)",
    transition="S 14, A right, R 0, S′ 10, A′ up",
    textbook="0.2 + 0.1 × (0 + 0.9 × 0.1 − 0.2) = 0.189",
    theirs="0.2 + 0.1 × (0 + 0.9 × 0.5 − 0.2) = 0.225",
    settings="α 0.1, γ 0.9",
    consequences=["It learns the values of the greedy policy."],
)
VERDICT = Verdict(
    "work/lake.ipynb",
    "sarsa",
    "mistake",
    [FINDING],
    saw="Q-learning, α 0.1, γ 0.9, ε from 1 to 0.05",
    checked="2,310 updates in 110 episodes of its own loop",
    not_checked=["Episodes after the 110th were not run."],
    python="the active virtual environment, ~/rl/.venv/bin/python",
)


def texts(lines):
    return ["".join(part.text for part in line) for line in lines]


def marked(lines):
    pairs = pairwise(lines)
    return [text[marks.index("^") : len(marks)] for text, marks in pairs if "^" in marks]


def test_a_finding_is_told_in_order():
    lines = texts(in_full(PALETTE, [VERDICT], 80, True))
    parts = [VERDICT.saw, VERDICT.checked, *VERDICT.not_checked, "The target reads"]
    parts += [FINDING.formula, FINDING.their_formula, FINDING.transition, FINDING.theirs]
    parts += ["lake.ipynb, cell 4, line 12", FINDING.code, *FINDING.consequences]
    places = ["\n".join(lines).index(part) for part in parts]
    assert places == sorted(places) and max(map(len, lines)) < 80


@pytest.mark.parametrize("width", range(40, 81, 4))
def test_the_marks_stand_under_the_terms_at_any_width(width):
    lines = texts(in_full(PALETTE, [VERDICT], width, False))
    assert " ".join(marked(lines)) == "Q(S′,A′) max Q(S′,·)"


def test_the_python_is_named_once():
    for lines in (in_full(PALETTE, [VERDICT] * 2, 80, True), summary(PALETTE, [VERDICT] * 2, 80)):
        assert "\n".join(texts(lines)).count(VERDICT.python) == 1


@pytest.mark.parametrize("name", ["SARSAAgent", "ExpectedSarsaAgentWithEligibilityTracesAndDecay"])
def test_a_class_download_fits_the_width_with_each_name_on_its_own_line(name):
    ann = "download.zip/104233-88121 - Annabel de Vries - 3 March 2026 1142 PM"
    bob = "download.zip/Bob Jansen_2291834_assignsubmission_file_"
    kinds = ["truncation-as-termination", "explores-some-actions", "wrong-bootstrap-state"]
    reason = "Not checked: it holds no Python file, only report.pdf, figures.docx, results.xlsx."
    verdicts = [
        Verdict("", "QLearningAgent", "ok", submission=ann),
        Verdict("", name, "mistake", [Finding(kind, "") for kind in kinds], submission=ann),
        Verdict("", "", "unchecked", [Finding("not-run", reason)], submission=bob),
    ]
    lines = texts(summary(PALETTE, verdicts, 80))
    listing = lines[: lines.index("")]
    assert max(map(len, lines)) < 80
    assert [line for line in listing if not line.startswith("  ")] == [ann, bob]
    words = " ".join(" ".join(listing).split())
    assert f"mistake {name} {', '.join(kinds)} {bob}" in words and words.endswith(reason)


def test_which_python_is_chosen(tmp_path, monkeypatch):
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    monkeypatch.delenv("CONDA_PREFIX", raising=False)
    assert choose_python(None).path == sys.executable
    venv.create(tmp_path, symlinks=os.name != "nt")
    path = choose_python(str(tmp_path)).path
    assert path.startswith(str(tmp_path)) and choose_python(path).path == path
    monkeypatch.setenv("PATH", os.path.dirname(path))
    assert choose_python("python").path.lower() == path.lower()
    for variable, kind in (("CONDA_PREFIX", "conda"), ("VIRTUAL_ENV", "virtual")):
        monkeypatch.setenv(variable, str(tmp_path))
        assert choose_python(None).path == path and kind in choose_python(None).description


@pytest.mark.skipif(os.name == "nt", reason="it needs a shell script")
@pytest.mark.parametrize(
    ("answer", "reason"), [("echo 3 7", "is Python 3.7"), ("echo hello", "does not run as Python")]
)
def test_a_program_that_will_not_do(tmp_path, answer, reason):
    (program := tmp_path / "program").write_text(f"#!/bin/sh\n{answer}\n")
    program.chmod(0o755)
    with pytest.raises(BadInput, match=reason):
        choose_python(str(program))


def test_a_path_that_is_no_python(refusal, tmp_path):
    assert "holds no Python" in refusal("check", "--example", "--python", tmp_path)
    assert "is not there" in refusal("check", "--example", "--python", tmp_path / "missing")
