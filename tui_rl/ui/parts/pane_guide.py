"""What the "what is this?" view says about each pane: a title and a note, by the pane's name."""

GUIDE = {
    "world": (
        "The world",
        "The agent ● seeks a way from S to the goal G. Arrows are its best moves, ◇ a tie, and the "
        "line follows them. Shading is the reward it expects. ░ is a cliff, ? a random move, ≈ a "
        "push, ✕ a fall. α is the step size, γ the discount, and ε the chance of exploring.",
    ),
    "states": (
        "The states",
        "These are the states that the agent can be in. The numbers and the shading are the "
        "reward that it expects from there on, as far as it has learned.",
    ),
    "values": (
        "Q-values",
        "A Q-value is the total reward expected after a move. The agent went from S to S′, "
        "where its next move has these chances.",
    ),
    "cell": (
        "One state",
        "These are the values of each move from the cursor's state, or else from the agent's.",
    ),
    "chart": (
        "Progress",
        "The bars show how each episode went, from the first on the left. ✕ marks falls.",
    ),
    "update": (
        "The update: what this step taught",
        "The agent moves its old value a fraction α (the step size) towards a target: the reward "
        "R plus γ (the discount) times the next state's value. Three targets are shown to compare "
        "the algorithms. This agent uses only ▸, and δ is its distance from the old value. A′ is "
        "the next move, π is each move's chance, and Σ adds over the moves.",
    ),
    "history": (
        "A value's history",
        "These are the updates of one value, up to now. Press Enter to go to the step that made "
        "the chosen one.",
    ),
    "lanes": (
        "The lanes",
        "Each agent learns in its own copy of the world, with the same seed. Arrows are its best "
        "moves, the thick line is where they lead, and the bars show how its episodes went. "
        "◇ is a tie, and the olive trail is where it has just been. The target is the number that "
        "its last update moved a value towards. ▸ marks the lane that your keys change.",
    ),
    "race chart": (
        "Learning curves",
        "Each line shows how one agent's episodes went, smoothed over several episodes.",
    ),
    "standings": ("The leader", "This says who has done best so far, over all finished episodes."),
    "leaderboard": (
        "The leaderboard",
        "The left half ranks the agents while they learn, random moves included. The right half "
        "shows what each would earn with only its best moves, discounted by γ. An agent whose "
        "best moves loop has no number there. ★ marks the leader of each half.",
    ),
    "result": (
        "The result",
        "This says how the race ended, and how often it ends that way with other random numbers.",
    ),
    "study chart": (
        "The average of many runs",
        "Each line is one agent's mean over many runs with different luck. The settings are "
        "along the top: α is the step size, γ the discount and ε the chance of a random move. "
        "↓ marks a line that leaves the chart.",
    ),
    "study table": (
        "The same runs in numbers",
        "The left half is the reward per episode, ± its standard error. The right half shows "
        "how the best moves alone do at the end.",
    ),
    "lesson": (
        "The lesson",
        "The panes above are a real run. Press PageDown for the next page, or x to explore.",
    ),
    "editor": (
        "The editor",
        "The left map shows the best routes, and the right map the best for an agent that "
        "sometimes moves at random. Both are exact, and follow your changes. Move the cursor [ ] "
        "with the arrow keys, and type . S G C # or H to paint floor, a start, a goal, a cliff, "
        "a wall or a hole.",
    ),
    "drive": (
        "Your episodes",
        "The reward of your last move, their sum so far, and the sums of the episodes that ended.",
    ),
    "homework": (
        "Your homework",
        "Choose a question with the arrow keys, and press Enter. Answers are saved at once.",
    ),
    "lessons": (
        "The lessons",
        "Choose a lesson with the arrow keys, and press Enter. Your place in each is remembered.",
    ),
}

# For a lesson's page that hides α, γ, ε and δ, because it has not introduced them yet.
GUIDE_WITHOUT_SYMBOLS = GUIDE | {
    "world": (
        "The world",
        "The agent ● seeks a way from the start S to the goal G. ░ is a cliff, and ? marks a "
        "random move. Any arrows are the moves that it thinks are best, and ◇ is a tie.",
    ),
    "values": (
        "Q-values",
        "A Q-value is the total reward that the agent expects after a move. Each row is one move.",
    ),
    "update": (
        "The update: what this step taught",
        "The agent moves its old value a part of the way towards a target. The target is the "
        "reward plus the discounted value of what comes next.",
    ),
    "leaderboard": (
        "The leaderboard",
        "The left half ranks the agents while they learn, random moves included. The right half "
        "shows what each would earn with only its best moves. ★ marks the leader of each half.",
    ),
    "study chart": (
        "The average of many runs",
        "Each line is one agent's mean over many runs with different luck. ↓ marks a line that "
        "leaves the chart.",
    ),
}
