"""Does a target of several steps hold the right rewards, each with its power of γ?"""

from __future__ import annotations

from collections import Counter, defaultdict
from typing import TYPE_CHECKING, Iterator

from ..names import is_n_step
from .evidence import (
    ALWAYS,
    LEAST_CASES,
    LEAST_CHOICES,
    LONGEST_WINDOW,
    NOW_AND_THEN,
    OFTEN,
    SOMETIMES,
    Departure,
    at_update,
    is_among,
    is_close,
    is_enough,
)
from .updates import NO_STEP

if TYPE_CHECKING:
    from .reading import Reading
    from .updates import Update

TWICE = 1.5  # a term that is added twice has more than this times its weight, unless γ is tiny
RETURN_ROUNDING = 1e-6  # what a sum over a whole episode may be off by, where it should be 0
LATEST_VISITS = 3  # to a pair, whose returns are tried. Trying all would be slow in a long episode


def wrong_sum(reading: Reading, update: Update) -> str:
    """Returns the kind of fault in an n-step target, if it has one."""
    moves, n = reading.moves, reading.n
    steps = sorted(update.rewards)
    if not update.has_step or update.has_constant or not steps:
        return ""
    if not all(step in moves for step in steps):
        return ""
    first, last = moves[steps[0]], moves[steps[-1]]
    if first.episode != last.episode:
        return "window-not-cleared" if moves[first.end - 1].terminated else ""
    if reading.offset not in (0, n - 1):
        return _shift(reading, update)
    # A 2-step method that leaves out a reward has only one, and so looks like a 1-step method.
    may_be_two_step = reading.ahead == 2 and is_n_step(reading.run.owner.name)
    if n == 1 and not may_be_two_step:
        return ""
    if fault := _wrong_reward_weights(reading, update, steps):
        return fault
    if not update.reads:
        return _missing_last_rewards(reading, update, steps)
    return _wrong_bootstrap_weight(reading, update, steps)


def _wrong_reward_weights(reading: Reading, update: Update, steps: list[int]) -> str:
    weights = [update.rewards[step] / update.alpha for step in steps]
    wrong = [k for k, weight in enumerate(weights) if not is_close(weight, reading.gamma**k)]
    last = len(steps) - 1
    if wrong == [last] and weights[last] > TWICE * reading.gamma**last:
        return "extra-reward"
    if wrong:
        return "reward-discount"
    has_gap = steps[-1] - steps[0] > last
    return "missing-reward" if has_gap else ""


def _missing_last_rewards(reading: Reading, update: Update, steps: list[int]) -> str:
    """A target with no bootstrap must hold all the rewards up to the end of its episode."""
    moves = reading.moves
    end = moves[update.step].end
    should_reach_end = update.step + reading.n >= end and moves[end - 1].terminated
    left_out = (moves[step].reward for step in range(steps[-1] + 1, end))
    return "missing-reward" if should_reach_end and any(left_out) else ""


def _wrong_bootstrap_weight(reading: Reading, update: Update, steps: list[int]) -> str:
    """After k rewards, the bootstrap reads the state k steps ahead, with a weight of γᵏ."""
    n = reading.n
    if len(steps) == n and reading.ahead == n - 1:
        return "extra-reward"
    if len(steps) == n and reading.ahead == n + 1:
        return "missing-reward"
    discount = reading.gamma ** len(steps)
    is_at_end = reading.moves[steps[-1]].terminated or len(steps) < n
    if is_at_end or is_close(update.discount, discount):
        return ""
    if not any(term.value for term, _ in update.reads):
        return ""  # the weight of a zero does no harm
    if update.discount > max(1, TWICE * discount):
        return "repeated-bootstrap"
    return "reward-discount" if reading.gamma == 1 else "gamma-power"


def _shift(reading: Reading, update: Update) -> str:
    """Returns why the first reward is not the one that the updated pair earned."""
    if reading.n == 1 and reading.offset > 0:
        return "updates-next-state" if update.step >= update.write.after else "shifted-rewards"
    if reading.n == 1 and reading.offset < -1:
        return "sum-overwritten"
    return "missing-reward" if reading.ahead == reading.n + 1 else "shifted-rewards"


