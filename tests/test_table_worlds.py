"""Tables of transitions: written by hand, built in, and taken from Gymnasium."""

import re
import sys
import tomllib
from dataclasses import replace
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import tomlkit
from hypothesis import given
from hypothesis import strategies as st

from tui_rl.errors import BadInput
from tui_rl.tables import Source, Table
from tui_rl.text import printable
from tui_rl.world.catalogue import BUILT_IN, load_world
from tui_rl.world.gym_worlds import gym_world
from tui_rl.world.map_writing import table_of, write_map
from tui_rl.world.mapfile import parse_map, world_from
from tui_rl.world.solver import solve
from tui_rl.world.table import Action, State, TableWorld, Transition

GYM = ["Taxi", "FrozenLake", "FrozenLake8x8", "CliffWalking", "CliffWalkingSlippery"]
SMALL = '''version = 2
start = "A"
ends = ["end", "pit"]
transitions = """
state, action, next, chance, reward, deviation, falls
A, go, B, 1/3, -1, ,
A, go, A, 2/3, -1, ,
A, jump, pit, , -5, , yes
B, go, end, 1, 2, 0.5,
"""
'''


def parsed(text):
    return parse_map(Source("mine.toml", text), "mine")


def listing(lines, keys='start = "s0"'):
    return f'version = 2\n{keys}\ntransitions = """\n' + "\n".join(lines) + '\n"""\n'


def embedded_and_read(world):
    text = tomlkit.dumps({"version": 2, "world": table_of(world)})
    table = Table.parse(Source("run", text), "saved run", 2)
    return world_from(table.table("world"), must_reach_goal=False)


def test_a_table_is_read_as_written():
    go = Action("go", (Transition(1 / 3, 1, -1, False), Transition(2 / 3, 0, -1, False)))
    jump = Action("jump", (Transition(1, 3, -5, True, falls=True),))
    finish = Action("go", (Transition(1, 2, 2, True, deviation=0.5),))
    expected = (State("A", (go, jump), 1), State("B", (finish,)), State("end"), State("pit"))
    assert parsed(SMALL) == TableWorld("mine", expected)


def test_cells_may_be_pasted_from_a_spreadsheet():
    head, body = SMALL.split('"""', 1)
    assert parsed(head + '"""' + re.sub(", ?", "\t", body)) == parsed(SMALL)


def test_like_outcomes_are_merged_and_impossible_ones_dropped():
    lines = ["state, next, chance", "s0, s0, 1/4", "s0, s1, 0", "s0, s0, 3/4", "s1, s0, 1"]
    assert parsed(listing(lines)).states[0].actions[0].transitions == (Transition(1, 0, 0, False),)


def test_starts_have_chances_and_states_an_order():
    keys = 'start = { A = "1/4", B = 0.75 }\nstates = ["end", "B", "A", "pit"]'
    world = parsed(SMALL.replace('start = "A"', keys))
    assert world.starts == (1, 2) and world.start_chances.tolist() == [0.75, 0.25]
    assert embedded_and_read(world) == world


