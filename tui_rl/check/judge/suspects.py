"""The known wrong ways to make an update, and which of them explain what was seen."""

from collections import Counter
from collections.abc import Iterator
from itertools import product

from tui_rl.check.judge.audit import Match
from tui_rl.check.judge.sampling import evenly
from tui_rl.check.judge.textbook import Model, Replay, Row, expectations
from tui_rl.check.rules import EXPECTED_SARSA, N_STEP_SARSA, Q_LEARNING, SARSA

Kinds = tuple[str, ...]
Guess = tuple[str, float]  # the kind of mistake, or none, and the number that it leads to
SAMPLE = 120
TARGET_OF = {Q_LEARNING: "max-target", SARSA: "sarsa-target", EXPECTED_SARSA: "expected-target"}


def explain(replay: Replay, model: Model, matches: list[Match]) -> dict[str, list[Match]]:
    """For each kind, wrong updates that show it. What nothing explains is "unknown"."""
    wrong = [match for match in matches if match.future is None]
    at_ends = [
        match
        for match in wrong
        if replay.horizon(match.step, model.n) == replay.span(match.step)[-1]
    ]
    sampled = {*wrong[:20], *evenly(wrong, SAMPLE), *evenly(at_ends, 12)}
    left = {
        match: _causes(replay, model, match)
        for match in sorted(sampled, key=lambda each: each.write)
    }
    greedy = {match for match, causes in left.items() if any("max-target" in c for c in causes)}
    right = [match for match in matches if match.future is not None and not match.misplaced]
    # A real cause also fits the updates that came out right: there, it makes no difference.
    harmless = [_causes(replay, model, match) for match in evenly(right, 40 * bool(wrong))]
    found: dict[str, list[Match]] = {}
    while left:
        counts = Counter(kinds for causes in left.values() for kinds in causes if kinds)
        fits = {kinds: 1 + sum(kinds in causes for causes in harmless) for kinds in counts}
        best = max(
            counts,
            key=lambda kinds: (
                counts[kinds] * (1 + fits[kinds] / (1 + len(harmless))) * 0.9 ** len(kinds)
            ),
            default=(),
        )
        # With enough mistakes at once anything can be explained, so leftovers may add only one.
        if 2 * counts[best] < len(left) or (found and len(set(best) - set(found)) > 1):
            break
        for match in [match for match, causes in left.items() if best in causes]:
            for kind in best:
                found.setdefault(kind, []).append(match)
            del left[match]
    # When a second draw from the policy differs from the first, one of the two is nearly always
    # the greedy action. An action that hardly ever is was not drawn from the policy.
    resampled = found.get("resampled-action", [])
    if len(resampled) >= 20 and len(greedy.intersection(resampled)) < 0.12 * len(resampled):
        found["wrong-bootstrap-action"] = found.pop("resampled-action")
    if len(left) > len(sampled) // 5 or not found:
        found["unknown"] = list(left)
    return {kind: shown for kind, shown in found.items() if shown}


def _causes(replay: Replay, model: Model, match: Match) -> dict[Kinds, None]:
    """Every combination of mistakes that gives the number they wrote, likeliest first."""
    write, index, step = replay.writes[match.write], match.write, match.step
    last = min(replay.horizon(step, model.n), write.after - 1)
    alpha, old = replay.setting(model.alpha, index), write.old
    causes: dict[Kinds, None] = {}
    futures = list(_futures(replay, model, step, last, index))
    for gamma in dict.fromkeys((replay.setting(model.gamma, index), 1.0)):
        for n in (model.n - 1, model.n + 1) if model.rule == N_STEP_SARSA else ():
            if n and replay.matches(model._replace(n=n, gamma=gamma), index, step):
                causes["window-length",] = None
        sums = _sums(replay, model, step, last, gamma)
        discounts = _discounts(model, last + 1 - step, gamma)
        for (one, rewards), (two, discount), (three, future) in product(sums, discounts, futures):
            if replay.agrees(write, old + alpha * (rewards + discount * future - old)):
                causes[tuple(kind for kind in (one, two, *three.split()) if kind)] = None
        for _, future in replay.futures(model, last, index):
            if any(
                replay.agrees(write, value)
                for value in _slips(old, alpha, sums[0][1], discounts[0][1], future)
            ):
                causes["wrong-operator",] = None
        for kind, target in _leftovers(replay, model, match, gamma):
            if replay.agrees(write, old + alpha * (target - old)):
                causes[kind,] = None
    return causes


def _leftovers(replay: Replay, model: Model, match: Match, gamma: float) -> Iterator[Guess]:
    """Targets that hold something of the last update, or that run on into the next episode."""
    index, step, now = match.write, match.step, replay.writes[match.write].after - 1
    last = replay.horizon(step, model.n)
    if index and (alpha := replay.setting(model.alpha, index - 1)):
        before = replay.writes[index - 1]
        carried = before.old + (before.new - before.old) / alpha
        rewards, discount = replay.earned(step, last, gamma)
        for _, future in replay.futures(model, last, index):
            yield "sum-not-reset", carried + rewards + discount * future
    if model.n > 1 and now not in replay.span(step):
        rewards, discount = replay.earned(step, now, gamma)
        for _, future in replay.futures(model, now, index):
            yield "window-not-cleared", rewards + discount * future