def carried_over(reading: Reading) -> Iterator[Departure]:
    """Is the target made of an earlier target, or of an earlier episode's rewards?"""
    updates = [update for update in reading.updates if update.rewards or update.is_shortened]
    cases = []
    for update, later in zip(updates, updates[1:]):
        is_next = update.reads and later.write.after > update.write.after and not later.is_traced
        if is_next and any(term is update.reads[0][0] for term, _ in later.reads):
            cases.append(later)
    if is_enough(len(cases), len(updates), OFTEN):
        yield at_update("sum-not-reset", cases)
    if reading.n > 1:
        yield from _stale_rewards(reading, updates)


def _stale_rewards(reading: Reading, updates: list[Update]) -> Iterator[Departure]:
    stale = []
    for update in updates:
        step = update.write.after - reading.n
        own = reading.moves.get(step)
        earned = reading.moves.get(min(update.rewards, default=NO_STEP))
        if not own or not earned:
            continue
        if earned.episode < own.episode and own.state == update.state != earned.state:
            stale.append(step)
    if is_enough(len(stale), len(updates), SOMETIMES):
        theirs = "the rewards of an earlier episode"
        yield Departure("stale-rewards", updates[0].write.where, step=stale[0], theirs=theirs)


def wrong_returns(reading: Reading) -> Iterator[Departure]:
    """Monte Carlo: the target must be the return from some visit to the pair in its episode."""
    gammas = {reading.gamma, 1.0, *reading.setting("gamma")}
    starts = {move.episode: step for step, move in reading.moves.items() if move.is_first}
    kinds = {}
    for update in reading.updates:
        last = reading.moves.get(update.write.after - 1)
        is_followed = update.rewards and (update.is_shortened or not update.has_constant)
        if last and update.alpha > 0 and is_followed:
            episode = range(starts[last.episode], last.end)
            kinds[update] = _wrong_return(reading, update, episode, gammas)
    counts = Counter(filter(None, kinds.values()))
    wrong = sum(counts.values())
    if is_enough(wrong, len(kinds), NOW_AND_THEN):
        kind = counts.most_common(1)[0][0]
        yield at_update(kind, [update for update in kinds if kinds[update] == kind])
    elif len(kinds) - wrong < LEAST_CASES:
        yield Departure("not-followed", reading.updates[0].write.where)
    elif reading.has_own_states and (reading.has_own_actions or reading.is_state_table):
        yield from _last_visits(reading, list(kinds))


def _last_visits(reading: Reading, updates: list[Update]) -> Iterator[Departure]:
    """A backward pass that skips what it has seen keeps the last visit, and not the first."""
    visits = defaultdict(list)
    for step, move in reading.moves.items():
        visits[move.episode, move.state, reading.actions.get(step)].append(step)
    learned = {min(update.rewards): update for update in updates}
    cases, repeated = [], 0
    for steps in visits.values():
        used = [step for step in steps if step in learned]
        if len(steps) > 1 and used:
            repeated += 1
            if used == [steps[-1]]:
                cases.append(learned[steps[-1]])
    if len(cases) >= LEAST_CHOICES and is_enough(len(cases), repeated, ALWAYS):
        textbook = "the return from the first visit, or from every visit"
        yield at_update("last-visit", cases, textbook, "only the return from the last visit")


def _wrong_return(reading: Reading, update: Update, episode: range, gammas: set[float]) -> str:
    moves, begins = reading.moves, min(update.rewards)
    visits = list(episode)
    if reading.has_own_states:
        visits = [step for step in visits if moves[step].state in (update.state, None)]
        if reading.has_own_actions:
            visits = [step for step in visits if moves[step].action == update.action]
    target = (update.write.new - update.kept * (update.write.old or 0.0)) / update.alpha
    # Any other visit than the one that its rewards begin at can only match by chance.
    for visit in (begins, *visits[:1], *visits[-LATEST_VISITS:]):
        if visit not in visits:
            continue
        for gamma in gammas:
            right = reading.discounted_rewards(range(visit, episode.stop), gamma)
            if abs(target - right) < RETURN_ROUNDING or is_close(target, right):
                return ""
    if reading.gamma > 1:  # the sum runs the wrong way through the episode
        return "shifted-rewards"
    if begins < episode.start:
        return "sum-not-reset"
    if visits and begins not in visits:
        return "shifted-rewards" if len(update.rewards) > 1 else "sum-overwritten"
    powers = (gamma**k for gamma in gammas for k in range(LONGEST_WINDOW))
    if not is_among(update.rewards[begins] / update.alpha, powers):
        return "unknown" if visits else "wrong-pair"
    if update.is_shortened or max(update.rewards) >= episode[-1]:
        return "reward-discount"
    return "sum-overwritten" if len(update.rewards) == 1 else "missing-reward"
