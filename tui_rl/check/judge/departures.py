"""Each kind of departure in one trace, with the step where it first shows and both sums."""

from collections.abc import Iterator

from tui_rl.check.judge.audit import Audit, Match
from tui_rl.check.judge.suspects import explain
from tui_rl.check.judge.textbook import Replay
from tui_rl.check.kinds import CAUSES, MILD
from tui_rl.check.rules import N_STEP_SARSA
from tui_rl.check.trace import Where
from tui_rl.check.verdicts import Finding
from tui_rl.text import raised, short

OWN_CAP = (
    "At its own cap on an episode's length, it does not bootstrap. That only affects those steps."
)


def finding(kind: str, where: Where | None, textbook: str = "", theirs: str = "") -> Finding:
    file, line = where or ("", None)
    return Finding(
        kind, CAUSES[kind], None, kind in MILD, file, line, textbook=textbook, theirs=theirs
    )


def departures(audit: Audit) -> Iterator[Finding]:
    replay = audit.replay
    if newest := _updates_newest(audit):
        yield at_match(audit, newest.misplaced, newest)
        return
    misplaced: dict[str, list[Match]] = {}
    for match in audit.matches:
        if match.misplaced:
            misplaced.setdefault(match.misplaced, []).append(match)
    most = max(map(len, misplaced.values()), default=0)
    # When many updates are misplaced, a few fit other patterns by chance.
    habits = [k for k, found in misplaced.items() if 5 * len(found) > most or k == "reset-as-state"]
    if "reset-as-state" in habits and 10 * most < len(audit.matches):
        habits = [kind for kind in habits if kind != "state-not-advanced"]  # it would show on all
    for kind in habits:
        yield at_match(audit, kind, misplaced[kind][0])
    wrong = sum(match.future is None for match in audit.matches)
    # Misplaced updates throw a few others out of step. Those are no second mistake.
    is_echo = set(habits) - {"reset-as-state", "wrong-pair"} and 3 * wrong < len(audit.matches)
    if most < len(audit.matches) / 2 and not is_echo:
        for kind, matches in explain(
            replay, audit.model, [m for m in audit.matches if m.misplaced != "wrong-pair"]
        ).items():
            if kind != "unknown" or not all(match.misplaced for match in matches):
                yield at_match(audit, kind, matches[0])
        kinds = {step: why_missing(audit, step) for step in audit.missing()}
        for kind in dict.fromkeys(kinds.values()):
            if kind != "missing-update" or not misplaced:
                yield at_step(audit, kind, next(step for step in kinds if kinds[step] == kind))
    for index, step in enumerate(replay.steps):
        if (
            step.reset_value in step.asked
            and step.state not in step.asked
            and "reset-as-state" not in misplaced
        ):
            found = at_step(audit, "reset-as-state", index)
            found.textbook = f"the first action is chosen in state {step.state}"
            found.theirs = f"it was chosen in state {step.reset_value}"
            yield found
            break


def _updates_newest(audit: Audit) -> Match | None:
    """The first sign of a full window whose update goes to the pair that was just taken."""
    replay, n = audit.replay, audit.model.n
    if not 1 < n <= replay.writes[0].after:
        return None
    telling = [
        (Match(index, oldest, None, "updates-newest-pair"), write[1:3] == newest)
        for index, write in enumerate(replay.writes)
        if replay.steps[oldest := write.after - int(n)][:2]
        != (newest := replay.steps[write.after - 1][:2])
    ]
    shown = [match for match, is_newest in telling if is_newest]
    return shown[0] if len(shown) > max(20, 0.9 * len(telling)) else None


def at_match(audit: Audit, kind: str, match: Match) -> Finding:
    write = audit.replay.writes[match.write]
    found = _located(audit, kind, match.step, match.write, write.where)
    alpha = audit.replay.setting(audit.model.alpha, match.write)
    found.theirs = (
        f"Q[{write.state}, {write.action}] = {_number(write.new)}, from {_number(write.old)}"
    )
    if write.after < (found.step or 0) and not match.misplaced:
        found.theirs += f", already on step {write.after:,}"
    elif alpha and not match.misplaced:
        found.theirs += (
            f", as if the target were {_number(write.old + (write.new - write.old) / alpha)}"
        )
    return found


def at_step(audit: Audit, kind: str, step: int) -> Finding:
    replay = audit.replay
    last = replay.horizon(step, audit.model.n)
    write = replay.writes_before[last]
    is_flush = kind in ("no-flush", "short-episodes") and write
    where = replay.writes[write - 1].where if is_flush else replay.steps[last].where
    found = _located(audit, kind, step, write, where)
    found.theirs = "no update"
    return found


def _located(audit: Audit, kind: str, step: int, write: int, where: Where | None) -> Finding:
    replay, model, trace = audit.replay, audit.model, audit.replay.trace
    moved, last = replay.steps[step], replay.horizon(step, model.n)
    nearest = min(write, len(replay.writes) - 1)
    alpha, gamma = replay.setting(model.alpha, nearest), replay.setting(model.gamma, nearest)
    old = replay.row(moved.state, write)[moved.action]
    future = replay.futures(model, last, write)[0][1]
    rewards, discount = replay.earned(step, last, gamma)
    target = f"{_number(rewards)} + {_number(discount)} × {_number(future)}"
    new = old + alpha * (rewards + discount * future - old)
    less_old = f"{'+' if old < 0 else '-'} {_number(abs(old))}"
    working = f"{_number(old)} + {_number(alpha)} × ({target} {less_old})"
    found = finding(kind, moved.reset_where if kind == "reset-as-state" else where)
    found.textbook = f"Q[{moved.state}, {moved.action}] = {working} = {_number(new)}"
    found.step, found.episode = last + 1, replay.episode_of[step] + 1
    found.transition = (
        f"state {trace.cell(moved.state)}, action {trace.move(moved.action)}, "
        + f"reward {short(moved.reward)}, to {trace.cell(moved.next_state)}"
        + (", the end" if moved.terminated else "")
        + (f", on step {step + 1:,}" if last > step else "")
    )
    found.settings = f"α {_number(alpha)}, γ {_number(gamma)}"
    if model.rule == N_STEP_SARSA:
        found.settings += f", n {short(model.n)}" + (
            ", from a trained table" if trace.primed else ""
        )
        found.terms = _terms(replay, step, last)
    return found


def _terms(replay: Replay, step: int, last: int) -> str:
    """An n-step target, with its rewards and the pair that it reads."""
    rewards, end = replay.rewards[step : last + 1], replay.steps[last]
    terms = [f"γ{raised(k)}×{short(each)}" if k else short(each) for k, each in enumerate(rewards)]
    if len(terms) > 6:
        terms[4:-1] = ["…"]
    if not end.terminated:
        action = "A′" if replay.is_cut(last) else replay.steps[last + 1].action
        terms.append(f"γ{raised(len(rewards))}×Q[{end.next_state}, {action}]")
    return " + ".join(terms)


def why_missing(audit: Audit, step: int) -> str:
    span, n = audit.replay.span(step), audit.model.n
    if step + n + (n > 1) < span.stop:
        return "missing-update"
    if n == 1:
        return "skips-goal-update" if audit.replay.steps[step].terminated else "missing-update"
    if len(span) <= n and not any(audit.done[each] for each in span):
        return "short-episodes"
    return (
        "missing-update"
        if step == span.start and all(audit.done[step + 1 : span.stop])
        else "no-flush"
    )


def _number(value: float) -> str:
    return f"{value:z.7g}"