def test_a_world_with_no_end_is_discounted_and_cut_off():
    world = parsed(listing(["state, next, reward", "s0, s0, 1"]))
    assert (world.defaults.gamma, world.max_steps) == (0.9, 100)
    assert solve(world, 0.9, 0, 0).q[0, 0] == pytest.approx(10)


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("1/3", "0.33", 6, "'go' in state 'A' add up to 0.99666"),
        ("1/3", "1/0", 6, "a chance must be from 0 to 1"),
        ("2/3", "nan", 7, "a chance must be from 0 to 1"),
        ("go, B", "go, b", 6, "unknown state 'b'. Did you mean 'B'?"),
        ("0.5,", "0,5,", 9, "7 columns, and this line has 8"),
        ("0.5,", "-1,", 9, "deviation must be a number from 0"),
        ("-5,", '"1,000",', 8, "with no comma"),
        ("yes", "maybe", 8, "falls must be yes, no or blank"),
        ("reward", "rewrd", 5, "Did you mean reward?"),
        ("state, action", "state; action", 5, "with commas between them"),
        ("jump", "j" * 31, 8, "1 to 30 characters"),
        ('start = "A"', 'start = "end"', 2, "cannot start in 'end'"),
        ('start = "A"', "start = { A = 0.5 }", 2, "the starts add up to 0.5"),
        ('start = "A"', "start = []", 2, "the starts add up to 0"),
        ('start = "A"', "", 1, "`start` is missing"),
        ('"pit"]', '"pit", "B"]', 3, "'B' is an end"),
        ('"pit"]', '"pit", "\\u001b[2J"]', 3, "control characters"),
        ('"pit"]', '"pit"]\nstates = ["A", "B", "end"]', 4, "'pit' is missing"),
        ('"pit"]', '"pit"]\nview = "row"', 4, "one action each"),
        ('"pit"]', '"pit"]\nview = "taxi"', 4, "500 states and 6 actions"),
        ('"pit"]', '"pit", 1, 2, 3, 4, 5]\nview = "diagram"', 4, "at most 8 states"),
        ("go, B", "go, pit, 0, 0, ,\nA, go, A", 2, "no goal can be reached"),
    ],
)
def test_a_mistake_is_named_with_its_line(old, new, line, message):
    with pytest.raises(BadInput, match=rf"mine.toml, line {line},.*{re.escape(message)}"):
        parsed(SMALL.replace(old, new))


def test_tables_past_a_limit_are_refused():
    heading = "state, action, next, chance"
    actions = [f"s0, a{number}, s0, 1" for number in range(101)]
    ring = [f"s{number}, go, s{(number + 1) % 200}, 1" for number in range(1, 200)]
    spread = [f"s0, wide, s{number}, 1/100" for number in range(100)]
    for lines, message in [
        (actions, "at most 100 actions"),
        (actions[:99] + ring + spread, "1,000,000 for states"),
        (["s0, a, s0, 0"] * 50_001, "50,000 transitions"),
    ]:
        with pytest.raises(BadInput, match=message):
            parsed(listing([heading, *lines]))


@pytest.mark.parametrize("name", [*BUILT_IN, *(f"gym:{name}" for name in GYM)])
def test_every_world_survives_a_file(name, tmp_path):
    world = load_world(name)
    write_map(tmp_path / "world.toml", world)
    assert load_world(tmp_path / "world.toml") == world == embedded_and_read(world)


NAMES = st.text(
    st.sampled_from("aA1 ,\"'\\#=`[é←") | st.characters(), min_size=1, max_size=8
).filter(lambda name: name == printable(name).strip() and not name.startswith("#"))


@given(st.lists(NAMES, min_size=3, max_size=3, unique=True), st.floats(0.001, 0.999))
def test_any_names_and_chances_survive_a_file(names, chance):
    outcomes = (Transition(chance, 0, -chance, True), Transition(1 - chance, 1, 0, True, 2, True))
    actions = (Action(names[0], outcomes, names[1]),)
    states = (
        State(names[0]),
        State(names[1], actions, chance),
        State(names[2], actions, 1 - chance),
    )
    world = TableWorld(names[2], states)
    assert embedded_and_read(world) == world


