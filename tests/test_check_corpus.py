"""Right agents are never accused, and each mistake is named, in several styles."""

from itertools import product
from threading import Event

import pytest

from tests.support.corpus import MISTAKES, STYLES, VARIANTS, write_submission
from tui_rl.check.gathering.finding import Submission
from tui_rl.check.submission import Request, check

GROUP = 5  # classes in a submission
CASES = [(*case, "") for case in VARIANTS] + MISTAKES
FIRSTS = range(0, len(CASES), GROUP)
QUICK = list(zip(STYLES, FIRSTS[1::3], strict=False))  # one group for each style
CROSSED = [
    pytest.param(*pair, marks=[] if pair in QUICK else [pytest.mark.slow])
    for pair in product(STYLES, FIRSTS)
]


@pytest.mark.parametrize(("style", "first"), CROSSED)
def test_each_class_gets_exactly_its_own_findings(tmp_path, style, first):
    cases = CASES[first : first + GROUP]
    names = write_submission(tmp_path, style, [case[:2] for case in cases])
    found = {
        verdict.name: (verdict.verdict, sorted(finding.kind for finding in verdict.findings))
        for verdict in check(Submission.at(tmp_path), Request(), Event())
    }
    expected = {
        name: ("mistake" if kinds else "ok", sorted(kinds.split()))
        for name, (*_, kinds) in zip(names, cases, strict=True)
    }
    assert found == expected
