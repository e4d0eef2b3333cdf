"""Holds one run against the textbook, with every test that applies to it."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from ..names import EXPECTATION, is_other_algorithm
from . import bootstraps, coverage, pairs, rules, sums, training
from .arithmetic import Arithmetic
from .choices import Policy
from .evidence import (
    ALWAYS,
    LEAST_CHOICES,
    NEARLY_ALWAYS,
    OFTEN,
    Departure,
    at_bootstrap,
    share_of,
)
from .expectation import wrong_expectation
from .exploring import wrong_exploring
from .reading import RETURN, Reading
from .settings import wrong_settings
from .traces import wrong_traces

if TYPE_CHECKING:
    from .program import Program
    from .updates import Update

REWARD_ROUNDING = 1e-3  # a reward that is worked back from an update is less exact than α is


class Judged(NamedTuple):
    reading: Reading
    departures: list[Departure]
    meant: set[str]  # what its names say that it should read
    epsilons: dict[int, float]  # by step


def is_learning(reading: Reading) -> bool:
    """A learning curve is no learning, and nor is dynamic programming."""
    updates = reading.updates
    if not reading.bootstrapping:
        is_curve = _is_written_in_order(updates)
        is_garbled = any(update.has_product or update.is_shortened for update in updates)
        return (reading.has_rewards and not is_curve) or is_garbled
    replaces = share_of(not update.kept for update in reading.bootstrapping) > ALWAYS
    sums_outcomes = not reading.ahead and any(len(update.reads) > 1 for update in updates)
    return not (replaces and (reading.is_state_table or sums_outcomes))


def _is_written_in_order(updates: list[Update]) -> bool:
    places = [update.key[-1] for update in updates]
    following = zip(places, places[1:])
    in_order = (type(place) is int and place + 1 == later for place, later in following)
    return share_of(in_order) >= NEARLY_ALWAYS


def judge(reading: Reading, program: Program, stated_rule: str, is_alone: bool) -> Judged:
    """Unless `is_alone`, another table shares its steps, as another player's does."""
    name, updates = reading.run.owner.name, reading.updates
    meant = rules.rules_meant(reading, stated_rule)
    found = list(training.wrong_training(reading, program.sources))
    judged = Judged(reading, found, meant, {})
    is_named_other = is_other_algorithm(name) and not stated_rule
    garbled = [*sums.carried_over(reading), *pairs.misdirected(reading)]
    is_unknown = (
        share_of(len(update.rows_read) > 1 or update.is_unfollowed for update in updates) > OFTEN
    )
    if garbled and not is_named_other:
        found += garbled
    elif _is_monte_carlo(reading) and not meant:
        reading.reads = RETURN
        found += sums.wrong_returns(reading)
    elif is_named_other or (is_unknown and any(update.alpha > 0 for update in updates)):
        found.append(Departure("other-algorithm", updates[0].write.where))
    else:
        _judge_td(judged, program, is_alone)
    return judged


def _judge_td(judged: Judged, program: Program, is_alone: bool) -> None:
    reading, found = judged.reading, judged.departures
    found += pairs.wrong_pairs(reading)
    found += rules.wrong_rule(reading, judged.meant)
    found += Arithmetic(reading, program).departures()
    found += bootstraps.wrong_states(reading)
    found += bootstraps.wrong_endings(reading)
    found += coverage.repeated_updates(reading)
    is_named_double = "double" in reading.run.owner.name.lower()
    if is_alone:
        found += coverage.missing_updates(reading)
    elif is_named_double and reading.bootstrapping and not reading.is_double:
        found.append(at_bootstrap("double-same-table", reading.bootstrapping))
    policy = Policy(reading)
    judged.epsilons.update(policy.chances)
    if reading.reads == EXPECTATION:
        found += wrong_expectation(reading, policy)
    if reading.has_traces:
        found += wrong_traces(reading, program.mentions_watkins)
    found += wrong_settings(reading, program.reassigned)
    if is_alone:
        found += wrong_exploring(reading, policy)
    found += training.diverging_values(reading)
    found += training.nothing_learned(reading, policy)
    if not found:
        reading.notes += training.lucky_start(reading, policy)
    if not reading.reads and not found:
        found.append(Departure("not-followed", reading.updates[0].write.where))
    _say_what_is_left(reading, policy)


def _is_monte_carlo(reading: Reading) -> bool:
    ends = {move.end for move in reading.moves.values()}
    waits = share_of(update.write.after in ends for update in reading.updates) > ALWAYS
    return waits and not reading.bootstrapping


def _say_what_is_left(reading: Reading, policy: Policy) -> None:
    moves, left = reading.moves, reading.not_checked
    if moves and reading.n == 1 and any(_is_shaped(reading, update) for update in reading.direct):
        reading.notes.append("It changes some rewards before it learns, which is taken as meant.")
    if reading.has_stacked_tables:
        left.append("Which rule it follows: its array seems to hold two tables.")
    if not moves:
        left.append("Its rewards and the ends of its episodes: no environment's step was seen.")
    elif not any(move.terminated and move.step.is_traced for move in moves.values()):
        left.append("The end of an episode: no step that was followed reached a terminal state.")
    if not reading.is_state_table and (not policy.test or len(policy.choices) < LEAST_CHOICES):
        left.append("How it explores: no test against ε was seen to decide when it is greedy.")


def _is_shaped(reading: Reading, update: Update) -> bool:
    if not update.has_constant or update.alpha <= 0:
        return False
    expected = 0.0 if update.rewards else reading.moves[update.step].reward
    return abs(update.constant / update.alpha - expected) > REWARD_ROUNDING * (1 + abs(expected))
