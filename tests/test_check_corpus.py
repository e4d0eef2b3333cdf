"""Right agents are never accused, and each mistake is named, in several styles."""

import os
from threading import Event

import pytest

from tests.support.corpus import MISTAKES, STYLES, VARIANTS, write_submission
from tui_rl.check.gathering.finding import Submission
from tui_rl.check.submission import Request, check

GROUP = 5  # classes in a submission
CASES = [(*case, "") for case in VARIANTS] + MISTAKES


def styles_for(first):
    """To keep the suite quick, groups take turns: right agents meet two styles, and others one."""
    if os.environ.get("TUI_RL_EVERY_STYLE"):
        return list(STYLES)
    stride = 2 if first < len(VARIANTS) else len(STYLES)
    return list(STYLES)[first // GROUP % stride :: stride]


CROSSED = [(style, first) for first in range(0, len(CASES), GROUP) for style in styles_for(first)]


@pytest.mark.parametrize(("style", "first"), CROSSED)
def test_each_class_gets_exactly_its_own_findings(tmp_path, style, first):
    cases = CASES[first : first + GROUP]
    names = write_submission(tmp_path, style, [case[:2] for case in cases])
    found = {
        verdict.name: (verdict.verdict, sorted(finding.kind for finding in verdict.findings))
        for verdict in check(Submission.at(tmp_path), Request(), Event())
    }
    assert found == {
        name: ("mistake" if kinds else "ok", sorted(kinds.split()))
        for name, (*_, kinds) in zip(names, cases, strict=True)
    }
