"""Replays of programs in all kinds of world, in the debugger and in a race."""

import json
import random
from collections import defaultdict

import gymnasium
import pytest

from tests.support.app import User, in_app
from tests.support.runs import moment_at, read_log
from tui_rl.check.recording import Recording
from tui_rl.runs.clocks import BY_EPISODE
from tui_rl.runs.session import Session
from tui_rl.runs.simulation import Simulation
from tui_rl.ui.screens.race import RaceScreen
from tui_rl.ui.screens.watch import WatchScreen

ALPHA, GAMMA, LAMBDA = 0.5, 0.9, 0.8


def gym(name, **options):
    env = gymnasium.make(name, **options).unwrapped
    env.reset(seed=0)
    states, actions = list(range(env.observation_space.n)), list(range(env.action_space.n))
    return states, actions, lambda: int(env.reset()[0]), lambda _, action: env.step(action)[:3]


def maze():
    """(x, y), with y upwards. It has a wall at (2,2), a pit at (4,2) and a goal at (4,3)."""
    moves = {"left": (-1, 0), "up": (0, 1), "right": (1, 0), "down": (0, -1)}
    states = [(x, y) for x in range(1, 5) for y in range(1, 4) if (x, y) != (2, 2)]

    def step(state, action):
        ahead = (state[0] + moves[action][0], state[1] + moves[action][1])
        ahead = ahead if ahead in states else state
        return ahead, {(4, 3): 10, (4, 2): -10}.get(ahead, -1), ahead in ((4, 3), (4, 2))

    return states, list(moves), lambda: (1, 1), step


def rooms(actions):
    states = ["[b]hall", "kitchen", "study", "garden"]

    def step(state, action):
        move = {"on": 1, "back": -1}.get(action) or random.choice((-1, 1))
        ahead = states[max(0, states.index(state) + move)]
        return ahead, float(ahead == "garden"), ahead == "garden"

    return states, actions, lambda: states[0], step


def replay(world, hint="", algorithm="q-learning", rows=None, episodes=30):
    random.seed(0)
    states, actions, reset, step = world
    tables = [defaultdict(float) for _ in range(2 if "double" in algorithm else 1)]
    steps, writes, model, choices = [], [], {}, range(len(actions))

    def learn(s, a, reward, ahead, ended, traces=None):
        q = random.choice(tables)
        error = reward + (0 if ended else GAMMA * max(q[ahead, b] for b in choices)) - q[s, a]
        for pair, trace in (traces or {(s, a): 1}).items():
            old, q[pair] = q[pair], q[pair] + ALPHA * error * trace
            reading = [1, "nothing", None, None] if ended else [1, "max", ahead, None]
            writes.append([len(steps), *pair, old, q[pair], ALPHA, GAMMA, epsilon, *reading])

    for episode in range(episodes):
        s, epsilon, traces, begun = states.index(reset()), max(0.25, 0.9**episode), {}, len(steps)
        for count in range(60):
            a = max(choices, key=lambda b: (tables[0][s, b], random.random()))
            a = random.choice(choices) if random.random() < epsilon else a
            label, reward, ended = step(states[s], actions[a])
            model[s, a] = outcome = float(reward), states.index(label), bool(ended)
            steps.append([s, a, *outcome, count == 0])
            traces = {pair: z * GAMMA * LAMBDA for pair, z in traces.items()} | {(s, a): 1}
            if algorithm != "monte-carlo":
                learn(s, a, *outcome, traces if algorithm == "q-lambda" else None)
            for pair in random.choices(list(model), k=3 if algorithm == "dyna-q" else 0):
                learn(*pair, *model[pair])
            s = outcome[1]
            if ended:
                break
        total, q = 0, tables[0]
        for count, (s, a, reward, *_) in enumerate(steps[begun:][::-1], 1):
            if algorithm == "monte-carlo":
                total = reward + GAMMA * total
                old, q[s, a] = q[s, a], q[s, a] + ALPHA * (total - q[s, a])
                reading = [count, "nothing", None, None]
                writes.append([len(steps), s, a, old, q[s, a], ALPHA, GAMMA, None, *reading])
    played = {"world": hint, "map": rows, "states": states, "actions": actions, "n": 1, "note": ""}
    played |= {"table": [[0] * len(actions)] * len(states), "steps": steps, "writes": writes}
    played |= {"algorithm": algorithm, "remarks": [], "settings": {"lambda": LAMBDA}}
    return json.loads(json.dumps(played))


