"""A step in words: what happened, and why the targets agree or differ."""

import math

import numpy as np

from tui_rl.runs.moment import StepRecord
from tui_rl.td.inspection import greedy_actions
from tui_rl.td.log import PLANNING, UpdateRow
from tui_rl.td.settings import NO_SOFTMAX
from tui_rl.text import fixed, plural, short
from tui_rl.world.grid import GridWorld
from tui_rl.world.model import World

OUTDATED = "greedy when chosen"
_CHOOSES = {
    "greedy": "takes its best move",
    OUTDATED: "takes its planned move",
    "exploring": "explores with",
    "your move": "takes your move",
}
# The wordings of one explanation, with the longest first. The last one fits in 76 columns.
Wordings = tuple[str, ...]


def how_chosen(record: StepRecord, ahead: bool = False) -> str:
    """How the action A was chosen, or with `ahead`, the next action A′."""
    row = record.row
    is_forced = record.next_forced if ahead else record.forced
    has_explored = row.next_explored if ahead else row.explored
    if is_forced:
        return "your move"
    if has_explored:
        return "exploring"
    # An algorithm that chooses ahead chose A before the last update, which may have lowered it.
    return "greedy" if ahead or row.action in greedy_actions(record.values) else OUTDATED


def what_happened(world: World, record: StepRecord) -> Wordings:
    row = record.row
    here, outcome = world.label(row.state), _outcome(world, record)
    reward = short(row.reward)
    if len(record.values) == 1:
        told = brief = f"From {here} the agent {outcome}. The reward is {reward}."
    else:
        sign, how = world.action_signs(row.state)[row.action], how_chosen(record)
        is_tie = how == "greedy" and len(greedy_actions(record.values)) > 1
        chooses = "breaks a tie with" if is_tie else _CHOOSES[how]
        told = f"At {here} the agent {chooses} {sign} and {outcome}. The reward is {reward}."
        brief = f"At {here} it {chooses} {sign} and {outcome}. Reward: {reward}."
    shortest = f"It {outcome}. The reward is {reward}."
    if row.truncated:
        endings = ("The episode is cut off at the step limit.", "The episode is cut off.")
        cut_off = [f"{start} {end}" for start in (told, brief, shortest) for end in endings]
        return *cut_off, shortest
    if row.terminated or len(record.next_values) == 1:
        return told, brief, shortest
    sign = world.action_signs(row.next_state)[row.next_action]
    verb = "is" if record.agent.algorithm.chooses_ahead else "would be"
    ahead = f"The next move, A′, {verb} {sign} ({how_chosen(record, ahead=True)})."
    return f"{told} {ahead}", f"{told} Next {verb} {sign}.", told, brief, shortest


def _outcome(world: World, record: StepRecord) -> str:
    """The end of a sentence about the agent."""
    row = record.row
    there = world.label(row.next_state)
    pushed = ""
    if row.gust:
        pushed = "is blown"
    elif row.slipped:
        pushed = "slips"
    if row.fell:
        where = "into a hole" if row.terminated else f"off the cliff, back to {there}"
        return f"{pushed or 'falls'} {where}"
    if row.terminated and isinstance(world, GridWorld):
        return f"{pushed} to the goal" if pushed else "reaches the goal"
    if row.terminated:
        return f"ends at {there}"
    if row.next_state == row.state:
        if row.gust:
            return "stays put in the wind"
        return "slips, staying put" if row.slipped else "stays put"
    return f"{pushed} to {there}" if pushed else f"reaches {there}"


