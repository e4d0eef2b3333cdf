"""Each kind of mistake, and its likely cause. They say what is wrong, not what update to write."""

from ..compare.training import BREAK_TIES

MILD = ("resampled-action", "truncation-as-termination")

CAUSES = {
    # Which value is updated.
    "reset-as-state": "The value that reset() returns is used as the state. It only says which "
    "start was drawn (0 or 1), so each episode begins from the wrong row of the table.",
    "stale-start": "The state is not read again after reset(), so an episode's first update lands "
    "on the cell where the last episode ended.",
    "state-not-advanced": "The state never moves on to S′, so every update lands on the start.",
    "action-not-advanced": "The action never moves on to A′, so an episode repeats its first one.",
    "updates-next-state": "The update lands on S′. The state was probably read after the step.",
    "wrong-action-updated": "The update lands on another action than the one that was taken. An "
    "action was probably drawn afresh, or overwritten, before the update.",
    "updated-twice": "One step's pair is updated twice. In n-step SARSA that is usually the oldest "
    "pair, once in the loop and again when the episode ends.",
    "updates-newest-pair": "The update lands on the pair that was just taken. The n rewards "
    "followed the oldest pair in the window.",
    "wrong-pair": "The update lands on a state and action that this step did not use.",
    "planned-reward": "A planning update uses the reward of another step. It needs the one that "
    "the model holds for its own state and action.",
    # Updates that never come.
    "skips-goal-update": "The step into the goal is never learned from: the loop ends before its "
    "update. That is the one step whose target is certain.",
    "no-flush": "Pairs that are still waiting when the episode ends are never updated, so the "
    "steps nearest the goal are never learned from.",
    "short-episodes": "An episode shorter than n updates nothing. Its pairs should all be updated "
    "when it ends.",
    "missing-update": "This step was never learned from.",
    "one-episode": "Training stops after one episode. Look for a return inside the episode loop, "
    "or an environment or agent that is not carried from one episode to the next.",
    "steps-for-episodes": "The number of episodes is used as a number of steps, so training stops "
    "almost at once.",
    "table-reset": "The table is made afresh between episodes, so all that was learned is lost. "
    "It should be made once for a whole run.",
    "no-reset": "The environment is stepped after its episode has ended. It needs a reset() before "
    "each episode.",
    # The bootstrap.
    "double-same-table": "One table both chooses the action at S′ and values it. In Double "
    "Q-learning the table that is updated chooses, and the other one gives the value.",
    "resampled-action": "The target reads one sampled A′, and then another action is drawn and "
    "taken. The target is the same on average, but SARSA takes the action that it read.",
    "max-target": "The target reads the best value at S′. That is Q-learning's rule.",
    "sarsa-target": "The target reads the action taken next. That is SARSA's rule.",
    "expected-target": "The target averages over the policy. That is Expected SARSA's rule.",
    "sampled-target": "The target reads the value of a single sampled action at S′.",
    "argmax-for-max": "The target uses the index of the best action where its value belongs.",
    "min-for-max": "The target reads the worst value at S′ instead of the best.",
    "same-action": "The target reads S′ with an action already taken, instead of the next one.",
    "wrong-bootstrap-action": "The target reads S′ with an action that is not the one taken next, "
    "and that the policy did not choose there.",
    "wrong-bootstrap-state": "The target reads another state than the one that its step, or its "
    "last step, led to.",
    "no-bootstrap": "The target leaves out the value of S′ where it should read it. Look at the "
    "test that decides whether to bootstrap.",
    "terminal-bootstrap": "The target reads a value at the terminal state. Nothing follows the "
    "end of an episode, and that row of the table is not 0.",
    "truncation-as-termination": "An episode that is only cut off is treated as if it had ended. "
    "S′ still has a future, so the target should still read it.",
    # Expected SARSA's weights.
    "greedy-from-wrong-state": "The greedy action in the expectation is chosen at S, but its "
    "weight is applied to the values at S′.",
    "tied-maxima": "Every action that ties for the best gets the whole 1 - ε, so the weights add "
    "up to more than 1.",
    "sampled-greedy": "The weight 1 - ε goes to a sampled action, which is sometimes an exploring "
    "one, instead of to the greedy action.",
    "epsilon-each": "Each action is weighted ε. They should share ε between them.",
    "weights": "The weights in the expectation are not the policy's probabilities.",
    "policy-mismatch": "The expectation and the policy spread ε differently: one over all the "
    "actions, the other over the non-greedy ones only. Either is right if both use it.",
    # n-step's sum.
    "extra-reward": "The sum holds n + 1 rewards: one is counted twice, or comes too late.",
    "missing-reward": "The sum is one reward short.",
    "shifted-rewards": "The sum takes the wrong rewards: they, or the point where the episode "
    "ends, are off by one step.",
    "reward-discount": "The rewards in the sum are discounted by the wrong powers of γ.",
    "gamma-power": "The bootstrap is discounted by the wrong power of γ. It lies n steps ahead.",
    "sum-overwritten": "Only the last reward is in the sum. Each replaces the total instead of "
    "being added to it.",
    "repeated-bootstrap": "The bootstrap is added once for each reward. It belongs after the sum, "
    "once.",
    "stale-rewards": "The sum takes the first episode's rewards. Their list is not emptied when an "
    "episode begins.",
    "sum-not-reset": "The target still holds the previous update's. The sum is not set back to 0 "
    "before it is added up again.",
    "window-not-cleared": "Pairs that were waiting when an episode ended are kept, and get the "
    "next episode's rewards. Nothing that follows the end belongs to them.",
    "window-length": "The update looks one step more, or one fewer, than n ahead.",
    "last-visit": "A pair that comes up several times in an episode learns from its last visit "
    "only. Going backwards, the first time that it is met is its last visit.",
    # Traces.
    "trace-decay": "The traces do not fade by γλ with each step.",
    "traces-not-cleared": "The traces are kept from one episode to the next, so pairs get credit "
    "for rewards that did not follow them. They should start each episode at 0.",
    "traces-not-cut": "The traces are kept after an exploring action. Watkins's Q(λ) sets them to "
    "0 there, since what follows is no longer the greedy policy's doing.",
    # The arithmetic.
    "diverges": "The values grow without bound. With γ = 1, every episode must end; and α, or α "
    "times an accumulating trace, must not be above 1.",
    "wrong-operator": "The update's arithmetic has a wrong sign, operator or bracket, here or "
    "where the target is put together.",
    "wrong-setting": "The updates do not use the α, γ or n that the agent was given. Look for a "
    "fixed number in its place, or for two settings that are swapped.",
    "integer-table": "The table holds integers, so every update is cut to a whole number and small "
    "ones vanish.",
    "shared-rows": "Every state's row of the table is one and the same object, so each update "
    "changes them all. Repeating a list copies its references, not its contents.",
    # The policy.
    "explores-by-value": "Exploring picks among tied actions unevenly: it always gives the first. "
    "A Q-value is probably drawn and its index looked up, instead of drawing an action.",
    "explores-some-actions": "Exploring never picks one of the actions. Check its range.",
    "never-explores": "The agent never explores, although its ε is above 0.",
    "exploration-rate": "The agent explores far more, or far less, often than its ε says. Look at "
    "which way round the test against ε is.",
    "not-greedy": "When it does not explore, it often fails to take the best action in its own "
    "table. Look for the wrong row, a min, or a search for the best that starts at 0.",
    "no-reward": "Its updates are right, but it stops exploring before it has seen any reward, so "
    f"it has nothing to learn from. {BREAK_TIES}",
}