LAKE, POND = "gym:FrozenLake-v1", ["SFF", "FHG"]
CASES = {
    "lake": lambda: replay(gym("FrozenLake-v1"), LAKE),
    "taxi": lambda: replay(gym("Taxi-v4"), "gym:Taxi-v3", episodes=5),
    "tuples": lambda: replay(maze()),
    "strings": lambda: replay(rooms(["on", "back"])),
    "values": lambda: replay(rooms(["walk"]), algorithm="sarsa"),
    "planning": lambda: replay(maze(), algorithm="dyna-q"),
    "traces": lambda: replay(maze(), algorithm="q-lambda"),
    "double": lambda: replay(maze(), algorithm="double-q-learning"),
    "returns": lambda: replay(maze(), algorithm="monte-carlo"),
    "no writes": lambda: replay(maze()) | {"writes": []},
}


@pytest.mark.parametrize(
    ("options", "rows", "height", "slips"),
    [
        ({}, None, 4, True),
        ({"is_slippery": False}, None, 4, False),
        ({"map_name": "8x8"}, None, 8, True),
        ({"desc": POND, "is_slippery": False}, POND, 2, False),
    ],
)
def test_the_lake_that_fits_is_chosen(options, rows, height, slips):
    world = Recording("", replay(gym("FrozenLake-v1", **options), LAKE, rows=rows)).world
    assert (world.is_estimated, world.height, world.slip > 0) == (False, height, slips)


def test_a_hint_is_believed_only_if_the_steps_fit():
    assert Recording("", CASES["taxi"]()).world.view == "taxi"
    assert Recording("", replay(gym("CliffWalking-v1"), "gym:CliffWalking-v0")).world.view == "grid"
    assert Recording("", replay(gym("FrozenLake-v1", desc=POND), LAKE)).world.is_estimated


def test_coordinates_are_drawn_the_way_that_the_actions_say():
    played = CASES["tuples"]()
    theirs = Recording("", played)
    assert theirs.world.rows == ("...G", ".#.H", "S...") and theirs.world.label(3) == "(4,3)"
    q, world = moment_at(theirs, theirs.length).q, theirs.world
    shown = {
        (world.label(state), name): q[state, action]
        for state in range(12)
        for action, name in enumerate(world.action_names(state))
    }
    final = {
        ("({},{})".format(*played["states"][state]), played["actions"][action]): new
        for _, state, action, _, new, *_ in played["writes"]
    }
    assert final.items() <= shown.items()


def test_the_rival_has_their_settings():
    rival = Recording("", CASES["planning"]()).rival()
    assert (rival.alpha, rival.planning, rival.epsilon, rival.epsilon_min) == (ALPHA, 3, 1, 0.25)
    assert rival.epsilon_decay == pytest.approx(0.9, abs=0.01)


def test_traces_are_worked_back_from_the_writes():
    updates = moment_at(Recording("", CASES["traces"]()), 2).record.updates
    assert updates["eligibility"].tolist() == pytest.approx([1, GAMMA * LAMBDA])


@pytest.mark.parametrize("case", CASES)
@in_app
async def test_in_the_debugger_and_in_a_race(case):
    theirs = Recording("mine", CASES[case]())
    is_estimated = case not in ("lake", "taxi")
    async with User(WatchScreen(Session([theirs], 0, theirs.episodes))) as user:
        text = await user.press(".", ".")
        assert ("made 3 updates" in text) == (case == "planning")
        await user.press("e", "p", "m", "V", "i", *"......", "i", "end", ",", "y", "f", "y")
        assert ("no exact values" in await user.press("o")) == is_estimated
    lanes = [theirs, Simulation(theirs.world, theirs.rival(), 0)]
    async with User(RaceScreen(Session(lanes, 0, theirs.episodes, BY_EPISODE))) as user:
        assert ("Greedy, estimated" in await user.press("end")) == is_estimated
        assert not is_estimated or "best possible" not in await user.press(";")
        assert user.screen.session.moments[0].step == theirs.length


def test_a_recording_is_scored_by_its_worlds_measure():
    rows = ["SF", "HG"]
    theirs = Recording("", replay(gym("FrozenLake-v1", desc=rows), LAKE, rows=rows))
    steps, _ = read_log(theirs, theirs.length)
    last_rewards = steps["reward"][steps["terminated"] | steps["truncated"]]
    returns = moment_at(theirs, theirs.length).returns
    assert returns.measure.name == "goal-share" and last_rewards.any()
    assert returns.means.tolist() == last_rewards.tolist()
    # An estimated world has no exact values from which to measure an error.
    assert Recording("", CASES["values"]()).measure.name == "sum-of-rewards"
