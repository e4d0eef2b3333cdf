"""Each kind of mistake, and its likely cause. They say what is wrong, not what to write."""

MILD = ("resampled-action",)

CAUSES = {
    # Which value is updated.
    "reset-as-state": "The value that reset() returns is used as the state. It only says which "
    "start was drawn (0 or 1), so each episode begins from the wrong row of the table.",
    "stale-start": "The state is not read again after reset(), so an episode's first update lands "
    "on the cell where the last episode ended.",
    "state-not-advanced": "The state never moves on to S′, so every update lands on the start.",
    "updates-next-state": "The update lands on S′. The state was probably read after the step.",
    "wrong-action-updated": "The update lands on another action than the one that was taken. An "
    "action was probably drawn afresh, or overwritten, before the update.",
    "updated-twice": "One step's pair is updated twice. In n-step SARSA that is usually the oldest "
    "pair, once in the loop and again when the episode ends.",
    "updates-newest-pair": "The update lands on the pair that was just taken. The n rewards "
    "followed the oldest pair in the window.",
    "wrong-pair": "The update lands on a state and action that this step did not use.",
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
    "too-few-episodes": "Training stops before the episodes that were asked for.",
    # The bootstrap.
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
    "wrong-bootstrap-state": "The target reads the wrong state, or the wrong step's pair.",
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
    # The arithmetic.
    "wrong-operator": "The update's arithmetic has a wrong sign, operator or bracket, here or "
    "where the target is put together.",
    "wrong-setting": "The updates do not use the α, γ or n that the agent was given. Look for a "
    "fixed number in its place, or for two settings that are swapped.",
    "integer-table": "The table holds integers, so every update is cut to a whole number and small "
    "ones vanish.",
    "shared-rows": "Every state's row of the table is one and the same object, so each update "
    "changes them all. Repeating a list copies its references, not its contents.",
    "unknown": "This update is not the textbook's, and it matches no mistake that is known here.",
    # The policy.
    "explores-by-value": "Exploring picks among tied actions unevenly: it always gives the first. "
    "A Q-value is probably drawn and its index looked up, instead of drawing an action.",
    "explores-some-actions": "Exploring never picks one of the actions. Check its range.",
    "never-explores": "The agent never explores, although its ε is above 0.",
    "exploration-rate": "The agent explores far more, or far less, often than its ε says.",
    "not-greedy": "Most of the actions taken are not the best ones in the agent's own table.",
}