# These give `unchecked`, and say what to do next.
LIMITS = {
    "no-reward-yet": "Its updates are right, but it saw no reward while it was checked, so it "
    f"learned nothing. {BREAK_TIES} If it does that already, train for more episodes.",
    "other-algorithm": "Its target is none of those that are known here, so it is not judged.",
    "not-followed": "Its target passes through code that cannot be followed, such as a compiled "
    "library. Work it out with plain arithmetic to have it checked.",
    "unknown": "Its target is not a return that is known here, so it is not judged.",
    "loop-not-checked": "Its update is right when a loop of ours calls it, but its own loop was "
    "not seen. Check the file that trains it, or name the function with --run.",
    "check-failed": "The check itself failed while it judged this. That is no fault of this code.",
    "too-little-seen": "It trains for too few updates or episodes to judge. Let it run for longer.",
}

# A mistake of the first kind makes those after it show too. They are reported under it.
_MISPLACED = (
    "wrong-pair wrong-action-updated updates-next-state stale-start wrong-bootstrap-state "
    "wrong-bootstrap-action same-action resampled-action sampled-target missing-update no-flush "
    "skips-goal-update terminal-bootstrap no-bootstrap updated-twice not-greedy never-explores "
    "missing-reward shifted-rewards reward-discount window-length wrong-setting window-not-cleared"
)
_POLICY = "not-greedy never-explores explores-by-value explores-some-actions exploration-rate"
LEADS_TO = {
    "shared-rows": f"{_POLICY} terminal-bootstrap",
    "integer-table": _POLICY,
    "no-reset": f"{_MISPLACED} state-not-advanced",
    "steps-for-episodes": "no-reset table-reset one-episode",
    "wrong-operator": f"wrong-setting terminal-bootstrap no-bootstrap weights {_POLICY}",
    "state-not-advanced": f"{_MISPLACED} {_POLICY}",
    "action-not-advanced": f"{_POLICY} no-reward no-reward-yet",
    "updates-newest-pair": _MISPLACED,
    "updates-next-state": f"{_MISPLACED} state-not-advanced",
    "sum-overwritten": _MISPLACED,
    "shifted-rewards": _MISPLACED,
    "extra-reward": f"{_MISPLACED} gamma-power",
    "missing-reward": f"{_MISPLACED} gamma-power",
    "planned-reward": f"{_MISPLACED} {_POLICY}",
    "wrong-pair": _MISPLACED,
    "wrong-action-updated": f"resampled-action same-action sampled-target {_POLICY}",
    "wrong-bootstrap-state": "terminal-bootstrap wrong-bootstrap-action resampled-action "
    "not-greedy",
    "argmax-for-max": "terminal-bootstrap",
    "no-bootstrap": "missing-reward truncation-as-termination",
    "reward-discount": "gamma-power wrong-setting",
    "no-flush": "short-episodes skips-goal-update",
    "window-not-cleared": "no-flush",
}
ALWAYS_CONSEQUENCES = ("diverges", "no-reward", "no-reward-yet")