@pytest.mark.parametrize(
    ("name", "values"),
    [("random-walk", np.arange(1, 6) / 6), ("random-walk-19", np.arange(-9, 10) / 10)],
)
def test_the_walks_have_the_books_true_values(name, values):
    world = load_world(name)
    assert world.starts == (len(values) // 2,) and world.view == "row"
    assert solve(world, 1, 0, world.starts[0]).q[: len(values), 0] == pytest.approx(values)


def test_max_bias_is_the_books():
    world = load_world("max-bias")
    assert world.action_names(0) == ("left", "right") and len(world.action_names(1)) == 10
    assert solve(world, 1, 0, 0).q[0, :2] == pytest.approx([-0.1, 0])
    assert (world.transitions.deviation[0, 1] == 1).all()


@pytest.mark.parametrize("name", GYM)
def test_exact_values_match_value_iteration_on_gymnasiums_table(name):
    world = load_world(f"gym:{name}")
    theirs = gymnasium.make(world.name).unwrapped
    listed = [[theirs.P[state][action] for action in theirs.P[state]] for state in theirs.P]
    expected = np.zeros((len(listed), len(listed[0])))
    entries = [
        (state, action, *outcome)
        for state, row in enumerate(listed)
        for action, outcomes in enumerate(row)
        for outcome in outcomes
    ]
    state, action, chance, landing, reward, ended = map(np.array, zip(*entries, strict=True))
    for _ in range(600):
        targets = reward + 0.95 * expected.max(axis=1)[landing] * ~ended
        expected = np.zeros_like(expected)
        np.add.at(expected, (state, action), chance * targets)
    under_way = theirs.initial_state_distrib > 0
    for _ in listed:
        under_way[landing[under_way[state] & ~ended & (chance > 0)]] = True
    assert world.stands.tolist() == under_way.tolist()
    found = solve(world, 0.95, 0, world.starts[0]).q
    assert found[under_way] == pytest.approx(expected[under_way], abs=1e-8)
    assert world.start_chances == pytest.approx(theirs.initial_state_distrib[list(world.starts)])


def test_known_environments_have_names_falls_and_caps():
    taxi, lake, cliff = (load_world(f"gym:{name}") for name in ("Taxi-v3", GYM[1], GYM[3]))
    assert taxi == load_world("gym:taxi") and (taxi.view, taxi.max_steps) == ("taxi", 200)
    assert taxi.action_names(1) == ("south", "north", "east", "west", "pickup", "dropoff")
    assert set(lake.transitions.landing[lake.transitions.falls]) == {5, 7, 11, 12}
    assert np.argwhere(cliff.transitions.falls[0]).tolist() == [
        *([state, 2] for state in range(25, 35)),
        [36, 1],
    ]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("gym:Taxy", "Did you mean gym:Taxi-v"),
        ("gym:FrozenLake-v0", "Use gym:FrozenLake-v1"),
        ("gym:CartPole-v1", "no table of transitions"),
        ("gym:this:Taxi-v3", "cannot name a module"),
    ],
)
def test_an_environment_that_cannot_be_used_says_why(name, message):
    with pytest.raises(BadInput, match=message):
        load_world(name)
    assert "this" not in sys.modules


def test_without_gymnasium_a_saved_table_still_opens(monkeypatch):
    taxi = load_world("gym:Taxi")
    gym_world.cache_clear()
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    assert embedded_and_read(taxi) == taxi
    with pytest.raises(BadInput, match="need Gymnasium"):
        load_world("gym:Taxi")


def test_a_users_own_environment_is_read(monkeypatch):
    class Coin(gymnasium.Env):
        observation_space, action_space = gymnasium.spaces.Discrete(2), gymnasium.spaces.Discrete(1)
        P = {0: {0: [(0.5, 0, 0, False), (0.5, 1, 3, True)]}, 1: {0: [(1, 1, 0, True)]}}
        initial_state_distrib = [1, 0]

    spec = gymnasium.envs.registration.EnvSpec("Coin-v0", Coin, max_episode_steps=7)
    monkeypatch.setitem(gymnasium.registry, spec.id, spec)
    world = load_world("gym:Coin")
    toss = Action("0", (Transition(0.5, 0, 0, False), Transition(0.5, 1, 3, True)))
    assert world.states == (State("0", (toss,), 1), State("1")) and world.max_steps == 7


def test_only_a_world_that_needs_version_2_is_written_with_it(tmp_path):
    cliff, path = load_world("cliff"), tmp_path / "world.toml"
    hopeful = replace(cliff, defaults=replace(cliff.defaults, initial=5))
    for world, version in [(cliff, 1), (hopeful, 2), (load_world("blocking-maze"), 2)]:
        write_map(path, world)
        stored = tomllib.loads(path.read_text(encoding="utf-8"))
        assert stored["version"] == version and load_world(path) == world
        assert ("initial" in stored["defaults"]) == (world is hopeful)


def test_the_manuals_examples_are_worlds():
    manual = (Path(__file__).parents[1] / "docs" / "worlds.md").read_text(encoding="utf-8")
    examples = re.findall(r"```toml\n(.*?)```", manual, re.S)
    assert [parsed(example).state_count for example in examples] == [15, 6, 4]