def _sums(replay: Replay, model: Model, step: int, last: int, gamma: float) -> list[Guess]:
    rewards, span = replay.rewards[step : last + 1], replay.span(step)
    before = [0.0] if step == span.start else replay.rewards[step - 1 : step]
    after = replay.rewards[last + 1 : min(last + 2, span.stop)]
    lists = [
        ("", rewards),
        *([("reward-discount", rewards[::-1])] if model.n > 1 else []),
        ("shifted-rewards", before + rewards[:-1]),
        ("shifted-rewards", rewards[1:] + after),
    ]
    if model.rule != N_STEP_SARSA:
        return [(kind, replay.discounted(each, gamma)) for kind, each in lists]
    lists += [
        ("extra-reward", each)
        for each in (rewards + rewards[-1:], rewards + after, before + rewards)
    ]
    lists += [
        ("missing-reward", rewards[:-1]),
        ("missing-reward", rewards[1:]),
        ("stale-rewards", replay.rewards[step - span.start : last + 1 - span.start]),
    ]
    sums = [(kind, replay.discounted(each, gamma)) for kind, each in lists]
    right = sums[0][1]
    sums.append(("extra-reward", right + gamma ** (len(rewards) - 1) * rewards[-1]))
    sums.append(("sum-overwritten", gamma ** (len(rewards) - 1) * rewards[-1]))
    wrongly = [sum(rewards), gamma * sum(rewards), gamma * right, right / (gamma or 1)]
    wrongly.append(sum(gamma * k * reward for k, reward in enumerate(rewards)))  # * for **
    return sums + [("reward-discount", each) for each in wrongly if gamma != 1]


def _discounts(model: Model, count: int, gamma: float) -> list[Guess]:
    powers = (1, 0, count - 1, count + 1) if model.rule == N_STEP_SARSA and gamma != 1 else ()
    repeated = [("repeated-bootstrap", count * gamma**count)] if count > 1 else []
    return [("", gamma**count), *(("gamma-power", gamma**power) for power in powers), *repeated]


def _futures(replay: Replay, model: Model, step: int, last: int, write: int) -> Iterator[Guess]:
    moved = replay.steps[last]
    row = replay.row(moved.next_state, write)
    guesses = [("", value) for _, value in replay.read(model, row, last, write)]
    guesses += _misreadings(replay, model, row, step, last, write)
    if moved.terminated:
        yield from ((kind, 0.0) for kind in dict(guesses))
        yield from (
            (f"terminal-bootstrap {kind}", value)
            for kind, value in guesses
            if value and kind != "wrong-bootstrap-state"
        )
        yield from (guess for guess in guesses if guess[0] == "wrong-bootstrap-state")
    else:
        yield "truncation-as-termination", 0.0 if replay.is_cut(last) else guesses[0][1]
        yield from guesses


def _misreadings(
    replay: Replay, model: Model, row: Row, step: int, last: int, write: int
) -> Iterator[Guess]:
    moved, own = replay.steps[last], SARSA if model.rule == N_STEP_SARSA else model.rule
    here = replay.row(moved.state, write)
    yield "no-bootstrap", 0.0
    for rule in TARGET_OF.keys() - {own}:
        for _, value in replay.read(model._replace(rule=rule), row, last, write):
            yield TARGET_OF[rule], value
    yield "argmax-for-max", row.index(max(row))
    yield "min-for-max", min(row)
    yield from (("same-action", row[replay.steps[each].action]) for each in (last, step))
    for other in (here, replay.row(replay.steps[step].state, write)):
        yield from (
            ("wrong-bootstrap-state", value) for _, value in replay.read(model, other, last, write)
        )
    yield "wrong-bootstrap-state", here[moved.action]
    if own == EXPECTED_SARSA:
        yield from _misweighings(row, here, replay.setting(model.epsilon, write))
    yield from (("resampled-action" if own == SARSA else "sampled-target", value) for value in row)


def _misweighings(row: Row, here: Row, epsilon: float) -> Iterator[Guess]:
    best, total, size, keep = max(row), sum(row), len(row), 1 - epsilon

    def favouring(favoured: float, count: int = 1) -> tuple[float, ...]:
        rest = total - count * favoured
        shares = (total / size, rest / (size - 1), rest / size)
        return tuple(keep * count * favoured + epsilon * share for share in shares)

    at_best = [value for value, before in zip(row, here, strict=True) if before == max(here)]
    for value in (*at_best, sum(at_best) / max(1, len(at_best))):
        yield from (("greedy-from-wrong-state", each) for each in favouring(value))
    yield from (("tied-maxima", each) for each in favouring(best, row.count(best))[:2])
    yield from (("epsilon-each", keep * best + epsilon * rest) for rest in (total, total - best))
    swapped = (value for _, value in expectations(row, keep))
    yield from (
        ("weights", each)
        for each in (favouring(best)[2], total / size, total, keep * best, *swapped)
    )
    yield "weights", keep * best + epsilon * total / (size - 1)
    yield "tied-maxima weights", favouring(best, row.count(best))[2]
    yield from (("sampled-greedy", each) for value in row for each in favouring(value))


def _slips(
    old: float, alpha: float, rewards: float, discount: float, future: float
) -> tuple[float, ...]:
    target = rewards + discount * future
    return (
        old - alpha * (target - old),
        old + alpha * (target + old),
        old + alpha * (rewards - discount * future - old),
        old + alpha * (-rewards + discount * future - old),
        old + alpha * (rewards + discount + future - old),
        old + alpha * (rewards * discount * future - old),
        old + alpha * (rewards + discount * (future - old)),
        old + alpha * (discount * (rewards + future) - old),
        old + alpha * (discount * future - old),
        old + alpha * target,
        old + alpha * rewards + discount * future - old,
        old + alpha + (target - old),
        old + (1 - alpha) * (target - old),
        2 * old + alpha * (target - old),
        alpha * (target - old),
        alpha * target,
        target,
    )
