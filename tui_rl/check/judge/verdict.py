"""The verdict on one agent, from all that was recorded of it."""

import math
from collections.abc import Iterator

from tui_rl.check.judge import behaviour
from tui_rl.check.judge.audit import Audit
from tui_rl.check.judge.departures import OWN_CAP, departures, finding
from tui_rl.check.judge.fit import Fit, fit
from tui_rl.check.judge.playback import playback
from tui_rl.check.judge.settings import has_hidden_schedule, unused_rate, unused_window
from tui_rl.check.judge.textbook import Replay
from tui_rl.check.rules import EXPECTED_SARSA, N_STEP_SARSA, RULES
from tui_rl.check.trace import SHARED_ROWS, Problem, Trace
from tui_rl.check.verdicts import MISTAKE, OK, UNCHECKED, Finding, Verdict
from tui_rl.text import plural, short

LOOPS = {
    "train": "through its train()",
    "experiment": "through the experiment's own loop",
    "function": "through its own loop",
    "hook": "through check_step()",
    "update": "by calling its update() from a loop of ours",
}
OUR_SETTINGS = "train() was offered settings that show mistakes well, which may not be yours."
VAGUE = ("unknown", "wrong-pair", "missing-update")
NOT_THEIRS = ("missing-import", "unfilled-template", "blocked")


def finding_of(problem: Problem, step: int | None = None) -> Finding:
    file, line = problem.where or ("", None)
    return Finding(problem.kind, problem.message, step, False, file, line)


def judge(
    file: str, name: str, traces: list[Trace], rule: int | None, with_replay: bool
) -> Verdict:
    verdict, found = Verdict(file, name, UNCHECKED), dict[str, Finding]()
    audits = []
    for trace in traces:
        audit, findings = None, list(_without_updates(trace))
        if trace.writes and not trace.has_bad_table:
            replay = Replay(trace)
            given = trace.rule if rule is None else rule
            fits = [fit(replay, each) for each in (RULES if given is None else [given])]
            best = max(fits, key=lambda each: each.share)
            audit, verdict.rule = Audit(replay, best.model), RULES[best.model.rule].name
            audits.append(audit)
            findings += _in_updates(audit, best, verdict.notes)
            if given is None:
                verdict.notes.append(
                    f"It behaves most like {verdict.rule}. If it should not, say so with --rule."
                )
        findings.sort(key=lambda each: each.step or len(trace.steps))
        if (
            with_replay
            and audit
            and trace.world
            and (not verdict.replay or (findings and not found))
        ):
            verdict.replay = playback(audit, findings)
        for each in findings:
            if each.kind not in found and not (
                found and each.kind in VAGUE and trace is not traces[0]
            ):
                found[each.kind] = each
                if trace.n and not each.settings and each.kind != "wrong-setting":
                    each.settings = f"n {short(trace.n)}"
    if unused := unused_window(audits):
        found.setdefault(unused.kind, unused)
        found.pop("window-length", None)
    if "no-flush" in found:
        found.pop("short-episodes", None)
    for seen in behaviour.length_faults(traces):
        found[seen[0]] = finding(*seen)
        found[seen[0]].step = len(traces[0].steps)
    verdict.findings = sorted(found.values(), key=lambda each: each.step or math.inf)
    verdict.notes = list(dict.fromkeys(verdict.notes))
    verdict.checked = _how_much(traces)
    if any(kind not in (*NOT_THEIRS, "settings-unknown") for kind in found):
        verdict.verdict = MISTAKE
    elif not found and (gap := _unseen(traces)):
        verdict.findings = [gap]
    elif not found:
        verdict.verdict = OK
    if traces[0].driver == "train" and verdict.verdict == MISTAKE:
        verdict.notes.append(OUR_SETTINGS)
    if traces[0].driver == "update" and verdict.verdict == MISTAKE:
        verdict.notes.append("Its own training loop was not checked.")
    return verdict


def _how_much(traces: list[Trace]) -> str:
    updates = plural(sum(len(trace.writes) for trace in traces), "update")
    steps = plural(sum(len(trace.steps) for trace in traces), "step")
    episodes = plural(sum(trace.episodes for trace in traces), "episode")
    return f"{updates} in {steps} and {episodes}, {LOOPS[traces[0].driver]}"


def _without_updates(trace: Trace) -> Iterator[Finding]:
    if trace.problem:
        yield finding_of(trace.problem, len(trace.steps))
    ends = [index for index, step in enumerate(trace.steps) if step.terminated]
    if trace.primed and ends and not trace.writes and not trace.problem:
        did = f"no update in {plural(len(ends), 'episode')}, with n {short(trace.n or 0)}"
        found = finding(
            "short-episodes", trace.steps[ends[0]].where, "an update for each step", did
        )
        found.step = ends[0] + 1
        yield found
    if trace.has_bad_table:
        where = trace.table_made or (trace.writes[0].where if trace.writes else None)
        if trace.table_kind == SHARED_ROWS:
            found = finding("shared-rows", where, "a row for each state", "one row, repeated")
        else:
            found = finding(
                "integer-table", where, "a table of floats", f"a table of {trace.table_kind}"
            )
        found.step = 1
        yield found


def _in_updates(audit: Audit, best: Fit, notes: list[str]) -> list[Finding]:
    replay, model = audit.replay, audit.model
    findings = list(departures(audit))
    if any(each.kind not in (*VAGUE, "reset-as-state") for each in findings):
        # One mistake leaves a few updates hard to place. They are no second mistake.
        findings = [each for each in findings if each.kind not in VAGUE[1:]]
    choices = replay.trace.choices
    hidden_epsilon = model.rule == EXPECTED_SARSA and choices and choices.epsilon is None
    if {each.kind for each in findings} == {"unknown"} and (
        ((not best.named or hidden_epsilon) and best.share < 0.9) or has_hidden_schedule(audit)
    ):
        message = "Could not tell which α, γ and ε it uses. docs/check.md has a hook to say so."
        return [Finding("settings-unknown", message)]
    if model.rule == N_STEP_SARSA and not any(step.truncated for step in replay.steps):
        capped = [each for each in findings if each.step and replay.is_cut(each.step - 1)]
        findings = [
            each for each in findings if each not in capped or each.kind == "reset-as-state"
        ]
        notes += (
            [OWN_CAP] if any(each.kind == "truncation-as-termination" for each in capped) else []
        )
    if unused := unused_rate(audit, best):
        findings.append(unused)
    return findings + [finding(*seen) for seen in behaviour.policy_faults(audit)]


def _unseen(traces: list[Trace]) -> Finding | None:
    """Why "ok" would say more than was seen."""
    if traces[0].driver == "update":
        message = "Its update() is right, but its loop, where most mistakes are, was not checked."
        return Finding(
            "loop-not-checked", f"{message} Give its folder, or name the loop with --run."
        )
    if not any(step.terminated for trace in traces for step in trace.steps):
        return Finding(
            "no-episode-ended", "The updates seen are right, but no episode reached its end."
        )
    if all(trace.replaced and trace.episodes == 1 for trace in traces):
        message = "The updates seen are right, but the table was made afresh after one episode."
        return Finding("too-little-seen", message)
    if sum(len(trace.writes) for trace in traces) < 50:
        return Finding(
            "too-little-seen", "The updates seen are right, but there were too few to tell."
        )
    return None