def why_targets_differ(world: World, record: StepRecord) -> Wordings:
    row = record.row
    if row.terminated:
        which = "the" if world.action_count == 1 else "every"
        return (f"The episode is over, so {which} target is just the reward.",)
    if record.agent.settings.gamma == 0:
        return ("With γ = 0 the future counts for nothing: every target is the reward.",)
    if world.action_count == 1:
        return ("The target is one real reward, plus the estimate of the next state.",)
    if len(record.next_values) == 1:
        return ("The next state has only one action, so all three targets are the same.",)
    best = greedy_actions(record.next_values)
    if len(best) == len(record.next_values):
        return ("Every move from the next state has the same value, so the targets agree.",)
    if row.next_action not in best:
        table, outcomes = world.transitions, np.s_[:, row.next_state, row.next_action]
        if (table.restarts[outcomes] & (table.chance[outcomes] > 0)).any():
            return (
                "The next move risks the cliff. SARSA counts all of that move's value, "
                "Expected SARSA part of it, Q-learning none.",
                "The next move risks the cliff. SARSA counts all of that, Expected SARSA part, "
                "Q-learning none.",
                "The next move risks the cliff. SARSA counts that, and Q-learning does not.",
            )
        return (
            "The next move is not the best one. SARSA uses its value anyway, and Q-learning uses "
            "the best.",
            "The next move is not the best. SARSA uses it, and Q-learning uses the best.",
        )
    if row.epsilon == 0 and record.agent.settings.temperature == NO_SOFTMAX:
        return ("With ε = 0 the policy is greedy, so all three targets use the best value.",)
    cost = row.max_target - row.expected_target
    is_hidden_by_rounding = cost < 0.5 * 10**-world.decimals
    amount = f"{cost:.1g}" if is_hidden_by_rounding else fixed(cost, world.decimals)
    lower = f"Expected SARSA's target is {amount} lower, because it allows for exploring."
    return f"The next move is the best one, so SARSA and Q-learning agree. {lower}", lower


def why_waiting(world: World, record: StepRecord) -> Wordings:
    """Explains the updates, or the lack of any, of an algorithm that keeps a window of steps."""
    row, made, seen = record.row, len(record.updates), len(record.window)
    noun = entry_noun(world)
    if "n" not in record.agent.used:
        if not made:
            return (
                "It learns only from whole returns, so every step waits for the episode's end.",
            )
        visits = f"{plural(made, 'first visit')} in {plural(seen, 'step')}"
        return (f"It updates {visits}, newest first, from rewards alone.",)
    waiting, n = plural(made, f"waiting {noun}"), record.agent.settings.n
    if row.terminated:
        return (f"The episode is over: it updates {waiting}, oldest first.",)
    if row.truncated:
        return (f"The episode is cut off. It updates {waiting}, estimating the rest.",)
    if n == math.inf:
        return (f"With n = ∞ this is Monte Carlo: every {noun} waits for the episode to end.",)
    if not made:
        return (
            f"No update yet: the oldest {noun} has {seen:,} of the {int(n):,} rewards it needs.",
        )
    return (f"The oldest {noun} gets {plural(seen, 'real reward')}, then an estimate of the rest.",)


def why_traced(world: World, record: StepRecord) -> Wordings:
    noun = entry_noun(world)
    if record.row.traces_cut:
        return ("The next move is not greedy, so all the traces are cut after this update.",)
    if record.row.terminated or record.row.truncated:
        return (f"Each {noun} moves by α × δ × its trace z. The next episode has no traces.",)
    return (f"Each {noun} moves by α × δ × its trace z. Then every trace fades by γλ.",)


def holds_a_fall(world: World, record: StepRecord, update: UpdateRow) -> bool:
    """Is one of the rewards in that update's target the reward for a fall?"""
    if update.kind == PLANNING:
        states, actions, rewards = [update.state], [update.action], [update.rewards]
    elif record.row.fell or not len(record.window):
        return record.row.fell
    else:
        steps = record.window[-update.reward_count :]
        states, actions, rewards = (steps[name].tolist() for name in ("state", "action", "reward"))
    # A remembered step does not say that it fell, but only a fall may have had its reward.
    table, outcomes = world.transitions, np.s_[:, states, actions]
    has_that_reward = (table.reward[outcomes] == rewards) & (table.chance[outcomes] > 0)
    falls = table.falls[outcomes]
    may_have_fallen = (has_that_reward & falls).any(axis=0)
    may_have_stayed_up = (has_that_reward & ~falls).any(axis=0)
    return bool((may_have_fallen & ~may_have_stayed_up).any())


def entry_noun(world: World) -> str:
    """The word for what has a value in this world."""
    return "state" if world.action_count == 1 else "pair"
