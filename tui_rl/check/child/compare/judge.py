"""Holds one run against the textbook, with every test that applies to it."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING, NamedTuple

from ..names import EXPECTATION, is_other_algorithm, role_of
from . import arithmetic, bootstraps, pairs, training
from .evidence import ALWAYS, LEAST_CHOICES, USUALLY, Departure, at_bootstrap
from .expectation import wrong_expectation
from .exploring import Exploring
from .reading import Reading
from .traces import wrong_returns, wrong_traces

if TYPE_CHECKING:
    from ..run.sources import Sources


class Judged(NamedTuple):
    reading: Reading
    departures: list[Departure]
    meant: set[str]  # what its names say that it should read
    epsilons: dict[int, float]  # by step


def is_learning(reading: Reading) -> bool:
    """Not a learning curve, whose entries are written in order, nor dynamic programming."""
    updates = reading.updates
    if not updates:
        return False
    if not reading.bootstrapping:
        places = [each.key[-1] for each in updates]
        in_order = sum(
            type(a) is int and type(b) is int and b - a == 1 for a, b in zip(places, places[1:])
        )
        return (in_order < 0.9 * (len(places) - 1) and reading.has_rewards) or any(
            each.has_product or each.is_shortened for each in updates
        )
    replaces = sum(not each.kept for each in reading.bootstrapping) > ALWAYS * len(
        reading.bootstrapping
    )
    return not (
        replaces
        and (
            reading.is_state_table
            or (not reading.ahead and any(len(each.reads) > 1 for each in updates))
        )
    )


def judge(reading: Reading, sources: Sources, stated_rule: str, is_alone: bool) -> Judged:
    """Unless `is_alone`, another table shares its steps, as another player's does."""
    meant = bootstraps.rules_meant(reading, stated_rule)
    found = [*training.wrong_table(reading), *training.wrong_episodes(reading, sources)]
    texts = " ".join(sources.texts.values()).lower()
    reading.has_two_players = any(
        word in texts for word in ("opponent", "negamax", "self_play", "self-play")
    )
    carried_over = [*arithmetic.carried_over(reading), *pairs.misdirected(reading)]
    several = sum(len(each.read_states) > 1 or each.is_unfollowed for each in reading.updates)
    is_other = any(map(is_other_algorithm, [reading.run.owner.name])) and not stated_rule
    if carried_over and not is_other:
        return Judged(reading, found + carried_over, meant, {})
    if is_monte_carlo(reading) and not meant:
        reading.reads = "return"
        return Judged(reading, found + list(wrong_returns(reading)), meant, {})
    if is_other or (
        several > USUALLY / 2 * len(reading.updates)
        and not all(each.alpha <= 0 for each in reading.updates)
    ):
        return Judged(
            reading,
            [*found, Departure("other-algorithm", reading.updates[0].write.where)],
            meant,
            {},
        )

    found += pairs.wrong_pairs(reading)
    found += bootstraps.wrong_reads(reading, meant)
    constants = {node.value for node in sources.nodes(ast.Constant) if type(node.value) is float}
    found += arithmetic.wrong_weights(reading, constants)
    found += bootstraps.wrong_states(reading)
    found += bootstraps.wrong_endings(reading)
    found += pairs.repeated_updates(reading)
    if is_alone:
        found += pairs.missing_updates(reading)
    elif (
        "double" in reading.run.owner.name.lower()
        and reading.bootstrapping
        and not reading.is_double
    ):
        found.append(at_bootstrap("double-same-table", reading.bootstrapping))
    exploring = Exploring(reading)
    if reading.reads == EXPECTATION:
        found += wrong_expectation(reading, exploring)
    if reading.has_traces:
        found += wrong_traces(reading, "watkins" in texts)
    found += arithmetic.wrong_settings(reading, _reassigned(sources))
    if is_alone and not reading.is_state_table:
        found += exploring.departures()
    found += training.nothing_learned(reading, exploring)
    if not reading.reads and not found:
        found.append(Departure("not-followed", reading.updates[0].write.where))
    _say_what_is_left(reading, exploring)
    return Judged(reading, found, meant, exploring.chances)


def is_monte_carlo(reading: Reading) -> bool:
    at_ends = [
        each
        for each in reading.updates
        if getattr(reading.moves.get(each.write.after - 1), "end", 0) == each.write.after
    ]
    return not reading.bootstrapping and len(at_ends) > ALWAYS * len(reading.updates)


def _reassigned(sources: Sources) -> set[str]:
    """The roles of attributes that are set outside a constructor."""
    constructors = [node for node in sources.nodes(ast.FunctionDef) if node.name == "__init__"]
    inside = {id(each) for node in constructors for each in ast.walk(node)}
    stores = [node for node in sources.nodes(ast.Attribute) if isinstance(node.ctx, ast.Store)]
    return {role_of(node.attr) for node in stores if id(node) not in inside}


def _say_what_is_left(reading: Reading, exploring: Exploring) -> None:
    shaped = [
        each for each in reading.direct if each.has_constant and reading.moves and each.alpha > 0
    ]
    for update in shaped:
        real = 0.0 if update.rewards else reading.moves[update.step].reward  # type: ignore[index]
        if reading.n == 1 and abs(update.constant / update.alpha - real) > 1e-3 * (1 + abs(real)):
            reading.notes.append(
                "It changes some rewards before it learns from them, which is taken as meant."
            )
            break
    if not reading.moves:
        reading.not_checked.append(
            "Its rewards and the ends of its episodes: no call of an environment's step was seen."
        )
    elif not any(reading.moves[each.step].terminated for each in reading.direct):  # type: ignore[index]
        reading.not_checked.append(
            "The end of an episode: none of those that were traced reached a terminal state."
        )
    if not reading.is_state_table and (
        not exploring.test or len(exploring.choices) < LEAST_CHOICES
    ):
        reading.not_checked.append(
            "How it explores: no test against ε was seen to decide between greedy "
            "and random actions."
        )
